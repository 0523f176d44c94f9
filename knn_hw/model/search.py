"""The k nearest rows: a scan, or SciPy's k-d tree where there is enough work to pay for one."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .metric import Metric
from .scan import Candidates, Scan
from .screen import FAR, STEP_VALUES

# Rough costs in nanoseconds. They choose the route, and every route gives the same rows.
_IMPORT_SCIPY = 2e8
_BUILD_A_ROW = 600
_QUERY_A_CORNER = 200  # a tree query grows with the 2^d corners of a cell
_QUERY_CALL = 20_000

_TREE_ERROR = 2.0**-40  # far above the tree's rounding, and below any gap that is not a tie


class Search(Scan):
    """A `Scan` that takes its candidates from a tree when rows are many and features few."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        super().__init__(points, metric)
        n_rows, n_features = points.shape
        scan_cost = n_rows * (0.35 if metric.squared else 0.1 * n_features + 0.2)
        self._saving = scan_cost - _QUERY_A_CORNER * (2 + 2 ** min(n_features, 30))
        self._tree_debt = _IMPORT_SCIPY + _BUILD_A_ROW * n_rows
        self._built: tuple[int, np.ndarray, Any] | None = None

    def candidates(self, samples: np.ndarray, k: int) -> Iterator[Candidates]:
        if not self._tree_pays(len(samples), k):
            yield from super().candidates(samples, k)
            return
        left = np.arange(len(samples))
        for count in (k + 1, 2 * k + 8, 8 * k + 64):  # a tie at the k-th row asks for more
            settled = np.zeros(len(left), dtype=bool)
            step = max(1, STEP_VALUES // 8 // count)
            for start in range(0, len(left), step):
                part = left[start : start + step]
                done, rows = self._ask_tree(samples[part], k, count)
                settled[start : start + step] = done
                if done.any():
                    owners, places = np.nonzero(rows < len(self.points))
                    yield part[done], owners, rows[owners, places]
            left = left[~settled]
        if len(left):
            for piece, owners, rows in super().candidates(samples[left], k):
                yield left[piece], owners, rows

    def candidates_of_one(self, sample: np.ndarray, k: int) -> np.ndarray:
        if self._saving > 2 * _QUERY_CALL and self._tree_pays(1, k):
            done, rows = self._ask_tree(sample, k, 2 * k + 8)
            if done[0]:
                return rows[rows < len(self.points)]
        return super().candidates_of_one(sample, k)

    def _tree_pays(self, n_samples: int, k: int) -> bool:
        """Whether a tree would by now have saved what it costs to make."""
        if self._saving <= _QUERY_A_CORNER * k or math.isnan(self.scale):
            return False
        self._tree_debt -= n_samples * self._saving
        return self._tree_debt < 0

    def _ask_tree(self, samples: np.ndarray, k: int, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Which samples `count` neighbours settle, and their candidates, padded with N."""
        rows, tree = self._tree(k)
        centred = self.centred(samples)
        lengths = np.abs(centred).sum(axis=1, keepdims=True)
        near = lengths < FAR
        power = 2 if self.metric.squared else np.inf if self.metric.takes_max else 1
        distances, places = tree.query(np.where(near, centred, 0), count, p=power)
        kth = distances[:, k - 1 : k]
        beyond = distances > kth + _TREE_ERROR * (kth + lengths) + 2.0**-200
        done = beyond[:, -1] & near[:, 0]
        return done, np.sort(np.where(beyond, len(self.points), rows[places])[done], axis=1)

    def _tree(self, k: int) -> tuple[np.ndarray, Any]:
        built = self._built
        if built is None or built[0] < k:
            from scipy.spatial import KDTree

            rows = self.electable_rows(k)
            tree = KDTree(self.centred(self.points[rows]), leafsize=16, balanced_tree=False)
            # The tree names a missing neighbour by the place after its last point.
            built = self._built = k, np.append(rows, len(self.points)), tree
        return built[1:]
