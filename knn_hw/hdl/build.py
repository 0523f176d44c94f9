"""Constructors of IR expressions that fold what is constant or redundant."""

import operator
from collections.abc import Sequence

from . import ir

_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def const(value: int, width: int, signed: bool = False) -> ir.Const:
    value &= (1 << width) - 1
    return ir.Const(width, signed, value - (value >> width - 1 << width if signed else 0))


def cast(expr: ir.Expr, signed: bool) -> ir.Expr:
    match expr:
        case _ if expr.signed == signed:
            return expr
        case ir.Const():
            return const(expr.value, expr.width, signed)
        case ir.Cast():
            return expr.operand
    return ir.Cast(expr.width, signed, expr)


def extend(expr: ir.Expr, width: int) -> ir.Expr:
    match expr:
        case _ if expr.width == width:
            return expr
        case ir.Const():
            return const(expr.value, width, expr.signed)
        case ir.Extend():
            expr = expr.operand
    return ir.Extend(width, expr.signed, expr)


def select(net: ir.Ref, width: int, low: int) -> ir.Ref | ir.Slice:
    return net if width == net.width else ir.Slice(width, False, net, low)


def repeat(bit: ir.Expr, count: int) -> ir.Expr:
    if isinstance(bit, ir.Const):
        return const(-abs(bit.value), count)
    return bit if count == 1 else ir.Repeat(count, False, cast(bit, False))


def concat(low_first: Sequence[ir.Expr]) -> ir.Expr:
    parts: list[ir.Expr] = []
    for whole in low_first:
        for part in reversed(whole.parts) if isinstance(whole, ir.Concat) else [whole]:
            part, below = cast(part, False), parts[-1] if parts else None
            if isinstance(part, ir.Const) and isinstance(below, ir.Const):
                parts[-1] = const(part.value << below.width | below.value, part.width + below.width)
            elif (
                isinstance(part, ir.Slice)
                and isinstance(below, ir.Slice)
                and (part.net, part.low) == (below.net, below.low + below.width)
            ):
                parts[-1] = cast(select(part.net, part.width + below.width, below.low), False)
            else:
                parts.append(part)
    if len(parts) == 1:
        return parts[0]
    return ir.Concat(sum(part.width for part in parts), False, tuple(reversed(parts)))


def invert(expr: ir.Expr) -> ir.Expr:
    if isinstance(expr, ir.Const):
        return const(~expr.value, expr.width, expr.signed)
    if isinstance(expr, ir.Unary) and expr.operator == "~":
        return expr.operand
    return ir.Unary(expr.width, expr.signed, "~", expr)


def binary(symbol: str, left: ir.Expr, right: ir.Expr, signed: bool) -> ir.Expr:
    left, right = cast(left, signed), cast(right, signed)
    if isinstance(left, ir.Const) and symbol != "-":
        left, right = right, left
    if isinstance(right, ir.Const):
        if isinstance(left, ir.Const):
            return const(_ARITHMETIC[symbol](left.value, right.value), left.width, signed)
        if right.value == 0:
            return right if symbol == "&" else left
        if symbol in "&|" and right == const(-1, right.width, signed):
            return left if symbol == "&" else right
    if symbol == "-" and isinstance(left, ir.Const) and left.value == 0:
        return ir.Unary(right.width, signed, "-", right)
    return ir.Binary(left.width, signed, symbol, left, right)


def multiply(left: ir.Expr, right: ir.Expr, width: int) -> ir.Expr:
    if isinstance(left, ir.Const):
        left, right = right, left
    if isinstance(right, ir.Const) and (isinstance(left, ir.Const) or right.value == 0):
        return const(getattr(left, "value", 0) * right.value, width, left.signed)
    return ir.Multiply(width, left.signed, left, right)


def compare(symbol: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """A comparison, or a constant where the operands' ranges decide it, which lint would flag."""
    (least, most), (other_least, other_most) = _range(left), _range(right)
    if symbol in _ORDER:
        verdict = _ORDER[symbol](least, other_most)
        if verdict == _ORDER[symbol](most, other_least):
            return const(verdict, 1)
    elif most < other_least or other_most < least:
        return const(symbol == "!=", 1)
    elif least == most == other_least == other_most:
        return const(symbol == "==", 1)
    elif left.width == 1 and isinstance(right, ir.Const):
        bit = cast(left, False)
        return bit if (symbol == "==") == bool(right.value) else invert(bit)
    return ir.Compare(1, False, symbol, left, right)


def mux(condition: ir.Expr, chosen: ir.Expr, otherwise: ir.Expr, signed: bool) -> ir.Expr:
    if isinstance(condition, ir.Const):
        return chosen if condition.value else otherwise
    chosen, otherwise = cast(chosen, signed), cast(otherwise, signed)
    if chosen == otherwise:
        return chosen
    if (chosen, otherwise) == (const(1, 1), const(0, 1)):
        return condition
    return ir.Mux(chosen.width, signed, condition, chosen, otherwise)


def _range(expr: ir.Expr) -> tuple[int, int]:
    match expr:
        case ir.Const():
            return expr.value, expr.value
        case ir.Extend():
            return _range(expr.operand)
        case ir.Cast(operand=ir.Extend(signed=False)):
            return _range(expr.operand)
    least = -(1 << expr.width - 1) if expr.signed else 0
    return least, least + (1 << expr.width) - 1
