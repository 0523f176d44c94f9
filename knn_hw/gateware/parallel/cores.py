"""The two parallel cores: the same stages, with no register and with as many as they need."""

from typing import TYPE_CHECKING, Any

from amaranth.hdl import Module, Value

from ..answers import AnswerQueue
from ..control import delayed
from ..core import ClockedCore, Core
from .chains import Chains
from .stage import Stage

if TYPE_CHECKING:
    from .plan import ParallelPlan


class CombinationalCore(Core):
    """`cls` and `votes` follow `u`, with no clock."""

    def __init__(self, plan: "ParallelPlan") -> None:
        self.plan = plan
        super().__init__(plan.fixed)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        cls, votes = _classify(m, self.plan, self.features(self.u))
        m.d.comb += [self.cls.eq(cls), self.votes.eq(votes)]
        return m


class PipelinedCore(ClockedCore):
    """Takes a sample on every clock, for as long as the answers are taken too."""

    def __init__(self, plan: "ParallelPlan") -> None:
        self.plan = plan
        super().__init__(plan.fixed)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        cls, votes = _classify(m, self.plan, self.features(self.u))
        m.submodules.answers = answers = AnswerQueue(
            len(self.cls) + len(self.votes), latency=self.plan.timing.latency, interval=1
        )
        answered = delayed(m, self.u_valid & self.u_ready, self.plan.depth, "asked")
        answers.attach(m, self, answered, cls, votes)
        m.d.comb += self.u_ready.eq(answers.room)
        return m


def _classify(m: Module, plan: "ParallelPlan", features: list[Value]) -> list[Value]:
    """`cls` and `votes`, `plan.depth` clocks after the features."""
    terms = plan.entering(features)
    takes = "feature"
    for name, gives, step in plan.steps:
        stage = Stage(step, terms, plan.stage_delay, takes=takes, gives=gives)
        terms, takes = stage.attach(m, name), gives
    path = Chains(plan.stage_delay)
    answer = [path.at(term, plan.depth).at_shift(0) for term in terms]
    path.install(m)
    return answer
