"""Choosing the label and the features, and refusing columns that would mislead."""

import numpy as np
import pandas as pd
import pytest

from knn_hw import InputError, Model
from knn_hw.files import read_training
from tests.files.support import CLEAN, HEADER, NAMES, ROWS, X, assert_is_iris, lines, with_cell


def label_at(position):
    return [[*row[:position], row[4], *row[position:4]] for row in [HEADER, *ROWS]]


@pytest.mark.parametrize("position", range(5))
def test_the_label_in_any_column(saved, position):
    rows = label_at(position)
    for label in ("species", "Species", position + 1, str(position + 1)):
        assert_is_iris(Model.from_file(saved(lines(rows)), label=label))
    assert_is_iris(Model.from_file(saved(lines(rows[1:])), label=position + 1), names=None)


def test_features_come_in_the_order_given(saved):
    training = read_training(saved(CLEAN), features="petal_width,1")
    assert np.array_equal(training.model.rows, X[:, [3, 0]])
    assert training.notes == ["Columns left out: 'sepal_width', 'petal_length'."]


def test_the_default_label_is_the_last_column_not_ignored(saved):
    rows = [[*HEADER, "remarks"], *([*row, "wilted" * (i == 3)] for i, row in enumerate(ROWS))]
    assert_is_iris(Model.from_file(saved(lines(rows)), ignore=["remarks"]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "kind"}, "no column 'kind'.*'sepal_length'"),
        ({"label": 0}, "position from 1 to 5"),
        ({"label": 1}, "column 5 .* holds text"),
        ({"label": 5, "ignore": "species"}, "under --ignore"),
        ({"features": "1,species"}, "both the label and in --features"),
        ({"features": "1,1"}, "twice"),
        ({"ignore": NAMES}, "no column is left"),
    ],
)
def test_bad_choices(saved, options, cause):
    with pytest.raises(InputError, match=cause):
        Model.from_file(saved(CLEAN), **options)


@pytest.mark.parametrize(
    ("name", "ids", "cause"),
    [
        ("Id", [i * i for i in range(30)], "named like an id"),
        ("patient_id", [f"p{i}" for i in range(30)], "named like an id"),
        ("Unnamed: 0", [i * i for i in range(30)], "named like an id"),
        ("", [i * i for i in range(30)], "unnamed and first"),
        ("n", range(1, 31), "counts the rows"),
        ("n", [7 * i % 30 for i in range(30)], "counts the rows"),
        (None, range(1001, 1031), "counts the rows"),
    ],
)
def test_an_id_column_is_refused_until_the_user_decides(saved, name, ids, cause):
    rows = [[str(i), *row] for i, row in zip(ids, ROWS, strict=True)]
    path = saved(lines(rows if name is None else [[name, *HEADER], *rows]))
    for options in ({}, {"ignore": [3]}, {"drop_incomplete": True}):
        with pytest.raises(InputError, match=f"column 1.*{cause}.*--ignore"):
            Model.from_file(path, **options)
    for options in ({"ignore": 1}, {"features": "2,3,4,5"}):
        assert_is_iris(Model.from_file(path, **options), names=None if name is None else NAMES)
    if name != "patient_id":
        assert Model.from_file(path, features="1,2").rows[:, 0].tolist() == list(ids)


def test_row_names_as_r_writes_them(saved):
    path = saved(lines([HEADER, *([f'"{i}"', *row] for i, row in enumerate(ROWS, 1))], " "))
    with pytest.raises(InputError, match="unnamed and first"):
        Model.from_file(path)
    assert_is_iris(Model.from_file(path, ignore=1))


@pytest.mark.parametrize("name", ["acid", "humid", "Lipid", "width", "refractive index", "NO"])
def test_names_that_only_resemble_an_id(saved, name):
    assert Model.from_file(saved(CLEAN.replace(NAMES[0], name))).feature_names[0] == name


@pytest.mark.parametrize("last", [X[:, 0], np.random.default_rng(0).integers(300, 1700, 30)])
def test_a_measurement_is_no_label(saved, last):
    frame = pd.DataFrame({"kind": np.arange(30) % 3, "a": X[:, 1], "b": last})
    path = saved(frame.to_csv(index=False))
    with pytest.raises(InputError, match=r"'b'.*measurement.*--label"):
        Model.from_file(path)
    assert Model.from_file(path, label="kind").feature_names == ("a", "b")


def test_a_column_named_label_is_not_taken_for_a_feature(saved):
    with pytest.raises(InputError, match="--label label"):
        Model.from_file(saved("x,label,notes\n3,1,ok\n5,0,late\n"))
    path = saved("label,p0,p1\n3,7,0\n5,9,0\n")
    with pytest.raises(InputError, match="--label label"):
        Model.from_file(path)
    assert Model.from_file(path, label="p1").feature_names == ("label", "p0")


def test_every_row_may_be_its_own_class(saved):
    model = Model.from_file(saved(lines([[f"{i * i}", str(i)] for i in range(300)])))
    assert len(model.classes) == 300


def test_numeric_labels_are_numbers_that_keep_their_spelling(saved):
    model = Model.from_file(saved("1,+1\n2,-1\n3,1.0\n"), k=1)
    assert model.classes.names == ("-1", "+1")
    assert model.predict([[1], [2], [3]]).labels.tolist() == [1, -1, 1]
    assert Model.from_file(saved("1,5;2,0\n2,5;7,0\n")).cls_values.tolist() == [2, 7]


def test_slips_in_labels_are_refused_unless_listed(saved):
    path = saved(lines([HEADER, *with_cell(3, 4, "Setosa")]))
    with pytest.raises(InputError, match=r"'setosa', 'Setosa' differ only in spelling.*row 5"):
        Model.from_file(path)
    listed = Model.from_file(path, classes="setosa,versicolor,virginica,Setosa")
    assert len(listed.classes) == 4

    path = saved(lines([[str(i * i), "1O" if i == 7 else str(10 * (i % 2))] for i in range(30)]))
    with pytest.raises(InputError, match="row 8, column 2 is '1O'"):
        Model.from_file(path)
    assert Model.from_file(saved("1,NA\n2,EU\n"), classes="NA,EU").classes.names == ("NA", "EU")
