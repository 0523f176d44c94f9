"""An upper bound on the k-th neighbour's distance, from the lanes' lists as they stand.

Lanes are dealt into g = min(lanes, k) groups. Each group has a lane with ⌈k/g⌉ rows within that
group's least score at that rank, so at least k rows lie within the largest of those scores.
With one lane this is the k-th best itself.
"""

from collections.abc import Sequence

from amaranth.hdl import Mux, Value

from ..datapath import Datapath, Span, Term


def limit_rank(lanes: int, voters: int) -> int:
    """The rank, from 0, at which each lane's list is watched."""
    return -(-voters // min(lanes, voters)) - 1


def lane_groups(lanes: int, voters: int) -> list[slice]:
    groups = min(lanes, voters)
    return [slice(group, None, groups) for group in range(groups)]


def limit(path: Datapath, watched: Sequence[Value], voters: int, shift: int, width: int) -> Term:
    """The bound over `2^shift`, saturated at `width` bits, as it also is while a rank is vacant."""
    span = Span(0, (1 << width) - 1)

    def coarse(entry: Term) -> Value:
        score, vacant = entry.value[:-1].shift_right(shift), entry.value[-1]
        return Mux(vacant | score[width:].any(), span.hi, score[:width])

    scores = [path.operate("kth", span, coarse, Term.of(entry)) for entry in watched]
    least = [path.reduce(scores[group], path.smaller) for group in lane_groups(len(scores), voters)]
    return path.reduce(least, path.larger)
