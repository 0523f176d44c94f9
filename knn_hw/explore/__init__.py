"""Architecture × lanes × format on one device: `knn-hw explore`."""

from .confirm import confirm
from .points import Point, explore

__all__ = ["Point", "confirm", "explore"]
