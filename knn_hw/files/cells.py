"""What a cell's text means: a number, a label, or nothing."""

import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

import numpy as np

from ..errors import InputError
from .table import Table, is_text

_MISSING = frozenset(("", "?", "-", "na", "n/a", "#n/a", "nan", "null", "<na>"))
_TRUTH = {"true": 1.0, "false": 0.0}
_THIN_GAPS = "\u00a0\u2009\u202f'’"  # between thousands; a plain space may be a slip
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{group}{_THIN_GAPS}]\d{{3}})+([{mark}]\d*)?")
    for mark, group in ((".", ","), (",", "."))
}
_PLAIN = re.compile(r"\s*[+−-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?\s*")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a fraction, or thousands?
_DECORATION = re.compile(r"\s|\.$|\*\*|</?\w+>|\x1b\[[\d;]*m")
_START = re.compile(r"[+−-]?[.,]?\d")


def is_number(cell: str) -> bool:
    if _PLAIN.fullmatch(cell):
        return not cell.rstrip().endswith(",")
    if "," in cell and "." in cell:
        return any(pattern.fullmatch(cell) for pattern in _GROUPED.values())
    return cell.lower() in _TRUTH


def starts_like_number(cell: str) -> bool:
    return bool(_START.match(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING and cell != "Na"  # sodium


def bare_spelling(label: str) -> str:
    """A label without its case, letter width, spacing, markup or closing full stop."""
    return _DECORATION.sub("", normalize("NFKC", label).casefold()) or label


def read_numbers(table: Table, columns: Sequence[int], decimal: str | None) -> np.ndarray:
    """The columns as rows × features, with NaN for each missing or broken cell."""
    values = np.empty((len(columns), len(table.lines)))
    spelled = []
    for i, j in enumerate(columns):
        try:
            values[i] = _plain_numbers(table.columns[j])
        except ValueError:
            spelled.append(i)
    if spelled or decimal == "," or table.separator == ";":
        texts = {j: table.columns[j] for j in columns if is_text(table.columns[j])}
        mark = decimal or _decimal_mark(table, texts)
        for i, j in enumerate(columns):
            if j in texts and (mark == "," or i in spelled):
                values[i] = _parse_column(texts[j], mark)
    return values.T


def _plain_numbers(cells: np.ndarray) -> np.ndarray:
    if is_text(cells) and _has(cells, "_").any():
        raise ValueError("Python would read 2020_01 as a number")
    return cells.astype(np.float64)


def _decimal_mark(table: Table, texts: dict[int, np.ndarray]) -> str:
    """The mark by which to read `1,234` and `1.234`, taken from the cells that leave no doubt."""
    cells = {
        mark: [cell for column in texts.values() for cell in column[_has(column, mark)].tolist()]
        for mark in ".,"
    }
    if not cells[","]:
        # Among semicolons, 1.234 above 567 may be a whole number with its thousands marked.
        dotted = (_has(column, ".") for column in texts.values())
        mixed = table.separator == ";" and any(each.any() and not each.all() for each in dotted)
        if not (mixed and all(map(_EITHER.fullmatch, cells["."]))):
            return "."
    with_both = [cell for cell in cells[","] if "." in cell]
    for mark, pattern in _GROUPED.items():
        if any(map(pattern.fullmatch, with_both)):
            return mark
    sure = {m: any(is_number(c) and not _EITHER.fullmatch(c) for c in cells[m]) for m in cells}
    mark = "," if sure[","] or (table.separator == ";" and not sure["."]) else "."
    doubtful = [*cells["." if mark == "," else ","], *(cells[","] if sure["."] else ())]
    for cell in filter(_EITHER.fullmatch, doubtful):
        j = next(j for j, column in texts.items() if (column == cell).any())
        raise InputError(
            f"{table.cell(int(np.argmax(texts[j] == cell)), j)}: {cell!r} could be a fraction or "
            "thousands: name the decimal mark with --decimal . or --decimal ,"
        )
    return mark


def _has(cells: np.ndarray, mark: str) -> np.ndarray:
    return np.strings.find(cells, mark) >= 0


def _parse_column(cells: np.ndarray, mark: str) -> np.ndarray:
    if mark == "," and not _has(cells, ".").any():
        with suppress(ValueError):
            return _plain_numbers(np.strings.replace(cells, ",", "."))
    texts = cells.tolist()
    value = {text: _parse(text, mark) for text in set(texts)}
    return np.array([value[text] for text in texts])


def _parse(cell: str, mark: str) -> float:
    cell = cell.replace("−", "-")
    if _GROUPED[mark].fullmatch(cell):
        cell = re.sub(rf"[^\d{mark}-]", "", cell)
    try:
        return float(cell.replace(",", ".").replace("_", " "))
    except ValueError:
        return _TRUTH.get(cell.lower(), np.nan)


def read_labels(
    table: Table, column: int, listed: Sequence[object] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's label, and which are missing. A `listed` label is never taken for missing."""
    cells = table.columns[column]
    if not is_text(cells):
        missing_numbers = ~np.isfinite(cells)
        known = np.where(missing_numbers, 0, cells) if missing_numbers.any() else cells
        whole = cells.dtype.kind == "f" and (known == np.rint(known).clip(-(2**53), 2**53)).all()
        return known.astype(np.int64) if whole else known, missing_numbers
    texts = cells.tolist()
    index = {text: i for i, text in enumerate(dict.fromkeys(texts))}
    labels = [normalize("NFC", text) for text in index]
    if all(is_number(label) or is_missing(label) for label in labels):
        labels = [label.replace("−", "-").replace(",", ".") for label in labels]
    # A lone minus is a class, as in +/-.
    missing = [is_missing(label) and label not in ("-", *listed) for label in labels]
    which = np.array([index[text] for text in texts])
    return np.array(labels)[which], np.array(missing)[which]


def fault(table: Table, row: int, column: int) -> str:
    """What is wrong with a cell that gave no finite number or no label."""
    cell = str(table.columns[column][row])
    if row in table.ragged:
        cells = f"{table.ragged[row]} cell{'s' * (table.ragged[row] != 1)}"
        return f"ragged rows: row {table.lines[row]} has {cells}, not {len(table.columns)}"
    if not cell:
        return f"{table.cell(row, column)} is empty"
    if cell.lower() == "nan":
        return f"{table.cell(row, column)} is NaN, a missing value"
    what = "a missing value" if is_missing(cell) else "not a finite number"
    return f"{table.cell(row, column)} is {cell[:40]!r}, {what}"
