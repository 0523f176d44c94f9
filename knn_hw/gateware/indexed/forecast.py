"""How many cycles a search takes, from training rows that stand in for samples."""

from dataclasses import dataclass

import numpy as np

from ...fixed.reference import FixedModel
from ...index import BlockTree
from .boxes import BoxPlan
from .limit import lane_groups, limit_rank

_MOST_PROBES = 192
_LEAST_PROBES = 16
_MOST_DISTANCES = 1_500_000


@dataclass(frozen=True, eq=False)
class Probes:
    """Some training rows, and each one's reduced distance to every other row, in codes."""

    rows: np.ndarray
    distances: np.ndarray  # probes × (rows + 1); infinite to itself and to NO_ROW, the last
    kth_distance: float  # the typical rooted distance to the k-th neighbour


def probe(fixed: FixedModel) -> Probes:
    model = fixed.model
    count = np.clip(_MOST_DISTANCES // model.n_rows, _LEAST_PROBES, _MOST_PROBES)
    rows = np.random.default_rng(0).permutation(model.n_rows)[:count]
    points = fixed.codes.astype(float) * np.array(fixed.gains, dtype=float)
    distances = np.full((len(rows), model.n_rows + 1), np.inf)
    for to_others, row in zip(distances, rows, strict=True):
        to_others[:-1] = model.metric.reduced(points - points[row])
        to_others[row] = np.inf
    kth = np.partition(distances, model.voters - 1, axis=1)[:, model.voters - 1]
    kth = kth[np.isfinite(kth) & (kth > 0)]
    return Probes(rows, distances, float(np.median(model.metric.rooted(kth))) if len(kth) else 0.0)


def mean_sweep_cycles(
    probes: Probes, tree: BlockTree, boxes: BoxPlan, table: np.ndarray, fold: int, feedback: int
) -> float:
    """Cycles from the first box word to the last row; a row moves the limit `feedback` later.

    A skipped block could not have lowered the limit, so the limit after any stretch of the sweep
    is that of all rows in the stretch, whichever were scored.
    """
    grid, voters = boxes.grid, boxes.grid.fixed.model.voters
    n_blocks, lanes = tree.n_blocks, table.shape[1]
    by_block = table.reshape(-1, n_blocks, lanes).swapaxes(0, 1)
    block_cycles = by_block.shape[1] * fold
    position = np.arange(n_blocks)
    rank, groups = limit_rank(lanes, voters), lane_groups(lanes, voters)
    stretches = np.unique(np.rint(np.geomspace(1, n_blocks, 2 * tree.depth + 1)).astype(int))
    known = np.searchsorted(stretches, position - feedback // block_cycles, side="right")

    cells = grid.cells[probes.rows]
    homes = tree.home_blocks(grid.cells, cells) // boxes.lanes * boxes.lanes
    order = position ^ homes[:, None]
    limits = np.full((len(cells), len(stretches) + 1), np.inf)
    best = np.full((len(cells), rank + 1, lanes), np.inf)
    for i, (start, stop) in enumerate(zip([0, *stretches], stretches, strict=False)):
        rows = by_block[order[:, start:stop]].reshape(len(cells), -1)
        met = np.take_along_axis(probes.distances, rows, axis=1).reshape(len(cells), -1, lanes)
        best = np.partition(np.concatenate([best, met], axis=1), rank, axis=1)[:, : rank + 1]
        limits[:, i + 1] = np.max([best[:, rank, group].min(axis=1) for group in groups], axis=0)

    cycles = []
    for cell, blocks, limit in zip(cells, order, limits / 2.0**grid.distance_shift, strict=True):
        gaps = np.maximum(boxes.low[blocks] - cell, cell - boxes.high[blocks])
        scored = grid.metric.reduced(grid.rounded(gaps.clip(min=0))) <= limit[known]
        work_left = np.cumsum(scored[::-1])[::-1] * block_cycles
        cycles.append((position // boxes.lanes + work_left).max())
    return float(np.mean(cycles))
