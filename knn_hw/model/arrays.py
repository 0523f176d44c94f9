"""Checks that turn what callers pass into arrays of the expected shape."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES, MAX_ROWS, MAX_VALUES, require_at_most


def column_names(table: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, where all are text."""
    names = tuple(getattr(table, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def training_rows(X: Any) -> np.ndarray:
    rows = _floats(X, "the training set")
    if rows.size == 0:
        raise InputError("the training set is empty: it needs a row and a feature at least")
    if rows.ndim != 2:
        raise InputError(f"the training set must be rows × features, not of shape {rows.shape}")
    require_at_most(rows.shape[0], MAX_ROWS, "rows", "train on a part of them")
    require_at_most(rows.shape[1], MAX_FEATURES, "features", "choose some with --features")
    require_at_most(rows.size, MAX_VALUES, "values", "use fewer rows or features")
    _require_finite(rows, "row")
    rows = np.array(rows, order="C")
    rows.flags.writeable = False
    return rows


def training_labels(y: Any, n_rows: int) -> np.ndarray:
    labels = np.asarray(y)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"{n_rows} rows need one label each, flat or as a column, not shape {labels.shape}"
        )
    return labels.ravel()


def sample_rows(samples: Any, n_features: int, names: Sequence[str] | None) -> np.ndarray:
    """Finite samples × features, from a batch, a flat sample, a column or a DataFrame."""
    if names is not None and (given := column_names(samples)) is not None:
        missing = [name for name in names if name not in given]
        if missing:
            raise InputError(f"the samples have no column {missing[0]!r}, which the model uses")
        samples = samples[list(names)]
    rows = _floats(samples, "the samples")
    if rows.shape in ((n_features,), (n_features, 1)) or (rows.ndim == 0 and n_features == 1):
        rows = rows.reshape(1, n_features)
    if rows.ndim != 2 or rows.shape[1] != n_features:
        raise InputError(
            f"a sample has {n_features} features, but these have shape {rows.shape}: "
            f"give one row of {n_features} values for each sample"
        )
    _require_finite(rows, "sample")
    return rows


def _floats(values: Any, what: str) -> np.ndarray:
    try:
        return np.asarray(values).astype(np.float64, casting="unsafe", copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{what} must be numbers in rows of equal length: {error}") from None


def _require_finite(rows: np.ndarray, what: str) -> None:
    finite = np.isfinite(rows)
    if not finite.all():
        row, column = np.argwhere(~finite)[0]
        value = "NaN" if np.isnan(rows[row, column]) else "infinite"
        raise InputError(f"{what} {row + 1}, feature {column + 1} is {value}: use finite numbers")
