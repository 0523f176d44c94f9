"""Everything that shapes a design besides the model, and the names that each option takes."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral

from .devices import Device, find_device
from .errors import InputError
from .limits import MAX_LANES, require_at_most
from .names import check_name

HDL_TARGETS = ("verilog", "vhdl", "systemverilog")
SOFTWARE_TARGETS = ("python", "matlab", "java", "rust", "c", "cpp", "st")
TARGETS = HDL_TARGETS + SOFTWARE_TARGETS
METRICS = ("euclidean", "manhattan", "chebyshev")
SCALES = ("standard", "minmax")
PARALLEL_ARCHITECTURES = ("combinational", "pipelined")
ARCHITECTURES = ("auto", *PARALLEL_ARCHITECTURES, "scan", "indexed")
DATAPATHS = ("shift-add", "squares")
BUSES = ("axis", "axil", "wishbone")


def require_choice(value: object, choices: Collection[object], what: str) -> None:
    if value not in choices:
        raise InputError(f"unknown {what} {value!r}: use one of {', '.join(map(str, choices))}")


def require_whole(value: object, least: int, what: str) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not whole or isinstance(value, bool) or value < least:  # type: ignore[operator]
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}")
    return int(value)  # type: ignore[call-overload]


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `Design`; each is the `generate` option of the same name."""

    name: str = "knn"
    format: str | None = None
    input_range: tuple[float, float] | None = None
    arch: str = "auto"
    datapath: str | None = None
    lanes: int | None = None
    fold: int | None = None
    max_dsp: int | None = None
    device: str | None = None
    bus: str | None = None
    sample_time: float = 0.0
    clock_mhz: float | None = None

    def __post_init__(self) -> None:
        check_name(self.name)
        require_choice(self.arch, ARCHITECTURES, "architecture")
        if self.datapath is not None:
            require_choice(self.datapath, DATAPATHS, "datapath")
            if self.arch in ("scan", "indexed"):
                raise InputError(
                    f"--datapath is for the parallel designs, not for {self.arch}: "
                    "drop it, or use --arch combinational or pipelined"
                )
        if self.lanes is not None:
            object.__setattr__(self, "lanes", lanes := require_whole(self.lanes, 1, "--lanes"))
            require_at_most(lanes, MAX_LANES, "lanes", "ask for fewer")
        if self.fold is not None:
            object.__setattr__(self, "fold", require_whole(self.fold, 1, "--fold"))
        if (self.lanes or self.fold) and (self.arch in PARALLEL_ARCHITECTURES or self.datapath):
            raise InputError(
                "a parallel design measures every row at once and has no --lanes or --fold: "
                "drop that, or use --arch scan"
            )
        if self.max_dsp is not None:
            object.__setattr__(self, "max_dsp", require_whole(self.max_dsp, 0, "--max-dsp"))
        if self.device is not None:
            find_device(self.device)
        if self.bus is not None:
            require_choice(self.bus, BUSES, "bus")
        if self.input_range is not None:
            low, high = self.input_range
            if not (math.isfinite(low) and math.isfinite(high) and low <= high):
                raise InputError(f"--input-range needs finite LO:HI with LO ≤ HI, not {low}:{high}")
        if not math.isfinite(self.sample_time):
            raise InputError(f"--sample-time must be a number of seconds, not {self.sample_time}")
        if self.clock_mhz is not None and not 0 < self.clock_mhz < math.inf:
            raise InputError(f"--clock-mhz must be above zero, not {self.clock_mhz}")

    @property
    def chip(self) -> Device:
        """The device whose DSP blocks `max_dsp` counts."""
        return find_device(self.device or "ecp5-25k")
