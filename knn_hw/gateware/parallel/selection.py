"""Votes from a selection network, which grows with N where pairwise ranking grows with N²."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from amaranth.hdl import Array, Cat, Const, Value

from ..datapath import Span, Term, less
from .chains import Chains
from .network import selection_network
from .order import below, choose, count


class _Candidate(NamedTuple):
    """`run` numbers the stretches of adjacent rows of one class. It names the class and breaks
    ties: within a run it does not matter which row wins."""

    score: Term
    run: Term


def select_and_count(
    path: Chains, scores: Sequence[Term], *, slots: Sequence[int], k: int
) -> list[Term]:
    """Takes and gives what the steps of `ranking` do."""
    runs = [(slot, len(list(rows))) for slot, rows in groupby(slots)]
    numbers = [Term.constant(run) for run in range(len(runs))]
    row_runs = [number for number, (_, n) in zip(numbers, runs, strict=True) for _ in range(n)]
    wires = list(map(_Candidate, scores, row_runs))

    exchanges, selected = selection_network(len(wires), k)
    for low, high, keeps_low, keeps_high in exchanges:
        a, b, swap = _compare(path, wires[low], wires[high])
        if keeps_low:
            wires[low] = _choose(path, swap, b, a, "near")
        if keeps_high:
            wires[high] = _choose(path, swap, a, b, "far")

    run_slots = [slot for slot, _ in runs]
    voters = [_slot_of(path, wires[wire].run, run_slots) for wire in selected]
    return [
        count(path, "votes", [_equals(path, voter, slot) for voter in voters])
        for slot in sorted(set(slots))
    ]


def _compare(path: Chains, a: _Candidate, b: _Candidate) -> tuple[_Candidate, _Candidate, Term]:
    """The two candidates, in either order, and whether the second ranks before the first."""
    # An exchange is kept within one stage: a register in its middle would double its flip-flops.
    stage = path.settled(*a, *b)
    if _runs(a)[-1] > _runs(b)[0]:
        a, b = b, a
    a, b = (_Candidate(*(path.at(term, stage) for term in c)) for c in (a, b))
    if _runs(a)[-1] <= _runs(b)[0]:
        return a, b, below(path, b.score, a.score, "swap")
    score, run = (Span.union([x.span, y.span]) for x, y in zip(a, b, strict=True))

    def key(candidate: _Candidate) -> Value:
        run_bits = Cat(candidate.run.at_shift(run.shift), Const(0, run.width))[: run.width]
        joined = Cat(run_bits, candidate.score.at_shift(score.shift))
        return joined.as_signed() if candidate.score.span.signed else joined

    def build(*terms: Term) -> Value:
        return less(key(_Candidate(*terms[2:])), key(_Candidate(*terms[:2])))

    return a, b, path.operate("swap", Span(0, 1), build, *a, *b)


def _runs(candidate: _Candidate) -> range:
    span = candidate.run.span.at_shift(0)
    return range(span.lo, span.hi + 1)


def _choose(path: Chains, flag: Term, yes: _Candidate, no: _Candidate, name: str) -> _Candidate:
    return _Candidate(
        choose(path, flag, yes.score, no.score, name),
        choose(path, flag, yes.run, no.run, f"{name}_run"),
    )


def _slot_of(path: Chains, run: Term, run_slots: Sequence[int]) -> Term:
    last = len(run_slots) - 1
    slots = [run_slots[min(i << run.span.shift, last)] for i in range(1 << run.span.width)]
    possible = slots[run.span.lo : run.span.hi + 1]
    span = Span(min(possible), max(possible))
    table = Array(Const(min(slot, span.hi), span.shape) for slot in slots)
    return path.operate("slot", span, lambda run: table[run.value].as_value(), run)


def _equals(path: Chains, term: Term, number: int) -> Term:
    def build(term: Term) -> Value:
        return term.value == number

    lo, hi = term.span.lo, term.span.hi
    span = Span(int(lo == number == hi), int(lo <= number <= hi))
    return path.operate("member", span, build, term, delay=0.0)
