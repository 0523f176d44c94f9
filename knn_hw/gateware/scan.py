"""The scan core: every row, in order, for every sample."""

from functools import cached_property
from typing import Any

import numpy as np
from amaranth.hdl import Module

from ..fixed.reference import FixedModel
from ..options import Options
from .answers import AnswerQueue
from .control import elapsed, wrapping_count
from .core import ClockedCore, Timing
from .engine.dot import DotKernel
from .engine.engine import RowEngine
from .engine.gaps import GapKernel
from .engine.kernel import Kernel, deciding_features
from .engine.merge import merge_cycles
from .engine.plan import NO_ROW, EnginePlan
from .engine.sizing import size_engine


class ScanPlan:
    arch = "scan"

    def __init__(self, fixed: FixedModel, options: Options) -> None:
        self.fixed = fixed
        model, features, dsp_bits = fixed.model, deciding_features(fixed), options.chip.dsp_bits

        def kernel_at(fold: int) -> Kernel:
            if not model.metric.squared:
                return GapKernel(fixed, features, fold, dsp_bits)
            # A signed sample keeps the bias short; an unsigned one wastes no bit of a block.
            signs = (fixed.format.signed, not fixed.format.signed)
            kernels = (DotKernel(fixed, features, fold, dsp_bits, signed=sign) for sign in signs)
            return min(kernels, key=lambda kernel: kernel.dsp)

        def interval(lanes: int, fold: int) -> int:
            return max(-(-model.n_rows // lanes) * fold, merge_cycles(lanes, model.voters) + 1)

        sizing = size_engine(kernel_at, len(features), model.n_rows, interval, options)
        self.engine = EnginePlan(sizing, _deal(model.n_rows, sizing.lanes), in_row_order=True)
        self.steps = self.engine.words * self.engine.fold
        self.interval = interval(sizing.lanes, sizing.kernel.fold)

    @cached_property
    def timing(self) -> Timing:
        latency = self.engine.feed.prescale_latency + self.steps + self.engine.answer_latency
        return Timing.constant(latency, self.interval)

    @property
    def settings(self) -> dict[str, Any]:
        return self.engine.settings

    def component(self) -> "ScanCore":
        return ScanCore(self)


def _deal(n_rows: int, lanes: int) -> np.ndarray:
    """A run of consecutive rows for each lane, as words × lanes."""
    table = np.full((-(-n_rows // lanes), lanes), NO_ROW)
    for lane, rows in enumerate(np.array_split(np.arange(n_rows), lanes)):
        table[: len(rows), lane] = rows
    return table


class ScanCore(ClockedCore):
    """Takes a sample every `plan.timing.interval` cycles and answers `latency` cycles later.

    The next sample enters on the last step of the one before, so the lanes never idle.
    """

    def __init__(self, plan: ScanPlan) -> None:
        self.plan = plan
        super().__init__(plan.fixed)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, timing = self.plan, self.plan.timing
        m.submodules.engine = engine = RowEngine(plan.engine)
        m.submodules.answers = answers = AnswerQueue(
            len(self.cls) + len(self.votes), latency=timing.latency, interval=timing.interval
        )
        answers.attach(m, self, engine.done, engine.cls, engine.votes)

        free = elapsed(m, engine.load, timing.interval, "busy")
        word_done = engine.step & engine.word_ends
        word, on_last_word = wrapping_count(m, word_done, plan.engine.words, "word")
        m.d.comb += [
            self.u_ready.eq(free & answers.room),
            engine.u.eq(self.u),
            engine.load.eq(self.u_valid & self.u_ready),
            engine.word.eq(word),
            engine.last.eq(word_done & on_last_word),
        ]
        m.d.sync += engine.step.eq(engine.loaded | (engine.step & ~engine.last))
        return m
