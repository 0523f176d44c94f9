import numpy as np
import pytest
from sklearn.datasets import load_iris

from knn_hw import Design, Model
from knn_hw.probes import probe_codes, probe_values
from tests import oracle
from tests.gateware.cases import make_case


@pytest.fixture(scope="module")
def iris():
    fixed = Design(Model(*load_iris(return_X_y=True))).fixed
    return fixed, probe_codes(fixed, 600).tolist()


def test_the_ends_of_the_format_and_training_rows_come_first(iris):
    fixed, codes = iris
    assert [-(2**31)] * 4 in codes[:8] and [2**31 - 1] * 4 in codes[:8]
    assert any(code in fixed.codes.tolist() for code in codes[:3])


def test_some_samples_tie_exactly_between_rows_of_different_classes(iris):
    fixed, codes = iris
    rows, classes = fixed.codes.tolist(), load_iris().target
    ties = 0
    for code in codes:
        *_, kept, dropped = oracle.neighbours(rows, code, 6)
        equal = oracle.distance(code, rows[kept]) == oracle.distance(code, rows[dropped])
        ties += equal and classes[kept] != classes[dropped]
    assert ties >= 5


def test_some_samples_are_one_step_apart_and_in_different_classes(iris):
    fixed, codes = iris
    classes = load_iris().target.tolist()
    cls = np.array([oracle.classify(fixed.codes.tolist(), classes, code, 5)[0] for code in codes])
    steps = np.abs(np.array(codes)[:, None] - np.array(codes)).max(axis=2)
    assert np.count_nonzero((steps == 1) & (cls[:, None] < cls)) >= 10


@pytest.mark.parametrize("seed", range(25))
def test_samples_of_any_model_are_in_range_and_repeatable(seed):
    fixed = make_case(seed).design("scan").fixed
    codes, values = probe_codes(fixed, 30), probe_values(fixed.model, 30)
    assert 2 <= len(codes) <= 30 and np.isfinite(values).all()
    assert (codes.min(), codes.max()) == (fixed.format.min_code, fixed.format.max_code)
    assert np.array_equal(codes, probe_codes(fixed, 30))
