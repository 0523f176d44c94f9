"""The benchmarks' data sets: scikit-learn's bundled ones, the data folder's, and synthetic ones."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn import datasets as bundled

STANDARD = ("iris", "digits", "banana", "phoneme", "pendigits", "letter")
EXTRA = ("wine", "breast_cancer", "clusters", "tall", "wide")

# Rows, features, and the dimensions that each cluster really spans.
_SYNTHETIC = {"clusters": (20_000, 10, 10), "tall": (250_000, 3, 3), "wide": (5_000, 784, 24)}


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray


def load(name: str, folder: str | Path) -> Dataset:
    """A set's training and test rows. Those without a split of their own are split 80/20.

    `folder` holds pendigits.tra and pendigits.tes, and NAME_train.csv and NAME_test.csv for
    banana, phoneme and letter.
    """
    if name == "pendigits":
        train, test = (Path(folder, f"pendigits.{part}") for part in ("tra", "tes"))
        return Dataset(name, *_read(train, header_lines=0), *_read(test, header_lines=0))
    if name in _SYNTHETIC:
        return _clusters(name, *_SYNTHETIC[name])
    if hasattr(bundled, f"load_{name}"):
        X, y = getattr(bundled, f"load_{name}")(return_X_y=True)
        train, test = np.split(np.random.default_rng(0).permutation(len(X)), [len(X) * 4 // 5])
        return Dataset(name, X[train], y[train], X[test], y[test])
    train, test = (Path(folder, f"{name}_{part}.csv") for part in ("train", "test"))
    return Dataset(name, *_read(train, header_lines=1), *_read(test, header_lines=1))


def _read(path: Path, header_lines: int) -> tuple[np.ndarray, np.ndarray]:
    cells = np.char.strip(np.loadtxt(path, dtype=str, delimiter=",", skiprows=header_lines))
    return cells[:, :-1].astype(float), cells[:, -1]


def _clusters(name: str, n_rows: int, n_features: int, rank: int) -> Dataset:
    """Ten overlapping Gaussian clusters with a little noise, to four decimals; 1,000 test rows."""
    rng = np.random.default_rng(0)
    y = rng.integers(10, size=n_rows + 1000)
    latent = rng.normal(scale=2.0, size=(10, rank))[y] + rng.normal(size=(len(y), rank))
    X = latent @ rng.normal(size=(rank, n_features))
    X = (X + rng.normal(scale=0.3, size=X.shape)).round(4)
    return Dataset(name, X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:])
