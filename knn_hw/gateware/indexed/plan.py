"""Sizing the indexed core: its grid, its blocks and its timing."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from amaranth.hdl import Signal

from ...fixed.reference import FixedModel
from ...index import BlockTree, build_tree
from ...options import Options
from ..core import Timing
from ..datapath import Datapath
from ..engine.gaps import GapKernel
from ..engine.kernel import deciding_features
from ..engine.plan import NO_ROW, EnginePlan
from ..engine.sizing import size_engine
from .boxes import BoxPlan
from .candidates import Candidates
from .forecast import mean_sweep_cycles, probe
from .grid import Grid
from .limit import limit
from .locate import locate_cycles

if TYPE_CHECKING:
    from .core import IndexedCore

_MOST_BOX_LANES = 16
_DEPTHS_TRIED = 4
# Rough figures, used only to compare one choice of lanes or of blocks with another.
_SHARE_OF_ROWS_SCORED = 0.1
_PIPELINE_CYCLES = 30
_FEEDBACK_CYCLES = 14


class IndexedPlan:
    arch = "indexed"

    def __init__(self, fixed: FixedModel, options: Options) -> None:
        self.fixed = fixed
        n_rows, features = fixed.model.n_rows, deciding_features(fixed)
        sizing = size_engine(
            lambda fold: GapKernel(fixed, features, fold, options.chip.dsp_bits),
            len(features),
            n_rows,
            lambda lanes, fold: _SHARE_OF_ROWS_SCORED * n_rows * fold / lanes + _PIPELINE_CYCLES,
            options,
        )
        lanes, fold = sizing.lanes, sizing.kernel.fold
        probes = probe(fixed)
        self.grid = Grid(fixed, features, probes.kth_distance)

        # Small blocks cost box tests and large ones cost rows; the best lie above √N of them.
        deepest = math.ceil(math.log2(min(8 * math.sqrt(n_rows * fold), n_rows / lanes)))
        deepest = min(deepest, n_rows.bit_length() - 1)
        finest = build_tree(self.grid.cells.astype(float), deepest)
        choices = []
        for depth in range(max(0, deepest + 1 - _DEPTHS_TRIED), deepest + 1):
            tree = _cut_back(finest, depth)
            box_lanes = 1 << (
                min(max(1, lanes // fold), _MOST_BOX_LANES, 1 << depth).bit_length() - 1
            )
            corners = self.grid.widened(*tree.boxes(self.grid.cells))
            boxes, table = BoxPlan(self.grid, *corners, box_lanes), _deal(tree, lanes)
            cycles = mean_sweep_cycles(probes, tree, boxes, table, fold, _FEEDBACK_CYCLES)
            choices.append((cycles, tree, boxes, table))
        _, self.tree, self.boxes, table = min(choices, key=lambda c: c[0])
        self.engine = EnginePlan(sizing, table, in_row_order=False)
        self.block_words = len(table) // self.tree.n_blocks
        self._sweep_cycles = mean_sweep_cycles(
            probes, self.tree, self.boxes, table, fold, self.feedback_cycles
        )

    @property
    def limit_shift(self) -> int:
        """Bits from a lane's score down to a distance in cells."""
        return self.grid.distance_shift - self.engine.score_span.shift

    @cached_property
    def feedback_cycles(self) -> int:
        """From a row's last step until the limit has taken account of it."""
        watched = [Signal(2) for _ in range(self.engine.lanes)]
        stages = limit(Datapath(), watched, self.engine.voters, 0, 1).stage
        return self.engine.list_latency + stages + 2

    @property
    def settle_cycles(self) -> int:
        """After a sample ends: until the limit is free of it, and the merge can take another."""
        return max(self.feedback_cycles, self.engine.least_interval)

    @cached_property
    def timing(self) -> Timing:
        """The worst case scores every block, after waiting for a sample that did the same.

        The mean latency is that of a sample asked alone.
        """
        locate = locate_cycles(self.grid, self.tree)
        overhead = self.engine.feed.prescale_latency + self.boxes.latency + Candidates.LATENCY + 1
        worst = overhead + self.engine.words * self.engine.fold
        mean = min(worst, overhead + self._sweep_cycles)
        floor = max(locate, self.settle_cycles)
        interval, tail = max(worst, floor) + 1, self.engine.answer_latency
        return Timing(
            latency=interval - 1 + max(worst, self.settle_cycles) + tail,
            interval=interval,
            mean_latency=round(locate + mean + tail, 1),
            mean_interval=round(max(mean, floor) + 1, 1),
        )

    @property
    def settings(self) -> dict[str, Any]:
        return self.engine.settings | {"blocks": self.tree.n_blocks}

    def component(self) -> "IndexedCore":
        from .core import IndexedCore

        return IndexedCore(self)


def _cut_back(tree: BlockTree, depth: int) -> BlockTree:
    nodes = slice(1 << depth)
    starts = tree.starts[:: tree.n_blocks >> depth]
    return BlockTree(tree.order, starts, tree.split_feature[nodes], tree.split_row[nodes])


def _deal(tree: BlockTree, lanes: int) -> np.ndarray:
    """Word `w · blocks + b` holds the w-th `lanes` rows of block b: an address needs no adder."""
    sizes = np.diff(tree.starts)
    places = np.arange(-(-sizes.max() // lanes) * lanes)
    rows = np.full((tree.n_blocks, len(places)), NO_ROW)
    rows[places < sizes[:, None]] = tree.order
    return rows.reshape(tree.n_blocks, -1, lanes).swapaxes(0, 1).reshape(-1, lanes)
