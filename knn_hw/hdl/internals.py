"""Every use of Amaranth's private interfaces, so that a new release touches this file alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from amaranth.hdl import Const, Fragment, MemoryData, Shape, Signal, Value
from amaranth.hdl._ast import Assign, Concat, Operator, Part, Slice, Switch, SwitchValue
from amaranth.hdl._ir import PortDirection
from amaranth.hdl._mem import MemoryInstance
from amaranth.lib import wiring

__all__ = [
    "Assign",
    "Concat",
    "MemoryInstance",
    "Operator",
    "Part",
    "Slice",
    "Switch",
    "SwitchValue",
]


@dataclass(frozen=True, eq=False)
class MemoryPort:
    domain: str
    address: Value
    data: Value
    enable: Value
    transparent_for: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class MemoryView:
    width: int
    words: list[int]
    attributes: dict[str, Any]
    reads: list[MemoryPort]
    writes: list[MemoryPort]


def view_memory(memory: Any) -> MemoryView:
    width = Shape.cast(memory._data.shape).width
    mask = (1 << width) - 1
    return MemoryView(
        width,
        [word & mask for word in memory._data.init._raw],
        dict(memory._attrs),
        [
            MemoryPort(port._domain, port._addr, port._data, port._en, port._transparent_for)
            for port in memory._read_ports
        ],
        [
            MemoryPort(port._domain, port._addr, port._data, port._en)
            for port in memory._write_ports
        ],
    )


def shrink_memory(memory: Any, attributes: dict[str, Any]) -> None:
    """Make `memory` a two-word stand-in with the same ports, and add `attributes` to it."""
    memory._data = MemoryData(shape=Shape.cast(memory._data.shape), depth=2, init=())
    memory._attrs = dict(memory._attrs) | attributes
    for port in [*memory._read_ports, *memory._write_ports]:
        if not len(port._addr):
            port._addr = Const(0, 1)


def fragments(root: Fragment) -> Iterator[Fragment]:
    yield root
    for child, _name, _place in root.subfragments:
        yield from fragments(child)


def port_signals(component: Any) -> Iterator[tuple[str, Signal, bool]]:
    """Name, signal and whether it is an input, for each port of a component that has bits."""
    for path, member, value in component.signature.flatten(component):
        signal = Value.cast(value)
        if isinstance(signal, Signal) and len(signal):
            yield "_".join(map(str, path)), signal, member.flow == wiring.In


def lowering_ports(component: wiring.Component) -> dict[str, tuple[Signal, PortDirection]]:
    return {
        name: (signal, PortDirection.Input if is_input else PortDirection.Output)
        for name, signal, is_input in port_signals(component)
    }


def member_names(fragment: Fragment) -> dict[int, str]:
    """The port names, by the `id` of their signals, of the component behind `fragment`."""
    components = (origin for origin in fragment.origins or () if hasattr(origin, "signature"))
    return {
        id(signal): name
        for component in islice(components, 1)
        for name, signal, _is_input in port_signals(component)
    } or {
        # The FIFOs of Amaranth's library keep their ports as plain attributes.
        id(value): name
        for origin in islice(fragment.origins or (), 1)
        for name, value in vars(origin).items()
        if isinstance(value, Signal)
    }


def state_names(signal: Signal) -> dict[int, str]:
    """The states by number, if `signal` is the register of an `FSM`."""
    names: dict[int, str] = {}
    if signal.name.endswith("_state") and callable(signal.decoder):
        with suppress(KeyError):
            for number in range(1 << len(signal)):
                names[number] = signal.decoder(number).rpartition("/")[0]
    return names


def keep_ports(root: Fragment) -> None:
    """Give the ports of submodules wires of their own in Amaranth's netlist.

    A port that only copies other bits would be replaced by them, and lose its name. Under a
    condition that always holds it stays, and Yosys drops the condition afterwards.
    """
    ports = {key for fragment in list(fragments(root))[1:] for key in member_names(fragment)}
    for fragment in fragments(root):
        statements = fragment.statements.get("comb", [])
        for position, statement in enumerate(statements):
            if isinstance(statement, Assign) and ports & set(map(id, statement.lhs._lhs_signals())):
                statements[position] = always = Switch(Const(1), [(1, [statement], None)])
                always._MustUse__used = True
