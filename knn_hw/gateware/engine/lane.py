"""One lane: a row's stored values and the sample in, the row's score out."""

from typing import TYPE_CHECKING, Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..datapath import Datapath, Span, Term, less
from ..multiply import Multipliers
from .kernel import Kernel

if TYPE_CHECKING:
    from .plan import EnginePlan


def score(
    multipliers: Multipliers,
    kernel: Kernel,
    sample: list[Term],
    stored: list[Term],
    bias: Term,
    first_phase: Term,
) -> Term:
    """The score of a row, in a register; a folded row's is whole after its last phase."""
    path, terms = multipliers.path, kernel.terms(multipliers, sample, stored)
    takes_max = kernel.fixed.model.metric.takes_max
    if kernel.fold == 1:
        terms.append(bias)
    result = path.reduce(terms, path.larger) if takes_max else path.total(terms)
    result = path.at(result, path.settled(result))
    if kernel.fold == 1:
        return result

    part = result.span
    span = part if takes_max else part * Span(1, kernel.fold) + bias.span
    so_far = Signal(span.shape, name="so_far", reset_less=True)
    start = path.at(bias, result.stage).at_shift(span.shift)
    before = Mux(path.at(first_phase, result.stage).value, start, so_far)
    new = result.at_shift(span.shift)
    path.sync.append(so_far.eq(Mux(less(before, new), new, before) if takes_max else before + new))
    return Term(so_far, span, result.stage + 1)


def ordered_bits(value: Value, span: Span) -> Value:
    """Unsigned bits that sort as `value` does."""
    return Cat(value[:-1], ~value[-1]) if span.signed else value


class Lane(wiring.Component):
    """Scores a row a clock, or one every `kernel.fold` clocks, with no stall.

    `score` is unsigned, lower is nearer, and it comes `plan.lane_latency` cycles after the row's
    last phase. The first `dsp` multiplier tiles are DSP blocks, and any others are logic.
    """

    def __init__(self, plan: "EnginePlan", dsp: int) -> None:
        self.plan, self.dsp = plan, dsp
        sample = {f"sample{s}": In(span.shape) for s, span in enumerate(plan.feed.spans)}
        stored = {f"stored{s}": In(span.shape) for s, span in enumerate(plan.kernel.stored_spans)}
        others = {"bias": In(plan.bias.span.shape), "first_phase": In(1)}
        super().__init__(sample | stored | others | {"score": Out(plan.score_span.width)})
        self.sample: list[Signal] = [getattr(self, name) for name in sample]
        self.stored: list[Signal] = [getattr(self, name) for name in stored]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, path, span = self.plan, Datapath(), self.plan.score_span
        result = score(
            plan.multipliers(path, self.dsp),
            plan.kernel,
            list(map(Term, self.sample, plan.feed.spans)),
            list(map(Term, self.stored, plan.kernel.stored_spans)),
            Term(self.bias, plan.bias.span),
            Term.of(self.first_phase),
        )
        exact = Signal(span.shape)
        m.d.comb += exact.eq(path.at(result, plan.lane_latency).at_shift(span.shift))
        m.d.comb += self.score.eq(ordered_bits(exact, span))
        path.install(m)
        return m
