"""Samples made to hurt: rows, midpoints, class boundaries, exact ties, extremes and noise.

The kinds take turns, so that the first few samples already hold some of each.
"""

from collections.abc import Callable, Sequence

import numpy as np

from .fixed.reference import FixedModel
from .model.model import Model
from .model.prediction import Prediction

Predict = Callable[[np.ndarray], Prediction]

_KINDS = 7
_FLOAT_HALVINGS = 60
_MOST_TIES, _TIE_TRIES = 400, 32_768
_MOST_TIE_REACH, _MOST_SLOPE = 2**13, 2**47  # their product stays within an int64


def probe_codes(fixed: FixedModel, count: int) -> np.ndarray:
    """At most `count` encoded samples for the hardware, the same on every call."""
    rng, each = np.random.default_rng(0), -(-count // _KINDS)
    format = fixed.format
    starts, goals = _pairs(fixed.model, fixed.codes, each, rng)
    low, high = _boundaries(starts, goals, fixed.predict_codes, format.width, rng)
    ties = _exact_ties(fixed, np.vstack([low, high])[:_MOST_TIES], rng)
    ends = _extremes(starts, [format.min_code, format.max_code], rng)
    noise = rng.integers(format.max_code, size=starts.shape, endpoint=True)
    scattered = starts ^ noise >> rng.integers(format.width, size=(each, 1))
    return _in_turn([ends, starts, low, high, ties, _midpoints(starts, goals), scattered], count)


def probe_values(model: Model, count: int) -> np.ndarray:
    """At most `count` raw samples for the software, where a step is one unit in the last place."""
    rng, each = np.random.default_rng(0), -(-count // _KINDS)
    starts, goals = _pairs(model, model.rows, each, rng)
    low, high = _boundaries(starts, goals, model.predict, _FLOAT_HALVINGS, rng)
    mixed = np.where(rng.random(starts.shape) < 0.5, starts, goals)  # ties, on gridded data
    largest = np.finfo(np.float64).max
    ends = _extremes(starts, [-largest, largest, 1e150, -1e17, 5e-324], rng)
    share = rng.random(starts.shape)
    scattered = starts * share + goals * (1 - share)
    return _in_turn([ends, starts, low, high, mixed, _midpoints(starts, goals), scattered], count)


def _pairs(
    model: Model, rows: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Every row in turn, each with a partner that is of another class where one is found."""
    slots = model.classes.row_slots
    starts = np.resize(rng.permutation(len(rows)), count)
    candidates = rng.integers(len(rows), size=(count, 8))
    first_other = (slots[candidates] != slots[starts, None]).argmax(axis=1)
    partners = np.repeat(candidates[np.arange(count), first_other, None], rows.shape[1], axis=1)
    # Few rows make few pairs, so from their third turn on the partners borrow others' features.
    borrows = (rng.random(partners.shape) < 0.4) & (np.arange(count)[:, None] >= 2 * len(rows))
    partners[borrows] = rng.integers(len(rows), size=np.count_nonzero(borrows))
    return rows[starts], np.take_along_axis(rows, partners, axis=0)


def _midpoints(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / 2 + b / 2 if a.dtype.kind == "f" else (a >> 1) + (b >> 1) + (a & b & 1)


def _boundaries(
    low: np.ndarray, high: np.ndarray, predict: Predict, halvings: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Bisect to one step either side of a change: of class, or for half the pairs of votes too."""
    start = predict(low)
    any_votes = rng.random(len(low)) < 0.5
    for _ in range(halvings):
        middle = _midpoints(low, high)
        if np.all((middle == low) | (middle == high)):
            break
        answer = predict(middle)
        same = ((answer.cls == start.cls) & (any_votes | (answer.votes == start.votes)))[:, None]
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return low, high


def _extremes(rows: np.ndarray, ends: Sequence[float], rng: np.random.Generator) -> np.ndarray:
    """The lowest and the highest sample, then rows with few or all of their features at an end."""
    values = np.array(ends, dtype=rows.dtype)
    share = rng.choice([0.2, 1.0], size=(len(rows), 1))
    mixed = np.where(rng.random(rows.shape) < share, rng.choice(values, rows.shape), rows)
    return np.concatenate([np.repeat(values[:2, None], rows.shape[1], axis=1), mixed])


def _exact_ties(fixed: FixedModel, near: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Codes close to `near` that are exactly as far from the last voter as from the next row.

    Close by, the difference of the two distances is linear in the codes. A few features move at
    random, and the one with the gentlest slope must then close the gap in whole steps.
    """
    model, format = fixed.model, fixed.format
    if model.voters == model.n_rows:
        return near[:0]
    # Fractions of the gentlest slope, the shortest first: a long move brings other rows nearer.
    shares = rng.uniform(-1, 1, (_TIE_TRIES, 3)) * np.linspace(0, 1, _TIE_TRIES)[:, None]
    rivals = fixed.search.nearest(near, model.voters + 1)[1][:, -2:]
    found = []
    for code, pair in zip(near.astype(object), rivals, strict=True):

        def gap(at: np.ndarray, pair: np.ndarray = pair) -> int:
            return int(np.subtract(*fixed.distances(at, pair), dtype=object))

        start = gap(code)
        columns = rng.permutation(len(code))[:4].tolist()
        slopes = {j: gap(code + (np.arange(len(code)) == j)) - start for j in columns}
        moving = sorted(filter(slopes.get, columns), key=lambda j: abs(slopes[j]))
        if moving and max(abs(start), abs(slopes[moving[-1]])) < _MOST_SLOPE:
            solved, *free = moving
            reach = min(abs(slopes[solved]) / 4 + 1, _MOST_TIE_REACH)
            moves = np.rint(shares[:, : len(free)] * reach).astype(np.int64)
            left = start + moves @ np.array([slopes[j] for j in free], dtype=np.int64)
            chosen = np.argmin(np.abs(left % slopes[solved]))
            code[free] += moves[chosen].astype(object)
            code[solved] -= int(left[chosen]) // slopes[solved]
        found.append(np.clip(code, format.min_code, format.max_code))
    codes = np.array(found, dtype=np.int64)
    distances = fixed.search.nearest(codes, model.voters + 1)[0]
    return codes[distances[:, -1] == distances[:, -2]]


def _in_turn(kinds: Sequence[np.ndarray], count: int) -> np.ndarray:
    turns = np.concatenate([np.arange(len(kind)) for kind in kinds])
    samples = np.concatenate(kinds)[np.argsort(turns, kind="stable")]
    _, firsts = np.unique(samples, axis=0, return_index=True)
    return samples[np.sort(firsts)[:count]]
