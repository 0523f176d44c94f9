"""A quick, rounded look at every row, which rules out those that cannot be among the nearest.

The generated Python module carries this code, so it uses NumPy and `Metric` alone.
"""

import math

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

    def __init__(self, centred: np.ndarray, rows: np.ndarray, metric: Metric, dtype: type) -> None:
        self.rows = rows
        self.metric = metric
        n_rows, n_features = centred.shape
        precision = np.finfo(dtype)
        self.error = (n_features + 8) * float(precision.eps)
        self.underflow = max(float(precision.tiny) * 2.0**20, 2.0**-400)
        self.table = np.empty((n_features + 1, n_rows), dtype)
        self.table[:-1] = centred.T
        if metric.squared:  # |x − u|² − |u|² = −2x·u + |x|²
            self.table[:-1] *= -2
            self.table[-1] = self.lengths(centred)
        else:  # Σ|x − u| + Σu = 2·(Σmax(x, u) − Σx / 2)
            self.table[-1] = centred.sum(axis=1) / -2
        self.twos = np.full(n_features + 1, 2, dtype)
        self.samples_a_step = max(STEP_VALUES // max(n_rows, n_features), min(n_features, 64))

    def survivors(self, centred: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Ascending (sample, row) pairs that include each sample's k nearest rows."""
        lengths = self.lengths(centred)
        near = lengths < FAR
        scores = self.scores(centred if near.all() else np.where(near[:, None], centred, 0))
        limits = np.where(near, self.limit(self.kth_bound(scores, k), lengths), np.inf)
        kept = np.flatnonzero(scores <= limits.astype(scores.dtype)[:, None])
        samples, columns = np.divmod(kept, len(self.rows))
        return samples, self.rows[columns]

    def survivors_of_one(self, centred: np.ndarray, k: int) -> np.ndarray:
        """The rows of `survivors` for a batch of one, in half the NumPy calls."""
        length = self.lengths(centred).item()
        if not length < FAR:
            return self.rows
        scores = self.scores(centred)
        return self.rows[
            (scores[0] <= self.limit(self.kth_bound(scores, k).item(), length)).nonzero()
        ]

    def lengths(self, centred: np.ndarray) -> np.ndarray:
        return np.add.reduce(centred * centred if self.metric.squared else np.abs(centred), axis=1)

    def limit(self, kth_score: np.ndarray, length: np.ndarray) -> np.ndarray:
        return kth_score + (self.error * (7 * abs(kth_score) + 24 * length) + self.underflow)

    def scores(self, centred: np.ndarray) -> np.ndarray:
        samples = np.empty((len(centred), len(self.table)), self.table.dtype)
        samples[:, :-1] = centred
        samples[:, -1] = 1 if self.metric.squared else -np.inf
        if self.metric.squared:
            return samples @ self.table
        scores = np.empty((len(samples), len(self.rows)), samples.dtype)
        step = max(1, STEP_VALUES // 8 // self.table.size)
        for start in range(0, len(samples), step):
            part, out = samples[start : start + step, :, None], scores[start : start + step]
            if self.metric.takes_max:
                gaps = self.table[:-1] - part[:, :-1]
                np.abs(gaps, out=gaps).max(axis=1, out=out)
            else:
                np.matmul(self.twos, np.maximum(self.table, part), out=out)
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
