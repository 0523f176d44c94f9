"""What to change so that a design fits. Every remedy is estimated before it is offered."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..devices import DEVICES
from ..errors import InputError
from ..fixed.choose import choose_format
from ..fixed.reference import FixedModel
from ..options import Options
from .search import Search

#: The options that choose a design, at the values that leave the choice open.
OPEN: dict[str, Any] = dict.fromkeys(("datapath", "lanes", "fold", "max_dsp")) | {"arch": "auto"}
_MOST_ROW_CUTS = 8


def remedies(fixed: FixedModel, options: Options) -> str:
    """A sentence that lists changes to `generate`, any one of which is enough."""
    opened = replace(options, **OPEN)
    if options.arch in ("scan", "indexed"):  # either can be made as small as `auto` can
        opened = replace(opened, arch=options.arch)
    given = [name for name in OPEN if getattr(options, name) != getattr(opened, name)]
    drop = "drop " + " and ".join(f"--{name.replace('_', '-')}" for name in given)
    if given and _fits(fixed, opened):
        found = [drop, *_narrower(fixed, options), *_larger_chip(fixed, options)]
        return f"To make it fit, {', or '.join(found)}."
    found = [*_narrower(fixed, opened), *_fewer_rows(fixed, opened), *_larger_chip(fixed, opened)]
    found = found or ["use fewer features, a smaller k or a coarser --format"]
    return f"To make it fit, {f'{drop}, and ' * bool(given)}{', or '.join(found)}."


def advice_for_folder(fixed: FixedModel, options: Options, device: str) -> str:
    """The same for a design that was generated with `options`, and proved too large."""
    refitted = replace(options, device=device)
    if options.device and options.chip == refitted.chip:  # so the estimate was too low
        return "Generate it again with fewer --lanes, a larger --fold or a narrower --format."
    if _fits(fixed, refitted):
        return f"Generate it again with --device {device}, which picks a design that fits."
    return f"Generate it again with --device {device}. {remedies(fixed, refitted)}"


def _fits(fixed: FixedModel, options: Options) -> bool:
    return Search(fixed, options).smallest().fits


def _narrower(fixed: FixedModel, options: Options) -> Iterator[str]:
    with suppress(InputError):
        narrowest = choose_format(fixed.model, "narrowest", options.input_range)
        if narrowest.width < fixed.format.width and _fits(
            FixedModel(fixed.model, narrowest), options
        ):
            yield f"use --format {narrowest}"


def _fewer_rows(fixed: FixedModel, options: Options) -> Iterator[str]:
    model = fixed.model
    # The rows that set each field's width come first, so that no real choice of rows is larger.
    ends = [*model.rows.argmin(axis=0), *model.rows.argmax(axis=0)]
    one_a_class = np.unique(model.classes.row_slots, return_index=True)[1]
    shuffled = np.random.default_rng(0).permutation(model.n_rows)
    order = list(dict.fromkeys([*one_a_class, *ends, *shuffled.tolist()]))
    chip, count = options.chip, model.n_rows
    for _ in range(_MOST_ROW_CUTS):
        kept = FixedModel(model.subset(np.sort(order[:count])), fixed.format)
        smallest = Search(kept, options).smallest()
        if smallest.fits:
            yield f"keep fewer rows with --max-rows {count}"
            return
        if "block_ram" not in chip.lacking(smallest.needs):
            return
        count = int(count * min(0.85, chip.block_ram / smallest.needs.block_ram))
        count -= count % 10 ** max(0, len(str(count)) - 2)
        if count <= max(model.k, len(model.classes)):
            return


def _larger_chip(fixed: FixedModel, options: Options) -> Iterator[str]:
    needs = Search(fixed, options).smallest().needs
    chips = (chip for chip in DEVICES.values() if chip.lut4 > options.chip.lut4)
    for chip in sorted(chips, key=lambda chip: (chip.family != "ecp5", chip.lut4)):
        # Block RAM differs by at most this factor between families: skip the hopeless.
        if needs.block_ram <= 5 * chip.block_ram and _fits(
            fixed, replace(options, device=chip.name)
        ):
            yield f"use --device {chip.name}"
            return
