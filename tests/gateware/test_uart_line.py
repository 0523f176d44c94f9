import pytest
from amaranth.sim import Simulator

from knn_hw.gateware.uart.line import Receiver

BYTES = [0x00, 0xFF, 0x55, 0xAA, 0x7E, 0x01, 0x80]


def received(levels, clocks_a_bit):
    """The bytes that a receiver of 12 clocks a bit makes of (level, length in bits) pairs."""
    receiver, seen = Receiver(12), []

    async def drive(ctx):
        for level, bits in [(1, 2), *levels, (1, 2)]:
            ctx.set(receiver.rx, level)
            await ctx.delay(bits * clocks_a_bit * 1e-6)

    async def watch(ctx):
        async for *_, valid, byte in ctx.tick().sample(receiver.data.valid, receiver.data.payload):
            if valid:
                seen.append(byte)

    simulator = Simulator(receiver)
    simulator.add_clock(1e-6)
    simulator.add_testbench(drive)
    simulator.add_testbench(watch, background=True)
    simulator.run()
    return seen


def framed(byte, stop=1):
    return [(level, 1) for level in (0, *(byte >> i & 1 for i in range(8)), stop)]


@pytest.mark.parametrize("error", [-0.03, 0, 0.03])
def test_bytes_back_to_back_survive_a_baud_rate_error(error):
    levels = [level for byte in BYTES for level in framed(byte)]
    assert received(levels, 12 * (1 + error)) == BYTES


def test_a_glitch_and_a_missing_stop_bit_give_no_byte():
    levels = [(0, 0.2), (1, 12), *framed(0x33, stop=0), (1, 12), *framed(0x42)]
    assert received(levels, 12) == [0x42]
