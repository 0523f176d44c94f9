"""The one Yosys recipe: shipped beside the RTL, and run by `synth`, `build` and the benchmarks."""

from ..options import PARALLEL_ARCHITECTURES

FAST_ABC = "scratchpad -copy abc9.script.default.fast abc9.script"
#: Where it packs an adder into one block, Yosys (0.71) can also take the output register of the
#: block that feeds that adder, and the feeding block then drops out of the netlist.
ICE40_WARNING = (
    "On iCE40, a bare 'synth_ice40 -dsp' can drop multipliers and give wrong answers: use the "
    "script that is generated with --device ice40-up5k."
)

_SYNTH = {
    "ecp5": "synth_ecp5",
    "gowin": "synth_gowin",
    "xc7": "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf",
}


def needs_fast_abc(arch: str) -> bool:
    """ABC9's default script runs for hours on the adder graphs of a parallel design."""
    return arch in PARALLEL_ARCHITECTURES


def yosys_commands(
    family: str, top: str, *, fast_abc: bool = False, dsp: bool = True, wide_luts: bool = True
) -> list[str]:
    """The commands that map module `top`, already read, to the cells of a device family."""
    if family != "ice40":
        flags = ["-nodsp"] * (not dsp) + ["-nowidelut"] * (not wide_luts)
        steps = [" ".join([_SYNTH[family], *flags, "-top", top])]
    elif dsp:
        steps = [
            f"synth_ice40 -top {top} -run :coarse",
            "opt -nodffe -nosdff",
            "wreduce",
            "alumacc t:$add",  # see ICE40_WARNING: as $alu cells the adders stay out of the blocks
            f"synth_ice40 -dsp -top {top} -run coarse:",
        ]
    else:
        steps = [f"synth_ice40 -top {top}"]
    return [FAST_ABC] * fast_abc + steps
