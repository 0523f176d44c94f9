"""Runs each target in a folder on the user's samples and on ones made to hurt."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import KnnError, MissingToolError
from ..fixed.divergence import UNEXPLAINED, Difference, differences
from ..hdl.top import Top
from ..model.prediction import Prediction
from ..options import HDL_TARGETS
from ..output import open_design, read_manifest
from ..probes import probe_codes, probe_values
from ..targets import run_target
from ..tools.hdl_sim import run_testbench, simulate_hdl
from .edits import edited_files
from .effort import Effort, hdl_effort, most_made, software_effort

OK, FAILED, EDITED, NOT_RUN = "ok", "FAILED", "EDITED", "not run"
SECONDS = 30.0

_STALL_SEED = 1
_MISMATCHES_SHOWN = 3
_EDITED_EFFORT = 4  # times the usual, since an edit may show on few samples


@dataclass
class Check:
    """One target's result. `samples` and `mismatches` are None where it gave no answers."""

    target: str
    tool: str
    status: str = OK
    samples: int | None = None
    mismatches: int | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verification:
    """`differences` are between the references, and number the given samples before the made."""

    checks: list[Check]
    n_given: int
    differences: list[Difference]

    @property
    def problem(self) -> str | None:
        if bad := [check.target for check in self.checks if check.status in (FAILED, EDITED)]:
            return f"verification failed for {', '.join(bad)}"
        if any(difference.cause == UNEXPLAINED for difference in self.differences):
            return "the references differ on a sample that is no near tie: this is a bug in knn-hw"
        if all(check.status == NOT_RUN for check in self.checks):
            return "nothing was verified: no target could be run"
        return None

    def sample_name(self, number: int) -> str:
        return _sample_name(number, self.n_given)


def verify_folder(
    folder: Path,
    samples: Any = None,
    *,
    seconds: float = SECONDS,
    allow_edits: bool = False,
    announce: Callable[[str], None] = lambda target: None,
) -> Verification:
    """Software is held to the float reference and HDL to the fixed one, about `seconds` each."""
    verifier = _Verifier(Path(folder), samples, seconds, allow_edits)
    checks = []
    for target in verifier.manifest["targets"]:
        announce(target)
        checks.append(verifier.check(target))
    return Verification(checks, len(verifier.given), verifier.differences())


class _Verifier:
    def __init__(self, folder: Path, samples: Any, seconds: float, allow_edits: bool) -> None:
        self.folder, self.seconds, self.allow_edits = folder, seconds, allow_edits
        self.design, self.manifest = open_design(folder), read_manifest(folder)
        self.model = self.design.model
        self.given = self.model.rows[:0] if samples is None else self.model.samples(samples)

    @cached_property
    def made_codes(self) -> np.ndarray:
        return probe_codes(self.design.fixed, most_made(self.model))

    @cached_property
    def made_values(self) -> np.ndarray:
        return probe_values(self.model, most_made(self.model))

    def check(self, target: str) -> Check:
        edited = edited_files(self.design, self.folder, self.manifest, target)
        seconds = self.seconds * (_EDITED_EFFORT if edited else 1)
        effort = self._effort(target, seconds)
        check = Check(target, effort.tool)
        try:
            self._compare(check, effort)
            if target in HDL_TARGETS and check.status == OK:
                run_testbench(target, self.folder, self.design.core, self.design.options)
        except MissingToolError as error:
            check.status = NOT_RUN
            check.notes.append(str(error))
        except KnnError as error:
            check.status = FAILED
            check.notes.append(str(error))
        if edited:
            check.notes.append(f"the code in {', '.join(edited)} is not what was generated")
            if check.status != FAILED and not self.allow_edits:
                check.status = EDITED
                check.notes.append(
                    "samples cannot show that an edit is harmless: generate it again, "
                    "or accept them as evidence with --allow-edits"
                )
        return check

    def _effort(self, target: str, seconds: float) -> Effort:
        if target not in HDL_TARGETS:
            counts = len(self.given), len(self.made_values)
            return software_effort(self.model, target, *counts, seconds)
        top = Top(self.design.core, self.design.options)
        given = top.fixed.format.encode(self.given)
        return hdl_effort(top, target, self.folder, given, self.made_codes, seconds)

    def _compare(self, check: Check, effort: Effort) -> None:
        design, target = self.design, check.target
        given = self.given[effort.given]
        if target in HDL_TARGETS:
            format = design.fixed.format
            codes = np.vstack([format.encode(given), self.made_codes[effort.made]])
            run = simulate_hdl(
                target,
                self.folder,
                design.core,
                design.options,
                codes,
                stall_seed=_STALL_SEED,
                simulator=effort.tool,
            )
            cls, votes = run.cls, run.votes
            samples, expected = format.decode(codes), design.fixed.predict_codes(codes)
        else:
            samples = np.vstack([given, self.made_values[effort.made]])
            cls, votes = run_target(design, target, self.folder, samples)
            expected = self.model.predict(samples)

        wrong = np.flatnonzero((cls != expected.cls) | (votes != expected.votes))
        check.samples, check.mismatches = len(samples), len(wrong)
        check.status = FAILED if len(wrong) else OK
        numbers = np.append(effort.given, len(self.given) + effort.made)
        for at in wrong[:_MISMATCHES_SHOWN]:
            check.notes.append(
                f"{_sample_name(numbers[at], len(self.given))} {_shown(samples[at])} gave cls "
                f"{cls[at]} with {votes[at]} votes, not {_answer(expected, at)}"
            )
        if len(given) < len(self.given):
            check.notes.append(
                f"ran {len(given):,} of the {len(self.given):,} queries, evenly spread: "
                "--seconds inf runs them all"
            )

    def differences(self) -> list[Difference]:
        if not set(self.manifest["targets"]) & set(HDL_TARGETS):
            return []
        fixed = self.design.fixed
        return differences(fixed, np.vstack([self.given, fixed.format.decode(self.made_codes)]))


def _sample_name(number: int, n_given: int) -> str:
    return f"query {number + 1}" if number < n_given else f"made sample {number - n_given + 1}"


def _shown(sample: np.ndarray, most: int = 8) -> str:
    return f"({', '.join(map(repr, sample[:most].tolist()))}{', …' * (len(sample) > most)})"


def _answer(prediction: Prediction, at: int) -> str:
    return f"cls {prediction.cls[at]} with {prediction.votes[at]}"
