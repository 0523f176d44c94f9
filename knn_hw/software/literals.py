"""Numbers and users' text as literals of each language. All output is ASCII."""

import re
from collections.abc import Iterator

import numpy as np

_LINE = 96
_JAVA_CONSTANT_BYTES = 60_000  # a class file holds no string over 65,535
_ST_STRING_BYTES = 80  # what a STRING holds on most PLCs


def narrowest(values: np.ndarray) -> np.ndarray:
    """`values` in the smallest type that holds every one exactly."""
    for dtype in (np.uint8, np.int16, np.int32, np.float32):
        with np.errstate(all="ignore"):
            narrow = values.astype(dtype)
        if (narrow == values).all():
            return narrow
    return values


def numerals(values: np.ndarray, float32_suffix: str = "") -> list[str]:
    """The shortest text that reads back as each value, flattened."""
    if values.dtype == np.float32:
        return [text + float32_suffix for text in values.ravel().astype(str).tolist()]
    return list(map(repr, values.ravel().tolist()))


def lines(items: list[str], row_length: int, separator: str = ", ") -> Iterator[list[str]]:
    """For each row of `items`, the lines that it wraps to."""
    per_line = max(1, _LINE // (max(map(len, items)) + len(separator)))
    for start in range(0, len(items), row_length):
        row = items[start : start + row_length]
        yield [separator.join(row[i : i + per_line]) for i in range(0, row_length, per_line)]


def wrapped(items: list[str], separator: str = ", ") -> list[str]:
    return next(lines(items, len(items), separator))


def initialiser(values: np.ndarray, brackets: str, float32_suffix: str = "") -> str:
    """A nested array in C's or Rust's `brackets`, with each innermost row on lines of its own."""
    left, right = brackets[0], brackets[1]
    rows = lines(numerals(values, float32_suffix), values.shape[-1])
    if values.ndim == 1:
        parts = next(rows)
    else:
        parts = [left + ",\n     ".join(row) + right for row in rows]
    for size in reversed(values.shape[1:-1]):
        groups = (parts[i : i + size] for i in range(0, len(parts), size))
        parts = [left + ",\n    ".join(group) + right for group in groups]
    return left + "\n    " + ",\n    ".join(parts) + f"\n{right}"


def c_string(text: str) -> str:
    """UTF-8. Octal escapes end after three digits, and no `?` is left to start a trigraph."""
    return '"' + _escaped_bytes(_utf8(text), rb'["\\?]', "\\{:03o}") + '"'


def cpp_constants(code: str) -> str:
    """Rename the CONSTANTS that `code` defines to kConstants, out of the way of users' macros."""
    names = "|".join(re.findall(r"inline constexpr \S+ ([A-Z_]+)\b", code))

    def renamed(match: re.Match[str]) -> str:
        return match[0] if match[1] is None else "k" + match[1].title().replace("_", "")

    return re.sub(rf'"[^"]*"|\b({names})\b', renamed, code)


def rust_string(text: str) -> str:
    escaped = re.sub(r'[^ -~]|["\\]', lambda m: f"\\u{{{ord(m[0]):x}}}", _utf8(text).decode())
    return f'"{escaped}"'


def rust_bytes(values: np.ndarray) -> str:
    """A byte string of `values`, little-endian."""
    data = values.astype(values.dtype.newbyteorder("<")).tobytes()
    escaped = ("x" + data.hex("x")).replace("x", "\\x")
    return (
        'b"' + "".join(f"\\\n{escaped[i : i + _LINE]}" for i in range(0, len(escaped), _LINE)) + '"'
    )


def matlab_matrix(values: np.ndarray) -> str:
    """A matrix, or for flat `values` a row."""
    narrow = narrowest(values)
    rows = lines(numerals(values if narrow.dtype.kind == "f" else narrow), values.shape[-1])
    return "[\n    " + "\n    ".join(", ...\n        ".join(row) for row in rows) + "\n]"


def matlab_string(text: str) -> str:
    if re.fullmatch(r"[ -~]*", text):
        return "'" + text.replace("'", "''") + "'"
    return f"native2unicode(uint8([{' '.join(map(str, _utf8(text)))}]), 'UTF-8')"


def st_real(value: float) -> str:
    """With digits on both sides of the point, as the standard demands."""
    mantissa, e, exponent = repr(value).upper().partition("E")
    return mantissa + ("" if "." in mantissa else ".0") + e + exponent


def st_time(seconds: float) -> str:
    return f"T#{np.format_float_positional(seconds * 1000, precision=6, trim='-')}ms"


def st_string(text: str) -> str:
    """UTF-8, cut at a whole character. Some tools look for comments and pragmas inside strings."""
    fitting = _utf8(text)[:_ST_STRING_BYTES].decode(errors="ignore").encode()
    return "'" + _escaped_bytes(fitting, rb"""['"$*/{}]""", "${:02X}") + "'"


def java_numbers(values: np.ndarray) -> str:
    """Arguments that spell `values` in strings, since a method holds only some 8,000 literals."""
    return _java_constants([f"{line} " for line in wrapped(numerals(values), " ")])


def java_text(texts: list[str]) -> str:
    """Arguments that spell `texts` end to end."""
    pieces = (text[i : i + _LINE] for text in texts for i in range(0, len(text), _LINE))
    return _java_constants([re.sub(r'[^ -~]|["\\]', _java_escape, piece) for piece in pieces])


def java_starts(texts: list[str]) -> np.ndarray:
    """Where each text starts in `java_text`, in UTF-16 units, and where the last one ends."""
    return np.cumsum([0, *(len(text.encode("utf-16-be", "surrogatepass")) // 2 for text in texts)])


def _java_escape(match: re.Match[str]) -> str:
    # Java expands \u before it reads a string, so \u000a and \u0022 would end one.
    if ord(match[0]) < 0x80:
        return f"\\{ord(match[0]):03o}"
    units = match[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def _java_constants(pieces: list[str]) -> str:
    """A literal a line, joined by `+` for as long as they fit one constant."""
    pieces = pieces or [""]
    size = _JAVA_CONSTANT_BYTES // max(1, *map(len, pieces))
    groups = (pieces[i : i + size] for i in range(0, len(pieces), size))
    return ",\n        ".join('"' + '"\n        + "'.join(group) + '"' for group in groups)


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def _escaped_bytes(data: bytes, special: bytes, escape: str) -> str:
    return re.sub(rb"[^ -~]|" + special, lambda m: escape.format(m[0][0]).encode(), data).decode()
