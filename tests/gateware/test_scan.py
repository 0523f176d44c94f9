import numpy as np
import pytest

from knn_hw.tools.amaranth_sim import simulate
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


@pytest.mark.parametrize("max_dsp", [48, 54])
def test_a_design_that_spans_the_chip_is_exact(max_dsp):
    case = make_case(
        3, n=18, d=3, k=3, n_classes=3, metric="euclidean", format="Q24.24", n_samples=6
    )
    plan = case.design("scan", lanes=18, fold=1, max_dsp=max_dsp).core
    assert plan.engine.spans_chip
    assert drive(plan, case.samples, max_dsp) == case.expected()
