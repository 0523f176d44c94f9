"""From the records of a text file or a sheet to a table."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES, MAX_ROWS, MAX_VALUES, require_at_most
from .header import Record, Top, is_comment, trimmed
from .table import Table

_RULE = re.compile(r"\s*([-=_:+|]{3}[-=_:+|\s]*|```\w*\s*)?")
_TOP_ROWS, _TOP_CELLS = 300, 20_000
_CHUNK_CELLS = 20_000
#: Room for label, id and ignored columns beside the largest model.
_MAX_COLUMNS, _MAX_CELLS = 2 * MAX_FEATURES, 2 * MAX_VALUES


def table_from_records(records: Iterable[Record], header: bool | None, separator: str) -> Table:
    """The top of the file decides the shape; the rest is streamed into it."""
    rest = iter(records)
    first = _first_records(record for record in rest if not _is_blank(record[1]))
    top = Top(first)
    names, start = top.split(header, separator)
    table = _stream(chain(first[start:], rest), top)
    table.separator = separator
    if names is not None:
        table.names = [" ".join(normalize("NFC", name).split()) for name in names]
    if sum(not is_comment(cells[0]) for _, cells in first[:start]) > (names is not None):
        where = "Apart from the header, the" if names else "The"
        table.notes.append(f"{where} text above row {table.lines[0]} was skipped.")
    return table


def _is_blank(cells: list[str]) -> bool:
    """Empty rows, and lines drawn across the table."""
    return all(map(_RULE.fullmatch, cells))


def _first_records(records: Iterator[Record]) -> list[Record]:
    first, size = [], 0
    for line, cells in islice(records, _TOP_ROWS):
        require_at_most(len(cells), _MAX_COLUMNS, "columns", "keep fewer features")
        first.append((line, cells))
        if (size := size + len(cells)) > _TOP_CELLS and len(first) > 20:
            break
    if not first:
        raise InputError("the file is empty: it needs a row for each example")
    return first


def _stream(records: Iterable[Record], top: Top) -> Table:
    width = top.width
    lines: list[int] = []
    ragged: dict[int, int] = {}

    def rows() -> Iterator[list[str]]:
        for line, cells in records:
            plain = cells and cells[0][-1:].isalnum() and cells[0][0] not in "#%/`\t"
            if not plain and (_is_blank(cells) or top.is_remark(cells)):
                continue
            if len(cells) != width:
                if len(cells) < width or len(trimmed(cells)) > width:
                    ragged[len(lines)] = len(trimmed(cells))
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            yield cells

    chunks, remaining = [], rows()
    while chunk := list(islice(remaining, _CHUNK_CELLS // width + 1)):
        if len(lines) > MAX_ROWS or len(lines) * width > _MAX_CELLS:
            raise InputError(
                f"it is over the limit of {MAX_ROWS:,} rows or {MAX_VALUES:,} values: "
                "use a part of it"
            )
        chunks.append(np.strings.strip(np.array(chunk, dtype=np.dtypes.StringDType())))
    if not chunks:
        raise InputError("there are no rows of data: a row holds numbers and a label")
    return Table(list(np.concatenate(chunks).T), None, np.array(lines), ragged)
