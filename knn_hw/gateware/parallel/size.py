"""A quick guess at the size of the pipelined design, made without building it."""

import math

from ...fixed.reference import FixedModel
from ...options import Options
from .adder_graph import digit_count
from .linear import LinearScores
from .plan import ParallelPlan, limited_sizes
from .shift_add import EuclideanScores

_QUEUE_LUT4 = 40


def rough_lut4(fixed: FixedModel) -> float:
    """LUT4 of `pipelined` with the default datapath; infinite where that would be refused."""
    if any(size > limit for size, limit, _ in limited_sizes(fixed.model)):
        return math.inf
    plan = ParallelPlan(fixed, Options(), "pipelined")
    if plan.ranking == "none":
        return _QUEUE_LUT4
    if isinstance(plan.scoring, EuclideanScores):
        scoring, score_bits = _adder_graph(plan.scoring.linear, fixed.format.width)
    else:
        scoring, score_bits = _gaps(plan)
    tie_bits = math.log2(len(set(plan.slots))) + 2
    return _QUEUE_LUT4 + scoring + min(plan.ranking_costs.values()) * (score_bits + tie_bits)


def _adder_graph(linear: LinearScores, width: int) -> tuple[float, float]:
    """LUT4, and the bits of a score. An adder is a little wider than what it multiplies."""
    sharing = 0.85 + 0.18 * math.log2(len(linear.matrix))  # digits an adder, fitted
    luts, reach = 0.0, 0.0
    for factor, column in zip(linear.factors, zip(*linear.matrix, strict=True), strict=True):
        if factor:
            adders = sum(map(digit_count, column)) / sharing + digit_count(factor) - 1
            luts += adders * (width + _odd_bits(factor) + 5)
            reach += factor * sum(map(abs, column)) / len(column)
    return luts, width + math.log2(reach / linear.stretch + 1)


def _gaps(plan: ParallelPlan) -> tuple[float, float]:
    """The same for Manhattan, whose gaps are clamped to the column, and for Chebyshev."""
    takes_max, width = plan.fixed.model.metric.takes_max, plan.fixed.format.width
    luts, reach = 0.0, []
    for gain, column in zip(plan.fixed.gains, zip(*plan.rows, strict=True), strict=True):
        reach.append(gain * (2**width if takes_max else max(column) - min(column)))
        bits = reach[-1].bit_length()
        luts += bits * (digit_count(gain) - 1) + (0 if takes_max else 3 * width)
        luts += bits * (len(set(column)) * (2 + takes_max) + len(column) * (1 + takes_max))
    score_bits = (max(reach) if takes_max else sum(reach)).bit_length()
    return luts - takes_max * 2 * len(plan.rows) * score_bits, score_bits


def _odd_bits(number: int) -> int:
    return (number // (number & -number)).bit_length() - 1
