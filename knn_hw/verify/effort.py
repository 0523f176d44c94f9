"""How many samples a target gets. The counts come from estimates, so that a rerun repeats them."""

from dataclasses import dataclass

from ..design import Design
from ..hdl.top import Top
from ..model.model import Model
from ..options import HDL_TARGETS
from ..tools.hdl_sim import choose_simulator
from ..tools.simulators import SIMULATORS
from ..tools.software_run import TOOLCHAINS

_LEAST_MADE, _LEAST_GIVEN = 7, 4
_MADE_PER_ROW, _FEW_MADE, _MOST_MADE = 7, 300, 7000
_MADE_SHARE = 0.15  # of the time
_MOST_SEARCHED_VALUES = 2e8  # finding a boundary searches the rows some sixty times
_STALL_FACTOR = 1.4

#: Rough seconds for one sample, and for each value of the training set on top of that.
_SOFTWARE_PACE = {"python": (3e-5, 3e-9), "matlab": (4e-4, 1e-8), "st": (1e-4, 2.5e-7)}
_COMPILED_PACE = 1e-6, 1e-9


@dataclass(frozen=True)
class Effort:
    tool: str
    given: int
    made: int


def most_made(model: Model) -> int:
    wanted = min(max(_MADE_PER_ROW * model.n_rows, _FEW_MADE), _MOST_MADE)
    return int(min(wanted, max(_MOST_SEARCHED_VALUES / model.rows.size, 10 * _LEAST_MADE)))


def plan_effort(design: Design, target: str, n_given: int, seconds: float) -> Effort:
    def share(each: float) -> tuple[int, int]:
        given = min(n_given, max(seconds / each, _LEAST_GIVEN))
        made = min(most_made(design.model), max(_MADE_SHARE * seconds / each, _LEAST_MADE))
        return int(given), int(made)

    if target not in HDL_TARGETS:
        per_sample, per_value = _SOFTWARE_PACE.get(target, _COMPILED_PACE)
        own = {"python": "python", "st": "built-in"}
        tool = own.get(target) or TOOLCHAINS[target].program
        return Effort(tool, *share(per_sample + per_value * design.model.rows.size))

    # The quickest to start, unless that leaves out the user's samples or most of the made ones.
    work = _STALL_FACTOR * Top(design.core, design.options).work
    needed = work * (n_given + _FEW_MADE / 2)
    simulator = choose_simulator(target, needed)
    if share(simulator.pace * work)[0] < n_given:
        simulator = min(SIMULATORS[target], key=lambda each: (not each.installed, each.pace))
    return Effort(simulator.name, *share(simulator.pace * work))
