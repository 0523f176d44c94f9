"""The chips that designs are sized for, the boards that carry them, and what a design takes."""

from dataclasses import asdict, astuple, dataclass

from .errors import InputError


@dataclass(frozen=True)
class Resources:
    """Counts in a device's own units. On 7-series `lut4` counts LUTs of up to six inputs."""

    lut4: int = 0
    ff: int = 0
    dsp: int = 0
    block_ram: int = 0

    def __add__(self, other: "Resources") -> "Resources":
        return Resources(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return f"{self.lut4:,} LUT4, {self.ff:,} FF, {self.dsp} DSP, {self.block_ram} block RAM"


@dataclass(frozen=True)
class Device:
    name: str
    family: str
    lut4: int
    ff: int
    dsp: int
    block_ram: int
    dsp_bits: tuple[int, int]  # operand widths of one unsigned multiplier, the wider first
    nextpnr: str = ""  # the options that select the part; none where only Yosys runs

    def label(self, resource: str) -> str:
        """What users call a field of `Resources`."""
        lut = "LUT6" if self.family == "xc7" else "LUT4"
        return {"lut4": lut, "ff": "FF", "dsp": "DSP", "block_ram": "block RAM"}[resource]

    def lacking(self, used: Resources) -> list[str]:
        """The fields of `used` that are over this device's."""
        return [name for name, count in asdict(used).items() if count > getattr(self, name)]

    def shortage(self, used: Resources) -> str:
        """What runs out, in words; empty where all of `used` fits."""
        return ", and ".join(
            f"it needs {getattr(used, name):,} {self.label(name)} "
            f"where the chip has {getattr(self, name):,}"
            for name in self.lacking(used)
        )


# fmt: off
DEVICES = {
    device.name: device
    for device in (
        Device("ice40-up5k", "ice40", 5280, 5280, 8, 30, (16, 16), "--up5k --package sg48"),
        Device("ice40-hx8k", "ice40", 7680, 7680, 0, 32, (16, 16), "--hx8k --package ct256"),
        Device("ecp5-25k", "ecp5", 24288, 24288, 28, 56, (18, 18), "--25k --package CABGA381"),
        Device("ecp5-45k", "ecp5", 43848, 43848, 72, 108, (18, 18), "--45k --package CABGA381"),
        Device("ecp5-85k", "ecp5", 83640, 83640, 156, 208, (18, 18), "--85k --package CABGA381"),
        Device("gw1nr-9", "gowin", 8640, 6480, 20, 26, (18, 18),
               "--device GW1NR-LV9QN88PC6/I5 --vopt family=GW1N-9C"),
        Device("xc7a35t", "xc7", 20800, 41600, 90, 100, (24, 17)),
        Device("xc7z020", "xc7", 53200, 106400, 220, 280, (24, 17)),
    )
}
# fmt: on

BOARD_DEVICES = {"icebreaker": "ice40-up5k", "ulx3s-85f": "ecp5-85k", "tang-nano-9k": "gw1nr-9"}


def find_device(name: str) -> Device:
    """The device of that name, or the one on the board of that name."""
    device = DEVICES.get(BOARD_DEVICES.get(name.lower(), name.lower()))
    if device is None:
        known = ", ".join([*DEVICES, *BOARD_DEVICES])
        raise InputError(f"unknown device {name!r}: use one of {known}")
    return device
