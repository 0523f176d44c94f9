"""A file of samples to classify, matched to a model's columns."""

from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from ..errors import InputError
from ..model.labels import label_key
from ..model.model import Model
from .cells import bare_spelling, fault, read_labels, read_numbers
from .forms import read_file
from .table import LABEL_NAME, Reading, Table, about_file, listing
from .variables import table_from_variables


@dataclass(frozen=True, eq=False)
class Samples:
    """`labels` and `slots` are None where the file has no labels."""

    rows: np.ndarray
    #: Each sample's true label: the model's own value for it where all are classes of the model.
    labels: np.ndarray | None
    #: The class slot of each true label: -1 where the model lacks it, -2 where the cell is empty.
    slots: np.ndarray | None
    notes: list[str]

    def score(self, model: Model, cls: np.ndarray) -> tuple[int, int]:
        """How many answers are right, and how many samples have a label."""
        if self.slots is None:
            return 0, 0
        right = (self.slots >= 0) & (model.cls_values[self.slots.clip(0)] == cls)
        return int(right.sum()), int((self.slots > -2).sum())


def read_samples(path: str | PathLike[str], model: Model, **options: Any) -> Samples:
    """`options` are the fields of `Reading`."""
    reading = Reading(**options)
    with about_file(path):
        table, label_is_last = read_file(path, reading), False
        if not isinstance(table, Table):
            table, label_is_last = table_from_variables(table, sample_width=model.n_features)
        if table.names and model.feature_names:
            features, label = _match_names(table, model)
        elif len(table.used()) == 1 and len(table.lines) == model.n_features > 1:
            # One sample, as a column.
            values = _complete(table, table.used(), reading)
            return Samples(values.T, None, None, ["The column was read as one sample."])
        else:
            features, label = _match_positions(table, model, label_is_last)
        rows = _complete(table, features, reading)

        notes = list(table.notes)
        if unused := sorted(set(table.used()) - {label, *features}):
            notes.append(f"Columns left out: {listing([table.name(j) for j in unused])}.")
        if label is None:
            return Samples(rows, None, None, notes)
        labels, missing = read_labels(table, label, model.classes.names)
        if missing.all():
            return Samples(rows, None, None, notes)
        slots = np.where(missing, -2, _slots(model, labels))
        if strange := list(dict.fromkeys(labels[slots == -1].tolist())):
            if not (table.names and _is_label_name(table, label, model)):
                _refuse_extra_feature(table, label, model, strange, slots)
            notes.append(f"Labels that the model lacks count as wrong: {listing(strange)}.")
        return Samples(
            rows, labels if slots.min() < 0 else model.classes.labels[slots], slots, notes
        )


def _match_names(table: Table, model: Model) -> tuple[list[int], int | None]:
    *found, label = table.positions([*model.column_names, model.label_name or ""])
    features = [j for j in found if j is not None]
    if len(features) < len(found):
        lacking = [name for name, j in zip(model.column_names, found, strict=True) if j is None]
        raise InputError(
            f"a sample has {model.n_features} features, but there is no column for "
            f"{listing(lacking)}: name the columns as in training, or remove the header "
            "to match them by position"
        )
    if label is None or label in features:
        others = [j for j in table.used() if j not in features]
        named = [j for j in others if LABEL_NAME.fullmatch(table.name(j)) or table.name(j) == "y"]
        label = named[0] if len(named) == 1 else None
        if label is None and model.label_name is None and others == table.used()[-1:]:
            known = _slots(model, read_labels(table, others[0])[0]) >= 0
            label = others[0] if known.all() else None
    return features, label


def _match_positions(
    table: Table, model: Model, label_is_last: bool
) -> tuple[list[int], int | None]:
    used, d, layout = table.used(), model.n_features, model.layout
    named = [j for j in used if LABEL_NAME.fullmatch(table.name(j))]
    if len(named) == 1 and len(used) in (d, d + 1) and len(used) != (layout and layout.width):
        used.remove(named[0])
        if len(used) == d:
            return used, named[0]
    elif label_is_last and len(used) != d + 1 and len(used) != (layout and layout.width):
        used = used[:-1]
    elif len(used) == d:
        return used, None
    elif layout and len(used) == layout.width and not (label_is_last and layout.label < d):
        return [used[j] for j in layout.features], used[layout.label]
    elif len(used) == d + 1:
        return used[:-1], used[-1]
    raise InputError(
        f"a sample has {d} feature{'s' * (d > 1)}, but the rows have {len(used)} "
        f"column{'s' * (len(used) > 1)}: give {d} a row, or {d + 1} with the label"
    )


def _complete(table: Table, columns: list[int], reading: Reading) -> np.ndarray:
    """Leaving a row out would put every later answer on the wrong line."""
    values = read_numbers(table, columns, reading.decimal)
    bad = ~np.isfinite(values)
    bad[list(table.ragged)] = True
    if bad.any():
        row, i = np.argwhere(bad)[0].tolist()
        raise InputError(f"{fault(table, row, columns[i])}: mend or remove the row")
    return np.ascontiguousarray(values)


def _slots(model: Model, labels: np.ndarray) -> np.ndarray:
    """A label spelled a little differently is the same class, unless the model has both."""
    slots = model.classes.slots_of(labels)
    folded = [bare_spelling(name) for name in model.classes.names]
    if labels.dtype.kind == "U" and len(set(folded)) == len(folded):
        slot_of = {name: slot for slot, name in enumerate(folded)}
        slots[slots < 0] = [
            slot_of.get(bare_spelling(text), -1) for text in labels[slots < 0].tolist()
        ]
    return slots


def _is_label_name(table: Table, column: int, model: Model) -> bool:
    name = table.name(column)
    return bool(LABEL_NAME.fullmatch(name)) or table.positions([model.label_name or ""]) == [column]


def _refuse_extra_feature(
    table: Table, column: int, model: Model, strange: list[Any], slots: np.ndarray
) -> None:
    """A spare column of numbers that are mostly no labels means samples of the wrong width."""
    numbers = not any(isinstance(label_key(label), str) for label in strange)
    if numbers and (slots == -1).sum() >= (slots >= 0).sum():
        raise InputError(
            f"a sample has {model.n_features} features, but the rows have {len(table.used())} "
            f"columns, and {table.title(column)} is not the label ({listing(strange, 3)}): "
            "remove the column that is not a feature"
        )
