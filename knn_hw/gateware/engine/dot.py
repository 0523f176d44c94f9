"""Euclidean ranking by a dot product.

`‖u − x‖²` is `‖x‖² − 2·u·x` plus a part that is the same for every row, so the multipliers see
a narrow stored value. Adding a constant to a column, of the sample or of the stored values,
changes only that common part and the row's bias, which leaves the choice of signs free.

Where it saves DSP blocks, two slots share a multiplier by Winograd's pairing:
`u₀a₀ + u₁a₁ = (u₀ + a₁)(u₁ + a₀) − a₀a₁ − u₀u₁`. The bias takes `a₀a₁`; `u₀u₁` is common.
"""

from collections.abc import Sequence

import numpy as np
from amaranth.hdl import Cat

from ...fixed.reference import FixedModel
from ..datapath import Datapath, Span, Term, trailing_zeros
from ..multiply import Multipliers, tile
from .kernel import Feature, Kernel, exact_codes


class DotKernel(Kernel):
    """With `signed`, stored values centre on zero; without, every operand is unsigned."""

    def __init__(
        self,
        fixed: FixedModel,
        features: Sequence[Feature],
        fold: int,
        dsp_bits: tuple[int, int],
        *,
        signed: bool,
    ) -> None:
        self.signed = signed
        self.sample_origin = 0 if signed else fixed.format.min_code
        spans = {feature: self._span(feature) for feature in features}
        alike = sorted(features, key=lambda f: (spans[f].shift, spans[f].width))
        super().__init__(fixed, alike, fold, dsp_bits)
        self.stored_spans = [Span.union(spans[f] for f in slot) for slot in self.slots]

        low, high = fixed.format.min_code, fixed.format.max_code
        sample = Span(low - self.sample_origin, high - self.sample_origin)
        self.groups: list[tuple[int, ...]] = []
        self.dsp = 0
        for first in range(0, len(self.slots), 2):
            members = self.stored_spans[first : first + 2]
            blocks = sum(tile(sample, span, dsp_bits).blocks for span in members)
            shift = Span.union(members).shift
            sums = [sample + _unshifted(span, shift) for span in members]
            if len(members) == 2 and (paired := tile(sums[0], sums[1], dsp_bits).blocks) < blocks:
                self.groups.append((first, first + 1))
                blocks = paired
            else:
                self.groups += [(first + i,) for i in range(len(members))]
            self.dsp += blocks

    def _pivot(self, feature: Feature) -> int:
        if not self.signed:
            return feature.high
        shift = trailing_zeros(feature.bits_set)
        return feature.low + ((feature.high - feature.low) >> (shift + 1) << shift)

    def _span(self, feature: Feature) -> Span:
        pivot, weight = self._pivot(feature), feature.gain**2
        lowest_bit = weight << trailing_zeros(feature.bits_set) if feature.bits_set else 0
        return Span.between(
            weight * (pivot - feature.high), weight * (pivot - feature.low), lowest_bit
        )

    def stored(self, slot: int, feature: Feature) -> np.ndarray:
        weight = feature.gain**2
        codes = exact_codes(self.fixed, feature.column, weight * (feature.high - feature.low + 1))
        return weight * (self._pivot(feature) - codes)

    def bias(self) -> np.ndarray:
        total = np.zeros(self.fixed.model.n_rows, dtype=object)
        for slot in self.slots:
            for feature in slot:
                shifted = self.fixed.codes[:, feature.column].astype(object) - self.sample_origin
                total += feature.gain**2 * shifted * shifted
        for group in self.groups:
            if len(group) == 2:
                first, second = (self.stored_table(slot).astype(object) for slot in group)
                total -= 2 * (first * second).sum(axis=1) >> self._pair_shift(group)
        return total - total.min()

    def prescale(self, path: Datapath, feature: Feature, code: Term) -> Term:
        if not self.sample_origin:
            return code
        return Term.of(Cat(code.value[:-1], ~code.value[-1]), code.stage)

    def terms(self, multipliers: Multipliers, sample: list[Term], stored: list[Term]) -> list[Term]:
        terms = []
        for group in self.groups:
            if len(group) == 1:
                a, b, shift = sample[group[0]], stored[group[0]], 0
            else:
                shift = self._pair_shift(group)
                a, b = (
                    multipliers.path.add(sample[p], stored[q] << -shift, "paired")
                    for p, q in (group, group[::-1])
                )
            terms += [term << (shift + 1) for term in multipliers.product(a, b)]
        return terms

    def _pair_shift(self, group: tuple[int, ...]) -> int:
        return Span.union(self.stored_spans[slot] for slot in group).shift


def _unshifted(span: Span, shift: int) -> Span:
    return Span(span.lo, span.hi, span.shift - shift)
