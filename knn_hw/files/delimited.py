"""Text into records: CSV and its relatives, and ARFF."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from ..errors import InputError
from .cells import is_number, starts_like_number
from .grid import table_from_records
from .header import Record, is_comment
from .table import Reading, Table

_SEPARATORS = ("\t", ";", ",", "|", " ")
_ARFF_DATA = re.compile(r"\s*@data\s*$", re.IGNORECASE)
_ARFF_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE)


def read_text(data: bytes, reading: Reading) -> Table:
    lines = StringIO(_decode(data, reading.encoding), newline=None).readlines()
    if any(line.lstrip().lower().startswith("@attribute") for line in lines[:1000]):
        return _read_arff(lines)
    separator = _choose_separator(lines)
    return table_from_records(_records(lines, separator), reading.header, separator)


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise InputError(f"unknown --encoding {encoding!r}: try utf-8, utf-16 or cp1252") from None
    except UnicodeError:
        raise InputError(
            f"this is not {encoding.removesuffix('-sig').upper()} text: save it as UTF-8, or "
            "name its --encoding (utf-16 or cp1252, if Windows wrote it)"
        ) from None


def _choose_separator(lines: list[str]) -> str:
    """The separator that cuts lines from all over the file into the most clean numbers."""
    count = 50 if sum(map(len, lines[-5:])) < 5000 else 5
    spread = [*filter(str.strip, lines[:-5][:: len(lines) // count + 1] + lines[-5:])]
    sample = [line for line in spread if not is_comment(line)] or spread
    if len(sample) > 1 and sample[0].strip().isidentifier() and all(map(is_number, sample[1:])):
        return ";"  # one named column, so any comma in it is a decimal comma

    def score(separator: str) -> tuple[int, bool, int]:
        rows = [next(_reader([line[:100_000]], separator), []) for line in sample]
        cells = [cell.strip() for row in rows for cell in row]
        clean = sum(1 if is_number(cell) else -starts_like_number(cell) for cell in cells)
        # Tabs that only line columns up leave gaps in different places from row to row.
        widths = {len(row) for row in rows if any(map(is_number, row))}
        return clean, any(len(row) > 1 for row in rows) and separator != " ", -len(widths)

    scores = {separator: score(separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: scores[separator])
    lined_up = best == "\t" and scores["\t"][2] < -1 and scores[" "][::2] == (scores[best][0], -1)
    return " " if lined_up else best


def _reader(lines: Iterable[str], separator: str, **dialect: object) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)  # type: ignore[arg-type]


def _records(lines: list[str], separator: str, **dialect: object) -> Iterator[Record]:
    # A quote in a comment must not swallow the lines below it.
    plain = (line.replace('"', "") if line[:2] in ("# ", "% ") else line for line in lines)
    reader, done = _reader(plain, separator, **dialect), 0
    try:
        for cells in reader:
            end: int = reader.line_num  # type: ignore[attr-defined]
            if end > done + 1:
                list(_reader(lines[done:end], separator, strict=True, **dialect))
            yield done + 1, cells
            done = end
    except csv.Error:
        raise InputError(
            f"row {done + 1} opens a quote that it does not close, or is not a row of a table: "
            "mend it"
        ) from None


def _read_arff(lines: list[str]) -> Table:
    """SciPy's ARFF reader takes neither text attributes nor accents, and names no bad cell."""
    start = next((i + 1 for i, line in enumerate(lines) if _ARFF_DATA.match(line)), len(lines))
    names = [m[m.lastindex or 0] for line in lines[:start] if (m := _ARFF_ATTRIBUTE.match(line))]
    body = [""] * start + ["" if line.lstrip()[:1] == "%" else line for line in lines[start:]]
    if any(line.startswith("{") for line in body):
        raise InputError("sparse ARFF is not supported: save it with every value written out")
    quote = "'" if any("'" in line for line in body) else '"'
    records = _records(body, _choose_separator(body), quotechar=quote, escapechar="\\")
    table = table_from_records(records, header=False, separator=",")
    if len(table.columns) != len(names):
        raise InputError(
            f"it declares {len(names)} attributes, but its rows have {len(table.columns)} cells: "
            "make them agree"
        )
    table.names = names
    return table
