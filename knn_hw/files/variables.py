"""From the named arrays of an `.npz` or `.mat` file to a table."""

import re
from collections.abc import Sequence

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES, require_at_most
from .forms import Variables
from .table import LABEL_NAME, Table, is_text


def table_from_variables(
    variables: Variables,
    features: Sequence[str] | None = None,
    label: str | None = None,
    sample_width: int | None = None,
) -> tuple[Table, bool]:
    """The table, and whether its last column is a variable of labels.

    Variables that are not named are taken only where there is one possible choice. For a file of
    samples, `sample_width` is the model's number of features.
    """
    for name in (*(features or ()), *([label] if label else ())):
        if name not in variables:
            raise InputError(f"there is no variable {name!r}: it holds {_contents(variables)}")
        if not _is_usable(variables[name]):
            raise InputError(
                f"the variable {name!r} is not a plain array of numbers or text: save it as one "
                "(astype(str) in NumPy; full, cellstr or table2array in MATLAB)"
            )
    usable = {name: array for name, array in variables.items() if _is_usable(array)}
    features = features or [_pick_features(usable, label, variables, sample_width)]
    label = label or _pick_label(usable, features, variables, sample_width is None)

    blocks = [variables[name] for name in features]
    count = variables[label].size if label else None
    if label and not _is_vector(variables[label]):
        raise InputError(
            f"--label: {label!r} has the shape {variables[label].shape}: give one label a row"
        )
    if count is None and _is_vector(blocks[0]) and blocks[0].size == sample_width:
        count = 1
    blocks = [_as_rows(name, block, count) for name, block in zip(features, blocks, strict=True)]
    if len({len(block) for block in blocks}) > 1:
        raise InputError(f"the --features differ in length: it holds {_contents(variables)}")
    require_at_most(
        sum(block.shape[1] for block in blocks), MAX_FEATURES + 1, "columns", "use fewer"
    )

    columns = [column for block in blocks for column in block.T]
    names = list(features) if len(columns) == len(features) > 1 else None
    given = usable.get("feature_names")
    if given is not None and is_text(given) and given.size == len(columns):
        names = _plain(given.ravel()).tolist()
    if label:
        columns.append(variables[label].ravel())
        names = names and [*names, label]
    table = Table(list(map(_plain, columns)), names, np.arange(1, len(columns[0]) + 1))
    source = f", and the labels from {label!r}" if label else ""
    table.notes.append(f"The features are from {', '.join(map(repr, features))}{source}.")
    return table, bool(label)


def _is_usable(array: np.ndarray) -> bool:
    return array.dtype.kind in "biufUS" and 1 <= array.ndim <= 2 and array.size > 0


def _is_vector(array: np.ndarray) -> bool:
    return array.size == max(array.shape)


def _plain(column: np.ndarray) -> np.ndarray:
    if column.dtype.kind == "S":
        column = np.strings.decode(column, "utf-8", "backslashreplace")
    return np.strings.strip(column) if is_text(column) else column


def _contents(variables: Variables) -> str:
    shapes = {name: " × ".join(map(str, array.shape)) for name, array in variables.items()}
    return (
        ", ".join(f"{n} ({shape or 'no plain array'})" for n, shape in shapes.items()) or "nothing"
    )


def _pick_features(
    usable: Variables, label: str | None, variables: Variables, sample_width: int | None
) -> str:
    numeric = [name for name, a in usable.items() if name != label and a.dtype.kind in "biuf"]
    candidates = [name for name in numeric if not _is_vector(usable[name])] or numeric
    if len(candidates) > 1:
        candidates = [name for name in candidates if name in ("X", "x")] or candidates
    if len(candidates) != 1:
        fix = "save the samples as X" if sample_width else "name them with --features and --label"
        raise InputError(f"which are the features? It holds {_contents(variables)}: {fix}")
    return candidates[0]


def _pick_label(
    usable: Variables, features: Sequence[str], variables: Variables, required: bool
) -> str | None:
    shape = usable[features[0]].shape
    others = [name for name in variables if name not in (*features, "feature_names")]
    vectors = [name for name in others if name in usable and _is_vector(usable[name])]
    candidates = [name for name in vectors if usable[name].size == shape[0]] or [
        name for name in vectors if usable[name].size == shape[-1]
    ]
    if len(candidates) > 1:
        candidates = [n for n in candidates if LABEL_NAME.fullmatch(n) or re.fullmatch("[yY]", n)]
    if len(candidates) != 1 and required and others:
        raise InputError(
            f"which are the labels? It holds {_contents(variables)}: "
            "name a plain array with one label a row with --label"
        )
    return candidates[0] if len(candidates) == 1 else None


def _as_rows(name: str, block: np.ndarray, count: int | None) -> np.ndarray:
    """MATLAB users often keep one example a column."""
    block = block.reshape(len(block), -1)
    if count not in (None, *block.shape):
        raise InputError(
            f"{name!r} has {len(block)} rows, but there are {count} labels: give one label a row"
        )
    return block if count in (None, len(block)) else block.T
