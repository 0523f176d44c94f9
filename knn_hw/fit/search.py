"""Finding the fastest design that fits, from a few estimates."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..errors import InputError
from ..fixed.reference import FixedModel
from ..gateware.architectures import plan_core
from ..gateware.engine.kernel import deciding_features
from ..gateware.parallel import rough_lut4
from ..limits import MAX_LANES
from ..options import PARALLEL_ARCHITECTURES, Options
from .candidate import Candidate

_MOST_STEPS = 6
_FIRST_STEP, _LONGEST_STEP = 1.5, 4.0
_WORTHWHILE_GAIN = 1.1  # less speed than this does not pay for a larger design
_MOST_FEATURES_A_CLOCK = 64
_LEAST_INDEXED_ROWS, _MOST_INDEXED_FEATURES = 512, 48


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
        if not any(candidate.load <= 1 for candidate in tried):
            tried += [candidate for arch in self.engines for candidate in self._climb(arch)]
        roomy = [candidate for candidate in tried if candidate.load <= 1]
        if not roomy:
            return _nearest(tried)
        fastest = max(candidate.samples_per_second for candidate in roomy)
        near = (c for c in roomy if c.samples_per_second * _WORTHWHILE_GAIN >= fastest)
        return min(near, key=lambda candidate: candidate.needs.lut4)

    def smallest(self) -> Candidate:
        """One of the designs that `best` falls back on: if it fits, so does `best`."""
        if not self.engines:
            return _nearest(list(self.parallel()))
        return self.candidate(self.engines[0], self.ladder()[0])

    @property
    def engines(self) -> list[str]:
        """The architectures with lanes that are open."""
        options, model = self.options, self.fixed.model
        if options.arch in PARALLEL_ARCHITECTURES or options.datapath:
            return []
        if options.arch != "auto":
            return [options.arch]
        # A fixed sampling time is held to the worst case, which an index only lengthens.
        index_may_pay = (
            model.n_rows >= _LEAST_INDEXED_ROWS
            and model.n_features <= _MOST_INDEXED_FEATURES
            and options.sample_time <= 0
        )
        return ["scan", "indexed"] if index_may_pay else ["scan"]

    def parallel(self) -> Iterator[Candidate]:
        """The parallel designs that were asked for, or that `auto` has any hope of."""
        options = self.options
        if not self.engines:
            asked = Candidate(self.fixed, options)
            yield asked
            if options.datapath is None and self.budget and not asked.fits:
                with suppress(InputError):  # too many rows for that datapath
                    squares = Candidate(self.fixed, replace(options, datapath="squares"))
                    yield from [squares] * squares.fits
        elif options.arch == "auto" and not (options.lanes or options.fold):
            if rough_lut4(self.fixed) <= options.chip.lut4:
                yield self.candidate("pipelined", None)

    def ladder(self) -> list[Rung]:
        """Ever faster, by ever less folding and then by ever more lanes."""
        options, model = self.options, self.fixed.model
        features = len(deciding_features(self.fixed))
        widths = range(1, min(features, _MOST_FEATURES_A_CLOCK) + 1)
        folds = [options.fold] if options.fold else sorted({-(-features // n) for n in widths})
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
        """From the design that the DSP blocks alone allow, close in on a load of one."""
        settings = plan_core(
            self.fixed, replace(self.options, arch=arch, max_dsp=self.budget)
        ).settings
        rung, open_rungs = Rung(settings["lanes"], settings["fold"]), self.ladder()
        tried: dict[Rung, Candidate] = {}
        for _ in range(_MOST_STEPS):
            tried[rung] = candidate = self.candidate(arch, rung)
            rate, roomy = rung.rows_a_clock, candidate.load <= 1
            open_rungs = [
                other
                for other in open_rungs
                if (other.rows_a_clock > 1.05 * rate if roomy else other.rows_a_clock < rate)
            ]
            if not open_rungs or (roomy and _stalled(tried, rung)):
                break
            place = bisect_right(open_rungs, _aim(tried), key=lambda other: other.rows_a_clock)
            if place == 0 and roomy and len(tried) > 1:
                break
            rung = open_rungs[max(0, place - 1)]
        if all(candidate.load > 1 for candidate in tried.values()):
            return [*tried.values(), self.candidate(arch, self.ladder()[0])]
        return list(tried.values())


def _aim(tried: dict[Rung, Candidate]) -> float:
    """The rows a clock at which the load would be one, by a line through the last two tries."""
    points = [(rung.rows_a_clock, candidate.load) for rung, candidate in tried.items()]
    rate, load = points[-1]
    if len(points) == 1:  # multipliers may move into logic from here, so step up with care
        return rate * min(_FIRST_STEP, 1 / load)
    slope = (load - points[-2][1]) / (rate - points[-2][0])
    aim = rate + (1 - load) / slope if slope > 0 else rate / load
    return min(max(aim, rate / _LONGEST_STEP), rate * _LONGEST_STEP)


def _stalled(tried: dict[Rung, Candidate], rung: Rung) -> bool:
    """Whether a narrower design was as fast."""
    narrower = (c for other, c in tried.items() if other.rows_a_clock < rung.rows_a_clock)
    return any(c.samples_per_second >= tried[rung].samples_per_second for c in narrower)


def _nearest(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: (not candidate.fits, candidate.load))
