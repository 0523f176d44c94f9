"""Wishbone B4 classic in front of the register map."""

from typing import Any

from amaranth.hdl import Module, Signal
from amaranth.lib.wiring import In, Out

from .base import Members
from .registers import WORD_BITS, Access, RegisterBus, Request


class Wishbone(RegisterBus):
    """32 bits wide with byte granularity; `wb_adr_i` counts bytes. ACK comes a cycle after STB."""

    @property
    def members(self) -> Members:
        return {
            "wb_cyc_i": In(1),
            "wb_stb_i": In(1),
            "wb_we_i": In(1),
            "wb_adr_i": In(self.map.address_bits),
            "wb_sel_i": In(WORD_BITS // 8),
            "wb_dat_i": In(WORD_BITS),
            "wb_dat_o": Out(WORD_BITS),
            "wb_ack_o": Out(1),
        }

    def serve(self, m: Module, top: Any, access: Access) -> None:
        selected, answered = Signal(), Signal()
        m.d.comb += [
            selected.eq(top.wb_cyc_i & top.wb_stb_i),
            access.write_address.eq(top.wb_adr_i),
            access.write_data.eq(top.wb_dat_i),
            access.write_bytes.eq(top.wb_sel_i),
            access.write.eq(top.wb_ack_o & top.wb_we_i),
            access.read_address.eq(top.wb_adr_i),
            top.wb_ack_o.eq(selected & answered),
        ]
        m.d.sync += [
            answered.eq(selected & ~answered & (~top.wb_we_i | access.writable)),
            top.wb_dat_o.eq(access.read_data),
        ]

    def master(self, m: Module, dut: Any, request: Request) -> None:
        m.d.comb += [
            dut.wb_cyc_i.eq(request.writing | request.reading),
            dut.wb_stb_i.eq(dut.wb_cyc_i),
            dut.wb_we_i.eq(request.writing),
            dut.wb_adr_i.eq(request.address),
            dut.wb_sel_i.eq(-1),
            dut.wb_dat_i.eq(request.write_data),
            request.read_data.eq(dut.wb_dat_o),
            request.done.eq(dut.wb_ack_o),
        ]
