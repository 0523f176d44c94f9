import pytest

from knn_hw import BuildError, InputError, MissingToolError
from knn_hw.options import HDL_TARGETS
from knn_hw.tools.hdl_sim import choose_simulator, simulate_hdl
from tests.gateware.cases import make_case
from tests.hdl.tools import generate, output_of, trace
from tests.support import answers, need

CASE = make_case(5, n=70, d=3, k=3, n_classes=3, format="Q10.9")
DESIGN = CASE.design("scan")


def simulate(target, folder, **options):
    return simulate_hdl(target, folder, DESIGN.core, DESIGN.options, CASE.codes, **options)


@pytest.mark.parametrize(
    "target", ["verilog", pytest.param("systemverilog", marks=pytest.mark.slow)]
)
def test_verilator_agrees_with_icarus(target, tmp_path):
    need("verilator", "iverilog")
    generate(DESIGN, folder := tmp_path / "with a space", [target])
    runs = [
        simulate(target, folder, stall_seed=4, simulator=name) for name in ("verilator", "icarus")
    ]
    assert trace(runs[0]) == trace(runs[1]) and answers(runs[0]) == CASE.expected()


@pytest.mark.slow
def test_the_testbench_runs_in_verilator_as_its_header_says(tmp_path):
    generate(DESIGN, tmp_path, ["systemverilog"])
    folder = tmp_path / "systemverilog"
    (line,) = (
        row for row in (folder / "knn_tb.sv").read_text().splitlines() if "$ verilator" in row
    )
    assert "PASS" in output_of(["sh", "-c", line.partition("$")[2]], folder, timeout=400)


def test_stalls_hold_back_both_sides(tmp_path):
    need("iverilog")
    generate(DESIGN, tmp_path, ["systemverilog"])
    plain, stalled = (
        simulate("systemverilog", tmp_path),
        simulate("systemverilog", tmp_path, stall_seed=0),
    )
    assert stalled.latencies.max() > plain.latencies.max() == DESIGN.core.timing.latency
    assert stalled.asked[-1] > plain.asked[-1]


def test_long_runs_go_to_verilator():
    need("verilator", "iverilog")
    assert [choose_simulator("verilog", work).name for work in (1e3, 1e9)] == [
        "icarus",
        "verilator",
    ]


@pytest.mark.parametrize("target", HDL_TARGETS)
def test_predict_runs_the_language(target):
    need("iverilog", "ghdl")
    samples = CASE.codes[:4] * 2.0**-9
    assert answers(DESIGN.predict(samples, on=target)) == CASE.expected()[:4]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("assign out_valid = ", "assign out_valid = 0 & ", "stalled after 0 of 14"),
        ("assign votes = ", "assign votes = 'x + ", "without an X"),
        ("endmodule", "", "iverilog failed"),
    ],
)
def test_a_broken_core_is_an_error_and_no_answer(old, new, message, tmp_path):
    need("iverilog")
    generate(DESIGN, tmp_path, ["systemverilog"])
    rtl = tmp_path / "systemverilog" / "knn.sv"
    rtl.write_text(new.join(rtl.read_text().rsplit(old, 1)))
    with pytest.raises(BuildError, match=message):
        simulate("systemverilog", tmp_path, simulator="icarus")


def test_a_missing_file_or_tool_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"knn\.vhd is missing"):
        simulate("vhdl", tmp_path)
    generate(DESIGN, tmp_path, ["vhdl"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingToolError, match="apt install ghdl"):
        simulate("vhdl", tmp_path)
