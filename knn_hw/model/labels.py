"""From users' labels to class numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_CLASS_NUMBER, require_at_most


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes present, lowest number first. A class's position here is its *slot*."""

    numbers: np.ndarray  # the class number of each slot, before the index base
    labels: np.ndarray  # the user's label of each slot
    names: tuple[str, ...]  # the same as text
    row_slots: np.ndarray  # the slot of each training row

    def __len__(self) -> int:
        return len(self.numbers)

    @classmethod
    def from_labels(cls, y: np.ndarray, order: Sequence[Any] | None = None) -> "Classes":
        """Number the flat labels `y`, in `order` where one is given."""
        if y.dtype == object:
            y = np.array(y.tolist())
        keys = _as_numbers(y)
        keys = y if keys is None else keys
        distinct, first_rows, row_slots = np.unique(keys, return_index=True, return_inverse=True)
        numeric = distinct.dtype.kind == "f"
        if numeric and not np.isfinite(distinct).all():
            row = np.argmin(np.isfinite(keys)) + 1
            raise InputError(f"the label of row {row} is {y[row - 1]}: give every row a class")

        if numeric and (distinct >= 0).all() and (distinct == np.rint(distinct)).all():
            if order is not None:
                raise InputError(
                    "the labels are whole numbers, which are their own class numbers: "
                    "drop --classes"
                )
            require_at_most(
                int(distinct[-1]), MAX_CLASS_NUMBER, "as a class number", "renumber the labels"
            )
            numbers = distinct.astype(np.int64)
        elif order is None:
            numbers = np.arange(len(distinct))
        else:
            numbers = _positions(distinct, order)

        by_number = np.argsort(numbers)
        labels = y[first_rows[by_number]]
        names = tuple(map(str, labels.tolist()))
        return cls(numbers[by_number], labels, names, np.argsort(by_number)[row_slots])


def _as_numbers(labels: np.ndarray) -> np.ndarray | None:
    try:
        return labels.astype(np.float64)
    except (TypeError, ValueError):
        return None


def _positions(distinct: np.ndarray, order: Sequence[Any]) -> np.ndarray:
    given = np.array(list(order))
    keys = _as_numbers(given) if distinct.dtype.kind == "f" else None
    position = {key: i for i, key in enumerate((given if keys is None else keys).tolist())}
    if len(position) < len(given):
        raise InputError("--classes names a label twice: list each once")
    missing = [label for label in distinct.tolist() if label not in position]
    if missing:
        raise InputError(f"--classes leaves out the label {missing[0]!r}: list every label")
    return np.array([position[label] for label in distinct.tolist()])
