"""From the IR's modules to one flat netlist of bits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from ..devices import Device
from ..hdl import ir
from .fabric import fabric_of
from .memories import Storage
from .netlist import ONE, ZERO, Bits, Kind, Netlist, magnitude_bits


@dataclass(eq=False)
class _Wire:
    """A net, which the ports that carry it share."""

    width: int
    bits: Bits = field(default_factory=list)


@dataclass(eq=False)
class _Scope:
    module: ir.Module
    wires: dict[str, _Wire]
    memories: dict[str, Storage] = field(default_factory=dict)


_Values = dict[_Wire, Bits]


def blast(modules: tuple[ir.Module, ...], device: Device) -> Netlist:
    blaster = _Blaster(modules, device)
    blaster.run()
    return blaster.net


class _Blaster:
    def __init__(self, modules: tuple[ir.Module, ...], device: Device) -> None:
        self.device, self.fabric = device, fabric_of(device)
        self.net = Netlist()
        self.modules = {module.name: module for module in modules}
        #: What gives each wire its bits, and whether through a register.
        self.drivers: dict[_Wire, tuple[_Scope, ir.Body, bool]] = {}
        self.clocked: list[tuple[_Scope, ir.Body]] = []
        self.scopes = list(self._flatten(modules[-1], {}))

    def _flatten(self, module: ir.Module, ports: dict[str, _Wire]) -> Iterator[_Scope]:
        wires = {net.ref.name: _Wire(net.ref.width) for net in module.nets} | ports
        yield _Scope(module, wires)
        for instance in module.instances:
            joined = {port.ref.name: wires[ref.name] for port, ref in instance.connections}
            yield from self._flatten(self.modules[instance.module], joined)

    def run(self) -> None:
        net, top = self.net, self.scopes[0]
        for port in top.module.ports:
            if port.direction == "in":
                top.wires[port.ref.name].bits = net.nodes(Kind.SOURCE, port.ref.width)
        for scope in self.scopes:
            self._collect(scope)
        for wire in self.drivers:
            self._settle(wire)
        for scope, body in self.clocked:
            first_own = len(net.kinds)
            for wire, bits in self._execute(scope, body, {}, ONE).items():
                for register, data in zip(wire.bits, bits, strict=True):
                    net.inputs[register] = net.register_inputs(data, register, first_own)
        outputs = (port for port in top.module.ports if port.direction == "out")
        net.outputs = [bit for port in outputs for bit in top.wires[port.ref.name].bits]

    def _collect(self, scope: _Scope) -> None:
        """A plain register is built from its input like logic, so that equal ones merge."""
        module = scope.module
        scope.memories = {m.name: Storage(self.net, m, self.fabric) for m in module.memories}
        for process in (*(ir.Process(None, (a,)) for a in module.assigns), *module.processes):
            assignments = Counter(_targets(process.body))
            if process.clock is None:
                self.drivers[scope.wires[next(iter(assignments))]] = scope, process.body, False
                continue
            rest = []
            for statement in process.body:
                match statement:
                    case ir.Assign(target=ir.Ref(name=name)) if assignments[name] == 1:
                        self.drivers[scope.wires[name]] = scope, (statement,), True
                    case _:
                        rest.append(statement)
            self._clock_later(scope, tuple(rest))

    def _clock_later(self, scope: _Scope, body: ir.Body) -> None:
        for wire in map(scope.wires.__getitem__, _targets(body)):
            wire.bits = wire.bits or self.net.nodes(Kind.FF, wire.width)
        self.clocked.append((scope, body))

    def _settle(self, root: _Wire) -> None:
        """Depth first, with a stack of its own: an adder graph is deeper than Python's."""
        stack, entered = [root], set()
        while stack:
            wire = stack.pop()
            if wire.bits:
                continue
            scope, body, clocked = self.drivers[wire]
            reads = (scope.wires[name] for name in ir.bits_read(body))
            waiting = [read for read in reads if not read.bits and (clocked or read is not wire)]
            if not waiting:
                wire.bits = [ZERO] * wire.width
                bits = self._execute(scope, body, {}, ONE)[wire]
                wire.bits = list(map(self.net.delayed, bits)) if clocked else bits
            elif clocked and wire in entered:  # it feeds itself
                self._clock_later(scope, body)
            else:
                entered.add(wire)
                stack += [wire, *waiting]

    def _execute(self, scope: _Scope, body: ir.Body, before: _Values, active: int) -> _Values:
        """What `body` assigns. A wire that `before` lacks still has its own bits."""
        values: _Values = {}
        for statement in body:
            if not isinstance(statement, ir.Assign):
                values |= self._branch(scope, statement, before | values)
                continue
            target, bits = statement.target, self._value(scope, statement.value)
            if isinstance(target, ir.Word):
                scope.memories[target.memory].write(
                    self._value(scope, target.address), bits, active
                )
            elif isinstance(target, ir.Ref):
                values[scope.wires[target.name]] = bits
            else:
                wire = scope.wires[target.net.name]
                old = values.get(wire) or before.get(wire) or wire.bits
                values[wire] = old[: target.low] + bits + old[target.low + target.width :]
        return values

    def _branch(self, scope: _Scope, statement: ir.If | ir.Case, before: _Values) -> _Values:
        net = self.net
        if isinstance(statement, ir.If):
            arms = [(self._value(scope, test)[0], body) for test, body in statement.arms]
        else:
            subject = self._value(scope, statement.subject)
            arms = [
                (net.any([self._equal(subject, self._value(scope, c)) for c in choices]), body)
                for choices, body in statement.arms
            ]
        rest = self._execute(scope, statement.otherwise, before, ONE)
        outcomes = [self._execute(scope, body, before, condition) for condition, body in arms]
        merged = {}
        for wire in dict.fromkeys(wire for values in (rest, *outcomes) for wire in values):
            old = before.get(wire, wire.bits)
            default, options = rest.get(wire, old), [values.get(wire, old) for values in outcomes]
            if isinstance(statement, ir.Case) and 2 * len(arms) >= 1 << len(subject):
                # Mostly full: a table, which is a tree of multiplexers on the subject's bits.
                table = [default] * (1 << len(subject))
                for (choices, _), option in zip(statement.arms, options, strict=True):
                    for choice in choices:
                        table[choice.value] = option
                merged[wire] = net.select(subject, table)
                continue
            for (condition, _), option in zip(arms[::-1], options[::-1], strict=True):
                default = net.choose(condition, option, default)
            merged[wire] = default
        return merged

    def _equal(self, a: Bits, b: Bits) -> int:
        return self.net.invert(self.net.any(list(map(self.net.xor, a, b))))

    def _add(self, a: Bits, b: Bits, subtract: bool) -> Bits:
        return self.net.add(a, b, subtract=subtract, inverters=self.fabric.plain_cells)

    def _value(self, scope: _Scope, expr: ir.Expr) -> Bits:
        net = self.net
        match expr:
            case ir.Ref():
                return scope.wires[expr.name].bits
            case ir.Slice():
                return scope.wires[expr.net.name].bits[expr.low : expr.low + expr.width]
            case ir.Const():
                return [expr.value >> position & 1 for position in range(expr.width)]
        operands = [self._value(scope, operand) for operand in ir.operands(expr)]
        a, b = operands[0], operands[-1]
        match expr:
            case ir.Concat():
                return [bit for part in reversed(operands) for bit in part]
            case ir.Repeat():
                return a * expr.width
            case ir.Extend():
                return _extended(a, expr.width, expr.signed)
            case ir.Mux():
                return net.choose(a[0], operands[1], b)
            case ir.Binary(operator="+" | "-"):
                return self._add(a, b, expr.operator == "-")
            case ir.Binary():
                gate = {"&": net.both, "|": net.either, "^": net.xor}[expr.operator]
                return list(map(gate, a, b))
            case ir.Unary(operator="~"):
                return list(map(net.invert, a))
            case ir.Unary(operator="-"):
                return self._add([ZERO] * expr.width, a, True)
            case ir.Unary():
                return [reduce(net.xor, a)]
            case ir.Compare(operator="==" | "!="):
                return [net.xor(self._equal(a, b), expr.operator == "!=")]
            case ir.Compare():
                a, b = (_extended(x, len(x) + 1, expr.left.signed) for x in (a, b))
                return self._add(a, b, True)[-1:]
            case ir.Shift():
                fill = a[-1] if expr.signed else ZERO
                for position, bit in enumerate(b):
                    by = min(1 << position, len(a))
                    down, up = a[by:] + [fill] * by, [ZERO] * by + a[: len(a) - by]
                    a = net.choose(bit, down if expr.operator == ">>" else up, a)
                return a
            case ir.Multiply():
                return self._multiply(a, b, expr.width, expr.signed)
            case ir.Word():
                return scope.memories[expr.memory].read(a)
        return a

    def _multiply(self, a: Bits, b: Bits, width: int, signed: bool) -> Bits:
        net, (wide_bits, narrow_bits) = self.net, self.device.dsp_bits
        narrow, wide = sorted((a, b), key=magnitude_bits)
        product_bits = min(width, magnitude_bits(a) + magnitude_bits(b))
        if self.device.dsp and product_bits >= self.fabric.least_dsp_product:
            blocks = -(-magnitude_bits(wide) // wide_bits) * -(
                -magnitude_bits(narrow) // narrow_bits
            )
            return net.block(Kind.DSP, blocks, a + b, width)
        total, wide = [ZERO] * width, _extended(wide, width, signed)
        for position, bit in enumerate(narrow):
            row = [ZERO] * position + [net.both(bit, x) for x in wide[: width - position]]
            total = self._add(total, row, False)
        return total


def _extended(bits: Bits, width: int, signed: bool) -> Bits:
    return bits + [bits[-1] if signed else ZERO] * (width - len(bits))


def _targets(body: ir.Body) -> Iterator[str]:
    for statement in body:
        if not isinstance(statement, ir.Assign):
            for inner in (*(arm[1] for arm in statement.arms), statement.otherwise):
                yield from _targets(inner)
        elif not isinstance(target := statement.target, ir.Word):
            yield target.name if isinstance(target, ir.Ref) else target.net.name
