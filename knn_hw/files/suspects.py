"""Columns that would give a working but wrong classifier, refused until the user decides."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

import numpy as np

from ..errors import InputError
from ..model.labels import label_key
from .cells import bare_spelling, is_missing
from .table import LABEL_NAME, Table, listing

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|idx|index|u+id|#|no\.|nr\.?|unnamed: ?0(\.\d)?"
    r"|(row|record|case|sample|serial)[\W_]?(id|no\.?|nr|num|number|names?)"
    r"|row|sample[\W_]code[\W_]number)|.*[a-z]I[dD]|No"
)
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def refuse_misplaced_label(table: Table, label: int, features: Sequence[int]) -> None:
    """For a label column that is only the default: another one may be the real one."""
    named = [j for j in features if LABEL_NAME.fullmatch(table.name(j))]
    if named and not LABEL_NAME.fullmatch(table.name(label)):
        raise InputError(
            f"{table.title(named[0])} is named like the label, but is not the last column: "
            f"pass --label {table.option(named[0])}, or --label {table.option(label)}"
        )


def refuse_ids(table: Table, features: Sequence[int], values: np.ndarray) -> None:
    counters = [j for j, column in zip(features, values.T, strict=True) if _counts(column, j)]
    for j in features:
        if _ID_NAME.fullmatch(table.name(j)):
            reason = "is named like an id"
        elif table.names and j == table.used()[0] and not table.names[j]:
            reason = "is unnamed and first, like an id"
        elif j in counters and len(counters) < len(features):
            reason = "counts the rows, like an id"
        else:
            continue
        raise InputError(
            f"{table.title(j)} {reason}, and would distort every distance: "
            f"leave it out with --ignore {table.option(j)}, or list it in --features"
        )


def _counts(column: np.ndarray, position: int) -> bool:
    """A few rows may count by chance, so the fewer they are, the closer the match must be."""
    n = len(column)
    if n < 5 or column[0] != np.rint(column[0]) or column.max() != column.min() + n - 1:
        return False
    if np.array_equal(column, column[0] + np.arange(n)):
        return n >= 10 or (position == 0 and column[0] in (0, 1))
    return n >= 20 and np.array_equal(np.sort(column), column.min() + np.arange(n))


def refuse_text(table: Table, features: Sequence[int], values: np.ndarray) -> None:
    """A column with no number in it is not a matter of broken cells."""
    for i in np.flatnonzero(np.isnan(values).all(axis=0)).tolist():
        j = features[i]
        word = next((cell for cell in map(str, table.columns[j]) if not is_missing(cell)), None)
        if len(table.lines) > 1 and word is None:
            raise InputError(f"{table.title(j)} has no values: pass --ignore {table.option(j)}")
        if word is not None:
            raise InputError(
                f"{table.title(j)} holds text, such as {word[:40]!r} in row {table.lines[0]}, and "
                f"features are plain numbers: pass --label {table.option(j)} if it is the label, "
                f"or --ignore {table.option(j)}"
            )


def refuse_odd_labels(
    table: Table, column: int, every_label: np.ndarray, keep: np.ndarray, chosen: bool
) -> None:
    """`chosen` says that the user named the column. `--classes` overrides all of these."""
    labels = every_label[keep]
    tally = Counter(labels.tolist())
    keys = {label: label_key(label) for label in tally}
    words = [label for label, key in keys.items() if isinstance(key, str)]
    if not words:
        rows_of: Counter[Decimal] = Counter()
        for label, count in tally.items():
            rows_of[Decimal(keys[label])] += count
        if _is_measurement(rows_of, chosen):
            examples = ", ".join(map(str, list(tally)[:3]))
            raise InputError(
                f"the label, {table.title(column)}, looks like a measurement ({len(rows_of):,} "
                f"values in {len(labels):,} rows: {examples}, …): name the column of classes "
                "with --label" + chosen * ", or list them in --classes"
            )
        return

    def place(label: str) -> str:
        return table.cell(int(np.argmax(every_label == label)), column)

    last = str(labels[-1])
    if _TOTAL.fullmatch(last) and tally[last] == 1 and len(tally) < len(labels):
        raise InputError(
            f"{place(last)} is {last!r}, like a row of totals: "
            "remove the row, or list every label in --classes"
        )
    strays = sum(tally[word] for word in words)
    if len(labels) >= 10 and strays <= max(1, len(labels) // 100) and 2 * len(tally) <= len(labels):
        raise InputError(
            f"{place(words[0])} is {words[0]!r}, but the other labels are numbers: "
            "mend it, or list every label in --classes"
        )
    for spellings in respelled(words):
        rare, common = min(spellings, key=tally.__getitem__), max(spellings, key=tally.__getitem__)
        # Single letters, as in an alphabet, and equally common spellings are likely meant.
        if tally[common] >= 3 and tally[rare] * (1 if len(rare) > 1 else 4) < tally[common]:
            raise InputError(
                f"the labels {listing(spellings)} differ only in spelling (see {place(rare)}): "
                "spell them alike, or list every label in --classes to keep them apart"
            )


def respelled(labels: Sequence[str]) -> list[list[str]]:
    """Groups of labels that have the same bare spelling."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(bare_spelling(label), []).append(label)
    return [group for group in groups.values() if len(group) > 1]


def _is_measurement(rows_of: Counter[Decimal], chosen: bool) -> bool:
    distinct, rows = len(rows_of), rows_of.total()
    if any(value != int(value) for value in rows_of):
        return distinct > 10 or (not chosen and distinct > max(2, rows / 2))
    steps = {b - a for a, b in pairwise(sorted(rows_of))}
    singles = sum(count == 1 for count in rows_of.values())
    irregular = distinct > 20 and len(steps) > 1
    return not chosen and irregular and 4 * singles > distinct and 4 * distinct > rows
