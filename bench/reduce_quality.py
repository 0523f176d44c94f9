"""Test accuracy of the rows that --max-rows keeps, against as many rows chosen at random."""

import argparse
import time

import numpy as np
from datasets import EXTRA, STANDARD, load
from tabulate import tabulate

from knn_hw import Model
from knn_hw.reduce import reduce_rows

RANDOM_DRAWS = 10


def accuracy(model, data):
    return np.mean(model.predict(data.X_test).labels == data.y_test)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the data folder")
    parser.add_argument("--sets", nargs="+", default=STANDARD + EXTRA, choices=STANDARD + EXTRA)
    parser.add_argument("--share", type=float, default=0.1, help="of the rows, up to 2,000")
    parser.add_argument("-k", type=int, default=5)
    args = parser.parse_args()

    rng, table = np.random.default_rng(1), []
    for name in args.sets:
        data = load(name, args.folder)
        model = Model(data.X, data.y, args.k)
        n_kept = min(round(args.share * model.n_rows), 2000)
        start = time.process_time()
        ours = reduce_rows(model, n_kept).model
        seconds = time.process_time() - start
        draws = [rng.choice(model.n_rows, n_kept, replace=False) for _ in range(RANDOM_DRAWS)]
        random = np.mean([accuracy(model.subset(rows), data) for rows in draws])
        shares = [f"{a:.1%}" for a in (accuracy(model, data), accuracy(ours, data), random)]
        table.append([name, f"{model.n_rows:,}", f"{n_kept:,}", *shares, f"{seconds:.1f}"])
    headers = ["set", "rows", "kept", "all rows", "--max-rows", "random rows", "CPU s"]
    print(tabulate(table, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
