"""Where and why the float and the fixed reference differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .choose import rounding_reach
from .reference import FixedModel

SATURATED = "saturated"
NEAR_TIE = "near tie"
UNEXPLAINED = "unexplained"

_EPSILON = 2.0**-52


@dataclass(frozen=True, eq=False)
class Margins:
    """How safely each sample's k-th neighbour beats the next row; one entry a sample."""

    rows: np.ndarray  # the k-th and the (k+1)-th nearest row
    gap: np.ndarray  # D[k+1] − D[k]; infinite where every row votes
    bound: np.ndarray  # the widest gap that rounding can close
    saturated: np.ndarray

    @property
    def near_tie(self) -> np.ndarray:
        return ~(self.gap > self.bound)  # overflowed distances give a NaN gap, and do tie


@dataclass(frozen=True)
class Difference:
    """One sample on which the references disagree. `UNEXPLAINED` would be a bug."""

    sample: int
    cause: str
    float_answer: tuple[int, int]  # cls, votes
    fixed_answer: tuple[int, int]
    rows: tuple[int, int]
    gap: float
    bound: float


def margins(fixed: FixedModel, samples: Any) -> Margins:
    model = fixed.model
    raw = model.samples(samples)
    saturated = np.any(fixed.format.saturates(raw), axis=1)
    distances, rows = model.kneighbors(raw, model.voters + 1)
    if model.voters == model.n_rows:
        gap = np.full(len(raw), np.inf)
        return Margins(rows[:, [-1, -1]], gap, np.zeros(len(raw)), saturated)

    kept, dropped = distances[:, -2], distances[:, -1]
    bound = 2 * rounding_reach(model) * fixed.format.step
    bound = bound + ((model.n_features + 4) * _EPSILON + 2 * fixed.gain_error) * dropped
    if model.scaler is not None:
        # The float reference rounds twice while scaling the sample, and twice for each row.
        size = np.abs(model.scaled(raw)) + np.abs(model.points).max(axis=0)
        bound = bound * (1 + fixed.gain_error) + 2 * _EPSILON * model.metric.norm(size)
    with np.errstate(invalid="ignore"):
        return Margins(rows[:, -2:], dropped - kept, bound, saturated)


def differences(fixed: FixedModel, samples: Any) -> list[Difference]:
    """Every sample whose `cls` or `votes` differs between the references, with the cause."""
    raw = fixed.model.samples(samples)
    on_float, on_fixed = fixed.model.predict(raw), fixed.predict(raw)
    differing = np.flatnonzero((on_float.cls != on_fixed.cls) | (on_float.votes != on_fixed.votes))
    found = margins(fixed, raw[differing])
    causes = np.select([found.saturated, found.near_tie], [SATURATED, NEAR_TIE], UNEXPLAINED)
    return [
        Difference(
            sample,
            str(causes[i]),
            (int(on_float.cls[sample]), int(on_float.votes[sample])),
            (int(on_fixed.cls[sample]), int(on_fixed.votes[sample])),
            (int(found.rows[i, 0]), int(found.rows[i, 1])),
            float(found.gap[i]),
            float(found.bound[i]),
        )
        for i, sample in enumerate(differing.tolist())
    ]
