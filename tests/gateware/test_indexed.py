import numpy as np
import pytest

from knn_hw import Design, Model
from knn_hw.tools.amaranth_sim import simulate
from tests import oracle
from tests.gateware.cases import METRICS, drive, engine_options, make_case
from tests.support import answers


@pytest.mark.parametrize("seed", range(40))
def test_matches_the_oracle_under_stalls_and_reset(seed):
    case = make_case(seed, max_rows=12 if seed % 2 else 90, n_samples=10)
    plan = case.design("indexed", **engine_options(seed)).core
    assert drive(plan, case.samples, seed) == case.expected()


@pytest.mark.parametrize("seed", range(100, 112))
def test_no_sample_exceeds_the_stated_worst_case(seed):
    case = make_case(seed, max_rows=60, n_samples=8)
    plan = case.design("indexed", **engine_options(seed)).core
    run = simulate(plan, case.codes)
    assert answers(run) == case.expected()
    assert run.latencies.max() <= plan.timing.latency
    assert np.diff(run.asked).max() <= plan.timing.interval


@pytest.mark.parametrize("lanes", [1, 2])
def test_identical_rows_reach_the_worst_case_and_tie_by_row(lanes):
    plan = Design(
        Model(np.ones((128, 2)), [1, 1, 2] + [0] * 125, k=3), "Q4.0", "indexed", lanes=lanes
    ).core
    run = simulate(plan, np.array([[1, 1], [-8, 7], [0, 1], [1, 1]]))
    assert answers(run) == [(1, 2)] * 4
    assert run.latencies.max() == plan.timing.latency
    assert np.diff(run.asked).max() == plan.timing.interval


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(
    ("k", "lanes", "format"), [(1, 1, "Q8.0"), (4, 4, "Q8.6"), (40, 1, "Q8.6")]
)
def test_ties_across_blocks_while_most_are_skipped(metric, k, lanes, format):
    """A shuffled grid puts equal distances in different blocks, in no helpful row order."""
    rng = np.random.default_rng(k)
    X = 2 * rng.permutation(np.indices((24, 24)).reshape(2, -1).T)
    y = rng.integers(5, size=len(X))
    design = Design(Model(X, y, k, metric=metric), format, "indexed", lanes=lanes)
    samples = np.vstack([rng.integers(47, size=(14, 2)), [[-128, 127], [20, -100]]])
    run = simulate(design.core, design.fixed.encode(samples))
    rows, classes = X.tolist(), y.tolist()
    assert answers(run) == [oracle.classify(rows, classes, s, k, metric) for s in samples.tolist()]
    assert np.median(np.diff(run.answered)) < 0.5 * len(X) / lanes


def test_samples_in_empty_space_still_skip_blocks():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.integers(200, size=(500, 2)), [[900, 0], [0, 900]]])
    y = rng.integers(4, size=len(X))
    design = Design(Model(X, y, k=3), "Q12.0", "indexed")
    samples = [[200 + gap, 13 * gap % 200] for gap in (31, 32, 33, 39, 40, 63, 64, 100, 140)]
    run = simulate(design.core, design.fixed.encode(samples))
    assert answers(run) == [oracle.classify(X.tolist(), y.tolist(), s, 3) for s in samples]
    assert np.diff(run.answered).max() < 0.5 * len(X)
