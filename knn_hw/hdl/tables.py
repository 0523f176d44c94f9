"""Memory contents as Verilog-2005 text, which is SystemVerilog too."""

from collections.abc import Sequence

from .namer import Namer

# Icarus rebuilds a constant on every read, so a long block loads slowly; the standard lets a tool
# refuse a vector of more than 65,536 bits.
_BLOCK_BITS = 3072
_LEAST_BLOCK_WORDS = 8
_VECTOR_BITS = 65_536
_LITERAL_BITS = 320
_LINE_CHARACTERS = 96


def literal(value: int, width: int) -> str:
    """A sized hexadecimal number; a concatenation of them where a lexer would overflow."""
    if width <= _LITERAL_BITS:
        return f"{width}'h{value:0{-(-width // 4)}x}"
    pieces = [
        literal(value >> low & (1 << _LITERAL_BITS) - 1, min(_LITERAL_BITS, width - low))
        for low in range(0, width, _LITERAL_BITS)
    ]
    return "{" + ",\n     ".join(reversed(pieces)) + "}"


def table_lines(memory: str, width: int, words: Sequence[int], namer: Namer) -> list[str]:
    """Module items that fill `memory`: constant blocks of words, each copied by one loop."""
    index = namer.claim(f"{memory}_index")
    lines = [f"integer {index};"]
    if not any(words):
        loop = _loop(index, len(words))
        return [*lines, f"initial {loop} {memory}[{index}] = {literal(0, width)};"]
    block_words = max(_BLOCK_BITS // width, min(_LEAST_BLOCK_WORDS, _VECTOR_BITS // width), 1)
    per_line = max(1, _LINE_CHARACTERS // (len(literal(0, width)) + 2))
    for first in range(0, len(words), block_words):
        block = [literal(word, width) for word in words[first : first + block_words]]
        name = namer.claim(f"{memory}_from_{first}").upper()
        rows = (", ".join(block[at : at + per_line]) for at in range(0, len(block), per_line))
        lines += [
            f"localparam [{len(block) * width - 1}:0] {name} = {{",
            "  " + ",\n    ".join(rows),
            "};",
            f"initial {_loop(index, len(block))}",
            f"  {memory}[{first} + {index}] = "
            f"{name}[({len(block) - 1} - {index}) * {width} +: {width}];",
        ]
    return lines


def _loop(index: str, count: int) -> str:
    return f"for ({index} = 0; {index} < {count}; {index} = {index} + 1)"
