import random

import pytest
from amaranth.sim import Simulator

from knn_hw import InputError
from knn_hw.hdl import top_ports
from knn_hw.hdl.top import Top
from tests.gateware.cases import make_case
from tests.hdl.tools import generate, lint_all, simulate_all
from tests.support import answers

CASE = make_case(5, n=9, d=2, k=3, n_classes=3, format="Q4.4", n_samples=10)


def sampled(arch, cycles):
    """A design with a period of `cycles` at 100 MHz."""
    return CASE.design(arch, sample_time=float(f"{cycles}e-8"), clock_mhz=100)


def least_period(arch):
    timing = CASE.design(arch).core.timing
    return max(timing.latency + 2, timing.interval)


@pytest.mark.parametrize("arch", ["combinational", "pipelined", "scan", "indexed"])
@pytest.mark.parametrize("spare", [0, 7])
def test_u_is_taken_once_a_period_and_the_answer_held(arch, spare):
    period, rng = least_period(arch) + spare, random.Random(0)
    design = sampled(arch, period)
    top, seen = Top(design.core, design.options).component(), []

    async def testbench(ctx):
        for low, high in CASE.samples:
            for phase in range(period):
                ctx.set(top.u, rng.getrandbits(16) if phase else low % 256 + high % 256 * 256)
                await ctx.tick()
                seen.append((ctx.get(top.out_valid), (ctx.get(top.cls), ctx.get(top.votes))))

    simulator = Simulator(top)
    simulator.add_clock(1e-8)
    simulator.add_testbench(testbench)
    simulator.run()

    pulses = [cycle for cycle, (valid, _) in enumerate(seen) if valid]
    assert [cycle // period for cycle in pulses] == list(range(len(CASE.samples)))
    assert [seen[cycle][1] for cycle in pulses] == CASE.expected()
    held = (0, 0)
    for valid, outputs in seen:
        assert valid or outputs == held
        held = outputs


@pytest.mark.parametrize(("arch", "cycles"), [("combinational", 2), ("scan", 60), ("scan", 10**11)])
def test_all_languages_answer_through_the_wrapper(arch, cycles, tmp_path):
    design = sampled(arch, cycles)
    generate(design, tmp_path)
    assert answers(simulate_all(design, tmp_path, CASE.codes, stall_seed=1)) == CASE.expected()
    lint_all(tmp_path)


def test_there_are_no_ready_signals():
    design = sampled("scan", 1000)
    names = [port["name"] for port in top_ports(design.core, design.options)]
    assert names == ["clk", "rst", "u", "cls", "votes", "out_valid"]


@pytest.mark.parametrize("arch", ["combinational", "scan", "indexed"])
def test_a_period_one_cycle_too_short_is_refused_with_one_that_fits(arch, tmp_path):
    with pytest.raises(InputError, match=f"up to {least_period(arch)} cycles") as refusal:
        CASE.design(arch, sample_time=(least_period(arch) - 1) / 7e6, clock_mhz=7).write(tmp_path)
    advised = float(str(refusal.value).split("at least ")[1].split()[0])
    design = CASE.design(arch, sample_time=advised, clock_mhz=7)
    assert Top(design.core, design.options).wrapper.period == least_period(arch)


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"sample_time": 1e-3}, "add --clock-mhz"),
        ({"sample_time": 1e-3, "clock_mhz": 50, "bus": "axil"}, "drop --bus or --sample-time"),
        ({"sample_time": 1e30, "clock_mhz": 50}, "shorter"),
    ],
)
def test_refusals(options, fix, tmp_path):
    with pytest.raises(InputError, match=fix):
        CASE.design("scan", **options).write(tmp_path)


@pytest.mark.parametrize("sample_time", [0, -1])
def test_zero_or_less_keeps_the_handshake(sample_time):
    design = CASE.design("scan", sample_time=sample_time, clock_mhz=50)
    assert "u_ready" in [port["name"] for port in top_ports(design.core, design.options)]
