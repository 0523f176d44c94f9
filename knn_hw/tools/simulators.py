"""Icarus, Verilator and GHDL: how each builds a testbench, and how long each takes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .process import find_tool, require_tool, run

_VERILATOR_MAIN = """\
#include "Vbench.h"

int main() {
    Vbench bench;
    for (bench.clk = 0; !Verilated::gotFinish(); bench.clk = !bench.clk) bench.eval();
    bench.final();
}
"""


@dataclass(frozen=True)
class Simulator:
    name: str
    programs: tuple[str, ...]
    hint: str
    #: Compiles the sources in a folder for the design of a name; gives the command that runs them.
    compile: Callable[[Path, list[str], str], list[str]]
    #: Rough CPU seconds: to start, for each megabyte of RTL, and for each unit of `Top.work`.
    startup: float
    per_megabyte: float
    pace: float

    @property
    def installed(self) -> bool:
        return all(map(find_tool, self.programs))

    def seconds(self, work: float, rtl_bytes: int) -> float:
        return self.startup + self.per_megabyte * rtl_bytes / 1e6 + self.pace * work

    def build(self, folder: Path, sources: list[str], name: str) -> list[str]:
        for program in self.programs:
            require_tool(program, self.hint)
        return self.compile(folder, sources, name)


def _tool(program: str) -> str:
    return find_tool(program) or program


def _icarus(folder: Path, sources: list[str], name: str) -> list[str]:
    standard = "-g2012" if sources[0].endswith(".sv") else "-g2005"
    run([_tool("iverilog"), standard, "-s", f"{name}_tb", "-o", "bench.vvp", *sources], folder)
    return [_tool("vvp"), "-n", "bench.vvp"]


def _verilator(folder: Path, sources: list[str], name: str) -> list[str]:
    """The clock comes from C++, which builds and runs faster than Verilator's own timing."""
    (folder / "main.cpp").write_text(_VERILATOR_MAIN, encoding="utf-8")
    model = ["--top-module", f"{name}_check", "--prefix", "Vbench", "--no-timing"]
    # Rolled loops, and wide values moved whole, keep the code that fills a large ROM small.
    speed = ["-O3", "--unroll-count", "1", "--expand-limit", "4"]
    speed += ["-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0"]
    steps = ["--cc", "--exe", "--build", "-j", "0", "-Wno-fatal", "-Wno-lint"]
    run([_tool("verilator"), *steps, *model, *speed, *sources, "main.cpp"], folder)
    return [str(folder / "obj_dir" / "Vbench")]


def _ghdl(folder: Path, sources: list[str], name: str) -> list[str]:
    run([_tool("ghdl"), "-a", "--std=93", *sources], folder)
    # A metavalue is a warning, and stops the run.
    return [_tool("ghdl"), "--elab-run", "--std=93", f"{name}_tb", "--assert-level=warning"]


ICARUS = Simulator(
    "icarus",
    ("iverilog", "vvp"),
    "install Icarus Verilog (apt install iverilog)",
    _icarus,
    startup=0.1,
    per_megabyte=1.0,
    pace=5e-6,
)
VERILATOR = Simulator(
    "verilator",
    ("verilator", "make", "g++"),
    "install Verilator 5 and a C++ compiler (apt install verilator make g++)",
    _verilator,
    startup=6.0,
    per_megabyte=20.0,
    pace=2e-8,
)
GHDL = Simulator(
    "ghdl",
    ("ghdl",),
    "install GHDL (apt install ghdl)",
    _ghdl,
    startup=0.2,
    per_megabyte=1.0,
    pace=1.5e-5,
)

SIMULATORS = {
    "verilog": (ICARUS, VERILATOR),
    "systemverilog": (ICARUS, VERILATOR),
    "vhdl": (GHDL,),
}
