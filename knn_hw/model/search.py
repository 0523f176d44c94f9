"""The k nearest rows in float64, with equal distances going to the lower row."""

import numpy as np

from .metric import Metric


class Search:
    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        self.points = points
        self.metric = metric

    def nearest(self, samples: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Reduced distances and row numbers, samples × k, nearest first."""
        distances = np.empty((len(samples), k))
        rows = np.empty((len(samples), k), dtype=np.intp)
        for i, sample in enumerate(samples):
            with np.errstate(over="ignore"):
                reduced = self.metric.reduced(sample - self.points)
            rows[i] = np.argsort(reduced, kind="stable")[:k]
            distances[i] = reduced[rows[i]]
        return distances, rows
