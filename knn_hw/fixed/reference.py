"""The fixed reference: the model on integer codes, with nothing rounded and nothing wrapped."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..model.model import Model
from ..model.prediction import Prediction
from .format import Format
from .search import CodeSearch

GAIN_BITS = 16


class FixedModel:
    """What every hardware design computes.

    Distances are the model's metric over `gains[j] · (u[j] − codes[i, j])`. The gains are whole
    numbers in the proportions of the scaler's, each with `GAIN_BITS` significant bits, and all
    1 without a scaler. The scaler's offsets cancel in the difference.
    """

    def __init__(self, model: Model, format: Format) -> None:
        self.model = model
        self.format = format
        self.codes = format.encode(model.rows)
        real_gains = np.ones(model.n_features) if model.scaler is None else model.scaler.gain
        self.gains, gain_unit = _whole_gains(real_gains)
        #: The model's distance that one unit of a rooted integer distance stands for.
        self.unit = gain_unit * format.step
        #: The largest relative error of a gain.
        self.gain_error = max(
            float(abs(whole * Fraction(gain_unit) / Fraction(real) - 1))
            for whole, real in zip(self.gains, real_gains.tolist(), strict=True)
        )

    @cached_property
    def search(self) -> CodeSearch:
        return CodeSearch(self.codes, self.format.width, self.gains, self.model.metric)

    def encode(self, samples: Any) -> np.ndarray:
        """Raw samples as codes, samples × features, saturated at the format's ends."""
        return self.format.encode(self.model.samples(samples))

    def distances(self, code: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Exact reduced distances, as Python integers, from one encoded sample to `rows`."""
        return self.search.measure_unbounded(code, self.codes[rows])

    def nearest(self, codes: np.ndarray) -> np.ndarray:
        """The voting rows of each encoded sample, samples × k, nearest first."""
        return self.search.nearest(np.asarray(codes, dtype=np.int64), self.model.voters)[1]

    def predict_codes(self, codes: np.ndarray) -> Prediction:
        voters = self.search.voters(np.asarray(codes, dtype=np.int64), self.model.voters)
        return self.model.vote(voters)

    def predict(self, samples: Any) -> Prediction:
        return self.predict_codes(self.encode(samples))


def _whole_gains(gains: np.ndarray) -> tuple[tuple[int, ...], float]:
    """Whole numbers with no common factor, and the real gain that 1 stands for."""
    mantissas, exponents = np.frexp(gains / gains.min())
    whole = [
        round(mantissa * 2**GAIN_BITS) << (exponent - 1)
        for mantissa, exponent in zip(mantissas.tolist(), exponents.tolist(), strict=True)
    ]
    common = math.gcd(*whole)
    return tuple(w // common for w in whole), float(gains.min()) * common / 2 ** (GAIN_BITS - 1)
