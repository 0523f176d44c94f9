"""Keeping the rows that best preserve a classifier, so that a large set fits a small chip."""

import math
from dataclasses import dataclass

import numpy as np

from .errors import InputError
from .model.model import Model
from .model.prediction import leave_out
from .model.search import Search
from .options import require_whole
from .progress import progress

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 5000
_PROBES, _PROBE_VOTES = 20_000, 2_000_000
_POOL_FACTOR = 8
_DROP_SHARE = 0.05  # few enough that the rows dropped together are seldom each other's stand-ins
_COVER = 0.02  # where no vote is at stake, prefer the row that serves more probes


@dataclass(frozen=True, eq=False)
class Reduction:
    """The smaller model, and what the same cut cost on rows that took no part in it."""

    model: Model
    rows: np.ndarray  # the kept rows' numbers in the original, ascending
    held_out: int = 0
    accuracy_before: float | None = None
    accuracy_after: float | None = None

    @property
    def summary(self) -> str:
        kept = f"Kept {self.model.n_rows:,} rows."
        if not self.held_out:
            return kept
        return (
            f"{kept} Accuracy on {self.held_out:,} held-out rows: "
            f"{self.accuracy_before:.1%} before, {self.accuracy_after:.1%} after."
        )


def reduce_rows(model: Model, max_rows: int) -> Reduction:
    """A model of at most `max_rows` of the rows, in their order, with every class and the scaler.

    The accuracies come from a trial of the same choice without some rows, which then test it.
    """
    max_rows = require_whole(max_rows, 1, "--max-rows")
    if max_rows >= model.n_rows:
        return Reduction(model, np.arange(model.n_rows))
    least = max(model.k + 1, len(model.classes))
    if max_rows < least:
        raise InputError(
            f"--max-rows {max_rows} is too few for k = {model.k} and {len(model.classes)} "
            f"classes: keep {least} rows or more" + (", or lower k" * (max_rows <= model.k))
        )
    rows = _choose(model, max_rows)
    reduction = Reduction(model.subset(rows), rows)

    shuffled = np.random.default_rng(0).permutation(model.n_rows)
    n_held = min(int(model.n_rows * _HELD_OUT_SHARE), _MOST_HELD_OUT, model.n_rows - least)
    if n_held == 0:
        return reduction
    held, before = shuffled[:n_held], model.subset(np.sort(shuffled[n_held:]))
    # As many rows as the real cut keeps, or the same share where that is most of them.
    share = max(before.n_rows // 2, max_rows * before.n_rows // model.n_rows, least)
    after = before.subset(_choose(before, min(max_rows, share)))
    truth = model.cls_values[model.classes.row_slots[held]]
    scores = [float(np.mean(m.predict(model.rows[held]).cls == truth)) for m in (before, after)]
    return Reduction(reduction.model, rows, n_held, *scores)


def _choose(model: Model, n_kept: int) -> np.ndarray:
    """From a random pool, drop the rows that are missed least, a few at a time.

    Training rows act as probes, each wanting the full model's answer from its k nearest kept
    rows. A row is missed by what the probes lose when their next neighbour takes its vote.
    """
    slots = model.classes.row_slots
    shuffled = np.random.default_rng(0).permutation(model.n_rows)
    pool = shuffled[: _POOL_FACTOR * n_kept]
    rows = np.union1d(pool, shuffled[_first_of_each(slots[shuffled])])
    probes = shuffled[: max(min(_PROBES, _PROBE_VOTES // model.voters), 2 * n_kept)]
    wanted = np.searchsorted(model.cls_values, model.predict(model.rows[probes]).cls)
    neighbours = _nearest_others(model, rows, probes)
    with progress(None, "Dropping rows", len(rows) - n_kept) as bar:
        while len(rows) > n_kept:
            losses = _losses(slots[neighbours] == wanted[:, None])
            worth = np.bincount(neighbours[:, :-1].ravel(), losses.ravel(), model.n_rows)
            best_first = rows[np.argsort(-worth[rows], kind="stable")]
            spare = np.delete(best_first, _first_of_each(slots[best_first]))
            dropped = spare[-min(len(rows) - n_kept, 1 + int(_DROP_SHARE * len(rows))) :]
            rows = np.setdiff1d(rows, dropped, assume_unique=True)
            bereft = np.isin(neighbours, dropped).any(axis=1)
            neighbours[bereft] = _nearest_others(model, rows, probes[bereft])
            bar.update(len(dropped))
    return rows


def _first_of_each(slots: np.ndarray) -> np.ndarray:
    return np.unique(slots, return_index=True)[1]


def _losses(agreeing: np.ndarray) -> np.ndarray:
    """What each probe loses with each of its k voters, given which of k + 1 vote its way."""
    voters, next_in_line = agreeing[:, :-1], agreeing[:, -1:]
    k = voters.shape[1]
    # A smooth step at a majority, so that a vote counts for something before it decides.
    safety = np.tanh((np.arange(k + 2) - k / 2) / math.sqrt(k))
    votes = voters.sum(axis=1, keepdims=True)
    lost = safety[votes] - safety[votes - voters + next_in_line]
    return lost + voters * (_COVER / k)


def _nearest_others(model: Model, rows: np.ndarray, probes: np.ndarray) -> np.ndarray:
    count = model.voters + 1
    search = Search(model.points[rows], model.metric)
    found = rows[search.nearest(model.points[probes], min(count + 1, len(rows)))[1]]
    return leave_out(found, probes)[:, :count]
