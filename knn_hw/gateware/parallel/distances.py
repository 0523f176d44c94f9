"""Distances as the metric states them: differences, squared or not, then a tree."""

from collections.abc import Sequence

from ...model.metric import Metric
from ..datapath import Term
from ..multiply import Multipliers, times_constant
from .chains import Chains


class Distances:
    """Takes the features; gives each row's unrooted distance, less any part common to all.

    Rows with the same value in a column share that column's term. Squares take up to `max_dsp`
    blocks of shape `dsp_bits`, and the rest are built from adders.
    """

    def __init__(
        self,
        rows: Sequence[Sequence[int]],
        gains: Sequence[int],
        metric: Metric,
        *,
        dsp_bits: tuple[int, int],
        max_dsp: int,
    ) -> None:
        self.rows, self.gains, self.metric = rows, gains, metric
        self.dsp_bits, self.max_dsp = dsp_bits, max_dsp
        #: The DSP blocks that the last call took.
        self.dsp = 0

    def __call__(self, path: Chains, features: Sequence[Term]) -> list[Term]:
        multipliers = Multipliers(path, self.dsp_bits, self.max_dsp)

        def term(scaled: Term, point: int) -> Term:
            difference = path.subtract(scaled, Term.constant(point))
            if not self.metric.squared:
                return path.magnitude(difference)
            blocks_left = multipliers.blocks_left
            pieces = multipliers.square(path.at(difference, path.settled(difference)))
            if multipliers.blocks_left < blocks_left:  # a DSP block needs a stage to itself
                pieces = [path.at(piece, path.settled(piece)) for piece in pieces]
            return path.total(pieces, "squared")

        parts: list[list[Term]] = [[] for _ in self.rows]
        columns = zip(*self.rows, strict=True)
        for feature, gain, column in zip(features, self.gains, columns, strict=True):
            if len(set(column)) > 1 or self.metric.takes_max:
                scaled = times_constant(path, feature, gain)
                terms = {code: term(scaled, gain * code) for code in dict.fromkeys(column)}
                for row, code in enumerate(column):
                    parts[row].append(terms[code])
        self.dsp = self.max_dsp - multipliers.blocks_left
        if self.metric.takes_max:
            return [path.reduce(terms, path.larger) for terms in parts]
        return [path.total(terms) for terms in parts]
