"""CPU time to read a training file, beside pandas.read_csv, which makes none of the checks.

python bench/reading.py
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from tabulate import tabulate

from knn_hw import Model

SHAPES = ((25_000, 3), (250_000, 3), (500, 784), (5_000, 784))
REPEATS = 3


def seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


def measure(path, n_rows, n_features):
    X = np.random.default_rng(0).normal(size=(n_rows, n_features)).round(4)
    table = pd.DataFrame(X).add_prefix("f").assign(label=np.where(X[:, 0] > 0, "up", "down"))
    table.to_csv(path, index=False)
    runs = [(seconds(Model.from_file, path), seconds(pd.read_csv, path)) for _ in range(REPEATS)]
    ours, theirs = np.min(runs, axis=0)
    return f"{n_rows:,} × {n_features}", ours, theirs, ours / theirs


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        rows = [measure(Path(folder, "train.csv"), *shape) for shape in SHAPES]
    headers = ("CSV", "Model.from_file (s)", "pandas.read_csv (s)", "Ratio")
    print(tabulate(rows, headers, "github", floatfmt=("", ".3f", ".3f", ".1f")))
