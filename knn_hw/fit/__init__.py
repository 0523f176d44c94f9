"""The fastest design that fits a device, or what would make one fit."""

from ..errors import InputError
from ..fixed.reference import FixedModel
from ..gateware.core import CorePlan
from ..options import Options
from .advice import remedies
from .candidate import Candidate
from .search import Search

__all__ = ["Candidate", "Search", "fit_core", "remedies"]


def fit_core(fixed: FixedModel, options: Options) -> CorePlan:
    """The fastest design for `options.chip`, among those that the other options leave open."""
    best = Search(fixed, options).best()
    if not best.fits:
        raise InputError(
            f"in {fixed.format} even the smallest such design does not fit {options.chip.name}: "
            f"{options.chip.shortage(best.needs)}. {remedies(fixed, options)}"
        )
    return best.plan
