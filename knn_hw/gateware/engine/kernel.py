"""How a lane scores a row: what it stores, what it does to the sample, and the sum it forms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...fixed.reference import FixedModel
from ..datapath import Datapath, Span, Term
from ..multiply import Multipliers


@dataclass(frozen=True)
class Feature:
    """One column of the training codes."""

    column: int
    low: int
    high: int
    gain: int
    bits_set: int  # the OR of every code's distance above `low`


def deciding_features(fixed: FixedModel) -> list[Feature]:
    """The columns that can change an answer. In a sum, a constant one adds the same to all."""
    low, high = fixed.codes.min(axis=0), fixed.codes.max(axis=0)
    bits_set = np.bitwise_or.reduce((fixed.codes - low).view(np.uint64), axis=0)
    columns = zip(low.tolist(), high.tolist(), fixed.gains, bits_set.tolist(), strict=True)
    features = [Feature(j, *column) for j, column in enumerate(columns)]
    if fixed.model.metric.takes_max:
        return features
    return [feature for feature in features if feature.low < feature.high] or features[:1]


def exact_codes(fixed: FixedModel, column: int, largest: int) -> np.ndarray:
    """A column in a dtype where results up to `largest` in size are exact."""
    codes = fixed.codes[:, column]
    return codes if largest < 2**62 and fixed.format.width < 62 else codes.astype(object)


class Kernel(ABC):
    """A row takes `fold` clocks. Slot s of a lane sees `slots[s][phase]` in each of them.

    The last slot may hold fewer than `fold` features; in its spare phases the sample is
    `filler(s)` and the stored value is zero.
    """

    #: Whether `prescale` does arithmetic.
    prescales = False
    #: Whether a score is a true distance, and so never negative, or only ranks like one.
    scores_distances = False

    def __init__(
        self, fixed: FixedModel, features: Sequence[Feature], fold: int, dsp_bits: tuple[int, int]
    ) -> None:
        self.fixed = fixed
        self.fold = fold
        self.dsp_bits = dsp_bits
        self.slots = [features[start : start + fold] for start in range(0, len(features), fold)]

    #: The span of each slot's stored values.
    stored_spans: list[Span]
    #: DSP blocks for one lane.
    dsp: int

    @abstractmethod
    def stored(self, slot: int, feature: Feature) -> np.ndarray:
        """What each row stores for one feature."""

    def bias(self) -> np.ndarray:
        return np.zeros(self.fixed.model.n_rows, dtype=np.int64)

    @abstractmethod
    def prescale(self, path: Datapath, feature: Feature, code: Term) -> Term:
        """Work on one feature, done once for a sample."""

    def filler(self, slot: int) -> Term:
        return Term.constant(0)

    def condition(self, path: Datapath, slot: int, held: Term) -> Term:
        """Work on one slot's share of the sample, done once for all lanes."""
        return held

    @abstractmethod
    def terms(self, multipliers: Multipliers, sample: list[Term], stored: list[Term]) -> list[Term]:
        """One clock's share of a row's score: terms to sum, or for Chebyshev to take the max of."""

    def stored_table(self, slot: int) -> np.ndarray:
        """The stored values of a slot, rows × phases."""
        columns = [self.stored(slot, feature) for feature in self.slots[slot]]
        columns += [np.zeros_like(columns[0])] * (self.fold - len(columns))
        return np.stack(columns, axis=1)
