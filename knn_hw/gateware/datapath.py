"""Exact integer arithmetic, with widths from value ranges and registers placed automatically."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from amaranth.hdl import Array, Cat, Const, Module, Mux, Shape, Signal, Value


@dataclass(frozen=True)
class Span:
    """The numbers `lo·2^shift … hi·2^shift`. The `shift` low zeros cost no wire."""

    lo: int
    hi: int
    shift: int = 0

    @classmethod
    def between(cls, low: int, high: int, bits_set: int) -> "Span":
        """The span of numbers from `low` to `high` whose bitwise OR is `bits_set`."""
        shift = trailing_zeros(bits_set)
        return cls(low >> shift, high >> shift, shift)

    @classmethod
    def union(cls, spans: Iterable["Span"]) -> "Span":
        spans = list(spans)
        shift = min((span.shift for span in spans if not span.is_zero), default=0)
        aligned = [span.at_shift(shift) for span in spans]
        return cls(min(s.lo for s in aligned), max(s.hi for s in aligned), shift)

    @property
    def is_zero(self) -> bool:
        return self.lo == self.hi == 0

    @property
    def signed(self) -> bool:
        return self.lo < 0

    @property
    def width(self) -> int:
        return max(1, max(self.hi, ~self.lo, 0).bit_length() + self.signed)

    @property
    def shape(self) -> Shape:
        return Shape(self.width, self.signed)

    def at_shift(self, shift: int) -> "Span":
        extra = 0 if self.is_zero else self.shift - shift
        return Span(self.lo << extra, self.hi << extra, shift)

    def __add__(self, other: "Span") -> "Span":
        shift = Span.union([self, other]).shift
        a, b = self.at_shift(shift), other.at_shift(shift)
        return Span(a.lo + b.lo, a.hi + b.hi, shift)

    def __neg__(self) -> "Span":
        return Span(-self.hi, -self.lo, self.shift)

    def __mul__(self, other: "Span") -> "Span":
        corners = [a * b for a in (self.lo, self.hi) for b in (other.lo, other.hi)]
        return Span(min(corners), max(corners), self.shift + other.shift)

    def __abs__(self) -> "Span":
        return Span(max(self.lo, -self.hi, 0), max(self.hi, -self.lo), self.shift)


def trailing_zeros(number: int) -> int:
    return max(0, (number & -number).bit_length() - 1)


@dataclass(frozen=True, eq=False)
class Term:
    """The number `value · 2^span.shift`, ready `delay` into pipeline stage `stage`."""

    value: Value
    span: Span
    stage: int = 0
    delay: float = 0.0

    @classmethod
    def constant(cls, number: int) -> "Term":
        span = Span.between(number, number, number)
        return cls(Const(span.lo, span.shape), span)

    @classmethod
    def of(cls, value: Value, stage: int = 0) -> "Term":
        """A value that may take any bit pattern."""
        lo = -(1 << (len(value) - 1)) if value.shape().signed else 0
        return cls(value, Span(lo, lo + (1 << len(value)) - 1), stage)

    def __lshift__(self, bits: int) -> "Term":
        return replace(self, span=replace(self.span, shift=self.span.shift + bits))

    def at_shift(self, shift: int) -> Value:
        """The number divided by `2^shift`, which must be exact."""
        extra = 0 if self.span.is_zero else self.span.shift - shift
        return self.value.shift_left(extra) if extra else self.value


class Datapath:
    """Collects arithmetic on terms, to `install` in a module.

    An operation costs `delay`, about one for an adder. Where that would take a stage past
    `stage_delay`, its operands are registered first, and early operands always wait for late
    ones. The registers have no reset and no enable; an infinite `stage_delay` makes none.
    """

    def __init__(self, stage_delay: float = 1.0) -> None:
        self.stage_delay = stage_delay
        self.comb: list[Any] = []
        self.sync: list[Any] = []
        self._uses: Counter[str] = Counter()
        self._registers: dict[int, tuple[Value, Signal]] = {}
        self._unwired: dict[int, tuple[Signal, Value]] = {}
        self._wired: set[int] = set()

    def install(self, m: Module) -> None:
        m.d.comb += self.comb
        if self.sync:
            m.d.sync += self.sync

    def operate(
        self,
        name: str,
        span: Span,
        build: Callable[..., Value],
        *operands: Term,
        delay: float = 1.0,
    ) -> Term:
        """The term `build(*operands)`, which the caller knows to lie in `span`."""
        if span.lo == span.hi:
            return Term(Const(span.lo, span.shape), span)
        stage, start = max((term.stage, term.delay) for term in operands)
        if start and start + delay > self.stage_delay:
            stage, start = stage + 1, 0.0
        expression = build(*(self.at(term, stage) for term in operands))
        self._uses[name] += 1
        result = Signal(span.shape, name=f"{name}{self._uses[name] - 1}")
        # Driven only if something reads it before a register does, which keeps the RTL short.
        self._unwired[id(result)] = result, expression
        return Term(result, span, stage, start + delay)

    def at(self, term: Term, stage: int) -> Term:
        """`term` in `stage`, which is its own or a later one, with a value that can be read."""
        value = term.value
        if isinstance(value, Const):
            return replace(term, stage=stage, delay=0.0)
        assert stage >= term.stage
        if stage == term.stage:
            if id(value) in self._unwired and id(value) not in self._wired:
                self._wired.add(id(value))
                self.comb.append(value.eq(self._unwired[id(value)][1]))
            return term
        for _ in range(stage - term.stage):
            value = self._register(value)
        return Term(value, term.span, stage)

    def settled(self, *terms: Term) -> int:
        """The first stage in which all `terms` come straight from registers, if there are any."""
        if math.isinf(self.stage_delay):
            return 0
        return max((term.stage + (term.delay > 0) for term in terms), default=0)

    def add(self, a: Term, b: Term, name: str = "sum") -> Term:
        if a.span.is_zero or b.span.is_zero:
            return b if a.span.is_zero else a
        low, high = sorted((a, b), key=lambda term: term.span.shift)
        return self.operate(name, a.span + b.span, _add_shifted, low, high)

    def subtract(self, a: Term, b: Term, name: str = "difference") -> Term:
        if b.span.is_zero:
            return a
        span = a.span + -b.span
        return self.operate(
            name, span, lambda a, b: a.at_shift(span.shift) - b.at_shift(span.shift), a, b
        )

    def magnitude(self, term: Term, name: str = "gap") -> Term:
        if not term.span.signed:
            return term

        def build(term: Term) -> Value:
            negative = term.value[-1]
            return (term.value.as_unsigned() ^ negative.replicate(len(term.value))) + negative

        return self.operate(name, abs(term.span), build, term)

    def larger(self, a: Term, b: Term, name: str = "larger") -> Term:
        return self._pick(a, b, max, name)

    def smaller(self, a: Term, b: Term, name: str = "smaller") -> Term:
        return self._pick(a, b, min, name)

    def look_up(self, table: Sequence[int], index: Term, name: str) -> Term:
        """`table[index.value]`; the table has an entry for every bit pattern."""
        span = Span(min(table), max(table))
        entries = Array(Const(entry, span.shape) for entry in table)
        return self.operate(name, span, lambda index: entries[index.value].as_value(), index)

    def total(self, terms: Sequence[Term], name: str = "sum") -> Term:
        return self.reduce(terms, lambda a, b: self.add(a, b, name))

    def reduce(self, terms: Sequence[Term], combine: Callable[[Term, Term], Term]) -> Term:
        """A tree that joins the earliest terms first and, among those, the ones most alike."""

        def entry(term: Term, serial: int) -> tuple[Any, ...]:
            ready = term.stage, math.ceil(term.delay)
            return *ready, term.span.shift + term.span.width, serial, term

        heap = [entry(term, serial) for serial, term in enumerate(terms or [Term.constant(0)])]
        heapq.heapify(heap)
        while len(heap) > 1:
            *_, serial, a = heapq.heappop(heap)
            heapq.heapreplace(heap, entry(combine(a, heap[0][-1]), serial))
        return heap[0][-1]

    def _pick(self, a: Term, b: Term, choose: Callable[[int, int], int], name: str) -> Term:
        shift = Span.union([a.span, b.span]).shift
        first, second = a.span.at_shift(shift), b.span.at_shift(shift)
        if first.hi <= second.lo or second.hi <= first.lo:
            return b if (first.hi <= second.lo) == (choose is max) else a

        def build(a: Term, b: Term) -> Value:
            x, y = a.at_shift(shift), b.at_shift(shift)
            return Mux(less(x, y), y, x) if choose is max else Mux(less(x, y), x, y)

        span = Span(choose(first.lo, second.lo), choose(first.hi, second.hi), shift)
        return self.operate(name, span, build, a, b)

    def _register(self, value: Value) -> Signal:
        if id(value) not in self._registers:
            stem, _, age = getattr(value, "name", "bits").partition("_q")
            age = int(age) + 1 if age.isdigit() else 1
            register = Signal(value.shape(), name=f"{stem}_q{age}", reset_less=True)
            _, source = self._unwired.get(id(value), (value, value))
            self.sync.append(register.eq(value if id(value) in self._wired else source))
            self._registers[id(value)] = value, register
        return self._registers[id(value)][1]


def less(a: Value, b: Value) -> Value:
    """`a < b` as the sign of a difference: one carry chain, with no equality logic beside it."""
    return (a - b)[-1]


def _add_shifted(low: Term, high: Term) -> Value:
    """Bits of `low` that lie below all of `high` pass by the adder."""
    below = high.span.shift - low.span.shift
    if below == 0 or (low.span.signed and below >= len(low.value)):
        return low.value + high.at_shift(low.span.shift)
    if below >= len(low.value):
        upper, passed = high.value, Cat(low.value, Const(0, below - len(low.value)))
    else:
        upper, passed = low.value.shift_right(below) + high.value, low.value[:below]
    joined = Cat(passed, upper)
    return joined.as_signed() if upper.shape().signed else joined
