"""Run the cocotb tests of a bus wrapper on a generated folder.

    knn-hw generate examples/iris.csv -o iris_axis --bus axis
    python sim/run_cocotb.py iris_axis

The simulator is Icarus, or GHDL with `--target vhdl`.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from knn_hw import Design

SUFFIXES = {"verilog": ".v", "systemverilog": ".sv", "vhdl": ".vhd"}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", choices=SUFFIXES, default="verilog")
    arguments = parser.parse_args()
    folder, target = arguments.folder.resolve(), arguments.target
    options = Design.open(folder).options
    if options.bus is None:
        parser.error(f"{folder} has no bus: generate it with --bus")

    runner = get_runner("ghdl" if target == "vhdl" else "icarus")
    with TemporaryDirectory() as build:
        runner.build(
            sources=[folder / target / f"{options.name}{SUFFIXES[target]}"],
            hdl_toplevel=options.name,
            build_dir=build,
            timescale=("1ns", "1ps"),
        )
        results = runner.test(
            test_module="stream_tests" if options.bus == "axis" else "register_tests",
            hdl_toplevel=options.name,
            extra_env={"KNN_FOLDER": str(folder)},
            seed=1,
        )
        tests, failures = get_results(results)
    print(f"{tests - failures} of {tests} cocotb tests passed")
    sys.exit(failures > 0 or tests == 0)


if __name__ == "__main__":
    main()
