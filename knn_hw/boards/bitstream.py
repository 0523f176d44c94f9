"""From a core to a bitstream that answers on a board's UART."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from amaranth.hdl import ClockSignal, Elaboratable, Instance, Module, ResetSignal
from amaranth.lib import io

from ..devices import Resources
from ..errors import BuildError
from ..gateware.core import ClockedCore, CorePlan
from ..gateware.uart.link import UartLink
from ..gateware.uart.protocol import BAUD
from ..hdl.verilog import to_verilog
from ..hdl.yosys_script import needs_fast_abc, yosys_commands
from ..tools.process import require_tool, run
from ..tools.synth import nextpnr
from ..tools.synth.flow import require_fit
from ..tools.synth.yosys import map_to_cells
from .table import INSTALL, Board

_LINK = "knn_link"


@dataclass(frozen=True)
class Bitstream:
    path: Path
    resources: Resources
    fmax_mhz: float
    clock_mhz: float


class _Pins(Elaboratable):
    """The link, which goes in as Verilog, on the board's clock, UART and first LED."""

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        uart = platform.request("uart", 0, dir="-")
        m.submodules.rx = rx = io.Buffer("i", uart.rx)
        m.submodules.tx = tx = io.Buffer("o", uart.tx)
        m.submodules.led = led = io.Buffer("o", platform.request("led", 0, dir="-"))
        reset = ResetSignal(allow_reset_less=True)  # the ECP5 starts from its global reset
        m.submodules.link = Instance(
            _LINK, i_clk=ClockSignal(), i_rst=reset, i_rx=rx.i, o_tx=tx.o, o_activity=led.o
        )
        return m


def build_bitstream(
    plan: CorePlan, board: Board, folder: Path, name: str, announce: Callable[[str], None]
) -> Bitstream:
    """Write folder/NAME.SUFFIX, only if it meets the board's clock, beside sources and logs."""
    device, family, platform = board.device, board.family, board.platform()
    packer, *packer_options = family.packer.split()
    packer = require_tool(packer, INSTALL)
    clock_hz = platform.default_clk_frequency
    link = UartLink(cast(ClockedCore, plan.component()), round(clock_hz / BAUD))
    prepared = platform.prepare(_Pins(), "top", emit_src=False).files
    sources = {path: prepared[path] for path in ("top.il", family.pins)}
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in (sources | {"link.v": to_verilog(link, _LINK)}).items():
        (folder / path).write_text(text, encoding="utf-8")

    recipe = yosys_commands(device.family, "top", fast_abc=needs_fast_abc(plan.arch))
    reading = ["read_verilog link.v", "read_rtlil top.il"]
    announce(f"Synthesising for {device.name}")
    used = map_to_cells([*reading, *recipe], folder, device.family)["top"]
    clock_mhz = clock_hz / 1e6
    options = [*family.pins_option.split(), "--freq", str(clock_mhz)]
    require_fit(device, used, folder, options)
    announce(f"Placing and routing {used}")
    fmax_mhz = nextpnr.route(device, folder, [*options, family.routed_option, "routed"], 1) or 0.0
    if fmax_mhz < clock_mhz:
        raise BuildError(
            f"the design reaches {fmax_mhz:.1f} MHz, and the {board.name}'s clock is "
            f"{clock_mhz:g} MHz (the slowest path is in {folder / 'nextpnr-1.log'}): "
            "generate it again with a narrower --format, or --arch scan --lanes 1"
        )
    run([packer, *packer_options], folder)
    (folder / "routed").unlink()
    bitstream = (folder / "packed").replace(folder / f"{name}{family.suffix}")
    return Bitstream(bitstream, used, fmax_mhz, clock_mhz)
