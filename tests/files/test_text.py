"""Every way to save a table as text gives the clean file's model, or names the cause."""

import pandas as pd
import pytest

from knn_hw import InputError, Model
from knn_hw.files import read_training
from tests.files.support import (
    BARE,
    CLEAN,
    HEADER,
    NAMES,
    ROWS,
    X,
    Y,
    assert_is_iris,
    lines,
    with_cell,
)

STYLES = {
    "clean": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " "),
    "lined up with spaces": lambda text: "  " + text.replace(",", "   ").replace("\n", "\n  "),
    "lined up with tabs": lambda text: text.replace(",1", "\t\t1").replace(",", "\t"),
    "pipes": lambda text: text.replace(",", "|"),
    "semicolons": lambda text: text.replace(",", ";"),
    "semicolons, decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs, decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "spaces, decimal commas": lambda text: text.replace(",", " ").replace(".", ","),
    "quoted decimal commas": lambda text: lines(
        [[f'"{cell.replace(".", ",")}"' for cell in row.split(",")] for row in text.split()]
    ),
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n  \n"),
    "empty rows": lambda text: ",,,,\n" + text.replace("a\n", "a\n,,,,\n"),
    "padding": lambda text: text.replace(",", " , ").replace("\n", "\u00a0 \n"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "some trailing separators": lambda text: text.replace("a\n", "a,,\n"),
    "title": lambda text: "Iris measurements\n\n" + text,
    "padded title": lambda text: "Iris measurements,,,,\n" + text,
    "title over spaces": lambda text: "Iris measurements\n" + text.replace(",", " "),
    "comments": lambda text: '# Iris, "1936\n% more\n' + text.replace("r\n", "r\n# 1,2,3,4,x\n"),
    "separator hint": lambda text: "sep=;\n" + text.replace(",", ";"),
}


@pytest.mark.parametrize("style", STYLES)
def test_styles_with_and_without_a_header(saved, style):
    assert_is_iris(Model.from_file(saved(STYLES[style](CLEAN))))
    assert_is_iris(Model.from_file(saved(STYLES[style](BARE))), names=None)


@pytest.mark.parametrize(
    "text",
    [
        "Iris, measured in 1936, by Anderson\nRows,150\n2024-01-05 10:00\n" + CLEAN,
        "The iris data by Fisher\n" + CLEAN.replace(",", " "),
        "Sepal,,Petal,,\n" + CLEAN,
        lines([HEADER, ["cm"] * 4 + [""], *ROWS]),
        lines([HEADER, ["-"] * 5, *ROWS]),
        lines([HEADER, ["-----"] * 5, *ROWS]),
        "# " + CLEAN,
        "# " + CLEAN.replace(",", " "),
        lines([HEADER]) + BARE.replace("\n", ",\n"),
        "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 5, *ROWS]),
    ],
)
def test_the_header_is_found_among_titles_and_units(saved, text):
    assert_is_iris(Model.from_file(saved(text)))


def test_skipped_titles_are_reported(saved):
    assert read_training(saved(CLEAN)).notes == []
    assert "above row 3 was skipped" in read_training(saved("Iris\n" + CLEAN)).notes[0]


@pytest.mark.parametrize("label", ["species", "target", "kind"])
@pytest.mark.parametrize("labels", [Y, [len(name) for name in Y]])
def test_numbers_as_column_names_never_become_a_row(saved, label, labels):
    path = saved(pd.DataFrame(X).assign(**{label: labels}).to_csv(index=False))
    if label == "kind" and labels is Y:
        with pytest.raises(InputError, match="row 1 could be column names or data"):
            Model.from_file(path)
        assert Model.from_file(path, header=True).n_rows == len(X)
        assert Model.from_file(path, header=False).n_rows == len(X) + 1
    else:
        assert Model.from_file(path).feature_names == ("0", "1", "2", "3")


def test_a_header_of_numbers_alone_is_in_doubt(saved):
    text = "0,1,2,3,4\n" + lines([[*row[:4], str(len(row[4]))] for row in ROWS])
    with pytest.raises(InputError, match="--header or --no-header"):
        Model.from_file(saved(text))


def test_encodings_are_named_and_never_guessed(saved):
    text = CLEAN.replace("setosa", "sétosa")
    for encoding in ("cp1252", "utf-16"):
        path = saved(text.encode(encoding))
        with pytest.raises(InputError, match=r"not UTF-8.*--encoding"):
            Model.from_file(path)
        assert "sétosa" in Model.from_file(path, encoding=encoding).classes.names


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,234;a\n2,500;b\n", [1.234, 2.5]),
        ("1.234,5;a\n2.500;b\n", [1234.5, 2500]),
        ('"1,234.5",a\n"2,500",b\n', [1234.5, 2500]),
        ("1\u202f234,5;a\n−2,5;b\n", [1234.5, -2.5]),
        ("1,5E-3;a\n2.5;b\n", [0.0015, 2.5]),
        ("1.234;a\n2.500;b\n", [1.234, 2.5]),
        ("x,y\nTRUE,a\nfalse,b\n", [1, 0]),
        ("TRUE,a\nfalse,b\n", [1, 0]),
        ("Na,kind\n1,Na\n2,K\n", [1, 2]),
    ],
)
def test_number_spellings(saved, text, values):
    assert Model.from_file(saved(text)).rows.ravel().tolist() == values


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ('"1,234",a\n7,b\n', 1234, 1.234),
        ("1.234;a\n7,5;b\n", 1.234, 1234),
        ("1.234;a\n567;b\n", 1.234, 1234),
    ],
)
def test_a_fraction_or_thousands_is_left_to_the_user(saved, text, point, comma):
    with pytest.raises(InputError, match=r"row 1, column 1: '1.234'.*--decimal"):
        Model.from_file(saved(text))
    assert Model.from_file(saved(text), decimal=".").rows[0, 0] == point
    assert Model.from_file(saved(text), decimal=",").rows[0, 0] == comma


