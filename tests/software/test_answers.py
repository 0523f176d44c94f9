"""Every target against the oracle, compiled under strict flags."""

from fractions import Fraction

import numpy as np
import pytest

from knn_hw import Model
from knn_hw.tools.software_run import TOOLCHAINS
from tests.software.cases import Case, hard_cases, standard_cases, wrong_cases
from tests.support import need

FUSING = ["-O3", "-march=native", "-ffp-contract=fast"]
SANITIZED = ["-O0", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
BUILDS = {
    "c-sanitized": ("c", SANITIZED, "gcc"),
    "c-native": ("c", FUSING, "gcc"),
    "cpp-unoptimised": ("cpp", ["-O0"], "g++"),
    "cpp-native-clang": ("cpp", FUSING, "clang++"),
    "rust-unoptimised": ("rust", ["-Copt-level=0"], None),
    "rust-native": ("rust", ["-Copt-level=3", "-Ctarget-cpu=native"], None),
    "java": ("java", [], None),
    "matlab": ("matlab", [], None),
    "st": ("st", [], None),
    "python": ("python", [], None),
}
MORE_BUILDS = {
    "c-portable": ("c", ["-O2"], "gcc"),
    "c-native-clang": ("c", FUSING, "clang"),
    "cpp-native": ("cpp", FUSING, "g++"),
}


def check(build, cases, folder):
    target, flags, program = (BUILDS | MORE_BUILDS)[build]
    if target in TOOLCHAINS:
        need(program or TOOLCHAINS[target].program)
    assert wrong_cases(target, cases, folder, flags, program) == []


@pytest.mark.parametrize(
    "build", [*BUILDS, *(pytest.param(build, marks=pytest.mark.slow) for build in MORE_BUILDS)]
)
def test_gives_the_oracles_answers(build, tmp_path):
    check(build, standard_cases(), tmp_path)


def test_the_cases_would_catch_a_fused_multiply_add():
    def fused(sample, row):
        total = 0.0
        for a, b in zip(sample, row, strict=True):
            total = float(Fraction(a - b) ** 2 + Fraction(total))
        return total

    case = standard_cases()["iris_rows"]
    rows = case.model.rows.tolist()
    assert any(
        min(range(150), key=lambda i: fused(u, rows[i])) + 1 != cls
        for u, (cls, _) in zip(case.samples.tolist(), case.expected, strict=True)
    )


def test_rust_tables_as_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr("knn_hw.software.tables._BULKY_VALUES", 0)
    check(
        "rust-native", {name: standard_cases()[name] for name in ("iris", "grid", "wide")}, tmp_path
    )
    assert all(
        "from_le_bytes" in (tmp_path / f"{name}.rs").read_text() for name in ("iris", "wide")
    )


@pytest.mark.slow
@pytest.mark.parametrize("build", ["c-native", "rust-native", "java", "matlab", "st"])
def test_more_hard_cases(build, tmp_path):
    check(build, hard_cases(1, metrics_a_kind=3), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("build", ["c-native", "rust-native", "java", "matlab", "st"])
def test_tables_beyond_the_limits_of_a_java_method_and_a_plc_array(build, tmp_path):
    rng = np.random.default_rng(2)
    distinct, letters = rng.normal(size=(70_005, 2)), rng.integers(0, 16, (16_005, 16)) * 1.0
    many_classes = rng.permutation(70_000) % 60_000
    cases = {
        "tall": Case(Model(distinct[5:], many_classes, 3), distinct[:7]),
        "letters": Case(Model(letters[5:], rng.integers(0, 26, 16_000), 5), letters[:7]),
        "voters": Case(Model(letters[:2100], np.ones(2100), 1024), letters[:2]),
    }
    check(build, cases, tmp_path)
