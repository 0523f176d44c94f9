"""Running Structured Text function blocks, one PLC cycle a call."""

from copy import copy
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import BuildError
from ...limits import MAX_ROWS
from ...progress import progress
from .declarations import Unit, Variable
from .translate import Translator

_TON = Unit(
    "FUNCTION_BLOCK",
    {
        "IN": Variable("VAR_INPUT", "BOOL", False),
        "PT": Variable("VAR_INPUT", "TIME", 0),
        "Q": Variable("VAR_OUTPUT", "BOOL", False),
        "ET": Variable("VAR_OUTPUT", "TIME", 0),
    },
)


class Plc:
    """An instance of one function block. Its timers read `nanoseconds`, which the caller moves."""

    def __init__(self, source: str, block: str) -> None:
        translated = Translator(source, {"TON": _TON})
        self.units, self.nanoseconds = translated.units, 0
        if block.upper() not in self.units:
            raise BuildError(f"the Structured Text has no function block {block}")
        # The translator passes on only checked names, operators and the repr of literals.
        routines: dict[str, Any] = {"TON": self._on_delay}
        exec("\n".join(translated.lines), routines)
        self._body, self._state = routines[block.upper()], self._instance(block.upper())

    def cycle(self, **inputs: Any) -> None:
        self._state.update((name.upper(), value) for name, value in inputs.items())
        try:
            self._body(self._state)
        except IndexError:
            raise BuildError("the Structured Text went past the end of an array") from None

    def __getitem__(self, output: str) -> Any:
        return self._state[output.upper()]

    def _instance(self, unit: str) -> dict[str, Any]:
        return {
            name: self._instance(str(v.type)) if v.initial is None else copy(v.initial)
            for name, v in self.units[unit].variables.items()
        }

    def _on_delay(self, timer: dict[str, Any]) -> None:
        if not timer["IN"]:
            timer.pop("start", None)
        elapsed = (
            self.nanoseconds - timer.setdefault("start", self.nanoseconds) if timer["IN"] else 0
        )
        timer.update(ET=min(elapsed, timer["PT"]), Q=timer["IN"] and elapsed >= timer["PT"])


def run_st(path: Path, name: str, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`cls` and `votes` from the block's handshake, at its default rows a cycle."""
    plc = Plc(path.read_text(encoding="utf-8", errors="replace"), f"{name}_predict")
    answers = []
    for sample in progress(samples, "interpreting"):
        plc.cycle(Execute=True, Sample=sample.tolist())
        for _ in range(MAX_ROWS):
            if not plc["Busy"]:
                break
            plc.cycle()
        if not plc["Done"]:
            raise BuildError("the function block gave no answer: generate it again")
        answers.append((plc["Cls"], plc["Votes"]))
        plc.cycle(Execute=False)
    cls, votes = np.array(answers, dtype=np.int64).reshape(-1, 2).T
    return cls, votes
