"""The k-d index that hardware and software share: rows in blocks, each with a bounding box."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class BlockTree:
    """A complete binary tree whose leaves are blocks of near-equal size.

    Nodes are numbered as a heap: the root is 1, node n has children 2n and 2n + 1, and block b
    is node `n_blocks + b`. Block b holds rows `order[starts[b]:starts[b + 1]]`, ascending.
    The index only groups rows, so any tree gives exact answers; a good one gives them sooner.
    """

    order: np.ndarray
    starts: np.ndarray
    split_feature: np.ndarray  # by node; entry 0 is unused
    split_row: np.ndarray  # by node: the row where the upper child starts along that feature

    @property
    def n_blocks(self) -> int:
        return len(self.starts) - 1

    @property
    def depth(self) -> int:
        return self.n_blocks.bit_length() - 1

    def boxes(self, points: np.ndarray, depth: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Lower and upper corners of the blocks, or of the nodes `depth` levels below the root."""
        starts = self.starts[: -1 : 1 if depth is None else self.n_blocks >> depth]
        ordered = points[self.order]
        return np.minimum.reduceat(ordered, starts), np.maximum.reduceat(ordered, starts)

    def home_blocks(self, points: np.ndarray, samples: np.ndarray) -> np.ndarray:
        """The block that each sample descends to."""
        node = np.ones(len(samples), dtype=np.intp)
        for _ in range(self.depth):
            feature = self.split_feature[node]
            upper = (
                samples[np.arange(len(samples)), feature] >= points[self.split_row[node], feature]
            )
            node = 2 * node + upper
        return node - self.n_blocks


def build_tree(points: np.ndarray, depth: int) -> BlockTree:
    """Halve float `points` `depth` times, each node along its feature of most variance.

    `2**depth` must not exceed the number of rows.
    """
    n_rows, n_blocks = len(points), 1 << depth
    starts = -(-np.arange(n_blocks + 1) * n_rows // n_blocks)
    split_feature = np.zeros(n_blocks, dtype=np.intp)
    split_row = np.zeros(n_blocks, dtype=np.intp)
    order = np.arange(n_rows)
    for level in range(depth):
        stride = n_blocks >> level
        order, feature = _sort_nodes(points, order, starts[::stride])
        split_feature[1 << level : 2 << level] = feature
        split_row[1 << level : 2 << level] = order[starts[stride // 2 :: stride]]
    block = np.repeat(np.arange(n_blocks), np.diff(starts))
    return BlockTree(order[np.lexsort((order, block))], starts, split_feature, split_row)


def pack_rows(points: np.ndarray, block_rows: int, fan_out: int) -> np.ndarray:
    """An order of the rows for a wide tree with no gaps, split as `build_tree` splits.

    Each run of `block_rows` rows is a cell of the k-d tree, and so is each run of `fan_out` such
    blocks, each run of `fan_out` of those, and so on. Only the last run of a level can be short.
    """
    n_rows = len(points)
    run = block_rows
    while run * fan_out < n_rows:
        run *= fan_out
    order, edges = np.arange(n_rows), np.array([0, n_rows])
    while run >= block_rows:
        runs = -(-np.diff(edges) // run)
        if runs.max() == 1:
            run //= fan_out
        else:
            order, _ = _sort_nodes(points, order, edges)
            edges = np.union1d(edges, edges[:-1] + runs // 2 * run)
    return order


def _sort_nodes(
    points: np.ndarray, order: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Sort each stretch of `order` along its feature of most variance; return those as well."""
    sizes = np.diff(edges)
    node = np.repeat(np.arange(len(sizes)), sizes)
    unit = points[order] / (np.abs(points).max() or 1.0)  # squares neither overflow nor vanish
    centred = unit - (np.add.reduceat(unit, edges[:-1]) / sizes[:, None])[node]
    feature = np.add.reduceat(centred * centred, edges[:-1]).argmax(axis=1)
    return order[np.lexsort((points[order, feature[node]], node))], feature
