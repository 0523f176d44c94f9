"""The parallel cores beside their references: H3 (size) and H4 (one sample a clock).

    python bench/parallel.py [h3 h4 h4-all-rows] [--seeds 1,2,3]

Each design's Verilog is first simulated and held to the fixed reference, on training rows and
on random bit patterns, which would wrap the textbook circuit. H3 is Yosys alone, with no DSP
block and no wide LUT; H4 is placed and routed for the ECP5-85k.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import load_iris
from tabulate import tabulate

from knn_hw import Design, Model
from knn_hw.targets import emit_into
from knn_hw.tools.hdl_sim import simulate_hdl
from knn_hw.tools.synth import synthesise

IRIS, SPECIES = load_iris(return_X_y=True)
WORKED_EXAMPLE = Path(__file__).parents[1] / "examples" / "worked_example.csv"
SCAN_REFERENCE_PER_SECOND = 0.70e6


def checked_verilog(title, design):
    """The design's Verilog, and its run on samples that it classified exactly."""
    fixed, format = design.fixed, design.fixed.format
    anywhere = np.random.default_rng(0).integers(
        format.min_code, format.max_code, (200, design.model.n_features), endpoint=True
    )
    midpoints = (fixed.codes + np.roll(fixed.codes, len(fixed.codes) // 3, axis=0)) // 2
    codes = np.vstack([fixed.codes, midpoints, anywhere])
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        emit_into(design, "verilog", folder)
        run = simulate_hdl("verilog", folder, design.core, design.options, codes)
        verilog = (folder / "verilog" / "knn.v").read_text(encoding="utf-8")
    expected = fixed.predict_codes(codes)
    if (run.cls != expected.cls).any() or (run.votes != expected.votes).any():
        raise SystemExit(f"{title}: the Verilog differs from the fixed reference")
    print(f"{title}: {design.core.settings}, exact on {len(codes)} samples", flush=True)
    return verilog, run


def h3(seeds):
    rows = []
    for title, model, textbook in (
        ("H3 worked example", Model.from_file(WORKED_EXAMPLE, k=3), 19_762),
        ("H3 every tenth iris row", Model(IRIS[::10], SPECIES[::10], k=3), 113_179),
    ):
        verilog, _ = checked_verilog(title, Design(model, "Q16.16", "combinational"))
        lut4 = synthesise(
            verilog, "knn", "ecp5-85k", seeds=(), fast_abc=True, dsp=False, wide_luts=False
        ).resources.lut4
        rows.append((title, "LUT4", lut4, textbook, f"{textbook / lut4:.1f}× smaller"))
    return rows


def h4(seeds, title="H4 every fifth row", step=5):
    model = Model(np.rint(IRIS[::step] * 10), SPECIES[::step], k=5)
    verilog, run = checked_verilog(title, Design(model, "UQ8.0", "pipelined"))
    built = synthesise(verilog, "knn", "ecp5-85k", seeds=seeds, fast_abc=True)
    print(
        f"  {built.resources}, MHz {[round(mhz, 1) for mhz in built.seeds_mhz]}, "
        f"{run.cycles_per_sample:g} cycle a sample, latency {run.latencies.max()}",
        flush=True,
    )
    ours, reference = built.fmax_mhz * 1e6 / run.cycles_per_sample, SCAN_REFERENCE_PER_SECOND
    return [(title, "samples/s", ours, reference, f"{ours / reference:.0f}× faster")]


def h4_all_rows(seeds):
    return h4(seeds, "H4 all 150 rows", step=1)


def main():
    benchmarks = {"h3": h3, "h4": h4, "h4-all-rows": h4_all_rows}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["h3", "h4"], help=", ".join(benchmarks))
    parser.add_argument("--seeds", default="1,2,3")
    arguments = parser.parse_args()
    seeds = [int(seed) for seed in arguments.seeds.split(",")]
    rows = [row for name in arguments.names for row in benchmarks[name](seeds)]
    print(tabulate(rows, ["", "", "ours", "reference", "ratio"], floatfmt=",.0f"))


if __name__ == "__main__":
    main()
