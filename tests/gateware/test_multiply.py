import random

import pytest
from amaranth.hdl import Module, Signal
from amaranth.sim import Simulator

from knn_hw.gateware.datapath import Datapath, Span, Term
from knn_hw.gateware.multiply import Multipliers, square_blocks, tile, times_constant


def random_span(rng):
    size = 1 << rng.choice([1, 2, 5, 7, 15, 16, 17, 18, 19, 20, 33, 35, 36, 37, 50])
    low = rng.choice([0, -size // 2, -size, -rng.randrange(size)])
    return Span(low, low + size - 1, rng.choice([0, 0, 3]))


@pytest.mark.parametrize("seed", range(60))
def test_products_are_exact_on_every_shape_of_block(seed):
    rng = random.Random(seed)
    dsp_bits, budget = rng.choice([(16, 16), (18, 18), (24, 17)]), rng.choice([0, 2, 99, 99])
    spans = random_span(rng), random_span(rng)
    a, b = (Term(Signal(span.shape), span) for span in spans)
    factor = rng.randrange(1, 1 << 20)
    path = Datapath(rng.choice([1.0, 2.0, float("inf")]))
    multipliers = Multipliers(path, dsp_bits, budget)
    results = [
        path.total(multipliers.product(a, b)),
        path.total(multipliers.square(a)),
        times_constant(path, b, factor),
    ]
    needed = tile(*spans, dsp_bits).blocks + square_blocks(spans[0], dsp_bits)
    assert budget - multipliers.blocks_left == min(budget, needed)
    results = [path.at(result, result.stage) for result in results]
    m = Module()
    path.install(m)

    async def testbench(ctx):
        for _ in range(12):
            x, y = (rng.choice([s.lo, s.hi, rng.randint(s.lo, s.hi)]) for s in spans)
            ctx.set(a.value, x)
            ctx.set(b.value, y)
            await ctx.delay(16e-8)
            x, y = x << a.span.shift, y << b.span.shift
            assert [ctx.get(r.value) << r.span.shift for r in results] == [x * y, x * x, y * factor]

    simulator = Simulator(m)
    simulator.add_clock(1e-8, if_exists=True)
    simulator.add_testbench(testbench)
    simulator.run()
