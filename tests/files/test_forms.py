"""Workbooks, ARFF, NumPy and MATLAB files, pickles, and the limits."""

import pickle

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from knn_hw import InputError, Model
from knn_hw.files import grid, read_samples
from knn_hw.limits import MAX_FEATURES, MAX_FILE_BYTES
from tests.files.support import BARE, CLEAN, HEADER, NAMES, X, Y, assert_is_iris, lines, with_cell

CELLS = [HEADER, *([*row, label] for row, label in zip(X.tolist(), Y, strict=True))]
ARFF_HEAD = (
    "% Fisher's iris\n@RELATION iris\n\n"
    + "".join(f"@ATTRIBUTE '{name}'\tREAL\n" for name in NAMES)
    + "@attribute species {setosa, versicolor, virginica}\n@DATA\n"
)


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(folder / "data.XLSX")
    return folder / "data.XLSX"


def test_workbooks(tmp_path):
    assert_is_iris(Model.from_file(workbook(tmp_path, data=CELLS)))
    untidy = [["Iris"], [], *([None, *row] for row in CELLS), []]
    assert_is_iris(Model.from_file(workbook(tmp_path, about=[["By Anderson"]], data=untidy)))
    whole = Model.from_file(workbook(tmp_path, data=[[1.5, 7], [2, 9]]))
    assert whole.classes.names == ("7", "9")


def test_a_workbook_with_two_tables_needs_a_choice(tmp_path):
    path = workbook(tmp_path, test=CELLS[:9], train=CELLS)
    with pytest.raises(InputError, match=r"'test', 'train'.*--sheet"):
        Model.from_file(path)
    assert_is_iris(Model.from_file(path, sheet="train"))


def test_a_bad_cell_in_a_workbook_has_the_row_that_excel_shows(tmp_path):
    with pytest.raises(InputError, match=r"row 7, column 2 \('sepal_width'\) is empty"):
        Model.from_file(workbook(tmp_path, data=[[], [], HEADER, *with_cell(3, 1, None)]))


def test_arff(saved):
    assert_is_iris(Model.from_file(saved(ARFF_HEAD + BARE + "%\n", "data.arff")))
    quoted = ARFF_HEAD + BARE.replace("setosa", r"'l\'été, 2'").replace("virginica", "'v'")
    names = Model.from_file(saved(quoted, "data.arff")).classes.names
    assert names == ("l'été, 2", "v", "versicolor")
    with pytest.raises(InputError, match=r"row 11, column 3 \('petal_length'\) is '\?'"):
        Model.from_file(saved(ARFF_HEAD + lines(with_cell(1, 2, "?")), "data.arff"))
    with pytest.raises(InputError, match="sparse"):
        Model.from_file(saved(ARFF_HEAD + "{0 1, 4 setosa}\n", "data.arff"))


@pytest.fixture(params=["npz", "mat"])
def arrays(request, tmp_path):
    def save(**variables):
        path = tmp_path / f"data.{request.param}"
        np.savez(path, **variables) if request.param == "npz" else savemat(path, variables)
        return path

    return save


def test_variables_are_found_or_named(arrays):
    assert_is_iris(Model.from_file(arrays(meas=X, kinds=Y, k=3)), names=None)
    assert_is_iris(Model.from_file(arrays(X=X.T, y=Y, feature_names=NAMES)))
    path = arrays(train=X, test=X[:9], a=Y, b=Y[::-1])
    with pytest.raises(InputError, match=r"train \(30 × 4\).*--features and --label"):
        Model.from_file(path)
    with pytest.raises(InputError, match="which are the labels"):
        Model.from_file(path, features="train")
    with pytest.raises(InputError, match="no variable 'c'"):
        Model.from_file(path, features="train", label="c")
    with pytest.raises(InputError, match="9 rows, but there are 30 labels"):
        Model.from_file(path, features="test", label="a")
    assert_is_iris(Model.from_file(path, features="train", label="a"), names=None)


def test_a_variable_for_each_feature(arrays):
    path = arrays(**dict(zip(NAMES, X.T, strict=True)), species=Y)
    assert_is_iris(Model.from_file(path, features=NAMES, label="species"))


def test_one_matrix_is_a_table(arrays):
    path = arrays(data=np.column_stack([np.arange(30) % 3, X]))
    model = Model.from_file(path, label=1)
    assert np.array_equal(model.rows, X)
    assert model.classes.names == ("0", "1", "2")


def test_samples_from_variables(arrays):
    model = Model(X, Y)
    assert read_samples(arrays(X=X, y=Y), model).labels.tolist() == Y
    assert read_samples(arrays(u=X[3]), model).rows.tolist() == [X[3].tolist()]
    with pytest.raises(InputError, match=r"4 features.*3 columns"):
        read_samples(arrays(X=X[:, :3], y=np.arange(30)), model)


def test_a_matlab_cell_array_of_labels(tmp_path):
    savemat(tmp_path / "d.mat", {"meas": X, "species": np.array(Y, dtype=object)[:, None]})
    assert_is_iris(Model.from_file(tmp_path / "d.mat"), names=None)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled(saved, tmp_path):
    trap = Trap(tmp_path / "ran")
    for name in ("model.pkl", "model.joblib", "model.csv"):
        with pytest.raises(InputError, match=r"(?s)pickle.*Model\.from_sklearn\(joblib\.load"):
            Model.from_file(saved(pickle.dumps(trap), name))
    np.savez(tmp_path / "d.npz", X=X, y=np.array([trap] * 30))
    with pytest.raises(InputError, match="'y' is not a plain array"):
        Model.from_file(tmp_path / "d.npz", label="y")
    assert not trap.path.exists()


@pytest.mark.parametrize("name", ["d.xlsx", "d.npz", "d.mat"])
@pytest.mark.parametrize("content", [CLEAN, b"PK\3\4 cut short"])
def test_a_damaged_file(saved, name, content):
    with pytest.raises(InputError, match="save it again"):
        Model.from_file(saved(content, name))


def test_no_such_file(tmp_path):
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(InputError, match="cannot read it"):
            Model.from_file(path)


def test_limits(saved, monkeypatch):
    with saved("").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 256 MiB"):
        Model.from_file(file.name)
    with pytest.raises(InputError, match="4,097 features is over the limit"):
        Model.from_file(saved("1," * (MAX_FEATURES + 1) + "a\n"))
    monkeypatch.setattr(grid, "MAX_ROWS", 20)
    with pytest.raises(InputError, match="limit of 20 rows"):
        Model.from_file(saved(CLEAN))


@pytest.mark.parametrize("shape", [(250_000, 3), (5000, 784)])
def test_the_sizes_that_users_bring(saved, shape):
    block = np.random.default_rng(0).integers(0, 256, (500, shape[1]))
    text = lines([[*map(str, row), "ab"[row[0] % 2]] for row in block.tolist()])
    model = Model.from_file(saved(text * (shape[0] // 500)))
    assert np.array_equal(model.rows, np.tile(block, (shape[0] // 500, 1)))
