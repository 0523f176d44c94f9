"""Lint and simulation of HDL text, for tests of the emitters."""

import subprocess

import numpy as np
import pyslang

from knn_hw.options import HDL_TARGETS
from knn_hw.targets import emit_into
from knn_hw.tools.hdl_sim import simulate_hdl
from tests.support import need


def output_of(command, folder, timeout=100):
    need(command[0])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=timeout)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout + done.stderr


def lint_verilog(folder, *files):
    assert output_of(["verilator", "--lint-only", "-Wall", *files], folder) == ""


def lint_systemverilog(folder, *files):
    assert (
        output_of(["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME", *files], folder) == ""
    )
    assert slang_report(folder, *files) == ""


def slang_report(folder, *files):
    """What slang says with its default warnings."""
    driver = pyslang.driver.Driver()
    driver.addStandardArgs()
    paths = " ".join(f'"{folder / file}"' for file in files)
    assert driver.parseCommandLine(f"slang {paths}", pyslang.driver.CommandLineOptions())
    assert driver.processOptions() and driver.parseAllSources()
    compilation = driver.createCompilation()
    client = pyslang.TextDiagnosticClient()
    driver.diagEngine.clearClients()
    driver.diagEngine.addClient(client)
    driver.reportCompilation(compilation, True)
    driver.runAnalysis(compilation)
    return client.getString()


def lint_vhdl(folder, top, *files):
    for standard in ("--std=93", "--std=08"):
        assert output_of(["ghdl", "-a", standard, *files], folder) == ""
    output_of(["ghdl", "--synth", "--std=93", top], folder)


def generate(design, folder, targets=HDL_TARGETS):
    for target in targets:
        emit_into(design, target, folder)


def lint_all(folder, name="knn"):
    lint_verilog(folder / "verilog", f"{name}.v")
    lint_systemverilog(folder / "systemverilog", f"{name}_pkg.sv", f"{name}.sv")
    lint_vhdl(folder / "vhdl", name, f"{name}_pkg.vhd", f"{name}.vhd")


def trace(run):
    """Each sample's answer, with the cycles at which it and the sample were taken."""
    return np.stack([run.cls, run.votes, run.asked, run.answered], axis=1).tolist()


def simulate_all(design, folder, codes, stall_seed=None):
    """The run that all three languages agree on, cycle for cycle."""
    need("iverilog", "ghdl")
    first, *others = (
        simulate_hdl(target, folder, design.core, design.options, codes, stall_seed=stall_seed)
        for target in HDL_TARGETS
    )
    assert [trace(run) for run in others] == [trace(first)] * 2
    return first
