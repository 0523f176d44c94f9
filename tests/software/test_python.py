import subprocess
import sys
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from knn_hw import Design, InputError, Model
from knn_hw.options import METRICS, Options
from knn_hw.software.python import emit_python
from knn_hw.targets import emit_into
from knn_hw.tools.python_run import run_python
from tests import oracle
from tests.hard_data import KINDS, hard_case

WORKED = Model(
    [[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]],
    list("ABABBB"),
    3,
    feature_names=["width", "Height (cm)"],
    index_base=1,
)


def load(model, **options):
    (source,) = emit_python(model, Options(**options)).values()
    namespace = {"__name__": __name__}
    exec(source, namespace)
    return SimpleNamespace(**namespace)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("kind", KINDS)
def test_matches_the_oracle(kind, metric):
    rng = np.random.default_rng(1)
    for n_rows, n_features, k in [(1, 1, 1), (200, 3, 4)]:
        rows, samples = hard_case(kind, rng, n_rows, n_features)
        classes = rng.choice([0, 7, 900_000], n_rows).tolist()
        knn = load(Model(rows, classes, k, metric=metric))
        wanted = [oracle.classify(rows.tolist(), classes, u, k, metric) for u in samples.tolist()]
        assert list(zip(*knn.predict(samples), strict=True)) == wanted
        assert [knn.predict(u) for u in samples] == wanted


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_scales_raw_samples_and_counts_every_class(scale):
    X, y = load_iris(return_X_y=True)
    model = Model(X / 100, y, 9, scale=scale)
    samples = np.vstack([X[50::4] / 100 + 0.001, [1e308, 0, -1e308, 0]])  # the last overflows
    terms = list(zip(model.scaler.offset.tolist(), model.scaler.gain.tolist(), strict=True))

    def scaled(raw):
        return [(value - offset) * gain for value, (offset, gain) in zip(raw, terms, strict=True)]

    rows = [scaled(row) for row in model.rows.tolist()]
    tallies = [Counter(y[oracle.neighbours(rows, scaled(u), 9)]) for u in samples.tolist()]
    assert load(model).class_votes(samples).tolist() == [[t[0], t[1], t[2]] for t in tallies]


def test_names_labels_and_shapes():
    knn = load(WORKED)
    assert (knn.FEATURE_WIDTH, knn.FEATURE_HEIGHT_CM, knn.CLASS_A, knn.CLASS_B) == (0, 1, 1, 2)
    assert knn.predict([2, 2]) == knn.predict([[2], [2]]) == (knn.CLASS_A, 2)
    assert knn.class_votes([2, 2]).tolist() == [2, 1]
    assert knn.label(knn.predict([[2, 2], [8, 8]])[0]) == ["A", "B"]
    assert [len(result) for result in knn.predict(np.empty((0, 2)))] == [0, 0]
    with pytest.raises(ValueError, match="no class"):
        knn.label(0)


def test_a_dataframe_is_matched_by_name():
    knn = load(WORKED)
    frame = pd.DataFrame({"Height (cm)": [-9.0], "id": [99.0], "width": [4.0]})
    assert np.ravel(knn.predict(frame)).tolist() == [knn.CLASS_A, 2]
    with pytest.raises(ValueError, match="no column 'width'"):
        knn.predict(frame.drop(columns="width"))


@pytest.mark.parametrize(
    "u", [[1, np.nan], [np.inf, 1], [1], [1, 2, 3], [[1, 2, 3]], 1.0, [], [[[1, 2]]], ["a", "b"]]
)
def test_refuses(u):
    knn = load(WORKED)
    for function in (knn.predict, knn.class_votes):
        with pytest.raises(ValueError):
            function(u)


def test_users_text_stays_text():
    texts = ['"""\nraise SystemExit', "\\u000a\\", "'é猫{{ 1 }}", "names"]
    knn = load(Model(np.eye(4), texts, 1, feature_names=texts))
    assert list(knn.FEATURES) == texts
    assert knn.label(knn.predict(np.eye(4))[0]) == texts


def test_the_sampler_holds_between_periods():
    sampler, a, b = load(WORKED, sample_time=0.1).Sampler(), [2, 2], [8, 8]
    steps = [
        (0.1, a, 1),
        (0.15, b, 1),
        (0.19, [np.nan], 1),  # not looked at
        (0.2, b, 2),
        (0.3, a, 1),  # just short of 0.1 + 0.1 + 0.1
        (5.0, b, 2),
        (5.05, a, 2),  # missed periods are not made up
        (0.0, a, 1),  # the clock went back
    ]
    assert [sampler.step(t, u)[0] for t, u, _ in steps] == [cls for *_, cls in steps]
    for t, u in [(0.1, [np.nan, 0]), (np.nan, b)]:
        with pytest.raises(ValueError):
            sampler.step(t, u)
    assert sampler.step(0.11, b) == (2, 3)
    assert not hasattr(load(WORKED), "Sampler")


def test_runs_from_its_folder_needs_only_numpy_and_passes_the_linter(tmp_path):
    design = Design(WORKED, name="worked", sample_time=1)
    with pytest.raises(InputError, match="is missing"):
        run_python(tmp_path, WORKED, design.options, np.zeros((1, 2)))
    emit_into(design, "python", tmp_path)
    cls, votes = run_python(tmp_path, WORKED, design.options, np.array([[2.0, 2], [8, 8]]))
    assert (cls.tolist(), votes.tolist()) == ([1, 2], [2, 3])
    script = "import sys; sys.modules.update(knn_hw=None, scipy=None); import worked"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "python", check=True)
    lint = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=E4,E7,E9,F,W,B"]
    subprocess.run([*lint, "worked.py"], cwd=tmp_path / "python", check=True)
