"""The exact k nearest rows: a screen leaves a few candidates, and those are measured in full.

The generated Python module carries this code, so it uses NumPy, `Metric` and the screens alone.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from .metric import Metric
from .screen import STEP_VALUES, Screen, ShortScreen

#: Which samples of a batch, then ascending (place among those samples, row) pairs.
Candidates = tuple[slice | np.ndarray, np.ndarray, np.ndarray]


class Scan:
    """Finds the nearest of `points` in float64, with equal distances going to the lower row."""

    distance_type: type = np.float64

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        self.points = points
        self.metric = metric
        some = np.sort(points[:: 1 + len(points) // 64], axis=0)
        self.centre = some[len(some) // 2]
        with np.errstate(over="ignore"):
            ends = np.stack([points.min(axis=0), points.max(axis=0)])
            reach = float(np.abs(self.offsets(ends)).max()) or 1.0
        # Past these sizes distances may overflow or vanish. A NaN makes every sample count as
        # far, so that every row is measured.
        self.scale = 2.0 ** -math.frexp(reach)[1] if 2.0**-300 < reach < 2.0**300 else math.nan
        self._fine_screen: tuple[int, Screen] | None = None

    def offsets(self, values: np.ndarray) -> np.ndarray:
        """`values` less the centre, each within a few float64 roundings of its own size."""
        return values - self.centre

    def measure(self, samples: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The reduced distances that decide, pair by pair."""
        return self.metric.reduced(samples - points)

    @np.errstate(all="ignore")
    def nearest(self, samples: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Reduced distances and row numbers, samples × k, nearest first."""
        if len(samples) == 1:
            rows = self.candidates_of_one(samples, k)
            found = self.measure(samples, self.points[rows])
            best = found.argsort(kind="stable")[None, :k]
            return found[best], rows[best]
        distances: np.ndarray = np.empty((len(samples), k), dtype=self.distance_type)
        nearest = np.empty((len(samples), k), dtype=np.intp)
        for part, owners, rows in self.candidates(samples, k):
            distances[part], nearest[part] = self._best(samples[part], owners, rows, k)
        return distances, nearest

    @np.errstate(all="ignore")
    def voters(self, samples: np.ndarray, k: int) -> np.ndarray:
        """The rows of `nearest` in any order, so that k candidates need no measuring."""
        if len(samples) == 1:
            rows = self.candidates_of_one(samples, k)
            if len(rows) > k:
                rows = rows[self.measure(samples, self.points[rows]).argsort(kind="stable")[:k]]
            return rows[None]
        voters = np.empty((len(samples), k), dtype=np.intp)
        for part, owners, rows in self.candidates(samples, k):
            contested = np.bincount(owners) > k
            found = np.empty((len(contested), k), dtype=np.intp)
            open_pairs = contested[owners]
            found[~contested] = rows[~open_pairs].reshape(-1, k)
            if contested.any():
                pairs = owners[open_pairs], rows[open_pairs]
                found[contested] = self._best(samples[part], *pairs, k)[1]
            voters[part] = found
        return voters

    def candidates(self, samples: np.ndarray, k: int) -> Iterator[Candidates]:
        """For a part of the samples at a time, rows that include the k nearest of each."""
        screen = self._coarse_screen
        step = screen.samples_a_step
        for start in range(0, len(samples), step):
            part = slice(start, start + step)
            centred = self.centred(samples[part])
            owners, rows = screen.survivors(centred, k)
            if screen is self._coarse_screen and self._crowded(len(rows) / len(centred), k):
                screen = self._finer_screen(k)
                owners, rows = screen.survivors(centred, k)
            yield part, owners, rows

    def candidates_of_one(self, sample: np.ndarray, k: int) -> np.ndarray:
        centred = self.centred(sample)
        rows = self._coarse_screen.survivors_of_one(centred, k)
        if self._crowded(len(rows), k):
            return self._finer_screen(k).survivors_of_one(centred, k)
        return rows

    def centred(self, values: np.ndarray) -> np.ndarray:
        return self.offsets(values) * self.scale

    def electable_rows(self, k: int) -> np.ndarray:
        """Every row but those with k copies before them, which are never among k nearest."""
        points = np.ascontiguousarray(self.points)
        keys = points.view(f"V{points[0].nbytes}").ravel()
        order = keys.argsort(kind="stable")
        surplus = keys[order[k:]] == keys[order[:-k]]
        return np.delete(np.arange(len(points)), order[k:][surplus])

    def _crowded(self, survivors: float, k: int) -> bool:
        return survivors > 4 * k + 32 + len(self.points) / 64

    @cached_property
    def _coarse_screen(self) -> Screen:
        rows, terms = np.arange(len(self.points)), 1 if self.metric.takes_max else len(self.centre)
        if self.metric.squared or terms > ShortScreen.MAX_TERMS:
            return Screen(self._centred_points(), rows, self.metric, np.float32)
        return ShortScreen(self._centred_points(), rows, self.metric, np.int16)

    def _finer_screen(self, k: int) -> Screen:
        """For rows that the coarse screen cannot tell apart, or that are copies of each other."""
        built = self._fine_screen
        if built is None or built[0] < k:
            rows = self.electable_rows(k)
            screen = Screen(self._centred_points()[rows], rows, self.metric, np.float64)
            built = self._fine_screen = k, screen
        return built[1]

    def _centred_points(self) -> np.ndarray:
        return np.zeros(self.points.shape) if math.isnan(self.scale) else self.centred(self.points)

    def _best(
        self, samples: np.ndarray, owners: np.ndarray, rows: np.ndarray, k: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Distances and rows of the k nearest candidates of each sample that `owners` names."""
        step = max(1, STEP_VALUES // 64 // samples.shape[1])
        pieces = [slice(start, start + step) for start in range(0, len(rows), step)]
        found = np.concatenate(
            [self.measure(samples[owners[piece]], self.points[rows[piece]]) for piece in pieces]
        )
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        best = np.lexsort((found, owners))[firsts[:, None] + np.arange(k)]
        return found[best], rows[best]
