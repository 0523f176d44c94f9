"""Joining the lanes' sorted lists into the k nearest of all."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..datapath import less


def merge_cycles(lanes: int, voters: int) -> int:
    """From `load` to the last neighbour. The next `load` may come one cycle after that."""
    return (lanes - 1).bit_length() + 2 * voters - 1


@dataclass(frozen=True, eq=False)
class _Node:
    head: Value  # slot, key, and a top bit that marks no entry
    full: Signal


class Merge(wiring.Component):
    """Copies the lists on `load`, then gives the nearest `voters` slots, one every two cycles.

    The lanes are free for the next sample meanwhile. Each node of a tournament tree holds the
    least entry of its subtree and refills in the cycle after its parent takes that. Of equal
    keys, the one from the lower lane wins.

    `lists[lane][rank]` is an entry of a `NearestList`, with its `unfilled` bit on top.
    """

    def __init__(
        self, lanes: int, depth: int, key_width: int, slot_width: int, voters: int
    ) -> None:
        self.voters = voters
        names = [[f"lane{lane}_place{rank}" for rank in range(depth)] for lane in range(lanes)]
        super().__init__(
            {name: In(slot_width + key_width + 1) for lane in names for name in lane}
            | {"load": In(1), "valid": Out(1), "last": Out(1), "slot": Out(slot_width)}
        )
        self.lists: list[list[Signal]] = [[getattr(self, name) for name in lane] for lane in names]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        root = self._subtree(m, range(len(self.lists)), taken=Cat(1))
        remaining = Signal(range(self.voters + 1))
        m.d.comb += [
            self.valid.eq(root.full & remaining.any()),
            self.last.eq(remaining == 1),
            self.slot.eq(root.head),
        ]
        with m.If(self.load):
            m.d.sync += remaining.eq(self.voters)
        with m.Elif(self.valid):
            m.d.sync += remaining.eq(remaining - 1)
        return m

    def _subtree(self, m: Module, lanes: Sequence[int], taken: Value) -> _Node:
        """`taken` says that the parent takes this node's head, if it holds one."""
        if len(lanes) == 1:
            return self._leaf(m, lanes[0], taken)
        name = f"lanes{lanes[0]}to{lanes[-1]}"
        head = Signal.like(self.lists[0][0], name=f"{name}_head", reset_less=True)
        full, refills, upper_wins = (
            Signal(name=f"{name}_{n}") for n in ("full", "refills", "upper_wins")
        )
        half = len(lanes) // 2
        lower = self._subtree(m, lanes[:half], refills & ~upper_wins)
        upper = self._subtree(m, lanes[half:], refills & upper_wins)
        m.d.comb += [
            refills.eq(~full & lower.full & upper.full),
            upper_wins.eq(less(upper.head[len(self.slot) :], lower.head[len(self.slot) :])),
        ]
        with m.If(~full):
            m.d.sync += head.eq(Mux(upper_wins, upper.head, lower.head))
        m.d.sync += full.eq(~self.load & Mux(full, ~taken, refills))
        return _Node(head, full)

    def _leaf(self, m: Module, lane: int, taken: Value) -> _Node:
        places = self.lists[lane]
        copies = [
            Signal.like(place, name=f"{place.name}_copy", reset_less=True) for place in places
        ]
        full = Signal(name=f"lane{lane}_full")
        m.d.sync += full.eq(self.load | ~full | ~taken)
        with m.If(self.load):
            m.d.sync += [copy.eq(place) for copy, place in zip(copies, places, strict=True)]
        with m.Elif(~full):
            m.d.sync += [copy.eq(above) for copy, above in pairwise(copies)]
            m.d.sync += copies[-1][-1].eq(1)
        return _Node(copies[0], full)
