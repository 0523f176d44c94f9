"""From Amaranth's values and statements to the IR's, within one module.

Amaranth widens every result so that nothing overflows, and cuts it on assignment. Here the
wanted bits are passed down instead, so `count.eq(count + 1)` stays `count + 1`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Any, cast

from amaranth.hdl import Const, Signal, Value

from . import build, ir
from .internals import Concat, Operator, Part, Slice, SwitchValue
from .namer import Namer
from .statements import Branch, Node, Patterns, Set, UnsupportedError, children, overlapping

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_RESULTS = {"+": "sum", "-": "difference", "*": "product"}
_MOST_SHIFT_BITS = 31  # VHDL shifts by an integer


class Lowering:
    """Collects the continuous assignments, processes and extra nets that the results need.

    `read` gives the net or constant for a signal; `roots` are all the values to be lowered.
    """

    def __init__(self, namer: Namer, read: Callable[[Any], ir.Expr], roots: Iterable[Value]):
        self.nets: list[ir.Net] = []
        self.assigns: list[ir.Assign] = []
        self.processes: list[ir.Process] = []
        self._namer, self._read = namer, read
        self._shared = _shared_values(roots)
        self._named: dict[Any, ir.Ref] = {}
        self.states: dict[tuple[str, int], ir.Const] = {}
        self._purpose = "value"  # the net being driven, after which extra nets are named

    def combinational(self, signal: Signal, nodes: list[Node]) -> None:
        net = self._target(signal)
        plain = list(takewhile(lambda node: isinstance(node, Set), nodes))
        start = build.cast(self._pieces(signal, plain), net.signed)
        value = self._outcome(self.body(nodes[len(plain) :]), start, net)
        if value != net:
            self.assigns.append(ir.Assign(net, build.cast(value, net.signed)))

    def initial(self, signal: Signal) -> ir.Const:
        net = self._target(signal)
        return self._state(net, build.const(signal.init, net.width, net.signed))

    def body(self, nodes: list[Node]) -> ir.Body:
        statements: list[ir.Statement] = []
        for node in nodes:
            if isinstance(node, Branch):
                cases = [(patterns, self.body(body)) for patterns, body in node.cases]
                statements += self._switch(node.test, cases)
                continue
            net = self._target(node.signal)
            target = build.select(net, node.width, node.low)
            value = build.cast(self.bits(node.value, node.width, node.value_low), target.signed)
            if isinstance(value, ir.Const) and target == net:
                value = self._state(net, value)
            statements.append(ir.Assign(target, value))
        return tuple(statements)

    def unsigned(self, value: Value) -> ir.Expr:
        return build.cast(self.bits(value, max(1, len(value))), False)

    def bits(self, value: Any, width: int, low: int = 0) -> ir.Expr:
        """Bits `[low +: width]` of `value`, extended as far as need be, of either signedness."""
        shape = value.shape()
        if isinstance(value, Const) or not shape.width:
            return build.const(getattr(value, "value", 0) >> low if shape.width else 0, width)
        if low >= shape.width:
            sign = self.bits(value, 1, shape.width - 1) if shape.signed else build.const(0, 1)
            return build.repeat(sign, width)
        shared = id(value) in self._shared
        widens = isinstance(value, Operator) and value.operator in "+-" and not (low or shared)
        if low + width > shape.width and not widens:
            inside = self.bits(value, shape.width - low, low)
            return build.extend(build.cast(inside, shape.signed), width)
        if not shared:
            return self._operate(value, width, low)
        if id(value) not in self._named:
            whole = build.cast(self._operate(value, shape.width, 0), shape.signed)
            if isinstance(whole, ir.Const):
                return self._cut(whole, width, low)
            self._named[id(value)] = self._net(whole, _result_name(value))
        return build.select(self._named[id(value)], width, low)

    def _operate(self, value: Any, width: int, low: int) -> ir.Expr:
        if isinstance(value, Slice):
            return self.bits(value.value, width, value.start + low)
        if isinstance(value, Concat):
            parts = []
            for _, run in groupby(overlapping(value.parts, low, width), lambda p: id(p[0])):
                pieces = [self.bits(part, bits, start) for part, start, bits, _ in run]
                same_bit = all(piece.width == 1 and piece == pieces[0] for piece in pieces)
                parts += [build.repeat(pieces[0], len(pieces))] if same_bit else pieces
            return build.concat(parts)
        if isinstance(value, SwitchValue):
            return self._choice(value, width, low)
        if isinstance(value, Part):
            return self._shift(">>", value.value, _scaled(value.offset, value.stride), width, low)
        if not isinstance(value, Operator):
            return self._cut(self._read(value), width, low)

        symbol, first, last = value.operator, value.operands[0], value.operands[-1]
        signed = value.shape().signed
        if symbol in ("u", "s"):
            return self.bits(first, width, low)
        if symbol == "~":
            return build.invert(self.bits(first, width, low))
        if symbol in ("&", "|", "^"):
            left, right = self.bits(first, width, low), self.bits(last, width, low)
            return build.binary(symbol, left, right, _mostly_signed(left, right))
        if symbol in ("<<", ">>"):
            return self._shift(symbol, first, last, width, low)
        if symbol in _RESULTS and low:
            return self._cut(self._operate(value, low + width, 0), width, low, _RESULTS[symbol])
        if symbol == "*":
            left, right = (self._factor(operand, width, signed) for operand in value.operands)
            return build.multiply(left, right, width)
        if symbol in ("+", "-"):
            negation = len(value.operands) == 1
            left = build.const(0, width) if negation else self.bits(first, width)
            right = self.bits(last, width)
            if all(isinstance(o, Const) or len(o) >= width for o in value.operands):
                signed = _mostly_signed(left, right)
            return build.binary(symbol, left, right, signed)
        return self._test(symbol, first, last)

    def _test(self, symbol: str, first: Value, last: Value) -> ir.Expr:
        if symbol in _COMPARISONS:
            signed = first.shape().signed or last.shape().signed
            width = max(1, *(_bits_as(operand, signed) for operand in (first, last)))
            left, right = (build.cast(self._whole(o, width), signed) for o in (first, last))
            return build.compare(symbol, left, right)
        operand = self.unsigned(first)
        if symbol in ("b", "r|"):
            return build.compare("!=", operand, build.const(0, operand.width))
        if symbol == "r&":
            return build.compare("==", operand, build.const(-bool(len(first)), operand.width))
        if symbol != "r^":
            raise UnsupportedError(f"the operator {symbol}")
        if isinstance(operand, ir.Const):
            return build.const(operand.value.bit_count(), 1)
        return ir.Unary(1, False, "^", operand) if operand.width > 1 else operand

    def _whole(self, value: Value, width: int) -> ir.Expr:
        own = self.bits(value, max(1, len(value)))
        return build.extend(build.cast(own, value.shape().signed), width)

    def _factor(self, value: Value, width: int, signed: bool) -> ir.Expr:
        return build.cast(self.bits(value, min(width, max(1, _bits_as(value, signed)))), signed)

    def _shift(self, symbol: str, value: Value, amount: Value, width: int, low: int) -> ir.Expr:
        by = self.unsigned(amount)
        if isinstance(by, ir.Const):
            if symbol == ">>":
                return self.bits(value, width, low + by.value)
            return self.bits(value.shift_left(by.value), width, low)
        if by.width > _MOST_SHIFT_BITS:
            raise UnsupportedError(f"a shift by {by.width} bits")
        operand = self._whole(value, max(len(value), low + width))
        shifted = ir.Shift(operand.width, operand.signed, symbol, operand, by)
        return self._cut(shifted, width, low, "shifted")

    def _choice(self, value: Any, width: int, low: int) -> ir.Expr:
        options = [(patterns, self.bits(part, width, low)) for patterns, part in value.cases]
        if not options or options[-1][0] is not None:
            options.append((None, build.const(0, width)))
        signed = _mostly_signed(*(option for _, option in options))
        if len(options) == 2 and options[0][0] is not None:
            (patterns, chosen), (_, otherwise) = options
            if patterns == ("0" * len(value.test),):  # how `Mux` is spelled
                return build.mux(self.unsigned(value.test.any()), otherwise, chosen, signed)
            return build.mux(self._matches(value.test, patterns), chosen, otherwise, signed)
        result = ir.Ref(width, signed, "")
        cases = [(p, (ir.Assign(result, build.cast(option, signed)),)) for p, option in options]
        return self._outcome(self._switch(value.test, cases), build.const(0, width, signed))

    def _switch(self, test: Value, cases: Iterable[tuple[Patterns, ir.Body]]) -> ir.Body:
        """A `case` where the patterns are whole numbers, and otherwise a chain of `if`."""
        matched: list[tuple[tuple[str, ...], ir.Body]] = []
        otherwise: ir.Body = ()
        for patterns, body in cases:
            if patterns is None:
                otherwise = body
                break
            matched.append((patterns, body))
        numbers = len(test) > 1 and not any("-" in p for patterns, _ in matched for p in patterns)
        if numbers and not isinstance(subject := self.unsigned(test), ir.Const):
            return self._case(self._net(subject, "selector"), matched, otherwise)
        arms = []
        for patterns, body in matched:
            condition = self._matches(test, patterns)
            if not isinstance(condition, ir.Const):
                arms.append((condition, body))
            elif condition.value:
                otherwise = body
                break
        while arms and not arms[-1][1] and not otherwise:
            arms.pop()
        return (ir.If(tuple(arms), otherwise),) if arms else otherwise

    def _case(
        self, subject: ir.Ref, matched: list[tuple[tuple[str, ...], ir.Body]], otherwise: ir.Body
    ) -> ir.Body:
        seen: set[int] = set()
        arms = []
        for patterns, body in matched:
            fresh = [n for n in dict.fromkeys(int(p, 2) for p in patterns) if n not in seen]
            seen.update(fresh)
            if fresh and (body or otherwise):
                choices = (self._state(subject, build.const(n, subject.width)) for n in fresh)
                arms.append((tuple(choices), body))
        return (ir.Case(subject, tuple(arms), otherwise),) if arms else otherwise

    def _matches(self, test: Value, patterns: tuple[str, ...]) -> ir.Expr:
        either: ir.Expr = build.const(0, 1)
        for pattern in patterns:
            every: ir.Expr = build.const(1, 1)
            for run in re.finditer("[01]+", pattern):
                bits = build.cast(self.bits(test, len(run[0]), len(pattern) - run.end()), False)
                equal = build.compare("==", bits, build.const(int(run[0], 2), bits.width))
                every = build.binary("&", every, equal, False)
            either = build.binary("|", either, every, False)
        return either

    def _pieces(self, signal: Signal, nodes: list[Any]) -> ir.Expr:
        """The value of a signal that is assigned piece by piece, later pieces winning."""
        owners = [Set(signal, 0, len(signal), Const(signal.init, signal.shape()), 0)] * len(signal)
        for node in nodes:
            owners[node.low : node.low + node.width] = [node] * node.width
        parts, low = [], 0
        for node, run in groupby(owners):
            width = len(list(run))
            parts.append(self.bits(node.value, width, node.value_low + low - node.low))
            low += width
        return parts[0] if len(parts) == 1 else build.concat(parts)

    def _outcome(self, body: ir.Body, value: ir.Expr, net: ir.Ref | None = None) -> ir.Expr:
        """What `body` leaves in a net that held `value`; a last `case` may drive `net` itself.

        No process then writes a default and overwrites it, a glitch on which Icarus 11 can hang.
        """
        for statement in body:
            if isinstance(statement, ir.Assign):
                value = self._spliced(value, statement)
                continue
            before = self._net(value, "before") if ir.operands(value) else value
            arms = [(arm[0], self._outcome(arm[1], before)) for arm in statement.arms]
            value = self._outcome(statement.otherwise, before)
            if isinstance(statement, ir.If):
                for condition, chosen in reversed(arms):
                    value = build.mux(cast(ir.Expr, condition), chosen, value, before.signed)
                continue
            result = net if net and statement is body[-1] else self._declare(before, "choice")
            cases = tuple((cast(Any, c), (ir.Assign(result, chosen),)) for c, chosen in arms)
            case = ir.Case(statement.subject, cases, (ir.Assign(result, value),))
            self.processes.append(ir.Process(None, (case,)))
            value = result
        return value

    def _spliced(self, value: ir.Expr, assign: ir.Assign) -> ir.Expr:
        if not isinstance(assign.target, ir.Slice):
            return assign.value
        low, high = assign.target.low, assign.target.low + assign.target.width
        below = [self._cut(value, low, 0, "before")] if low else []
        above = [self._cut(value, value.width - high, high, "before")] if high < value.width else []
        return build.cast(build.concat([*below, assign.value, *above]), value.signed)

    def _target(self, signal: Signal) -> ir.Ref:
        net = self._read(signal)
        assert isinstance(net, ir.Ref)
        self._purpose = net.name
        return net

    def _cut(self, expr: ir.Expr, width: int, low: int, kind: str = "whole") -> ir.Expr:
        if isinstance(expr, ir.Const):
            return build.const(expr.value >> low, width)
        return expr if width == expr.width else build.select(self._net(expr, kind), width, low)

    def _net(self, expr: ir.Expr, kind: str) -> ir.Ref:
        """A net that carries `expr`: neither language can slice or switch on less."""
        if isinstance(expr, ir.Ref):
            return expr
        if expr not in self._named:
            self._named[expr] = net = self._declare(expr, kind)
            self.assigns.append(ir.Assign(net, expr))
        return self._named[expr]

    def _declare(self, like: ir.Expr, kind: str) -> ir.Ref:
        net = ir.Ref(like.width, like.signed, self._namer.claim(f"{self._purpose}_{kind}"))
        self.nets.append(ir.Net(net))
        return net

    def name_states(self, net: ir.Ref, names: dict[int, str]) -> None:
        for number, name in names.items():
            label = self._namer.claim(f"{net.name}_{name}").upper()
            self.states[net.name, number] = replace(build.const(number, net.width), name=label)

    def _state(self, net: ir.Ref, value: ir.Const) -> ir.Const:
        return self.states.get((net.name, value.value), value)


def _shared_values(roots: Iterable[Value]) -> set[int]:
    """The operations that are used more than once, and so are worth a net of their own."""
    uses: Counter[int] = Counter()
    pending = list(roots)
    while pending:
        value = pending.pop()
        if _is_costly(value):
            uses[id(value)] += 1
            if uses[id(value)] > 1:
                continue
        pending += (
            {id(child): child for child in children(value)}.values()
            if isinstance(value, Concat)
            else children(value)
        )
    return {key for key, count in uses.items() if count > 1}


def _is_costly(value: Any) -> bool:
    if not isinstance(value, Operator):
        return isinstance(value, Part | SwitchValue)
    return value.operator not in ("u", "s") and max(map(len, value.operands)) > 1


def _result_name(value: Any) -> str:
    if len(value) == 1:
        return "flag"
    return _RESULTS.get(value.operator, "bits") if isinstance(value, Operator) else "choice"


def _mostly_signed(*exprs: ir.Expr) -> bool:
    """The signedness that needs no casts, for an operation that works with either."""
    varying = [expr.signed for expr in exprs if not isinstance(expr, ir.Const)]
    return bool(varying) and all(varying)


def _bits_as(value: Value, signed: bool) -> int:
    return len(value) + (signed and not value.shape().signed)


def _scaled(offset: Value, stride: int) -> Value:
    if stride & stride - 1:
        return offset * stride
    return offset.shift_left(stride.bit_length() - 1)
