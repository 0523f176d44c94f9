"""Counting the neighbours' classes as they arrive one by one."""

from typing import Any

import numpy as np
from amaranth.hdl import Array, Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..model.model import Model


def slot_width(model: Model) -> int:
    return max(1, (len(model.classes) - 1).bit_length())


def cls_of_slot(slot: Value, model: Model) -> Value:
    """The `cls` of a class slot: an addition where the classes have no gaps, else a table."""
    values = model.cls_values
    if (np.diff(values) == 1).all():
        return slot + int(values[0]) if values[0] else slot
    width = int(values[-1]).bit_length()
    padded = np.resize(values, 1 << len(slot))
    return Array(Const(value, width) for value in padded.tolist())[slot].as_value()


class Vote(wiring.Component):
    """One counter for each class present, and a running argmax in which the lower class wins.

    Neighbours come at least two cycles apart: a counter is read in one and written in the next.
    `done` pulses `LATENCY` cycles after the `last` neighbour, with the winner and its votes.
    """

    LATENCY = 2

    def __init__(self, model: Model) -> None:
        self.n_classes = len(model.classes)
        super().__init__(
            {
                "valid": In(1),
                "last": In(1),
                "slot": In(slot_width(model)),
                "done": Out(1),
                "winner": Out(slot_width(model)),
                "votes": Out(model.voters.bit_length()),
            }
        )

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        counters = [Signal.like(self.votes, name=f"count{slot}") for slot in range(self.n_classes)]
        candidate = Signal.like(self.slot, reset_less=True)
        count = Signal.like(self.votes, reset_less=True)
        counted, finishing = Signal(), Signal()
        m.d.sync += [
            candidate.eq(self.slot),
            count.eq(Array(counters)[self.slot] + 1),
            counted.eq(self.valid),
            finishing.eq(self.valid & self.last),
            self.done.eq(finishing),
        ]
        for slot, counter in enumerate(counters):
            with m.If(finishing):
                m.d.sync += counter.eq(0)
            with m.Elif(counted & (candidate == slot)):
                m.d.sync += counter.eq(count)
        with m.If(self.done):
            m.d.sync += self.votes.eq(0)
        with m.Elif(counted & (Cat(candidate, self.votes) < Cat(self.winner, count))):
            m.d.sync += [self.winner.eq(candidate), self.votes.eq(count)]
        return m
