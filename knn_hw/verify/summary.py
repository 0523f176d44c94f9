"""A verification as text for the terminal, and as the record that the report shows."""

import json
import math
from dataclasses import asdict

from tabulate import tabulate

from ..fixed.divergence import NEAR_TIE, Difference
from ..output.manifest import GENERATOR
from .check import Verification

RECORD_FILE = "verify.json"

_MADE_DIFFERENCES_SHOWN = 5


def as_text(result: Verification) -> str:
    table = tabulate(
        [(c.target, c.tool, c.samples, c.mismatches, c.status) for c in result.checks],
        ["target", "tool", "samples", "mismatches", "result"],
        missingval="-",
    )
    notes = "\n".join(f"{check.target}: {note}" for check in result.checks for note in check.notes)
    return "\n\n".join(filter(None, [table, notes, _differences(result)]))


def as_record(result: Verification) -> str:
    checks = [asdict(check) for check in result.checks]
    for check in checks:
        check["detail"] = "; ".join(check.pop("notes"))
    differences = [
        {
            key: None if value != value or value == math.inf else value
            for key, value in entry.items()
        }
        | {"sample": result.sample_name(entry["sample"])}
        for entry in map(asdict, result.differences)
    ]
    record = {"generator": GENERATOR, "passed": result.problem is None, "checks": checks}
    return json.dumps(record | {"differences": differences}, indent=2) + "\n"


def _differences(result: Verification) -> str:
    """The made samples sit on class boundaries, so near ties among them are many and expected."""
    if not result.differences:
        return ""
    routine = [d for d in result.differences if d.sample >= result.n_given and d.cause == NEAR_TIE]
    left_out = {d.sample for d in routine[_MADE_DIFFERENCES_SHOWN:]}
    table = tabulate(
        [_row(result, d) for d in result.differences if d.sample not in left_out],
        ["sample", "cause", "float cls/votes", "fixed cls/votes", "rows", "gap", "bound"],
        disable_numparse=True,
    )
    on_queries = sum(d.sample < result.n_given for d in result.differences)
    queries = f"{on_queries:,} of {result.n_given:,} queries, and on " * bool(result.n_given)
    made = len(result.differences) - on_queries
    more = f"\nand {len(left_out):,} more near ties among the made samples, listed in {RECORD_FILE}"
    return (
        f"The float and the fixed reference differ on {queries}{made:,} made samples:\n"
        f"{table}{more * bool(left_out)}"
    )


def _row(result: Verification, difference: Difference) -> list[str]:
    return [
        result.sample_name(difference.sample),
        difference.cause,
        *("{}/{}".format(*answer) for answer in (difference.float_answer, difference.fixed_answer)),
        "{}, {}".format(*difference.rows),
        f"{difference.gap:.2g}",
        f"{difference.bound:.2g}",
    ]
