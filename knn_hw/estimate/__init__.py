"""Resources and speed without synthesis: a quick, rough mapping of the elaborated circuit.

It knows bits, carry chains, multipliers and memories, and nothing of any architecture.
"""

from dataclasses import asdict

from amaranth.lib import wiring

from ..devices import Device, Resources
from ..gateware.core import CorePlan
from ..hdl.elaborate import elaborate
from ..hdl.top import Top
from ..options import Options
from .blast import blast
from .cover import Estimate, cover

__all__ = ["Estimate", "describe", "estimate", "estimate_component"]


def estimate_component(component: wiring.Component, device: Device) -> Estimate:
    return cover(blast(elaborate(component, "top"), device), device)


def estimate(plan: CorePlan, device: Device) -> Resources:
    return estimate_component(plan.component(), device).resources


def describe(plan: CorePlan, options: Options) -> str:
    """One line: what the top module takes of `options.chip`, and about how fast it is there."""
    chip = options.chip
    found = estimate_component(Top(plan, options).component(), chip)
    counts = ", ".join(
        f"{count:,} {chip.label(name)}" + _share(count, getattr(chip, name))
        for name, count in asdict(found.resources).items()
    )
    if plan.arch == "combinational":
        speed = f"{1000 / found.fmax_mhz:.0f} ns"
    else:
        speed = f"{found.fmax_mhz:.0f} MHz"
    line = f"Estimate for {chip.name}: {counts}; roughly {speed}."
    if chip.lacking(found.resources):
        line += " That is over this chip: name yours with --device, for a design that fits it."
    return line


def _share(count: int, available: int) -> str:
    return f" ({count / available:.0%})" if count and available else ""
