import numpy as np
import pytest

from knn_hw import InputError, Model
from knn_hw.files import read_samples
from tests.files.support import BARE, CLEAN, HEADER, NAMES, ROWS, X, Y, lines, with_cell

MODEL = Model(X, Y, k=1, feature_names=NAMES, label_name="species")


def columns(*order, header=True):
    return lines([[row[j] for j in order] for row in [HEADER] * header + ROWS])


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (CLEAN, Y),
        (BARE, Y),
        (columns(4, 2, 0, 3, 1), Y),
        (CLEAN.upper().replace("_", " "), Y),
        (CLEAN.replace("species", "label"), Y),
        (columns(3, 2, 1, 0), None),
        (columns(0, 1, 2, 3, header=False), None),
        (lines([["id", *NAMES], *([f"s{i}", *row[:4]] for i, row in enumerate(ROWS))]), None),
        (lines([HEADER, *([*row[:4], ""] for row in ROWS)]), None),
        (lines([HEADER, *([*row[:4], "?"] for row in ROWS)]), None),
    ],
)
def test_columns_match_by_name_or_else_by_position(saved, text, labels):
    samples = read_samples(saved(text), MODEL)
    assert np.array_equal(samples.rows, X)
    assert labels == (None if samples.labels is None else samples.labels.tolist())


def test_a_model_that_lacks_names_still_finds_the_label(saved):
    samples = read_samples(saved(columns(4, 0, 1, 2, 3)), Model(X, Y))
    assert (samples.rows.tolist(), samples.labels.tolist()) == (X.tolist(), Y)
    with pytest.raises(InputError, match="4 features"):
        read_samples(saved("a,b,c,label\n1,2,3,0\n"), Model(X, Y))
    unnamed_label = Model(X, Y, feature_names=NAMES)
    assert read_samples(saved(CLEAN.replace("species", "kind")), unnamed_label).labels.tolist() == Y


def test_a_file_without_names_may_follow_the_training_file(saved):
    path = saved(lines([[str(i), row[4], *row[:4]] for i, row in enumerate(ROWS)]))
    model = Model.from_file(path, label=2, features="6,3")
    samples = read_samples(path, model)
    assert np.array_equal(samples.rows, X[:, [3, 0]])
    assert samples.labels.tolist() == Y


@pytest.mark.parametrize("text", ["1,2,3,4.5", "1 2 3 4.5\n", "1\n2\n3\n4.5\n", "1;2;3;4,5\n"])
def test_one_sample(saved, text):
    assert read_samples(saved(text), MODEL).rows.tolist() == [[1, 2, 3, 4.5]]


@pytest.mark.parametrize("text", ["1.5\n2\n", "x\n1.5\n2\n", "1.5,a\n2,b\n", "x\n1,5\n2\n"])
def test_one_feature(saved, text):
    model = Model([[1], [2]], ["a", "b"], feature_names=["x"])
    assert read_samples(saved(text), model).rows.tolist() == [[1.5], [2]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("1,2,3\n", "4 features.*3 columns"),
        ("1,2,3,4,5\n", "4 features.*5 columns"),
        ("1,2,3,4,5,6\n", "4 features.*6 columns"),
        ("1,2,3,setosa\n", "row 1, column 4 is 'setosa'"),
        ("1,2,3,4\n1,2,3\n", "row 2 has 3 cells"),
        ("1,2,3\n1,2,3,4\n", "row 1 has 3 cells"),
        ("1,2,3,nan\n", "row 1, column 4 is NaN"),
        ("nan,nan,nan,nan\n1,2,3,4\n", "row 1, column 1 is NaN"),
        (columns(0, 1, 2, 4), "no column for 'petal_width'"),
        (lines([HEADER, *with_cell(3, 1, "?")]), "row 5, column 2"),
    ],
)
def test_refusals(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_samples(saved(text), MODEL)


def test_strange_labels_count_as_wrong_and_missing_ones_not_at_all(saved):
    rows = with_cell(0, 4, "rose")
    rows[1][4] = ""
    samples = read_samples(saved(lines([HEADER, *rows])), MODEL)
    assert samples.score(MODEL, MODEL.predict(samples.rows).cls) == (28, 29)
    assert "'rose'" in samples.notes[0]


def test_labels_match_by_value(saved):
    model = Model([[0], [9]], [-1, 1], k=1)
    samples = read_samples(saved("0,-1.0\n9,+1\n"), model)
    assert samples.labels.tolist() == [-1, 1]
