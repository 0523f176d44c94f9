"""Rows from block RAM, through the lanes and their lists, to the vote.

word ─▶ ROM ──┬─▶ lane ─▶ list ─┐
              ├─▶ lane ─▶ list ─┼─▶ merge ─▶ vote ─▶ cls, votes
u ─▶ hold ────┘        …        ┘
"""

from typing import Any

import numpy as np
from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..control import delayed, wrapping_count
from ..core import port_widths
from ..datapath import Datapath, Term
from ..rom import Column, Rom
from ..vote import Vote, cls_of_slot, slot_width
from .feed import conditioned, hold_registers, prescaled
from .lane import Lane
from .merge import Merge
from .nearest import NearestList
from .plan import NO_ROW, EnginePlan


class RowEngine(wiring.Component):
    """Scores the words that it is told to, against one sample at a time, and never stalls.

    `load` takes `u`; the first step may come `1 + plan.feed.prescale_latency` cycles later, and
    `loaded` is high in the cycle before that. A word takes `plan.fold` consecutive cycles of
    `step`, and `word_ends` marks the last of them. `last`, with or after the last step, ends the
    sample; `done` then pulses with the answer.

    With `watch_rank`, `watched[lane]` is the score at that rank of the lane's list so far,
    under a top bit that is set while the rank is vacant or beyond the list.
    """

    def __init__(self, plan: EnginePlan, watch_rank: int | None = None) -> None:
        self.plan = plan
        self.watch_rank = watch_rank
        widths = port_widths(plan.fixed)
        watched = [] if watch_rank is None else [f"watched{lane}" for lane in range(plan.lanes)]
        super().__init__(
            {
                "u": In(widths["u"]),
                "load": In(1),
                "loaded": Out(1),
                "step": In(1),
                "word": In(max(1, (plan.words - 1).bit_length())),
                "word_ends": Out(1),
                "last": In(1),
                "done": Out(1),
                "cls": Out(widths["cls"]),
                "votes": Out(widths["votes"]),
            }
            | {
                name: Out(plan.score_span.width + 1, init=1 << plan.score_span.width)
                for name in watched
            }
        )
        self.watched: list[Signal] = [getattr(self, name) for name in watched]

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        plan, model = self.plan, self.plan.fixed.model
        path = Datapath()
        at_lanes = plan.feed.latency
        at_lists = at_lanes + plan.lane_latency

        phase, on_last_phase = wrapping_count(m, self.step, plan.fold, "phase")
        m.d.comb += self.word_ends.eq(on_last_phase)
        first_phase = path.at(Term.of(phase == 0), at_lanes) if plan.fold > 1 else Term.constant(1)
        sample = [path.at(term, at_lanes) for term in self._hold_sample(m, path)]
        stored, facts = self._read_rows(m, path, phase)
        scored = delayed(m, self.step & self.word_ends, at_lists - 1, "scored")
        ended = delayed(m, self.last, at_lists, "ended")

        key_width, slot_bits = plan.row_bits + plan.score_span.width, slot_width(model)
        merged_key_width = key_width if plan.lanes > 1 else 0  # one list is in order already
        m.submodules.merge = merge = Merge(
            plan.lanes, plan.list_depth, merged_key_width, slot_bits, plan.voters
        )
        for number, dsp in enumerate(plan.lane_dsp):
            bias, tag, present = facts[number]
            m.submodules[f"lane{number}"] = lane = Lane(plan, dsp)
            ports = [*lane.sample, *lane.stored, lane.bias, lane.first_phase]
            sources = [*sample, *stored[number], bias, first_phase]
            m.d.comb += [port.eq(term.value) for port, term in zip(ports, sources, strict=True)]

            m.submodules[f"list{number}"] = nearest = NearestList(
                plan.list_depth, key_width, slot_bits
            )
            m.d.sync += nearest.valid.eq(scored & path.at(present, at_lists - 1).value)
            m.d.comb += [
                nearest.entry.eq(Cat(path.at(tag, at_lists).value, lane.score)),
                nearest.last.eq(ended),
            ]
            for rank, place in enumerate(nearest.places):
                entry = Cat(place[: slot_bits + merged_key_width], nearest.unfilled[rank])
                m.d.comb += merge.lists[number][rank].eq(entry)
                if rank == self.watch_rank:
                    watched = Cat(place[len(tag.value) :], nearest.vacant[rank])
                    m.d.comb += self.watched[number].eq(watched)

        m.submodules.vote = vote = Vote(model)
        m.d.sync += merge.load.eq(ended)
        m.d.comb += [
            vote.valid.eq(merge.valid),
            vote.last.eq(merge.last),
            vote.slot.eq(merge.slot),
            self.done.eq(vote.done),
            self.cls.eq(cls_of_slot(vote.winner, model)),
            self.votes.eq(vote.votes),
        ]
        path.install(m)
        return m

    def _hold_sample(self, m: Module, path: Datapath) -> list[Term]:
        slots, latency = prescaled(path, self.plan.kernel, self.u, far=self.plan.spans_chip)
        rings = hold_registers(slots)
        m.d.comb += self.loaded.eq(delayed(m, self.load, latency, "load"))
        with m.If(self.loaded):
            for ring, terms in zip(rings, slots, strict=True):
                pairs = zip(ring, terms, strict=True)
                m.d.sync += [held.value.eq(term.at_shift(held.span.shift)) for held, term in pairs]
        if self.plan.fold > 1:
            with m.Elif(self.step):
                for ring in rings:
                    pairs = zip(ring, ring[1:] + ring[:1], strict=True)
                    m.d.sync += [held.value.eq(following.value) for held, following in pairs]
        return conditioned(path, self.plan.kernel, rings)

    def _read_rows(
        self, m: Module, path: Datapath, phase: Value
    ) -> tuple[list[list[Term]], list[list[Term]]]:
        """Each lane's stored values, and its row's bias, tag (slot, row number) and presence."""
        plan, kernel, model = self.plan, self.plan.kernel, self.plan.fixed.model
        tables = [kernel.stored_table(slot) for slot in range(len(kernel.slots))]
        tags = model.classes.row_slots
        if plan.row_bits:
            tags = tags | np.arange(model.n_rows) << slot_width(model)
        by_step, by_word = [], []
        for rows in plan.table.T:
            spans = kernel.stored_spans
            by_step += [Column(t[rows].ravel(), s) for t, s in zip(tables, spans, strict=True)]
            by_word += [
                Column(plan.bias.values[rows], plan.bias.span),
                Column.plain(tags[rows], slot_width(model) + plan.row_bits),
                Column.of((rows != NO_ROW).astype(np.int64)),
            ]

        def read(name: str, columns: list[Column], address: Term) -> list[Term]:
            m.submodules[name] = rom = Rom(columns, plan.rom_latency)
            m.d.comb += rom.address.eq(
                path.at(address, plan.feed.latency - rom.latency).at_shift(0)
            )
            return rom.terms(plan.feed.latency)

        if plan.fold == 1:
            terms = read("rows", by_step + by_word, Term.of(self.word))
        else:
            terms = read("features", by_step, plan.step_address(path, self.word, phase))
            terms += read("rows", by_word, Term.of(self.word))
        return _shares(terms[: len(by_step)], plan.lanes), _shares(
            terms[len(by_step) :], plan.lanes
        )


def _shares(terms: list[Term], lanes: int) -> list[list[Term]]:
    each = len(terms) // lanes
    return [terms[start : start + each] for start in range(0, len(terms), each)]
