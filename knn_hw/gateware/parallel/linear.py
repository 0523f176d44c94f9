"""Euclidean ranking as small linear functions of the sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from .adder_graph import digit_count

# A decimal such as 0.1 has a long binary code, but five times that code is 2^15 and a little.
_STRETCHES = (1, 5, 25, 125, 625)
_OFFSETS_TRIED = 9


@dataclass(frozen=True)
class LinearScores:
    """Row i scores `constants[i] + Σ_j matrix[i][j] · factors[j] · u[j]`.

    Sorting by score, and equal scores by `tie_order`, sorts by distance and then by row.
    Scores differ by multiples of `stretch`.
    """

    matrix: list[list[int]]
    factors: list[int]
    constants: list[int]
    stretch: int
    tie_order: list[int]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], gains: Sequence[int]) -> "LinearScores":
        """Start from `‖x‖² − 2·u·x`, and take out all that the rows have in common."""
        columns, factors = [], []
        for gain, column in zip(gains, zip(*rows, strict=True), strict=True):
            step = math.gcd(*(column[0] - code for code in column))
            columns.append([(column[0] - code) // (step or 1) for code in column])
            factors.append(2 * gain * gain * step)
        unit = math.gcd(*factors) or 1
        norms = [sum((g * code) ** 2 for g, code in zip(gains, row, strict=True)) for row in rows]
        # The rest of a score moves in whole units, so a norm's remainder can only break a tie.
        wholes, remainders = zip(*(divmod(norm - norms[0], unit) for norm in norms), strict=True)

        def digits(stretch: int) -> int:
            return sum(_digits(_centred(column, stretch)) for column in columns)

        stretch = min(_STRETCHES, key=digits)
        centred = [_centred(column, stretch) for column in columns]
        matrix = [list(row) for row in zip(*centred, strict=True)]
        plainest = min(range(len(rows)), key=lambda i: _digits(matrix[i]))
        return cls(
            matrix=matrix,
            factors=[factor // unit for factor in factors],
            constants=[stretch * (whole - wholes[plainest]) for whole in wholes],
            stretch=stretch,
            tie_order=sorted(range(len(rows)), key=remainders.__getitem__),
        )


def _digits(numbers: Sequence[int]) -> int:
    return sum(map(digit_count, numbers))


def _centred(column: Sequence[int], stretch: int) -> list[int]:
    """`stretch · column`, less whichever of its middle values leaves the fewest digits."""
    median = sorted(column)[len(column) // 2]
    offsets = sorted(set(column), key=lambda value: (abs(value - median), value))[:_OFFSETS_TRIED]
    return min(([stretch * (value - o) for value in column] for o in offsets), key=_digits)
