"""What the generated files promise besides answers."""

import os
import platform
import sys

import pytest

from knn_hw.options import SOFTWARE_TARGETS, Options
from knn_hw.software import emit_software
from knn_hw.tools.process import run
from tests.software.cases import STRICT, standard_cases, write_flat
from tests.software.demo import OPTIONS, demo_model
from tests.support import need

VARIED = ("one", "wide", "scaled_chebyshev", "decimals_manhattan")


def write_varied(target, folder):
    write_flat(target, demo_model(), OPTIONS, folder)
    for name in VARIED:
        write_flat(target, standard_cases()[name].model, Options(name=name), folder)
    return ["demo", *VARIED]


@pytest.mark.parametrize("cpu", ["cortex-m0", "cortex-m7"])
def test_c_builds_for_a_cortex_m_with_no_heap_and_no_mutable_globals(cpu, tmp_path):
    need("arm-none-eabi-gcc")
    names = write_varied("c", tmp_path)
    flags = ["-std=c99", "-Os", "-mthumb", f"-mcpu={cpu}", *STRICT["c"], "-c"]
    run(["arm-none-eabi-gcc", *flags, *(f"{name}.c" for name in names)], tmp_path)
    listing = run(["arm-none-eabi-nm", "-AP", *(f"{name}.o" for name in names)], tmp_path).stdout
    symbols = [line.split()[1:3] for line in listing.splitlines()]
    assert {kind for _, kind in symbols} == set("TtrU")
    needed = {name for name, kind in symbols if kind == "U" and not name.startswith("__aeabi_")}
    assert needed <= {"memcpy", "memset", "memmove"}


@pytest.mark.parametrize("file", ["demo.c", "demo.hpp"])
def test_refuses_a_narrow_double(file, tmp_path):
    need("clang")
    write_flat(file.split(".")[1].replace("hpp", "cpp"), demo_model(), OPTIONS, tmp_path)
    for header in ("string.h", "array", "cstddef", "cstdint", "cstring", "optional", "string_view"):
        (tmp_path / header).touch()  # there is no AVR library here
    (tmp_path / "cfloat").write_text("#include <float.h>\n")
    result = run(
        ["clang", "--target=avr", "-ffreestanding", "-I.", "-E", file], tmp_path, check=False
    )
    assert 'error: "demo needs a 64-bit IEEE 754 double' in result.stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x87 unit")
def test_refuses_excess_precision(tmp_path):
    need("gcc")
    write_flat("c", demo_model(), OPTIONS, tmp_path)
    result = run(["gcc", "-mfpmath=387", "-c", "demo.c"], tmp_path, check=False)
    assert result.returncode and "-mfpmath=sse" in result.stderr


def test_rust_is_a_no_std_crate_that_clippy_accepts(tmp_path):
    need("clippy-driver")
    for name in write_varied("rust", tmp_path):
        text = (tmp_path / f"{name}.rs").read_text()
        assert "\n#![no_std]\n#![forbid(unsafe_code)]\n" in text
        flags = ["--edition=2021", "--crate-type=lib", "--emit=metadata", "-Dmissing_docs"]
        run(["clippy-driver", *flags, "-Dwarnings", f"{name}.rs"], tmp_path)


def test_cargo_builds_the_folder(tmp_path):
    need("cargo")
    write_flat("rust", demo_model(), OPTIONS, tmp_path)
    run(["cargo", "build", "--offline", "--target-dir", "out"], tmp_path)
    assert (tmp_path / "out/debug/libdemo.rlib").exists()


@pytest.mark.parametrize("target", SOFTWARE_TARGETS)
def test_there_is_no_period_unless_asked_for(target):
    for sample_time in (0, -1):
        files = emit_software(target, demo_model(), Options(sample_time=sample_time))
        assert not any("sample_time" in text.lower() for text in files.values())
        assert not any("step" in path for path in files)


def test_the_bytes_do_not_depend_on_the_blas(tmp_path):
    script = (
        "import numpy, knn_hw, knn_hw.software as s\n"
        "rows = numpy.random.default_rng(0).integers(0, 9, (400, 70)).cumsum(axis=1)\n"
        "design = knn_hw.Design(knn_hw.Model(rows, rows[:, 0]))\n"
        "print(s.emit_software('c', design.model, design.options)['c/knn.c'])"
    )
    first, second = (
        run([sys.executable, "-c", script], tmp_path, env=os.environ | settings).stdout
        for settings in ({}, {"OPENBLAS_CORETYPE": "Nehalem", "OPENBLAS_NUM_THREADS": "1"})
    )
    assert "BASIS" in first
    assert first == second
