"""The training set as the compiled targets store it."""

from dataclasses import dataclass

import numpy as np

from ..model.model import Model
from .literals import narrowest
from .tree import Tree

_SCREENED_FEATURES = 128
_SCREEN_LANES = 32
_BULKY_VALUES = 300_000


@dataclass(frozen=True, eq=False)
class Tables:
    """Rows are stored in the order of the tree's leaves, each table in its narrowest exact type."""

    cls: np.ndarray
    rows: np.ndarray
    slots: np.ndarray
    points: np.ndarray
    first_child: np.ndarray | None
    screened: int  # lanes of a quick sum that a long row must pass before the exact one, or 0
    bulky: bool  # too many values to be read, or to compile quickly as Rust literals

    @classmethod
    def of(cls, model: Model, tree: Tree | None) -> "Tables":
        order = np.arange(model.n_rows) if tree is None else tree.order
        partial = tree is not None and tree.n_axes < model.n_features
        return cls(
            cls=model.cls_values.astype(np.int32),
            rows=narrowest(order),
            slots=narrowest(model.classes.row_slots[order]),
            points=narrowest(model.points[order]),
            first_child=None if tree is None else tree.first_child.astype(np.int32),
            screened=_SCREEN_LANES if partial and model.n_features >= _SCREENED_FEATURES else 0,
            bulky=tree is not None and model.points.size > _BULKY_VALUES,
        )
