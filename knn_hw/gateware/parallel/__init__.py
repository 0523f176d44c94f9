"""The fully parallel designs: every row is measured at once, with or without registers."""

from .plan import ParallelPlan, plan_parallel
from .size import rough_lut4

__all__ = ["ParallelPlan", "plan_parallel", "rough_lut4"]
