"""A datapath for long runs of adders between two registers, or with no register at all."""

from collections.abc import Callable
from operator import add, sub

from amaranth.hdl import Cat, Value

from ..datapath import Datapath, Span, Term

_WIDEST_IN_LUTS = 4  # narrower adders get no carry chain, and gain by merging


class Chains(Datapath):
    """Each adder stays one carry chain, over only the bits that its operands share.

    Yosys merges an adder into the next one that takes its whole result, and maps the pair to
    about twice the LUTs. So no result here is an adder's whole output: its low bits go round.
    `span` narrows a result whose operands are known to be related.
    """

    def add(self, a: Term, b: Term, name: str = "sum", span: Span | None = None) -> Term:
        if a.span.is_zero or b.span.is_zero:
            return b if a.span.is_zero else a
        low, high = sorted((a, b), key=lambda term: term.span.shift)
        span = span or a.span + b.span
        return self.operate(name, span, lambda a, b: _chain(add, a, b), low, high)

    def subtract(
        self, a: Term, b: Term, name: str = "difference", span: Span | None = None
    ) -> Term:
        if b.span.is_zero:
            return a
        return self.operate(name, span or a.span + -b.span, lambda a, b: _chain(sub, a, b), a, b)


def _chain(operator: Callable[[Value, Value], Value], a: Term, b: Term) -> Value:
    shift = Span.union([a.span, b.span]).shift
    x, y = a.at_shift(shift), b.at_shift(shift)
    passed = b.span.shift - shift
    if 0 < passed < len(x):
        low, upper = x[:passed], operator(x.shift_right(passed), b.value)
    elif min(len(x), len(y)) > _WIDEST_IN_LUTS:
        whole = operator(x, y)
        low, upper = x[0] ^ y[0], whole.shift_right(1)
    else:
        return operator(x, y)
    return Cat(low, upper).as_signed() if upper.shape().signed else Cat(low, upper)
