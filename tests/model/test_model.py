"""The contract's rules for the classifier, against the oracle, and what callers may pass."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from knn_hw import Design, InputError, Model
from knn_hw.limits import MAX_VOTERS
from knn_hw.options import METRICS
from tests import oracle
from tests.support import answers

X = [[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]]
Y = list("ABABBB")


def test_the_worked_example():
    model = Model(X, Y, k=3)
    found = model.predict([2, 2])
    assert (answers(found), found.labels.tolist()) == ([(0, 2)], ["A"])
    distances, rows = model.kneighbors([2, 2])
    assert (distances.tolist(), rows.tolist()) == ([np.sqrt([1, 2, 5]).tolist()], [[1, 0, 2]])


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
@pytest.mark.parametrize("seed", range(12))
def test_ties_gaps_bases_and_large_k_follow_the_oracle(seed, scale, metric):
    rng = np.random.default_rng(seed)
    n, d, k, base = (int(rng.integers(*r)) for r in ((1, 30), (1, 11), (1, 12), (0, 2)))
    rows, samples = rng.integers(0, 3, (n, d)) / 10, rng.integers(-1, 4, (20, d)) / 10
    labels = rng.choice([0, 1, 7, 900000], n)
    model = Model(rows, labels, k, metric=metric, scale=scale, index_base=base)
    points, asked = rows, samples
    if scale:
        points, asked = ((v - model.scaler.offset) * model.scaler.gain for v in (rows, samples))
    points, asked, classes = points.tolist(), asked.tolist(), (labels + base).tolist()
    found = model.predict(samples)
    assert answers(found) == [oracle.classify(points, classes, u, k, metric) for u in asked]
    assert found.labels.tolist() == (found.cls - base).tolist()
    assert model.kneighbors(samples)[1].tolist() == [
        oracle.neighbours(points, u, k, metric) for u in asked
    ]


@pytest.mark.parametrize("metric", METRICS)
def test_kneighbors_is_scikit_learns(metric):
    rows, samples = np.random.default_rng(0).normal(size=(2, 40, 3))
    theirs = KNeighborsClassifier(metric=metric).fit(rows, [0] * 40).kneighbors(samples)
    np.testing.assert_allclose(Model(rows, [0] * 40, metric=metric).kneighbors(samples), theirs)


def test_overflowed_distances_tie_by_row():
    assert answers(Model([[1e300], [2e300]], [1, 0], k=1).predict([-1e308])) == [(1, 1)]


def test_scalers_centre_and_leave_a_constant_column_alone():
    rows = [[1, 0.1], [3, 0.1], [5, 0.1]]
    standard = Model(rows, [0, 1, 2], scale="standard").points
    np.testing.assert_allclose(standard, [[-(1.5**0.5), 0], [0, 0], [1.5**0.5, 0]], atol=1e-15)
    assert Model(rows, [0, 1, 2], scale="minmax").points.tolist() == [[0, 0], [0.5, 0], [1, 0]]


@pytest.mark.parametrize(
    ("labels", "classes", "cls"),
    [
        ([7, 900000, 7], None, [7, 900000, 7]),
        ([2.0, 0.0, 2], None, [2, 0, 2]),
        (["2.0", "10", "2"], None, [2, 10, 2]),
        ([1, -1, 1], None, [1, 0, 1]),
        (["+1", "-1", "-10"], None, [2, 1, 0]),
        ([-(2**60), -(2**60) - 1, -(2**70)], None, [2, 1, 0]),
        ([0.5, 1.5, 0.25], None, [1, 2, 0]),
        ([True, False, True], None, [1, 0, 1]),
        (["b", "B", "a"], None, [2, 0, 1]),
        (["1_0", "10", "inf"], None, [1, 0, 2]),
        ([b"b", b"a", b"b"], None, [1, 0, 1]),
        ([["b"], ["a"], ["b"]], None, [1, 0, 1]),
        (pd.Categorical(["b", "a", "b"]), None, [1, 0, 1]),
        (pd.Series([3, 1, 3], dtype="Int64"), None, [3, 1, 3]),
        (pd.DataFrame({"y": ["b", "a", "b"]}), None, [1, 0, 1]),
        (["a", "b", "c"], ["c", "x", "a", "b"], [2, 3, 0]),
        (["a,b", "c", "c"], 'c,"a,b"', [1, 0, 0]),
        ([-1.0, 1.0, 1.0], "+1,-1", [1, 0, 0]),
        ([0, 1, 1], "0,1", [0, 1, 1]),
    ],
)
def test_labels_become_classes(labels, classes, cls):
    rows = [[0], [1], [2]]
    assert Model(rows, labels, k=1, classes=classes).predict(rows).cls.tolist() == cls


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"k": 0}, "k must be a whole number"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"k": 5000, "X": [[0]] * 2000, "y": [0] * 2000}, f"limit of {MAX_VOTERS:,}"),
        ({"index_base": 2}, "index base"),
        ({"metric": "cosine"}, "cosine"),
        ({"scale": True}, "unknown scale"),
        ({"X": []}, "empty"),
        ({"X": [1, 2]}, "rows × features"),
        ({"X": [[1], [2, 3]]}, "equal length"),
        ({"X": [[1], [np.nan]]}, "row 2, feature 1 is NaN"),
        ({"X": [[1], [None]]}, "row 2, feature 1 is NaN"),
        ({"X": np.ma.masked_equal([[1], [2]], 2)}, "row 2, feature 1 is NaN"),
        ({"X": [[1], [2j]]}, "complex"),
        ({"X": [[1], ["a"]]}, "real numbers"),
        ({"X": np.array([[1], [2]], dtype="datetime64[D]")}, "datetime"),
        ({"X": sparse.csr_array((10**6, 1000))}, "values is over the limit"),
        ({"y": [0]}, "one label each"),
        ({"y": [[0, 1], [1, 0]]}, "one label each"),
        ({"y": ["a", None]}, "row 2 is None"),
        ({"y": ["a", np.nan]}, "row 2 is nan"),
        ({"y": [1, np.nan]}, "row 2 is nan"),
        ({"y": pd.Series(["a", pd.NA], dtype="string")}, "row 2 is <NA>"),
        ({"y": ["a", 1]}, "mix numbers and text"),
        ({"y": np.array([1j, 2])}, "complex"),
        ({"y": [0, 2**31]}, "over the limit"),
        ({"y": [0, 10**30]}, "over the limit"),
        ({"classes": [1, 0]}, "own class numbers"),
        ({"y": ["a", "b"], "classes": ["a"]}, "leaves out the label 'b'"),
        ({"y": ["a", "b"], "classes": ["a", "b", "a"]}, "twice"),
        ({"feature_names": ["a", "a"]}, "different names"),
    ],
)
def test_bad_input_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        Model(**{"X": [[1], [2]], "y": [0, 1]} | change)


def test_sample_shapes():
    model = Model(pd.DataFrame(X, columns=["x", "y"]), Y, k=1)
    frame = pd.DataFrame({"note": ["?"], "y": [1], "x": [4]})
    for one in ([4, 1], [[4], [1]], sparse.csr_array([[4, 1]]), frame, frame.iloc[0]):
        assert model.kneighbors(one)[1].tolist() == [[2]]
    assert len(model.predict([])) == 0
    assert len(Model([[1]], [0]).predict(3)) == 1
    for bad, cause in [([1, 2, 3], "2 features"), ([1, np.inf], "infinite"), (frame[["x"]], "'y'")]:
        with pytest.raises(InputError, match=cause):
            model.predict(bad)


def test_the_model_keeps_its_own_copy():
    rows = np.array(X, dtype=float)
    model = Model(rows, Y, k=3)
    rows[:] = 0
    assert model.rows.tolist() == X


@pytest.mark.parametrize("metric", METRICS)
def test_explanations_agree_with_both_references(metric):
    from knn_hw.explain import explain

    design = Design(Model(X, Y, k=4, metric=metric, scale="standard", index_base=1))
    samples = np.random.default_rng(0).uniform(0, 10, (20, 2))
    on_float, on_fixed = design.model.explain(samples), explain(design.fixed, samples)
    assert [(e.cls, e.votes) for e in on_float] == answers(design.predict(samples, "float"))
    assert [(e.cls, e.votes) for e in on_fixed] == answers(design.predict(samples, "fixed"))
    distances = [
        [[n.distance for n in e.neighbours] for e in each] for each in (on_float, on_fixed)
    ]
    np.testing.assert_allclose(*distances, rtol=1e-3)
