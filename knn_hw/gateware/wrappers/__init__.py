"""Other interfaces around a core: three buses, and a fixed sampling time."""

from collections.abc import Callable

from ...errors import InputError
from ...options import Options
from ..core import CorePlan
from .axil import AxiLite
from .axis import AxiStream
from .base import Wrapper
from .sampled import Sampled
from .wishbone import Wishbone

_BUSES: dict[str, Callable[[CorePlan], Wrapper]] = {
    "axis": AxiStream,
    "axil": AxiLite,
    "wishbone": Wishbone,
}


def plan_wrapper(plan: CorePlan, options: Options) -> Wrapper | None:
    """The wrapper that `options` ask for, or None where the core itself is the top module."""
    if options.sample_time > 0:
        if options.bus is not None:
            raise InputError(
                "on a bus the master decides when to sample: drop --bus or --sample-time"
            )
        if options.clock_mhz is None:
            raise InputError("hardware counts --sample-time in clock cycles: add --clock-mhz")
        return Sampled(plan, options.sample_time, options.clock_mhz)
    if options.bus is None:
        return None
    if plan.arch == "combinational":
        raise InputError("a bus needs a clocked design: use --arch pipelined, or drop --bus")
    return _BUSES[options.bus](plan)
