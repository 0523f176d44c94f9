"""The fastest design that fits a device, or what would make one fit."""

from ..errors import InputError
from ..fixed.reference import FixedModel
from ..gateware.core import CorePlan
from ..options import Options
from .advice import advice_for_folder, remedies
from .candidate import Candidate
from .search import Search

__all__ = ["Candidate", "Search", "advice_for_folder", "fit_core", "remedies"]


def fit_core(fixed: FixedModel, options: Options) -> CorePlan:
    """The fastest design for `options.chip`, among those that the other options leave open."""
    best = Search(fixed, options).best()
    if not best.fits:
        raise InputError(
            f"no such design in {fixed.format} fits {options.chip.name}: at the least "
            f"{options.chip.shortage(best.needs)}. {remedies(fixed, options)}"
        )
    return best.plan
