"""Types, literals and variables, with the limits that real PLC compilers set."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from .tokens import Tokens

#: Each elementary type with its initial value. TIME counts nanoseconds.
ELEMENTARY = {"BOOL": False, "DINT": 0, "LREAL": 0.0, "TIME": 0, "STRING": b""}
_ARRAY_ITEMS = 65_535
_STRING_BYTES = 80


@dataclass(frozen=True)
class Array:
    item: str
    length: int
    name: str | None = None  # only arrays of a named type can be assigned whole


Type = str | Array  # a string names an elementary type or a unit


@dataclass(frozen=True)
class Variable:
    section: str  # VAR_INPUT, VAR_OUTPUT, VAR or CONSTANT
    type: Type
    initial: Any  # None for an instance of a unit


@dataclass
class Unit:
    """A FUNCTION, a FUNCTION_BLOCK or a TYPE: a structure of `variables`, or an `array`."""

    kind: str
    variables: dict[str, Variable] = field(default_factory=dict)
    array: Array | None = None

    @property
    def inputs(self) -> dict[str, Variable]:
        return {name: v for name, v in self.variables.items() if v.section == "VAR_INPUT"}


def literal(tokens: Tokens) -> tuple[Any, str]:
    """The next literal's value and type."""
    sign = -1 if tokens.accept("-") else 1
    kind, text = tokens.kind, tokens.take()
    if kind == "real" and (float(text) == 0 or 1e-38 <= float(text) <= 1e38):
        return sign * float(text), "LREAL"
    if kind == "integer" and int(text) < 2**31:
        return sign * int(text), "DINT"
    if kind == "time":
        return sign * int(Decimal(text[2:-2]) * 10**6), "TIME"
    if sign > 0 and text in ("TRUE", "FALSE"):
        return text == "TRUE", "BOOL"
    if sign > 0 and kind == "string":
        data = re.sub(rb"\$(..)", lambda match: bytes([int(match[1], 16)]), text[1:-1].encode())
        if len(data) <= _STRING_BYTES:
            return data, "STRING"
    tokens.fail(f"{text} is not a literal that every PLC takes")


def declare(tokens: Tokens, unit: Unit, section: str, end: str, units: dict[str, Unit]) -> None:
    """Read declarations into `unit`, up to and including the keyword `end`."""
    while not tokens.accept(end):
        name = tokens.take("name")
        if name in unit.variables or name in units or name in ELEMENTARY:
            tokens.fail(f"{name} is declared twice")
        tokens.expect(":")
        type = _type(tokens, units)
        unit.variables[name] = Variable(section, type, _initial(tokens, type))
        tokens.expect(";")


def _type(tokens: Tokens, units: dict[str, Unit]) -> Type:
    if not tokens.accept("ARRAY"):
        name = tokens.take("name")
        if name not in ELEMENTARY and (name not in units or units[name].kind == "FUNCTION"):
            tokens.fail(f"unknown type {name}")
        return name if name in ELEMENTARY else units[name].array or name
    return array_type(tokens)


def array_type(tokens: Tokens, name: str | None = None) -> Array:
    """What follows the keyword ARRAY."""
    tokens.expect("[", "0", "..")
    length = int(tokens.take("integer")) + 1
    tokens.expect("]", "OF")
    if length > _ARRAY_ITEMS or tokens.text not in ELEMENTARY:
        tokens.fail(f"an array holds at most {_ARRAY_ITEMS:,} items of an elementary type")
    return Array(tokens.take(), length, name)


def _initial(tokens: Tokens, type: Type) -> Any:
    given = tokens.accept(":=")
    if not isinstance(type, Array):
        return _typed_literal(tokens, type) if given else ELEMENTARY.get(type)
    if not given:
        return [ELEMENTARY[type.item]] * type.length
    tokens.expect("[")
    items = [_typed_literal(tokens, type.item)]
    while tokens.accept(","):
        items.append(_typed_literal(tokens, type.item))
    if len(items) != type.length:
        tokens.fail(f"{len(items)} values for an array of {type.length}")
    tokens.expect("]")
    return items


def _typed_literal(tokens: Tokens, type: str) -> Any:
    value, found = literal(tokens)
    if found != type:
        tokens.fail(f"expected {type}, not {found}")
    return value
