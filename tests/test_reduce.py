import numpy as np
import pytest
from sklearn.datasets import load_iris, make_classification, make_moons

from knn_hw import InputError, Model
from knn_hw.reduce import reduce_rows

SETS = {
    "moons": make_moons(2400, noise=0.3, random_state=0),
    "six classes": make_classification(2400, 8, n_informative=6, n_classes=6, random_state=0),
}


@pytest.mark.parametrize(("k", "metric"), [(1, "euclidean"), (5, "manhattan"), (9, "chebyshev")])
@pytest.mark.parametrize("name", SETS)
def test_beats_a_random_choice_on_unseen_rows(name, k, metric):
    X, y = SETS[name]
    model, rng = Model(X[:1200], y[:1200], k, metric=metric), np.random.default_rng(1)

    def accuracy(classifier):
        return np.mean(classifier.predict(X[1200:]).cls == y[1200:])

    reduction = reduce_rows(model, 60)
    random = [accuracy(model.subset(rng.choice(1200, 60, replace=False))) for _ in range(9)]
    assert accuracy(reduction.model) > np.mean(random) + 0.01
    assert reduction.accuracy_before == pytest.approx(accuracy(model), abs=0.08)
    assert reduction.accuracy_after == pytest.approx(accuracy(reduction.model), abs=0.08)


def test_the_accuracy_is_not_measured_on_rows_that_were_used():
    rng = np.random.default_rng(0)
    reduction = reduce_rows(Model(rng.random((1000, 3)), rng.integers(0, 2, 1000), 1), 500)
    assert reduction.held_out == 200
    assert max(reduction.accuracy_before, reduction.accuracy_after) < 0.6  # the labels are noise
    assert f"{reduction.accuracy_after:.1%} after" in reduction.summary


def test_keeps_order_classes_and_scaler_the_same_way_each_time():
    X, y = load_iris(return_X_y=True)
    y = y * 10
    y[77] = 900  # one row in the midst of another class, which no vote needs
    model = Model(X, y, 3, scale="standard", index_base=1, feature_names=list("abcd"))
    reduction = reduce_rows(model, 14)
    kept, rows = reduction.model, reduction.rows
    assert len(rows) == 14 and (np.diff(rows) > 0).all()
    assert np.array_equal(kept.points, model.points[rows])
    assert np.array_equal(kept.cls_values[kept.classes.row_slots], y[rows] + 1)
    assert set(y[rows]) == set(y)
    assert (kept.k, kept.feature_names) == (3, tuple("abcd"))
    assert np.array_equal(reduce_rows(model, 14).rows, rows)


@pytest.mark.parametrize(("n_rows", "n_kept"), [(3, 2), (5, 2), (9, 8), (300, 2), (300, 299)])
def test_identical_rows_and_extreme_counts(n_rows, n_kept):
    reduction = reduce_rows(Model(np.ones((n_rows, 2)), np.arange(n_rows) % 2, 1), n_kept)
    assert reduction.model.n_rows == n_kept
    assert reduction.summary.startswith(f"Kept {n_kept} rows.")


def test_a_limit_that_the_model_meets_changes_nothing():
    model = Model(*load_iris(return_X_y=True))
    assert reduce_rows(model, 150).model is model


@pytest.mark.parametrize(
    ("k", "n_kept", "message"), [(5, 5, "keep 6 rows"), (1, 2, "keep 3 rows"), (1, 0, "whole")]
)
def test_refuses_too_few_rows(k, n_kept, message):
    with pytest.raises(InputError, match=message):
        reduce_rows(Model(*load_iris(return_X_y=True), k), n_kept)
