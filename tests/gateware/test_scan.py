import numpy as np
import pytest

from knn_hw import Design, Model
from knn_hw.tools.amaranth_sim import simulate
from tests import oracle
from tests.gateware.cases import drive, engine_options, make_case
from tests.support import answers


@pytest.mark.parametrize("seed", range(60))
def test_matches_the_oracle_under_stalls_and_reset(seed):
    case = make_case(seed, max_features=6)
    plan = case.design("scan", **engine_options(seed)).core
    assert drive(plan, case.samples, seed) == case.expected()


@pytest.mark.parametrize("seed", range(100, 116))
def test_back_to_back_timing_is_as_stated(seed):
    case = make_case(seed, max_rows=30, n_samples=6)
    plan = case.design("scan", **engine_options(seed)).core
    run = simulate(plan, case.codes)
    assert answers(run) == case.expected()
    assert set(run.latencies) == {plan.timing.latency}
    assert set(np.diff(run.asked)) == {plan.timing.interval}


def test_a_design_that_spans_the_chip_with_some_multipliers_in_logic():
    rng = np.random.default_rng(0)
    X, y = rng.integers(101, size=(20, 16)), rng.integers(4, size=20)
    plan = Design(Model(X, y, k=3), "UQ7.0", "scan", lanes=7, max_dsp=53).core
    assert plan.engine.spans_chip
    samples = rng.choice([0, 40, 127], size=(6, 16)).tolist()
    expected = [oracle.classify(X.tolist(), y.tolist(), sample, 3) for sample in samples]
    assert drive(plan, samples, seed=0) == expected


def test_a_score_that_needs_no_arithmetic_in_lanes_of_unequal_length():
    design = Design(Model([[3.0]] * 3, [1, 0, 0], k=1), "Q4.0", "scan", lanes=2)
    assert drive(design.core, [[-8], [3], [7]], seed=0) == [(1, 1)] * 3
