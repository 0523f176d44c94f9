"""Choosing lanes and fold for a budget of DSP blocks."""

from collections.abc import Callable
from dataclasses import dataclass

from ...errors import InputError
from ...options import Options
from .kernel import Kernel

_MOST_SLOTS = 64  # features that a lane takes in a clock, unless `fold` is given
_LANE_DSP = 156  # what one lane may take where lanes are asked for with no budget
_MOST_CHOSEN_LANES = 64
# LUT4s that may go to multipliers which the DSP budget does not cover.
_LOGIC_FOR_ONE_LANE = 1500
_LOGIC_FOR_NAMED_LANES = 6000


@dataclass(frozen=True, eq=False)
class Sizing:
    kernel: Kernel
    lanes: int
    dsp: int


def open_folds(n_features: int, options: Options) -> list[int]:
    """The folds worth trying, least first: for each number of slots, the least that it allows."""
    if options.fold is None:
        slot_counts = range(1, min(n_features, _MOST_SLOTS) + 1)
        return sorted({-(-n_features // slots) for slots in slot_counts})
    if options.fold > n_features:
        raise InputError(f"--fold is {options.fold}, but a row has {n_features} features that vary")
    return [options.fold]


def size_engine(
    kernel_at: Callable[[int], Kernel],
    n_features: int,
    most_lanes: int,
    interval: Callable[[int, int], float],
    options: Options,
) -> Sizing:
    """What `options` ask for. `interval(lanes, fold)` is the cycles that a sample would take.

    - `lanes`: that many, folded as little as the DSP blocks and some logic allow.
    - `max_dsp` alone: the fastest within that many blocks.
    - neither: one lane, folded until it fits the chip's blocks.
    """
    folds = open_folds(n_features, options)
    lanes = min(options.lanes or 1, most_lanes)
    budget = options.max_dsp
    if budget is None:
        budget = lanes * _LANE_DSP if options.lanes and not options.device else options.chip.dsp

    if options.lanes is None:
        fitting = (kernel for kernel in map(kernel_at, folds) if kernel.dsp <= budget)
        if options.max_dsp is None:
            if least_folded := next(fitting, None):
                return Sizing(least_folded, 1, least_folded.dsp)
        elif choices := [
            Sizing(kernel, count, count * kernel.dsp)
            for kernel in fitting
            for count in _lane_counts(kernel, budget, most_lanes)
        ]:
            fastest = min(interval(c.lanes, c.kernel.fold) for c in choices)
            # A few per cent of speed is not worth another lane's list.
            near = (c for c in choices if interval(c.lanes, c.kernel.fold) <= 1.02 * fastest)
            return min(near, key=lambda choice: (choice.lanes, choice.dsp))

    allowance = _LOGIC_FOR_NAMED_LANES if options.lanes else _LOGIC_FOR_ONE_LANE
    for kernel in map(kernel_at, folds):
        if (lanes * kernel.dsp - budget) * _tile_luts(kernel) <= allowance:
            break
    return Sizing(kernel, lanes, min(budget, lanes * kernel.dsp))


def _lane_counts(kernel: Kernel, budget: int, most_lanes: int) -> range:
    """A kernel with no multiplier has nothing to spend the budget on."""
    affordable = budget // kernel.dsp if kernel.dsp else 1
    return range(1, min(affordable, most_lanes, _MOST_CHOSEN_LANES) + 1)


def _tile_luts(kernel: Kernel) -> int:
    """About two LUT4s for each pair of operand bits."""
    wide, narrow = kernel.dsp_bits
    stored = max(span.width for span in kernel.stored_spans)
    return 2 * min(kernel.fixed.format.width + 1, wide) * min(stored + 1, narrow)
