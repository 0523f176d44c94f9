"""VHDL-93 from the IR, which is VHDL-2008 too. The top's ports are `std_logic(_vector)`."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ..templating import render
from . import build, ir
from .layout import indent, paragraphs, separated, text
from .namer import Namer
from .vhdl_expressions import Expressions, bit_string, is_bit, type_mark

_LINE_CHARACTERS = 94
_STRING_DIGITS = 80


def to_vhdl(modules: Sequence[ir.Module], vectors: Collection[str] = ()) -> str:
    """The ports named in `vectors` stay vectors even where they are one bit wide."""
    *inner, top = modules
    wide = {net.ref.name for net in top.ports if not is_bit(net.ref) or net.ref.name in vectors}
    units = [_Unit(module, top.name, set()) for module in inner] + [_Unit(top, top.name, wide)]
    support = render("hdl/templates/support.vhd.j2", name=top.name)
    return f"{support}\n{text(paragraphs(unit.lines() for unit in units))}"


class _Unit:
    """An entity and its architecture."""

    def __init__(self, module: ir.Module, top: str, vectors: set[str]) -> None:
        self._module, self._top, self._vectors = module, top, vectors
        names = [top, *(net.ref.name for net in module.nets), *(m.name for m in module.memories)]
        self._namer = Namer([*names, *(str(state.name) for state in module.constants)])
        # VHDL-93 cannot read an output, so one that is read here gets a signal behind it.
        inner = set(ir.module_bits_read(module)) | vectors
        self._twins = {
            net.ref.name: self._namer.claim(f"{net.ref.name}_int")
            for net in module.ports
            if net.direction == "out" and (net.ref.name in inner or net.init or net.attributes)
        }
        memories = {memory.name: memory for memory in module.memories}
        self._write = Expressions(self._twins, vectors, memories)
        self._attributes: set[str] = set()

    def lines(self) -> list[str]:
        module = self._module
        inside = [net for net in module.nets if not net.direction or net.ref.name in self._twins]
        declarations = [
            [self._constant(state) for state in module.constants],
            [line for net in inside for line in self._signal(net)],
            *map(self._memory, module.memories),
        ]
        statements = [
            *map(self._instance, module.instances),
            [self._concurrent(assign) for assign in module.assigns],
            *map(self._process, module.processes),
            [self._output(net) for net in module.ports if net.ref.name in self._twins],
        ]
        ports = separated([self._port(net) for net in module.ports], ";")
        return [
            "library ieee;",
            "use ieee.std_logic_1164.all;",
            "use ieee.numeric_std.all;",
            f"use work.{self._top}_support.all;",
            "",
            f"entity {module.name} is",
            *indent(["port (", *indent(ports), ");"]),
            "end entity;",
            "",
            f"architecture rtl of {module.name} is",
            *indent(paragraphs(declarations)),
            "begin",
            *indent(paragraphs(statements)),
            "end architecture;",
        ]

    def _port(self, net: ir.Net) -> str:
        name, vector = net.ref.name, net.ref.name in self._vectors
        kind = f"std_logic_vector({net.ref.width - 1} downto 0)" if vector else _type(net.ref)
        if net.direction == "in":
            return f"{name} : in {kind}"
        # Without a default, arithmetic on this port would meet 'U' in the first delta cycle.
        zero = "'0'" if kind == "std_logic" else "(others => '0')"
        return f"{name} : out {kind} := {zero}"

    def _output(self, net: ir.Net) -> str:
        name = net.ref.name
        if name not in self._vectors:
            return f"{name} <= {self._twins[name]};"
        if is_bit(net.ref):
            return f"{name}(0) <= {self._twins[name]};"
        return f"{name} <= std_logic_vector({self._twins[name]});"

    def _constant(self, state: ir.Const) -> str:
        value = f"'{state.value}'" if is_bit(state) else bit_string(state)
        return f"constant {state.name} : {_type(state)} := {value};"

    def _signal(self, net: ir.Net) -> list[str]:
        name = self._write.name(net.ref.name)
        init = net.init or build.const(0, net.ref.width, net.ref.signed)
        declaration = f"signal {name} : {_type(net.ref)} := {self._value(init)};"
        return [declaration, *self._specify(net.attributes, name, "signal")]

    def _specify(self, attributes: Iterable[tuple[str, Any]], name: str, kind: str) -> list[str]:
        lines = []
        for attribute, value in attributes:
            if attribute not in self._attributes:
                self._attributes.add(attribute)
                lines.append(f"attribute {attribute} : string;")
            shown = value if isinstance(value, str) else str(bool(value)).lower()
            lines.append(f'attribute {attribute} of {name} : {kind} is "{shown}";')
        return lines

    def _memory(self, memory: ir.Memory) -> list[str]:
        """Words are padded to whole digits, which VHDL-93's hexadecimal needs."""
        digits = -(-memory.width // 4)
        array = self._namer.claim(f"{memory.name}_type")
        kind = "signal" if memory.writable else "constant"
        word = f"unsigned({4 * digits - 1} downto 0)"
        filled = list(memory.words)
        while filled and not filled[-1]:
            filled.pop()
        items = [hexadecimal(value, memory.width) for value in filled]
        if digits > _STRING_DIGITS:  # VHDL-2008 could take a concatenation for several words
            items = [f"unsigned'({item})" for item in items]
        if len(items) < len(memory.words):
            items.append("others => (others => '0')")
        elif len(items) == 1:
            items[0] = f"0 => {items[0]}"
        step = max(1, _LINE_CHARACTERS // (digits + 5))
        rows = [", ".join(items[first : first + step]) for first in range(0, len(items), step)]
        return [
            f"type {array} is array (0 to {len(memory.words) - 1}) of {word};",
            f"{kind} {memory.name} : {array} := (",
            *indent(separated(rows, ",")),
            ");",
            *self._specify(memory.attributes, memory.name, kind),
        ]

    def _instance(self, instance: ir.Instance) -> list[str]:
        connections = [
            f"{port.ref.name} => {self._write.natural(net)}" for port, net in instance.connections
        ]
        mapping = ["port map (", *indent(separated(connections, ",")), ");"]
        return [f"{instance.name} : entity work.{instance.module}", *indent(mapping)]

    def _process(self, process: ir.Process) -> list[str]:
        body = self._body(process.body)
        if process.clock is None:
            sensitive = sorted(map(self._write.name, ir.bits_read(process.body)))
        else:
            sensitive = [process.clock.name]
            body = [f"if rising_edge({process.clock.name}) then", *indent(body), "end if;"]
        return [f"process ({', '.join(sensitive)})", "begin", *indent(body), "end process;"]

    def _concurrent(self, assign: ir.Assign) -> str:
        value, target = assign.value, self._write.place(assign.target)
        if isinstance(value, ir.Compare):
            return f"{target} <= '1' when {self._write.condition(value)} else '0';"
        choices = ""
        while isinstance(value, ir.Mux):
            condition = self._write.condition(value.condition)
            choices += f"{self._value(value.chosen)} when {condition} else "
            value = value.otherwise
        return f"{target} <= {choices}{self._value(value)};"

    def _value(self, value: ir.Expr) -> str:
        """The right side of an assignment, where the target's type is known."""
        zero = isinstance(value, ir.Const) and not (value.value or value.name or is_bit(value))
        return "(others => '0')" if zero else self._write.natural(value)

    def _assignment(self, assign: ir.Assign) -> str:
        target, value = assign.target, assign.value
        if isinstance(target, ir.Word):
            padded = build.extend(value, -(-target.width // 4) * 4)
            return f"{self._write.place(target)} <= {self._write.number(padded)};"
        if isinstance(target, ir.Slice) and target.width > 1:
            value = build.cast(value, target.net.signed)
        return f"{self._write.place(target)} <= {self._value(value)};"

    def _body(self, body: ir.Body) -> list[str]:
        lines = []
        for statement in body:
            match statement:
                case ir.Assign():
                    lines.append(self._assignment(statement))
                case ir.If():
                    for number, (test, arm) in enumerate(statement.arms):
                        keyword = "elsif" if number else "if"
                        lines.append(f"{keyword} {self._write.condition(test)} then")
                        lines += indent(self._body(arm))
                    if statement.otherwise:
                        lines += ["else", *indent(self._body(statement.otherwise))]
                    lines.append("end if;")
                case ir.Case():
                    arms = [
                        (" | ".join(c.name or bit_string(c) for c in choices), arm)
                        for choices, arm in statement.arms
                    ]
                    lines.append(f"case {self._write.place(statement.subject)} is")
                    for label, arm in [*arms, ("others", statement.otherwise)]:
                        inner = self._body(arm) or ["null;"]
                        block = [f"when {label} =>", *indent(inner)]
                        lines += indent([f"{block[0]} {inner[0]}"] if len(inner) == 1 else block)
                    lines.append("end case;")
        return lines


def _type(expr: ir.Expr) -> str:
    return "std_logic" if is_bit(expr) else f"{type_mark(expr)}({expr.width - 1} downto 0)"


def hexadecimal(value: int, width: int) -> str:
    """A bit string of `width` bits rounded up to whole digits."""
    digits = f"{value:0{-(-width // 4)}X}"
    starts = range(0, len(digits), _STRING_DIGITS)
    return "\n      & ".join(f'x"{digits[start : start + _STRING_DIGITS]}"' for start in starts)
