"""Every architecture, in every language, against Amaranth's simulator and the oracle."""

import re

import pytest

from knn_hw.options import HDL_TARGETS
from knn_hw.tools.amaranth_sim import simulate
from knn_hw.tools.hdl_sim import run_testbench
from tests.gateware.cases import engine_options, make_case
from tests.hdl.tools import generate, lint_all, simulate_all, trace
from tests.support import answers

ARCHITECTURES = ("combinational", "pipelined", "scan", "indexed")
DEGENERATE = {
    "one row": {"n": 1},
    "one class": {"n": 5, "n_classes": 1},
    "one bit": {"n": 4, "d": 1, "format": "UQ1.0", "k": 1},
    "every row votes": {"n": 3, "k": 7, "n_classes": 3},
    "wide format": {"n": 4, "d": 2, "format": "Q24.24", "k": 1, "n_classes": 3},
}


def check_design(case, arch, seed, folder):
    parallel = {"datapath": ("shift-add", "squares")[seed % 2]}
    design = case.design(arch, **(engine_options(seed) if arch in ARCHITECTURES[2:] else parallel))
    generate(design, folder)

    run = simulate_all(design, folder, case.codes)
    assert answers(run) == case.expected()
    assert trace(run) == trace(simulate(design.core, case.codes))
    assert answers(simulate_all(design, folder, case.codes, stall_seed=seed)) == case.expected()
    lint_all(folder)
    for file in folder.glob("*/knn.*"):
        assert not re.search(r"\[-1:0\]|\{0\{|\b0'[bdh]|\(-1 downto", file.read_text())
    return design


@pytest.mark.parametrize("arch", ARCHITECTURES)
@pytest.mark.parametrize("seed", range(2))
def test_random_model(seed, arch, tmp_path):
    design = check_design(make_case(seed, n=11, n_classes=3), arch, seed, tmp_path)
    for target in HDL_TARGETS:
        run_testbench(target, tmp_path, design.core, design.options)


@pytest.mark.parametrize("arch", ARCHITECTURES)
@pytest.mark.parametrize("kind", DEGENERATE)
def test_degenerate_model(kind, arch, tmp_path):
    seed = list(DEGENERATE).index(kind)
    check_design(make_case(seed, n_samples=8, **DEGENERATE[kind]), arch, seed, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("arch", ARCHITECTURES)
@pytest.mark.parametrize("seed", range(100, 130))
def test_many_random_models(seed, arch, tmp_path):
    rows = 12 if arch in ARCHITECTURES[:2] else 70
    check_design(make_case(seed, max_rows=rows), arch, seed, tmp_path)


def test_table_words_longer_than_a_line(tmp_path):
    case = make_case(3, n=4, d=9, format="Q24.24", metric="manhattan", n_samples=4)
    design = case.design("scan", lanes=2)
    generate(design, tmp_path)
    assert '\n      & x"' in (tmp_path / "vhdl" / "knn.vhd").read_text()
    assert answers(simulate_all(design, tmp_path, case.codes)) == case.expected()
    lint_all(tmp_path)
