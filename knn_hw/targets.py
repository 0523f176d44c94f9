"""From a target's name to its emitter and its runner."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .errors import InputError
from .options import HDL_TARGETS

if TYPE_CHECKING:
    from .design import Design


def emit_target(design: "Design", target: str) -> dict[str, str]:
    """The target's files as text, by path relative to the output folder."""
    if target in HDL_TARGETS:
        from .hdl import emit_hdl

        return emit_hdl(target, design.core, design.options)
    from .software import emit_software

    return emit_software(target, design.model, design.options)


def emit_into(design: "Design", target: str, folder: Path) -> None:
    for path, text in emit_target(design, target).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8", newline="\n")


def run_target(
    design: "Design", target: str, folder: Path, samples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`cls` and `votes` of raw samples, from compiling and running the files in `folder`."""
    if not (folder / target).is_dir():
        raise InputError(f"{folder} has no {target} code: generate it with --target {target}")
    if target in HDL_TARGETS:
        from .tools.hdl_sim import simulate_hdl

        run = simulate_hdl(
            target, folder, design.core, design.options, design.fixed.encode(samples)
        )
        return run.cls, run.votes
    from .tools.software_run import run_software

    return run_software(target, folder, design.model, design.options, samples)
