"""A training set with its k, and the float reference that everything else is held to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import BuildError, InputError
from ..limits import MAX_VOTERS, require_at_most
from ..options import require_choice, require_whole
from .arrays import column_names, sample_rows, training_labels, training_rows
from .labels import Classes
from .metric import find_metric
from .prediction import Prediction, elect
from .scaler import Scaler
from .search import Search

if TYPE_CHECKING:
    from ..explain import Explanation


@dataclass(frozen=True)
class Layout:
    """Where a training file had its columns, from 0. Sample files without names may follow it."""

    width: int
    features: Sequence[int]
    label: int


class Model:
    """A k-nearest-neighbour classifier.

    Equal distances go to the lower training row and equal vote counts to the lowest class.
    `rows` holds the raw features; `points` holds what distances are measured from, which
    differs where there is a scaler.
    """

    #: After `from_sklearn`: the training rows that the estimator's tie order classifies otherwise.
    sklearn_differences: int | None = None

    def __init__(
        self,
        X: Any,
        y: Any,
        k: int = 5,
        *,
        metric: str = "euclidean",
        scale: str | Scaler | None = None,
        classes: str | Sequence[Any] | None = None,
        index_base: int = 0,
        feature_names: Sequence[str] | None = None,
        label_name: str | None = None,
        layout: Layout | None = None,
    ) -> None:
        self.k = require_whole(k, 1, "k")
        require_choice(index_base, (0, 1), "index base")
        self.index_base = int(index_base)
        self.metric = find_metric(metric)
        self.rows = training_rows(X)
        self.n_rows, self.n_features = self.rows.shape
        self.voters = min(self.k, self.n_rows)
        require_at_most(self.voters, MAX_VOTERS, "neighbours (k)", "use a smaller k")
        self.classes = (
            y
            if isinstance(y, Classes)
            else Classes.from_labels(training_labels(y, self.n_rows), classes)
        )
        names = column_names(X) if feature_names is None else tuple(map(str, feature_names))
        self.feature_names = names
        if names is not None and not len(names) == len(set(names)) == self.n_features:
            raise InputError(f"{self.n_features} features need {self.n_features} different names")
        series_name = getattr(y, "name", None)
        self.label_name = label_name or (series_name if isinstance(series_name, str) else None)
        self.layout = layout
        if not (scale is None or isinstance(scale, Scaler)):
            scale = Scaler.fit(scale, self.rows)
        self.scaler = scale
        self.points = self.scaled(self.rows)
        if not np.isfinite(self.points).all():
            raise InputError("scaling overflows float64: change the features' units")

    @classmethod
    def from_file(cls, path: str | PathLike[str], k: int = 5, **options: Any) -> "Model":
        """Read a training file; `options` are those of `Model` and of `knn-hw generate`."""
        from ..files import model_from_file

        return model_from_file(path, k, **options)

    @classmethod
    def from_sklearn(cls, estimator: Any, **options: Any) -> "Model":
        """Take a fitted `KNeighborsClassifier`, or a pipeline or search that ends in one."""
        from ..scikit import model_from_estimator

        return model_from_estimator(estimator, **options)

    def subset(self, rows: np.ndarray) -> "Model":
        """The same classifier on some of its rows; class numbers and the scaler stay."""
        return Model(
            self.rows[rows],
            replace(self.classes, row_slots=self.classes.row_slots[rows]),
            self.k,
            metric=self.metric.name,
            scale=self.scaler,
            index_base=self.index_base,
            feature_names=self.feature_names,
            label_name=self.label_name,
            layout=self.layout,
        )

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        """The feature names, or x0, x1, … where the data gave none."""
        return self.feature_names or tuple(f"x{j}" for j in range(self.n_features))

    @cached_property
    def cls_values(self) -> np.ndarray:
        """The `cls` that each class slot answers with."""
        return self.classes.numbers + self.index_base

    @cached_property
    def search(self) -> Search:
        return Search(self.points, self.metric)

    def samples(self, samples: Any) -> np.ndarray:
        """Check `samples` and return them as raw float64 rows."""
        return sample_rows(samples, self.n_features, self.feature_names)

    def scaled(self, raw: np.ndarray) -> np.ndarray:
        return raw if self.scaler is None else self.scaler.apply(raw)

    def nearest(self, samples: Any, k: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Reduced (unrooted) distances and row numbers of the nearest rows, nearest first."""
        count = self.voters if k is None else min(require_whole(k, 1, "k"), self.n_rows)
        return self.search.nearest(self.scaled(self.samples(samples)), count)

    def kneighbors(self, samples: Any, k: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Rooted distances and row numbers, as scikit-learn returns them."""
        distances, rows = self.nearest(samples, k)
        return self.metric.rooted(distances), rows

    def predict(self, samples: Any) -> Prediction:
        return self.vote(self.search.voters(self.scaled(self.samples(samples)), self.voters))

    def explain(self, samples: Any) -> "list[Explanation]":
        """Each sample's neighbours and their votes."""
        from ..explain import explain

        return explain(self, samples)

    def vote(self, neighbours: np.ndarray) -> Prediction:
        """The answers that the given rows, samples × k, vote for."""
        slots, votes = elect(self.classes.row_slots[neighbours])
        return Prediction(self.cls_values[slots], votes, self.classes.labels[slots])

    def labelled(self, cls: np.ndarray, votes: np.ndarray) -> Prediction:
        """Add the labels to answers that came from generated code."""
        slots = np.searchsorted(self.cls_values, cls).clip(max=len(self.classes) - 1)
        strange = cls[self.cls_values[slots] != cls]
        if len(strange):
            raise BuildError(
                f"the code answered cls {strange[0]}, which the model lacks: generate it again"
            )
        return Prediction(cls, votes, self.classes.labels[slots])

    def __repr__(self) -> str:
        scaler = f", {self.scaler.kind} scaler" if self.scaler else ""
        return (
            f"<Model: {self.n_rows:,} rows × {self.n_features} features, {len(self.classes)} "
            f"classes, k = {self.k}, {self.metric.name}{scaler}>"
        )

    def _repr_html_(self) -> str:
        from ..report.notebook import model_html

        return model_html(self)
