"""Running a core in Amaranth's own simulator."""

from contextlib import nullcontext
from os import PathLike, fspath
from typing import Any

import numpy as np
from amaranth.sim import Simulator

from ..errors import BuildError
from ..gateware.core import ClockedCore, CorePlan
from ..progress import progress
from .run import Run

_CLOCK_PERIOD = 1e-8


def simulate(
    plan: CorePlan, codes: np.ndarray, *, waveform: str | PathLike[str] | None = None
) -> Run:
    """Classify encoded samples back to back; `waveform` names a VCD file to write."""
    core = plan.component()
    words = [plan.fixed.format.pack(code) for code in codes]
    answers: list[tuple[int, int, int]] = []
    asked: list[int] = []

    async def settle_each(ctx: Any) -> None:
        for word in words:
            ctx.set(core.u, word)
            asked.append(0)
            answers.append((ctx.get(core.cls), ctx.get(core.votes), 0))
            bar.update()
            await ctx.delay(_CLOCK_PERIOD)

    async def stream_through(ctx: Any) -> None:
        ctx.set(core.out_ready, 1)
        deadline = (len(words) + 1) * (plan.timing.latency + plan.timing.interval)
        for cycle in range(deadline):
            if len(answers) == len(words):
                return
            offered = len(asked) < len(words)
            ctx.set(core.u_valid, offered)
            if offered:
                ctx.set(core.u, words[len(asked)])
            *_, ready, valid, cls, votes = await ctx.tick().sample(
                core.u_ready, core.out_valid, core.cls, core.votes
            )
            if offered and ready:
                asked.append(cycle)
            if valid:
                answers.append((cls, votes, cycle))
                bar.update()
        raise BuildError(f"the core gave {len(answers)} of {len(words)} answers, then stalled")

    simulator = Simulator(core)
    if isinstance(core, ClockedCore):
        simulator.add_clock(_CLOCK_PERIOD)
        simulator.add_testbench(stream_through)
    else:
        simulator.add_testbench(settle_each)
    recording = nullcontext() if waveform is None else simulator.write_vcd(fspath(waveform))
    with progress(None, "simulating", len(words)) as bar, recording:
        simulator.run()
    cls, votes, answered = np.array(answers, dtype=np.int64).reshape(-1, 3).T
    return Run(cls, votes, np.array(asked, dtype=np.int64), answered)
