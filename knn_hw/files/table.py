"""A file's columns, whatever its form, and how users name them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Integral
from os import PathLike
from typing import Any
from unicodedata import normalize

import numpy as np

from ..errors import InputError

LABEL_NAME = re.compile(
    r"(class|label|target|species|category|class[ _]?(label|name|id)|outcome)(e?s)?", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Settles what a file leaves open; each field is the command-line option of its name."""

    header: bool | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal is '.' or ',', not {self.decimal!r}")


@dataclass(eq=False)
class Table:
    columns: list[np.ndarray]  # each holds numbers, or text with its padding removed
    names: list[str] | None  # "" where the header leaves a column unnamed
    lines: np.ndarray  # each row's number in the file, from 1
    ragged: dict[int, int] = field(default_factory=dict)  # row → its odd number of cells
    separator: str = ""
    notes: list[str] = field(default_factory=list)

    def name(self, column: int) -> str:
        return (self.names[column] if self.names else "") or f"column {column + 1}"

    def title(self, column: int) -> str:
        """A column as messages speak of it."""
        named = self.names and self.names[column]
        return f"column {column + 1}" + (f" ({named!r})" if named else "")

    def cell(self, row: int, column: int) -> str:
        return f"row {self.lines[row]}, {self.title(column)}"

    def option(self, column: int) -> str:
        """A column as it can be typed after `--label` or `--ignore`."""
        name = self.name(column)
        return name if re.fullmatch(r"[^\W\d][\w.]*", name) else str(column + 1)

    def is_empty(self, column: int) -> bool:
        cells = self.columns[column]
        return is_text(cells) and cells[0] == "" and bool((cells == "").all())

    def used(self) -> list[int]:
        """Every column but those with neither a name nor a value."""
        names = self.names or [""] * len(self.columns)
        return [j for j, name in enumerate(names) if name or not self.is_empty(j)]

    def positions(self, wanted: Sequence[str]) -> list[int | None]:
        """Where each name is. Case, spaces and underscores count only where they must."""
        exact: dict[str, list[int]] = {}
        loose: dict[str, list[int]] = {}
        for j in range(len(self.columns)):
            exact.setdefault(self.name(j), []).append(j)
            loose.setdefault(_loosely(self.name(j)), []).append(j)
        taken = {j for name in wanted for j in exact.get(name, ())}
        found = [
            exact.get(name) or [j for j in loose.get(_loosely(name), ()) if j not in taken]
            for name in wanted
        ]
        for name, matches in zip(wanted, found, strict=True):
            if len(matches) > 1:
                raise InputError(
                    f"columns {matches[0] + 1} and {matches[1] + 1} are both named {name!r}: "
                    "rename one"
                )
        return [matches[0] if matches else None for matches in found]

    def find(self, wanted: Sequence[Any], option: str) -> list[int]:
        """The columns that an option gives by name, or by position from 1."""
        columns = []
        for item, named in zip(wanted, self.positions(list(map(str, wanted))), strict=True):
            if named is not None and not isinstance(item, Integral):
                columns.append(named)
            elif str(item).isdecimal() and 1 <= int(item) <= len(self.columns):
                columns.append(int(item) - 1)
            else:
                names = f"one of {listing(self.names)}, or " if self.names else ""
                raise InputError(
                    f"{option}: there is no column {item!r}: "
                    f"give {names}a position from 1 to {len(self.columns)}"
                )
        return columns


def is_text(cells: np.ndarray) -> bool:
    return cells.dtype.kind in "TU"


def listing(items: Sequence[Any], most: int = 8) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + more


@contextmanager
def about_file(path: str | PathLike[str]) -> Iterator[None]:
    """Put the file's name in front of every complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", normalize("NFKC", name)).casefold()
