"""The model's answers over a plane, along the two features that best tell the classes apart."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..model.model import Model
from .evaluation import some_of

_COLUMNS, _LINES = 180, 120
_MOST_DOTS = 1500
_MOST_FITTED_ROWS = 5000
_MARGIN = 0.05


@dataclass(frozen=True)
class Axis:
    name: str
    ticks: list[tuple[float, str]]  # share of the way along, text


@dataclass(frozen=True)
class DecisionMap:
    """Regions are in grid cells from the top left, dots in shares from the bottom left."""

    across: Axis
    up: Axis | None  # a model of one feature has none
    regions: dict[int, str]  # by class slot, an SVG path
    dots: list[tuple[float, float, int]]  # x, y, class slot
    columns: int = _COLUMNS
    lines: int = _LINES


def decision_map(model: Model) -> DecisionMap:
    """The features that are not drawn follow their least-squares fit to those that are."""
    fitted = some_of(model.n_rows, _MOST_FITTED_ROWS)
    slots = model.classes.row_slots[fitted]
    features = _telling_features(model.points[fitted], slots)

    size = np.abs(model.rows).max(axis=0)
    size[size == 0] = 1
    rows = model.rows[fitted] / size  # within ±1, so that nothing below overflows
    low, high = rows[:, features].min(axis=0), rows[:, features].max(axis=0)
    margin = np.where(high > low, _MARGIN * (high - low), 0.5)
    low, span = low - margin, high - low + 2 * margin
    places = (rows[:, features] - low) / span

    across, up = (np.arange(_COLUMNS) + 0.5) / _COLUMNS, 1 - (np.arange(_LINES) + 0.5) / _LINES
    cells = np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)[:, : len(features)]
    middle, mean = places.mean(axis=0), rows.mean(axis=0)
    slopes = np.linalg.lstsq(places - middle, rows - mean, rcond=1e-9)[0]
    answers = []
    for part in np.array_split(cells, 1 + model.n_features // 64):
        samples = np.clip((part - middle) @ slopes + mean, rows.min(axis=0), rows.max(axis=0))
        samples[:, features] = low + part * span
        with np.errstate(over="ignore"):
            answers.append(model.predict(np.nan_to_num(samples * size)).cls)
    grid = np.searchsorted(model.cls_values, np.concatenate(answers)).reshape(_LINES, _COLUMNS)

    axes = [
        Axis(model.column_names[j], _ticks(float(start), float(length), float(size[j])))
        for j, start, length in zip(features, low, span, strict=True)
    ]
    heights = places[:, 1] if len(features) == 2 else (slots + 0.5) / len(model.classes)
    # In a shuffled order, so that no class is always drawn on top.
    shown = np.random.default_rng(0).permutation(len(fitted))[:_MOST_DOTS]
    dots = zip(*(column[shown].tolist() for column in (places[:, 0], heights, slots)), strict=True)
    return DecisionMap(axes[0], axes[1] if len(axes) == 2 else None, _regions(grid), list(dots))


def _telling_features(points: np.ndarray, slots: np.ndarray) -> list[int]:
    """The feature whose class means lie farthest apart, and the one that adds most to it."""
    if points.shape[1] <= 2:
        return list(range(points.shape[1]))
    points = points / (np.abs(points).max() or 1.0)
    sums = np.zeros((slots.max() + 1, points.shape[1]))
    np.add.at(sums, slots, points - points.mean(axis=0))
    means = sums / np.sqrt(np.maximum(np.bincount(slots), 1))[:, None]  # weighted by class size
    spread = (means * means).sum(axis=0)
    first = int(spread.argmax())
    unexplained = spread - (means[:, first] @ means) ** 2 / (spread[first] or 1.0)
    # Two class means lie on a line, which the first feature explains in full.
    merit = unexplained + 0.1 * spread
    merit[first] = -np.inf
    return sorted([first, int(merit.argmax())])


def _ticks(low: float, span: float, size: float) -> list[tuple[float, str]]:
    """Round values from `low · size` over `span · size`."""
    rough = max(span / 8 * size, 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.ceil(low * (size / step))
    digits = max(6, len(str(abs(first))) + 2)
    ticks = [(n * step / size - low) / span for n in range(first, first + 10)]
    return [(at, f"{n * step:.{digits}g}") for n, at in enumerate(ticks, first) if 0 <= at <= 1]


def _regions(grid: np.ndarray) -> dict[int, str]:
    """Each run of equal cells in a line, as a rectangle."""
    paths = defaultdict(list)
    for y, line in enumerate(grid):
        starts = np.flatnonzero(np.diff(line, prepend=-1)).tolist()
        for x, end in zip(starts, [*starts[1:], len(line)], strict=True):
            paths[int(line[x])].append(f"M{x} {y}H{end}v1H{x}z")
    return {slot: "".join(runs) for slot, runs in paths.items()}
