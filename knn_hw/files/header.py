"""The top of a file: how wide its table is, which row names the columns, where the data starts.

A row that might be data is never passed over as a title or taken as a header. It stays in the
table, where its bad cells are refused like any others.
"""

import re
from collections import Counter
from itertools import pairwise

from ..errors import InputError
from .cells import is_missing, is_number
from .table import LABEL_NAME

#: A row's number in the file, from 1, and its cells.
Record = tuple[int, list[str]]

_COMMENT = re.compile(r"\s*(#(?![A-Z/0]+[!?]|N/A)|%|//)")  # but not Excel's #N/A or #DIV/0!
_FAILED = re.compile(r"[+-]?inf(inity)?|#[A-Z/0]+[!?]", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]")


def is_comment(text: str) -> bool:
    return bool(_COMMENT.match(text))


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells that trailing separators leave."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


class Top:
    """The first records of a file, and what they show about its columns."""

    def __init__(self, records: list[Record]) -> None:
        self.lines = [line for line, _ in records]
        self.rows = [[cell.strip() for cell in cells] for _, cells in records]
        rows = [cells for cells in self.rows if not is_comment(cells[0])] or self.rows
        shapes = [(len(trimmed(cells)), any(map(is_number, cells))) for cells in rows]
        # Words directly above numbers of the same width settle it. Otherwise the commonest width
        # does, and the wider on a tie, since cells go missing more often than they are added.
        headed = [
            w for (w, numbers), below in pairwise(shapes) if not numbers and below == (w, True)
        ]
        widths = Counter([w for w, numbers in shapes if numbers] or [shapes[-1][0]])
        self.width = max([*headed, max(widths, key=lambda w: (widths[w], w in headed, w))])
        typical = [c for c, shape in zip(rows, shapes, strict=True) if shape == (self.width, True)]
        typical = typical or rows[-1:]
        self.padded_width = min(map(len, typical))
        self.columns = list(zip(*typical, strict=False))[: self.width]
        self.numeric = {
            j
            for j, cells in enumerate(self.columns)
            if 2 * sum(map(is_number, cells)) >= len(cells)
        }

    def is_remark(self, cells: list[str]) -> bool:
        """Whether a line is a comment, and not a row that starts with a label such as `#1`."""
        if not is_comment(cells[0]):
            return False
        return 0 in self.numeric or cells[0][1:2] == " " or not self._is_data(cells)

    def split(self, header: bool | None, separator: str) -> tuple[list[str] | None, int]:
        """The column names, and the index of the first record of data."""
        rows = self.rows
        plain = [i for i, cells in enumerate(rows) if not self.is_remark(cells)]
        start = next((i for i in plain if self._is_data(rows[i])), len(rows))
        above = [i for i in plain if i < start]
        headers = [i for i in above if self._could_be_header(rows[i])]
        if headers and header is not False:
            # Above the header may be titles, and below it units. It has the most distinct names.
            best = max(reversed(headers), key=lambda i: _count_names(rows[i]))
            if start == len(rows):
                best = headers[0]
            below = [i for i in above if i > best and not self._is_units(rows[i])]
            return self._names(rows[best]), min(below, default=start)

        first = next((i for i in above if i in headers or self._is_broken_data(rows[i])), start)
        if header is False or first == len(rows):
            return None, first
        if header or self._is_numeric_header(first):
            return self._names(rows[first]), first + 1
        if first and is_comment(rows[first - 1][0]):
            return self._commented_names(rows[first - 1], separator), first
        if first and 2 * (count := sum(map(bool, rows[first - 1]))) > max(self.width, 2):
            raise InputError(
                f"ragged rows: the header in row {self.lines[first - 1]} has {count} names, but "
                f"the rows below have {self.width} cells: make them agree, or put # before a title"
            )
        return None, first

    def _numeric_cells(self, cells: list[str]) -> list[str]:
        return [cell for j, cell in enumerate(cells) if j in self.numeric]

    def _is_data(self, cells: list[str]) -> bool:
        numbers = sum(map(is_number, self._numeric_cells(cells)))
        return len(cells) >= self.width and 2 * numbers > len(self.numeric)

    def _is_broken_data(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if all(is_number(cell) or is_missing(cell) for cell in filled):
            return True
        valued = any(_is_value(cell) for cell in self._numeric_cells(cells) if cell)
        labelled = len(self.columns) - 1 not in self.numeric and filled[-1] in self.columns[-1]
        return len(filled) > 1 and (valued or labelled)

    def _could_be_header(self, cells: list[str]) -> bool:
        if len(cells) == self.width - 1 and self._has_row_names():
            cells = ["", *cells]
        if len(cells) < self.width or len(trimmed(cells)) > self.padded_width:
            return False
        words = [c for c in self._numeric_cells(cells) if not _is_value(c)]
        if cells[0] and self.width > 1 and not any(cells[1:]):  # a title, padded by a spreadsheet
            return False
        unnamed_first = 0 in self.numeric and not cells[0]
        return 2 * len(words) > len(self.numeric) - unnamed_first or not self.numeric

    def _has_row_names(self) -> bool:
        """R writes row numbers in a first column that the header does not mention."""
        first = self.columns[0]
        return len(first) > 2 and first == tuple(str(i + 1) for i in range(len(first)))

    def _is_units(self, cells: list[str]) -> bool:
        units = [cell for cell in self._numeric_cells(cells) if cell not in ("", "-")]
        if not units:
            return set(cells) <= {"", "-"}
        if self._is_broken_data([cell if cell != "-" else "" for cell in cells]):
            return False
        return len(units) > 1 or bool(_UNIT.fullmatch(units[0]))

    def _is_numeric_header(self, index: int) -> bool:
        """Whether a row of mostly numbers names the columns, as `0,1,2,label` does."""
        cells = self.rows[index][: self.width]
        if len(self.columns[0]) < 2 or len(cells) < self.width:
            return False
        words = {j: cell for j, cell in enumerate(cells) if not is_number(cell)}
        if any(LABEL_NAME.fullmatch(w) and self.columns[j].count(w) == 1 for j, w in words.items()):
            return True
        codes = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
        steps = {b - a for a, b in pairwise(codes)}
        if len(codes) + len(words) < self.width or len(steps) != 1 or min(steps) < 1:
            return False
        counts = steps == {1} and codes[0] < 2
        last = self.width - 1
        if (
            counts
            and last in self.numeric
            and cells[last][:1].isalpha()
            and not is_missing(cells[last])
        ):
            return True

        # The row steps evenly, as positions or wavelengths would. Is it also unlike the others?
        labels = Counter(self.columns[last][1:])
        own_label = cells[last] not in labels and min(labels.values()) >= 3 and labels.total() > 9
        others = [cell for column in self.columns[:last] for cell in column[1:]]
        only_whole = (
            labels.total() >= 5 and codes[0] == 0 and all("." in c or "," in c for c in others)
        )
        if (own_label and (counts or len(codes) > 2)) or (counts and only_whole and not words):
            raise InputError(
                f"row {self.lines[index]} could be column names or data: "
                "pass --header or --no-header"
            )
        return False

    def _names(self, cells: list[str]) -> list[str]:
        if len(cells) < self.width:
            return [""] * (self.width - len(cells)) + cells
        self.width = max(self.width, len(trimmed(cells)))  # a last column may be mostly empty
        return cells[: self.width]

    def _commented_names(self, cells: list[str], separator: str) -> list[str] | None:
        """`numpy.savetxt` writes its header as a comment."""
        names = [_COMMENT.sub("", cells[0]).strip(), *trimmed(cells[1:])]
        if separator == " " and not names[0]:
            names = names[1:]
        if len(names) != self.width or not all(re.fullmatch(r"[^\W\d]\S*|", n) for n in names):
            return None
        may_be_prose = separator == " " or self.width == 1
        return names if not may_be_prose or any(map(LABEL_NAME.fullmatch, names)) else None


def _is_value(cell: str) -> bool:
    """A number, a missing or failed one, or a mistyped one such as `14.6 9`."""
    return is_missing(cell) or bool(_FAILED.fullmatch(cell)) or all(map(is_number, cell.split()))


def _count_names(cells: list[str]) -> int:
    return len({cell for cell in cells if cell and not _UNIT.fullmatch(cell)})
