"""A quick, rounded look at every row, which rules out those that cannot be among the nearest.

The generated Python module carries this code, so it uses NumPy and `Metric` alone.
"""

import math
from typing import Any

import numpy as np

from .metric import Metric

#: How many values one step of a search holds at a time.
STEP_VALUES = 1 << 20
#: A sample whose reduced length is past this, with the rows within ±1, is not screened.
FAR = 2.0**80


class Screen:
    """Scores rows by their reduced distance, less a term that is the same for every row.

    Rows and samples come centred, with the rows within ±1. For a sample of reduced length U
    and a row at reduced distance D, rounding moves the score by less than `g·(8U + 3D)`, where
    `g = (d + 8)·eps`: in any order of summation, and counting the rounding of the exact
    distance too. So a row that scores over twice that above k others is farther than they are.
    """

    def __init__(self, centred: np.ndarray, rows: np.ndarray, metric: Metric, dtype: Any) -> None:
        self.rows = rows
        self.metric = metric
        self.reduce = np.maximum.reduce if metric.takes_max else np.add.reduce
        n_rows, n_features = centred.shape
        self.samples_a_step = max(STEP_VALUES // max(n_rows, n_features), min(n_features, 64))
        self.table = np.empty((n_features + metric.squared, n_rows), dtype)
        self.fill(centred)

    def fill(self, centred: np.ndarray) -> None:
        precision = np.finfo(self.table.dtype)
        self.error = (centred.shape[1] + 8) * float(precision.eps)
        self.underflow = max(float(precision.tiny) * 2.0**20, 2.0**-400)
        self.far, self.top_score = FAR, math.inf
        if self.metric.squared:  # |x − u|² − |u|² = −2x·u + |x|², one matrix product
            np.multiply(centred.T, -2, out=self.table[:-1])
            self.table[-1] = self.lengths(centred)
        else:
            self.table[:] = centred.T

    def rounded(self, centred: np.ndarray) -> np.ndarray:
        if not self.metric.squared:
            return centred.astype(self.table.dtype)
        samples = np.empty((len(centred), len(self.table)), self.table.dtype)
        samples[:, :-1], samples[:, -1] = centred, 1
        return samples

    def limit(self, kth_score: Any, length: Any) -> Any:
        """The highest score that one of the k nearest rows can have."""
        return kth_score + (self.error * (7 * abs(kth_score) + 24 * length) + self.underflow)

    def survivors(self, centred: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Ascending (sample, row) pairs that include each sample's k nearest rows."""
        lengths = self.lengths(centred)
        near = lengths < self.far
        scores = self.scores(centred if near.all() else np.where(near[:, None], centred, 0))
        limits = np.where(near, self.limit(self.kth_bound(scores, k), lengths), self.top_score)
        kept = np.flatnonzero(scores <= limits.astype(scores.dtype)[:, None])
        samples, columns = np.divmod(kept, len(self.rows))
        return samples, self.rows[columns]

    def survivors_of_one(self, centred: np.ndarray, k: int) -> np.ndarray:
        """The rows of `survivors` for a batch of one, in half the NumPy calls."""
        length = self.lengths(centred).item()
        if not length < self.far:
            return self.rows
        scores = self.scores(centred)
        limit = self.limit(self.kth_bound(scores, k).item(), length)
        return self.rows[(scores[0] <= limit).nonzero()]

    def lengths(self, centred: np.ndarray) -> np.ndarray:
        return self.reduce(centred * centred if self.metric.squared else np.abs(centred), axis=1)

    def scores(self, centred: np.ndarray) -> np.ndarray:
        samples = self.rounded(centred)
        if self.metric.squared:
            return samples @ self.table
        scores = np.empty((len(samples), len(self.rows)), samples.dtype)
        step = max(1, STEP_VALUES // 4 // self.table.nbytes)  # so that the gaps stay in cache
        for start in range(0, len(samples), step):
            gaps = self.table - samples[start : start + step, :, None]
            self.reduce(np.abs(gaps, out=gaps), 1, scores.dtype, out=scores[start : start + step])
        return scores

    @staticmethod
    def kth_bound(scores: np.ndarray, k: int) -> np.ndarray:
        """A score that k rows reach: the k-th among the best of each group of rows."""
        n_samples, n_rows = scores.shape
        group = n_rows // max(8 * k, 4 * math.isqrt(n_rows))
        if group > 3:
            whole = scores[:, : n_rows - n_rows % group]
            best = np.minimum.reduce(whole.reshape(n_samples, group, -1), axis=1)
        else:
            best = scores.copy()
        best.partition(k - 1)
        return best[:, k - 1]


class ShortScreen(Screen):
    """Manhattan or Chebyshev scores in int16, at twice the speed of float32.

    Each term is off by one step at most. The longest row is 10,000 steps long and the longest
    sample 20,000, so that neither a score nor a limit overflows.
    """

    MAX_TERMS = 128

    def fill(self, centred: np.ndarray) -> None:
        longest = max(float(self.lengths(centred).max()), 0.5)
        self.steps_a_unit = 10_000 / longest
        self.far, self.top_score = 2 * longest, np.iinfo(np.int16).max
        self.slack = 2 * (1 if self.metric.takes_max else centred.shape[1]) + 1
        self.table[:] = self.rounded(centred).T

    def rounded(self, centred: np.ndarray) -> np.ndarray:
        return np.rint(centred * self.steps_a_unit).astype(np.int16)

    def limit(self, kth_score: Any, length: Any) -> Any:
        return kth_score + self.slack
