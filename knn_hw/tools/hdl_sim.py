"""Running the Verilog, SystemVerilog or VHDL that is in an output folder."""

import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..errors import BuildError, InputError
from ..gateware.core import CorePlan
from ..hdl import testbench
from ..hdl.languages import LANGUAGES
from ..hdl.top import Top
from ..options import Options, require_choice
from ..progress import progress
from .process import run
from .run import Run
from .simulators import SIMULATORS, Simulator

# The testbench catches a core that stalls; this catches an edit that stops simulated time.
_LEAST_TIMEOUT, _TIMEOUT_FACTOR = 300.0, 100


def choose_simulator(
    target: str, work: float, rtl_bytes: int = 0, name: str | None = None
) -> Simulator:
    """The named one, or the installed one that should finish `work` first."""
    known = {simulator.name: simulator for simulator in SIMULATORS[target]}
    if name is not None:
        require_choice(name, known, f"simulator of {target}")
        return known[name]
    return min(known.values(), key=lambda each: (not each.installed, each.seconds(work, rtl_bytes)))


def rtl_size(target: str, folder: Path, name: str) -> int:
    rtl = folder / LANGUAGES[target].path(name)
    return rtl.stat().st_size if rtl.is_file() else 0


def simulate_hdl(
    target: str,
    folder: Path,
    plan: CorePlan,
    options: Options,
    codes: np.ndarray,
    *,
    stall_seed: int | None = None,
    simulator: str | None = None,
) -> Run:
    """Classify encoded samples, back to back or with the stalls of a seed.

    A wrapped top is driven through its wrapper, and the cycles then include its transfers.
    """
    top, language = Top(plan, options), LANGUAGES[target]
    if not len(codes):
        return Run(*np.zeros((4, 0), dtype=np.int64))
    work = float(top.work(codes).sum())
    size = rtl_size(target, folder, top.name)
    chosen = choose_simulator(target, work, size, simulator)
    width = plan.fixed.format.width
    with TemporaryDirectory() as name:
        scratch = Path(name)
        bench = scratch / f"{top.name}_tb{language.suffix}"
        text = testbench.recording_testbench(language, top, len(codes), stall_seed)
        bench.write_text(text, encoding="utf-8")
        lines = (f"{code % (1 << width):0{width}b}\n" for code in np.ravel(codes).tolist())
        (scratch / testbench.SAMPLES_FILE).write_text("".join(lines), encoding="ascii")
        sources = [_copy(folder / language.path(top.name), scratch), bench.name]
        command = chosen.build(scratch, sources, top.name)
        with _watching(scratch / testbench.ANSWERS_FILE, f"{target} in {chosen.name}", len(codes)):
            run(command, scratch, timeout=_timeout(chosen, work, size))
        record = (scratch / testbench.ANSWERS_FILE).read_text(encoding="ascii")

    answers = re.findall(r"^answer (\d+) (\d+) (\d+)$", record, re.M)
    if len(answers) != len(codes):
        raise BuildError(
            f"the {target} gave {len(answers)} answers without an X for {len(codes)} samples: "
            "generate it again"
        )
    cls, votes, answered = np.array(answers, dtype=np.int64).T
    asked = np.array(re.findall(r"^asked (\d+)$", record, re.M), dtype=np.int64)
    return Run(cls, votes, asked * top.clocked, answered * top.clocked)


def run_testbench(
    target: str, folder: Path, plan: CorePlan, options: Options, *, simulator: str | None = None
) -> None:
    """Run the self-checking testbench that is in `folder`; raise `BuildError` unless it passes."""
    top, language = Top(plan, options), LANGUAGES[target]
    work = max(testbench.CHECK_WORK, 2 * float(top.work(plan.fixed.codes[:1])[0]))
    size = rtl_size(target, folder, top.name)
    chosen = choose_simulator(target, work, size, simulator)
    units = [f"{top.name}_pkg"] * bool(language.package) + [top.name, f"{top.name}_tb"]
    with TemporaryDirectory() as name:
        scratch = Path(name)
        sources = [_copy(folder / language.path(unit), scratch) for unit in units]
        output = run(
            chosen.build(scratch, sources, top.name), scratch, timeout=_timeout(chosen, work, size)
        )
    if testbench.PASSED not in output.stdout:
        raise BuildError(f"the testbench ended without a pass:\n{output.stdout.strip()}")


def _timeout(simulator: Simulator, work: float, rtl_bytes: int) -> float:
    return _LEAST_TIMEOUT + _TIMEOUT_FACTOR * simulator.seconds(work, rtl_bytes)


def _copy(source: Path, scratch: Path) -> str:
    """Tools get bare file names: `make` cannot take a space in a path."""
    if not source.is_file():
        raise InputError(f"{source} is missing: generate it again")
    shutil.copyfile(source, scratch / source.name)
    return source.name


@contextmanager
def _watching(answers: Path, what: str, total: int) -> Iterator[None]:
    """A progress bar that follows the file which the simulator writes."""
    finished = threading.Event()
    answers.touch()

    def follow() -> None:
        with answers.open("rb") as growing, progress(None, what, total) as bar:
            while not finished.wait(0.5):
                bar.update(growing.read().count(b"w"))  # one in each "answer"

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
