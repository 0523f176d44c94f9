"""What each family's logic is like, as Yosys and nextpnr use it."""

from dataclasses import dataclass, replace

from ..devices import Device


@dataclass(frozen=True, kw_only=True)
class Fabric:
    lut_inputs: int
    #: Real LUTs for each one of an area-minded cover: ABC9 spends some on speed.
    lut_factor: float
    #: A carry cell works beside a LUT that has no inverter for it, and a flip-flop can be
    #: reached only through its own LUT.
    plain_cells: bool = False
    ram_shapes: tuple[tuple[int, int], ...]  # depth and width
    #: Yosys takes a block in place of this many flip-flops, or 16 times as many constant bits.
    ram_worth: int
    has_lut_ram: bool = True
    least_dsp_product: int = 4  # bits; a narrower product is made of logic
    #: Yosys moves the registers before and after a multiplier into its DSP block.
    dsp_has_registers: bool = False
    # Nanoseconds, each with its share of routing.
    register_ns: float
    lut_ns: float
    carry_ns: float
    dsp_ns: float
    ram_ns: float


_18K = ((512, 36), (1024, 18), (2048, 9), (4096, 4), (8192, 2), (16384, 1))

_ICE40_HX = Fabric(
    lut_inputs=4,
    lut_factor=1.0,
    plain_cells=True,
    ram_shapes=((256, 16), (512, 8), (1024, 4), (2048, 2)),
    ram_worth=64,
    has_lut_ram=False,
    least_dsp_product=11,
    register_ns=2.0,
    lut_ns=1.3,
    carry_ns=0.15,
    dsp_ns=0.0,
    ram_ns=2.5,
)

_FABRICS = {
    "ice40": _ICE40_HX,
    "ice40-up5k": replace(_ICE40_HX, register_ns=4.0, lut_ns=2.6, carry_ns=0.29, ram_ns=4.0),
    "ecp5": Fabric(
        lut_inputs=4,
        lut_factor=1.1,
        ram_shapes=_18K,
        ram_worth=128,
        register_ns=2.0,
        lut_ns=1.3,
        carry_ns=0.04,
        dsp_ns=5.5,
        ram_ns=5.8,
    ),
    "gowin": Fabric(
        lut_inputs=4,
        lut_factor=1.1,
        ram_shapes=_18K,
        ram_worth=128,
        register_ns=2.0,
        lut_ns=1.6,
        carry_ns=0.06,
        dsp_ns=5.5,
        ram_ns=4.0,
    ),
    "xc7": Fabric(
        lut_inputs=6,
        lut_factor=1.1,
        ram_shapes=_18K,
        ram_worth=129,
        dsp_has_registers=True,
        register_ns=1.0,
        lut_ns=0.8,
        carry_ns=0.03,
        dsp_ns=3.0,
        ram_ns=2.5,
    ),
}


def fabric_of(device: Device) -> Fabric:
    return _FABRICS.get(device.name) or _FABRICS[device.family]