@pytest.mark.parametrize(
    "cell", ["?", "", "14.6 9", "NaN", "inf", "abc", "#N/A", "#DIV/0!", "1e999"]
)
@pytest.mark.parametrize("header", [[HEADER], []])
@pytest.mark.parametrize(("row", "column"), [(0, 0), (0, 2), (17, 0), (29, 3)])
def test_a_bad_cell_is_named_or_its_row_dropped(saved, cell, header, row, column):
    path = saved(lines(header + with_cell(row, column, cell)))
    line = row + 1 + len(header)
    with pytest.raises(InputError, match=f"row {line}, column {column + 1}.*--drop-incomplete"):
        Model.from_file(path)
    with pytest.warns(UserWarning, match=f"1 incomplete of 30 rows: {line}"):
        model = Model.from_file(path, drop_incomplete=True)
    assert model.rows.tolist() == X[:row].tolist() + X[row + 1 :].tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("\n ,,\n", "empty"),
        ("# nothing\n", "no rows"),
        (lines([HEADER]), "no rows"),
        ("1\n2\n3\n", "no column is left for the features"),
        (lines([HEADER, *with_cell(3, 4, "")]), r"row 5, column 5 \('species'\) is empty"),
        (lines([HEADER, *with_cell(3, 4, "?")]), r"row 5, column 5 \('species'\) is '\?'"),
        (lines([HEADER, *with_cell(3, 4, '"setosa')]), "row 5 opens a quote"),
        (lines([HEADER, *with_cell(3, 1, "3,5")]), "ragged rows: row 5 has 6 cells, not 5"),
        (lines([HEADER, ROWS[0][:2], *ROWS]), "ragged rows: row 2 has 2 cells, not 5"),
        (lines([ROWS[0][:2], *ROWS]), "ragged rows: row 1 has 2 cells, not 5"),
        (lines([ROWS[0][1:], *ROWS]), "ragged rows: row 1 has 4 cells, not 5"),
        (lines([["?"] * 4 + ["setosa"], *ROWS]), r"row 1, column 1 is '\?'"),
        (lines([HEADER, ["?"] * 4 + ["x"], *ROWS]), r"row 2, column 1 .* is '\?'"),
        (lines([HEADER[:4], *ROWS]), "header in row 1 has 4 names.*5 cells"),
        (lines([[*HEADER, "more"], *ROWS]), "header in row 1 has 6 names.*5 cells"),
        ("a,b,label\n1,2,A\n3,B\n", "ragged rows: row 3 has 2 cells"),
        ("a,b,label\n1,2,A\n3,4,5,B\n", "ragged rows: row 3 has 4 cells"),
        ("a,b,label\n1,nan,A\n", "row 2, column 2 .* NaN"),
        ("a,b,label\nnan,1,A\n2,nan,B\n", "row 2, column 1 .* NaN"),
        ("inf,#NUM!,A\n1,2,B\n", "row 1, column 1 is 'inf'"),
        ("1,A\n2020_01,B\n", "row 2, column 1 is '2020_01'"),
        (CLEAN + CLEAN, "row 32, column 1"),
        (CLEAN + "175,91,112,36,Total\n", "row 32.*totals"),
        (CLEAN.replace(NAMES[1], NAMES[0]), "columns 1 and 2 are both named"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
    ],
)
def test_refusals_name_the_file_and_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=rf"data\.csv: .*{cause}"):
        Model.from_file(saved(text))


@pytest.mark.parametrize(
    ("text", "rows", "labels"),
    [
        ("1,A", [[1]], ["A"]),
        ("x,label\n1.5,0\n", [[1.5]], [0]),
        ("0,a\n1,b\n2,c\n3,a\n4,b\n5,c\n", [[i] for i in range(6)], list("abcabc")),
        ("0,1,2\n3,4,5\n", [[0, 1], [3, 4]], [2, 5]),
        ("0,1,A\n5,5,B\n6,6,B\n", [[0, 1], [5, 5], [6, 6]], list("ABB")),
        ("1,1,7\n2,9,900000\n", [[1, 1], [2, 9]], [7, 900000]),
        ("1,0.5\n2,1.5\n", [[1], [2]], [0.5, 1.5]),
        ("1,+\n2,-\n", [[1], [2]], ["+", "-"]),
        ("1,a\n2,A\n3,None\n", [[1], [2], [3]], ["a", "A", "None"]),
        ('1,"a,b"\n2,"c\nd"\n3,e; f\n', [[1], [2], [3]], ["a,b", "c\nd", "e; f"]),
        (
            "1, 2, class 3 4 5\n3, 4, class 6 7 8\n",
            [[1, 2], [3, 4]],
            ["class 3 4 5", "class 6 7 8"],
        ),
        (
            "1,2,class\n3,4,other\n5,6,class\n",
            [[1, 2], [3, 4], [5, 6]],
            ["class", "other", "class"],
        ),
    ],
)
def test_tiny_sets_raise_no_false_alarm(saved, text, rows, labels):
    model = Model.from_file(saved(text))
    assert model.rows.tolist() == rows
    assert model.classes.labels[model.classes.row_slots].tolist() == labels


def test_a_label_may_start_like_a_comment(saved):
    model = Model.from_file(saved("# colours\n#f00,1,2\n#0f0,3,4\nnone,5,6\n"), label=1)
    assert model.classes.names == ("#0f0", "#f00", "none")
