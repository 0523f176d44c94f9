"""AXI4-Stream: one feature a beat in, one answer a beat out."""

from functools import cached_property
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data
from amaranth.lib.fifo import SyncFIFO
from amaranth.lib.wiring import In, Out

from ..core import port_widths
from .base import Driver, Members, Wrapper


def _whole_bytes(bits: int) -> int:
    return -(-bits // 8) * 8


class AxiStream(Wrapper):
    """Feature 0 comes first. TLAST on a sample's last beat comes back on its answer.

    TLAST on an earlier beat cuts the sample short. It is answered with zero votes, which no
    whole sample gets, so that a DMA engine still sees its batch end and the next starts in step.
    No output depends on an input within a cycle.
    """

    clock, reset = "aclk", "aresetn"

    @cached_property
    def answer_layout(self) -> data.StructLayout:
        widths = port_widths(self.fixed)
        return data.StructLayout({name: _whole_bytes(widths[name]) for name in ("cls", "votes")})

    @property
    def members(self) -> Members:
        return {
            "s_axis_tdata": In(_whole_bytes(self.fixed.format.width)),
            "s_axis_tlast": In(1),
            "s_axis_tvalid": In(1),
            "s_axis_tready": Out(1),
            "m_axis_tdata": Out(self.answer_layout.size),
            "m_axis_tlast": Out(1),
            "m_axis_tvalid": Out(1),
            "m_axis_tready": In(1),
        }

    @property
    def extra_cycles(self) -> int:
        return self.fixed.model.n_features + 3

    def build(self, m: Module, top: Any, core: Any) -> None:
        features, width = self.fixed.model.n_features, self.fixed.format.width
        timing = self.plan.timing
        under_way = timing.latency // max(features, int(timing.mean_interval)) + 2
        m.submodules.marks = marks = SyncFIFO(width=2, depth=under_way)
        # Two places let a pipelined core answer every cycle without seeing TREADY itself.
        packed = len(core.cls) + len(core.votes) + 1
        m.submodules.answers = answers = SyncFIFO(width=packed, depth=2)

        sample = Signal(len(core.u), reset_less=True)
        ends_batch, cut_short = Signal(reset_less=True), Signal(reset_less=True)
        beat = Signal(range(features))
        whole, taken, last_beat = Signal(), Signal(), Signal()
        m.d.comb += [
            core.u.eq(sample),
            core.u_valid.eq(whole & marks.w_rdy),
            taken.eq(core.u_valid & core.u_ready),
            marks.w_data.eq(Cat(ends_batch, cut_short)),
            marks.w_en.eq(taken),
            last_beat.eq(beat == features - 1),
            top.s_axis_tready.eq(~whole | taken),
        ]
        with m.If(taken):
            m.d.sync += whole.eq(0)
        with m.If(top.s_axis_tvalid & top.s_axis_tready):
            m.d.sync += [
                sample.eq(Cat(sample[width:], top.s_axis_tdata[:width])),
                ends_batch.eq(top.s_axis_tlast),
                cut_short.eq(~last_beat),
                beat.eq(beat + 1),
            ]
            with m.If(last_beat | top.s_axis_tlast):
                m.d.sync += [whole.eq(1), beat.eq(0)]

        answer = self.answer_layout(top.m_axis_tdata)
        sound = Mux(marks.r_data[1], 0, Cat(core.cls, core.votes))
        m.d.comb += [
            core.out_ready.eq(answers.w_rdy),
            marks.r_en.eq(core.out_valid & core.out_ready),
            answers.w_en.eq(core.out_valid),
            answers.w_data.eq(Cat(sound, marks.r_data[0])),
            answer.cls.eq(answers.r_data[: len(core.cls)]),
            answer.votes.eq(answers.r_data[len(core.cls) : -1]),
            top.m_axis_tlast.eq(answers.r_data[-1]),
            top.m_axis_tvalid.eq(answers.r_rdy),
            answers.r_en.eq(top.m_axis_tready),
        ]

    def drive(self, m: Module, driver: Driver, dut: Any) -> None:
        """Sends batches of four. A TLAST out of place, or padding that is set, zeroes the votes."""
        features, width = self.fixed.model.n_features, self.fixed.format.width
        sample = Signal(len(driver.u))
        beats_left = Signal(range(features + 1))
        sent, received = Signal(2), Signal(2)
        answer = self.answer_layout(dut.m_axis_tdata)
        padding = Cat(answer.cls[len(driver.cls) :], answer.votes[len(driver.votes) :])
        sound = (dut.m_axis_tlast == (received == 3)) & (padding == 0)
        m.d.comb += [
            driver.u_ready.eq((beats_left == 0) | ((beats_left == 1) & dut.s_axis_tready)),
            dut.s_axis_tdata.eq(Cat(sample[:width], sent.replicate(4))),  # padding is ignored
            dut.s_axis_tvalid.eq(beats_left != 0),
            dut.s_axis_tlast.eq((beats_left == 1) & (sent == 0)),
            driver.cls.eq(answer.cls),
            driver.votes.eq(Mux(sound, answer.votes, 0)),
            driver.out_valid.eq(dut.m_axis_tvalid),
            dut.m_axis_tready.eq(driver.out_ready),
        ]
        with m.If(driver.u_valid & driver.u_ready):
            m.d.sync += [sample.eq(driver.u), beats_left.eq(features), sent.eq(sent + 1)]
        with m.Elif(dut.s_axis_tvalid & dut.s_axis_tready):
            m.d.sync += [sample.eq(sample[width:]), beats_left.eq(beats_left - 1)]
        with m.If(driver.out_valid & driver.out_ready):
            m.d.sync += received.eq(received + 1)
