"""From options to an architecture, and what `auto` picks."""

from collections.abc import Callable
from functools import partial

from ..fixed.reference import FixedModel
from ..limits import MAX_HARDWARE_CLASSES, MAX_PORT_BITS, require_at_most
from ..options import Options
from .core import CorePlan, port_widths
from .indexed.plan import IndexedPlan
from .parallel import plan_parallel, rough_lut4
from .scan import ScanPlan

# A pipeline this small costs little more than a scan, and answers every clock.
_MOST_PIPELINED_LUT4 = 3000
# The index roughly doubles the logic, so it has to pay for more than a second lane would.
_LEAST_INDEX_GAIN = 3
_LEAST_INDEXED_ROWS = 512
_MOST_INDEXED_FEATURES = 48


def plan_core(fixed: FixedModel, options: Options) -> CorePlan:
    """The design that `options` ask for. Whether it fits a chip is not looked at here."""
    require_at_most(
        port_widths(fixed)["u"],
        MAX_PORT_BITS,
        "bits in a sample",
        "use fewer features or a narrower --format",
    )
    require_at_most(
        len(fixed.model.classes),
        MAX_HARDWARE_CLASSES,
        "classes in hardware",
        "merge some, or generate software targets only",
    )
    return _PLANNERS[options.arch](fixed, options)


def index_may_pay(fixed: FixedModel, options: Options) -> bool:
    """A sampling period has to cover the worst case, which an index only lengthens."""
    return (
        fixed.model.n_rows >= _LEAST_INDEXED_ROWS
        and fixed.model.n_features <= _MOST_INDEXED_FEATURES
        and options.sample_time <= 0
    )


def _plan_auto(fixed: FixedModel, options: Options) -> CorePlan:
    sized_by_user = options.lanes or options.fold
    if options.datapath or (not sized_by_user and rough_lut4(fixed) <= _MOST_PIPELINED_LUT4):
        return plan_parallel(fixed, options, "pipelined")
    scan = ScanPlan(fixed, options)
    if index_may_pay(fixed, options):
        indexed = IndexedPlan(fixed, options)
        if indexed.timing.mean_interval * _LEAST_INDEX_GAIN <= scan.interval:
            return indexed
    return scan


_PLANNERS: dict[str, Callable[[FixedModel, Options], CorePlan]] = {
    "auto": _plan_auto,
    "combinational": partial(plan_parallel, arch="combinational"),
    "pipelined": partial(plan_parallel, arch="pipelined"),
    "scan": ScanPlan,
    "indexed": IndexedPlan,
}
