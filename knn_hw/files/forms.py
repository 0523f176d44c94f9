"""Opening a file by its form: text, a workbook, or named arrays."""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import numpy as np

from ..errors import InputError
from ..limits import MAX_FILE_BYTES, MAX_VALUES, require_at_most
from .delimited import read_text
from .grid import table_from_records
from .table import Reading, Table, listing

Variables = dict[str, np.ndarray]

_PICKLES = (".pkl", ".pickle", ".joblib", ".sav", ".skops")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES


def read_file(path: str | PathLike[str], reading: Reading) -> Table | Variables:
    """`-` is standard input."""
    data, suffix = _read_bytes(path), Path(path).suffix.lower()
    if suffix in _PICKLES or re.match(rb"\x80[\x02-\x05]", data):
        raise InputError(
            "this is a pickle, and loading one can run any code. If you trust it, use Python:\n"
            "    import joblib, knn_hw\n"
            f"    knn_hw.Design(knn_hw.Model.from_sklearn(joblib.load({str(path)!r})))"
            f".write({'rtl_out/' + Path(path).stem!r})"
        )
    if not data.strip():
        raise InputError("the file is empty: it needs a row for each example")
    if suffix in (".npz", ".npy"):
        return _read_numpy(data)
    if suffix == ".mat":
        return _read_matlab(data)
    if suffix in _WORKBOOKS:
        return _read_workbook(data, reading)
    if b"\0" in data[:1000] and b"\0\0" in data[:1000] and reading.encoding == Reading.encoding:
        raise InputError("this is not text, xlsx, ARFF, .npz or .mat: save it as one of those")
    return read_text(data, reading)


def _read_bytes(path: str | PathLike[str]) -> bytes:
    too_big = f"it is over the limit of {MAX_FILE_BYTES >> 20} MiB for a file: use a part of it"
    try:
        if str(path) != "-" and Path(path).stat().st_size > MAX_FILE_BYTES:
            raise InputError(too_big)
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror}): check the path") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(too_big)
    return data


@contextmanager
def _reading_as(form: str, data: bytes) -> Iterator[None]:
    """Readers raise all kinds of error on a damaged file."""
    try:
        if is_zipfile(BytesIO(data)):
            size = sum(member.file_size for member in ZipFile(BytesIO(data)).infolist())
            require_at_most(size, _MAX_UNPACKED_BYTES, "bytes unpacked", "use a part of it")
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot read it as {form} ({error}): save it again") from None


def _read_numpy(data: bytes) -> Variables:
    if not data.startswith((b"PK", b"\x93NUMPY")):
        raise InputError("this is not a NumPy file: save it again with numpy.savez")
    with _reading_as("NumPy arrays", data):
        loaded = np.load(BytesIO(data), allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return {"array": loaded}
        variables = {}
        for name in loaded:
            try:
                variables[name] = np.asarray(loaded[name])
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                variables[name] = np.array(None)  # refused by name if it is asked for
        return variables


def _read_matlab(data: bytes) -> Variables:
    if data.startswith((b"MATLAB 7.3", b"# Created by Octave")):
        raise InputError("this kind of .mat file is not supported: save it again with -v7")
    from scipy.io import loadmat, whosmat

    with _reading_as("a .mat file", data):
        size = sum(
            int(np.prod(shape)) for _, shape, kind in whosmat(BytesIO(data)) if kind != "sparse"
        )
        require_at_most(size, 4 * MAX_VALUES, "values", "save only the training set")
        loaded = loadmat(BytesIO(data))
    return {name: _from_matlab(value) for name, value in loaded.items() if name[:2] != "__"}


def _from_matlab(value: Any) -> np.ndarray:
    """Cell arrays of text become text; sparse matrices, tables and structs become unusable."""
    if not isinstance(value, np.ndarray) or value.dtype.names:
        return np.array(None)
    if value.dtype == object and all(np.size(cell) <= 1 for cell in value.flat):
        cells = [np.ravel(cell)[0] if np.size(cell) else "" for cell in value.flat]
        return np.array(cells).reshape(value.shape)
    return value


def _read_workbook(data: bytes, reading: Reading) -> Table:
    from python_calamine import CalamineWorkbook

    with _reading_as("a workbook", data):
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        if reading.sheet not in (None, *book.sheet_names):
            raise InputError(
                f"there is no sheet {reading.sheet!r}: use {listing(book.sheet_names)}"
            )
        sheets = {}
        for name in [reading.sheet] if reading.sheet else book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            require_at_most(sheet.height * sheet.width, 2 * MAX_VALUES, "cells", "use fewer")
            sheets[name] = sheet.to_python(skip_empty_area=False)

    numbered = [
        name
        for name, rows in sheets.items()
        if sum(any(type(cell) in (float, int) for cell in row) for row in rows[:300]) > 1
    ]
    if len(numbered) > 1:
        raise InputError(f"the sheets {listing(numbered)} all hold numbers: pick one with --sheet")
    name = numbered[0] if numbered else max(sheets, key=lambda name: len(sheets[name]))
    records = ((line, list(map(_cell_text, row))) for line, row in enumerate(sheets[name], 1))
    table = table_from_records(records, reading.header, separator="")
    if len(sheets) > 1:
        table.notes.append(f"The data is from the sheet {name!r}.")
    return table


def _cell_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
