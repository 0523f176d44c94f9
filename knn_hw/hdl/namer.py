"""Identifiers that are legal, and the same, in Verilog, SystemVerilog and VHDL."""

import re
from collections import Counter
from collections.abc import Iterable

from .. import keywords

RESERVED = keywords.SYSTEMVERILOG | keywords.VHDL


class Namer:
    """Hands out names in one scope. They differ even where case is ignored, as in VHDL."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {name.lower() for name in taken}
        self._repeats: Counter[str] = Counter()

    def claim(self, wanted: str) -> str:
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", wanted))
        if not stem[:1].isalpha():
            stem = f"n{stem}"
        if stem.lower() in RESERVED:
            stem += "_s"
        name = stem
        while name.lower() in self._taken:
            self._repeats[stem] += 1
            name = f"{stem}_{self._repeats[stem]}"
        self._taken.add(name.lower())
        return name


class ModuleNames:
    """Names for the submodules of `top`: `lane3` is an instance of `top_lane`."""

    #: What follows the top's name in the units of the packages and the testbench.
    _SUFFIXES = ("pkg", "support", "tb", "check", "driver")

    def __init__(self, top: str) -> None:
        self._top = top
        self._namer = Namer(f"{top}_{suffix}" for suffix in self._SUFFIXES)

    def claim(self, instance: str) -> str:
        return self._namer.claim(f"{self._top}_{instance.rstrip('0123456789_$') or 'unit'}")
