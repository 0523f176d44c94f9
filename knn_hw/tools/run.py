"""What a simulation gives back, whichever simulator ran it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Run:
    """One entry a sample. Cycles count clock edges from the first one after reset, which is 0."""

    cls: np.ndarray
    votes: np.ndarray
    asked: np.ndarray  # the cycle at which the sample was taken
    answered: np.ndarray  # the cycle at which its answer was taken

    @property
    def latencies(self) -> np.ndarray:
        return self.answered - self.asked

    @property
    def cycles_per_sample(self) -> float:
        """The mean distance between answers."""
        return float(np.diff(self.answered).mean())
