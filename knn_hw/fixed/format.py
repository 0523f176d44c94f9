"""Fixed-point formats: `Qm.n` is signed, with the sign among its m bits; `UQm.n` is not."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..limits import MAX_FORMAT_BITS

_FLOAT_BITS = 53


@dataclass(frozen=True)
class Format:
    integer_bits: int
    fraction_bits: int
    signed: bool = True

    @classmethod
    def parse(cls, text: str) -> "Format":
        match = re.fullmatch(r"(U?)Q(\d{1,4})\.(\d{1,4})", str(text).strip().upper())
        if not match:
            raise InputError(f"unknown format {text!r}: write Qm.n, UQm.n or narrowest")
        named = cls(int(match[2]), int(match[3]), signed=not match[1])
        if named.width == 0 or named.integer_bits < named.signed:
            raise InputError(f"{named} is too narrow: Qm.n needs m ≥ 1, and UQm.n one bit")
        if not named.supported:
            raise InputError(
                f"{named} is too wide: the limit is {MAX_FORMAT_BITS} bits signed, "
                f"{MAX_FORMAT_BITS - 1} unsigned"
            )
        return named

    def __str__(self) -> str:
        return f"{'Q' if self.signed else 'UQ'}{self.integer_bits}.{self.fraction_bits}"

    @property
    def width(self) -> int:
        return self.integer_bits + self.fraction_bits

    @property
    def supported(self) -> bool:
        """Whether every code fits an int64."""
        return self.width + (not self.signed) <= MAX_FORMAT_BITS

    @property
    def step(self) -> float:
        return 2.0**-self.fraction_bits

    @property
    def min_code(self) -> int:
        return -(1 << (self.width - 1)) if self.signed else 0

    @property
    def max_code(self) -> int:
        return (1 << (self.width - self.signed)) - 1

    def saturates(self, values: np.ndarray) -> np.ndarray:
        """Which values round to a code beyond the format's ends."""
        with np.errstate(over="ignore"):
            rounded = np.rint(values * 2.0**self.fraction_bits)
        return (rounded < self.min_code) | (rounded >= float(self.max_code + 1))

    def encode(self, values: np.ndarray) -> np.ndarray:
        """`rint(values · 2^n)` as int64, saturating at the format's ends."""
        low, high = self._float_ends
        values = np.asarray(values, dtype=np.float64)
        scaled = np.minimum(np.maximum(values, low), high) * 2.0**self.fraction_bits
        codes = np.rint(scaled).astype(np.int64)
        if self.width > _FLOAT_BITS:
            return np.where(values > high, self.max_code, codes)
        return codes

    def decode(self, codes: np.ndarray) -> np.ndarray:
        return np.asarray(codes, dtype=np.float64) * self.step

    def pack(self, codes: np.ndarray) -> int:
        """One sample as the bits of `u`: feature j at `[j·W +: W]`."""
        mask = (1 << self.width) - 1
        return sum((code & mask) << (j * self.width) for j, code in enumerate(codes.tolist()))

    @cached_property
    def _float_ends(self) -> tuple[float, float]:
        """The least and the greatest float in range; `max_code` itself may not be one."""
        spare = max(0, self.max_code.bit_length() - _FLOAT_BITS)
        return self.min_code * self.step, (self.max_code >> spare << spare) * self.step
