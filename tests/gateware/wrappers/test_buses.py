import subprocess
import sys
from pathlib import Path

import pytest

from knn_hw import InputError
from knn_hw.hdl import top_ports
from knn_hw.options import BUSES
from tests.gateware.cases import make_case
from tests.hdl.tools import generate, lint_all, simulate_all
from tests.support import answers, need

RUN_COCOTB = Path(__file__).parents[3] / "sim" / "run_cocotb.py"
SHAPES = {
    "pipelined": {"d": 1, "format": "Q3.0"},
    "scan": {"d": 3, "format": "Q24.24"},  # wider than a register
    "indexed": {"d": 2, "format": "Q10.9"},
}
ONE_OF_EACH = list(zip(BUSES, ("indexed", "scan", "pipelined"), strict=True))
COMBINATIONS = [
    pytest.param(bus, arch, marks=[] if (bus, arch) in ONE_OF_EACH else pytest.mark.slow)
    for bus in BUSES
    for arch in SHAPES
]


def case_for(arch):
    return make_case(5, n=9, k=3, n_classes=3, scale=None, **SHAPES[arch])


@pytest.mark.parametrize(("bus", "arch"), COMBINATIONS)
def test_all_languages_answer_through_the_bus(bus, arch, tmp_path):
    case = case_for(arch)
    design = case.design(arch, bus=bus)
    generate(design, tmp_path)
    assert answers(simulate_all(design, tmp_path, case.codes, stall_seed=2)) == case.expected()
    lint_all(tmp_path)


@pytest.mark.parametrize(("bus", "arch"), COMBINATIONS)
def test_cocotb_bus_models(bus, arch, tmp_path):
    need("iverilog", "ghdl")
    target = {"pipelined": "vhdl", "scan": "verilog", "indexed": "systemverilog"}[arch]
    case_for(arch).design(arch, bus=bus).write(tmp_path, [target])
    command = [sys.executable, RUN_COCOTB, tmp_path, "--target", target]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0 and "FAIL=0" in done.stdout, done.stdout[-3000:] + done.stderr


@pytest.mark.parametrize("features", [1, 3])
def test_a_stream_takes_a_feature_every_cycle(features, tmp_path):
    case = make_case(5, n=6, d=features, format="Q4.4", n_samples=40)
    design = case.design("pipelined", bus="axis")
    generate(design, tmp_path)
    run = simulate_all(design, tmp_path, case.codes)
    assert run.cycles_per_sample == features
    # The driver registers the sample, the beats follow, and the wrapper adds two cycles.
    assert set(run.latencies.tolist()) == {features + design.core.timing.latency + 2}


def test_stream_data_is_padded_to_whole_bytes():
    design = case_for("indexed").design("scan", bus="axis")
    widths = {port["name"]: port["width"] for port in top_ports(design.core, design.options)}
    assert (widths["s_axis_tdata"], widths["m_axis_tdata"] % 8) == (24, 0)
    assert list(widths)[:2] == ["aclk", "aresetn"]


def test_a_bus_needs_a_clock(tmp_path):
    with pytest.raises(InputError, match="--arch pipelined"):
        make_case(0).design("combinational", bus="axis").write(tmp_path / "out")
    assert not (tmp_path / "out").exists()
