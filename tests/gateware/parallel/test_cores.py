"""Both architectures and both datapaths against the big-integer oracle."""

import random
from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_iris

from knn_hw import Design, Model
from knn_hw.fixed.format import Format
from knn_hw.options import DATAPATHS, HDL_TARGETS, PARALLEL_ARCHITECTURES
from knn_hw.targets import emit_into
from knn_hw.tools.amaranth_sim import simulate
from knn_hw.tools.hdl_sim import simulate_hdl
from tests import oracle
from tests.gateware.cases import METRICS, Case, drive, make_case
from tests.support import answers, need

EACH_DESIGN = pytest.mark.parametrize(
    ("arch", "datapath"), list(product(PARALLEL_ARCHITECTURES, DATAPATHS))
)


def contested_case(seed, rows, **pinned):
    """A case whose answer depends on the sample."""
    rng = random.Random(seed)
    usual = {"n": rows, "k": rng.randint(1, min(7, rows - 2)), "n_classes": rng.choice([2, 3, 5])}
    while True:
        case = make_case(rng.random(), n_samples=40, **(usual | pinned))
        if len(set(case.expected())) > 1:
            return case


def in_amaranth(plan, case, seed):
    if plan.arch == "pipelined":
        return drive(plan, case.samples, seed)
    return answers(simulate(plan, case.codes))


def in_hdl(target, design, case, folder):
    need("ghdl" if target == "vhdl" else "iverilog")
    emit_into(design, target, folder)
    stall_seed = 1 if design.core.arch == "pipelined" else None
    return answers(
        simulate_hdl(target, folder, design.core, design.options, case.codes, stall_seed=stall_seed)
    )


@EACH_DESIGN
@pytest.mark.parametrize("seed", range(40))
def test_matches_the_oracle_on_the_cases_of_the_scan(arch, datapath, seed):
    case = make_case(seed, max_features=6)
    plan = case.design(arch, datapath=datapath).core
    assert in_amaranth(plan, case, seed) == case.expected()


@pytest.mark.parametrize("arch", PARALLEL_ARCHITECTURES)
@pytest.mark.parametrize("seed", range(18))
def test_matches_the_oracle_with_many_rows(arch, seed):
    case = contested_case(seed, 14 + seed, metric=METRICS[seed % 3])
    assert in_amaranth(case.design(arch).core, case, seed) == case.expected()


@EACH_DESIGN
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("format", "d"), [("Q3.0", 3), ("UQ3.1", 2), ("Q4.4", 1), ("UQ1.0", 6)])
def test_every_sample_of_a_small_format(arch, datapath, metric, format, d):
    rows = 7 if datapath == "squares" else {"combinational": 9, "pipelined": 20}[arch]
    case = contested_case(f"{arch}{metric}{format}", rows, metric=metric, format=format, d=d)
    limits = Format.parse(format)
    case.samples = list(product(range(limits.min_code, limits.max_code + 1), repeat=d))
    plan = case.design(arch, datapath=datapath).core
    assert answers(simulate(plan, case.codes)) == case.expected()


@EACH_DESIGN
@pytest.mark.parametrize("seed", range(4))
def test_the_verilog_matches_the_oracle(arch, datapath, seed, tmp_path):
    rows = 5 if datapath == "squares" else 6 + 5 * seed
    case = contested_case(seed + 100, rows, metric=METRICS[seed % 3])
    design = case.design(arch, datapath=datapath)
    assert in_hdl("verilog", design, case, tmp_path) == case.expected()


@pytest.mark.slow
@EACH_DESIGN
@pytest.mark.parametrize("seed", range(30))
def test_every_hdl_matches_the_oracle_on_the_cases_of_the_scan(arch, datapath, seed, tmp_path):
    case = make_case(seed, max_features=6)
    design = case.design(arch, datapath=datapath)
    for target in HDL_TARGETS:
        assert in_hdl(target, design, case, tmp_path) == case.expected()


@pytest.mark.parametrize("target", HDL_TARGETS)
def test_decimal_rows_are_exact_on_and_beside_their_ties(target, tmp_path):
    """Decimal data takes the stretched scores, whose low bits are cut."""
    X, y = (array[::6] for array in load_iris(return_X_y=True))
    rows = [[oracle.encode(value, 16, -(2**31), 2**31 - 1) for value in row] for row in X]
    rng = random.Random(0)
    samples = [
        [(a + b) // 2 + rng.randint(-1, 1) for a, b in zip(*rng.sample(rows[8:], 2), strict=True)]
        for _ in range(150)
    ]
    samples += list(product([-(2**31), 2**31 - 1], repeat=4))
    case = Case(Model(X, y, k=1), "Q16.16", rows, y.tolist(), samples)
    assert in_hdl(target, case.design("pipelined"), case, tmp_path) == case.expected()


@pytest.mark.parametrize("datapath", DATAPATHS)
@pytest.mark.parametrize("metric", METRICS)
def test_the_ends_of_the_widest_format(datapath, metric):
    rows = [[-(2**63), 2**62], [2**62 + 2**10, -(2**63)], [0, 1], [1, 0]]
    samples = list(product([-(2**63), -1, 0, 1, 2**62, 2**63 - 1], repeat=2))
    model = Model(np.array(rows, dtype=float), [0, 1, 2, 3], k=1, metric=metric)
    case = Case(model, "Q64.0", rows, [0, 1, 2, 3], samples)
    plan = case.design("combinational", datapath=datapath).core
    assert answers(simulate(plan, case.codes)) == case.expected()


@pytest.mark.parametrize("arch", PARALLEL_ARCHITECTURES)
@pytest.mark.parametrize("max_dsp", [0, 1, 5])
def test_squares_beyond_the_dsp_budget_are_exact(arch, max_dsp):
    case = contested_case(max_dsp, 4, d=2, metric="euclidean", format="Q10.9")
    plan = case.design(arch, datapath="squares", max_dsp=max_dsp).core
    assert in_amaranth(plan, case, max_dsp) == case.expected()


@pytest.mark.parametrize("datapath", DATAPATHS)
@pytest.mark.parametrize("seed", range(4))
def test_the_pipeline_answers_every_clock_after_its_stated_latency(datapath, seed):
    case = contested_case(seed, 3 + 2 * seed) if seed else make_case(0, n=1)
    plan = case.design("pipelined", datapath=datapath).core
    run = simulate(plan, case.codes)
    assert set(run.latencies) == {plan.timing.latency}
    assert set(np.diff(run.asked)) == {plan.timing.interval} == {1}


@EACH_DESIGN
def test_the_worked_example(arch, datapath):
    model = Model([[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]], list("ABABBB"), k=3)
    result = Design(model, arch=arch, datapath=datapath).predict([2, 2], on="amaranth")
    assert answers(result) == [(0, 2)]
