"""The one Yosys recipe: shipped beside the RTL, and run by `synth`, `build` and the benchmarks."""

from ..options import PARALLEL_ARCHITECTURES

FAST_ABC = "scratchpad -copy abc9.script.default.fast abc9.script"
ICE40_WARNING = (
    "On iCE40, the stock synth_ice40 of Yosys 0.71 can corrupt tables and drop multipliers, which "
    "gives wrong answers: use the script that is generated with an iCE40 as --device."
)

_SYNTH = {
    "ecp5": "synth_ecp5",
    "gowin": "synth_gowin",
    "xc7": "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf",
}

# What `-dsp` does, less its pass `ice40_dsp`. That pass moves registers and adders into the
# blocks, and can take one register for two of them; a block then drops out of the netlist.
_ICE40_MULTIPLIERS = [
    "opt -nodffe -nosdff",
    "wreduce",
    "techmap -map +/mul2dsp.v -map +/ice40/dsp_map.v -D DSP_A_MAXWIDTH=16 -D DSP_B_MAXWIDTH=16 "
    "-D DSP_A_MINWIDTH=2 -D DSP_B_MINWIDTH=2 -D DSP_Y_MINWIDTH=11 -D DSP_NAME=$__MUL16X16",
    "chtype -set $mul t:$__soft_mul",
]
# Yosys reorders a block's contents with XOR, which spreads the X of its unused bits into used ones.
_ICE40_TABLES = [
    "memory_libmap -lib +/ice40/brams.txt",
    "setundef -zero -params t:$__ICE40_RAM4K_",
]


def needs_fast_abc(arch: str) -> bool:
    """ABC9's default script runs for hours on the adder graphs of a parallel design."""
    return arch in PARALLEL_ARCHITECTURES


def yosys_commands(
    family: str, top: str, *, fast_abc: bool = False, dsp: bool = True, wide_luts: bool = True
) -> list[str]:
    """The commands that map module `top`, already read, to the cells of a device family."""
    if family == "ice40":  # which has no wide LUTs
        steps = [
            f"synth_ice40 -top {top} -run :coarse",
            *_ICE40_MULTIPLIERS * dsp,
            f"synth_ice40 -top {top} -run coarse:map_ram",
            *_ICE40_TABLES,
            f"synth_ice40 -top {top} -run map_ram:",
        ]
    else:
        flags = ["-nodsp"] * (not dsp) + ["-nowidelut"] * (not wide_luts)
        steps = [" ".join([_SYNTH[family], *flags, "-top", top])]
    return [FAST_ABC] * fast_abc + steps
