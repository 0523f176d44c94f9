"""Per-feature scaling in front of the distance."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..options import SCALES, require_choice


@dataclass(frozen=True, eq=False)
class Scaler:
    """`z = (u − offset) · gain`, with every gain finite and above zero."""

    kind: str
    offset: np.ndarray
    gain: np.ndarray

    def __post_init__(self) -> None:
        usable = np.isfinite(self.offset) & np.isfinite(self.gain) & (self.gain > 0)
        if not usable.all():
            raise InputError(
                f"feature {np.argmin(usable) + 1} is too large or too small to scale in float64: "
                "change its unit"
            )

    @classmethod
    def fit(cls, kind: str, rows: np.ndarray) -> "Scaler":
        require_choice(kind, SCALES, "scale")
        with np.errstate(all="ignore"):
            span = np.ptp(rows, axis=0)
            if kind == "standard":
                offset, spread = rows.mean(axis=0), rows.std(axis=0)
            else:
                offset, spread = rows.min(axis=0), span
            return cls(kind, offset, 1 / np.where(span > 0, spread, 1.0))

    def apply(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return (values - self.offset) * self.gain
