"""AXI4-Lite in front of the register map."""

from typing import Any

from amaranth.hdl import Module, Signal
from amaranth.lib.wiring import In, Out

from .base import Members
from .registers import WORD_BITS, Access, RegisterBus, Request


class AxiLite(RegisterBus):
    """One write and one read at a time, always answered OKAY. Every output is a register's."""

    clock, reset = "aclk", "aresetn"

    @property
    def members(self) -> Members:
        address = {"addr": In(self.map.address_bits), "prot": In(3)}
        towards, back = {"valid": In(1), "ready": Out(1)}, {"valid": Out(1), "ready": In(1)}
        channels = {
            "aw": address | towards,
            "w": {"data": In(WORD_BITS), "strb": In(WORD_BITS // 8)} | towards,
            "b": {"resp": Out(2)} | back,
            "ar": address | towards,
            "r": {"data": Out(WORD_BITS), "resp": Out(2)} | back,
        }
        return {
            f"s_axi_{channel}{name}": member
            for channel, members in channels.items()
            for name, member in members.items()
        }

    def serve(self, m: Module, top: Any, access: Access) -> None:
        m.d.comb += [
            access.write_address.eq(top.s_axi_awaddr),
            access.write_data.eq(top.s_axi_wdata),
            access.write_bytes.eq(top.s_axi_wstrb),
            top.s_axi_awready.eq(access.write),
            top.s_axi_wready.eq(access.write),
            access.read_address.eq(top.s_axi_araddr),
            top.s_axi_arready.eq(~top.s_axi_rvalid),
        ]
        waiting = top.s_axi_awvalid & top.s_axi_wvalid & ~access.write & ~top.s_axi_bvalid
        m.d.sync += access.write.eq(waiting & access.writable)
        with m.If(access.write):
            m.d.sync += top.s_axi_bvalid.eq(1)
        with m.Elif(top.s_axi_bready):
            m.d.sync += top.s_axi_bvalid.eq(0)
        with m.If(top.s_axi_arvalid & top.s_axi_arready):
            m.d.sync += [top.s_axi_rdata.eq(access.read_data), top.s_axi_rvalid.eq(1)]
        with m.Elif(top.s_axi_rready):
            m.d.sync += top.s_axi_rvalid.eq(0)

    def master(self, m: Module, dut: Any, request: Request) -> None:
        address_sent, data_sent = Signal(), Signal()
        m.d.comb += [
            dut.s_axi_awaddr.eq(request.address),
            dut.s_axi_awvalid.eq(request.writing & ~address_sent),
            dut.s_axi_wdata.eq(request.write_data),
            dut.s_axi_wstrb.eq(-1),
            dut.s_axi_wvalid.eq(request.writing & ~data_sent),
            dut.s_axi_bready.eq(1),
            dut.s_axi_araddr.eq(request.address),
            dut.s_axi_arvalid.eq(request.reading & ~address_sent),
            dut.s_axi_rready.eq(1),
            request.read_data.eq(dut.s_axi_rdata),
            request.done.eq(
                (dut.s_axi_bvalid & (dut.s_axi_bresp == 0))
                | (dut.s_axi_rvalid & (dut.s_axi_rresp == 0))
            ),
        ]
        with m.If(dut.s_axi_awvalid & dut.s_axi_awready | dut.s_axi_arvalid & dut.s_axi_arready):
            m.d.sync += address_sent.eq(1)
        with m.If(dut.s_axi_wvalid & dut.s_axi_wready):
            m.d.sync += data_sent.eq(1)
        with m.If(request.done):
            m.d.sync += [address_sent.eq(0), data_sent.eq(0)]
