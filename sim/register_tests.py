"""cocotb tests of `--bus axil` and `--bus wishbone`, which share one register map."""

import random

import cocotb
from bus_setup import DESIGN, FORMAT, TIMEOUT, draw_samples, pauses, start
from cocotbext.axi import AxiLiteBus, AxiLiteMaster
from cocotbext.wishbone.driver import WBOp, WishboneMaster

MODEL_ID, CONTROL, STATUS, CLS, VOTES, FEATURES = 0x00, 0x04, 0x08, 0x0C, 0x10, 0x20
START, DONE = 0x1, 0x2
FEATURE_WORDS = -(-FORMAT.width // 32)


class AxiLite:
    """Every channel pauses at random, so addresses and data arrive in either order."""

    def __init__(self, dut, clock):
        self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), clock)
        writes, reads = self.master.write_if, self.master.read_if
        channels = writes.aw_channel, writes.w_channel, writes.b_channel
        for channel in (*channels, reads.ar_channel, reads.r_channel):
            channel.set_pause_generator(pauses(0.3))

    async def write(self, address, value, size=4):
        await self.master.write(address, value.to_bytes(size, "little"))

    async def read(self, address):
        return await self.master.read_dword(address)


class Wishbone:
    """Made after reset: a master made at time zero never starts."""

    def __init__(self, dut, clock):
        inputs = {name: f"{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")}
        signals = inputs | {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o"}
        self.master = WishboneMaster(dut, "wb", clock, width=32, signals_dict=signals)

    async def write(self, address, value, size=4):
        lane = address % 4
        select, idle = (1 << size) - 1 << lane, random.choice([0, 0, 1, 7])
        await self.master.send_cycle([WBOp(address - lane, value << 8 * lane, idle, select)])

    async def read(self, address):
        (reply,) = await self.master.send_cycle([WBOp(address, idle=random.choice([0, 0, 1, 7]))])
        return int(reply.datrd)


async def connect(dut):
    clock = await start(dut)
    return (AxiLite if DESIGN.options.bus == "axil" else Wishbone)(dut, clock)


def words_of(features):
    words = (bits >> 32 * word & 0xFFFFFFFF for bits in features for word in range(FEATURE_WORDS))
    return {FEATURES + 4 * number: word for number, word in enumerate(words)}


async def begin(bus, features):
    for address, word in words_of(features).items():
        await bus.write(address, word)
    await bus.write(CONTROL, START)


async def answer(bus):
    while not await bus.read(STATUS) & DONE:
        pass
    return await bus.read(CLS), await bus.read(VOTES)


@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
async def samples_are_classified(dut):
    bus = await connect(dut)
    assert await bus.read(STATUS) == 0
    for features, expected in draw_samples(10):
        await begin(bus, features)
        assert await answer(bus) == expected


@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
async def the_answer_is_that_of_the_last_start(dut):
    """The second sample is written, and started, while the first is still under way."""
    bus = await connect(dut)
    for _ in range(4):
        (first, _), (second, expected), (unstarted, _) = draw_samples(3)
        await begin(bus, first)
        await begin(bus, second)
        await bus.write(FEATURES, words_of(unstarted)[FEATURES])
        assert await answer(bus) == expected


@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
async def features_take_single_bytes_and_read_back(dut):
    bus = await connect(dut)
    features = [random.getrandbits(FORMAT.width) for _ in range(DESIGN.model.n_features)]
    for address, word in words_of(features).items():
        for lane in random.sample(range(4), 4):
            await bus.write(address + lane, word >> 8 * lane & 0xFF, size=1)
    assert {at: await bus.read(at) for at in words_of(features)} == words_of(features)


@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
async def other_addresses_ignore_writes(dut):
    bus = await connect(dut)
    for address in (MODEL_ID, STATUS, CLS, VOTES, 0x14):
        before = await bus.read(address)
        await bus.write(address, 0xFFFFFFFF)
        assert await bus.read(address) == before
    assert await bus.read(0x14) == 0
