"""Checks that turn what callers pass into arrays of the expected shape."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_FEATURES, MAX_ROWS, MAX_VALUES, require_at_most


def column_names(table: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names, or the index of one of its rows, where all are text."""
    is_series = hasattr(table, "iloc") and table.ndim == 1
    names = tuple(table.index if is_series else getattr(table, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def training_rows(X: Any) -> np.ndarray:
    """A read-only copy of `X` as finite float64 rows."""
    _require_size(getattr(X, "shape", ()))  # before anything is copied
    rows = _floats(X, "the training set")
    if rows.size == 0:
        raise InputError("the training set is empty: it needs a row and a feature at least")
    if rows.ndim != 2:
        raise InputError(
            f"the training set must be rows × features, not of shape {rows.shape}: "
            "give a single feature as a column"
        )
    _require_size(rows.shape)
    _require_finite(rows, "row")
    rows = np.array(rows, order="C")
    rows.flags.writeable = False
    return rows


def training_labels(y: Any, n_rows: int) -> np.ndarray:
    if isinstance(y, np.ndarray) and np.any(getattr(y, "mask", False)):
        raise InputError("some labels are masked: give every row a class")
    # As objects, so that NumPy does not quietly turn a NaN or a 1 among words into a word.
    labels = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"{n_rows} rows need one label each, flat or as a column, not shape {labels.shape}"
        )
    return labels.ravel()


def sample_rows(samples: Any, n_features: int, names: Sequence[str] | None) -> np.ndarray:
    """Finite samples × features, from a batch, a flat sample, a column or a DataFrame."""
    if type(samples) is np.ndarray and samples.dtype == np.float64:
        rows = samples
    else:
        if names is not None and (given := column_names(samples)) is not None:
            if missing := set(names).difference(given):
                raise InputError(
                    f"the samples have no column {min(missing)!r}: name them as in training"
                )
            samples = samples[list(names)]
        rows = _floats(samples, "the samples")
    if rows.ndim != 2 or rows.shape[1] != n_features:
        if (rows.shape or (1,)) not in ((n_features,), (n_features, 1), (0,)):
            raise InputError(
                f"a sample has {n_features} features, but these have shape {rows.shape}: "
                f"give one row of {n_features} values for each sample"
            )
        rows = rows.reshape(-1, n_features)
    _require_finite(rows, "sample")
    return rows


def _require_size(shape: tuple[int, ...]) -> None:
    if len(shape) == 2:
        require_at_most(shape[0], MAX_ROWS, "rows", "train on a part of them")
        require_at_most(shape[1], MAX_FEATURES, "features", "choose some with --features")
        require_at_most(math.prod(shape), MAX_VALUES, "values", "use fewer rows or features")


def _floats(values: Any, what: str) -> np.ndarray:
    if hasattr(type(values), "toarray"):  # SciPy's sparse matrices
        values = values.toarray()
    try:
        if isinstance(values, np.ndarray) and hasattr(values, "filled"):  # a masked array
            values = np.where(values.mask, np.nan, values.data)  # type: ignore[attr-defined]
        array = np.asarray(values)
        if array.dtype.kind in "cmMV":
            raise TypeError(f"these are {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{what} must be real numbers, none missing, in rows of equal length: {error}"
        ) from None


def _require_finite(rows: np.ndarray, what: str) -> None:
    finite = np.isfinite(rows)
    if not finite.all():
        row, column = np.argwhere(~finite)[0]
        value = "NaN" if np.isnan(rows[row, column]) else "infinite"
        raise InputError(f"{what} {row + 1}, feature {column + 1} is {value}: use finite numbers")
