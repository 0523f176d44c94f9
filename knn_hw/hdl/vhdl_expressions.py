"""The IR's expressions in VHDL-93, which has three types where the IR has one.

`number` writes an `unsigned` or a `signed`, `bit` a `std_logic` and `condition` a `boolean`.
"""

from collections.abc import Collection, Mapping

from . import build, ir

_WORDS = {"&": "and", "|": "or", "^": "xor", "==": "=", "!=": "/="}
_INTEGERS_BELOW = 1 << 31
_INFIX = ir.Binary, ir.Unary, ir.Multiply, ir.Compare


def is_bit(expr: ir.Expr) -> bool:
    return expr.width == 1 and not expr.signed


def type_mark(expr: ir.Expr) -> str:
    return "signed" if expr.signed else "unsigned"


def bit_string(const: ir.Const) -> str:
    return f'"{const.value % (1 << const.width):0{const.width}b}"'


class Expressions:
    """`renamed` maps nets to their VHDL signals; `vectors` are those of `std_logic_vector`."""

    def __init__(
        self,
        renamed: Mapping[str, str],
        vectors: Collection[str],
        memories: Mapping[str, ir.Memory],
    ) -> None:
        self._renamed, self._vectors, self._memories = renamed, vectors, memories

    def name(self, net: str) -> str:
        return self._renamed.get(net, net)

    def is_vector(self, net: str) -> bool:
        return self.name(net) in self._vectors

    def place(self, expr: ir.Expr) -> str:
        """A net, a part of one or a word of a memory, in its own type."""
        match expr:
            case ir.Ref():
                return self.name(expr.name)
            case ir.Slice():
                top = f"{expr.low + expr.width - 1} downto " * (expr.width > 1)
                return f"{self.name(expr.net.name)}({top}{expr.low})"
            case ir.Word():
                depth, address = len(self._memories[expr.memory].words), self.number(expr.address)
                if depth == 1 << expr.address.width:
                    return f"{expr.memory}(to_integer({address}))"
                return f"{expr.memory}(word_index({address}, {depth}))"
        raise TypeError(expr)

    def number(self, expr: ir.Expr) -> str:
        mark = type_mark(expr)
        match expr:
            case ir.Const() if expr.name and not is_bit(expr):
                return expr.name
            case ir.Const() if abs(expr.value) < _INTEGERS_BELOW:
                return f"to_{mark}({expr.value}, {expr.width})"
            case ir.Const():
                # Not `resize` of whole digits, on which GHDL 2's synthesis can crash.
                odd, digits = expr.width % 4, expr.width // 4
                top = f'{bit_string(expr)[: odd + 1]}" & ' * bool(odd)
                return f'{mark}\'({top}x"{expr.value % (1 << 4 * digits):0{digits}X}")'
            case ir.Ref() if self.is_vector(expr.name):
                return f"{mark}({self.place(expr)})"
            case ir.Ref() if not is_bit(expr):
                return self.place(expr)
            case ir.Slice() if expr.width > 1:
                plain = not (expr.net.signed or self.is_vector(expr.net.name))
                return self.place(expr) if plain else f"unsigned({self.place(expr)})"
            case ir.Word():
                padded = self._memories[expr.memory].width % 4
                return self.place(expr) + f"({expr.width - 1} downto 0)" * bool(padded)
            case ir.Concat():
                parts = (self._tight(p, self.natural(p)) for p in expr.parts)
                return f"unsigned'({' & '.join(parts)})"
            case ir.Repeat():
                return f"unsigned'({expr.width - 1} downto 0 => {self.bit(expr.bit)})"
            case ir.Extend():
                return f"resize({self.number(expr.operand)}, {expr.width})"
            case ir.Cast(operand=ir.Slice(width=width) as part) if width > 1:
                plain = part.net.signed and not self.is_vector(part.net.name)
                return self.place(part) if plain else f"signed({self.place(part)})"
            case ir.Cast():
                return f"{mark}({self.number(expr.operand)})"
            case ir.Unary(operator="~") if not is_bit(expr):
                return f"not {self._operand(expr.operand)}"
            case ir.Unary(operator="-"):
                return f"{'-' if expr.signed else '0 - '}{self._operand(expr.operand)}"
            case ir.Binary(operator="+" | "-"):
                chained = isinstance(expr.left, ir.Binary) and expr.left.operator in "+-"
                left = self.number(expr.left) if chained else self._term(expr.left)
                return f"{left} {expr.operator} {self._term(expr.right)}"
            case ir.Binary() if not is_bit(expr):
                word = _WORDS[expr.operator]
                return f"{self._operand(expr.left)} {word} {self._operand(expr.right)}"
            case ir.Multiply():
                factor, other = expr.left, expr.right
                if isinstance(other, ir.Const) and other.width > 32:
                    # GHDL 2's synthesis crashes on such a product unless it is over 64 bits.
                    factor = build.extend(factor, max(factor.width, 32))
                product = f"{self._operand(factor)} * {self._operand(other)}"
                whole_product = expr.width == factor.width + other.width
                return product if whole_product else f"low_bits({product}, {expr.width})"
            case ir.Shift():
                function = "shift_left" if expr.operator == "<<" else "shift_right"
                amount = f"to_integer({self.number(expr.amount)})"
                return f"{function}({self.number(expr.operand)}, {amount})"
            case ir.Mux() if not is_bit(expr):
                options = f"{self.number(expr.chosen)}, {self.number(expr.otherwise)}"
                return f"mux({self.condition(expr.condition)}, {options})"
        return f"unsigned'(0 => {self.bit(expr)})"

    def bit(self, expr: ir.Expr) -> str:
        match expr:
            case ir.Const():
                return expr.name or f"'{abs(expr.value)}'"
            case ir.Ref() if expr.signed or self.is_vector(expr.name):
                return f"{self.place(expr)}(0)"
            case ir.Ref() | ir.Slice():
                return self.place(expr)
            case ir.Cast():
                return self.bit(expr.operand)
            case ir.Unary(operator="~"):
                return f"not {self._tight(expr.operand, self.bit(expr.operand))}"
            case ir.Unary(operator="^"):
                return f"parity({self.number(expr.operand)})"
            case ir.Binary(operator="&" | "|" | "^"):
                chained = isinstance(expr.left, ir.Binary) and expr.left.operator == expr.operator
                left, right = (self._logic(side) for side in (expr.left, expr.right))
                return f"{self.bit(expr.left) if chained else left} {_WORDS[expr.operator]} {right}"
            case ir.Compare():
                return f"to_logic({self.condition(expr)})"
            case ir.Mux():
                options = f"{self.bit(expr.chosen)}, {self.bit(expr.otherwise)}"
                return f"mux({self.condition(expr.condition)}, {options})"
        return f"low_bit({self.number(build.cast(expr, False))})"

    def condition(self, expr: ir.Expr) -> str:
        match expr:
            case ir.Compare():
                word = _WORDS.get(expr.operator, expr.operator)
                return f"{self._term(expr.left)} {word} {self._term(expr.right)}"
            case ir.Unary(operator="~", operand=ir.Ref() | ir.Slice()):
                return f"{self.bit(expr.operand)} = '0'"
            case ir.Unary(operator="~") if is_bit(expr.operand):
                return f"not ({self.condition(expr.operand)})"
            case ir.Binary(operator="&" | "|") if is_bit(expr):
                left, right = (
                    f"({self.condition(side)})"
                    if isinstance(side, ir.Binary) and side.operator != expr.operator
                    else self.condition(side)
                    for side in (expr.left, expr.right)
                )
                return f"{left} {_WORDS[expr.operator]} {right}"
        return f"{self._tight(expr, self.bit(expr))} = '1'"

    def natural(self, expr: ir.Expr) -> str:
        """`expr` in the type of a signal of its width and sign."""
        return self.bit(expr) if is_bit(expr) else self.number(expr)

    def _operand(self, expr: ir.Expr) -> str:
        return self._tight(expr, self.number(expr))

    def _term(self, expr: ir.Expr) -> str:
        """An operand of a sum or a comparison, where a small constant can be an integer."""
        if isinstance(expr, ir.Const) and not expr.name and abs(expr.value) < _INTEGERS_BELOW:
            return f"({expr.value})" if expr.value < 0 else str(expr.value)
        return self._operand(expr)

    def _logic(self, expr: ir.Expr) -> str:
        inverted = isinstance(expr, ir.Unary) and expr.operator == "~"
        return self.bit(expr) if inverted else self._tight(expr, self.bit(expr))

    @staticmethod
    def _tight(expr: ir.Expr, written: str) -> str:
        while isinstance(expr, ir.Cast) and expr.width == 1:
            expr = expr.operand
        return f"({written})" if isinstance(expr, _INFIX) and not _is_call(written) else written


def _is_call(written: str) -> bool:
    """Whether `written` is one name with its brackets, and so needs none around it."""
    depth = 0
    for character in written:
        depth += (character == "(") - (character == ")")
        if depth == 0 and character in " -":
            return False
    return True
