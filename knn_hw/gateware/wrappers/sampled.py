"""A fixed sampling time: `u` is taken once a period, and the answer held between."""

from fractions import Fraction
from typing import Any

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib.wiring import In, Out

from ...errors import InputError
from ..core import CorePlan, port_widths
from .base import Driver, Members, Wrapper

_MOST_PERIOD_BITS = 64
#: A driver waits out this many idle cycles of a period; past that, it resets to get a tick.
_MOST_IDLE_CYCLES = 256


class Sampled(Wrapper):
    """Takes `u` on the first clock edge after reset and every `period` cycles from then on.

    `out_valid` pulses at most `latency` cycles later. `cls` and `votes` change with it and hold;
    they are zero until the first answer.
    """

    def __init__(self, plan: CorePlan, sample_time: float, clock_mhz: float) -> None:
        super().__init__(plan)
        self.clock_mhz = clock_mhz
        cycles = Fraction(sample_time) * Fraction(clock_mhz) * 10**6
        self.period = round(cycles)
        self.latency = plan.timing.latency + 2  # a register on either side of the core
        needed = max(self.latency, plan.timing.interval)
        if self.period < needed:
            raise InputError(
                f"an answer takes up to {needed:,} cycles, and --sample-time {sample_time:g} at "
                f"{clock_mhz:g} MHz is only {self.period:,}: use a sample time of at least "
                f"{needed / clock_mhz / 1e6:.8g} s, a faster clock, or more --lanes"
            )
        if self.period.bit_length() > _MOST_PERIOD_BITS:
            raise InputError(
                f"--sample-time {sample_time:g} at {clock_mhz:g} MHz overflows a "
                f"{_MOST_PERIOD_BITS}-bit counter: it is in seconds, so use a shorter one"
            )

    @property
    def seconds(self) -> float:
        """The period as built, which is a whole number of cycles."""
        return self.period / self.clock_mhz / 1e6

    @property
    def driver_resets(self) -> bool:
        """Whether the period is too long for a simulation to sit through."""
        return self.period - self.latency > _MOST_IDLE_CYCLES

    @property
    def members(self) -> Members:
        widths = port_widths(self.fixed)
        outputs = {"cls": Out(widths["cls"]), "votes": Out(widths["votes"]), "out_valid": Out(1)}
        return {"u": In(widths["u"])} | outputs

    @property
    def extra_cycles(self) -> int:
        return 6 + (0 if self.driver_resets else 2 * self.period - self.latency)

    def build(self, m: Module, top: Any, core: Any) -> None:
        # Counts down to −1, so that the tick comes straight from its sign bit.
        countdown = Signal(range(-1, self.period - 1), init=-1)
        tick, sample = Signal(), Signal(len(top.u), reset_less=True)
        m.d.comb += [tick.eq(countdown[-1]), core.u.eq(sample)]
        m.d.sync += countdown.eq(Mux(tick, self.period - 2, countdown - 1))
        with m.If(tick):
            m.d.sync += sample.eq(top.u)

        offered, answered = Signal(), Signal()
        if self.plan.arch == "combinational":
            m.d.comb += answered.eq(offered)
            m.d.sync += offered.eq(tick)
        else:
            m.d.comb += [core.u_valid.eq(offered), core.out_ready.eq(1)]
            m.d.comb += answered.eq(core.out_valid)
            m.d.sync += offered.eq(tick | (offered & ~core.u_ready))
        m.d.sync += top.out_valid.eq(answered)
        with m.If(answered):
            m.d.sync += [top.cls.eq(core.cls), top.votes.eq(core.votes)]

    def drive(self, m: Module, driver: Driver, dut: Any) -> None:
        """Shows the sample for the one cycle of a tick, and reads the outputs after the pulse."""
        sample, tick = Signal(len(driver.u)), Signal(init=1)
        if not self.driver_resets:
            phase = Signal(range(self.period))
            m.d.comb += tick.eq(phase == 0)
            m.d.sync += phase.eq(Mux(phase == self.period - 1, 0, phase + 1))
        m.d.comb += dut.u.eq(~sample)
        with m.FSM():
            with m.State("IDLE"):
                m.d.comb += driver.u_ready.eq(1)
                m.d.sync += sample.eq(driver.u)
                if self.driver_resets:
                    m.d.comb += dut.rst.eq(1)
                with m.If(driver.u_valid):
                    m.next = "TICK"
            with m.State("TICK"), m.If(tick):
                m.d.comb += dut.u.eq(sample)
                m.next = "PULSE"
            with m.State("PULSE"), m.If(dut.out_valid):
                m.next = "HELD"
            with m.State("HELD"):
                # Zero votes, which no answer has, report a pulse of more than one cycle.
                m.d.sync += [
                    driver.cls.eq(dut.cls),
                    driver.votes.eq(Mux(dut.out_valid, 0, dut.votes)),
                ]
                m.next = "ANSWER"
            with m.State("ANSWER"):
                m.d.comb += driver.out_valid.eq(1)
                with m.If(driver.out_ready):
                    m.next = "IDLE"
