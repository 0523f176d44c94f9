"""Backpressure for a pipeline that cannot stop: room for an answer is booked on entry."""

from typing import Any

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from .core import ClockedCore


class AnswerQueue(wiring.Component):
    """Holds answers until they are taken, and says whether one more sample may enter.

    An answer pushed in one cycle is offered in the next. The depth lets samples enter every
    `interval` cycles while their answers are taken `latency` cycles later. No stall ever
    reaches the datapath, whose registers therefore need no enable.
    """

    LATENCY = 1

    def __init__(self, width: int, *, latency: int, interval: int) -> None:
        self.depth = latency // interval + 1
        super().__init__(
            {
                "room": Out(1, init=1),
                "book": In(1),
                "push": In(1),
                "pushed": In(width),
                "answer": Out(width),
                "valid": Out(1),
                "ready": In(1),
            }
        )

    def attach(self, m: Module, core: ClockedCore, push: Value, cls: Value, votes: Value) -> None:
        """Wire the queue to `core`'s ports; the caller drives `u_ready`, from `room`."""
        m.d.comb += [
            self.book.eq(core.u_valid & core.u_ready),
            self.push.eq(push),
            self.pushed[: len(core.cls)].eq(cls),
            self.pushed[len(core.cls) :].eq(votes),
            core.answer.eq(self.answer),
            Cat(core.cls, core.votes).eq(core.answer),
            core.out_valid.eq(self.valid),
            self.ready.eq(core.out_ready),
        ]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.fifo = fifo = SyncFIFO(width=len(self.answer), depth=self.depth)
        m.d.comb += [
            fifo.w_data.eq(self.pushed),
            fifo.w_en.eq(self.push),
            self.answer.eq(fifo.r_data),
            self.valid.eq(fifo.r_rdy),
            fifo.r_en.eq(self.ready),
        ]
        booked = Signal(range(self.depth + 1))
        released = self.valid & self.ready
        with m.If(self.book & ~released):
            m.d.sync += [booked.eq(booked + 1), self.room.eq(booked != self.depth - 1)]
        with m.Elif(released & ~self.book):
            m.d.sync += [booked.eq(booked - 1), self.room.eq(1)]
        return m
