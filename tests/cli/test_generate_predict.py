"""`generate` and `predict` as a user meets them."""

import csv
import json
import pickle
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner
from sklearn.datasets import load_wine

from knn_hw.cli import main
from tests.output.support import snapshot

IRIS = (Path(__file__).parents[2] / "examples/iris.csv").read_text()
TINY = "x,y,label\n1,1,A\n2,1,B\n4,1,A\n8,7,B\n9,8,B\n7,9,B\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("iris.csv").write_text(IRIS)
    Path("tiny.csv").write_text(TINY)


def run(command, stdin=None, status=0):
    result = CliRunner().invoke(main, shlex.split(command), stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_generate_says_what_it_read_and_built():
    said = " ".join(run("generate iris.csv").stdout.split())
    for part in (
        "150 rows, 4 features",
        "column 5 ('species')",
        "0 setosa 50 1 versicolor 50 2 virginica 50",
        "Leave-one-out accuracy: 96.7%",
        "Q16.16",
        f"5.1, drive {round(5.1 * 2**16)}",
        "Architecture: scan",
        "LUT4",
    ):
        assert part in said
    assert "--scale" not in said
    assert (
        f"latency {json.loads(Path('rtl_out/iris/manifest.json').read_text())['latency']} " in said
    )
    assert Path("rtl_out/iris/verilog/knn.v").is_file()
    predicted = run("predict rtl_out/iris iris.csv")
    assert predicted.stdout.splitlines()[:2] == ["cls,votes,label", "0,5,setosa"]
    assert predicted.stderr == "Accuracy: 96.67% (145 of 150)\n"


def test_scaling_is_suggested_where_it_clearly_helps():
    load_wine(as_frame=True).frame.to_csv("wine.csv", index=False)
    plain = run("generate wine.csv --target c").stdout
    assert "69.7%" in plain
    assert "--scale standard it would be 97.2%" in plain
    assert "accuracy: 97.2%" in run("generate wine.csv --target c --scale standard").stdout


def test_a_coarse_format_is_kept_and_its_cost_measured():
    Path("close.csv").write_text("0.1,a\n0.2,a\n0.3,b\n0.41,b\n0.42,b\n")
    said = run("generate close.csv -k 1 --format Q4.0 -o out").stdout
    assert "Q4.0 is coarse" in said
    assert "accuracy 40.0%" in said
    assert "--format UQ4.0" in run("generate tiny.csv").stdout


def test_max_rows():
    said = run("generate iris.csv --max-rows 30 --target c -o out").stdout
    assert "before" in said and "after" in said
    assert json.loads(Path("out/manifest.json").read_text())["rows"] == 30


@pytest.mark.parametrize("on", ["float", "fixed", "amaranth"])
def test_explain(on):
    run("generate tiny.csv -k 3 -o out")
    lines = run(f"predict out - --explain --on {on}", "2,2").stdout.splitlines()
    assert lines[:2] == ["cls,votes,label", "0,2,A"]
    assert [line.split() for line in lines[-4:-1]] == [
        ["1", "1", "B"],
        ["0", "2", "A"],
        ["2", "5", "A"],
    ]
    assert lines[-1].startswith("Tally: A 2, B 1.")


def test_a_waveform():
    run("generate tiny.csv -k 3 -o out")
    assert run("predict out - --waveform w.vcd", "2,2").stdout.endswith("0,2,A\n")
    assert "out_valid" in Path("w.vcd").read_text()


def test_the_default_is_fixed_with_hdl_and_float_without():
    Path("near.csv").write_text("0,a\n1,b\n")
    for target, answer in (("verilog", "0,1,a"), ("python", "1,1,b")):
        run(f"generate near.csv -k 1 --target {target} -o {target}")
        assert run(f"predict {target} -", "0.500001").stdout.split()[1] == answer


def test_labels_stay_text_and_numbers_keep_their_spelling():
    labels = ["=1+1", "@x", "-ve", "-", "+1", "-2.50", 'a,"b"']
    with Path("odd.csv").open("w", newline="") as file:
        csv.writer(file).writerows((i * i, label) for i, label in enumerate(labels))
    run("generate odd.csv -k 1 --target python -o out")
    printed = [row[2] for row in csv.reader(run("predict out odd.csv").stdout.splitlines()[1:])]
    assert printed == ["'=1+1", "'@x", "'-ve", *labels[3:]]


def test_force():
    run("generate tiny.csv --target c -o out")
    assert "--force" in run("generate tiny.csv --target c -o out --classes B,A", status=2).stderr
    assert "was cls 1" in run("generate tiny.csv --target c -o out --classes B,A --force").stdout


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("generate bad -o out", "", "empty"),
        ("generate bad -o out", TINY + "nan,1,A", "row 8, column 1 ('x') is NaN"),
        ("generate bad -o out", TINY + "1,A", "ragged"),
        ("generate bad -o out", pickle.dumps([]), "Model.from_sklearn"),
        ("generate tiny.csv -o out -k 0", "", "k must be"),
        ("generate tiny.csv -o out --target cobol", "", "cobol"),
        ("generate tiny.csv -o out --format Q2.2", "", "'x'"),
        ("generate tiny.csv -o out --input-range 5", "", "LO:HI"),
        ("generate tiny.csv -o bad/out", "", "bad is a file"),
        ("predict out bad", "1,2,3,4", "2 features"),
        ("predict out bad", "1,2,3", "2 features"),
        ("predict out bad --on rust", "1,2", "--target rust"),
        ("predict out bad --on float --waveform w.vcd", "1,2", "amaranth"),
        ("predict out bad --waveform nowhere/w.vcd", "1,2", "nowhere"),
        ("predict out bad --waveform bad", "1,2", ".vcd"),
        ("predict out bad --on float --port none", "1,2", "--port"),
        ("predict nowhere bad", "1,2", "manifest.json"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(command, content, cause):
    run("generate tiny.csv --target c -o out")
    before = snapshot(Path("out"))
    Path("bad").write_bytes(content.encode() if isinstance(content, str) else content)
    result = run(command, status=2)
    assert cause in result.stderr
    assert result.stdout == ""
    assert snapshot(Path("out")) == before
