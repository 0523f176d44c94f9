"""Seeded models and samples that are made to hurt, and a driver that stalls and resets."""

import random
from dataclasses import dataclass

import numpy as np
from amaranth.hdl import ClockDomain, Module
from amaranth.sim import Simulator

from knn_hw import Design, Model
from knn_hw.fixed.format import Format
from tests import oracle

METRICS = ("euclidean", "manhattan", "chebyshev")
FORMATS = ("UQ1.0", "Q1.0", "Q3.0", "UQ3.1", "Q4.4", "UQ8.0", "Q10.9", "Q16.16", "Q24.24")


@dataclass
class Case:
    model: Model
    format: str
    rows: list  # codes
    classes: list  # each row's cls
    samples: list  # codes

    def design(self, arch, **options):
        return Design(self.model, self.format, arch, **options)

    @property
    def codes(self):
        return np.array(self.samples, dtype=np.int64)

    def expected(self, samples=None):
        """(cls, votes) for each sample, from the big-integer oracle."""
        model, gains = self.model, self.design("scan").fixed.gains
        return [
            oracle.classify(self.rows, self.classes, sample, model.k, model.metric.name, gains)
            for sample in (self.samples if samples is None else samples)
        ]


def make_case(seed, *, max_rows=12, max_features=4, n_samples=14, **fixed):
    """A random small model. `fixed` pins any of n, d, k, n_classes, metric, scale, format."""
    rng = random.Random(seed)
    chosen = {
        "n": rng.choice([1, 2, 3, *(rng.randint(1, max_rows) for _ in range(7))]),
        "d": rng.randint(1, max_features),
        "k": rng.choice([1, 1, 2, 3, 3, 4, 5, max_rows + 1]),
        "n_classes": rng.choice([1, 2, 2, 3, 3, 5]),
        "metric": rng.choice(("euclidean", *METRICS)),
        "scale": rng.choice([None, None, None, "standard", "minmax"]),
        "format": rng.choice(FORMATS),
    } | fixed
    format = Format.parse(chosen["format"])
    low, high = format.min_code, format.max_code

    def clip(code):
        return min(max(code, low), high)

    def column():
        """Constant, a coarse grid full of ties, the format's ends, or anything."""
        kind = rng.choice(["constant", "grid", "grid", "grid", "ends", "any", "any"])
        centre, step = rng.randint(low, high), rng.choice([1, 2, 3, 1 << format.fraction_bits])
        draw = {
            "constant": lambda: centre,
            "grid": lambda: clip(centre + step * rng.randint(-2, 2)),
            "ends": lambda: rng.choice([low, high, clip(0)]),
            "any": lambda: rng.randint(low, high),
        }[kind]
        return [draw() for _ in range(chosen["n"])]

    rows = [list(row) for row in zip(*(column() for _ in range(chosen["d"])), strict=True)]
    for _ in range(len(rows) // 4):
        rows[rng.randrange(len(rows))] = list(rng.choice(rows))
    numbers = rng.choice([range(8), range(8), [0, 2, 3, 7, 900000]])[: chosen["n_classes"]]
    labels = [rng.choice(numbers) for _ in rows]
    base = rng.choice([0, 0, 1])

    def sample():
        first, second = rng.choice(rows), rng.choice(rows)
        draw = rng.choice(
            [
                lambda a, b: a,
                lambda a, b: (a + b) // 2,
                lambda a, b: clip((a + b) // 2 + rng.randint(-1, 1)),
                lambda a, b: rng.choice([low, high]),
                lambda a, b: rng.choice([low, high, a]),
                lambda a, b: rng.randint(low, high),
            ]
        )
        return list(map(draw, first, second))

    samples = [[low] * chosen["d"], [high] * chosen["d"], *(sample() for _ in range(n_samples - 2))]
    model = Model(
        np.array(rows) * format.step,
        labels,
        chosen["k"],
        metric=chosen["metric"],
        scale=chosen["scale"],
        index_base=base,
    )
    return Case(model, chosen["format"], rows, [label + base for label in labels], samples)


def engine_options(seed):
    """Lanes and a DSP budget for a scan or an indexed core; tight budgets fold the rows."""
    rng = random.Random(seed)
    return {
        "lanes": rng.choice([None, 1, 2, 3, 5]),
        "max_dsp": rng.choice([None, None, 0, 1, 3, 8]),
    }


def drive(plan, samples, seed):
    """Answers of a clocked core under random stalls, after a reset in the middle of a sample.

    `u` carries noise whenever no sample is offered, and an offered answer must hold until taken.
    """
    rng = random.Random(seed)
    core, width = plan.component(), plan.fixed.format.width
    words = [sum((code % 2**width) << (j * width) for j, code in enumerate(s)) for s in samples]
    top = Module()
    top.domains.sync = domain = ClockDomain()
    top.submodules.core = core
    slowest = plan.timing.latency + plan.timing.interval
    answers = []

    async def testbench(ctx):
        ctx.set(core.u_valid, 1)
        for _ in range(rng.randint(1, slowest)):
            ctx.set(core.u, rng.getrandbits(len(core.u)))
            await ctx.tick()
        ctx.set(domain.rst, 1)
        await ctx.tick()
        ctx.set(domain.rst, 0)

        sent, held, mood_ends = 0, None, 0
        for cycle in range(40 * slowest * len(words)):
            if cycle == mood_ends:
                mood_ends += rng.randint(1, 3 * slowest)
                offers, takes = rng.choice([1, 1, 0.5, 0.05]), rng.choice([1, 1, 0.5, 0])
            offered = sent < len(words) and rng.random() < offers
            taking = rng.random() < takes
            ctx.set(core.u_valid, offered)
            ctx.set(core.u, words[sent] if offered else rng.getrandbits(len(core.u)))
            ctx.set(core.out_ready, taking)
            *_, ready, valid, cls, votes = await ctx.tick().sample(
                core.u_ready, core.out_valid, core.cls, core.votes
            )
            assert held is None or (valid and (cls, votes) == held), "an offered answer changed"
            held = (cls, votes) if valid and not taking else None
            sent += offered and ready
            if valid and taking:
                answers.append((cls, votes))
            if len(answers) == len(words):
                return

    simulator = Simulator(top)
    simulator.add_clock(1e-8)
    simulator.add_testbench(testbench)
    simulator.run()
    return answers
