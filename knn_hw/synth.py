"""What a design costs on a device and how fast it runs there: `knn-hw synth`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from tabulate import tabulate

from .design import Design
from .devices import Device, Resources, find_device
from .errors import InputError
from .estimate import estimate
from .fit import advice_for_folder
from .hdl.top import Top
from .hdl.verilog import to_verilog
from .hdl.yosys_script import needs_fast_abc
from .tools.synth import DoesNotFit, Synthesis, synthesise

RECORD_FILE = "synth.json"
Record = dict[str, Any]

_RESOURCES = [field.name for field in fields(Resources)]
_HOPELESS = 2  # chips' worth of estimated LUTs, past which Yosys need not be waited for


def synthesise_design(
    design: Design,
    device: str | None = None,
    *,
    seeds: Sequence[int] = (1,),
    logs: Path | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Record:
    """Synthesise the Verilog in the design's folder, or fresh Verilog where there is none."""
    device = device or design.options.device
    if device is None:
        raise InputError("name the chip to synthesise for, such as --device ecp5-25k")
    chip = find_device(device)
    try:
        if (guess := estimate(design.core, chip)).lut4 > _HOPELESS * chip.lut4:
            raise DoesNotFit(chip, guess)
        result = synthesise(
            _verilog(design),
            design.options.name,
            chip,
            seeds=seeds,
            fast_abc=needs_fast_abc(design.core.arch),
            folder=logs,
            announce=announce,
        )
        if chip.lacking(result.resources):
            raise DoesNotFit(chip, result.resources)
    except DoesNotFit as error:
        advice = advice_for_folder(design.fixed, design.options, device)
        raise DoesNotFit(chip, error.used, advice) from None
    return _record(design, chip, result)


def _verilog(design: Design) -> str:
    name = design.options.name
    if design.folder and (path := design.folder / "verilog" / f"{name}.v").is_file():
        return path.read_text(encoding="utf-8", errors="replace")
    return to_verilog(Top(design.core, design.options).component(), name)


def _record(design: Design, chip: Device, result: Synthesis) -> Record:
    core, options, fmax = design.core, design.options, result.fmax_mhz
    clocked = Top(core, options).clocked
    cycles = max(core.timing.mean_interval, design.model.n_features * (options.bus == "axis"))
    rate = fmax and 1e6 * fmax / max(1, cycles)
    if rate and options.sample_time > 0:
        rate = min(rate, 1 / options.sample_time)
    return {
        "generator": "knn-hw",
        "device": chip.name,
        "arch": core.arch,
        "format": str(design.fixed.format),
        **asdict(result.resources),
        "available": {name: getattr(chip, name) for name in _RESOURCES},
        "harness": result.harness and asdict(result.harness),
        "fmax_mhz": _rounded(fmax) if clocked else None,
        "delay_ns": None if clocked else _rounded(result.delay_ns),
        "latency_cycles": core.timing.latency,
        "latency_ns": _rounded(fmax and 1000 * max(1, core.timing.latency) / fmax),
        "cycles_per_sample": cycles,
        "worst_cycles_per_sample": max(cycles, core.timing.interval),
        "samples_per_second": rate and round(rate),
    }


def _rounded(number: float | None) -> float | None:
    return number and round(number, 2)


def as_text(record: Record) -> str:
    chip, harness = find_device(record["device"]), record["harness"]
    rows = [
        [chip.label(name), record[name], has, f"{record[name] / has:.0%}" if has else ""]
        + ([harness[name]] if harness else [])
        for name, has in record["available"].items()
    ]
    headers = [chip.name, "used", "of", "", *["registers around it"] * bool(harness)]
    align = ["left"] + ["right"] * (len(headers) - 1)
    counts = tabulate(rows, headers, intfmt=",", colalign=align)

    cycles, worst = record["cycles_per_sample"], record["worst_cycles_per_sample"]
    varies = cycles < worst
    latency = f"{'at most ' * varies}{record['latency_cycles']:,} cycles"
    pace = f"about {cycles:,.0f} (at most {worst:,})" if varies else f"{worst:,}"
    speed = []
    if record["delay_ns"]:
        speed.append(("Delay", f"{record['delay_ns']:.1f} ns"))
    if record["fmax_mhz"]:
        speed.append(("Fmax", f"{record['fmax_mhz']:.1f} MHz"))
        latency += f", {record['latency_ns']:,.0f} ns"
    if record["arch"] != "combinational":
        speed += [("Latency", latency), ("Cycles a sample", pace)]
    if record["samples_per_second"]:
        speed.append(("Samples/s", f"{record['samples_per_second']:,}"))
    else:
        speed.append(("Fmax", "none: the counts are Yosys's, and nothing was timed"))
    if chip.family == "ice40" and record["dsp"] and record["samples_per_second"]:
        speed.append(("Not timed", "paths through DSP blocks, which nextpnr-ice40 leaves out"))
    return f"{counts}\n\n{tabulate(speed, tablefmt='plain', disable_numparse=True)}"
