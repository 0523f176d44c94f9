"""How many samples a target gets. The counts come from estimates, so that a rerun repeats them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..hdl.top import Top
from ..model.model import Model
from ..tools.hdl_sim import choose_simulator, rtl_size
from ..tools.simulators import SIMULATORS
from ..tools.software_run import TOOLCHAINS

_LEAST, _ENOUGH_MADE = 2, 150
_MADE_PER_ROW, _FEW_MADE, _MOST_MADE = 7, 300, 7000
_MADE_SHARE = 0.15  # of the time
_MOST_SEARCHED_VALUES = 2e8  # finding a boundary searches the rows some sixty times
_STALL_FACTOR = 1.4

#: Rough seconds for one sample, and for each value of the training set on top of that.
_SOFTWARE_PACE = {"python": (3e-5, 3e-9), "matlab": (4e-4, 1e-8), "st": (1e-4, 2.5e-7)}
_COMPILED_PACE = 1e-6, 1e-9


@dataclass(frozen=True, eq=False)
class Effort:
    """The tool, and the positions of the given and of the made samples that it runs."""

    tool: str
    given: np.ndarray
    made: np.ndarray


def most_made(model: Model) -> int:
    wanted = min(max(_MADE_PER_ROW * model.n_rows, _FEW_MADE), _MOST_MADE)
    return int(min(wanted, max(_MOST_SEARCHED_VALUES / model.rows.size, _ENOUGH_MADE / 2)))


def software_effort(model: Model, target: str, n_given: int, n_made: int, seconds: float) -> Effort:
    per_sample, per_value = _SOFTWARE_PACE.get(target, _COMPILED_PACE)
    count = seconds / (per_sample + per_value * model.rows.size)
    made = np.arange(int(min(n_made, max(_MADE_SHARE * count, _LEAST))))
    tool = {"python": "python", "st": "built-in"}.get(target) or TOOLCHAINS[target].program
    return Effort(tool, _spread(n_given, count), made)


def hdl_effort(
    top: Top, target: str, folder: Path, given: np.ndarray, made: np.ndarray, seconds: float
) -> Effort:
    """The simulator that is quickest on the given samples and on enough of the made ones."""
    given_work = _STALL_FACTOR * float(top.work(given).sum())
    needed = given_work + _STALL_FACTOR * float(top.work(made[:_ENOUGH_MADE]).sum())
    simulator = choose_simulator(target, needed, rtl_size(target, folder, top.name))
    if simulator.pace * given_work > seconds:
        simulator = min(SIMULATORS[target], key=lambda each: (not each.installed, each.pace))
    budget = seconds / simulator.pace
    count = len(given) * budget / given_work if len(given) else 0
    chosen = top.within(made, _MADE_SHARE * budget / _STALL_FACTOR, _LEAST)
    return Effort(simulator.name, _spread(len(given), count), chosen)


def _spread(total: int, count: float) -> np.ndarray:
    return np.linspace(0, total, int(min(total, max(count, _LEAST))), False).astype(np.intp)
