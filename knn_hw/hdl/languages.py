"""What differs between the three languages outside their printers."""

from collections.abc import Callable
from dataclasses import dataclass

from amaranth.lib import wiring

from .elaborate import elaborate
from .systemverilog import to_systemverilog
from .top import DATA_PORTS
from .verilog import to_verilog
from .vhdl import to_vhdl


@dataclass(frozen=True)
class Language:
    target: str
    suffix: str
    comment: str
    convert: Callable[[wiring.Component, str], str]
    testbench: str  # the names of templates
    package: str | None

    def path(self, unit: str) -> str:
        """Where a design unit's file goes in the output folder."""
        return f"{self.target}/{unit}{self.suffix}"


def _systemverilog(component: wiring.Component, name: str) -> str:
    return to_systemverilog(elaborate(component, name))


def _vhdl(component: wiring.Component, name: str) -> str:
    vectors = [*DATA_PORTS, *(f"dut_{port}" for port in DATA_PORTS)]
    return to_vhdl(elaborate(component, name), vectors)


LANGUAGES = {
    language.target: language
    for language in (
        Language("verilog", ".v", "//", to_verilog, "tb.v.j2", None),
        Language("systemverilog", ".sv", "//", _systemverilog, "tb.v.j2", "pkg.sv.j2"),
        Language("vhdl", ".vhd", "--", _vhdl, "tb.vhd.j2", "pkg.vhd.j2"),
    )
}
