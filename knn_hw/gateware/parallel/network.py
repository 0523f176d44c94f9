"""A network of compare-exchange steps that brings the k smallest of n values together."""

from typing import NamedTuple


class Exchange(NamedTuple):
    """Wire `low` takes the smaller value and wire `high` the larger, each only if it is used."""

    low: int
    high: int
    keeps_low: bool
    keeps_high: bool


def selection_network(n: int, k: int) -> tuple[list[Exchange], list[int]]:
    """The exchanges, and the wires that then hold the k smallest values, in no set order.

    Values meet in pairs. The loser of a pair is among the k smallest only if its winner is too,
    so k winners and k/2 losers are selected and merged: about `n · log2(k + 1)` exchanges.
    """
    pairs: list[tuple[int, int]] = []

    def merge(a: list[int], b: list[int], paired: bool) -> list[int]:
        """Batcher's odd-even merge. With `paired`, `a[i] ≤ b[i]` is known already."""
        if not a or not b:
            return a + b
        if len(a) == len(b) == 1:
            if not paired:
                pairs.append((a[0], b[0]))
            return a + b
        evens, odds = merge(a[::2], b[::2], paired), merge(a[1::2], b[1::2], paired)
        middle = list(zip(odds, evens[1:], strict=False))
        pairs.extend(middle)
        rest = odds[len(middle) :] + evens[len(middle) + 1 :]
        return [evens[0], *(wire for pair in middle for wire in pair), *rest]

    def smallest(wires: list[int], k: int, in_order: bool) -> list[int]:
        if len(wires) <= (1 if in_order else k) or k == 0:
            return wires[:k]
        pairs.extend(zip(wires[::2], wires[1::2], strict=False))
        winners, losers = smallest(wires[::2], k, True), smallest(wires[1::2], k // 2, True)
        if in_order:
            return merge(winners, losers, paired=True)[:k]
        # One layer is enough for a set: the i-th best loser can only displace the i-th last winner.
        pairs.extend((winners[k - 1 - i], w) for i, w in enumerate(losers) if k - i <= len(winners))
        return winners + losers[: k - len(winners)]

    selected = smallest(list(range(n)), k, in_order=False)
    used, exchanges = set(selected), []
    for low, high in reversed(pairs):
        if low in used or high in used:
            exchanges.append(Exchange(low, high, low in used, high in used))
            used |= {low, high}
    return exchanges[::-1], selected
