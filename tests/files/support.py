"""Iris, and ways to write it."""

import numpy as np
from sklearn.datasets import load_iris

_IRIS = load_iris()
X = _IRIS.data[::5]
Y = _IRIS.target_names[_IRIS.target[::5]].tolist()
NAMES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
HEADER = [*NAMES, "species"]
ROWS = [[*map(str, row), label] for row, label in zip(X.tolist(), Y, strict=True)]


def lines(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


CLEAN = lines([HEADER, *ROWS])
BARE = lines(ROWS)


def with_cell(row, column, text):
    """The rows with one cell replaced; `row` counts from 0."""
    rows = [list(each) for each in ROWS]
    rows[row][column] = text
    return rows


def assert_is_iris(model, names=NAMES):
    assert np.array_equal(model.rows, X)
    assert model.classes.labels[model.classes.row_slots].tolist() == Y
    assert model.feature_names == (names and tuple(names))
