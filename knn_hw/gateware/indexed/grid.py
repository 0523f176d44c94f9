"""The coarse grid on which boxes are tested.

A box test only has to give a lower bound, so it drops low bits, clamps the sample into the
data's range, rounds long gaps down, and ignores all but the widest features. None of that can
raise the bound, and what is left needs no DSP block.
"""

from collections.abc import Sequence

import numpy as np
from amaranth.hdl import Value

from ...fixed.reference import FixedModel
from ..core import feature_code
from ..datapath import Datapath, Span, Term
from ..engine.gaps import measured_from
from ..engine.kernel import Feature, exact_codes
from ..multiply import times_constant

MOST_AXES = 32
_MOST_CELL_BITS = 14
_CELLS_TO_KTH_NEIGHBOUR = 12

# Gaps are squared by a table of 64 entries. On an axis too long for that, half the table holds
# the near gaps, and half the far ones in coarse steps, so that outlying samples still prune.
NEAR_GAPS = 32
FAR_STEP_BITS = 3
WIDEST_EXACT_GAP = 2 * NEAR_GAPS - 1


class Grid:
    """Cell c of an axis holds the codes with `gain · (code − low) >> shift == c`."""

    def __init__(self, fixed: FixedModel, features: Sequence[Feature], kth_distance: float) -> None:
        self.fixed = fixed
        self.metric = fixed.model.metric
        widest = sorted(features, key=_extent, reverse=True)[:MOST_AXES]
        cells = _CELLS_TO_KTH_NEIGHBOUR
        if not (self.metric.squared or self.metric.takes_max):
            cells *= len(widest)  # under Manhattan every axis's rounding adds up
        self.shift = max(
            0,
            int(kth_distance / cells).bit_length() - 1,
            _extent(widest[0]).bit_length() - _MOST_CELL_BITS,
        )
        self.axes = [axis for axis in widest if _extent(axis) >> self.shift] or widest[:1]
        self.spans = [Span(0, _extent(axis) >> self.shift) for axis in self.axes]
        self.cells = np.stack([self._row_cells(axis) for axis in self.axes], axis=1)

    @property
    def distance_shift(self) -> int:
        """Bits between a reduced distance in codes and one in cells."""
        return self.shift * (2 if self.metric.squared else 1)

    def widened(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Boxes grown by a cell, since points in neighbouring cells may all but touch."""
        slack = int(self.shift > 0)
        return np.maximum(low - slack, 0), np.minimum(high + slack, [s.hi for s in self.spans])

    def rounded(self, gaps: np.ndarray) -> np.ndarray:
        """What the box lanes make of gaps, boxes × axes."""
        if not self.metric.squared:
            return gaps
        long_axis = np.array([span.hi > WIDEST_EXACT_GAP for span in self.spans])
        far = np.minimum(gaps >> FAR_STEP_BITS, NEAR_GAPS - 1) << FAR_STEP_BITS
        return np.where(long_axis & (gaps >= NEAR_GAPS), far, gaps)

    def sample_cells(self, path: Datapath, u: Value) -> list[Term]:
        cells = []
        for axis, span in zip(self.axes, self.spans, strict=True):
            code = Term.of(feature_code(self.fixed.format, u, axis.column))
            scaled = times_constant(path, measured_from(path, code, axis.low, axis.high), axis.gain)
            cells.append(path.operate("cell", span, self._cell_of, scaled, delay=0.0))
        return cells

    def _cell_of(self, scaled: Term) -> Value:
        return scaled.at_shift(0).shift_right(self.shift)

    def _row_cells(self, axis: Feature) -> np.ndarray:
        codes = exact_codes(self.fixed, axis.column, _extent(axis) + axis.gain)
        return (axis.gain * (codes - axis.low) >> self.shift).astype(np.int64)


def _extent(feature: Feature) -> int:
    return feature.gain * (feature.high - feature.low)
