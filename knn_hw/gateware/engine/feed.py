"""Holding a sample, and presenting its features to the lanes phase by phase."""

from amaranth.hdl import Signal, Value

from ..core import feature_code
from ..datapath import Datapath, Span, Term
from .kernel import Kernel


def prescaled(
    path: Datapath, kernel: Kernel, u: Value, *, far: bool
) -> tuple[list[list[Term]], int]:
    """What each slot holds in each phase, and how many cycles after `u` that is ready.

    Before arithmetic, or `far` from the handshake, `u` first goes into a register.
    """
    slots = []
    for slot, features in enumerate(kernel.slots):
        codes = (Term.of(feature_code(kernel.fixed.format, u, f.column)) for f in features)
        terms = [
            kernel.prescale(path, feature, path.at(code, int(far or kernel.prescales)))
            for feature, code in zip(features, codes, strict=True)
        ]
        slots.append(terms + [kernel.filler(slot)] * (kernel.fold - len(terms)))
    stage = max(term.stage for terms in slots for term in terms)
    return [[path.at(term, stage) for term in terms] for terms in slots], stage


def hold_registers(slots: list[list[Term]]) -> list[list[Term]]:
    """A ring of registers for each slot; the lanes see the first of each."""
    rings = []
    for slot, terms in enumerate(slots):
        span = Span.union(term.span for term in terms)
        names = (f"held{slot}_{phase}" for phase in range(len(terms)))
        rings.append([Term(Signal(span.shape, name=n, reset_less=True), span) for n in names])
    return rings


def conditioned(path: Datapath, kernel: Kernel, rings: list[list[Term]]) -> list[Term]:
    return [kernel.condition(path, slot, ring[0]) for slot, ring in enumerate(rings)]
