"""Choosing the steps of a parallel design: scores, then votes, then the winner."""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from amaranth.hdl import Shape, Signal, Value

from ...fixed.reference import FixedModel
from ...limits import require_at_most
from ...model.model import Model
from ...options import Options
from ..answers import AnswerQueue
from ..core import Core, Timing
from ..datapath import Term
from .argmax import argmax
from .chains import Chains
from .cores import CombinationalCore, PipelinedCore
from .distances import Distances
from .linear import LinearScores
from .network import selection_network
from .ranking import rank_across_classes, rank_all_pairs
from .selection import select_and_count
from .shift_add import EuclideanScores, ManhattanScores
from .stage import Step

_MAX_ROWS = 512
_MAX_VALUES = 4096
_MAX_COUNTER_INPUTS = 4096
_MAX_SQUARES_ROWS = 200

_STAGE_DELAY = 2.0  # two adders, or a comparator and its multiplexers
_RANKINGS = {
    "all-pairs": rank_all_pairs,
    "across-classes": rank_across_classes,
    "network": select_and_count,
}


def limited_sizes(model: Model) -> list[tuple[int, int, str]]:
    """What limits a parallel design: each count, its limit, and its name."""
    counted = model.voters * len(model.classes) if model.voters < model.n_rows else 0
    return [
        (model.n_rows, _MAX_ROWS, "rows"),
        (model.rows.size, _MAX_VALUES, "values (rows × features)"),
        (counted, _MAX_COUNTER_INPUTS, "vote counter inputs (k × classes)"),
    ]


def plan_parallel(fixed: FixedModel, options: Options, arch: str) -> "ParallelPlan":
    fix = "drop --datapath and use --arch scan" if options.datapath else "use --arch scan"
    for size, limit, what in limited_sizes(fixed.model):
        require_at_most(size, limit, f"{what} in a parallel design", fix)
    if options.datapath == "squares":
        what = "rows with --datapath squares"
        require_at_most(fixed.model.n_rows, _MAX_SQUARES_ROWS, what, f"use shift-add, or {fix}")
    return ParallelPlan(fixed, options, arch)


class ParallelPlan:
    """A `CorePlan` for `combinational` and `pipelined`, which differ only in `stage_delay`."""

    def __init__(self, fixed: FixedModel, options: Options, arch: str) -> None:
        self.fixed, self.options, self.arch = fixed, options, arch
        self.datapath = options.datapath or "shift-add"
        self.stage_delay = _STAGE_DELAY if arch == "pipelined" else math.inf
        self.k = fixed.model.voters
        kept = fixed.search.electable_rows(self.k)
        self.rows: list[list[int]] = fixed.codes[kept].tolist()
        self.scoring, tie_order = self._choose_scoring()
        self.slots: list[int] = fixed.model.classes.row_slots[kept][list(tie_order)].tolist()

    @cached_property
    def ranking(self) -> str:
        """How the votes are found: a key of `_RANKINGS`, or "none" where they never change."""
        if len(set(self.slots)) == 1 or len(self.slots) == self.k:
            return "none"
        if self.datapath == "squares":
            return "all-pairs"
        return min(self.ranking_costs, key=self.ranking_costs.__getitem__)

    @cached_property
    def ranking_costs(self) -> dict[str, int]:
        """Comparators plus multiplexers, each of which takes one LUT4 for each bit of a score."""
        n = len(self.slots)
        same_class = sum(size * size for size in Counter(self.slots).values())
        exchanges, _ = selection_network(n, self.k)
        return {
            "across-classes": (n * n - same_class) // 2,
            "network": sum(1 + step.keeps_low + step.keeps_high for step in exchanges),
        }

    @cached_property
    def steps(self) -> list[tuple[str, str, Step]]:
        """Each stage's name, the name of what it gives, and its arithmetic."""
        if self.ranking == "none":
            return []
        cls_values = self.fixed.model.cls_values[sorted(set(self.slots))].tolist()
        return [
            ("scores", "score", self.scoring),
            ("ranking", "tally", partial(_RANKINGS[self.ranking], slots=self.slots, k=self.k)),
            ("argmax", "answer", partial(argmax, cls_values=cls_values)),
        ]

    def entering(self, features: Sequence[Value]) -> list[Term]:
        """What the first step takes; with no steps, the one answer that there is."""
        if not self.steps:
            answer = self.fixed.predict_codes(self.fixed.codes[:1])
            return [Term.constant(int(answer.cls[0])), Term.constant(int(answer.votes[0]))]
        # A whole stage is left to whatever drives `u`, so a pipeline starts with a register.
        delay = self.stage_delay if self.arch == "pipelined" else 0.0
        return [replace(Term.of(feature), delay=delay) for feature in features]

    @cached_property
    def depth(self) -> int:
        """The registers between `u` and the answer, found by building the steps once."""
        format, path = self.fixed.format, Chains(self.stage_delay)
        terms = self.entering([Signal(Shape(format.width, format.signed)) for _ in self.rows[0]])
        for _, _, step in self.steps:
            terms = step(path, terms)
        return path.settled(*terms)

    @cached_property
    def timing(self) -> Timing:
        if self.arch == "combinational":
            return Timing.constant(0, 0)
        return Timing.constant(self.depth + AnswerQueue.LATENCY, 1)

    @property
    def settings(self) -> dict[str, Any]:
        return {"datapath": self.datapath, "ranking": self.ranking, "dsp": self._dsp()}

    def component(self) -> Core:
        return PipelinedCore(self) if self.arch == "pipelined" else CombinationalCore(self)

    def _choose_scoring(self) -> tuple[Step, Sequence[int]]:
        """The step that scores the rows, and the rows in the order of its scores."""
        options, metric, gains = self.options, self.fixed.model.metric, self.fixed.gains
        in_order = range(len(self.rows))
        if self.datapath == "shift-add" and metric.squared:
            linear = LinearScores.of(self.rows, gains)
            return EuclideanScores(linear), linear.tie_order
        if self.datapath == "shift-add" and not metric.takes_max:
            return ManhattanScores(self.rows, gains), in_order
        budgets = [options.max_dsp, options.chip.dsp if options.device else sys.maxsize]
        max_dsp = min(budget for budget in budgets if budget is not None)
        distances = Distances(
            self.rows, gains, metric, dsp_bits=options.chip.dsp_bits, max_dsp=max_dsp
        )
        return distances, in_order

    def _dsp(self) -> int:
        if not isinstance(self.scoring, Distances):
            return 0
        _ = self.depth  # building the steps counts the blocks
        return self.scoring.dsp
