"""From Structured Text to Python, refusing whatever lies outside the subset or mixes types.

Each unit becomes a Python function of the same name. A block's takes the dictionary that holds an
instance's variables. ST names are upper case here and so cannot meet Python's or the runtime's.
"""

from .declarations import ELEMENTARY, Array, Type, Unit, Variable, array_type, declare, literal
from .tokens import Tokens

_NUMBERS = ("DINT", "LREAL")
_ORDERED = (*_NUMBERS, "TIME")
# From the loosest binding to the tightest: each operator's Python form and operand types.
_OPERATORS: tuple[dict[str, tuple[str, tuple[str, ...]]], ...] = (
    {"OR": ("|", ("BOOL",))},  # ST may evaluate both sides, so these do
    {"AND": ("&", ("BOOL",))},
    {"=": ("==", _ORDERED), "<>": ("!=", _ORDERED)},
    {symbol: (symbol, _ORDERED) for symbol in ("<", "<=", ">", ">=")},
    {"+": ("+", _ORDERED), "-": ("-", _ORDERED)},
    {"*": ("*", _NUMBERS)},
)
_ARITHMETIC = ("+", "-", "*")
_FUNCTIONS = {"ABS": ("abs", 1), "MAX": ("max", 2)}  # of LREAL
_SECTIONS = ("VAR_INPUT", "VAR_OUTPUT", "VAR")


