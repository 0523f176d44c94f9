"""Time the three HDL emitters and their simulators on pendigits, and check every answer.

    python bench/hdl.py DATA_FOLDER [--vhdl-samples 40]

The reference for conversion is Amaranth's own `verilog.convert` on the same circuit.
"""

import argparse
import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from amaranth.back import verilog
from tabulate import tabulate

from knn_hw import Design, Model
from knn_hw.hdl.languages import LANGUAGES
from knn_hw.hdl.top import Top
from knn_hw.targets import emit_into
from knn_hw.tools.hdl_sim import choose_simulator, simulate_hdl


def timed(work, *arguments, **keywords):
    """The result, and the CPU seconds of this process and its children."""
    before = sum(os.times()[:4])
    return work(*arguments, **keywords), sum(os.times()[:4]) - before


def conversion_row(title, design):
    _, stock = timed(verilog.convert, design.component())
    ours = [timed(each.convert, design.component(), "knn")[1] for each in LANGUAGES.values()]
    return [title, *ours, stock, stock / ours[0]]


def simulation_row(design, target, test):
    codes = design.fixed.encode(test[:, :-1])
    expected = design.fixed.predict_codes(codes)
    tool = choose_simulator(target, Top(design.core, design.options).work(codes).sum()).name
    with TemporaryDirectory() as name:
        emit_into(design, target, Path(name))
        run, seconds = timed(simulate_hdl, target, Path(name), design.core, design.options, codes)
    wrong = np.count_nonzero((run.cls != expected.cls) | (run.votes != expected.votes))
    accuracy = 100 * np.mean(run.cls == test[:, -1])
    return [design.core.arch, target, tool, len(codes), wrong, accuracy, run.answered[-1], seconds]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--vhdl-samples", type=int, default=40, help="GHDL is far slower")
    parser.add_argument("--only", choices=["conversion", "simulation"])
    arguments = parser.parse_args()
    train, test = (
        np.loadtxt(arguments.data / f"pendigits.{part}", delimiter=",") for part in ("tra", "tes")
    )
    model = Model(train[:, :-1], train[:, -1], k=3)

    if arguments.only != "simulation":
        rng = np.random.default_rng(0)
        large = Model(rng.integers(256, size=(250_000, 10)), rng.integers(4, size=250_000))
        few = Model(train[:64, :-1], train[:64, -1], k=3)
        designs = {
            "pendigits, scan": Design(model, "UQ7.0", "scan", lanes=1),
            "250,000 × 10, scan": Design(large, "UQ8.0", "scan", lanes=1),
            "64 rows of pendigits, pipelined": Design(few, "UQ7.0", "pipelined"),
        }
        rows = [conversion_row(*entry) for entry in designs.items()]
        print(
            tabulate(rows, ["CPU seconds", *LANGUAGES, "Amaranth", "ratio"], floatfmt=".2f"), "\n"
        )

    if arguments.only != "conversion":
        subset = test[:: len(test) // arguments.vhdl_samples][: arguments.vhdl_samples]
        rows = [
            simulation_row(Design(model, "UQ7.0", arch, lanes=1), target, samples)
            for arch in ("scan", "indexed")
            for target, samples in zip(LANGUAGES, (test, test, subset), strict=True)
        ]
        headers = ["design", "target", "tool", "samples", "wrong", "accuracy %", "cycles", "CPU s"]
        print(tabulate(rows, headers, floatfmt=".2f"))


if __name__ == "__main__":
    main()
