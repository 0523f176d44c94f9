"""What an output folder holds, and how generating again treats it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from knn_hw import Design, InputError, Model
from knn_hw.limits import MAX_HARDWARE_CLASSES
from knn_hw.options import TARGETS
from knn_hw.output import read_manifest, write_result
from tests.output.support import X, Y, design, snapshot
from tests.support import answers


def test_the_manifest_says_what_was_built(tmp_path):
    written = design(name="tiny", arch="scan").write(tmp_path, ["c", "verilog"])
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (manifest["format_version"], manifest["format"], manifest["arch"]) == (
        1,
        "Q16.16",
        "scan",
    )
    assert manifest["labels"] == [
        {"label": "A", "cls": 0, "rows": 2},
        {"label": "B", "cls": 1, "rows": 4},
    ]
    assert {port["name"]: port["width"] for port in manifest["ports"]}["u"] == 64
    assert manifest["latency"] >= len(X)
    assert {"verilog/tiny.v", "c/tiny.c", "c/tiny.h"} < set(manifest["files"])
    assert {*manifest["files"], "manifest.json"} == set(snapshot(tmp_path)) == set(written.files)


def test_all_targets_give_the_same_bytes_every_time(tmp_path):
    for folder in ("one", "two"):
        assert design().write(tmp_path / folder, "all").targets == list(TARGETS)
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "two")
    Design.open(tmp_path / "one").write(tmp_path / "three", "all")
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "three")


def test_simulink_is_recorded_and_stops_nothing(tmp_path):
    written = design().write(tmp_path, ["simulink", "c"])
    assert written.targets == ["c"]
    assert "matlab" in written.notes[0]
    assert "matlab" in read_manifest(tmp_path)["unsupported_targets"]["simulink"]


def test_software_alone_plans_no_hardware(tmp_path):
    n = MAX_HARDWARE_CLASSES + 1
    huge = Design(Model(np.arange(n)[:, None] * 1e30, np.arange(n)))
    huge.write(tmp_path, ["python"])
    assert not {"fixed", "core"} & vars(huge).keys()
    assert read_manifest(tmp_path)["arch"] is None


@pytest.mark.parametrize("labels", [Y, [7, 9e5] * 3, [-1, 1] * 3, [True, False] * 3])
def test_the_model_comes_back_as_it_was(tmp_path, labels):
    model = Model(X, labels, 2, metric="manhattan", scale="standard", index_base=1)
    Design(model, input_range=(0, 20)).write(tmp_path, ["python"])
    opened = Design.open(tmp_path)
    assert opened.options.input_range == (0, 20)
    assert np.array_equal(opened.model.points, model.points)
    assert answers(opened.model.predict(X)) == answers(model.predict(X))
    assert opened.model.predict(X).labels.dtype == model.predict(X).labels.dtype


@pytest.mark.parametrize(
    "options",
    [
        {"device": "ice40-up5k", "format": "narrowest"},
        {"device": "ice40-up5k", "arch": "scan"},
        {"arch": "indexed", "lanes": 2},
        {"arch": "pipelined", "datapath": "squares"},
    ],
)
def test_opening_searches_for_no_format_and_no_fit(tmp_path, monkeypatch, options):
    built = design(**options)
    built.write(tmp_path)
    monkeypatch.delattr("knn_hw.design.choose_format")
    monkeypatch.delattr("knn_hw.fit.fit_core")
    opened = Design.open(tmp_path)
    assert opened.fixed.format == built.fixed.format
    assert (opened.core.settings, opened.core.timing) == (built.core.settings, built.core.timing)


def test_a_folder_of_format_version_1_opens():
    """Never regenerate the fixture: users have folders like it."""
    opened = Design.open(Path(__file__).parent / "version_1")
    assert (str(opened.fixed.format), opened.core.arch) == ("Q8.8", "scan")
    assert (opened.model.feature_names, opened.model.scaler.kind) == (("x", "y"), "minmax")
    for on in ("float", "fixed", "amaranth"):
        found = opened.predict([[2, 2], [8, 8]], on)
        assert (answers(found), found.labels.tolist()) == ([(1, 2), (2, 3)], ["A", "B"])


def test_targets_already_there_are_rebuilt_and_stale_files_go(tmp_path):
    design().write(tmp_path / "a", ["c", "python", "rust"])
    shutil.rmtree(tmp_path / "a/rust")
    written = design(k=1, name="other").write(tmp_path / "a", ["java"])
    design(k=1, name="other").write(tmp_path / "b", ["c", "java", "python"])
    assert snapshot(tmp_path / "a") == snapshot(tmp_path / "b")
    assert "c/knn.c" in written.removed


def test_results_go_when_the_design_changes_and_only_then(tmp_path):
    design().write(tmp_path, ["c"])
    write_result(tmp_path, "verify.json", json.dumps({"generator": "knn-hw"}))
    design().write(tmp_path, ["c"])
    assert (tmp_path / "verify.json").exists()
    design(k=1).write(tmp_path, ["c"])
    assert not (tmp_path / "verify.json").exists()


def test_users_files_are_never_touched(tmp_path):
    design().write(tmp_path, ["c"])
    theirs = {"c/main.c": b"mine", "report.html": b"<p>knn-hw", "c/knn.h": b"edited"}
    for path, content in theirs.items():
        (tmp_path / path).write_bytes(content)
    written = design(name="other").write(tmp_path, ["c"], force=True)
    assert theirs.items() <= snapshot(tmp_path).items()
    assert written.removed == ["c/knn.c"]
    with pytest.raises(InputError, match="did not write it"):
        write_result(tmp_path, "report.html", '<meta name="generator" content="knn-hw">')


@pytest.mark.parametrize("path", ["c/knn.c", "c", "c/knn.h/notes", "manifest.json"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, path):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text('{"files": []}')
    before = snapshot(tmp_path)
    with pytest.raises(InputError):
        design().write(tmp_path, ["python", "c"], force=True)
    assert snapshot(tmp_path) == before


def test_port_changes_are_told(tmp_path):
    assert design(arch="scan").write(tmp_path).changes == []
    changes = design(arch="combinational", format="Q8.8").write(tmp_path).changes
    assert "port u was 64 bits wide and is now 32" in changes
    assert any(change.startswith("ports removed: clk") for change in changes)


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (Model(X, Y, classes=["B", "A"]), {}, "'B' was cls 1 and is now cls 0"),
        (Model(X, Y, index_base=1), {}, "'A' was cls 0 and is now cls 1"),
        (Model(X, [*Y[:5], "AA"]), {}, "'B' was cls 1 and is now cls 2"),
        (Model(X, Y, feature_names=["y", "x"]), {}, "'y' was number 2 and is now number 1"),
        (Model(X[:, ::-1], Y), {}, "new order"),
        (Model(X, Y), {"format": "Q8.24"}, "Q8.24 for Q16.16"),
    ],
)
def test_a_change_that_callers_would_not_notice_needs_force(tmp_path, model, options, cause):
    targets = ["verilog" if options else "c"]
    design().write(tmp_path, targets)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=f"{cause}.*--force"):
        Design(model, **options).write(tmp_path, targets)
    assert snapshot(tmp_path) == before
    assert cause in "; ".join(Design(model, **options).write(tmp_path, targets, force=True).changes)


def test_more_rows_and_a_new_last_label_need_no_force(tmp_path):
    design().write(tmp_path, ["c"])
    grown = Design(Model([*X, [0, 0]], [*Y, "C"], 3, feature_names=["x", "y"]))
    assert grown.write(tmp_path, ["c"]).changes == ["label 'C' is new"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2}, "upgrade"),
        ({"files": ["../elsewhere"], "sha256": {"../elsewhere": "0"}}, "damaged"),
        ({"files": [], "sha256": {"../elsewhere": "0"}}, "damaged"),
        ({"files": 7}, "damaged"),
        ({"options": None}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted(tmp_path, change, cause):
    design().write(tmp_path, ["c"])
    (tmp_path / "manifest.json").write_text(json.dumps(read_manifest(tmp_path) | change))
    for attempt in (Design.open, design().write):
        with pytest.raises(InputError, match=cause):
            attempt(tmp_path)


def test_a_damaged_model_is_named_and_generating_mends_it(tmp_path):
    design().write(tmp_path, ["c"])
    (tmp_path / "model.knn.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match="generate again"):
        Design.open(tmp_path)
    design().write(tmp_path, ["c"])
    assert Design.open(tmp_path).model.k == 3
