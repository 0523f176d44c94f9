"""Votes from pairwise comparisons. Nothing is sorted: a row's rank is a count of comparators.

Each step takes scores, of which the earlier wins a tie, with `slots` naming their classes. It
gives the votes of each slot that occurs, in order.
"""

from collections.abc import Callable, Sequence
from functools import cache

from ..datapath import Term
from .chains import Chains
from .order import below, count


def rank_all_pairs(
    path: Chains, scores: Sequence[Term], *, slots: Sequence[int], k: int
) -> list[Term]:
    """A row votes if fewer than k rows are nearer."""
    nearer = _nearer_counter(path, scores)
    rows = range(len(scores))
    ranks = [nearer(i, rows, "rank") for i in rows]
    voting = [below(path, rank, Term.constant(k), "voting") for rank in ranks]
    return [
        count(path, "votes", [voting[i] for i in rows if slots[i] == slot])
        for slot in sorted(set(slots))
    ]


def rank_across_classes(
    path: Chains, scores: Sequence[Term], *, slots: Sequence[int], k: int
) -> list[Term]:
    """The same votes, with no comparator between two rows of one class.

    A class has t votes or more if its t-th nearest row has at most k − t rivals, which are the
    nearer rows of other classes. A nearer row never has more rivals than a farther one, so that
    holds just when any t rows of the class have so few.
    """
    nearer = _nearer_counter(path, scores)
    votes = []
    for slot in sorted(set(slots)):
        own = [i for i, other in enumerate(slots) if other == slot]
        others = [i for i, other in enumerate(slots) if other != slot]
        rivals = [nearer(i, others, "rivals") for i in own]
        reached = []
        for t in range(1, min(k, len(own)) + 1):
            close = [below(path, n, Term.constant(k - t + 1), "close") for n in rivals]
            reached.append(
                below(path, Term.constant(t - 1), count(path, "count", close), "reached")
            )
        votes.append(count(path, "votes", reached))
    return votes


def _nearer_counter(
    path: Chains, scores: Sequence[Term]
) -> Callable[[int, Sequence[int], str], Term]:
    """Counts the rows `among` that rank before `row`. Each pair has one comparator, for both."""

    @cache
    def overtakes(later: int, earlier: int) -> Term:
        return below(path, scores[later], scores[earlier], "overtakes")

    def nearer(row: int, among: Sequence[int], name: str) -> Term:
        passing = [overtakes(other, row) for other in among if other > row]
        passed = [overtakes(row, other) for other in among if other < row]
        return count(path, name, high=passing, low=passed)

    return nearer
