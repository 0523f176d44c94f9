"""The board's side of the protocol."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal
from amaranth.lib import fifo, wiring
from amaranth.lib.crc.catalog import CRC32_ETHERNET
from amaranth.lib.wiring import In, Out

from ..core import ClockedCore
from .line import Receiver, Transmitter
from .protocol import (
    CRC_BYTES,
    ESCAPE,
    FLAG,
    FLIP,
    TAG_BYTES,
    WINDOW_BYTES,
    model_identity,
    sample_bytes,
)


class UartLink(wiring.Component):
    """Answers the requests on `rx` with `core`, one at a time; `activity` flips on each answer.

        rx → receiver → buffer → request → core → reply → transmitter → tx

    Requests that arrive meanwhile wait in the buffer. Checking a request and signing its
    reply never overlap, so one CRC unit does both.
    """

    def __init__(self, core: ClockedCore, divisor: int) -> None:
        self.core = core
        self.divisor = divisor
        super().__init__({"rx": In(1, init=1), "tx": Out(1, init=1), "activity": Out(1)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.core = core = self.core
        m.submodules.receiver = receiver = Receiver(self.divisor)
        m.submodules.buffer = buffer = fifo.SyncFIFOBuffered(width=8, depth=WINDOW_BYTES + 1)
        m.submodules.transmitter = transmitter = Transmitter(self.divisor)
        m.submodules.crc = crc = CRC32_ETHERNET(data_width=8).create()
        line = transmitter.data

        request_bytes = sample_bytes(core.fixed) + TAG_BYTES + CRC_BYTES
        request = Signal(8 * request_bytes)
        received = Signal(range(request_bytes + 2))  # stops one past the right length
        escaped = Signal()
        cls, votes = Signal(32), Signal(16)
        tag = request[8 * sample_bytes(core.fixed) :][: 8 * TAG_BYTES]
        reply = Cat(Const(model_identity(core.fixed), 32), tag, cls, votes, crc.crc)
        reply_bytes = len(reply) // 8
        sent = Signal(range(reply_bytes))
        byte = Signal(8)  # the next one of the reply

        m.d.comb += [
            receiver.rx.eq(self.rx),
            buffer.w_data.eq(receiver.data.payload),
            buffer.w_en.eq(receiver.data.valid),
            core.u.eq(request),
            self.tx.eq(transmitter.tx),
        ]

        with m.FSM():
            with m.State("start"):
                m.d.comb += crc.start.eq(1)
                m.d.sync += [received.eq(0), escaped.eq(0), votes.eq(0), sent.eq(0)]
                m.next = "receive"

            with m.State("receive"):
                m.d.comb += [buffer.r_en.eq(1), crc.data.eq(buffer.r_data ^ Mux(escaped, FLIP, 0))]
                with m.If(buffer.r_rdy):
                    m.d.sync += escaped.eq(buffer.r_data == ESCAPE)
                    with m.If(buffer.r_data == FLAG):
                        m.next = "check"
                    with m.Elif(buffer.r_data != ESCAPE):
                        m.d.comb += crc.valid.eq(1)
                        m.d.sync += request.eq(Cat(request[8:], crc.data))
                        m.d.sync += received.eq(received + (received <= request_bytes))

            with m.State("check"):
                m.d.comb += crc.start.eq(1)
                with m.If(~crc.match_detected):
                    m.next = "start"
                with m.Elif(received == request_bytes):
                    m.next = "ask"
                with m.Else():
                    m.next = "open"

            with m.State("ask"):
                m.d.comb += core.u_valid.eq(1)
                with m.If(core.u_ready):
                    m.next = "wait"

            with m.State("wait"):
                m.d.comb += core.out_ready.eq(1)
                with m.If(core.out_valid):
                    m.d.sync += [cls.eq(core.cls), votes.eq(core.votes)]
                    m.d.sync += self.activity.eq(~self.activity)
                    m.next = "open"

            with m.State("open"):
                m.d.comb += [line.valid.eq(1), line.payload.eq(FLAG)]
                with m.If(line.ready):
                    m.next = "fetch"

            with m.State("fetch"):
                m.d.sync += [byte.eq(reply.word_select(sent, 8)), escaped.eq(0)]
                m.next = "send"

            with m.State("send"):
                escape_first = ((byte == FLAG) | (byte == ESCAPE)) & ~escaped
                m.d.comb += [
                    line.valid.eq(1),
                    line.payload.eq(Mux(escape_first, ESCAPE, byte ^ Mux(escaped, FLIP, 0))),
                    crc.data.eq(byte),
                ]
                with m.If(line.ready & escape_first):
                    m.d.sync += escaped.eq(1)
                with m.Elif(line.ready & (sent == reply_bytes - 1)):
                    m.next = "close"
                with m.Elif(line.ready):
                    m.d.comb += crc.valid.eq(sent < reply_bytes - CRC_BYTES)
                    m.d.sync += sent.eq(sent + 1)
                    m.next = "fetch"

            with m.State("close"):
                m.d.comb += [line.valid.eq(1), line.payload.eq(FLAG)]
                with m.If(line.ready):
                    m.next = "start"
        return m
