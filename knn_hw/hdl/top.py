"""The top module of a design, as its headers, testbenches and runners see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..fixed.reference import FixedModel
from ..gateware.core import CorePlan, port_widths
from ..gateware.wrappers import plan_wrapper
from ..gateware.wrappers.base import HANDSHAKE, Wrapper
from ..options import Options

#: Vectors in VHDL even where one bit wide, so that users' code does not change with the data.
DATA_PORTS = ("u", "cls", "votes")


@dataclass(frozen=True)
class Top:
    plan: CorePlan
    options: Options

    @property
    def name(self) -> str:
        return self.options.name

    @property
    def fixed(self) -> FixedModel:
        return self.plan.fixed

    @cached_property
    def wrapper(self) -> Wrapper | None:
        return plan_wrapper(self.plan, self.options)

    @property
    def clocked(self) -> bool:
        return self.wrapper is not None or self.plan.arch != "combinational"

    @property
    def ports(self) -> list[dict[str, Any]]:
        widths = port_widths(self.fixed)
        members = {"u": In(widths["u"]), "cls": Out(widths["cls"]), "votes": Out(widths["votes"])}
        if self.wrapper:
            members = {self.wrapper.clock: In(1), self.wrapper.reset: In(1)} | self.wrapper.members
        elif self.clocked:
            members = {"clk": In(1), "rst": In(1)} | members | HANDSHAKE
        return [
            {"name": name, "direction": "in" if member.flow == In else "out", "width": member.shape}
            for name, member in members.items()
        ]

    def component(self) -> wiring.Component:
        return (self.wrapper or self.plan).component()

    @property
    def most_cycles(self) -> int:
        """A bound on the cycles from offering a sample to its answer, with nothing stalled."""
        extra = self.wrapper.extra_cycles if self.wrapper else 0
        return self.plan.timing.latency + self.plan.timing.interval + extra + 1

    @property
    def work(self) -> float:
        """What simulating one sample costs, in units of about one 16-bit term of a distance."""
        model, timing = self.fixed.model, self.plan.timing
        # An indexed core visits some of the rows, and spends about as much again on its boxes.
        visited = 2 * timing.mean_interval / timing.interval if self.plan.arch == "indexed" else 1
        terms = model.n_rows * model.n_features * visited * (1 + self.fixed.format.width / 16) / 2
        if timing.interval <= 1:  # every row is then ranked at once
            terms += model.n_rows * min(model.n_rows, 8 * model.voters) / 4
        cycles = timing.mean_interval + 1
        if self.wrapper:
            cycles = timing.mean_latency + self.wrapper.extra_cycles
        return terms + cycles * (4 + model.voters / 2)
