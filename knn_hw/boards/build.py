"""A design on a board: `knn-hw build`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..design import Design
from ..fit import Candidate, advice_for_folder, fit_core
from ..fit.advice import OPEN
from ..gateware.core import CorePlan
from ..tools.process import require_tool, run
from ..tools.synth import DoesNotFit
from .bitstream import Bitstream, build_bitstream
from .table import Board, find_board


def build_for_board(
    design: Design,
    board_name: str,
    folder: Path,
    *,
    program: bool = False,
    announce: Callable[[str], None] = lambda step: None,
) -> Bitstream:
    """Write folder/board/BOARD/NAME.SUFFIX, and with `program` load it."""
    board = find_board(board_name)
    loader, *loader_options = board.programmer.split()
    if program:  # found out before the build, not after it
        loader = require_tool(loader, "install it, or the OSS CAD Suite, or drop --program")
    plan = core_for_board(design, board, announce)
    work = folder / "board" / board.name
    try:
        bitstream = build_bitstream(plan, board, work, design.options.name, announce)
    except DoesNotFit as error:
        advice = advice_for_folder(design.fixed, design.options, board.name)
        raise DoesNotFit(error.device, error.used, advice) from None
    if program:
        announce(f"Programming the {board.name}")
        run([loader, *loader_options, bitstream.path.resolve()], work)
    return bitstream


def core_for_board(design: Design, board: Board, announce: Callable[[str], None]) -> CorePlan:
    """The design's own core if the board has room for it, or else one with the same answers.

    The UART sets the pace, so the stand-in is a plain core and not the fastest that fits.
    """
    fixed, own = design.fixed, design.core
    bare = replace(design.options, **OPEN, device=board.name, bus=None, sample_time=0.0)
    if own.arch == "combinational":
        why = "needs a clocked core"
    else:
        sizes = {key: value for key, value in own.settings.items() if key in OPEN}
        blocks = min(own.settings["dsp"], board.device.dsp)
        same = Candidate(fixed, replace(bare, arch=own.arch, max_dsp=blocks, **sizes))
        if same.roomy:
            if same.plan.settings != own.settings:
                announce(f"Refitting the core to the chip's DSP blocks: {_named(same.plan)}")
            return same.plan
        why = f"has too little room for the folder's core ({_named(own)})"
    plain = Candidate(fixed, replace(bare, arch="scan"))
    plan = plain.plan if plain.roomy else fit_core(fixed, bare)
    announce(f"The {board.name} {why}. Refitting, with the same answers: {_named(plan)}")
    return plan


def _named(plan: CorePlan) -> str:
    return ", ".join([plan.arch, *(f"{key} {value}" for key, value in plan.settings.items())])
