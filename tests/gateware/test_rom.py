import numpy as np
import pytest
from amaranth.sim import Simulator

from knn_hw.gateware.rom import Column, Rom


@pytest.mark.parametrize("depth", [1, 3, 513, 1500, 4240, 40_000])
def test_words_come_back_across_banks_and_parts(depth):
    rng = np.random.default_rng(depth)
    small = rng.integers(-100, 100, size=depth)
    tables = [small * 8, np.full(depth, 5), small.astype(object) * 3**50]
    if depth < 2000:
        tables += [small.astype(object) * 7**300, small.astype(object) * 5**300]
    columns = [Column.of(table) for table in tables]
    rom = Rom(columns)
    edges = [
        edge for start in range(0, depth, 512) for edge in (start, min(start + 511, depth - 1))
    ]
    addresses = rng.permutation(edges).tolist()
    read = []

    async def testbench(ctx):
        for address in addresses + [0] * rom.latency:
            ctx.set(rom.address, address)
            read.append(
                [ctx.get(f) << c.span.shift for f, c in zip(rom.fields, columns, strict=True)]
            )
            await ctx.delay(1e-8)

    simulator = Simulator(rom)
    simulator.add_clock(1e-8, if_exists=True)
    simulator.add_testbench(testbench)
    simulator.run()
    assert read[rom.latency :] == [[table[address] for table in tables] for address in addresses]
