"""From Verilog text to resources and Fmax on one device."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from ...devices import Device, Resources, find_device
from ...errors import BuildError
from ...hdl.yosys_script import yosys_commands
from . import nextpnr
from .harness import clock_port, harness_verilog
from .yosys import map_to_cells, read_ports

#: Pins for the harness, which Gowin's nextpnr does not choose by itself.
_GOWIN_PINS = 'IO_LOC "clk" 52;\nIO_LOC "serial" 18;\nIO_LOC "parity" 17;\n'
_BARE_OPTIONS = {
    "ecp5": ["--out-of-context"],
    "ice40": ["--pcf-allow-unconstrained"],
    "gowin": ["--vopt", "cst=pins.cst"],
}
#: A combinational design is all wide buses, on which the ECP5's default router barely converges.
_CONGESTED_ECP5 = ["--router", "router2", "--placer-heap-beta", "0.5"]


@dataclass(frozen=True)
class Synthesis:
    """`resources` are the core's own; `harness` is what the registers around it add, if any."""

    resources: Resources
    harness: Resources | None = None
    seeds_mhz: tuple[float, ...] = ()

    @property
    def fmax_mhz(self) -> float | None:
        """The median over the seeds; None where the design was not routed."""
        return median(self.seeds_mhz) if self.seeds_mhz else None

    @property
    def delay_ns(self) -> float | None:
        """From register to register: through the whole of a combinational design."""
        return None if self.fmax_mhz is None else 1000 / self.fmax_mhz


class DoesNotFit(BuildError):
    """A netlist needs more of something than the device has."""

    def __init__(self, device: Device, used: Resources, advice: str = "") -> None:
        super().__init__(device, used, advice)
        self.device, self.used, self.advice = device, used, advice

    def __str__(self) -> str:
        shortage = self.device.shortage(self.used)
        return f"the design does not fit {self.device.name}: {shortage}. {self.advice}".strip()


def synthesise(
    verilog: str,
    top: str,
    device: Device | str,
    *,
    seeds: Sequence[int] = (1,),
    fast_abc: bool = False,
    dsp: bool = True,
    wide_luts: bool = True,
    folder: Path | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Synthesis:
    """Map `top` with Yosys, then place and route the one netlist once for each seed.

    With no seeds only Yosys runs, and a design larger than the device is counted all the same.
    `folder` keeps the netlist and the logs; nextpnr-SEED.log has the critical path.
    """
    device = find_device(device) if isinstance(device, str) else device
    routed = bool(seeds and device.nextpnr)
    with work_folder(folder) as work:
        (work / "core.v").write_text(verilog, encoding="utf-8")
        sources, outer = "core.v", top
        options = _BARE_OPTIONS.get(device.family, [])
        if routed:
            ports = read_ports("core.v", top, work)
            if device.family == "ecp5" and clock_port(ports) is None:
                options = options + _CONGESTED_ECP5
            # Only the ECP5 routes out of context, and even it times no path from a port.
            if device.family != "ecp5" or clock_port(ports) is None:
                sources, outer = "core.v harness.v", f"{top}_harness"
                (work / "harness.v").write_text(harness_verilog(outer, top, ports), "utf-8")
        recipe = yosys_commands(
            device.family, outer, fast_abc=fast_abc, dsp=dsp and device.dsp > 0, wide_luts=wide_luts
        )
        announce(f"Synthesising for {device.name}")
        counts = map_to_cells([f"read_verilog {sources}", *recipe], work, device.family)
        harness = counts.pop(outer) if outer != top else None
        result = Synthesis(sum(counts.values(), Resources()), harness)
        if not routed:
            return result

        if device.family == "gowin":
            (work / "pins.cst").write_text(_GOWIN_PINS, encoding="utf-8")
        require_fit(device, result.resources + (harness or Resources()), work, options)
        announce(f"Placing and routing {result.resources}")
        found = [nextpnr.route(device, work, options, seed) for seed in seeds]
        return replace(result, seeds_mhz=tuple(mhz for mhz in found if mhz is not None))


def require_fit(device: Device, used: Resources, folder: Path, options: Sequence[str]) -> None:
    """Raise before placing, which can grind for minutes on a design that has no chance."""
    if not device.shortage(used):
        used = replace(used, lut4=nextpnr.packed_logic(device, folder, options))
    if device.shortage(used):
        raise DoesNotFit(device, used)


@contextmanager
def work_folder(kept: Path | None) -> Iterator[Path]:
    if kept is None:
        with TemporaryDirectory(prefix="knn_hw_") as scratch:
            yield Path(scratch)
    else:
        kept.mkdir(parents=True, exist_ok=True)
        yield kept