class Translator:
    def __init__(self, source: str, library: dict[str, Unit]) -> None:
        self.tokens = Tokens(source)
        self.units = dict(library)
        self.lines: list[str] = []
        while self.tokens.kind != "end":
            if self.tokens.accept("TYPE"):
                self._types()
            elif self.tokens.text in ("FUNCTION", "FUNCTION_BLOCK"):
                self._routine(self.tokens.take())
            else:
                self.tokens.fail(f"expected a type, a function or a block, not {self.tokens.text}")

    def _new_unit(self, kind: str) -> str:
        name, self.unit = self.tokens.take("name"), Unit(kind)
        if name in self.units:
            self.tokens.fail(f"{name} is declared twice")
        return name

    def _types(self) -> None:
        while not self.tokens.accept("END_TYPE"):
            name = self._new_unit("TYPE")
            self.tokens.expect(":")
            if self.tokens.accept("ARRAY"):
                self.unit.array = array_type(self.tokens, name)
            else:
                self.tokens.expect("STRUCT")
                declare(self.tokens, self.unit, "VAR_OUTPUT", "END_STRUCT", self.units)
            self.tokens.expect(";")
            self.units[name] = self.unit

    def _routine(self, kind: str) -> None:
        tokens, name = self.tokens, self._new_unit(kind)
        variables = self.unit.variables
        if kind == "FUNCTION":
            tokens.expect(":", "LREAL")
            variables[name] = Variable("VAR_OUTPUT", "LREAL", 0.0)
        while tokens.text in _SECTIONS:
            section = tokens.take()
            section = "CONSTANT" if section == "VAR" and tokens.accept("CONSTANT") else section
            declare(tokens, self.unit, section, "END_VAR", self.units)
        if kind == "FUNCTION":
            self.lines.append(f"def {name}({', '.join(self.unit.inputs)}):")
            own = variables.keys() - self.unit.inputs.keys()
            self.lines += [f" {local} = {variables[local].initial!r}" for local in own]
            last = [f" return {name}"]
        else:
            self.lines += [f"def {name}(state):", *(f" {v} = state['{v}']" for v in variables)]
            last = [f" state['{v}'] = {v}" for v in variables]
        self._statements(" ", f"END_{kind}")
        tokens.take()
        self.lines += last
        self.units[name] = self.unit

    def _statements(self, indent: str, *ends: str) -> None:
        tokens = self.tokens
        while True:
            if tokens.accept("IF"):
                self._guarded(indent, "if", "THEN", "ELSIF", "ELSE", "END_IF")
                while tokens.accept("ELSIF"):
                    self._guarded(indent, "elif", "THEN", "ELSIF", "ELSE", "END_IF")
                if tokens.accept("ELSE"):
                    self.lines.append(f"{indent}else:")
                    self._statements(indent + " ", "END_IF")
                tokens.take()
            elif tokens.accept("WHILE"):
                self._guarded(indent, "while", "DO", "END_WHILE")
                tokens.take()
            else:
                self.lines += [indent + line for line in self._assignment_or_call()]
            tokens.expect(";")
            if tokens.text in ends:
                return

    def _guarded(self, indent: str, keyword: str, opening: str, *ends: str) -> None:
        self.lines.append(f"{indent}{keyword} {self._typed('BOOL')}:")
        self.tokens.expect(opening)
        self._statements(indent + " ", *ends)

    def _assignment_or_call(self) -> list[str]:
        tokens, name = self.tokens, self.tokens.take("name")
        variable = self._variable(name)
        block = self.units.get(variable.type) if isinstance(variable.type, str) else None
        if block is None:
            if variable.section in ("VAR_INPUT", "CONSTANT"):
                tokens.fail(f"{name} cannot be assigned")
            target = self._place(name, variable.type)
            tokens.expect(":=")
            return [self._store(*target)]
        lines: list[str] = []
        tokens.expect("(")
        while not lines or tokens.accept(","):
            port = tokens.take("name")
            if port not in block.inputs:
                tokens.fail(f"{variable.type} has no input {port}")
            tokens.expect(":=")
            lines.append(self._store(f"{name}['{port}']", block.inputs[port].type))
        tokens.expect(")")
        return [*lines, f"{variable.type}({name})"]

    def _store(self, target: str, type: Type) -> str:
        if isinstance(type, Array) and type.name is None:
            self.tokens.fail("only an array of a named type can be assigned whole")
        return f"{target}{'[:]' if isinstance(type, Array) else ''} = {self._typed(type)}"

    def _typed(self, wanted: Type) -> str:
        code, type = self._expression()
        if type != wanted:
            self.tokens.fail(f"expected {wanted}, not {type}")
        return code

    def _expression(self, level: int = 0) -> tuple[str, Type]:
        if level == len(_OPERATORS):
            return self._operand()
        code, type = self._expression(level + 1)
        while self.tokens.text in _OPERATORS[level]:
            symbol = self.tokens.take()
            operator, types = _OPERATORS[level][symbol]
            right, right_type = self._expression(level + 1)
            if type != right_type or type not in types:
                self.tokens.fail(f"{symbol} does not take {type} and {right_type}")
            code, type = f"({code} {operator} {right})", type if symbol in _ARITHMETIC else "BOOL"
        return code, type

    def _operand(self) -> tuple[str, Type]:
        tokens = self.tokens
        if tokens.accept("("):
            inner = self._expression()
            tokens.expect(")")
            return inner
        if tokens.accept("NOT"):
            code, type = self._operand()
            if type != "BOOL":
                tokens.fail(f"NOT does not take {type}")
            return f"(not {code})", type
        if tokens.kind != "name" or tokens.text in ("TRUE", "FALSE"):
            value, type = literal(tokens)
            return repr(value), type
        name = tokens.take()
        if tokens.accept("("):
            return self._call(name), "LREAL"
        return self._place(name, self._variable(name).type)

    def _call(self, name: str) -> str:
        types: list[Type]
        if name in _FUNCTIONS:
            name, count = _FUNCTIONS[name]
            types = ["LREAL"] * count
        elif name in self.units and self.units[name].kind == "FUNCTION":
            types = [variable.type for variable in self.units[name].inputs.values()]
        else:
            self.tokens.fail(f"unknown function {name}")
        arguments = []
        for position, type in enumerate(types, 1):
            arguments.append(self._typed(type))
            self.tokens.expect("," if position < len(types) else ")")
        return f"{name}({', '.join(arguments)})"

    def _variable(self, name: str) -> Variable:
        if name not in self.unit.variables:
            self.tokens.fail(f"{name} is not declared")
        return self.unit.variables[name]

    def _place(self, code: str, type: Type) -> tuple[str, Type]:
        """A variable, an item of an array, or an output of an instance."""
        tokens = self.tokens
        if isinstance(type, str) and type not in ELEMENTARY:
            tokens.expect(".")
            name = tokens.take("name")
            member = self.units[type].variables.get(name)
            if member is None or member.section != "VAR_OUTPUT":
                tokens.fail(f"{type} has no output {name}")
            return self._place(f"{code}['{name}']", member.type)
        if isinstance(type, Array) and tokens.accept("["):
            index = self._typed("DINT")
            tokens.expect("]")
            # Python would count a negative index from the end.
            return f"{code}[at if (at := {index}) >= 0 else {type.length}]", type.item
        return code, type
