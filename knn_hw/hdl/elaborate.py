"""From an Amaranth component to the IR, keeping its names and its hierarchy.

The subset: one clock domain, `sync`, on the rising edge with a synchronous reset; each signal
driven by one module in one domain; every operator but `//` and `%`; memories written a word at a
time. Anything else raises `UnsupportedError`. Logic that reaches no output is dropped.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from amaranth.hdl import Signal
from amaranth.lib import wiring

from . import build, internals, ir
from .hierarchy import Hierarchy, Scope, scope_values
from .lower import Lowering
from .namer import ModuleNames, Namer
from .statements import Node, Set, UnsupportedError, group, targets

#: Declared by the printers in the scope of a module.
_PRINTER_NAMES = ("mux", "to_logic", "low_bit", "low_bits", "parity", "word_index", "unused", "rtl")


def elaborate(component: wiring.Component, name: str) -> tuple[ir.Module, ...]:
    """The modules, each before its users and so the top last. Identical ones are shared."""
    hierarchy = Hierarchy(component, name)
    names = ModuleNames(name)
    modules: dict[ir.Module, ir.Module] = {}

    def define(scope: Scope) -> tuple[ir.Module, list[Signal]]:
        builder = _ModuleBuilder(hierarchy, scope, [define(child) for child in scope.children])
        nameless = builder.module()
        if scope is hierarchy.top:
            return replace(nameless, name=name), builder.ports
        if nameless not in modules:
            modules[nameless] = replace(nameless, name=names.claim(scope.name))
        return modules[nameless], builder.ports

    top, _ports = define(hierarchy.top)
    return *modules.values(), top


class _ModuleBuilder:
    def __init__(
        self, hierarchy: Hierarchy, scope: Scope, children: list[tuple[ir.Module, list[Signal]]]
    ) -> None:
        self._hierarchy, self._scope, self._children = hierarchy, scope, children
        self._namer = Namer([hierarchy.top.name, *_PRINTER_NAMES])
        self._borrowed = _borrowed_names(scope)
        self._comb = group(scope.comb, id)
        self._aliases = self._find_aliases()
        self._nets: dict[int, ir.Net] = {}
        self._lowering = Lowering(self._namer, self._read, scope_values(scope))

        domain = hierarchy.domain
        order = {key: i for i, key in enumerate([id(domain.clk), id(domain.rst), *scope.members])}
        crossing = scope.inputs | scope.outputs
        self.ports = [crossing[k] for k in sorted(crossing, key=lambda k: order.get(k, len(order)))]
        for signal in self.ports:
            self._declare(signal, "in" if id(signal) in scope.inputs else "out")
        for key, signal in scope.drives.items():
            if key not in self._nets and key not in self._aliases:
                self._declare(signal)

    def module(self) -> ir.Module:
        scope, lowering = self._scope, self._lowering
        instances = tuple(map(self._instance, scope.children, self._children))
        for key, nodes in self._comb.items():
            if key not in self._aliases:
                lowering.combinational(scope.drives[key], nodes)
        for key, signal in scope.outputs.items():
            if key not in self._hierarchy.driven:
                lowering.assigns.append(ir.Assign(self._nets[key].ref, _initial(signal)))
        for resets, nodes in group(scope.sync, lambda signal: not signal.reset_less).items():
            self._registers(nodes, resets)
        memories = tuple(self._memory(name, memory) for name, memory in scope.memories.items())

        nets = (*self._nets.values(), *lowering.nets)
        statements = tuple(s for process in lowering.processes for s in process.body)
        used = [*ir.expressions(statements), *(net.init for net in nets)]
        states = {expr for expr in used if isinstance(expr, ir.Const) and expr.name}
        return ir.Module(
            "",
            nets,
            tuple(state for state in lowering.states.values() if state in states),
            memories,
            instances,
            tuple(lowering.assigns),
            tuple(lowering.processes),
        )

    def _find_aliases(self) -> dict[int, Signal]:
        """Inputs of instances and memories that only copy a signal, which can go in directly."""
        return {
            key: node.value
            for key, (node, *others) in self._comb.items()
            if key in self._borrowed
            and key not in self._scope.outputs
            and not others
            and isinstance(node, Set)
            and isinstance(node.value, Signal)
            and node.value.shape() == node.signal.shape()
            and (node.width, node.value_low) == (len(node.signal), 0)
            and id(node.value) in self._hierarchy.driven
        }

    def _declare(self, signal: Signal, direction: Literal["in", "out"] | None = None) -> None:
        key, shape = id(signal), signal.shape()
        wanted = self._scope.members.get(key) or self._borrowed.get(key) or signal.name or "flag"
        ref = ir.Ref(shape.width, shape.signed, self._namer.claim(wanted))
        own = key in self._scope.drives
        self._nets[key] = ir.Net(ref, direction, attributes=tuple(signal.attrs.items()) * own)
        if own:
            self._lowering.name_states(ref, internals.state_names(signal))

    def _read(self, leaf: Any) -> ir.Expr:
        signal = self._hierarchy.resolve(leaf)
        return self._ref(signal) if id(signal) in self._hierarchy.driven else _initial(signal)

    def _ref(self, signal: Signal) -> ir.Ref:
        while id(signal) in self._aliases:
            signal = self._aliases[id(signal)]
        if id(signal) not in self._nets:
            self._declare(signal)
        return self._nets[id(signal)].ref

    def _instance(self, child: Scope, defined: tuple[ir.Module, list[Signal]]) -> ir.Instance:
        module, signals = defined
        connections = tuple(zip(module.ports, map(self._ref, signals), strict=True))
        return ir.Instance(self._namer.claim(f"{child.name}_inst"), module.name, connections)

    def _clocked(self, body: Iterable[ir.Statement]) -> None:
        if body := tuple(body):
            clock = self._ref(self._hierarchy.domain.clk)
            self._lowering.processes.append(ir.Process(clock, body))

    def _registers(self, nodes: list[Node], resets: bool) -> None:
        initial = []
        for signal in targets(nodes):
            init = self._lowering.initial(signal)
            self._nets[id(signal)] = net = replace(self._nets[id(signal)], init=init)
            initial.append(ir.Assign(net.ref, init))
        body = self._lowering.body(nodes)
        reset = self._read(self._hierarchy.domain.rst) if resets else None
        self._clocked([ir.If(((reset, tuple(initial)),), body)] if reset else body)

    def _memory(self, wanted: str, memory: internals.MemoryView) -> ir.Memory:
        name, unsigned = self._namer.claim(wanted), self._lowering.unsigned
        if not memory.words or any(len(port.enable) != 1 for port in memory.writes):
            raise UnsupportedError(f"{wanted}, a memory that is empty or written in parts")

        def word(port: internals.MemoryPort) -> ir.Word:
            if port.domain not in ("comb", "sync"):
                raise UnsupportedError(f"the clock domain {port.domain!r}")
            return ir.Word(memory.width, False, name, unsigned(port.address))

        body: list[ir.Statement] = []
        for port in memory.writes:
            body += _when(unsigned(port.enable), ir.Assign(word(port), unsigned(port.data)))
        for port in memory.reads:
            data = self._ref(port.data)
            read = ir.Assign(data, build.cast(word(port), data.signed))
            if port.domain == "comb":
                self._lowering.assigns.append(read)
                continue
            steps: list[ir.Statement] = [read]
            for write in (memory.writes[number] for number in port.transparent_for):
                same = build.compare("==", word(write).address, word(port).address)
                passed = ir.Assign(data, build.cast(unsigned(write.data), data.signed))
                steps += _when(build.binary("&", unsigned(write.enable), same, False), passed)
            body += _when(unsigned(port.enable), *steps)
            self._nets[id(port.data)] = replace(
                self._nets[id(port.data)], init=_initial(port.data), init_in_simulation_only=True
            )
        self._clocked(body)
        attributes = tuple(memory.attributes.items())
        return ir.Memory(name, memory.width, tuple(memory.words), bool(memory.writes), attributes)


def _borrowed_names(scope: Scope) -> dict[int, str]:
    """Names for the ports of a scope's instances and memories, after their owners."""
    names: dict[int, str] = {}
    for child in scope.children:
        own = {key: signal.name for key, signal in child.outputs.items()} | child.members
        names |= {key: f"{child.name}_{name}" for key, name in own.items()}
    for owner, memory in scope.memories.items():
        for kind, ports in (("read", memory.reads), ("write", memory.writes)):
            for port in ports:
                for part in ("address", "data", "enable"):
                    names[id(getattr(port, part))] = f"{owner}_{kind}_{part}"
    return names


def _initial(signal: Signal) -> ir.Const:
    return build.const(signal.init, len(signal), signal.shape().signed)


def _when(condition: ir.Expr, *body: ir.Statement) -> ir.Body:
    if isinstance(condition, ir.Const):
        return body if condition.value else ()
    return (ir.If(((condition, body),)),)
