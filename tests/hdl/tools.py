"""Lint and simulation of HDL text, for tests of the emitters."""

import subprocess

import pyslang

from tests.support import need


def output_of(command, folder):
    need(command[0])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=40)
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
