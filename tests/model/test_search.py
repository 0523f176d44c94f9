import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from knn_hw.model.metric import find_metric
from knn_hw.model.prediction import elect
from knn_hw.model.search import Search
from knn_hw.options import METRICS
from tests import oracle
from tests.hard_data import KINDS, hard_case


class TreeSearch(Search):
    """Takes the tree however little work there is."""

    def __init__(self, points, metric):
        super().__init__(points, metric)
        self._saving, self._tree_debt = 1e9, 0


def check(search, samples, k):
    rows, metric = search.points.tolist(), search.metric.name
    wanted = [oracle.neighbours(rows, sample, k, metric) for sample in samples.tolist()]
    distances, nearest = search.nearest(samples, k)
    assert nearest.tolist() == wanted
    assert distances.tolist() == [
        [oracle.distance(sample, rows[i], metric) for i in found]
        for sample, found in zip(samples.tolist(), wanted, strict=True)
    ]
    assert np.array_equal(np.sort(search.voters(samples, k)), np.sort(wanted))
    for sample, found in zip(samples[:, None], wanted, strict=True):
        assert search.nearest(sample, k)[1].tolist() == [found]
        assert sorted(search.voters(sample, k)[0]) == sorted(found)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("route", [Search, TreeSearch])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", KINDS)
def test_matches_the_oracle(kind, metric, route):
    rng = np.random.default_rng(KINDS.index(kind))
    for n_rows, n_features, k in [(1, 1, 1), (7, 2, 7), (60, 19, 4), (400, 3, 5), (300, 1, 1)]:
        rows, samples = hard_case(kind, rng, n_rows, n_features)
        check(route(rows, find_metric(metric)), samples, k)


@pytest.mark.parametrize("route", [Search, TreeSearch])
def test_a_larger_k_brings_back_dropped_copies(route):
    rows, samples = hard_case("grid", np.random.default_rng(0), 500, 1)
    search = route(rows, find_metric("euclidean"))
    for k in (1, 9, 3):
        check(search, samples, k)


@pytest.mark.parametrize("route", [Search, TreeSearch])
def test_no_samples(route):
    search = route(np.eye(3), find_metric("euclidean"))
    distances, rows = search.nearest(np.empty((0, 3)), 2)
    assert distances.shape == rows.shape == search.voters(np.empty((0, 3)), 2).shape == (0, 2)
    assert [len(result) for result in elect(rows)] == [0, 0]


@pytest.mark.parametrize("route", [Search, TreeSearch])
@pytest.mark.parametrize("kind", ["decimals", "identical"])
def test_a_long_batch_is_right_and_holds_no_samples_by_rows_array(kind, route):
    rng = np.random.default_rng(1)
    rows, samples = hard_case(kind, rng, 4000, 3)[0], hard_case("decimals", rng, 30_000, 3)[0]
    search = route(rows, find_metric("euclidean"))
    search.nearest(samples[:2], 5)
    tracemalloc.start()
    nearest = search.nearest(samples, 5)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(rows) * len(samples) / 2
    for i in range(0, len(samples), 1499):
        assert nearest[i].tolist() == oracle.neighbours(rows.tolist(), samples[i].tolist(), 5)


def test_a_small_job_does_not_import_scipy():
    script = (
        "import sys, numpy, knn_hw; X = numpy.random.rand(5000, 2);"
        "knn_hw.Model(X, X[:, 0] > 0.5).predict(X); sys.exit('scipy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_lowest_class_wins_a_tied_vote():
    slots = np.array([[3, 1, 3, 1, 2], [4, 4, 0, 4, 0], [9, 8, 7, 6, 5]])
    assert np.array(elect(slots)).T.tolist() == [[1, 2], [4, 3], [5, 1]]
    assert [np.ravel(elect(row[None])).tolist() for row in slots] == [[1, 2], [4, 3], [5, 1]]
