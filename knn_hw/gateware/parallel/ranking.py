"""Votes from pairwise comparisons. Nothing is sorted: a row's rank is a count of comparators.

Each step takes scores, of which the earlier wins a tie, with `slots` naming their classes. It
gives the votes of each slot that occurs, in order.
"""

from collections.abc import Callable, Sequence
from functools import cache

from ..datapath import Term
from .chains import Chains
from .order import below, count, negated


def rank_all_pairs(
    path: Chains, scores: Sequence[Term], *, slots: Sequence[int], k: int
) -> list[Term]:
    """A row votes if fewer than k rows are nearer."""
    nearer = _comparators(path, scores)
    rows = range(len(scores))
    ranks = [count(path, [nearer(j, i) for j in rows if j != i], "rank") for i in rows]
    voting = [below(path, rank, Term.constant(k), "voting") for rank in ranks]
    return [
        count(path, [voting[i] for i in rows if slots[i] == slot], "votes")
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
    nearer = _comparators(path, scores)
    votes = []
    for slot in sorted(set(slots)):
        own = [i for i, other in enumerate(slots) if other == slot]
        others = [i for i, other in enumerate(slots) if other != slot]
        rivals = [count(path, [nearer(j, i) for j in others], "rivals") for i in own]
        reached = []
        for t in range(1, min(k, len(own)) + 1):
            close = [below(path, n, Term.constant(k - t + 1), "close") for n in rivals]
            reached.append(below(path, Term.constant(t - 1), count(path, close), "reached"))
        votes.append(count(path, reached, "votes"))
    return votes


def _comparators(path: Chains, scores: Sequence[Term]) -> Callable[[int, int], Term]:
    """`nearer(i, j)`: whether row i ranks before row j. One comparator serves both ways round."""

    @cache
    def nearer(i: int, j: int) -> Term:
        if i < j:
            return negated(path, nearer(j, i))
        return below(path, scores[i], scores[j], "nearer")

    return nearer
