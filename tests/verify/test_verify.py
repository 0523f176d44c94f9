import json
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from knn_hw import Design, Model
from knn_hw.cli import main
from knn_hw.options import HDL_TARGETS, TARGETS
from knn_hw.verify import verify_folder
from tests.support import need

ROWS = [[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]]
MODEL = Model(ROWS, list("ABABBB"), k=3)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    need("iverilog", "ghdl", "cc")
    root = tmp_path_factory.mktemp("originals")
    for target in (*HDL_TARGETS, "c", "python"):
        Design(MODEL, "UQ4.0", "scan").write(root / target, [target])
    return root


def edit(originals, tmp_path, path, pattern, replace):
    target = path.split("/")[0]
    folder = shutil.copytree(originals / target, tmp_path / target)
    text, count = re.subn(pattern, replace, (folder / path).read_text(), count=1, flags=re.S)
    assert count == 1
    (folder / path).write_text(text)
    return folder


def verify(*arguments):
    return CliRunner().invoke(main, ["verify", *map(str, arguments)], catch_exceptions=False)


def rows_of(output):
    return {line.split()[0]: line.split()[1:] for line in output.split("\n\n")[0].splitlines()}


def flip(match):
    """Bit 1 of a hexadecimal word, which is in the first feature of its row."""
    return f"{match[1]}{int(match[2], 16) ^ 2:0{len(match[2])}x}"


def test_every_target_passes_and_the_result_is_recorded(tmp_path):
    need("iverilog", "ghdl", "cc", "c++", "rustc", "javac", "octave-cli")
    Design(MODEL).write(tmp_path / "out", TARGETS)
    (tmp_path / "queries.csv").write_text("2,2\n5,5\n")
    result = verify(tmp_path / "out", "--queries", tmp_path / "queries.csv", "--seconds", 3)
    rows = rows_of(result.stdout)
    assert result.exit_code == 0 and rows["target"][:3] == ["tool", "samples", "mismatches"]
    assert all(rows[t][2:] == ["0", "ok"] and int(rows[t][1]) > 20 for t in TARGETS)
    record = json.loads((tmp_path / "out" / "verify.json").read_text())
    assert record["passed"] and sorted(c["target"] for c in record["checks"]) == sorted(TARGETS)


@pytest.mark.parametrize(
    ("path", "pattern", "replace"),
    [
        ("verilog/knn.v", r"(_FROM_0 = \{\s+\d+'h)(\w+)", flip),
        ("systemverilog/knn.sv", r"(_FROM_0 = \{\s+\d+'h)(\w+)", flip),
        ("vhdl/knn.vhd", r'(_type := \(\s+x")(\w+)', flip),
        ("verilog/knn.v", r"(module knn_vote.*?) < ", r"\1 > "),
        ("systemverilog/knn.sv", r"(module knn_vote.*?) < ", r"\1 > "),
        ("vhdl/knn.vhd", r"(entity knn_vote.*?) < ", r"\1 > "),
        ("c/knn.c", r"\{4, 1\}", "{5, 1}"),
    ],
)
def test_samples_find_a_changed_constant_or_comparison(path, pattern, replace, originals, tmp_path):
    result = verify(edit(originals, tmp_path, path, pattern, replace), "--allow-edits")
    _tool, _samples, mismatches, status = rows_of(result.stdout)[path.split("/")[0]]
    assert (result.exit_code, status) == (1, "FAILED") and int(mismatches) > 0
    assert "gave cls" in result.stdout and "verification failed" in result.stderr


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("verilog/knn_tb.v", r"(3: vector = .*?2'd)\d(\};)"),
        ("systemverilog/knn_tb.sv", r"(3: vector = .*?2'd)\d(\};)"),
        ("vhdl/knn_tb.vhd", r"(3 => \(x.*?, \d, )\d(\))"),
    ],
)
def test_a_changed_expected_value_fails_the_testbench(path, pattern, originals, tmp_path):
    result = verify(
        edit(originals, tmp_path, path, pattern, r"\g<1>0\2"), "--allow-edits", "--seconds", 1
    )
    assert result.exit_code == 1 and re.search(r"FAIL: 1 of \d+ answers are wrong", result.stdout)


def test_an_edit_that_no_sample_shows_still_fails_unless_allowed(originals, tmp_path):
    folder = edit(originals, tmp_path, "python/knn.py", r"\Z", "\nspare = 1\n")
    result = verify(folder)
    assert result.exit_code == 1 and rows_of(result.stdout)["python"][2:] == ["0", "EDITED"]
    assert verify(folder, "--allow-edits").exit_code == 0


def test_comments_and_line_endings_are_no_edit(originals, tmp_path):
    folder = edit(originals, tmp_path, "c/knn.c", r"\A", "/* Our licence. */\r\n")
    assert verify(folder).exit_code == 0


def test_a_missing_tool_is_never_a_pass(tmp_path, monkeypatch):
    Design(MODEL).write(tmp_path / "mixed", ["vhdl", "python"])
    Design(MODEL).write(tmp_path / "alone", ["vhdl"])
    monkeypatch.setenv("PATH", str(tmp_path))
    mixed, alone = verify(tmp_path / "mixed"), verify(tmp_path / "alone")
    assert rows_of(mixed.stdout)["vhdl"] == ["ghdl", "-", "-", "not", "run"]
    assert "apt install ghdl" in mixed.stdout and mixed.exit_code == 0
    assert alone.exit_code == 1 and "nothing was verified" in alone.stderr


def test_a_deleted_file_fails(originals, tmp_path):
    folder = shutil.copytree(originals / "verilog", tmp_path / "out")
    (folder / "verilog" / "knn.v").unlink()
    result = verify(folder)
    assert result.exit_code == 1 and "knn.v is missing" in result.stdout


def test_each_difference_is_named(tmp_path):
    need("iverilog")
    Design(Model([[0, 0], [1, 0], [15, 0], [14, 15]], [0, 1, 0, 1], k=1), "UQ4.0").write(
        tmp_path / "out"
    )
    (tmp_path / "queries.csv").write_text("7.6,0\n1,1\n500,9\n8.4,0\n")
    result = verify(tmp_path / "out", "--queries", tmp_path / "queries.csv", "--seconds", 1)
    listed = re.findall(r"^query (\d) +(near tie|saturated)", result.stdout, re.M)
    assert result.exit_code == 0 and listed == [("3", "saturated"), ("4", "near tie")]


def test_time_bounds_the_queries_and_says_so(originals):
    queries = np.random.default_rng(0).uniform(0, 15, (5000, 2))
    (check,) = verify_folder(originals / "vhdl", queries, seconds=0.2).checks
    assert check.status == "ok" and check.samples < 500 and "of the 5,000 queries" in check.notes[0]


@pytest.mark.parametrize("arguments", [["nowhere"], ["--seconds", "0", "."]])
def test_bad_input(arguments):
    result = verify(*arguments)
    assert result.exit_code == 2 and result.stderr.startswith("error: ")
