"""The k nearest rows on integer codes."""

import math

import numpy as np

from ..model.metric import Metric
from ..model.search import Search


class CodeSearch(Search):
    """A `Search` whose deciding distances are exact integers, over `gains · (u − codes)`."""

    distance_type = object

    def __init__(
        self, codes: np.ndarray, width: int, gains: tuple[int, ...], metric: Metric
    ) -> None:
        self.wide = width > 62
        self.gains = np.array(gains, dtype=object)
        top_gain = max(gains)
        self.weights = np.array([gain / top_gain for gain in gains])
        room = 2**62 // (1 if metric.takes_max else len(gains))
        #: Differences below this give a reduced distance that fits an int64.
        self.int64_gap = (math.isqrt(room) if metric.squared else room) // top_gain
        self.int64_gains = self.gains.astype(np.int64) if self.int64_gap else None
        super().__init__(codes, metric)

    def offsets(self, values: np.ndarray) -> np.ndarray:
        return self._difference(values, self.centre) * self.weights

    def measure(self, samples: np.ndarray, points: np.ndarray) -> np.ndarray:
        if np.abs(self._difference(samples, points)).max() < self.int64_gap:
            return self.metric.reduced((samples - points) * self.int64_gains)
        return self.measure_unbounded(samples, points)

    def measure_unbounded(self, samples: np.ndarray, points: np.ndarray) -> np.ndarray:
        return self.metric.reduced((samples.astype(object) - points.astype(object)) * self.gains)

    def _difference(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """`a − b`: exact, or where it may need 65 bits, a float that is rounded once."""
        if not self.wide:
            return a - b
        return ((a >> 32) - (b >> 32)) * 2.0**32 + ((a & 0xFFFFFFFF) - (b & 0xFFFFFFFF))
