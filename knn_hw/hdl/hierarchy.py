"""The modules of an Amaranth component, and the signals that cross their borders."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from amaranth.hdl import ClockDomain, ClockSignal, Const, Fragment, ResetSignal, Signal, Value
from amaranth.lib import wiring

from . import internals
from .statements import Node, UnsupportedError, children, flatten, group, targets, values

#: Signals cannot be compared or hashed, so a set of them is a dictionary by `id`.
Signals = dict[int, Signal]


@dataclass(eq=False)
class Scope:
    """One fragment, which becomes one module."""

    name: str
    members: dict[int, str]  # the names of the ports that its component declares
    comb: list[Node]
    sync: list[Node]
    memories: dict[str, internals.MemoryView] = field(default_factory=dict)
    children: list["Scope"] = field(default_factory=list)
    drives: Signals = field(default_factory=dict)
    reads: Signals = field(default_factory=dict)
    inputs: Signals = field(default_factory=dict)
    outputs: Signals = field(default_factory=dict)

    def walk(self) -> Iterator["Scope"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Hierarchy:
    """The scopes of a component, cut down to what is live, each with the signals that cross it."""

    def __init__(self, component: wiring.Component, name: str) -> None:
        fragment = Fragment.get(component, None)
        self.domain = fragment.domains.get("sync") or ClockDomain("sync")
        if self.domain.clk_edge != "pos" or self.domain.async_reset or self.domain.rst is None:
            raise UnsupportedError("a clock domain other than rising edge with synchronous reset")
        self.top = self._scope(fragment, name)
        ports = list(internals.port_signals(component))
        self.top.members = {id(signal): member for member, signal, _ in ports}
        self.top.inputs = {id(signal): signal for _, signal, is_input in ports if is_input}
        self.top.outputs = {id(signal): signal for _, signal, is_input in ports if not is_input}
        if "sync" not in fragment.domains and any(map(_is_clocked, self.top.walk())):
            clocking = {id(signal): signal for signal in (self.domain.clk, self.domain.rst)}
            self.top.inputs = clocking | self.top.inputs

        self._prune(self._live())
        self.driven = {key for scope in self.top.walk() for key in scope.drives}
        self.driven.update(self.top.inputs)
        self._find_inputs(self.top)
        self._find_outputs(self.top)

    def resolve(self, leaf: Any) -> Signal:
        if isinstance(leaf, Signal):
            return leaf
        if isinstance(leaf, ClockSignal | ResetSignal) and leaf.domain == "sync":
            return self.domain.clk if isinstance(leaf, ClockSignal) else self.domain.rst
        raise UnsupportedError(f"the value {leaf!r}")

    def _scope(self, fragment: Fragment, name: str) -> Scope:
        if other := set(fragment.statements) - {"comb", "sync"}:
            raise UnsupportedError(f"the clock domain {other.pop()!r}")
        comb, sync = (flatten(fragment.statements.get(domain, ())) for domain in ("comb", "sync"))
        scope = Scope(name, internals.member_names(fragment), comb, sync)
        for number, (child, child_name, _place) in enumerate(fragment.subfragments):
            child_name = child_name or f"unit{number}"
            if isinstance(child, internals.MemoryInstance):
                scope.memories[child_name] = internals.view_memory(child)
            elif type(child) is Fragment and not child.domains:
                scope.children.append(self._scope(child, child_name))
            else:
                raise UnsupportedError(f"{child_name}, a primitive or a clock domain of its own")
        return scope

    def _live(self) -> set[int]:
        sources: dict[int, Iterable[Value]] = {}

        def add(signal: Signal, reads: Iterable[Value]) -> None:
            if sources.setdefault(id(signal), reads) is not reads:
                raise UnsupportedError(f"{signal.name}, driven from two modules or domains")

        for scope in self.top.walk():
            for nodes, clocked in ((scope.comb, False), (scope.sync, True)):
                groups = group(nodes, id)
                for signal in targets(nodes):
                    reset = [self.domain.rst] * (clocked and not signal.reset_less)
                    add(signal, [*values(groups[id(signal)]), *reset])
            for memory in scope.memories.values():
                for port in memory.reads if memory.width else ():
                    add(port.data, _port_values(replace(memory, reads=[port])))

        seen: set[int] = set()
        pending: list[Value] = list(self.top.outputs.values())
        while pending:
            for signal in self._signals([pending.pop()], seen):
                pending += sources.get(id(signal), ())
        return seen

    def _signals(self, roots: Iterable[Value], seen: set[int]) -> Iterator[Signal]:
        """The signals under `roots` that are not in `seen`, to which all that is met is added."""
        pending = list(roots)[::-1]
        while pending:
            value = pending.pop()
            if isinstance(value, ClockSignal | ResetSignal):
                value = self.resolve(value)
            if id(value) in seen or isinstance(value, Const) or not len(value):
                continue
            seen.add(id(value))
            if isinstance(value, Signal):
                yield value
            else:
                pending += list(children(value))[::-1]

    def _prune(self, live: set[int]) -> None:
        for scope in self.top.walk():
            scope.comb, scope.sync = (
                group(nodes, lambda signal: id(signal) in live or None).get(True, [])
                for nodes in (scope.comb, scope.sync)
            )
            scope.memories = {
                name: replace(memory, reads=reads)
                for name, memory in scope.memories.items()
                if (reads := [port for port in memory.reads if id(port.data) in live])
            }
            registers = targets(scope.sync)
            driven = [*targets(scope.comb), *registers]
            driven += [port.data for memory in scope.memories.values() for port in memory.reads]
            scope.drives = {id(signal): signal for signal in driven}
            roots = [self.domain.clk] * _is_clocked(scope)
            roots += [self.domain.rst] * any(not signal.reset_less for signal in registers)
            scope.reads = {id(s): s for s in self._signals([*roots, *scope_values(scope)], set())}

    def _find_inputs(self, scope: Scope) -> set[int]:
        """Sets `inputs` from `scope` down, and returns what is driven there."""
        inside, wanted = set(scope.drives), dict(scope.reads)
        for child in scope.children:
            inside |= self._find_inputs(child)
            wanted |= child.inputs
        if scope is not self.top:
            scope.inputs = {
                key: signal
                for key, signal in wanted.items()
                if key in self.driven and key not in inside
            }
        return inside

    def _find_outputs(self, scope: Scope) -> None:
        wanted = scope.outputs | scope.reads
        for child in scope.children:
            wanted |= child.inputs
        for child in scope.children:
            driven = (key for below in child.walk() for key in below.drives)
            child.outputs = {key: wanted[key] for key in driven if key in wanted}
            self._find_outputs(child)
        scope.children = [child for child in scope.children if child.outputs]


def scope_values(scope: Scope) -> list[Value]:
    """Everything that a scope's own logic reads."""
    ports = [value for memory in scope.memories.values() for value in _port_values(memory)]
    return [*values(scope.comb), *values(scope.sync), *ports]


def _port_values(memory: internals.MemoryView) -> list[Value]:
    reads = [value for port in memory.reads for value in (port.address, port.enable)]
    return reads + [value for p in memory.writes for value in (p.address, p.data, p.enable)]


def _is_clocked(scope: Scope) -> bool:
    ports = (port for memory in scope.memories.values() for port in memory.reads + memory.writes)
    return bool(scope.sync) or any(port.domain != "comb" for port in ports)
