"""SystemVerilog from the IR. Every operand has its operator's width, so no tool extends one."""

import re
from collections.abc import Iterable
from typing import Any

from . import build, ir
from .layout import indent, paragraphs, separated, text
from .namer import Namer
from .tables import literal, table_lines

_DECIMAL_BELOW = 1 << 32
_UNUSED_GROUP = 4


def to_systemverilog(modules: Iterable[ir.Module]) -> str:
    return text(paragraphs(map(_module, modules)))


def _module(module: ir.Module) -> list[str]:
    names = [net.ref.name for net in module.nets] + [memory.name for memory in module.memories]
    namer = Namer([module.name, *names, *(str(state.name) for state in module.constants)])
    ports = [_port(net) for net in module.ports]
    body = paragraphs(
        [
            [f"localparam {_type(c)} {c.name} = {_number(c)};" for c in module.constants],
            [line for net in module.nets if not net.direction for line in _declaration(net)],
            *(_memory(memory, namer) for memory in module.memories),
            *map(_instance, module.instances),
            [f"assign {_assignment(assign, '=')}" for assign in module.assigns],
            *map(_process, module.processes),
            _unused(module),
        ]
    )
    opening = [f"module {module.name} (", *indent(separated(ports, ",")), ");"]
    return [*opening, *indent(body), "endmodule"]


def _type(expr: ir.Expr) -> str:
    return "logic" + " signed" * expr.signed + f" [{expr.width - 1}:0]" * (expr.width > 1)


def _attributes(attributes: Iterable[tuple[str, Any]]) -> str:
    return "".join(
        f'(* {name} = "{value}" *) ' if isinstance(value, str) else f"(* {name} = {int(value)} *) "
        for name, value in attributes
    )


def _port(net: ir.Net) -> str:
    init = f" = {_number(net.init)}" if net.init else ""
    if net.init_in_simulation_only:
        init = f"\n`ifndef SYNTHESIS\n   {init}\n`endif\n  "
    direction = "input " if net.direction == "in" else "output"
    return f"{_attributes(net.attributes)}{direction} {_type(net.ref)} {net.ref.name}{init}"


def _declaration(net: ir.Net) -> list[str]:
    plain = f"{_attributes(net.attributes)}{_type(net.ref)} {net.ref.name}"
    if net.init is None:
        return [f"{plain};"]
    initialised = f"{plain} = {_expr(net.init)};"
    if net.init_in_simulation_only:
        return ["`ifdef SYNTHESIS", f"{plain};", "`else", initialised, "`endif"]
    return [initialised]


def _memory(memory: ir.Memory, namer: Namer) -> list[str]:
    word = f"logic [{memory.width - 1}:0]"
    declaration = f"{_attributes(memory.attributes)}{word} {memory.name} [{len(memory.words)}];"
    return [declaration, *table_lines(memory.name, memory.width, memory.words, namer)]


def _instance(instance: ir.Instance) -> list[str]:
    connections = [f".{port.ref.name}({net.name})" for port, net in instance.connections]
    return [f"{instance.module} {instance.name} (", *indent(separated(connections, ",")), ");"]


def _process(process: ir.Process) -> list[str]:
    if process.clock is None:
        return ["always_comb begin", *indent(_body(process.body, "=")), "end"]
    # `always_ff` may not share a variable with the `initial` that clears a RAM.
    keyword = "always" if _writes_memory(process.body) else "always_ff"
    opening = f"{keyword} @(posedge {process.clock.name}) begin"
    return [opening, *indent(_body(process.body, "<=")), "end"]


def _writes_memory(body: ir.Body) -> bool:
    return any(
        isinstance(statement.target, ir.Word)
        if isinstance(statement, ir.Assign)
        else any(_writes_memory(arm[1]) for arm in statement.arms)
        for statement in body
    )


def _unused(module: ir.Module) -> list[str]:
    """Bits that nothing reads, gathered under the name that tells lint it is on purpose."""
    read = ir.module_bits_read(module)
    spare = [
        _expr(build.select(net.ref, len(run[0]), net.ref.width - run.end()))
        for net in module.nets
        if net.direction != "out"
        for run in re.finditer("0+", f"{read.get(net.ref.name, 0):0{net.ref.width}b}")
    ]
    # In short groups: a simulator works a whole group out again whenever one bit changes.
    groups = [spare[first : first + _UNUSED_GROUP] for first in range(0, len(spare), _UNUSED_GROUP)]
    return [f"logic [{len(groups) - 1}:0] unused;"] * bool(groups) + [
        f"assign unused[{number}] = &{{1'b0, {', '.join(group)}}};"
        for number, group in enumerate(groups)
    ]


