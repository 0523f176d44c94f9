"""Indenting and wrapping generated code."""

from collections.abc import Iterable

_WIDTH = 100


def indent(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" if line and line[0] != "`" else line for line in lines]


def separated(items: list[str], separator: str) -> list[str]:
    return [item + separator for item in items[:-1]] + items[-1:]


def paragraphs(blocks: Iterable[list[str]]) -> list[str]:
    """The blocks that are not empty, with a blank line between each two."""
    return [line for block in blocks if block for line in ("", *block)][1:]


def text(lines: Iterable[str]) -> str:
    """Join `lines`, breaking long ones at spaces. None may be a comment or hold a string."""
    return "".join(f"{line}\n" if len(line) <= _WIDTH else _wrapped(line) for line in lines)


def _wrapped(line: str) -> str:
    if "\n" in line:
        return f"{line}\n"
    margin = " " * (len(line) - len(line.lstrip()))
    first, *words = line.split()
    rows = [margin + first]
    for word in words:
        if len(rows[-1]) + len(word) < _WIDTH:
            rows[-1] += f" {word}"
        else:
            rows.append(f"{margin}    {word}")
    return "\n".join(rows) + "\n"
