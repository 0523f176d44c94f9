"""Finding the fastest design that fits, from a few estimates."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..fixed.reference import FixedModel
from ..gateware.architectures import index_may_pay, plan_core
from ..gateware.engine.kernel import deciding_features
from ..gateware.engine.sizing import open_folds
from ..gateware.parallel import rough_lut4
from ..limits import MAX_LANES
from ..options import PARALLEL_ARCHITECTURES, Options
from .candidate import Candidate

_MOST_STEPS = 6
_FIRST_STEP, _LONGEST_STEP = 1.5, 4.0
_FULL_ENOUGH = 0.85
_LOGIC_WEIGHT = 0.15  # so twice the logic has to buy a tenth more speed


class Rung(NamedTuple):
    lanes: int
    fold: int

    @property
    def rows_a_clock(self) -> float:
        return self.lanes / self.fold


class Search:
    """The designs that `options` leave open. Each is estimated once, and only if need be."""

    def __init__(self, fixed: FixedModel, options: Options) -> None:
        self.fixed, self.options = fixed, options
        self.budget = options.chip.dsp
        if options.max_dsp is not None:
            self.budget = min(self.budget, options.max_dsp)
        self.candidate = cache(self._candidate)

    def best(self) -> Candidate:
        """The fastest that leaves a routing margin; with none such, the one nearest to fitting."""
        tried = list(self.parallel())
        if not any(candidate.roomy for candidate in tried):
            tried += [candidate for arch in self.engines for candidate in self._climb(arch)]
        roomy = [candidate for candidate in tried if candidate.roomy]
        return max(roomy, key=_merit) if roomy else _nearest(tried)

    def smallest(self) -> Candidate:
        """One of the designs that `best` falls back on: if it fits, so does `best`."""
        if not self.engines:
            return _nearest(list(self.parallel()))
        return self.candidate(self.engines[0], self.ladder()[0])

    @property
    def engines(self) -> list[str]:
        """The architectures with lanes that are open."""
        options = self.options
        if options.arch in PARALLEL_ARCHITECTURES or options.datapath:
            return []
        if options.arch != "auto":
            return [options.arch]
        return ["scan", "indexed"] if index_may_pay(self.fixed, options) else ["scan"]

    def parallel(self) -> Iterator[Candidate]:
        """The parallel designs that were asked for, or that `auto` has any hope of."""
        options = self.options
        if not self.engines:
            yield (asked := Candidate(self.fixed, options))
            few_values = self.fixed.model.rows.size <= self.budget
            if options.datapath is None and few_values and not asked.roomy:
                yield Candidate(self.fixed, replace(options, datapath="squares"))
            return
        open_to_auto = options.arch == "auto" and not (options.lanes or options.fold)
        if open_to_auto and rough_lut4(self.fixed) <= options.chip.lut4:
            yield self.candidate("pipelined", None)

    def ladder(self) -> list[Rung]:
        """Ever faster, by ever less folding and then by ever more lanes."""
        options, model = self.options, self.fixed.model
        folds = open_folds(len(deciding_features(self.fixed)), options)
        rungs = [Rung(options.lanes or 1, fold) for fold in reversed(folds)]
        if options.lanes is None:
            rungs += [Rung(3, fold) for fold in folds if fold == 2 * folds[0]]
            # With fewer than 2k cycles of rows each, lanes only wait for the merge.
            most = min(MAX_LANES, -(-model.n_rows * folds[0] // (2 * model.voters)))
            rungs += [Rung(lanes, folds[0]) for lanes in range(2, most + 1)]
        return rungs

    def _candidate(self, arch: str, rung: Rung | None) -> Candidate:
        sizes = {} if rung is None else {"max_dsp": self.budget, **rung._asdict()}
        return Candidate(self.fixed, replace(self.options, arch=arch, **sizes))

    def _climb(self, arch: str) -> list[Candidate]:
        """From the design that the DSP blocks alone allow, close in on a full load."""
        start = plan_core(self.fixed, replace(self.options, arch=arch, max_dsp=self.budget))
        rung, open_rungs = Rung(start.settings["lanes"], start.settings["fold"]), self.ladder()
        tried: dict[Rung, Candidate] = {}
        for _ in range(_MOST_STEPS):
            tried[rung] = candidate = self.candidate(arch, rung)
            rate, roomy = rung.rows_a_clock, candidate.roomy
            open_rungs = [
                other
                for other in open_rungs
                if (other.rows_a_clock > rate if roomy else other.rows_a_clock < rate)
            ]
            if not open_rungs or (roomy and len(tried) > 1 and _high_enough(tried, rung)):
                break
            place = bisect_right(open_rungs, _aim(tried), key=lambda other: other.rows_a_clock)
            if place == 0 and roomy and len(tried) > 2:
                break
            rung = open_rungs[max(0, place - 1)]
        if not any(candidate.roomy for candidate in tried.values()):
            return [*tried.values(), self.candidate(arch, self.ladder()[0])]
        return list(tried.values())


def _merit(candidate: Candidate) -> float:
    return float(candidate.samples_per_second / candidate.needs.lut4**_LOGIC_WEIGHT)


def _aim(tried: dict[Rung, Candidate]) -> float:
    """The rows a clock at which a load would be full, by lines through the last two tries."""
    *earlier, (rung, last) = tried.items()
    rate = rung.rows_a_clock
    if not earlier:  # multipliers may move into logic from here, so step up with care
        return rate * min(_FIRST_STEP, 1 / max(last.loads))
    before_rung, before = earlier[-1]
    aims = [rate * _LONGEST_STEP]
    for load, load_before in zip(last.loads, before.loads, strict=True):
        slope = (load - load_before) / (rate - before_rung.rows_a_clock)
        if slope > 0:
            aims.append(rate + (1 - load) / slope)
        elif load > 1:
            aims.append(0)
    if len(aims) == 1 or last.loads[0] < before.loads[0] < 1:  # the two tries were not alike
        aims.append(rate / last.loads[0])
    return max(min(aims), rate / _LONGEST_STEP)


def _high_enough(tried: dict[Rung, Candidate], rung: Rung) -> bool:
    """Whether the logic is nearly spent, or a design of half the width was as good."""
    halves = (c for other, c in tried.items() if 2 * other.rows_a_clock <= rung.rows_a_clock)
    candidate = tried[rung]
    return candidate.loads[0] > _FULL_ENOUGH or any(_merit(c) >= _merit(candidate) for c in halves)


def _nearest(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: (not candidate.fits, max(candidate.loads)))
