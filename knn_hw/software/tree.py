"""The index as software walks it: a wide tree over the sketch, laid out for vector loops."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..index import pack_rows
from ..model.model import Model
from .sketch import NOWHERE, Sketch, plain_sketch, rotated_sketch

_MIN_ROWS = 17  # fewer are measured sooner than they are sketched
_SMALL_WIDTH = 16  # where one such node holds every leaf, wider loops would mostly measure nothing
_MIN_ROTATED_FEATURES = 4
_AXIS_COUNTS = (4, 8, 16, 32, 48, 64, 96, 128)
_PROBES = 48


@dataclass(frozen=True)
class Shape:
    """What suits a language's compiler. Both widths are powers of two."""

    leaf_rows: int
    fan_out: int
    box_axes: int  # boxes of a rotated sketch span no more than its first so many axes
    terms_per_cycle: float  # roughly, in the loops over a leaf


VECTOR = Shape(leaf_rows=32, fan_out=32, box_axes=8, terms_per_cycle=10)
SCALAR = Shape(leaf_rows=8, fan_out=8, box_axes=8, terms_per_cycle=2)


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0, and the leaves follow them.

    Leaf i holds the rows `order[i * leaf_rows:][:leaf_rows]`.
    """

    sketch: Sketch
    shape: Shape
    order: np.ndarray
    box_axes: int

    @property
    def n_axes(self) -> int:
        return self.sketch.points.shape[1]

    @cached_property
    def leaves(self) -> np.ndarray:
        """Leaves × axes × lanes."""
        return _in_lanes(self.sketch.points[self.order], self.shape.leaf_rows)

    @cached_property
    def boxes(self) -> np.ndarray:
        """Nodes × axes × (low, high) × lanes: the boxes of each node's children."""
        levels = [
            np.stack([_in_lanes(corner, self.shape.fan_out) for corner in corners], axis=2)
            for corners in self._levels
        ]
        return np.concatenate(levels)

    @property
    def centred_boxes(self) -> np.ndarray:
        """As `boxes`, with (middle, half-width), widened by more than float32 can round away."""
        low, high = np.moveaxis(self.boxes.astype(np.float64), 2, 0)
        middle = ((low + high) / 2).astype(np.float32)
        half_width = np.maximum(high - middle, middle - low) * (1 + 2.0**-20)
        return np.stack([middle, half_width.astype(np.float32)], axis=2)

    @cached_property
    def first_child(self) -> np.ndarray:
        """By node; its other children follow."""
        firsts, start = [], 1
        for low, _ in self._levels:
            firsts.append(np.arange(start, start + len(low), self.shape.fan_out))
            start += len(low)
        return np.concatenate(firsts)

    @cached_property
    def _levels(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The corners of all boxes on each level, from the root's children down to the leaves."""
        low = high = self.sketch.points[self.order, : self.box_axes]
        levels: list[tuple[np.ndarray, np.ndarray]] = []
        while not levels or len(low) > self.shape.fan_out:
            starts = np.arange(0, len(low), self.shape.fan_out if levels else self.shape.leaf_rows)
            low, high = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)
            levels.insert(0, (low, high))
        return levels

    def cycles(self, model: Model, probes: np.ndarray, radii: np.ndarray) -> float:
        """A rough cost of searching around the rows `probes`, out to the reduced `radii`."""
        shape, reduced = self.shape, model.metric.reduced
        points = self.sketch.points[self.order]
        leaf_of_row = np.arange(len(points)) // shape.leaf_rows
        nodes = leaves = rows = 0
        with np.errstate(over="ignore"):
            limits = radii * self.sketch.bound(model.metric).slope
        for sample, limit in zip(self.sketch.points[probes], limits, strict=True):
            head = sample[: self.box_axes]
            *inner, near = (reduced(head - head.clip(*box)) <= limit for box in self._levels)
            nodes += 1 + sum(level.sum() for level in inner)
            leaves += near.sum()
            rows += (reduced(sample - points[near[leaf_of_row]]) <= limit).sum()
        terms: float = 2 * nodes * shape.fan_out * self.box_axes
        terms += leaves * shape.leaf_rows * self.n_axes
        if self.sketch.basis is not None:
            terms += len(probes) * (self.sketch.basis.size + 40 * shape.terms_per_cycle)
        measuring = rows * (60 + model.n_features * (0.5 + 1 / shape.terms_per_cycle))
        return terms / shape.terms_per_cycle + 30 * (nodes + leaves) + measuring


def plan_tree(model: Model, shape: Shape) -> Tree | None:
    """The cheapest tree for samples like the training rows, or None where a plain scan is."""
    if model.n_rows < max(_MIN_ROWS, 2 * model.voters):
        return None
    if model.n_rows <= _SMALL_WIDTH**2 and shape.leaf_rows > _SMALL_WIDTH:
        shape = replace(shape, leaf_rows=_SMALL_WIDTH, fan_out=_SMALL_WIDTH)
    plain = plain_sketch(model.points)
    order = pack_rows(plain.points, shape.leaf_rows, shape.fan_out)
    trees = [Tree(plain, shape, order, model.n_features)]
    if not model.metric.squared or model.n_features < _MIN_ROTATED_FEATURES:
        return trees[0]

    counts = sorted({min(count, model.n_features) for count in _AXIS_COUNTS})
    rotated = rotated_sketch(model.points, plain, counts[-1])
    order = pack_rows(rotated.points[:, : shape.box_axes], shape.leaf_rows, shape.fan_out)
    trees += [Tree(rotated.first_axes(n), shape, order, min(n, shape.box_axes)) for n in counts]
    probes = np.unique(np.arange(_PROBES) * model.n_rows // _PROBES)
    radii = model.search.nearest(model.points[probes], model.voters + 1)[0][:, -1]
    return min(trees, key=lambda tree: tree.cycles(model, probes, radii))


def _in_lanes(points: np.ndarray, lanes: int) -> np.ndarray:
    """Groups × axes × lanes. Spare lanes lie NOWHERE along the first axis."""
    spare = np.zeros((-len(points) % lanes, points.shape[1]), dtype=points.dtype)
    spare[:, 0] = NOWHERE
    return np.concatenate([points, spare]).reshape(-1, lanes, points.shape[1]).swapaxes(1, 2)
