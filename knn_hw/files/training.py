"""A training file as a model, with an account of how it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any
from warnings import warn

import numpy as np

from ..errors import InputError
from ..model.labels import Classes, as_list, label_key
from ..model.model import Layout, Model
from . import suspects
from .cells import fault, read_labels, read_numbers
from .forms import read_file
from .table import Reading, Table, about_file, listing
from .variables import table_from_variables

Columns = str | int | Sequence[str | int] | None


@dataclass(frozen=True, eq=False)
class Training:
    model: Model
    label_column: str
    notes: list[str]  # what was skipped, ignored or chosen
    dropped: str | None  # the rows that `drop_incomplete` left out, as a sentence


def model_from_file(path: str | PathLike[str], k: int = 5, **options: Any) -> Model:
    training = read_training(path, k, **options)
    if training.dropped:
        warn(training.dropped, stacklevel=3)
    return training.model


def read_training(
    path: str | PathLike[str],
    k: int = 5,
    *,
    label: str | int | None = None,
    features: Columns = None,
    ignore: Columns = None,
    drop_incomplete: bool = False,
    classes: str | Sequence[Any] | None = None,
    **options: Any,
) -> Training:
    """`options` are the fields of `Reading`, and the other keywords of `Model`."""
    reading = Reading(**{f.name: options.pop(f.name) for f in fields(Reading) if f.name in options})
    label_chosen, features_chosen = label is not None, features is not None
    with about_file(path):
        table = read_file(path, reading)
        if not isinstance(table, Table):
            table, label, features = _from_variables(table, label, features)
        label_at, features_at = _choose_columns(table, label, features, ignore)
        values = read_numbers(table, features_at, reading.decimal)
        listed = [] if classes is None else as_list(classes)
        labels, unlabelled = read_labels(table, label_at, listed)

        if label is None:
            suspects.refuse_misplaced_label(table, label_at, features_at)
        if not features_chosen:
            suspects.refuse_ids(table, features_at, values)
        if not table.ragged:
            suspects.refuse_text(table, features_at, values)
        bad = np.column_stack([~np.isfinite(values), unlabelled])
        keep = _complete_rows(table, [*features_at, label_at], bad, drop_incomplete)
        if classes is None:
            suspects.refuse_odd_labels(table, label_at, labels, keep, label_chosen)
        names = table.names and [table.name(j) for j in features_at]
        table.positions(names or [])  # refuses a name that two columns share

    used = table.used()
    position = {j: i for i, j in enumerate(used)}
    options.setdefault("feature_names", names)
    options.setdefault("label_name", table.names and table.name(label_at))
    layout = Layout(len(used), [position[j] for j in features_at], position[label_at])
    numbered = _with_numbers(Classes.from_labels(labels[keep], classes))
    model = Model(values[keep], numbered, k, layout=layout, **options)
    notes = list(table.notes)
    if unused := sorted(set(used) - {label_at, *features_at}):
        notes.append(f"Columns left out: {listing([table.name(j) for j in unused])}.")
    notes += [
        f"The labels {listing(group)} differ only in spelling, and are separate classes."
        for group in suspects.respelled(model.classes.names)
    ]
    lost = table.lines[~keep].tolist()
    dropped = f"Left out {len(lost):,} incomplete of {len(keep):,} rows: {listing(lost)}."
    return Training(model, table.title(label_at), notes, dropped if lost else None)


def _from_variables(
    variables: dict[str, np.ndarray], label: str | int | None, features: Columns
) -> tuple[Table, str | int | None, Columns]:
    """`label` and `features` name variables, unless the file is one matrix with no other."""
    names = None if features is None else list(map(str, as_list(features)))
    if len(variables) == 1 and (names is None or names[0] not in variables):
        return table_from_variables(variables)[0], label, features
    table, labelled = table_from_variables(variables, names, None if label is None else str(label))
    return table, len(table.columns) if labelled else None, None


def _choose_columns(
    table: Table, label: str | int | None, features: Columns, ignore: Columns
) -> tuple[int, list[int]]:
    ignored = [] if ignore is None else table.find(as_list(ignore), "--ignore")
    available = [j for j in table.used() if j not in ignored]
    if label is not None:
        [label_at] = table.find([label], "--label")
        if label_at not in available:
            raise InputError(f"the label, {table.title(label_at)}, is empty or under --ignore")
    else:
        label_at = available[-1] if available else 0
        if available and table.is_empty(label_at):
            raise InputError(
                f"the label, {table.title(label_at)}, has no values: "
                f"fill it in, or pass --ignore {table.option(label_at)}"
            )

    if features is None:
        features_at = [j for j in available if j != label_at]
    else:
        features_at = table.find(as_list(features), "--features")
        for j in features_at:
            if j == label_at:
                raise InputError(
                    f"{table.title(j)} is both the label and in --features: "
                    "take it out, or name another --label"
                )
            if j not in available or features_at.count(j) > 1:
                raise InputError(f"--features: {table.title(j)} is empty, ignored or given twice")
    if not features_at:
        raise InputError(
            "no column is left for the features: a row needs a number and a label at least, "
            "with commas, semicolons, tabs or spaces between them"
        )
    return label_at, features_at


def _complete_rows(table: Table, columns: list[int], bad: np.ndarray, drop: bool) -> np.ndarray:
    bad[list(table.ragged)] = True
    keep = np.asarray(~bad.any(axis=1))
    if keep.all() or (drop and keep.any()):
        return keep
    row = int(keep.argmin())
    cause = fault(table, row, columns[bad[row].argmax()])
    if not keep.any():
        raise InputError(f"{cause}, and no row is complete: mend the file")
    count = int((~keep).sum())
    these = "this row" if count == 1 else f"the {count:,} such rows"
    raise InputError(f"{cause}: mend it, or leave out {these} with --drop-incomplete")


def _with_numbers(classes: Classes) -> Classes:
    """Labels that the file spells as numbers come back as numbers; `names` keeps the spelling."""
    keys = [label_key(name) for name in classes.names]
    numbers = [key for key in keys if not isinstance(key, str) and abs(key) < 2**53]
    if classes.labels.dtype.kind != "U" or len(numbers) < len(keys):
        return classes
    whole = all(number == int(number) for number in numbers)
    return replace(classes, labels=np.array(numbers, dtype=np.int64 if whole else np.float64))
