"""Amaranth's statements, reduced to assignments to bits of one signal under switches."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from amaranth.hdl import Signal, Value

from .internals import Assign, Concat, Operator, Part, Slice, Switch, SwitchValue

Patterns = tuple[str, ...] | None  # such as "1-0", the top bit first; None matches anything


class UnsupportedError(NotImplementedError):
    """The circuit uses a part of Amaranth that the VHDL and SystemVerilog printers lack."""


@dataclass(frozen=True, eq=False, slots=True)
class Set:
    """`signal[low +: width]` takes the bits of `value` from `value_low` up."""

    signal: Signal
    low: int
    width: int
    value: Value
    value_low: int


@dataclass(frozen=True, eq=False, slots=True)
class Branch:
    test: Value
    cases: list[tuple[Patterns, list["Node"]]]


Node = Set | Branch


def flatten(statements: Iterable[Any]) -> list[Node]:
    nodes: list[Node] = []
    for statement in statements:
        if isinstance(statement, Assign):
            nodes += _sets(statement.lhs, 0, len(statement.lhs), statement.rhs, 0)
        elif isinstance(statement, Switch):
            cases = [(patterns, flatten(body)) for patterns, body, _place in statement.cases]
            nodes.append(Branch(statement.test, cases))
        else:
            raise UnsupportedError(f"the statement {type(statement).__name__}")
    return nodes


def _sets(target: Any, low: int, width: int, value: Value, value_low: int) -> list[Node]:
    width = min(width, len(target) - low)
    if width <= 0:
        return []
    if isinstance(target, Signal):
        return [Set(target, low, width, value, value_low)]
    if isinstance(target, Slice):
        return _sets(target.value, target.start + low, width, value, value_low)
    if isinstance(target, Operator) and target.operator in ("u", "s"):
        return _sets(target.operands[0], low, width, value, value_low)
    if isinstance(target, Concat):
        return [
            node
            for part, part_low, part_width, done in overlapping(target.parts, low, width)
            for node in _sets(part, part_low, part_width, value, value_low + done)
        ]
    cases: list[tuple[Patterns, list[Node]]]
    if isinstance(target, SwitchValue):
        cases = [(p, _sets(part, low, width, value, value_low)) for p, part in target.cases]
        return [Branch(target.test, cases)]
    if isinstance(target, Part):
        bits = len(target.offset)
        starts = range(0, min(len(target.value), target.stride << bits), target.stride)
        cases = [
            (
                (f"{number:0{bits}b}"[:bits],),
                _sets(target.value, start + low, width, value, value_low),
            )
            for number, start in enumerate(starts)
        ]
        return [Branch(target.offset, cases)]
    raise UnsupportedError(f"an assignment to {type(target).__name__}")


def overlapping(
    parts: Iterable[Value], low: int, width: int
) -> Iterator[tuple[Any, int, int, int]]:
    """The parts under bits `[low +: width]` of their `Cat`: part, low, width, bits before it."""
    start = 0
    for part in parts:
        first, start = start, start + len(part)
        begin, end = max(low, first), min(low + width, start)
        if begin < end:
            yield part, begin - first, end - begin, begin - low


def group(nodes: list[Node], key: Callable[[Signal], Any]) -> dict[Any, list[Node]]:
    """The statements that drive each group of signals; a key of None drops the signal."""
    groups: dict[Any, list[Node]] = {}
    for node in nodes:
        if isinstance(node, Set):
            groups.setdefault(key(node.signal), []).append(node)
            continue
        cases = [(patterns, group(body, key)) for patterns, body in node.cases]
        for name in {name: None for _, bodies in cases for name in bodies}:
            own = [(patterns, bodies.get(name, [])) for patterns, bodies in cases]
            groups.setdefault(name, []).append(Branch(node.test, own))
    groups.pop(None, None)
    return groups


def walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Branch):
            for _patterns, body in node.cases:
                yield from walk(body)


def values(nodes: list[Node]) -> Iterator[Value]:
    """What `nodes` read."""
    return (node.value if isinstance(node, Set) else node.test for node in walk(nodes))


def targets(nodes: list[Node]) -> list[Signal]:
    found = {id(node.signal): node.signal for node in walk(nodes) if isinstance(node, Set)}
    return list(found.values())


def children(value: Any) -> Iterable[Value]:
    if isinstance(value, Operator):
        return value.operands
    if isinstance(value, Slice):
        return (value.value,)
    if isinstance(value, Concat):
        return value.parts
    if isinstance(value, Part):
        return value.value, value.offset
    if isinstance(value, SwitchValue):
        return value.test, *(part for _patterns, part in value.cases)
    return ()
