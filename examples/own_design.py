"""A classifier inside your own Amaranth design, joined with `wiring.connect`.

Readings stream into the core, and a counter tallies those that it calls virginica.
"""

from pathlib import Path

from amaranth.hdl import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from knn_hw import Design, Model


class SpeciesCounter(wiring.Component):
    def __init__(self, design, species):
        self.knn = design.component()
        self.wanted_cls = int(design.model.cls_values[design.model.classes.names.index(species)])
        super().__init__(
            {"readings": In(stream.Signature(self.knn.sample_layout)), "count": Out(8)}
        )

    def elaborate(self, platform):
        m = Module()
        m.submodules.knn = self.knn
        wiring.connect(m, wiring.flipped(self.readings), self.knn.samples)

        answers = stream.Signature(self.knn.answer_layout).flip().create()
        wiring.connect(m, self.knn.answers, answers)
        m.d.comb += answers.ready.eq(1)
        with m.If(answers.valid & (answers.payload.cls == self.wanted_cls)):
            m.d.sync += self.count.eq(self.count + 1)
        return m


model = Model.from_file(Path(__file__).with_name("iris.csv"))
design = Design(model, format="narrowest", lanes=4)
counter = SpeciesCounter(design, "virginica")
flowers = model.rows[::10]


async def testbench(ctx):
    ctx.set(counter.readings.valid, 1)
    for code in design.fixed.encode(flowers):
        ctx.set(counter.readings.payload, code.tolist())
        await ctx.tick().until(counter.readings.ready)
    ctx.set(counter.readings.valid, 0)
    await ctx.tick().repeat(design.core.timing.latency)
    print(f"{ctx.get(counter.count)} of {len(flowers)} flowers are virginica")


simulator = Simulator(counter)
simulator.add_clock(1e-8)
simulator.add_testbench(testbench)
simulator.run()
