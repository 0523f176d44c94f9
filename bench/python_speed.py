"""Generated Python and both references against scikit-learn, on one thread, in CPU time.

One sample: the peer is the fastest of scikit-learn's algorithms, and the target is 5× its speed.
Batch: the peer is its `brute`, and the target is half its speed.
"""

import os

# OpenBLAS reads these when NumPy loads: one thread, and the kernels of the real processor.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

import argparse
import runpy
import time
from tempfile import TemporaryDirectory

import numpy as np
from datasets import EXTRA, STANDARD, load
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from tabulate import tabulate

from knn_hw import Design, Model
from knn_hw.options import METRICS

SCALERS = {"standard": StandardScaler, "minmax": MinMaxScaler}
ROUNDS = 5
SINGLE_SAMPLES = 40


def microseconds(contenders, batches):
    """Each contender's best time a sample; they take turns, so that all meet the same noise."""
    best = dict.fromkeys(contenders, np.inf)
    for _ in range(ROUNDS):
        for name, predict in contenders.items():
            start = time.process_time()
            for batch in batches:
                predict(batch)
            best[name] = min(best[name], time.process_time() - start)
    return {name: 1e6 * seconds / sum(map(len, batches)) for name, seconds in best.items()}


def our_predictors(data, metric, scale):
    model = Model(data.X, data.y, 5, metric=metric, scale=scale)
    design = Design(model)
    with TemporaryDirectory() as folder:
        design.write(folder, ["python"])
        generated = runpy.run_path(f"{folder}/python/knn.py")["predict"]
    wanted = model.predict(data.X_test)
    if not np.array_equal(generated(data.X_test), (wanted.cls, wanted.votes)):
        raise SystemExit(f"{data.name}: the generated module differs from the float reference")
    return {"generated": generated, "float": model.predict, "fixed": design.predict}


def peer(data, metric, scale, algorithm):
    estimator = KNeighborsClassifier(5, metric=metric, algorithm=algorithm)
    if scale:
        estimator = make_pipeline(SCALERS[scale](), estimator)
    # Text labels would cost scikit-learn time that has nothing to do with the search.
    return estimator.fit(data.X, np.unique(data.y, return_inverse=True)[1]).predict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the data folder")
    parser.add_argument("--sets", nargs="+", default=STANDARD, choices=STANDARD + EXTRA)
    parser.add_argument("--metric", default="euclidean", choices=METRICS)
    parser.add_argument("--scale", choices=SCALERS)
    args = parser.parse_args()

    tables = {"One sample": [], "Batch": []}
    for name in args.sets:
        data = load(name, args.folder)
        ours = our_predictors(data, args.metric, args.scale)
        peers = {a: peer(data, args.metric, args.scale, a) for a in ("brute", "kd_tree")}
        for table, rivals, batches in (
            ("One sample", peers, data.X_test[:SINGLE_SAMPLES, None]),
            ("Batch", {"brute": peers["brute"]}, [data.X_test]),
        ):
            times = microseconds(ours | rivals, batches)
            theirs = min(times[rival] for rival in rivals)
            cells = [f"{times[our]:.1f} ({theirs / times[our]:.1f}×)" for our in ours]
            tables[table].append([name, f"{theirs:.1f}", *cells])
    headers = ["set", "scikit-learn", "generated Python", "Model.predict", "fixed reference"]
    for title, rows in tables.items():
        print(f"{title}: µs a sample (speed over scikit-learn's)\n")
        print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n")


if __name__ == "__main__":
    main()
