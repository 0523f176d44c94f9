"""The top module of a design, as its headers, testbenches and runners see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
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
    def usual_cycles(self) -> int:
        """The same with the core's mean times."""
        timing = self.plan.timing
        saved = timing.latency + timing.interval - timing.mean_latency - timing.mean_interval
        return self.most_cycles - int(saved)

    def work(self, codes: np.ndarray) -> np.ndarray:
        """What simulating each sample costs, in units of about one 16-bit term of a distance."""
        rows, timing = self.fixed.codes, self.plan.timing
        # An index cannot skip rows for a sample that lies far outside them.
        low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
        far = ((codes < 2 * low - high) | (codes > 2 * high - low)).any(axis=1)
        worst = self._work(timing.interval, timing.latency)
        return np.where(far, worst, self._work(timing.mean_interval, timing.mean_latency))

    def within(self, codes: np.ndarray, budget: float, least: int) -> np.ndarray:
        """The positions of the first samples that `budget` affords, or of the `least` cheapest."""
        work, chosen = self.work(codes), []
        for position, cost in enumerate(work.tolist()):
            if cost <= budget:
                chosen.append(position)
                budget -= cost
        return np.array(chosen) if len(chosen) >= least else np.argsort(work, kind="stable")[:least]

    def _work(self, interval: float, latency: float) -> float:
        model, most = self.fixed.model, self.plan.timing.interval
        # An indexed core visits some of the rows, and spends about as much again on its boxes.
        visited = 2 * interval / most if self.plan.arch == "indexed" else 1
        terms = model.n_rows * model.n_features * visited * (1 + self.fixed.format.width / 16) / 2
        if most <= 1:  # every row is then ranked at once
            terms += model.n_rows * min(model.n_rows, 8 * model.voters) / 4
        if self.wrapper:
            cycles = latency + self.wrapper.extra_cycles
            return terms + cycles * (6 + model.voters / 2 + model.n_features / 8)
        return terms + (interval + 1) * (4 + model.voters / 2)
