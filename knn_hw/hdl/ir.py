"""A circuit as modules, processes and typed expressions: what VHDL and SystemVerilog share.

Nothing is implicit. No value is zero bits wide, both sides of an assignment have one width and
sign, and so do the operands of an operator unless its class says otherwise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Expr:
    width: int
    signed: bool


@dataclass(frozen=True, slots=True)
class Const(Expr):
    value: int
    name: str | None = None  # of a state, which the module declares


@dataclass(frozen=True, slots=True)
class Ref(Expr):
    name: str


@dataclass(frozen=True, slots=True)
class Slice(Expr):
    net: Ref
    low: int


@dataclass(frozen=True, slots=True)
class Concat(Expr):
    parts: tuple[Expr, ...]  # the most significant first


@dataclass(frozen=True, slots=True)
class Repeat(Expr):
    bit: Expr


@dataclass(frozen=True, slots=True)
class Extend(Expr):
    """The same number in more bits."""

    operand: Expr


@dataclass(frozen=True, slots=True)
class Cast(Expr):
    """The same bits with the other signedness."""

    operand: Expr


@dataclass(frozen=True, slots=True)
class Unary(Expr):
    operator: Literal["~", "-", "^"]  # `^` is the parity of an operand of any width
    operand: Expr


@dataclass(frozen=True, slots=True)
class Binary(Expr):
    operator: str  # + - & | ^; sums wrap
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Multiply(Expr):
    """The low bits of a product. The operands have its sign, and at most its width."""

    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Compare(Expr):
    operator: str  # == != < <= > >=
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Shift(Expr):
    operator: str  # << >>; a signed operand keeps its sign
    operand: Expr
    amount: Expr


@dataclass(frozen=True, slots=True)
class Mux(Expr):
    condition: Expr
    chosen: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class Word(Expr):
    memory: str
    address: Expr


@dataclass(frozen=True, slots=True)
class Assign:
    target: Ref | Slice | Word
    value: Expr


@dataclass(frozen=True, slots=True)
class If:
    arms: tuple[tuple[Expr, "Body"], ...]
    otherwise: "Body" = ()


@dataclass(frozen=True, slots=True)
class Case:
    subject: Ref
    arms: tuple[tuple[tuple[Const, ...], "Body"], ...]
    otherwise: "Body"


Statement = Assign | If | Case
Body = tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Process:
    """Runs on the rising edge of `clock`; with no clock, it is a `Case` that drives one net."""

    clock: Ref | None
    body: Body


@dataclass(frozen=True, slots=True)
class Net:
    ref: Ref
    direction: Literal["in", "out"] | None = None
    #: A register's value at power-on.
    init: Const | None = None
    #: Block RAM's output register has no power-on value in hardware.
    init_in_simulation_only: bool = False
    attributes: tuple[tuple[str, Any], ...] = ()


@dataclass(frozen=True, slots=True)
class Memory:
    name: str
    width: int
    words: tuple[int, ...]
    writable: bool
    attributes: tuple[tuple[str, Any], ...]


@dataclass(frozen=True, slots=True)
class Instance:
    name: str
    module: str
    connections: tuple[tuple[Net, Ref], ...]  # the module's port, and the net here


@dataclass(frozen=True, slots=True)
class Module:
    name: str
    nets: tuple[Net, ...]
    constants: tuple[Const, ...]
    memories: tuple[Memory, ...]
    instances: tuple[Instance, ...]
    assigns: tuple[Assign, ...]
    processes: tuple[Process, ...]

    @property
    def ports(self) -> list[Net]:
        return [net for net in self.nets if net.direction]


def operands(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Concat():
            return expr.parts
        case Repeat():
            return (expr.bit,)
        case Extend() | Cast() | Unary():
            return (expr.operand,)
        case Binary() | Multiply() | Compare():
            return expr.left, expr.right
        case Shift():
            return expr.operand, expr.amount
        case Mux():
            return expr.condition, expr.chosen, expr.otherwise
        case Word():
            return (expr.address,)
    return ()


def expressions(body: Body) -> Iterator[Expr]:
    """Every expression that `body` reads, and every part of each."""
    for statement in body:
        match statement:
            case Assign():
                pending = [statement.value, *operands(statement.target)]
            case If():
                pending = [condition for condition, _ in statement.arms]
            case Case():
                pending = [statement.subject]
                pending += [choice for choices, _ in statement.arms for choice in choices]
        while pending:
            yield (expr := pending.pop())
            pending += operands(expr)
        if not isinstance(statement, Assign):
            for arm in statement.arms:
                yield from expressions(arm[1])
            yield from expressions(statement.otherwise)


def bits_read(body: Body) -> dict[str, int]:
    """For each net that `body` reads, a mask of the bits."""
    masks: dict[str, int] = {}
    for expr in expressions(body):
        if isinstance(expr, Ref | Slice):
            name, low = (expr.name, 0) if isinstance(expr, Ref) else (expr.net.name, expr.low)
            masks[name] = masks.get(name, 0) | ((1 << expr.width) - 1) << low
    return masks


def module_bits_read(module: Module) -> dict[str, int]:
    """The same for a whole module, with its clocks and the inputs of its instances."""
    wired = [process.clock for process in module.processes if process.clock] + [
        ref
        for instance in module.instances
        for port, ref in instance.connections
        if port.direction == "in"
    ]
    statements = [statement for process in module.processes for statement in process.body]
    return bits_read((*module.assigns, *statements, *(Assign(ref, ref) for ref in wired)))
