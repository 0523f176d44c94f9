"""Simulate the iris core in Amaranth and write a waveform: python sim/amaranth_iris.py [VCD]"""

import sys
from pathlib import Path

from amaranth.sim import Simulator

from knn_hw import Design, Model

FLOWERS = [[5.0, 3.4, 1.5, 0.2], [6.0, 2.8, 4.9, 1.6], [7.2, 3.1, 6.0, 2.1]]

model = Model.from_file(Path(__file__).parents[1] / "examples" / "iris.csv", k=5)
design = Design(model, arch="scan", lanes=2)
core = design.component()


async def ask(ctx):
    ctx.set(core.u_valid, 1)
    for code in design.fixed.encode(FLOWERS):
        ctx.set(core.u, design.fixed.format.pack(code))
        await ctx.tick().until(core.u_ready)
    ctx.set(core.u_valid, 0)


async def listen(ctx):
    ctx.set(core.out_ready, 1)
    for flower in FLOWERS:
        cls, votes = await ctx.tick().sample(core.cls, core.votes).until(core.out_valid)
        print(f"{flower}: {model.classes.names[cls]}, {votes} of {model.k} votes")


simulator = Simulator(core)
simulator.add_clock(1e-8)
simulator.add_testbench(ask)
simulator.add_testbench(listen)
with simulator.write_vcd(sys.argv[1] if len(sys.argv) > 1 else "iris.vcd"):
    simulator.run()
