"""A fitted scikit-learn estimator as a model. What cannot be reproduced is refused by name."""

import sys
import warnings
from typing import Any

import numpy as np

from .errors import InputError
from .model.arrays import training_rows
from .model.labels import are_class_numbers, label_key
from .model.model import Model
from .model.scaler import Scaler

_METRICS = {
    **dict.fromkeys(("euclidean", "l2"), "euclidean"),
    **dict.fromkeys(("manhattan", "l1", "cityblock"), "manhattan"),
    **dict.fromkeys(("chebyshev", "infinity"), "chebyshev"),
}
_SCALERS = ("StandardScaler", "MinMaxScaler", "RobustScaler", "MaxAbsScaler")
_MOST_ROWS_COMPARED = 2000


def model_from_estimator(estimator: Any, **options: Any) -> Model:
    """`options` are the keywords of `Model` that the estimator does not settle."""
    if settled := options.keys() & {"k", "metric", "scale"}:
        raise InputError(f"{min(settled)} comes from the estimator: set it there, and fit again")
    *scalers, classifier = _steps(estimator) or [estimator]
    metric = _check_classifier(classifier)
    scaler = _compose(scalers, classifier.n_features_in_)

    fitted = classifier._fit_X
    rows = training_rows(fitted)
    if scaler is not None:
        rows = _unscale(rows, fitted.dtype, scalers, scaler)
    labels = classifier.classes_.tolist()
    names = getattr([*scalers, classifier][0], "feature_names_in_", None)
    defaults: dict[str, Any] = {
        "classes": None if are_class_numbers(list(map(label_key, labels))) else labels,
        "feature_names": None if names is None else list(names),
    }
    y = classifier.classes_[classifier._y]
    model = Model(
        rows, y, classifier.n_neighbors, metric=metric, scale=scaler, **defaults | options
    )

    if model.k <= model.n_rows:  # scikit-learn answers nothing otherwise
        _report_tie_differences(model, classifier)
    return model


def _report_tie_differences(model: Model, classifier: Any) -> None:
    """Each row costs a search of all rows, so a large set is sampled at even steps."""
    checked = slice(None, None, -(-model.n_rows // _MOST_ROWS_COMPARED))
    with warnings.catch_warnings(action="ignore"):  # that the rows have no column names
        theirs = classifier.predict(classifier._fit_X[checked])
    model.sklearn_differences = int((model.predict(model.rows[checked]).labels != theirs).sum())
    among = f"the {model.n_rows:,}" if len(theirs) == model.n_rows else f"{len(theirs):,} sampled"
    print(
        f"scikit-learn classifies {model.sklearn_differences:,} of {among} training rows "
        "differently, because of its own order among equal distances.",
        file=sys.stderr,
    )


def _kind(step: Any) -> str:
    """The name of one of scikit-learn's own classes. A subclass could behave in any way."""
    kind = type(step)
    own = kind.__module__.startswith("sklearn.")
    return kind.__name__ if own else f"{kind.__module__}.{kind.__name__}".removeprefix("builtins.")


def _steps(estimator: Any) -> list[Any]:
    """The estimators that a sample passes through, with pipelines and searches opened up."""
    if estimator is None or (isinstance(estimator, str) and estimator == "passthrough"):
        return []
    if _kind(estimator) == "Pipeline":
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    if hasattr(estimator, "best_estimator_"):
        return _steps(estimator.best_estimator_)
    if _kind(estimator).endswith("SearchCV"):
        raise InputError(f"this {_kind(estimator)} has no best estimator: fit it with refit=True")
    return [estimator]


def _require_fitted(step: Any) -> None:
    if not hasattr(step, "n_features_in_"):
        raise InputError(f"the {_kind(step)} is not fitted: call fit first")


def _check_classifier(classifier: Any) -> str:
    """Returns the name of its metric."""
    if _kind(classifier) != "KNeighborsClassifier":
        raise InputError(
            f"{_kind(classifier)} is not supported: give a fitted KNeighborsClassifier, "
            "or a pipeline or search that ends in one"
        )
    _require_fitted(classifier)
    if classifier.weights not in ("uniform", None):
        raise InputError(
            f"weights={classifier.weights!r} is not supported: fit with weights='uniform'"
        )
    if classifier.outputs_2d_:
        raise InputError(
            "several outputs (multi-output labels) are not supported: fit a classifier for each"
        )
    metric = classifier.effective_metric_
    extra = {k: v for k, v in classifier.effective_metric_params_.items() if v is not None}
    power = extra.pop("p", None)
    if extra:
        raise InputError(
            f"metric={classifier.metric!r} with metric_params ({', '.join(extra)}) is not "
            "supported: fit with plain euclidean, manhattan or chebyshev"
        )
    if metric not in _METRICS:
        detail = "" if power is None else f" with p={power}"
        raise InputError(
            f"metric={metric!r}{detail} is not supported: "
            "fit with euclidean, manhattan or chebyshev"
        )
    return _METRICS[metric]


def _compose(scalers: list[Any], n_features: int) -> Scaler | None:
    """The steps as one scaler."""
    offset, gain = np.zeros(n_features), np.ones(n_features)
    for shift, factor in [_affine(step) for step in scalers]:
        offset, gain = offset + shift / gain, gain * factor
    kind = "+".join(_kind(step).removesuffix("Scaler").lower() for step in scalers)
    return Scaler(kind, offset, gain) if scalers else None


def _affine(step: Any) -> tuple[Any, Any]:
    """The step as `(x − shift) · factor`."""
    kind = _kind(step)
    if kind not in _SCALERS:
        raise InputError(
            f"the pipeline step {kind} is not supported: apply it to the data yourself, "
            f"and keep only {', '.join(_SCALERS)} before the classifier"
        )
    _require_fitted(step)
    if getattr(step, "clip", False):
        raise InputError(f"{kind}(clip=True) is not supported: fit with clip=False")
    scale = 1.0 if step.scale_ is None else step.scale_.astype(np.float64)
    if kind == "MinMaxScaler":
        return step.data_min_ - step.feature_range[0] / scale, scale
    centre = step.mean_ if getattr(step, "with_mean", False) else getattr(step, "center_", None)
    return 0.0 if centre is None else centre, 1 / scale


def _unscale(scaled: np.ndarray, dtype: np.dtype, steps: list[Any], scaler: Scaler) -> np.ndarray:
    """The raw rows, which the estimator does not keep.

    Undoing the scaling leaves 5.1 as 5.099999999999999, and whole numbers not whole. So each
    value becomes the shortest decimal that the estimator's own steps take to the stored value.
    """
    rough = scaled / scaler.gain + scaler.offset
    raw, open_cells = rough.copy(), np.ones(rough.shape, dtype=bool)
    magnitude = np.log10(np.maximum(np.abs(rough).max(axis=0), 1e-280)).astype(int)
    for digits in range(16):
        places = np.maximum(digits - magnitude, 0)
        rows = np.flatnonzero(open_cells.any(axis=1))
        if not len(rows):
            break
        guess = (np.rint(rough[rows] * 10.0**places) / 10.0**places + 0.0).astype(dtype)
        forward = guess.copy()
        with warnings.catch_warnings(action="ignore"):  # that the rows have no column names
            for step in steps:
                forward = np.asarray(step.transform(forward))
        hit = open_cells[rows] & (forward == scaled[rows])
        raw[rows] = np.where(hit, guess, raw[rows])
        open_cells[rows] &= ~hit
    return raw
