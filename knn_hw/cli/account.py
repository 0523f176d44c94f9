"""What `generate` tells the user about the data that it read and the design that it built."""

import numpy as np
from tabulate import tabulate

from ..design import Design
from ..errors import InputError
from ..files import Training
from ..files.table import listing
from ..fixed.choose import format_notes
from ..model.model import Model
from ..options import SCALES, Options
from ..output import Written
from ..report.evaluation import score_left_out, some_of

_MOST_TRIED_ROWS = 1000
_MOST_TRIED_TERMS = 1e9  # rows tried × values in the model
_MOST_LISTED_LABELS = 100


def of_training(source: str, training: Training) -> list[str]:
    model = training.model
    names = f" ({listing(model.feature_names)})" if model.feature_names else ""
    rows_of = np.bincount(model.classes.row_slots).tolist()
    labels = list(zip(model.cls_values.tolist(), model.classes.names, rows_of, strict=True))
    table = tabulate(
        [(cls, _shown(name), rows) for cls, name, rows in labels[:_MOST_LISTED_LABELS]],
        ("cls", "label", "rows"),
        "plain",
        disable_numparse=True,
        colalign=("right", "left", "right"),
    )
    lines = [
        f"Read {source}: {_count(model.n_rows, 'row')}, "
        f"{_count(model.n_features, 'feature')}{names}.",
        f"The label is {training.label_column}:",
        table,
    ]
    if len(labels) > _MOST_LISTED_LABELS:
        lines.append(f"and {len(labels) - _MOST_LISTED_LABELS:,} more, listed in the manifest.")
    if model.k >= model.n_rows > 1 and len(model.classes) > 1:
        lines.append(
            f"With k = {model.k} every row votes, so all samples get one answer: lower -k."
        )
    return lines + _accuracy(model)


def of_output(design: Design, written: Written) -> list[str]:
    lines = _hardware(design) if written.manifest["arch"] else _unused_options(design.options)
    lines += [f"Changed: {change}." for change in written.changes[:10]]
    if len(written.changes) > 10:
        lines.append(f"Changed: {len(written.changes) - 10:,} more things.")
    if written.removed:
        lines.append(f"Removed, being out of date: {', '.join(written.removed)}.")
    return [*lines, f"Wrote {', '.join(written.targets) or 'the model'} to {written.folder}"]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _shown(label: str) -> str:
    return label if label.isprintable() else repr(label)


def _tried_rows(model: Model) -> np.ndarray:
    affordable = max(200, int(_MOST_TRIED_TERMS / model.rows.size))
    return some_of(model.n_rows, min(_MOST_TRIED_ROWS, affordable))


def _accuracy(model: Model) -> list[str]:
    if model.n_rows < 2:
        return []
    rows = _tried_rows(model)

    def right(model: Model) -> np.ndarray:
        score = score_left_out(model, None, rows)
        return score.on_float == score.truth

    plain = right(model)
    scaler = f", {model.scaler.kind} scaler" if model.scaler else ""
    lines = [
        f"Leave-one-out accuracy: {plain.mean():.1%} on {len(rows):,} "
        f"{'sampled ' * (len(rows) < model.n_rows)}rows "
        f"(k = {model.k}, {model.metric.name}{scaler})."
    ]
    if model.scaler or model.n_features == 1 or plain.mean() > 0.98:
        return lines
    try:
        tried = {
            kind: right(
                Model(model.rows, model.classes, model.k, metric=model.metric.name, scale=kind)
            )
            for kind in SCALES
        }
    except InputError:  # values too large to scale
        return lines
    kind, scaled = max(tried.items(), key=lambda entry: entry[1].sum())
    # Clearly better: by two points, and by two standard errors of the paired difference.
    gain = scaled.sum() - plain.sum()
    if gain >= max(0.02 * len(rows), 2 * np.sqrt((scaled != plain).sum())):
        lines.append(f"With --scale {kind} it would be {scaled.mean():.1%}.")
    return lines


def _unused_options(options: Options) -> list[str]:
    plain = Options(name=options.name, sample_time=options.sample_time)
    given = [name for name, value in vars(options).items() if value != getattr(plain, name)]
    flags = ", ".join(f"--{name.replace('_', '-')}" for name in given)
    return [f"Software computes in float64; only HDL targets use {flags}."] if given else []


def _hardware(design: Design) -> list[str]:
    from ..estimate import describe
    from ..hdl import drive_example

    fixed, core, options = design.fixed, design.core, design.options
    timing, format = core.timing, fixed.format
    settings = ", ".join(f"{key} {value}" for key, value in core.settings.items())
    if core.arch == "combinational":
        speed = "no clock"
    elif timing.mean_interval == timing.interval:
        every = f"{timing.interval:,} cycles" if timing.interval > 1 else "cycle"
        speed = f"latency {_count(timing.latency, 'cycle')}, one sample every {every}"
    else:
        speed = (
            f"latency about {timing.mean_latency:,.0f} cycles (at most {timing.latency:,}), "
            f"one sample about every {timing.mean_interval:,.0f} cycles"
        )
    if options.sample_time > 0:
        speed += f"; the wrapper samples u every {options.sample_time:g} s"
    if options.bus:
        speed += f"; behind {options.bus}"
    return [
        f"Format: {format}, {_count(format.width, 'bit')} a feature. {drive_example(fixed)}",
        *format_notes(design.model, options.format, format, options.input_range),
        *(_rounding_cost(design) if options.format else []),
        f"Architecture: {core.arch} ({settings}); {speed}.",
        describe(core, options),
    ]


def _rounding_cost(design: Design) -> list[str]:
    """What a format that the user asked for does to the answers, if anything."""
    model, fixed = design.model, design.fixed
    if model.n_rows < 2 or np.array_equal(fixed.format.decode(fixed.codes), model.rows):
        return []
    rows = _tried_rows(model)
    score = score_left_out(model, fixed, rows)
    changed = int(np.sum(score.on_fixed != score.on_float))
    return [
        f"Rounding to {fixed.format} changes the class of {changed:,} of {len(rows):,} left-out "
        f"rows: accuracy {score.fixed_accuracy:.1%}, against {score.accuracy:.1%} in float."
    ]
