"""Picking a format for a model: the default, the narrowest, or a check of a named one."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..errors import InputError
from ..limits import MAX_FORMAT_BITS
from ..model.model import Model
from ..model.search import Search
from .format import Format

DEFAULT = Format(16, 16)
InputRange = tuple[float, float] | None

_STEPS_PER_SPACING = 256
_FIRST_SAMPLE = 400


def choose_format(model: Model, request: str | None, input_range: InputRange = None) -> Format:
    """The format for `request`: a name such as `Q8.8`, `narrowest`, or None for the default."""
    low, high = _extent(model.rows, input_range)
    if request is None:
        fraction_bits = needed_fraction_bits(model, at_least=DEFAULT.fraction_bits)
        chosen = _least_format(low, high, fraction_bits, signed=True)
        grows = chosen.integer_bits > DEFAULT.integer_bits
        chosen = replace(
            chosen, integer_bits=chosen.integer_bits + 1 if grows else DEFAULT.integer_bits
        )
    elif str(request).lower() == "narrowest":
        exact_bits = _exact_fraction_bits(np.append(model.rows, input_range or ()))
        fraction_bits = min(needed_fraction_bits(model), exact_bits) if exact_bits else 0
        chosen = _least_format(low, high, fraction_bits, signed=False)
    else:
        chosen = Format.parse(request)
        _require_range(model, chosen, input_range)
    if not chosen.supported:
        raise InputError(
            f"this data needs {chosen}, and hardware formats stop at {MAX_FORMAT_BITS} bits: "
            "change the features' units, or name a coarser --format"
        )
    return chosen


def format_notes(
    model: Model, request: str | None, chosen: Format, input_range: InputRange = None
) -> list[str]:
    """What a user should hear about `chosen`: that it grew, is coarse, or could be integer."""
    notes = []
    if request is None and chosen.fraction_bits > DEFAULT.fraction_bits:
        notes.append(f"The rows lie too close together for {DEFAULT}: the format is {chosen}.")
    if request is None and chosen.integer_bits > DEFAULT.integer_bits:
        notes.append(f"Some values do not fit {DEFAULT}: the format is {chosen}.")
    exact_bits = _exact_fraction_bits(model.rows)
    if request is not None and chosen.fraction_bits < exact_bits:
        needed = needed_fraction_bits(model, at_least=chosen.fraction_bits)
        if needed > chosen.fraction_bits:
            notes.append(
                f"{chosen} is coarse for this data, whose spacing asks for "
                f"{min(needed, exact_bits)} fraction bits."
            )
    if exact_bits == 0 and chosen.fraction_bits > 0:
        integer = _least_format(*_extent(model.rows, input_range), 0, signed=False)
        notes.append(
            f"The data is whole numbers: --format {integer} takes them as they are, "
            "in a smaller circuit."
        )
    return notes


def rounding_reach(model: Model) -> float:
    """The contract's c: the distance covered by moving one raw unit along every feature."""
    gain = np.ones(model.n_features) if model.scaler is None else model.scaler.gain
    return float(model.metric.norm(gain))


def needed_fraction_bits(model: Model, at_least: int = 0) -> int:
    """n*, the least n with `2c·2^−n ≤ r/256`, r being the median spacing of distinct rows.

    Only the power of two around r matters, so rows are sampled until the median's
    five-sigma interval gives one answer, or every row has been measured.
    """
    distinct = np.unique(model.points, axis=0)
    if len(distinct) < 2:
        return at_least
    search = Search(distinct, model.metric)
    reach = 2 * rounding_reach(model) * _STEPS_PER_SPACING

    def bits(spacing: float) -> int:
        ratio = reach / max(spacing, 1e-290)
        return max(at_least, math.ceil(math.log2(min(max(ratio, 1.0), 1e300))))

    order = np.random.default_rng(0).permutation(len(distinct))
    spacings = np.empty(0)
    while True:
        batch = distinct[order[len(spacings) : 4 * len(spacings) or _FIRST_SAMPLE]]
        spacings = np.append(spacings, model.metric.rooted(search.nearest(batch, 2)[0][:, 1]))
        if len(spacings) == len(distinct):
            return bits(float(np.median(spacings)))
        margin = 2.5 / math.sqrt(len(spacings))
        near, far = np.quantile(spacings, [0.5 - margin, 0.5 + margin], method="nearest")
        if bits(near) == bits(far):
            return bits(near)


def _extent(rows: np.ndarray, input_range: InputRange) -> tuple[float, float]:
    ends = [rows.min(), rows.max(), *(input_range or ())]
    return float(min(ends)), float(max(ends))


def _exact_fraction_bits(values: np.ndarray) -> int:
    """The fewest fraction bits that hold every value exactly."""
    mantissa, exponent = np.frexp(values[values != np.rint(values)])
    digits = np.ldexp(mantissa, 53).astype(np.int64)
    trailing_zeros = np.bitwise_count((digits & -digits) - 1)
    return int((53 - exponent - trailing_zeros).max(initial=0))


def _least_format(low: float, high: float, fraction_bits: int, *, signed: bool) -> Format:
    """The fewest integer bits that hold `low..high`; signed if asked for or needed."""
    low_code, high_code = (round(Fraction(end) * 2**fraction_bits) for end in (low, high))
    signed = signed or low_code < 0
    width = max(high_code, -low_code - 1, 0).bit_length() + signed
    least = int(signed or fraction_bits == 0)
    return Format(max(width - fraction_bits, least), fraction_bits, signed)


def _require_range(model: Model, named: Format, input_range: InputRange) -> None:
    ends = np.stack([model.rows.min(axis=0), model.rows.max(axis=0)])
    outside = np.argwhere(named.saturates(ends).T)
    if len(outside):
        column, end = outside[0]
        cause = f"column {model.column_names[column]!r} reaches {ends[end, column]:.10g}"
    elif input_range is not None and named.saturates(np.array(input_range)).any():
        cause = f"--input-range is {input_range[0]:g}:{input_range[1]:g}"
    else:
        return
    low, high = _extent(model.rows, input_range)
    fitting = _least_format(low, high, named.fraction_bits, signed=named.signed)
    raise InputError(f"{cause}, outside the range of {named}: --format {fitting} fits")
