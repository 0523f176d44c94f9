"""Emitters of the three hardware description languages."""

from typing import Any

from ..gateware.core import CorePlan, port_widths
from ..options import Options
from .verilog import to_verilog


def emit_hdl(target: str, plan: CorePlan, options: Options) -> dict[str, str]:
    return {f"verilog/{options.name}.v": to_verilog(plan.component(), options.name)}


def emit_project(plan: CorePlan, options: Options, targets: Any) -> dict[str, str]:
    return {}


def top_ports(plan: CorePlan, options: Options) -> list[dict[str, Any]]:
    widths = port_widths(plan.fixed)
    ports = ["u", "cls", "votes"]
    if plan.arch != "combinational":
        ports = ["clk", "rst", "u", "u_valid", "u_ready", "cls", "votes", "out_valid", "out_ready"]
    outputs = ("u_ready", "cls", "votes", "out_valid")
    return [
        {"name": n, "direction": "out" if n in outputs else "in", "width": widths.get(n, 1)}
        for n in ports
    ]
