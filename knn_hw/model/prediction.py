"""Answers, and the vote that gives them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Prediction:
    """One entry a sample: the class (index base included), its votes and the user's label."""

    cls: np.ndarray
    votes: np.ndarray
    labels: np.ndarray

    def __len__(self) -> int:
        return len(self.cls)


def elect(slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The commonest slot in each row of samples × k, the lowest on a tie, and its count."""
    if len(slots) == 1:  # the same in a fifth of the time
        tally = np.bincount(slots[0])
        commonest = tally.argmax(0, keepdims=True)
        return commonest, tally[commonest]
    ordered = np.sort(slots, axis=1)
    position = np.arange(slots.shape[1])
    starts_run = np.ones(slots.shape, dtype=bool)
    starts_run[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    run_length = position + 1 - np.maximum.accumulate(starts_run * position, axis=1)
    winner = np.arange(len(slots)), run_length.argmax(axis=1)
    return ordered[winner], run_length[winner]


def leave_out(neighbours: np.ndarray, own_rows: np.ndarray) -> np.ndarray:
    """The neighbours of training rows, nearest first, with each row itself moved to the end."""
    order = np.argsort(neighbours == own_rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(neighbours, order, axis=1)
