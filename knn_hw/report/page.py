"""The report: everything about an output folder on one page, with no script and no other file."""

import json
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..design import Design
from ..errors import InputError
from ..fixed.reference import FixedModel
from ..model.arrays import training_labels
from ..model.model import Model
from ..output import open_design, read_manifest, write_result
from ..templating import render
from . import evaluation
from .decision_map import decision_map
from .facts import class_lines, design_facts, model_facts, timing_facts

_MOST_TRAINING_SAMPLES = 5000


def write_report(folder: str | PathLike[str], samples: Any = None, labels: Any = None) -> Path:
    """Write `folder`/report.html. Training rows stand in for samples or labels not given.

    A sample whose label is empty text counts for everything but the accuracy.
    """
    folder = Path(folder)
    design, manifest = open_design(folder), read_manifest(folder)
    model, synth = design.model, _result(folder, "synth", ("device",))
    page = render(
        "report/templates/page.html.j2",
        manifest=manifest,
        model=model,
        model_facts=model_facts(model),
        classes=class_lines(model),
        features=zip(model.column_names, model.rows.min(0), model.rows.max(0), strict=True),
        verify=_result(folder, "verify", ("passed", "checks")),
        **_evaluation(model, _fixed(design), samples, labels),
        map=decision_map(model),
        hardware=_hardware(design, synth) if manifest["arch"] else None,
    )
    return write_result(folder, "report.html", page)


def _fixed(design: Design) -> FixedModel | None:
    try:
        return design.fixed
    except InputError:  # software targets alone take data that no format holds
        return None


def _evaluation(
    model: Model, fixed: FixedModel | None, samples: Any, labels: Any
) -> dict[str, Any]:
    rows = evaluation.some_of(model.n_rows, _MOST_TRAINING_SAMPLES)
    given = samples is not None
    raw = model.samples(samples) if given else model.rows[rows]
    if not len(raw):
        raise InputError("there are no samples to report on: give some, or leave out --queries")
    labels = training_labels(labels, len(raw)) if given and labels is not None else np.empty(0)
    known = labels.astype(str) != ""
    score, labelled = None, bool(known.any())
    if labelled:
        slots = model.classes.slots_of(labels[known])
        truth = np.where(slots < 0, len(model.classes), slots)
        score = evaluation.score_samples(model, fixed, raw[known], truth)
    elif model.n_rows > 1:
        score = evaluation.score_left_out(model, fixed, rows)
    numbers = 1 + np.arange(len(raw)) if given else rows
    return {
        "given": given,
        "labelled": labelled,
        "score": score,
        "format": fixed and fixed.format,
        "rounding": fixed and evaluation.rounding(fixed, raw, numbers),
        "agreement": fixed and evaluation.agreement_by_bits(fixed, raw),
    }


def _hardware(design: Design, synth: dict[str, Any]) -> dict[str, Any]:
    # These import Amaranth, which a folder of software targets has no use for.
    from ..devices import find_device
    from ..estimate import estimate_component
    from ..gateware.core import port_widths
    from ..hdl.top import Top
    from .diagram import blocks

    chip = find_device(synth["device"]) if synth else design.options.chip
    estimated = estimate_component(Top(design.core, design.options).component(), chip).resources
    return {
        "facts": design_facts(design),
        "timing": timing_facts(design, synth),
        "blocks": blocks(design.core),
        "widths": port_widths(design.fixed),
        "device": chip.name,
        "synthesised": bool(synth),
        "resources": [
            (chip.label(name), count, synth.get(name), getattr(chip, name))
            for name, count in asdict(estimated).items()
        ],
    }


def _result(folder: Path, command: str, needed: tuple[str, ...]) -> dict[str, Any]:
    """What `command` last recorded in the folder; empty if it has not run."""
    path = folder / f"{command}.json"
    if not path.exists():
        return {}
    try:
        result = json.loads(path.read_bytes())
        if result.keys() >= set(needed):
            return result
    except (OSError, ValueError, AttributeError):
        pass
    raise InputError(f"{path} is damaged: remove it, or run knn-hw {command} again")
