"""The designs worth comparing, with their estimates and their agreement with floats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..devices import Resources
from ..errors import InputError
from ..fit import Candidate, Search, remedies
from ..fixed.choose import choose_format
from ..fixed.format import Format
from ..fixed.reference import FixedModel
from ..model.model import Model
from ..options import Options
from ..progress import progress
from ..report.evaluation import score_left_out, some_of

_MOST_LEFT_OUT = 1000
_COARSER_BY = (5, 10)  # fraction bits below the narrowest format's


@dataclass(frozen=True)
class Point:
    """One design. Its figures are estimates until `confirm` has replaced them."""

    candidate: Candidate
    resources: Resources
    fmax_mhz: float
    #: The share of the samples on which the format gives the float reference's class.
    agreement: float
    #: No other design is as good in speed, LUTs and agreement, and better in one.
    best: bool = False
    source: str = "estimate"  # or "routed", "Yosys" where only that runs, or "does not fit"

    @property
    def samples_per_second(self) -> float:
        return 1e6 * self.fmax_mhz / max(1, self.candidate.plan.timing.mean_interval)

    @property
    def options(self) -> dict[str, Any]:
        """The keywords of `Design`, and so the options of `generate`, that give this design."""
        plan = self.candidate.plan
        sizes = {key: value for key, value in plan.settings.items() if key in ("lanes", "fold")}
        chosen: dict[str, Any] = {"format": str(plan.fixed.format), "arch": plan.arch, **sizes}
        return chosen | {"device": self.candidate.options.device}


def explore(
    model: Model,
    device: str,
    *,
    samples: Any = None,
    formats: Sequence[str] = (),
    input_range: tuple[float, float] | None = None,
) -> list[Point]:
    """The designs that fit `device`, fastest first.

    Agreement is measured on `samples`, or else on training rows, each classified by the others.
    """
    options = Options(device=device, input_range=input_range)
    chosen = [choose_format(model, name, input_range) for name in formats]
    searches = [
        Search(FixedModel(model, format), options)
        for format in dict.fromkeys(chosen or _usual_formats(model, options))
    ]
    points = []
    with progress(None, "estimating") as bar:
        for search in searches:
            agreement = _agreement(search.fixed, samples)
            for candidate in dict.fromkeys(_designs(search)):
                found = candidate.estimate
                points.append(Point(candidate, found.resources, found.fmax_mhz, agreement))
                bar.update()
    if not points:
        least = min(searches, key=lambda search: search.fixed.format.width)
        raise InputError(
            f"no design fits {options.chip.name}: even in {least.fixed.format} "
            f"{options.chip.shortage(least.smallest().needs)}. {remedies(least.fixed, options)}"
        )
    return ranked(points)


def ranked(points: list[Point]) -> list[Point]:
    """Fastest first, with the best trade-offs marked."""

    def merits(point: Point) -> tuple[float, ...]:
        return point.samples_per_second, -point.resources.lut4, point.agreement

    rivals = [merits(point) for point in points if point.source != "does not fit"]

    def unbeaten(own: tuple[float, ...]) -> bool:
        as_good = (r for r in rivals if all(a >= b for a, b in zip(r, own, strict=True)))
        return own in rivals and all(rival == own for rival in as_good)

    marked = [replace(point, best=unbeaten(merits(point))) for point in points]
    return sorted(marked, key=merits, reverse=True)


def _usual_formats(model: Model, options: Options) -> Iterator[Format]:
    yield choose_format(model, None, options.input_range)
    yield (narrowest := choose_format(model, "narrowest", options.input_range))
    for bits in (narrowest.fraction_bits - fewer for fewer in _COARSER_BY):
        coarse = replace(narrowest, fraction_bits=bits)
        ends = np.array([model.rows.min(), model.rows.max(), *(options.input_range or ())])
        if bits >= 0 and coarse.width and not coarse.saturates(ends).any():
            yield coarse


def _agreement(fixed: FixedModel, samples: Any) -> float:
    model = fixed.model
    if samples is None and model.n_rows > 1:
        score = score_left_out(model, fixed, some_of(model.n_rows, _MOST_LEFT_OUT))
        return float(np.mean(score.on_fixed == score.on_float))
    samples = model.rows if samples is None else samples
    return float(np.mean(fixed.predict(samples).cls == model.predict(samples).cls))


def _designs(search: Search) -> Iterator[Candidate]:
    """What `--device` would pick, the parallel designs, and each engine at doubling widths."""
    if (best := search.best()).fits:
        yield best
    for pipelined in search.parallel():
        if pipelined.roomy:
            yield pipelined
            yield search.candidate("combinational", None)
    for arch in search.engines:
        rate = 0.0
        for rung in search.ladder():
            if rung.rows_a_clock >= (2 if rate >= 1 else 4) * rate or rung == (1, 1):
                rate, candidate = rung.rows_a_clock, search.candidate(arch, rung)
                if not candidate.roomy:
                    break
                yield candidate
                if candidate.loads[0] > 0.5:  # twice as wide would not fit
                    break
