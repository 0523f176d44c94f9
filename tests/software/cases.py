"""Models with samples, and the oracle's answers for them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits, load_iris, load_wine

from knn_hw import Model
from knn_hw.options import METRICS, Options
from knn_hw.software import emit_software
from knn_hw.tools.software_run import build, classify, driver, run_software
from tests import oracle
from tests.hard_data import KINDS, hard_case

_C_WARNINGS = "-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wdouble-promotion -Wundef -Werror"
STRICT = {
    "c": [*_C_WARNINGS.split(), "-Wstrict-prototypes", "-Wmissing-prototypes", "-Wvla"],
    "cpp": [*_C_WARNINGS.split(), "-Wsign-conversion", "-Wold-style-cast"],
    "rust": ["-Dwarnings"],
    "java": ["-Xlint:all", "-Werror", "--release", "8", "-encoding", "US-ASCII"],
    "matlab": [],
}


@dataclass
class Case:
    model: Model
    samples: np.ndarray

    @cached_property
    def expected(self):
        model = self.model
        rows = [self._scaled(row) for row in model.rows.tolist()]
        classes = model.cls_values[model.classes.row_slots].tolist()
        return [
            oracle.classify(rows, classes, self._scaled(u), model.k, model.metric.name)
            for u in self.samples.tolist()
        ]

    def _scaled(self, values):
        scaler = self.model.scaler
        if scaler is None:
            return values
        steps = zip(values, scaler.offset.tolist(), scaler.gain.tolist(), strict=True)
        return [(value - offset) * gain for value, offset, gain in steps]


def hard_cases(seed, metrics_a_kind):
    """With a class for almost every row, a single wrong neighbour tends to change the answer."""
    rng = np.random.default_rng(seed)
    cases = {}
    for i, kind in enumerate(KINDS):
        for metric in ("euclidean", METRICS[1 + i % 2], METRICS[2 - i % 2])[:metrics_a_kind]:
            n_rows, n_features = rng.choice([33, 100, 300]), rng.choice([1, 2, 3, 6, 11])
            rows, samples = hard_case(kind, rng, n_rows, n_features)
            k = int(rng.choice([1, 2, 5]))
            model = Model(rows, rng.integers(0, n_rows, n_rows), k, metric=metric)
            cases[f"{kind.replace(' ', '_')}_{metric}"] = Case(model, samples)
    return cases


@cache
def standard_cases():
    rng = np.random.default_rng(5)
    iris, species = load_iris(return_X_y=True)
    digits, digit = load_digits(return_X_y=True)
    wine, grower = load_wine(return_X_y=True)
    near_iris = (iris + rng.integers(-3, 4, (3, *iris.shape)) / 10).round(1).reshape(-1, 4)
    grid, on_grid = rng.integers(0, 4, (1200, 3)), rng.integers(-1, 9, (60, 3)) / 2
    latent = rng.normal(size=(130, 5)) @ rng.normal(size=(5, 150))
    wide = (latent + rng.normal(size=latent.shape)).round()
    far = np.array([[1e3], [1e13], [1e160], [1.7e308]]) * rng.choice([-1, 1], (4, 13))
    near_wine = np.vstack([wine[::4] * rng.normal(1, 0.1, wine[::4].shape), far])
    cases = {
        "iris": Case(Model(iris, species, 5), near_iris),
        # Here a fused multiply-add changes answers; test_answers checks that it would.
        "iris_rows": Case(Model(iris, np.arange(150), 1, index_base=1), near_iris),
        "iris_offset": Case(Model(iris + 1e9, species * 450_000 + 7, 4), near_iris[:99] + 1e9),
        "grid": Case(Model(grid, rng.integers(0, 9, 1200), 7), on_grid),
        "k_above_a_block": Case(Model(grid, rng.integers(0, 9, 1200), 75), on_grid),
        "k_above_the_rows": Case(Model(iris[::25], species[::25], 9), iris[:3]),
        "digits": Case(Model(digits[:500], digit[:500], 5), digits[-25:]),
        "wide": Case(Model(wide[:110], np.arange(110), 3), wide[100:]),
        "one": Case(Model([[2.5]], [3], 1), np.array([[0.0], [2.5], [-1e308]])),
    }
    for metric, scale in zip(METRICS, ("standard", "minmax", "standard"), strict=True):
        model = Model(wine / 100, grower, 5, metric=metric, scale=scale)
        cases[f"scaled_{metric}"] = Case(model, near_wine / [[100]] * np.linspace(1, 1.01, 13))
        cases[f"scaled_{metric}"].samples[-1] = far[-1]  # overflows in the scaler
    return cases | hard_cases(0, metrics_a_kind=2)


def write_flat(target, model, options, folder):
    for path, text in emit_software(target, model, options).items():
        (folder / Path(path).name).write_text(
            text, encoding="utf-8" if target == "python" else "ascii"
        )


def wrong_cases(target, cases, folder, flags=(), program=None):
    """The names of the cases that `target` answers wrongly. One compiler run takes them all."""
    if target in STRICT:
        for name, case in cases.items():
            write_flat(target, case.model, Options(name=name), folder)
        command = build(target, folder, driver(target, cases), [*STRICT[target], *flags], program)
        results = classify(command, folder, {name: case.samples for name, case in cases.items()})
    else:
        results = {}
        (folder / target).mkdir()
        for name, case in cases.items():
            options = Options(name=name)
            write_flat(target, case.model, options, folder / target)
            results[name] = run_software(target, folder, case.model, options, case.samples)
    return [
        name
        for name, (cls, votes) in results.items()
        if list(zip(cls.tolist(), votes.tolist(), strict=True)) != cases[name].expected
    ]
