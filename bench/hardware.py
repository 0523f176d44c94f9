"""The clocked cores beside their references: H1, H2, H5, H6, and the index on a full chip.

    python bench/hardware.py DATA_FOLDER [h1 h2 h5 h6 full-chip] [--seeds 1,2,3] [--cycles-only]

Each design's Verilog is simulated back to back and held to the fixed reference, then placed
and routed for the ECP5-85k. Samples/s is the median Fmax over the measured cycles a sample.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from datasets import load
from sklearn.datasets import load_iris
from tabulate import tabulate

from knn_hw import Design, Model
from knn_hw.devices import Resources
from knn_hw.tools.hdl_sim import simulate_hdl
from knn_hw.tools.synth import synthesise

SCAN_SAMPLES = 150  # a scan takes the same time on every sample


@dataclass(frozen=True)
class Measured:
    cycles: float
    mhz: float

    @property
    def per_second(self):
        return self.mhz * 1e6 / self.cycles


def measure(title, design, samples, seeds):
    if design.core.arch == "scan":
        samples = samples[:SCAN_SAMPLES]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        design.write(folder)
        codes = design.fixed.encode(samples)
        run = simulate_hdl("verilog", folder, design.core, design.options, codes)
        verilog = (folder / "verilog" / "knn.v").read_text(encoding="utf-8")
    expected = design.predict(samples)
    if (run.cls != expected.cls).any() or (run.votes != expected.votes).any():
        raise SystemExit(f"{title}: the Verilog differs from the fixed reference")
    forecast = design.core.timing.mean_interval
    print(
        f"{title}: {design.fixed.format} {design.core.settings}, {run.cycles_per_sample:.1f} cycles"
        f" (stated {forecast:g}, worst {design.core.timing.interval})",
        flush=True,
    )
    if not seeds:
        return Measured(run.cycles_per_sample, np.nan), Resources(0, 0, 0, 0)
    built = synthesise(verilog, "knn", "ecp5-85k", seeds=seeds)
    print(f"  {built.resources}, MHz {[round(mhz, 1) for mhz in built.seeds_mhz]}", flush=True)
    return Measured(run.cycles_per_sample, built.fmax_mhz), built.resources


def against_peer(title, design, seeds, per_second, lut4, dsp):
    ours, used = measure(title, design, design.model.rows, seeds)
    return [
        (title, "samples/s", ours.per_second, per_second),
        (title, "LUT4", used.lut4, lut4),
        (title, "DSP", used.dsp, dsp),
    ]


def h1(folder, seeds):
    X, y = load_iris(return_X_y=True)
    design = Design(Model(np.rint(X * 10), y), "UQ8.0", "scan", max_dsp=4)
    return against_peer("H1", design, seeds, per_second=0.70e6, lut4=451, dsp=4)


def h2(folder, seeds):
    design = Design(Model(*load_iris(return_X_y=True)), "Q16.16", "scan", max_dsp=16)
    return against_peer("H2", design, seeds, per_second=0.25e6, lut4=3523, dsp=16)


def h5(folder, seeds):
    data = load("pendigits", folder)
    design = Design(Model(data.X, data.y, k=3), "UQ7.0", "scan", lanes=20, fold=1, max_dsp=60)
    ours, _ = measure("H5", design, data.X_test, seeds)
    return [
        ("H5", "features a clock", data.X.size / ours.cycles, 160),
        ("H5", "samples/s against the target", ours.per_second, 266e3),
    ]


def h6(folder, seeds, names=("banana", "phoneme", "pendigits")):
    rows = []
    for name in names:
        data = load(name, folder)
        model = Model(data.X, data.y)
        indexed, scan = (
            measure(
                f"H6 {name} {arch}", Design(model, "narrowest", arch, lanes=1), data.X_test, seeds
            )[0]
            for arch in ("indexed", "scan")
        )
        rows += [
            (f"H6 {name}", "samples a 1,000 cycles", 1e3 / indexed.cycles, 1e3 / scan.cycles),
            (f"H6 {name}", "MHz", indexed.mhz, scan.mhz),
        ]
    return rows


def h6_other_data(folder, seeds):
    return h6(folder, seeds, ("letter", "clusters", "breast_cancer"))


def full_chip(folder, seeds):
    data = load("pendigits", folder)
    design = Design(Model(data.X, data.y), "UQ7.0", "indexed", lanes=15, fold=1, max_dsp=45)
    ours, _ = measure("Full chip, indexed", design, data.X_test, seeds)
    return [("Full chip, indexed", "samples/s against the aim", ours.per_second, 1e6)]


BENCHMARKS = {f.__name__.replace("_", "-"): f for f in (h1, h2, h5, h6, h6_other_data, full_chip)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS), default=list(BENCHMARKS))
    parser.add_argument("--seeds", default="1,2,3")
    parser.add_argument("--cycles-only", action="store_true", help="simulate, but do not route")
    args = parser.parse_args()
    seeds = () if args.cycles_only else tuple(map(int, args.seeds.split(",")))
    rows = [row for name in args.names for row in BENCHMARKS[name](args.folder, seeds)]
    table = [(*row, row[2] / row[3]) for row in rows]
    print(tabulate(table, ("", "figure", "ours", "reference", "ratio"), floatfmt=",.2f"))


if __name__ == "__main__":
    main()
