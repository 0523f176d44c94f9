"""The training set within the limits of PLCs and their compilers."""

from dataclasses import dataclass

import numpy as np

from ..model.model import Model
from .literals import numerals, st_real, st_string

_ARRAY_ITEMS = 65_535
_TERMS_PER_CYCLE = 2048  # well under a millisecond on a PLC with a floating-point unit
_LITERAL_BITS = 120  # literals stay within 1.0E-38 .. 1.0E38
_EXPONENT_STEP = 64


@dataclass(frozen=True)
class Reals:
    """Each value is its literal times two to its exponent. Most tables need no exponents."""

    literals: list[str]
    exponents: list[str] | None

    @classmethod
    def of(cls, values: np.ndarray) -> "Reals":
        bits = np.frexp(values.ravel())[1]
        exponents = np.where(abs(bits) > _LITERAL_BITS, bits - bits % _EXPONENT_STEP, 0)
        mantissas = np.ldexp(values.ravel(), -exponents).tolist()
        return cls(list(map(st_real, mantissas)), numerals(exponents) if exponents.any() else None)


@dataclass(frozen=True)
class Part:
    """As many rows as one array holds."""

    start: int
    stop: int
    slots: list[str]
    points: Reals


@dataclass(frozen=True)
class PlcTables:
    parts: list[Part]
    labels: list[str]
    offset: Reals | None
    gain: Reals | None
    rows_per_cycle: int

    @classmethod
    def of(cls, model: Model) -> "PlcTables":
        size = _ARRAY_ITEMS // model.n_features
        parts = []
        for start in range(0, model.n_rows, size):
            rows = slice(start, min(start + size, model.n_rows))
            slots = numerals(model.classes.row_slots[rows])
            parts.append(Part(start, rows.stop, slots, Reals.of(model.points[rows])))
        return cls(
            parts=parts,
            labels=list(map(st_string, model.classes.names)),
            offset=Reals.of(model.scaler.offset) if model.scaler else None,
            gain=Reals.of(model.scaler.gain) if model.scaler else None,
            rows_per_cycle=max(1, _TERMS_PER_CYCLE // (model.n_features + model.voters)),
        )

    @property
    def has_exponents(self) -> bool:
        tables = [self.offset, self.gain, *(part.points for part in self.parts)]
        return any(table and table.exponents for table in tables)
