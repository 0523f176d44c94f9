"""The row engine's widths and latencies, worked out without building it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from amaranth.hdl import Signal, Value

from ..answers import AnswerQueue
from ..core import port_widths
from ..datapath import Datapath, Span, Term
from ..multiply import Multipliers, times_constant
from ..rom import Column, rom_latency
from ..vote import Vote
from .feed import conditioned, hold_registers, prescaled
from .lane import score
from .merge import merge_cycles
from .sizing import Sizing

NO_ROW = -1

_DSP_THAT_SPAN_A_CHIP = 48
_SLOTS_THAT_SPAN_A_CHIP = 128


@dataclass(frozen=True, eq=False)
class FeedShape:
    prescale_latency: int
    spans: list[Span]
    latency: int  # from a step to its operands at the lanes


class EnginePlan:
    """`table[word, lane]` is the training row that a lane scores at a word, or `NO_ROW`.

    With `in_row_order`, words are visited in order and rows ascend down each lane and from
    lane to lane, so position settles ties. Without, every key carries its row number.
    """

    def __init__(self, sizing: Sizing, table: np.ndarray, *, in_row_order: bool) -> None:
        self.kernel, self.lanes, self.dsp = sizing.kernel, sizing.lanes, sizing.dsp
        self.fixed = self.kernel.fixed
        self.fold = self.kernel.fold
        self.table = table
        self.words = len(table)
        self.voters = self.fixed.model.voters
        self.list_depth = min(self.voters, self.words)
        self.row_bits = 0 if in_row_order else (self.fixed.model.n_rows - 1).bit_length()
        #: DSP and RAM blocks stand in fixed rows: in a design this large, the wires to them need
        #: cycles of their own.
        self.spans_chip = (
            self.dsp >= _DSP_THAT_SPAN_A_CHIP
            or self.lanes * len(self.kernel.slots) >= _SLOTS_THAT_SPAN_A_CHIP
        )
        share, extra = divmod(self.dsp, self.lanes)
        self.lane_dsp = [share + (lane < extra) for lane in range(self.lanes)]

    @property
    def settings(self) -> dict[str, Any]:
        return {"lanes": self.lanes, "fold": self.fold, "dsp": self.dsp}

    @cached_property
    def bias(self) -> Column:
        return Column.of(self.kernel.bias())

    @property
    def rom_latency(self) -> int:
        return rom_latency(self.words * self.fold) + self.spans_chip

    def multipliers(self, path: Datapath, dsp: int) -> Multipliers:
        return Multipliers(path, self.kernel.dsp_bits, dsp, far=self.spans_chip)

    def step_address(self, path: Datapath, word: Value, phase: Value) -> Term:
        """Where the stored values of one phase of a word are."""
        first = times_constant(path, Term(word, Span(0, self.words - 1)), self.fold)
        return path.add(first, Term(phase, Span(0, self.fold - 1)), "address")

    @cached_property
    def feed(self) -> FeedShape:
        path = Datapath()
        u = Signal(port_widths(self.fixed)["u"])
        slots, prescale_latency = prescaled(path, self.kernel, u, far=self.spans_chip)
        sample = conditioned(path, self.kernel, hold_registers(slots))
        address = self.step_address(
            path, Signal(range(self.words + 1)), Signal(range(self.fold + 1))
        )
        at_rom = path.settled(address) + self.spans_chip
        latency = max(path.settled(*sample), at_rom + self.rom_latency)
        return FeedShape(prescale_latency, [term.span for term in sample], latency)

    @cached_property
    def _scores(self) -> list[Term]:
        """A trial score for each distinct share of DSP blocks, the largest share first."""

        def blank(span: Span) -> Term:
            return Term(Signal(span.shape), span)

        sample, stored = (list(map(blank, s)) for s in (self.feed.spans, self.kernel.stored_spans))
        others = blank(self.bias.span), blank(Span(0, 1))
        shares = sorted(set(self.lane_dsp), reverse=True)
        trials = (self.multipliers(Datapath(), dsp) for dsp in shares)
        return [score(trial, self.kernel, sample, stored, *others) for trial in trials]

    @property
    def score_span(self) -> Span:
        span = self._scores[0].span
        return replace(span, lo=0) if self.kernel.scores_distances else span

    @property
    def lane_latency(self) -> int:
        return max(1, *(term.stage for term in self._scores))

    @property
    def list_latency(self) -> int:
        """From a row's last step to its place in a list."""
        return self.feed.latency + self.lane_latency + 1

    @property
    def least_interval(self) -> int:
        return merge_cycles(self.lanes, self.voters) + 1

    @property
    def answer_latency(self) -> int:
        """From `last` to the answer at the core's ports."""
        merge = merge_cycles(self.lanes, self.voters)
        return self.list_latency + merge + Vote.LATENCY + AnswerQueue.LATENCY
