"""The blocks that may still hold a neighbour, waiting for the row engine."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ..datapath import less
from .boxes import BoxPlan


class Candidates(wiring.Component):
    """A queue of box words that drops a block once its box is farther than `limit`.

    Only *farther*: a row at exactly the limit may win its tie. Boxes are tested on entry and
    again in every cycle at the head, since the limit falls while they wait. The queue holds a
    whole sweep, so it never pushes back.

    `block` is offered while `offered` is high and leaves on `wanted`. `exhausted` pulses as the
    sweep's final word leaves.
    """

    #: From a word's arrival at an empty queue to its offer.
    LATENCY = 5

    def __init__(self, boxes: BoxPlan) -> None:
        self.boxes = boxes
        self.lane_bits = (boxes.lanes - 1).bit_length()
        super().__init__(
            {
                "valid": In(1),
                "final": In(1),
                "word": In(boxes.word_bits),
                "distances": In(boxes.lanes * boxes.distance_width),
                "limit": In(boxes.distance_width),
                "offered": Out(1),
                "block": Out(self.lane_bits + boxes.word_bits),
                "wanted": In(1),
                "exhausted": Out(1),
            }
        )

    def _within_limit(self, distances: Value) -> Value:
        width = self.boxes.distance_width
        starts = range(0, len(distances), width)
        return Cat(~less(self.limit, distances[start : start + width]) for start in starts)

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        lanes, word_bits = self.boxes.lanes, self.boxes.word_bits
        layout = data.StructLayout(
            {"distances": len(self.distances), "word": word_bits, "final": 1}
        )
        arrived, upcoming, head = (
            Signal(layout, name=name, reset_less=True) for name in ("arrived", "upcoming", "head")
        )
        m.submodules.queue = queue = Memory(shape=layout.size, depth=1 << word_bits, init=[])
        write, read = queue.write_port(), queue.read_port()
        written, fetched = Signal(word_bits + 1), Signal(word_bits + 1)

        worth_queueing = Signal(lanes + 1)
        m.d.sync += [
            arrived.eq(Cat(self.distances, self.word, self.final)),
            worth_queueing.eq(
                Mux(self.valid, Cat(self._within_limit(self.distances), self.final), 0)
            ),
            written.eq(written + write.en),
        ]
        m.d.comb += [
            write.en.eq(worth_queueing.any()),
            write.addr.eq(written),
            write.data.eq(arrived),
        ]

        alive, first, remaining = Signal(lanes), Signal(lanes), Signal(lanes)
        read_valid, upcoming_valid, head_is_final, advance = Signal(), Signal(), Signal(), Signal()
        lane_of_first = Cat(
            Cat(first[lane] for lane in range(lanes) if lane >> bit & 1).any()
            for bit in range(self.lane_bits)
        )
        m.d.comb += [
            first.eq(Cat(alive[0], *(alive[i] & ~alive[:i].any() for i in range(1, lanes)))),
            remaining.eq(Mux(self.wanted, alive & ~first, alive)),
            advance.eq(~remaining.any()),
            self.offered.eq(alive.any()),
            self.block.eq(Cat(lane_of_first, head.word)),
            self.exhausted.eq(advance & head_is_final),
            read.addr.eq(fetched),
            read.en.eq(advance),
        ]
        with m.If(advance):
            m.d.sync += [
                read_valid.eq(fetched != written),
                upcoming_valid.eq(read_valid),
                upcoming.eq(read.data),
                head.eq(upcoming),
                head_is_final.eq(upcoming_valid & upcoming.final),
                alive.eq(Mux(upcoming_valid, self._within_limit(upcoming.distances), 0)),
            ]
            with m.If(fetched != written):
                m.d.sync += fetched.eq(fetched + 1)
        with m.Else():
            m.d.sync += alive.eq(remaining & self._within_limit(head.distances))
        return m
