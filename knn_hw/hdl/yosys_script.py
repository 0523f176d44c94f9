"""The one Yosys recipe: shipped beside the RTL, and run by `synth`, `build` and the benchmarks."""

from ..options import PARALLEL_ARCHITECTURES

FAST_ABC = "scratchpad -copy abc9.script.default.fast abc9.script"

_SYNTH = {
    "ecp5": "synth_ecp5",
    "ice40": "synth_ice40",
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
    if family == "ice40":  # which has no wide LUTs, and uses DSP blocks only when asked
        flags = ["-dsp"] * dsp
    else:
        flags = ["-nodsp"] * (not dsp) + ["-nowidelut"] * (not wide_luts)
    return [FAST_ABC] * fast_abc + [" ".join([_SYNTH[family], *flags, "-top", top])]
