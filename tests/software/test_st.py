"""The function blocks' handshake and timer, cycle by cycle."""

import math
import re

import numpy as np
import pytest

from knn_hw import Model
from knn_hw.options import Options
from knn_hw.software import emit_software
from knn_hw.tools.st.plc import Plc
from tests.software.demo import LABELS, OPTIONS, demo_model

MILLISECOND = 10**6


def source(model=None, options=OPTIONS):
    return emit_software("st", model or demo_model(), options)[f"st/{options.name}.st"]


def at(x):
    return [0.0, float(x), 0.0]


def flags(plc, names=("Busy", "Done", "Error")):
    return "+".join(name for name in names if plc[name])


@pytest.fixture
def plc():
    return Plc(source(), "demo_predict")


def test_latches_the_sample_and_measures_a_few_rows_a_cycle(plc):
    seen = []
    for x in (20, 70, math.nan, 0):
        plc.cycle(Execute=True, Sample=at(x), RowsPerCycle=10)
        seen.append(flags(plc))
    assert seen == ["Busy", "Busy", "Done", "Done"]
    assert (plc["Cls"], plc["Votes"], plc["ClassVotes"]) == (3, 3, [0, 1, 3, 0, 0, 0, 0, 0])
    plc.cycle(Execute=False)
    assert (flags(plc), plc["Cls"]) == ("", 3)


def test_a_pulse_on_execute_gives_done_for_one_cycle(plc):
    seen = []
    for execute in (True, False, False, False):
        plc.cycle(Execute=execute, Sample=at(0), RowsPerCycle=10)
        seen.append(flags(plc))
    assert seen == ["Busy", "Busy", "Done", ""]


def test_a_new_edge_restarts_the_search(plc):
    for execute, x in ((True, 0), (False, 0), (True, 70), (True, 0), (True, 0)):
        plc.cycle(Execute=execute, Sample=at(x), RowsPerCycle=10)
    assert (flags(plc), plc["Cls"]) == ("Done", 8)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_refuses_what_is_not_finite_and_recovers(plc, bad):
    seen = []
    for execute, x in ((True, bad), (True, 0), (False, 0), (True, 0)):
        plc.cycle(Execute=execute, Sample=at(x), RowsPerCycle=0)
        seen.append(flags(plc))
    assert seen == ["Error", "Error", "", "Done"]


def test_labels_stay_text(plc):
    for i, label in enumerate(LABELS):
        plc.cycle(Execute=False)
        plc.cycle(Execute=True, Sample=at(10 * i))
        assert plc["ClassLabel"].decode() == label


def test_a_long_label_is_cut_at_a_whole_character():
    plc = Plc(source(Model([[0]], ["花" * 40])), "demo_predict")
    plc.cycle(Execute=True)
    assert plc["ClassLabel"].decode() == "花" * 26


def test_by_default_a_large_model_takes_many_cycles():
    plc = Plc(source(Model(np.arange(9000.0).reshape(-1, 3), np.zeros(3000))), "demo_predict")
    for _ in range(5):
        plc.cycle(Execute=True)
    assert flags(plc) == "Busy"


def run_sampler(cycle_ms, cycles, **inputs):
    """The times in ms at which Cls changes, with a new class on offer in every cycle."""
    plc, changes, held = Plc(source(), "demo_sampler"), [], 0
    for cycle in range(cycles):
        plc.nanoseconds = cycle * cycle_ms * MILLISECOND
        plc.cycle(Enable=True, Sample=at(cycle % 7 * 10), **inputs)
        if plc["Cls"] != held:
            changes.append(cycle * cycle_ms)
            held = plc["Cls"]
    return plc, changes


def test_the_timer_does_not_drift_when_the_cycle_does_not_divide_the_period():
    plc, changes = run_sampler(30, 101)
    assert changes == [math.ceil(100 * n / 30) * 30 for n in range(31)]
    assert flags(plc, ("Valid", "Error", "Overrun")) == "Valid"


def test_samples_in_every_cycle_when_the_cycle_is_the_longer():
    assert run_sampler(250, 4)[1] == [0, 250, 500, 750]


def test_reports_a_search_that_outlasts_the_period():
    plc, changes = run_sampler(10, 60, RowsPerCycle=1)
    assert changes == [230, 530]
    assert plc["Overrun"]


def test_the_sampler_holds_its_answer_over_a_bad_sample():
    plc, _ = run_sampler(100, 2)
    plc.nanoseconds = 200 * MILLISECOND
    plc.cycle(Sample=at(math.nan))
    assert (flags(plc, ("Valid", "Error")), plc["Cls"]) == ("Valid+Error", 2)
    plc.cycle(Enable=False)
    assert flags(plc, ("Valid", "Error")) == ""


def test_enabling_again_drops_the_search_that_was_under_way():
    plc = Plc(source(), "demo_sampler")
    for enable, x in ((True, 0), (False, 0), (True, 70), (True, 0)):
        plc.cycle(Enable=enable, Sample=at(x), RowsPerCycle=23)
    assert (plc["Valid"], plc["Cls"]) == (True, 8)


@pytest.mark.parametrize("extreme", [False, True])
def test_blark_parses_it(extreme):
    blark = pytest.importorskip("blark")
    extremes = Model([[1e-300, 0], [1e300, 1]], [0, 1], metric="chebyshev", scale="minmax")
    text = source(extremes, Options(name="demo")) if extreme else source()
    # blark takes minutes over a long initialiser.
    text = re.sub(r"(:= \[(?:[^,;]*,){9}[^,;]*),[^;]*\];", r"\1];", text)
    parsed = blark.parse_source_code(text)
    assert "demo_predict" in [getattr(item, "name", None) for item in parsed.transform().items]
