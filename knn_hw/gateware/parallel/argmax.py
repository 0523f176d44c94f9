"""The class with the most votes."""

from collections.abc import Sequence

from ..datapath import Term
from .chains import Chains
from .order import below, choose


def argmax(path: Chains, votes: Sequence[Term], *, cls_values: Sequence[int]) -> list[Term]:
    """Gives `cls` and its votes, by a knockout in which the earlier class keeps a draw."""
    field = list(zip(map(Term.constant, cls_values), votes, strict=True))
    while len(field) > 1:
        winners = []
        for (cls, most), (rival, rivals_votes) in zip(field[::2], field[1::2], strict=False):
            beaten = below(path, most, rivals_votes, "beaten")
            winners.append(
                (
                    choose(path, beaten, rival, cls, "leader"),
                    choose(path, beaten, rivals_votes, most, "most"),
                )
            )
        field = winners + field[2 * len(winners) :]
    return list(field[0])
