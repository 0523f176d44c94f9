"""What the cocotb tests share: the design, samples with their answers, clock and reset."""

import json
import logging
import os
import random
from pathlib import Path

import numpy as np
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles

from knn_hw import Design

FOLDER = Path(os.environ["KNN_FOLDER"])
DESIGN = Design.open(FOLDER)
MANIFEST = json.loads((FOLDER / "manifest.json").read_text())
FORMAT = DESIGN.fixed.format
#: Generous simulated time for one test, in microseconds.
TIMEOUT = 10 * (DESIGN.core.timing.latency + 20 * DESIGN.model.n_features + 100)


def draw_samples(count):
    """Points between training rows: the bits of each feature, and the (cls, votes) expected."""
    rows = DESIGN.model.rows
    samples = np.array([(random.choice(rows) + random.choice(rows)) / 2 for _ in range(count)])
    answers = DESIGN.predict(samples, on="fixed")
    bits = [[code % 2**FORMAT.width for code in row] for row in FORMAT.encode(samples).tolist()]
    return list(
        zip(bits, zip(answers.cls.tolist(), answers.votes.tolist(), strict=True), strict=True)
    )


def pauses(share):
    """True on about `share` of the cycles, in runs of random length."""
    while True:
        yield from [random.random() < share] * random.choice([1, 1, 2, 12])


async def start(dut):
    """Start the clock and reset the design; returns the clock."""
    logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
    axi = DESIGN.options.bus != "wishbone"
    clock, reset = (dut.aclk, dut.aresetn) if axi else (dut.clk, dut.rst)
    for port in MANIFEST["ports"]:
        if port["direction"] == "in":
            getattr(dut, port["name"]).value = 0
    reset.value = int(not axi)
    Clock(clock, 10, "ns").start(start_high=False)
    await ClockCycles(clock, 2)
    reset.value = int(axi)
    await ClockCycles(clock, 1)
    return clock
