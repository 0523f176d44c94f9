"""A model and a design as (name, value) lines, for the report and for notebooks."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model.model import Model

if TYPE_CHECKING:
    from ..design import Design

Facts = list[tuple[str, str]]

# Further classes go round the colour wheel.
_COLOURS = (
    *("#3b75d9", "#f08c1a", "#1fa37a", "#d8456b", "#8e5fd1"),
    *("#c4b01c", "#35b6d4", "#96603c", "#ee8fc6", "#75828f"),
)


@dataclass(frozen=True)
class ClassLine:
    name: str
    cls: int
    rows: int
    colour: str


def class_lines(model: Model) -> list[ClassLine]:
    """One for each class slot."""
    counts = np.bincount(model.classes.row_slots, minlength=len(model.classes)).tolist()
    lines = zip(model.classes.names, model.cls_values.tolist(), counts, strict=True)
    return [ClassLine(*line, _colour(slot)) for slot, line in enumerate(lines)]


def model_facts(model: Model) -> Facts:
    return [
        ("Rows", f"{model.n_rows:,}"),
        ("Features", f"{model.n_features:,}"),
        ("Classes", f"{len(model.classes):,}"),
        ("k", str(model.k)),
        ("Metric", model.metric.name),
        ("Scaler", model.scaler.kind if model.scaler else "none"),
        ("Index base", str(model.index_base)),
    ]


def design_facts(design: "Design") -> Facts:
    core, options, format = design.core, design.options, design.fixed.format
    low, high = format.min_code * format.step, format.max_code * format.step
    return [
        ("Format", str(format)),
        ("Range", f"{low:.10g} to {high:.10g}"),
        ("Step", f"{format.step:.3g}"),
        ("Architecture", core.arch),
        *(
            ("DSP" if key == "dsp" else key.capitalize(), str(v))
            for key, v in core.settings.items()
        ),
        *([("Bus", options.bus)] if options.bus else []),
        *([("Sample time", f"{options.sample_time:g} s")] if options.sample_time > 0 else []),
    ]


def timing_facts(design: "Design", synth: dict[str, Any]) -> Facts:
    """Cycles from the plan, then what a clock or a place-and-route run makes of them."""
    timing, clock_mhz = design.core.timing, design.options.clock_mhz
    facts = [("Clock", "none")]
    if timing.interval:
        facts = [
            *_cycles("Latency", timing.latency, timing.mean_latency),
            *_cycles("Interval", timing.interval, timing.mean_interval),
        ]
        if clock_mhz:
            rate = 1e6 * clock_mhz / timing.mean_interval
            facts.append((f"Samples/s at {clock_mhz:g} MHz", f"{rate:,.0f}"))
    routed = [
        ("Routed Fmax", "fmax_mhz", "{:,.1f} MHz"),
        ("Routed latency", "latency_ns", "{:,.1f} ns"),
        ("Routed samples/s", "samples_per_second", "{:,.0f}"),
    ]
    return facts + [(name, form.format(synth[key])) for name, key, form in routed if synth.get(key)]


def _cycles(name: str, worst: int, mean: float) -> Facts:
    if mean == worst:
        return [(name, f"{worst:,} cycle{'s' * (worst != 1)}")]
    return [(f"{name}, mean", f"{mean:,.0f} cycles"), (f"{name}, worst", f"{worst:,} cycles")]


def _colour(slot: int) -> str:
    if slot < len(_COLOURS):
        return _COLOURS[slot]
    return f"hsl({slot * 137.5 % 360:.0f} 60% {36 + slot % 3 * 13}%)"
