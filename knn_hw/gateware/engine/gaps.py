"""True distances, from the gap between sample and row along each feature.

Manhattan and Chebyshev have no other form, and the index needs true distances to compare with
its boxes. Under Manhattan the sample is first clamped into the data's range: that takes the
same amount off every row's distance, and leaves narrow operands.
"""

from collections.abc import Sequence

import numpy as np

from ...fixed.reference import FixedModel
from ..datapath import Datapath, Span, Term, trailing_zeros
from ..multiply import Multipliers, square_blocks, times_constant
from .kernel import Feature, Kernel, exact_codes


class GapKernel(Kernel):
    scores_distances = True

    def __init__(
        self, fixed: FixedModel, features: Sequence[Feature], fold: int, dsp_bits: tuple[int, int]
    ) -> None:
        alike = sorted(features, key=lambda f: f.gain * (f.high - f.low))
        super().__init__(fixed, alike, fold, dsp_bits)
        self.metric = fixed.model.metric
        self.clamps = not (self.metric.squared or self.metric.takes_max)
        self.prescales = any(feature.gain != 1 for feature in features)
        self.stored_spans = [
            Span.union(self._span(slot, feature) for feature in members)
            for slot, members in enumerate(self.slots)
        ]
        self.dsp = 0
        if self.metric.squared:
            for slot, stored in enumerate(self.stored_spans):
                sample = Span.union(self._sample_span(slot, f) for f in self.slots[slot])
                self.dsp += square_blocks(sample + -stored, dsp_bits)

    def _origin(self, slot: int, feature: Feature) -> int:
        """The code that is stored as zero. With no gains, one subtraction serves a whole slot."""
        return feature.low if self.prescales else min(f.low for f in self.slots[slot])

    def _span(self, slot: int, feature: Feature) -> Span:
        origin = self._origin(slot, feature)
        bits_set = feature.bits_set | (feature.low - origin)
        lowest_bit = feature.gain << trailing_zeros(bits_set) if bits_set else 0
        return Span.between(0, feature.gain * (feature.high - origin), lowest_bit)

    def _sample_span(self, slot: int, feature: Feature) -> Span:
        origin, format = self._origin(slot, feature), self.fixed.format
        moved = Span(format.min_code - origin, format.max_code - origin)
        return moved * Term.constant(feature.gain).span

    def stored(self, slot: int, feature: Feature) -> np.ndarray:
        origin = self._origin(slot, feature)
        codes = exact_codes(self.fixed, feature.column, feature.gain * (feature.high - origin + 1))
        return feature.gain * (codes - origin)

    def prescale(self, path: Datapath, feature: Feature, code: Term) -> Term:
        if not self.prescales:
            return code
        moved = measured_from(path, code, feature.low, feature.high if self.clamps else None)
        return times_constant(path, moved, feature.gain)

    def filler(self, slot: int) -> Term:
        return Term.constant(0 if self.prescales else self._origin(slot, self.slots[slot][0]))

    def condition(self, path: Datapath, slot: int, held: Term) -> Term:
        if self.prescales:
            return held
        members = self.slots[slot]
        high = max(feature.high for feature in members) if self.clamps else None
        return measured_from(path, held, self._origin(slot, members[0]), high)

    def terms(self, multipliers: Multipliers, sample: list[Term], stored: list[Term]) -> list[Term]:
        path = multipliers.path
        differences = [path.subtract(u, x) for u, x in zip(sample, stored, strict=True)]
        if self.metric.squared:
            return [term for gap in differences for term in multipliers.square(gap)]
        return [path.magnitude(gap) for gap in differences]


def measured_from(path: Datapath, code: Term, low: int, high: int | None) -> Term:
    """`code − low`, clamped to `0 … high − low` where `high` is given."""
    moved = path.subtract(code, Term.constant(low), "moved")
    if high is None:
        return moved
    above = path.larger(moved, Term.constant(0), "clamped")
    return path.smaller(above, Term.constant(high - low), "clamped")
