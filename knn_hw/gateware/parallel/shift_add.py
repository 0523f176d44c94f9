"""Scores with no multiplier. A score orders the rows as their distances do, and is narrower."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..datapath import Span, Term
from ..multiply import times_constant
from .adder_graph import AdderGraph
from .chains import Chains
from .linear import LinearScores


class EuclideanScores:
    """`LinearScores` as one adder graph. Takes the features; gives the scores in tie order."""

    def __init__(self, linear: LinearScores) -> None:
        self.linear = linear

    @cached_property
    def graph(self) -> AdderGraph:
        return AdderGraph(self.linear.matrix)

    def __call__(self, path: Chains, features: Sequence[Term]) -> list[Term]:
        linear, graph = self.linear, self.graph
        entries = [
            times_constant(path, feature, factor) if factor else Term.constant(0)
            for feature, factor in zip(features, linear.factors, strict=True)
        ]
        sums = _Sums(path, [entry.span for entry in entries])
        nodes = [_Sum(entry, {j: 1}) for j, entry in enumerate(entries)]
        for adder in graph.adders:
            high = nodes[adder.high].times(adder.sign, adder.shift)
            nodes.append(sums.join(nodes[adder.low], high, "shared"))

        scores: dict[tuple[int, ...], Term] = {}
        keys = [(c, *row) for c, row in zip(linear.constants, linear.matrix, strict=True)]
        for key, addends in zip(keys, graph.rows, strict=True):
            if key not in scores:
                parts = [nodes[node].times(sign, shift) for shift, node, sign in addends]
                total = sums.total(parts, constant=key[0])
                scores[key] = _without_low_bits(path, total, linear.stretch.bit_length() - 1)
        return [scores[keys[row]] for row in linear.tie_order]


@dataclass(frozen=True)
class _Sum:
    """`sign · term`, which equals `constant + Σ weights[j] · entry j`."""

    term: Term
    weights: dict[int, int]
    constant: int = 0
    sign: int = 1

    def times(self, sign: int, shift: int = 0) -> "_Sum":
        weights = {j: sign * (weight << shift) for j, weight in self.weights.items()}
        return _Sum(self.term << shift, weights, sign * (self.constant << shift), sign * self.sign)


class _Sums:
    """Adders sized by their weights: 8x − x is narrower than two unrelated operands would be."""

    def __init__(self, path: Chains, entries: Sequence[Span]) -> None:
        self.path = path
        self.ends = [(span.lo << span.shift, span.hi << span.shift) for span in entries]

    def join(self, a: _Sum, b: _Sum, name: str) -> _Sum:
        if a.sign < b.sign:
            a, b = b, a
        weights = {j: a.weights.get(j, 0) + b.weights.get(j, 0) for j in a.weights | b.weights}
        constant = a.constant + b.constant
        lo = hi = a.sign * constant
        for j, weight in weights.items():
            least, most = sorted(a.sign * weight * end for end in self.ends[j])
            lo, hi = lo + least, hi + most
        shift = Span.union([a.term.span, b.term.span]).shift
        combine = self.path.add if a.sign == b.sign else self.path.subtract
        term = combine(a.term, b.term, name, Span(lo >> shift, hi >> shift, shift))
        return _Sum(term, weights, constant, a.sign)

    def total(self, parts: list[_Sum], constant: int) -> Term:
        """A tree of neighbours in weight, since an adder is as wide as its operands' overlap."""
        if constant:
            parts = [_Sum(Term.constant(constant), {}, constant), *parts]
        if all(part.sign < 0 for part in parts):
            parts = [_Sum(Term.constant(0), {}), *parts]
        while len(parts) > 1:
            parts.sort(key=lambda part: part.term.span.shift)
            pairs = zip(parts[::2], parts[1::2], strict=False)
            parts = [self.join(a, b, "sum") for a, b in pairs] + parts[len(parts) & ~1 :]
        return parts[0].term


def _without_low_bits(path: Chains, score: Term, bits: int) -> Term:
    """Scores that differ by at least `2^bits` keep their order without those bits."""
    cut = bits - score.span.shift
    if cut <= 0:
        return score
    span = Span(score.span.lo >> cut, score.span.hi >> cut, bits)
    return path.operate("trimmed", span, lambda t: t.value.shift_right(cut), score, delay=0.0)


class ManhattanScores:
    """`|u − x| = 2·max(u, x) − x − u`, of which `−u` is the same for every row.

    So is whatever part of `u` lies beyond a column's values, and that is clamped away first.
    """

    def __init__(self, rows: Sequence[Sequence[int]], gains: Sequence[int]) -> None:
        self.rows, self.gains = rows, gains

    def __call__(self, path: Chains, features: Sequence[Term]) -> list[Term]:
        parts: list[list[Term]] = [[] for _ in self.rows]
        offsets = [0] * len(self.rows)
        columns = zip(*self.rows, strict=True)
        for feature, gain, column in zip(features, self.gains, columns, strict=True):
            least, most = min(column), max(column)
            if least == most:
                continue
            inside = path.smaller(feature, Term.constant(most), "capped")
            inside = path.larger(inside, Term.constant(least), "clamped")
            scaled = times_constant(path, path.subtract(inside, Term.constant(least)), gain)
            points = [gain * (code - least) for code in column]
            tops = {p: path.larger(scaled, Term.constant(p)) << 1 for p in dict.fromkeys(points)}
            for row, point in enumerate(points):
                parts[row].append(tops[point])
                offsets[row] += point
        return [
            path.total([*terms, Term.constant(max(offsets) - offset)])
            for terms, offset in zip(parts, offsets, strict=True)
        ]
