"""One step of a parallel design as a component of its own."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from amaranth.hdl import Const, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..datapath import Term
from .chains import Chains

#: Arithmetic from terms to terms. It is written once, and the datapath places any registers.
Step = Callable[[Chains, Sequence[Term]], list[Term]]


class Stage(wiring.Component):
    """`step` on terms like `sources`, with ports `{takes}0`, … in and `{gives}0`, … out.

    `inputs` and `outputs` are those ports as terms, each with its range and its pipeline stage.
    A constant needs no port, and a term that repeats shares one.
    """

    def __init__(
        self, step: Step, sources: Sequence[Term], stage_delay: float, *, takes: str, gives: str
    ) -> None:
        self._path = Chains(stage_delay)
        self._fed = _ports(sources, takes)
        self.inputs = [self._fed.get(term, term) for term in sources]
        results = step(self._path, self.inputs)
        given = _ports(results, gives)
        self.outputs = [given.get(term, term) for term in results]
        for term, port in given.items():
            self._path.comb.append(port.value.eq(self._path.at(term, term.stage).value))

        flows = [(t.value, In) for t in self._fed.values()]
        flows += [(t.value, Out) for t in given.values()]
        super().__init__({port.name: flow(port.shape()) for port, flow in flows})
        for port, _ in flows:
            setattr(self, port.name, port)

    def attach(self, m: Module, name: str) -> list[Term]:
        """Add the stage to `m`, fed from its sources, and return its outputs."""
        m.submodules[name] = self
        m.d.comb += [port.value.eq(source.value) for source, port in self._fed.items()]
        return self.outputs

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        self._path.install(m)
        return m


def _ports(terms: Sequence[Term], stem: str) -> dict[Term, Term]:
    ports: dict[Term, Term] = {}
    for i, term in enumerate(terms):
        if term not in ports and not isinstance(term.value, Const):
            ports[term] = replace(term, value=Signal(term.span.shape, name=f"{stem}{i}"))
    return ports
