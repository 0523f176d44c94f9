"""Comparing and counting: what the rankings, the selection network and the argmax are made of."""

from collections.abc import Sequence

from amaranth.hdl import Mux, Value

from ..datapath import Span, Term, less
from .chains import Chains

_FLAGS_A_LUT = 4


def below(path: Chains, a: Term, b: Term, name: str = "below") -> Term:
    """The flag `a < b`: a constant where the ranges decide it."""
    shift = Span.union([a.span, b.span]).shift
    first, second = a.span.at_shift(shift), b.span.at_shift(shift)
    if a is b or first.lo >= second.hi or first.hi < second.lo:
        return Term.constant(int(first.hi < second.lo))

    def build(a: Term, b: Term) -> Value:
        x, y = a.at_shift(shift), b.at_shift(shift)
        return x < y if max(first.width, second.width) <= _FLAGS_A_LUT else less(x, y)

    return path.operate(name, Span(0, 1), build, a, b)


def negated(path: Chains, flag: Term) -> Term:
    span = Span(1 - flag.span.hi, 1 - flag.span.lo)
    return path.operate("inverse", span, lambda flag: ~flag.value, flag, delay=0.0)


def choose(path: Chains, flag: Term, yes: Term, no: Term, name: str) -> Term:
    if flag.span.lo == flag.span.hi or yes is no:
        return yes if flag.span.lo else no
    span = Span.union([yes.span, no.span])

    def build(flag: Term, yes: Term, no: Term) -> Value:
        return Mux(flag.value, yes.at_shift(span.shift), no.at_shift(span.shift))

    return path.operate(name, span, build, flag, yes, no)


def count(path: Chains, flags: Sequence[Term], name: str = "count") -> Term:
    """How many of `flags` are set."""
    open_flags = [flag for flag in flags if flag.span.lo != flag.span.hi]
    parts = [Term.constant(sum(flag.span.lo for flag in flags))]

    def build(first: Term, *others: Term) -> Value:
        return sum((flag.value for flag in others), first.value)

    for start in range(0, len(open_flags), _FLAGS_A_LUT):
        group = open_flags[start : start + _FLAGS_A_LUT]
        several = len(group) > 1
        parts.append(
            path.operate(name, Span(0, len(group)), build, *group) if several else group[0]
        )
    return path.total(parts, name)
