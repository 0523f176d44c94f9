"""Compiling and running generated software, with all samples through one process."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..errors import BuildError, InputError
from ..model.model import Model
from ..options import Options
from ..software import file_names
from ..templating import render
from .process import require_tool, run

_MAIN = "main__"  # no model's name has a double underscore


@dataclass(frozen=True)
class Toolchain:
    program: str
    hint: str
    extension: str
    flags: tuple[str, ...]


TOOLCHAINS = {
    "c": Toolchain("cc", "install GCC or Clang", "c", ("-std=c99", "-O2")),
    "cpp": Toolchain("c++", "install GCC or Clang", "cpp", ("-std=c++17", "-O2")),
    "rust": Toolchain("rustc", "install Rust with rustup", "rs", ("--edition=2021", "-O")),
    "java": Toolchain("javac", "install a JDK, version 8 or later", "java", ()),
    "matlab": Toolchain("octave-cli", "install GNU Octave", "m", ("--norc", "--quiet")),
}


def run_software(
    target: str, folder: Path, model: Model, options: Options, samples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`cls` and `votes` of raw, finite samples from the code in `folder`."""
    if target == "python":
        from .python_run import run_python

        return run_python(folder, model, options, samples)
    for file in file_names(target, options):
        if not (folder / file).is_file():
            raise InputError(f"{folder / file} is missing: generate it again")
    if target == "st":
        from .st.plc import run_st

        return run_st(folder / "st" / f"{options.name}.st", options.name, samples)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        for file in file_names(target, options):
            shutil.copyfile(folder / file, scratch / Path(file).name)
        command = build(target, scratch, driver(target, [options.name]))
        return classify(command, scratch, {options.name: samples})[options.name]


def driver(target: str, names: Sequence[str]) -> str:
    """A program that prints `cls votes` for the samples in NAME.bin, for each model in turn."""
    return render(f"tools/drivers/{target}.j2", names=names)


def build(
    target: str, scratch: Path, main: str, flags: Sequence[str] = (), program: str | None = None
) -> list[str]:
    """Compile the program `main` with the sources in `scratch`; return the command that runs it."""
    toolchain = TOOLCHAINS[target]
    command = [require_tool(program or toolchain.program, toolchain.hint), *toolchain.flags, *flags]
    source = f"{_MAIN}.{toolchain.extension}"
    (scratch / source).write_text(main, encoding="utf-8")
    if target == "matlab":
        return [*command, source]
    if target == "java":
        run([*command, source], scratch)
        return [require_tool("java", toolchain.hint), "-cp", os.curdir, _MAIN]
    sources = sorted(path.name for path in scratch.glob("*.c")) if target == "c" else [source]
    run([*command, *sources, "-o", f"{_MAIN}.exe"], scratch)
    return [str(scratch / f"{_MAIN}.exe")]


def classify(
    command: Sequence[str], scratch: Path, samples: dict[str, np.ndarray]
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Run a built `driver` on each model's samples, given in the order of its names."""
    for name, rows in samples.items():
        rows.astype(np.float64).tofile(scratch / f"{name}.bin")
    numbers = run(command, scratch).stdout.split()
    ends = np.cumsum([len(rows) for rows in samples.values()])
    if len(numbers) != 2 * ends[-1] or not all(map(str.isdigit, numbers)):
        raise BuildError("the code did not give one answer for each sample: generate it again")
    parts = np.split(np.array(numbers, dtype=np.int64).reshape(-1, 2), ends[:-1])
    return {name: (part[:, 0], part[:, 1]) for name, part in zip(samples, parts, strict=True)}
