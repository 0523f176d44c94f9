"""The indexed core's circuit.

u ─▶ locator ─▶ box sweep ─▶ candidates ─▶ row engine ─▶ cls, votes
                                 ▲              │
                                 └─── limit ◀───┘
"""

from typing import TYPE_CHECKING, Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from ..answers import AnswerQueue
from ..control import elapsed, wrapping_count
from ..core import ClockedCore
from ..datapath import Datapath
from ..engine.engine import RowEngine
from .boxes import BoxSweep
from .candidates import Candidates
from .limit import limit, limit_rank
from .locate import Locator

if TYPE_CHECKING:
    from .plan import IndexedPlan


class IndexedCore(ClockedCore):
    """Gives the scan's answers, in a time that depends on the sample.

    Boxes are tested while rows are scored, and the next sample is located meanwhile. A limit that
    is out of date is only too high, so the pipelines need no flush for the answers to be exact.
    """

    def __init__(self, plan: "IndexedPlan") -> None:
        self.plan = plan
        super().__init__(plan.fixed)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan = self.plan
        rank = limit_rank(plan.engine.lanes, plan.engine.voters)
        m.submodules.locator = locator = Locator(plan.grid, plan.tree)
        m.submodules.sweep = sweep = BoxSweep(plan.boxes)
        m.submodules.candidates = candidates = Candidates(plan.boxes)
        m.submodules.engine = engine = RowEngine(plan.engine, watch_rank=rank)
        # One sample is located and one searched while earlier answers are on their way.
        m.submodules.answers = answers = AnswerQueue(
            len(self.cls) + len(self.votes),
            latency=2 * plan.settle_cycles + plan.engine.answer_latency,
            interval=plan.settle_cycles,
        )
        answers.attach(m, self, engine.done, engine.cls, engine.votes)

        searching = Signal()
        m.d.comb += [
            self.u_ready.eq(locator.empty & answers.room),
            locator.u.eq(self.u),
            locator.load.eq(self.u_valid & self.u_ready),
            locator.taken.eq(locator.found & ~searching),
            engine.u.eq(locator.sample),
            engine.load.eq(locator.taken),
            sweep.start.eq(engine.loaded),
            candidates.valid.eq(sweep.valid),
            candidates.final.eq(sweep.final),
            candidates.word.eq(sweep.word),
            candidates.distances.eq(sweep.distances),
        ]
        m.d.sync += searching.eq(locator.taken | (searching & ~engine.last))
        with m.If(locator.taken):
            m.d.sync += sweep.home.eq(locator.home.shift_right(candidates.lane_bits))
            m.d.sync += [
                held.eq(cell) for held, cell in zip(sweep.cells, locator.cells, strict=True)
            ]

        settled = self._feed_limit_back(m, engine, candidates)
        self._step_through_blocks(m, engine, candidates)
        exhausted = Signal()
        m.d.sync += exhausted.eq(candidates.exhausted | (exhausted & ~engine.last))
        m.d.comb += engine.last.eq(exhausted & ~engine.step & settled)
        return m

    def _feed_limit_back(self, m: Module, engine: RowEngine, candidates: Candidates) -> Value:
        """Returns a flag that is high once the sample before has left the lists and the merge."""
        plan, path = self.plan, Datapath()
        settled = elapsed(m, engine.last, plan.settle_cycles, "settling", from_reset=True)
        bound = limit(
            path, engine.watched, plan.engine.voters, plan.limit_shift, len(candidates.limit)
        )
        m.d.sync += candidates.limit.eq(Mux(settled, path.at(bound, bound.stage).value, -1))
        path.install(m)
        return settled

    def _step_through_blocks(self, m: Module, engine: RowEngine, candidates: Candidates) -> None:
        block = Signal.like(candidates.block, reset_less=True)
        word_done = engine.step & engine.word_ends
        offset, on_last_word = wrapping_count(m, word_done, self.plan.block_words, "offset")
        m.d.comb += [
            engine.word.eq(Cat(block[: self.plan.tree.depth], offset)),
            candidates.wanted.eq(~engine.step | (engine.word_ends & on_last_word)),
        ]
        with m.If(candidates.wanted):
            m.d.sync += [engine.step.eq(candidates.offered), block.eq(candidates.block)]
