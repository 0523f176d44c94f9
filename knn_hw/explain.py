"""Why a sample got its answer: the neighbours, and their votes."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from tabulate import tabulate

from .fixed.reference import FixedModel
from .model.model import Model


@dataclass(frozen=True)
class Neighbour:
    row: int  # in the training set, from 0
    distance: float  # d² for the Euclidean metric, between scaled values where there is a scaler
    label: str


@dataclass(frozen=True)
class Explanation:
    """`print` shows it as a table."""

    neighbours: list[Neighbour]  # nearest first
    tally: dict[str, int]  # votes by label, the winner first
    cls: int
    votes: int
    label: str
    squared: bool

    def __str__(self) -> str:
        table = tabulate(
            [(n.row, f"{n.distance:.10g}", n.label) for n in self.neighbours],
            ("row", "d²" if self.squared else "d", "label"),
            "plain",
            disable_numparse=True,
            colalign=("right", "right", "left"),
        )
        tally = ", ".join(f"{label} {votes}" for label, votes in self.tally.items())
        tied = list(self.tally.values()).count(self.votes) > 1
        return (
            f"{table}\nTally: {tally}. {self.label} wins{', as the lowest class in the tie' * tied}"
            f": cls {self.cls}, votes {self.votes}."
        )


def explain(reference: Model | FixedModel, samples: Any) -> list[Explanation]:
    """One explanation a sample, in the arithmetic of the float or of the fixed reference."""
    if isinstance(reference, Model):
        model, unit = reference, 1.0
        distances, rows = model.nearest(samples)
    else:
        model = reference.model
        unit = reference.unit**2 if model.metric.squared else reference.unit
        distances, rows = reference.search.nearest(reference.encode(samples), model.voters)

    names, explanations = model.classes.names, []
    for near, found in zip(rows, distances.tolist(), strict=True):
        slots = model.classes.row_slots[near].tolist()
        neighbours = [
            Neighbour(row, distance * unit, names[slot])
            for row, distance, slot in zip(near.tolist(), found, slots, strict=True)
        ]
        ranked = Counter(sorted(slots)).most_common()
        winner, votes = ranked[0]
        tally = {names[slot]: count for slot, count in ranked}
        cls = int(model.cls_values[winner])
        explanations.append(
            Explanation(neighbours, tally, cls, votes, names[winner], model.metric.squared)
        )
    return explanations
