"""Lower bounds on the distance from a sample to each block."""

from typing import Any

import numpy as np
from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..control import delayed, wrapping_count
from ..datapath import Datapath, Span, Term
from ..rom import Column, Rom, rom_latency
from .grid import FAR_STEP_BITS, NEAR_GAPS, WIDEST_EXACT_GAP, Grid


def gap_term(path: Datapath, grid: Grid, widest: int, below: Term, above: Term) -> Term:
    """One axis's share of the distance, from how far the sample is below and above the box."""
    squared = grid.metric.squared
    in_steps = squared and widest > WIDEST_EXACT_GAP

    def outside(below: Term, above: Term) -> Value:
        gap = Mux(below.value < 0, Mux(above.value < 0, 0, above.value), below.value).as_unsigned()
        if not in_steps:
            return gap
        steps = gap.shift_right(FAR_STEP_BITS)
        far = NEAR_GAPS | Mux(steps >= NEAR_GAPS, NEAR_GAPS - 1, steps)
        return Mux(gap >= NEAR_GAPS, far, gap)

    span = Span(0, WIDEST_EXACT_GAP if in_steps else widest)
    gap = path.operate("gap", span, outside, below, above)
    if not squared:
        return gap
    near = range(NEAR_GAPS)
    exact = [min(code, widest) for code in range(1 << span.width)]
    gaps = [*near, *(min(steps << FAR_STEP_BITS, widest) for steps in near)] if in_steps else exact
    return path.look_up([each * each for each in gaps], gap, "square")


def box_distance(
    path: Datapath, grid: Grid, cells: list[Term], lows: list[Term], highs: list[Term]
) -> Term:
    """The reduced distance, in cells, from a sample to a box; the result is in a register."""
    terms = [
        gap_term(
            path,
            grid,
            cell.span.hi,
            path.subtract(low, cell, "below"),
            path.subtract(cell, high, "above"),
        )
        for cell, low, high in zip(cells, lows, highs, strict=True)
    ]
    result = path.reduce(terms, path.larger) if grid.metric.takes_max else path.total(terms)
    return path.at(result, path.settled(result))


class BoxPlan:
    """Boxes in words of `lanes`, and the shape of the pipeline that tests them."""

    def __init__(self, grid: Grid, low: np.ndarray, high: np.ndarray, lanes: int) -> None:
        self.grid, self.low, self.high, self.lanes = grid, low, high, lanes
        self.words = len(low) // lanes
        self.word_bits = max(1, (self.words - 1).bit_length())
        operands = ([Term(Signal(span.shape), span) for span in grid.spans] for _ in range(3))
        trial = box_distance(Datapath(), grid, *operands)
        self.distance_width = trial.span.width
        self.lane_latency = trial.stage
        #: From `start` to the first word's distances.
        self.latency = 2 + rom_latency(self.words) + self.lane_latency


class BoxLane(wiring.Component):
    """One box a clock; `distance` comes `plan.lane_latency` cycles later."""

    def __init__(self, plan: BoxPlan) -> None:
        self.plan = plan
        inputs = {
            f"{kind}{axis}": In(span.shape)
            for kind in ("cell", "low", "high")
            for axis, span in enumerate(plan.grid.spans)
        }
        super().__init__(inputs | {"distance": Out(plan.distance_width)})
        self.inputs: list[Signal] = [getattr(self, name) for name in inputs]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        path, grid = Datapath(), self.plan.grid
        axes = len(grid.spans)
        operands = (list(map(Term, self.inputs[i * axes :], grid.spans)) for i in range(3))
        m.d.comb += self.distance.eq(box_distance(path, grid, *operands).value)
        path.install(m)
        return m


class BoxSweep(wiring.Component):
    """After `start`, gives every word of boxes once, one a clock, with its distances.

    Word `i XOR home` comes i-th: the home block's first, then its sibling subtree, and so on
    outwards, so that near rows are met early and tighten the bound for the rest.
    """

    def __init__(self, plan: BoxPlan) -> None:
        self.plan = plan
        cells = {f"cell{axis}": In(span.shape) for axis, span in enumerate(plan.grid.spans)}
        super().__init__(
            {
                "start": In(1),
                "home": In(plan.word_bits),
                **cells,
                "valid": Out(1),
                "final": Out(1),
                "word": Out(plan.word_bits),
                "distances": Out(plan.lanes * plan.distance_width),
            }
        )
        self.cells: list[Signal] = [getattr(self, name) for name in cells]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, path = self.plan, Datapath()
        sweeping = Signal()
        count, at_last = wrapping_count(m, sweeping, plan.words, "count")
        on_final = sweeping & at_last
        m.d.sync += sweeping.eq(self.start | (sweeping & ~on_final))
        address = Signal(plan.word_bits, reset_less=True)
        m.d.sync += address.eq(count ^ self.home)

        columns = [
            Column(corners[lane :: plan.lanes, axis], span)
            for lane in range(plan.lanes)
            for corners in (plan.low, plan.high)
            for axis, span in enumerate(plan.grid.spans)
        ]
        m.submodules.corners = rom = Rom(columns)
        each = len(columns) // plan.lanes
        for number in range(plan.lanes):
            m.submodules[f"box_lane{number}"] = lane = BoxLane(plan)
            sources = self.cells + rom.fields[number * each : (number + 1) * each]
            m.d.comb += [port.eq(source) for port, source in zip(lane.inputs, sources, strict=True)]
            m.d.comb += self.distances.word_select(number, plan.distance_width).eq(lane.distance)
        m.d.comb += [
            rom.address.eq(address),
            self.word.eq(path.at(Term.of(address), plan.latency - 2).value),
            self.valid.eq(delayed(m, sweeping, plan.latency - 1, "valid")),
            self.final.eq(delayed(m, on_final, plan.latency - 1, "final")),
        ]
        path.install(m)
        return m
