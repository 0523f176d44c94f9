"""The distances. A reduced distance is the unrooted one that every decision is made on."""

from dataclasses import dataclass

import numpy as np

from ..options import require_choice


@dataclass(frozen=True)
class Metric:
    name: str
    squared: bool  # a feature's term is its difference squared, else the difference's magnitude
    takes_max: bool  # the terms reduce to their largest, else to their sum in feature order

    def reduced(self, differences: np.ndarray) -> np.ndarray:
        """Reduce the last axis. Floats round once an operation; integers stay exact."""
        with np.errstate(over="ignore"):
            terms = differences * differences if self.squared else np.abs(differences)
            # `sum` adds pairwise, which rounds differently from feature order.
            return terms.max(axis=-1) if self.takes_max else terms.cumsum(axis=-1)[..., -1]

    def rooted(self, reduced: np.ndarray) -> np.ndarray:
        return np.sqrt(reduced) if self.squared else reduced

    def norm(self, vectors: np.ndarray) -> np.ndarray:
        return self.rooted(self.reduced(vectors))


_METRICS = {
    metric.name: metric
    for metric in (
        Metric("euclidean", squared=True, takes_max=False),
        Metric("manhattan", squared=False, takes_max=False),
        Metric("chebyshev", squared=False, takes_max=True),
    )
}


def find_metric(name: str) -> Metric:
    require_choice(name, _METRICS, "metric")
    return _METRICS[name]
