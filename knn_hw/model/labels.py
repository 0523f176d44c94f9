"""From users' labels to class numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_CLASS_NUMBER

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes present, lowest number first. A class's position here is its *slot*."""

    numbers: np.ndarray  # the class number of each slot, before the index base
    labels: np.ndarray  # the user's label of each slot
    names: tuple[str, ...]  # the same as text, spelled as in its first row
    row_slots: np.ndarray  # the slot of each training row

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def from_labels(cls, y: np.ndarray, order: str | Sequence[Any] | None = None) -> "Classes":
        """Number the flat labels `y`, in `order` where one is given."""
        y = _one_type(y)
        spellings, first_rows, row_spellings = np.unique(y, return_index=True, return_inverse=True)
        keys: list[Any] = [label_key(label) for label in spellings.tolist()]
        numeric = all(isinstance(key, Decimal) for key in keys)
        if not numeric:
            keys = spellings.tolist()

        if numeric and are_class_numbers(keys):
            numbers = _own_numbers(keys, order)
        else:
            if order is None:
                ranked = sorted(set(keys))
            else:
                ranked = [label_key(item) if numeric else str(item) for item in as_list(order)]
            numbers = _positions(keys, ranked, spellings)

        by_row = np.argsort(first_rows)
        present, earliest = np.unique(numbers[by_row], return_index=True)
        labels = spellings[by_row[earliest]]
        slots = np.searchsorted(present, numbers)[row_spellings]
        return cls(present, labels, tuple(map(str, labels)), slots)

    def slots_of(self, labels: Sequence[Any] | np.ndarray) -> np.ndarray:
        """The slot of each label, and -1 for one that is no class. `2` and `2.0` are the same."""
        spellings, which = np.unique(np.asarray(labels), return_inverse=True)
        slots: dict[object, int] = {label_key(name): i for i, name in enumerate(self.names)}
        slots |= {name: i for i, name in enumerate(self.names)}
        found = [slots.get(str(label), slots.get(label_key(label), -1)) for label in spellings]
        return np.array(found, dtype=np.intp)[which]


def label_key(label: Any) -> Decimal | str:
    """The exact value of a label that is or spells a number; the text of any other."""
    text = str(int(label) if isinstance(label, bool) else label)
    return Decimal(text) if _NUMBER.fullmatch(text) else text


def are_class_numbers(keys: Sequence[Decimal | str]) -> bool:
    return all(isinstance(key, Decimal) and key >= 0 and key == int(key) for key in keys)


def as_list(items: Any) -> list[Any]:
    """A list from a sequence, one item, or comma-separated text, which may use CSV's quotes."""
    if isinstance(items, str):
        import csv

        return [item.strip() for item in next(csv.reader([items], skipinitialspace=True), [])]
    return list(items) if np.iterable(items) else [items]


def _one_type(y: np.ndarray) -> np.ndarray:
    """`y` as plain numbers or plain text, with no label missing."""
    if y.dtype.kind in "OT":
        items = y.tolist()
        kinds = set(map(type, items))
        if not any(all(issubclass(k, one) for k in kinds) for one in (str, bytes, Real, np.bool_)):
            _refuse_mixed(items)
        y = np.array(items)
        y = y.astype(str) if y.dtype == object else y  # whole numbers beyond 64 bits
    if y.dtype.kind == "S":
        y = np.strings.decode(y, "utf-8", "backslashreplace")
    if y.dtype.kind not in "biufU":
        raise InputError(f"labels must be numbers or text, not {y.dtype}: convert them")
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        row = np.argmin(np.isfinite(y))
        raise InputError(f"the label of row {row + 1} is {y[row]}: give every row a class")
    return y


def _refuse_mixed(items: list[Any]) -> None:
    for row, item in enumerate(items, 1):
        if not isinstance(item, str | bytes | Real) or item != item:
            raise InputError(
                f"the label of row {row} is {item!r}: give every row a class, as a number or text"
            )
    row, odd = next((i, x) for i, x in enumerate(items, 1) if type(x) is not type(items[0]))
    raise InputError(
        f"the labels mix numbers and text ({items[0]!r} in row 1, {odd!r} in row {row}): "
        "make them all one or the other"
    )


def _own_numbers(keys: list[Decimal], order: str | Sequence[Any] | None) -> np.ndarray:
    if max(keys) > MAX_CLASS_NUMBER:
        raise InputError(
            f"the label {max(keys)} is its own class number, and over the limit of "
            f"{MAX_CLASS_NUMBER:,}: renumber the labels, or make them text"
        )
    if order is not None:
        listed = [label_key(item) for item in as_list(order)]
        if listed != sorted(set(keys)) and listed != list(range(len(listed))):
            raise InputError(
                "the labels are whole numbers, which are their own class numbers: drop --classes"
            )
    return np.array([int(key) for key in keys], dtype=np.int64)


def _positions(keys: list[Any], ranked: list[Any], spellings: np.ndarray) -> np.ndarray:
    position = {key: i for i, key in enumerate(ranked)}
    if len(position) < len(ranked):
        raise InputError("--classes names a label twice: list each once")
    for key, spelling in zip(keys, spellings.tolist(), strict=True):
        if key not in position:
            raise InputError(f"--classes leaves out the label {spelling!r}: list every label")
    return np.array([position[key] for key in keys], dtype=np.int64)
