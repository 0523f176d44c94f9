"""The running top-k of one lane."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..datapath import less


class NearestList(wiring.Component):
    """Keeps the `depth` lowest keys of a sample in order; of equal keys, the earlier comes first.

    An entry is a class slot in its low `slot_width` bits and a key above. One may arrive in
    every cycle: all places compare with it at once, and those it beats shift up.

    `last` ends a sample, with or after its last entry. In the next cycle, in which the next
    sample may already begin, `places` holds the result and `unfilled` marks its empty places.
    `vacant` marks the empty places of the sample under way.
    """

    def __init__(self, depth: int, key_width: int, slot_width: int) -> None:
        self.slot_width = slot_width
        width = slot_width + key_width
        everywhere = (1 << depth) - 1
        places = {f"place{rank}": Out(width) for rank in range(depth)}
        super().__init__(
            {
                "valid": In(1),
                "last": In(1),
                "entry": In(width),
                "vacant": Out(depth, init=everywhere),
                "unfilled": Out(depth, init=everywhere),
                **places,
            }
        )
        self.places: list[Signal] = [getattr(self, name) for name in places]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        kept = [
            Signal.like(place, name=f"kept{rank}", reset_less=True)
            for rank, place in enumerate(self.places)
        ]
        beaten = [Signal(name=f"beaten{rank}") for rank in range(len(kept))]
        for rank, place in enumerate(kept):
            # Validity and vacancy ride in the carry chain, whose end is then the clock enable.
            challenger = Cat(self.entry[self.slot_width :], Const(0, 1), ~self.valid)
            holder = Cat(place[self.slot_width :], self.vacant[rank], Const(0, 1))
            m.d.comb += [beaten[rank].eq(less(challenger, holder)), self.places[rank].eq(place)]
            with m.If(beaten[rank]):
                m.d.sync += place.eq(
                    Mux(beaten[rank - 1], kept[rank - 1], self.entry) if rank else self.entry
                )

        vacant_next = Mux(self.valid, self.vacant.shift_left(1), self.vacant)
        m.d.sync += self.unfilled.eq(vacant_next)
        m.d.sync += self.vacant.eq(Mux(self.last, self.vacant.init, vacant_next))
        return m
