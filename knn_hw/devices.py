"""The chips that designs are sized for."""

from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class Device:
    name: str
    family: str
    lut4: int
    dsp: int
    block_ram: int
    dsp_bits: tuple[int, int]  # operand widths of one signed multiplier, the wider first


DEVICES = {
    device.name: device
    for device in (
        Device("ice40-up5k", "ice40", 5280, 8, 30, (16, 16)),
        Device("ice40-hx8k", "ice40", 7680, 0, 32, (16, 16)),
        Device("ecp5-25k", "ecp5", 24288, 28, 56, (18, 18)),
        Device("ecp5-85k", "ecp5", 83640, 156, 208, (18, 18)),
    )
}


def find_device(name: str) -> Device:
    if name.lower() not in DEVICES:
        raise InputError(f"unknown device {name!r}: use one of {', '.join(DEVICES)}")
    return DEVICES[name.lower()]
