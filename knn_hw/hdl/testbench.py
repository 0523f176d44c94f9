"""The one testbench of each language: shipped with vectors, or recording answers for a runner.

Its stalls come from integer arithmetic that is the same in every language, so two runs with one
seed can be compared cycle for cycle.
"""

from typing import Any

from ..gateware.core import port_widths
from ..probes import probe_codes
from ..templating import render
from .header import GENERATED
from .languages import Language
from .tables import literal
from .top import DATA_PORTS, Top
from .vhdl import hexadecimal

#: What a recording testbench reads, one feature a line in binary, and what it writes.
SAMPLES_FILE, ANSWERS_FILE = "samples.txt", "answers.txt"
#: How a testbench that has checked all its vectors opens its last line.
PASSED = "PASS:"

#: What a checking testbench may cost: a few seconds in the slowest simulator.
CHECK_WORK = 300_000

_MOST_VECTORS, _FEW_VECTORS, _LEAST_VECTORS = 96, 14, 2
_MOST_VECTOR_BITS = 200_000
_NOISE_PERIOD = 65_535
_MOST_PATIENCE = 2**31 - 1


def checking_testbench(language: Language, top: Top) -> str:
    count = min(_MOST_VECTORS, _MOST_VECTOR_BITS // port_widths(top.fixed)["u"])
    codes = probe_codes(top.fixed, count if top.fixed.codes.size < CHECK_WORK else _FEW_VECTORS)
    codes = codes[top.within(codes, CHECK_WORK, _LEAST_VECTORS)]
    expected = top.fixed.predict_codes(codes)
    words = map(top.fixed.format.pack, codes)
    vectors = list(zip(words, expected.cls.tolist(), expected.votes.tolist(), strict=True))
    return _render(language, top, vectors=vectors, count=len(vectors), seed=1)


def recording_testbench(language: Language, top: Top, count: int, stall_seed: int | None) -> str:
    seed = 0 if stall_seed is None else stall_seed % _NOISE_PERIOD + 1
    return _render(language, top, vectors=None, count=count, seed=seed)


def _render(language: Language, top: Top, **values: Any) -> str:
    wrapper = top.wrapper
    return render(
        f"hdl/templates/{language.testbench}",
        name=top.name,
        top=top,
        language=language,
        generated=GENERATED,
        widths=port_widths(top.fixed),
        features=top.fixed.model.n_features,
        feature_width=top.fixed.format.width,
        driver=wrapper and language.convert(wrapper.driver(), f"{top.name}_driver"),
        wires=[port for port in top.ports if wrapper and port["name"] != wrapper.clock],
        data_ports=DATA_PORTS,
        # Long enough to drain a core on one side, and to fill it from the other. An indexed core's
        # worst case would take longer to sit through than all its samples.
        long_pause=2 * top.usual_cycles,
        patience=min(10 * top.most_cycles + 100, _MOST_PATIENCE),
        samples_file=SAMPLES_FILE,
        answers_file=ANSWERS_FILE,
        passed=PASSED,
        literal=literal,
        hexadecimal=hexadecimal,
        **values,
    )