def _body(body: ir.Body, arrow: str) -> list[str]:
    lines = []
    for statement in body:
        match statement:
            case ir.Assign():
                lines.append(_assignment(statement, arrow))
            case ir.If():
                for number, (condition, arm) in enumerate(statement.arms):
                    lines.append(f"{'end else ' * bool(number)}if ({_expr(condition)}) begin")
                    lines += indent(_body(arm, arrow))
                if statement.otherwise:
                    lines += ["end else begin", *indent(_body(statement.otherwise, arrow))]
                lines.append("end")
            case ir.Case():
                arms = [(", ".join(map(_expr, choices)), arm) for choices, arm in statement.arms]
                lines.append(f"case ({statement.subject.name})")
                for label, arm in [*arms, ("default", statement.otherwise)]:
                    inner = _body(arm, arrow) or [";"]
                    block = [f"{label}: begin", *indent(inner), "end"]
                    lines += indent([f"{label}: {inner[0]}"] if len(inner) == 1 else block)
                lines.append("endcase")
    return lines


def _assignment(assign: ir.Assign, arrow: str) -> str:
    value = assign.value.operand if isinstance(assign.value, ir.Cast) else assign.value
    return f"{_expr(assign.target)} {arrow} {_expr(value)};"


def _number(const: ir.Const) -> str:
    width, value = const.width, const.value
    if width == 1:
        return f"1'{'s' * const.signed}b{abs(value)}"
    # The most negative number has no positive twin to negate.
    if abs(value) < min(_DECIMAL_BELOW, 1 << width - const.signed):
        return f"{'-' * (value < 0)}{width}'{'s' * const.signed}d{abs(value)}"
    bits = literal(value % (1 << width), width)
    return f"$signed({bits})" if const.signed else bits


def _expr(expr: ir.Expr) -> str:
    match expr:
        case ir.Const():
            return expr.name or _number(expr)
        case ir.Ref():
            return expr.name
        case ir.Slice():
            top = f"{expr.low + expr.width - 1}:" * (expr.width > 1)
            return f"{expr.net.name}[{top}{expr.low}]"
        case ir.Concat():
            parts = (p.operand if isinstance(p, ir.Cast) else p for p in expr.parts)
            return f"{{{', '.join(map(_expr, parts))}}}"
        case ir.Repeat():
            return f"{{{expr.width}{{{_expr(expr.bit)}}}}}"
        case ir.Extend():
            return _widened(expr.operand, expr.width)
        case ir.Cast():
            return f"${'signed' if expr.signed else 'unsigned'}({_expr(expr.operand)})"
        case ir.Unary():
            return f"{expr.operator}{_operand(expr.operand, tight=True)}"
        case ir.Binary():
            chained = isinstance(expr.left, ir.Binary) and (
                expr.left.operator == expr.operator
                or {expr.left.operator, expr.operator} == {*"+-"}
            )
            left = _expr(expr.left) if chained else _operand(expr.left)
            return f"{left} {expr.operator} {_operand(expr.right)}"
        case ir.Multiply():
            return f"{_widened(expr.left, expr.width)} * {_widened(expr.right, expr.width)}"
        case ir.Compare():
            return f"{_operand(expr.left)} {expr.operator} {_operand(expr.right)}"
        case ir.Shift():
            symbol = ">>>" if expr.signed and expr.operator == ">>" else expr.operator
            return f"{_operand(expr.operand)} {symbol} {_operand(expr.amount)}"
        case ir.Mux():
            rest = (_expr if isinstance(expr.otherwise, ir.Mux) else _operand)(expr.otherwise)
            return f"{_operand(expr.condition)} ? {_operand(expr.chosen)} : {rest}"
        case ir.Word():
            return f"{expr.memory}[{_expr(expr.address)}]"
    raise TypeError(expr)


_INFIX = ir.Binary, ir.Multiply, ir.Compare, ir.Shift, ir.Mux


def _operand(expr: ir.Expr, tight: bool = False) -> str:
    written = _expr(expr)
    bracketed = isinstance(expr, _INFIX) or written[0] in ("~-^" if tight else "-^")
    return f"({written})" if bracketed else written


def _widened(expr: ir.Expr, width: int) -> str:
    if expr.width == width or isinstance(expr, ir.Const):
        return _operand(build.extend(expr, width))
    expr = expr.operand if isinstance(expr, ir.Extend) else expr
    if isinstance(expr, (*_INFIX, ir.Unary)):
        # A bare size cast would work the operator out in the new width, and undo its wrapping.
        return f"{width}'(${'signed' if expr.signed else 'unsigned'}({_expr(expr)}))"
    return f"{width}'({_expr(expr)})"
