"""How well a model classifies, and how closely fixed point follows floating point."""

from dataclasses import dataclass, replace

import numpy as np

from ..fixed.divergence import margins
from ..fixed.reference import FixedModel
from ..model.model import Model
from ..model.prediction import Prediction, leave_out
from ..progress import progress

_MOST_SWEPT_SAMPLES = 1000
_MOST_LISTED_TIES = 10_000
_SWEPT_FORMATS = 9


@dataclass(frozen=True, eq=False)
class Score:
    """Answers against the true labels, as class slots. An unknown label is the slot after all."""

    truth: np.ndarray
    on_float: np.ndarray
    on_fixed: np.ndarray | None

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.on_float == self.truth))

    @property
    def fixed_accuracy(self) -> float:
        return float(np.mean(self.on_fixed == self.truth))

    @property
    def confusion(self) -> dict[tuple[int, int], int]:
        """Samples by (true slot, the float reference's slot), where there are any."""
        pairs, counts = np.unique([self.truth, self.on_float], axis=1, return_counts=True)
        return dict(zip(zip(*pairs.tolist(), strict=True), counts.tolist(), strict=True))


@dataclass(frozen=True)
class NearTie:
    sample: int
    rows: list[int]  # the last row to vote, and the first not to
    gap: float
    on_float: tuple[str, int]  # label, votes
    on_fixed: tuple[str, int]


@dataclass(frozen=True)
class Rounding:
    """What the design's format does to the samples."""

    samples: int
    differing: int
    saturated: int
    unexplained: int
    lossless: bool  # no row and no sample is rounded
    n_near_ties: int
    near_ties: list[NearTie]  # those that change the answer first, then by gap


def some_of(count: int, most: int) -> np.ndarray:
    """Up to `most` ascending positions, the same every time."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def score_samples(
    model: Model, fixed: FixedModel | None, samples: np.ndarray, truth: np.ndarray
) -> Score:
    on_fixed = _slots(model, fixed.predict(samples)) if fixed else None
    return Score(truth, _slots(model, model.predict(samples)), on_fixed)


def score_left_out(model: Model, fixed: FixedModel | None, rows: np.ndarray) -> Score:
    """Each of the training `rows`, classified by all the others."""
    count = min(model.voters + 1, model.n_rows)

    def slots(neighbours: np.ndarray) -> np.ndarray:
        return _slots(model, model.vote(leave_out(neighbours, rows)[:, :-1]))

    on_float = slots(model.search.nearest(model.points[rows], count)[1])
    on_fixed = slots(fixed.search.nearest(fixed.codes[rows], count)[1]) if fixed else None
    return Score(model.classes.row_slots[rows], on_float, on_fixed)


def rounding(fixed: FixedModel, samples: np.ndarray, numbers: np.ndarray) -> Rounding:
    """`numbers` names the samples."""
    model, found = fixed.model, margins(fixed, samples)
    on_float, on_fixed = model.predict(samples), fixed.predict(samples)
    differs, near_tie = _differs(on_float, on_fixed), found.near_tie
    ties = np.flatnonzero(near_tie)
    ties = ties[np.lexsort((found.gap[ties], ~differs[ties]))[:_MOST_LISTED_TIES]]

    def answers(prediction: Prediction) -> list[tuple[str, int]]:
        names = [model.classes.names[slot] for slot in _slots(model, prediction)[ties]]
        return list(zip(names, prediction.votes[ties].tolist(), strict=True))

    columns = (column[ties].tolist() for column in (numbers, found.rows, found.gap))
    return Rounding(
        len(samples),
        int(differs.sum()),
        int(found.saturated.sum()),
        int((differs & ~found.saturated & ~near_tie).sum()),
        all(
            (fixed.format.decode(fixed.format.encode(v)) == v).all() for v in (samples, model.rows)
        ),
        int(near_tie.sum()),
        list(map(NearTie, *columns, answers(on_float), answers(on_fixed))),
    )


def agreement_by_bits(fixed: FixedModel, samples: np.ndarray) -> tuple[int, dict[int, float]]:
    """The samples tried, and by fraction bits the share that get the float cls and votes."""
    samples = samples[some_of(len(samples), _MOST_SWEPT_SAMPLES)]
    wanted, own = fixed.model.predict(samples), fixed.format.fraction_bits
    swept = np.linspace(0, max(own, _SWEPT_FORMATS - 1), _SWEPT_FORMATS).round().astype(int)
    shares = {}
    for bits in progress(sorted({own, *swept.tolist()}), "Trying formats"):
        format = replace(fixed.format, fraction_bits=bits)
        if format.width and format.supported:
            answers = FixedModel(fixed.model, format).predict(samples)
            shares[bits] = float(np.mean(~_differs(wanted, answers)))
    return len(samples), shares


def _differs(one: Prediction, other: Prediction) -> np.ndarray:
    return (one.cls != other.cls) | (one.votes != other.votes)


def _slots(model: Model, prediction: Prediction) -> np.ndarray:
    return np.searchsorted(model.cls_values, prediction.cls)
