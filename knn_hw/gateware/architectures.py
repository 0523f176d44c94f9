"""From options to an architecture."""

from ..fixed.reference import FixedModel
from ..limits import MAX_HARDWARE_CLASSES, MAX_PORT_BITS, require_at_most
from ..options import PARALLEL_ARCHITECTURES, Options
from .core import CorePlan, port_widths
from .indexed.plan import IndexedPlan
from .scan import ScanPlan


def plan_core(fixed: FixedModel, options: Options) -> CorePlan:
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
    if options.arch in PARALLEL_ARCHITECTURES:
        from .parallel import plan_parallel

        return plan_parallel(fixed, options, options.arch)
    if options.arch == "indexed":
        return IndexedPlan(fixed, options)
    return ScanPlan(fixed, options)
