"""What every wrapper offers: its ports without its circuit, and a driver for testbenches."""

from abc import ABC, abstractmethod
from types import SimpleNamespace
from typing import Any, ClassVar

from amaranth.hdl import ClockDomain, Module, ResetSignal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..core import Core, CorePlan

Members = dict[str, wiring.Member]
HANDSHAKE = {"u_valid": In(1), "u_ready": Out(1), "out_valid": Out(1), "out_ready": In(1)}


class Wrapper(ABC):
    """Another interface around a core. `component` is the top module of the generated RTL."""

    clock: ClassVar[str] = "clk"
    reset: ClassVar[str] = "rst"

    def __init__(self, plan: CorePlan) -> None:
        self.plan = plan
        self.fixed = plan.fixed

    @property
    @abstractmethod
    def members(self) -> Members:
        """The ports besides the clock and the reset."""

    @property
    @abstractmethod
    def extra_cycles(self) -> int:
        """The most that the wrapper and its driver add to the time of one sample."""

    @abstractmethod
    def build(self, m: Module, top: Any, core: Any) -> None:
        """Join the ports of `top` to those of `core`."""

    @abstractmethod
    def drive(self, m: Module, driver: "Driver", dut: Any) -> None:
        """Turn the handshake of `driver` into transfers on `dut`, the wrapper's ports."""

    def component(self) -> "Wrapped":
        return Wrapped(self)

    def driver(self) -> "Driver":
        return Driver(self)


class Wrapped(wiring.Component):
    """A core inside its wrapper. One with `aclk` and `aresetn` brings its own clock domain."""

    def __init__(self, wrapper: Wrapper) -> None:
        self.wrapper = wrapper
        own = {} if wrapper.clock == "clk" else {wrapper.clock: In(1), wrapper.reset: In(1)}
        super().__init__(own | wrapper.members)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        if self.wrapper.clock == "aclk":
            m.domains.sync = domain = ClockDomain(local=True)
            # The port itself, not a copy: in VHDL a copied clock is a delta cycle late.
            domain.clk = self.aclk
            m.d.comb += domain.rst.eq(~self.aresetn)
        m.submodules.core = core = self.wrapper.plan.component()
        self.wrapper.build(m, self, core)
        return m


class Driver(Core):
    """Makes a wrapper look like a bare core again, so that one testbench serves them all.

    Port `dut_X` goes to port X of the wrapper, its reset included.
    """

    def __init__(self, wrapper: Wrapper) -> None:
        self.wrapper = wrapper
        self._dut_members = {wrapper.reset: In(1)} | wrapper.members
        mirrored = {f"dut_{name}": member.flip() for name, member in self._dut_members.items()}
        super().__init__(wrapper.fixed, HANDSHAKE | mirrored)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        dut = SimpleNamespace(**{name: getattr(self, f"dut_{name}") for name in self._dut_members})
        if self.wrapper.reset == "aresetn":
            m.d.comb += dut.aresetn.eq(~ResetSignal())
        else:
            m.d.comb += dut.rst.eq(ResetSignal())
        self.wrapper.drive(m, self, dut)
        return m
