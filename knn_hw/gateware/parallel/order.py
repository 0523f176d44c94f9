"""Comparing and counting: what the rankings, the selection network and the argmax are made of."""

from collections.abc import Sequence
from functools import partial, reduce
from operator import add

from amaranth.hdl import Mux, Value

from ..datapath import Span, Term, less
from .chains import Chains

_LUT_INPUTS = 4


def below(path: Chains, a: Term, b: Term, name: str = "below") -> Term:
    """The flag `a < b`: a constant where the ranges decide it."""
    shift = Span.union([a.span, b.span]).shift
    first, second = a.span.at_shift(shift), b.span.at_shift(shift)
    same = a.value is b.value and a.span == b.span
    if same or first.lo >= second.hi or first.hi < second.lo:
        return Term.constant(int(first.hi < second.lo))

    def build(a: Term, b: Term) -> Value:
        x, y = a.at_shift(shift), b.at_shift(shift)
        return x < y if max(first.width, second.width) <= _LUT_INPUTS else less(x, y)

    return path.operate(name, Span(0, 1), build, a, b)


def choose(path: Chains, flag: Term, yes: Term, no: Term, name: str) -> Term:
    if flag.span.lo == flag.span.hi or yes is no:
        return yes if flag.span.lo else no
    span = Span.union([yes.span, no.span])

    def build(flag: Term, yes: Term, no: Term) -> Value:
        return Mux(flag.value, yes.at_shift(span.shift), no.at_shift(span.shift))

    return path.operate(name, span, build, flag, yes, no)


def count(path: Chains, name: str, high: Sequence[Term], low: Sequence[Term] = ()) -> Term:
    """How many of the flags `high` are set, plus how many of the flags `low` are clear."""
    flags = [(flag, 1) for flag in high] + [(flag, 0) for flag in low]
    parts = [Term.constant(sum(flag.span == Span(level, level) for flag, level in flags))]
    varying = [(flag, level) for flag, level in flags if flag.span.lo != flag.span.hi]
    for start in range(0, len(varying), _LUT_INPUTS):
        group, levels = zip(*varying[start : start + _LUT_INPUTS], strict=True)
        parts.append(path.operate(name, Span(0, len(group)), partial(_tally, levels), *group))
    return path.total(parts, name)


def _tally(levels: Sequence[int], *flags: Term) -> Value:
    bits = (f.value if level else ~f.value for f, level in zip(flags, levels, strict=True))
    return reduce(add, bits)
