"""Explored designs as a table, as commands and as a plot."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from .points import Point

_MARKERS = {"scan": "o", "indexed": "D", "pipelined": "^", "combinational": "s"}


def as_table(points: list[Point]) -> str:
    lut = points[0].candidate.options.chip.label("lut4")
    rows = [
        {
            "#": f"{number}{'*' if point.best else ' '}",
            **{key: point.options.get(key, "") for key in ("arch", "lanes", "fold", "format")},
            lut: f"{point.resources.lut4:,}",
            "FF": f"{point.resources.ff:,}",
            "DSP": point.resources.dsp,
            "block RAM": point.resources.block_ram,
            "MHz": f"{point.fmax_mhz:.0f}",
            "samples/s": f"{float(f'{point.samples_per_second:.3g}'):,.0f}",
            "agreement": f"{point.agreement:.1%}",
            "figures": point.source,
        }
        for number, point in enumerate(points, 1)
    ]
    align = ["left" if key in ("arch", "format", "figures") else "right" for key in rows[0]]
    return tabulate(rows, "keys", colalign=align, disable_numparse=True, preserve_whitespace=True)


def generate_command(point: Point, arguments: Sequence[str]) -> str:
    """For a POSIX shell. `arguments` name the training file and say how to read it."""
    flags = [word for key, value in point.options.items() for word in (f"--{key}", str(value))]
    return shlex.join(["knn-hw", "generate", *arguments, *flags])


def save_plot(points: list[Point], path: Path) -> None:
    """Samples/s against area, and against agreement. Numbers are the table's."""
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

    chip = points[0].candidate.options.chip
    formats = sorted({point.candidate.fixed.format for point in points}, key=lambda f: -f.width)
    colours = {format: f"C{i}" for i, format in enumerate(formats)}
    figure = Figure(figsize=(11, 5.5), layout="constrained")
    area, agreement = figure.subplots(1, 2, sharey=True, width_ratios=(3, 1))
    for number, point in enumerate(points, 1):
        colour, rate = colours[point.candidate.fixed.format], point.samples_per_second
        marker, face = _MARKERS[point.candidate.plan.arch], colour if point.best else "none"
        luts = max(1, point.resources.lut4)
        for axes, x in ((area, luts), (agreement, 100 * point.agreement)):
            axes.plot(x, rate, marker, color=colour, markerfacecolor=face, markersize=7)
        if point.best:
            place = {"xytext": (-5, 4), "textcoords": "offset points", "ha": "right"}
            area.annotate(str(number), (luts, rate), fontsize=9, **place)
    area.set(xscale="log", yscale="log", xlabel=chip.label("lut4"), ylabel="samples/s")
    area.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    for axis in (area.xaxis, area.yaxis):
        axis.set(major_formatter=EngFormatter(), minor_formatter=NullFormatter())
    lowest = min(99, *(100 * point.agreement for point in points))
    margin = (100 - lowest) / 8
    agreement.set(xlabel="agreement with float, %", xlim=(lowest - margin, 100 + margin))
    agreement.xaxis.set_major_locator(MaxNLocator(4))
    for axes in (area, agreement):
        axes.grid(alpha=0.3)
    present = {point.candidate.plan.arch for point in points}
    keys = [Line2D([], [], color=colours[format], lw=5, label=str(format)) for format in formats]
    keys += [
        Line2D([], [], color="0.3", marker=marker, ls="", label=arch)
        for arch, marker in _MARKERS.items()
        if arch in present
    ]
    figure.legend(handles=keys, loc="outside right center", frameon=False)
    figure.suptitle(f"Designs for {chip.name}; the best trade-offs are filled")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)
