"""From the records of a text file or a sheet to a table: its width, its header and its rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from unicodedata import normalize

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES, MAX_ROWS, MAX_VALUES, require_at_most
from .cells import is_missing, is_number, starts_like_number
from .table import LABEL_NAME, Table

#: A row's number in the file, from 1, and its cells.
Record = tuple[int, list[str]]

_TEXT = np.dtypes.StringDType()
_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # but not Excel's #N/A or #DIV/0!
_RULE = re.compile(r"\s*([-=_:+|\s]{3,}|```\w*)?\s*")
_UNIT = re.compile(r"[(\[].*[)\]]")
_TOP_ROWS, _TOP_CELLS = 300, 50_000
_CHUNK_CELLS = 100_000
#: Room for label, id and ignored columns beside the largest model.
_MAX_COLUMNS, _MAX_CELLS = 2 * MAX_FEATURES, 2 * MAX_VALUES


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def table_from_records(records: Iterable[Record], header: bool | None, separator: str) -> Table:
    """The top of the file decides the shape; the rest is streamed into it."""
    rest = ((line, cells) for line, cells in records if not _is_blank(cells))
    top = _Top(rest)
    names, start = top.split(header, separator)
    body = [record for record in top.records[start:] if not top.is_remark(record[1])]
    if not body:
        raise InputError("there are no rows of data below the header: add some")
    table = _stream(chain(body, rest), top)
    table.separator = separator
    if names is not None:
        table.names = [" ".join(normalize("NFC", name).split()) for name in names]
    skipped = [line for line, cells in top.records[:start] if not is_comment(cells[0])]
    if len(skipped) > (names is not None):
        where = "Apart from the header, the" if names else "The"
        table.notes.append(f"{where} text above row {body[0][0]} was skipped.")
    return table


def _is_blank(cells: list[str]) -> bool:
    """Empty rows, and lines drawn across the table."""
    return not (cells and cells[-1][-1:].isalnum() and cells[-1][0] != "`") and all(
        map(_RULE.fullmatch, cells)
    )


def _trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


class _Top:
    """The first records of a file, and what they show about its columns."""

    def __init__(self, records: Iterator[Record]) -> None:
        self.records: list[Record] = []
        size = 0
        for line, cells in islice(records, _TOP_ROWS):
            require_at_most(len(cells), _MAX_COLUMNS, "columns", "keep fewer features")
            self.records.append((line, [cell.strip() for cell in cells]))
            if (size := size + len(cells)) > _TOP_CELLS and len(self.records) > 20:
                break
        if not self.records:
            raise InputError("the file is empty: it needs a row for each example")

        rows = [cells for _, cells in self.records]
        rows = [cells for cells in rows if not is_comment(cells[0])] or rows
        rows = [cells for cells in rows if any(map(is_number, cells))] or rows[-1:]
        # The wider wins a tie, since cells go missing more often than they are added.
        widths = Counter(len(_trimmed(cells)) for cells in rows)
        self.width = max(widths, key=lambda width: (widths[width], width))
        rows = [cells for cells in rows if len(_trimmed(cells)) == self.width]
        self.padded_width = min(map(len, rows))
        self.columns = list(zip(*rows, strict=False))[: self.width]
        self.numeric = [
            j for j, cells in enumerate(self.columns) if 2 * sum(map(is_number, cells)) >= len(rows)
        ]

    def is_remark(self, cells: list[str]) -> bool:
        """Whether a line is a comment, and not a row that starts with a label such as `#1`."""
        return is_comment(cells[0]) and (
            0 in self.numeric or cells[0][1:2] == " " or not self._is_data(cells)
        )

    def split(self, header: bool | None, separator: str) -> tuple[list[str] | None, int]:
        """The column names, and the index of the first record of data."""
        rows = [cells for _, cells in self.records]
        plain = [i for i, cells in enumerate(rows) if not self.is_remark(cells)]
        start = next((i for i in plain if self._is_data(rows[i])), None)
        if start is None:
            start = min(plain[1:2] if header is not False else plain[:1], default=len(rows))
        above = [i for i in plain if i < start]
        headers = [i for i in above if self._could_be_header(rows[i])]
        if header is False:
            return None, next(
                (i for i in above if self._is_broken_data(rows[i]) or i in headers), start
            )

        if headers:
            # Above the header may be titles; below it, units. It has the most distinct names.
            best = max(reversed(headers), key=lambda i: _count_names(rows[i]))
            below = [i for i in above if i > best and not self._is_units(rows[i])]
            return self._names(rows[best], rows[start:]), min(below, default=start)
        if start < len(rows) and (header or self._is_numeric_header(start)):
            return self._names(rows[start], rows[start + 1 :]), start + 1
        if broken := [i for i in above if self._is_broken_data(rows[i])]:
            return None, broken[0]
        if start and is_comment(rows[start - 1][0]):
            return self._commented_names(rows[start - 1], separator), start
        if start and 2 * (count := sum(map(bool, rows[start - 1]))) > max(self.width, 2):
            raise InputError(
                f"ragged rows: the header in row {self.records[start - 1][0]} has {count} names, "
                f"but the rows below have {self.width} cells: make them agree, "
                "or put # before a title"
            )
        return None, start

    def _is_data(self, cells: list[str]) -> bool:
        numbers = sum(is_number(cells[j]) for j in self.numeric if j < len(cells))
        return len(cells) >= self.width and 2 * numbers > len(self.numeric)

    def _is_broken_data(self, cells: list[str]) -> bool:
        """A row that is too damaged to pass for data, yet must not be skipped as a title."""
        filled = [cell for cell in cells if cell]
        if all(is_number(cell) or is_missing(cell) for cell in filled):
            return True
        return len(filled) > 1 and any(
            (starts_like_number(cell) and is_number(cell.split()[0])) or is_missing(cell)
            if j in self.numeric
            else self.columns[j].count(cell) > (len(_trimmed(cells)) == self.width)
            for j, cell in enumerate(cells[: self.width])
            if cell
        )

    def _could_be_header(self, cells: list[str]) -> bool:
        if len(cells) == self.width - 1 and self._has_row_names():
            cells = ["", *cells]
        if len(cells) < self.width or len(_trimmed(cells)) > self.padded_width:
            return False
        named = sum(map(bool, cells))
        words = [c for j in self.numeric if not (is_missing(c := cells[j]) or is_number(c))]
        wordy = 2 * len(words) >= len(self.numeric) - (not cells[0])
        lone_title = named == 1 and cells[0] and self.width > 1
        bad_row = any(is_number(word.split()[0]) for word in words) and self._is_broken_data(cells)
        return (
            wordy
            and 2 * named >= self.width
            and not lone_title
            and not (bad_row and len(words) < 2)
        )

    def _has_row_names(self) -> bool:
        """R writes row numbers in a first column that the header does not mention."""
        first = self.columns[0]
        return self.width > 2 and first == tuple(str(i + 1) for i in range(len(first)))

    def _is_units(self, cells: list[str]) -> bool:
        units = [cell for j, cell in enumerate(cells) if j in self.numeric and cell]
        if any(is_number(cell) or (is_missing(cell) and cell != "-") for cell in units):
            return False
        return len(units) > 1 or all(map(_UNIT.fullmatch, units or ["none"]))

    def _is_numeric_header(self, index: int) -> bool:
        """Whether a row of mostly numbers names the columns, as `0,1,2,label` does."""
        line, cells = self.records[index]
        cells = cells[: self.width]
        words = {j: cell for j, cell in enumerate(cells) if not is_number(cell)}
        alone = [cell for j, cell in words.items() if self.columns[j].count(cell) <= 1]
        if any(LABEL_NAME.fullmatch(cell) for cell in alone) and len(self.records) > index + 1:
            return True
        codes = [int(cell) for cell in cells if cell.isdecimal()]
        counts = len(codes) > 1 and codes[0] < 2 and all(b == a + 1 for a, b in pairwise(codes))
        if counts and any(j in self.numeric and cell[:1].isalpha() for j, cell in words.items()):
            return True
        # Among rows whose labels all repeat, a first row that steps evenly and has a label
        # of its own is more likely a header than an example.
        tally = Counter(self.columns[-1][1:])
        stands_out = tally and cells[-1] not in tally and min(tally.values()) >= 3
        steps = {b - a for a, b in pairwise(codes)}
        even = len(codes) + len(words) == self.width and len(steps) == 1 and min(steps) > 0
        fractions = all(not cell.isdecimal() for column in self.columns[:-1] for cell in column[1:])
        if even and (
            (stands_out and (counts or len(codes) > 2))
            or (counts and fractions and len(self.columns[0]) > 5 and not words)
        ):
            raise InputError(
                f"row {line} could be column names or data: pass --header or --no-header"
            )
        return False

    def _names(self, cells: list[str], below: list[list[str]]) -> list[str]:
        if len(cells) < self.width:
            return ["", *cells]
        self.width = max(self.width, len(_trimmed(cells)))
        return cells[: self.width]

    def _commented_names(self, cells: list[str], separator: str) -> list[str] | None:
        """`numpy.savetxt` writes its header as a comment."""
        names = [_COMMENT.sub("", cells[0]).strip(), *_trimmed(cells[1:])]
        if separator == " " and not names[0]:
            names = names[1:]
        if len(names) != self.width or not all(re.fullmatch(r"[^\W\d]\S*|", n) for n in names):
            return None
        prose = separator == " " or self.width == 1
        return names if not prose or any(map(LABEL_NAME.fullmatch, names)) else None


def _count_names(cells: list[str]) -> int:
    return len({cell for cell in cells if cell and not _UNIT.fullmatch(cell)})


def _stream(records: Iterable[Record], top: _Top) -> Table:
    width = top.width
    lines: list[int] = []
    ragged: dict[int, int] = {}

    def rows() -> Iterator[list[str]]:
        for line, cells in records:
            if not cells[0][:1].isalnum() and top.is_remark(cells):
                continue
            if len(cells) != width:
                if len(cells) < width or len(_trimmed(cells)) > width:
                    ragged[len(lines)] = len(_trimmed(cells))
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
        chunks.append(np.strings.strip(np.array(chunk, dtype=_TEXT)))
    return Table(list(np.concatenate(chunks).T), None, np.array(lines), ragged)
