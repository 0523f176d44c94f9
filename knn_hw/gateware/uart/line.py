"""Bytes on a serial line: eight data bits, no parity, one stop bit, `divisor` clocks a bit."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

_STOP_BIT = 9


class Receiver(wiring.Component):
    """Offers each byte for one clock, and drops one whose stop bit is missing."""

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        super().__init__({"rx": In(1, init=1), "data": Out(stream.Signature(8, always_ready=True))})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        level = Signal(init=1)
        m.submodules.synchroniser = cdc.FFSynchronizer(self.rx, level, init=1)
        busy, timer, bit = Signal(), Signal(range(self.divisor)), Signal(range(_STOP_BIT + 1))

        m.d.sync += self.data.valid.eq(0)
        with m.If(~busy):
            # Half a bit first, so that every bit is read at its middle.
            m.d.sync += [busy.eq(~level), timer.eq(self.divisor // 2 - 1), bit.eq(0)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(bit == _STOP_BIT):
            m.d.sync += [busy.eq(0), self.data.valid.eq(level)]
        with m.Elif((bit == 0) & level):
            m.d.sync += busy.eq(0)  # a glitch, not a start bit
        with m.Else():
            byte = self.data.payload
            m.d.sync += [byte.eq(Cat(byte[1:], level)), bit.eq(bit + 1), timer.eq(self.divisor - 1)]
        return m


class Transmitter(wiring.Component):
    """Takes a byte whenever the one before has left."""

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        super().__init__({"data": In(stream.Signature(8)), "tx": Out(1, init=1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        timer = Signal(range(self.divisor))
        unsent = Signal(_STOP_BIT)  # the stop bit is its highest one, so zero means done

        m.d.comb += self.data.ready.eq((timer == 0) & (unsent == 0))
        with m.If(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Elif(unsent != 0):
            m.d.sync += [Cat(self.tx, unsent).eq(unsent), timer.eq(self.divisor - 1)]
        with m.Elif(self.data.valid):
            framed = Cat(Const(0, 1), self.data.payload, Const(1, 1))
            m.d.sync += [Cat(self.tx, unsent).eq(framed), timer.eq(self.divisor - 1)]
        return m
