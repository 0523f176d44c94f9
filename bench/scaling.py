"""CPU time and peak memory of each command and Python call, at one size and ten times the rows.

The target is 12× at most. Each step is a process of its own, child programs included. A Python
call is timed without the imports and the set-up before it. The data is made afresh from a seed.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from tabulate import tabulate

from knn_hw.options import HDL_TARGETS, SOFTWARE_TARGETS, TARGETS

QUERIES = {"queries.csv": 1000, "few.csv": 3}  # simulators get the few

COMMANDS = [
    *(f"generate train.csv -o {target} --target {target}" for target in TARGETS),
    *(f"generate train.csv -o {arch} --arch {arch}" for arch in ("scan", "indexed")),
    "generate train.csv -o scaled --scale standard --metric manhattan --bus axil",
    "generate train.csv -o fitted --format narrowest --device ecp5-85k",
    "generate train.csv -o reduced --max-rows 300",
    *(f"predict verilog queries.csv --on {on}" for on in ("float", "fixed")),
    "predict verilog train.csv",
    "predict verilog queries.csv --explain",
    "predict verilog few.csv --on amaranth",
    *(f"predict {target} few.csv --on {target}" for target in HDL_TARGETS),
    *(f"predict {target} queries.csv --on {target}" for target in SOFTWARE_TARGETS),
    *(f"verify {target} --seconds 2" for target in TARGETS),
    "report verilog",
    "report verilog --queries queries.csv",
    "explore train.csv --device ecp5-85k",
]
SLOW_COMMANDS = ["synth verilog --device ecp5-85k", "build reduced --board ulx3s-85f"]
CALLS = [
    "Model(X, y)",
    "Model.from_file('train.csv')",
    "Model.from_sklearn(estimator)",
    "model.predict(U)",
    "model.kneighbors(U)",
    "[model.predict(u) for u in U]",
    "Design(model).predict(U)",
    "Design(model).differences(U)",
    "Design(model).component()",
    "Design(model).write('written', ['verilog', 'c'])",
    "Design(model)._repr_html_()",
    "reduce_rows(model, 300)",
]
CALLER = """\
import sys, time, numpy as np
from knn_hw import Design, Model
from knn_hw.reduce import reduce_rows
import knn_hw.files, knn_hw.gateware.architectures
X, y, U = np.load("arrays.npz").values()
model = Model(X, y)
if "estimator" in sys.argv[1]:
    from sklearn.neighbors import KNeighborsClassifier
    estimator = KNeighborsClassifier().fit(X, y)
start = time.process_time()
eval(sys.argv[1])
print(time.process_time() - start)
"""


def make_data(folder, n_rows, n_features):
    """Six curved, overlapping classes of sensor-like readings, to two decimals."""
    rng = np.random.default_rng(7)
    mixing, centres = rng.normal(size=(4, n_features)), rng.normal(scale=1.5, size=(6, 4))
    header = ",".join([*(f"sensor_{j}" for j in range(n_features)), "state"])
    tables = {}
    for name, count in (QUERIES | {"train.csv": n_rows}).items():
        y = rng.integers(6, size=count)
        X = 20 * np.tanh((centres[y] + rng.normal(size=(count, 4))) @ mixing / 5)
        tables[name] = (X + rng.normal(scale=0.5, size=X.shape)).round(2), y
        np.savetxt(
            folder / name, np.column_stack(tables[name]), "%g", ",", header=header, comments=""
        )
    np.savez(folder / "arrays.npz", *tables["train.csv"], tables["queries.csv"][0])


def measure(step, folder):
    """CPU seconds, and the peak megabytes of the largest process; None if the step failed."""
    arguments = ["-c", CALLER, step] if step in CALLS else ["-m", "knn_hw", *step.split()]
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            stdout=out,
            stderr=err,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        print(f"{step}: {(folder / 'err').read_text()[-400:]}", file=sys.stderr)
        return None
    whole = usage.ru_utime + usage.ru_stime
    return float((folder / "out").read_text()) if step in CALLS else whole, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2000, help="the smaller size")
    parser.add_argument("--features", type=int, default=8)
    parser.add_argument("--only", default="", help="a pattern; a step needs its generate too")
    parser.add_argument("--slow", action="store_true", help="also synth and build")
    args = parser.parse_args()

    steps = [s for s in COMMANDS + SLOW_COMMANDS * args.slow + CALLS if re.search(args.only, s)]
    table = []
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        folders = Path(small), Path(large)
        for folder, n_rows in zip(folders, (args.rows, 10 * args.rows), strict=True):
            make_data(folder, n_rows, args.features)
        for step in steps:
            results = [measure(step, folder) for folder in folders]
            cells = ["failed"]
            if all(results):
                (time, memory), (time10, memory10) = results
                cells = [f"{time:.3g}", f"{time10:.3g}", f"{time10 / time:.1f}×"]
                cells += [f"{memory:.0f}", f"{memory10:.0f}", f"{memory10 / memory:.1f}×"]
            table.append([f"`{step}`", *cells])
            print(*table[-1], file=sys.stderr)
    print(f"{args.rows:,} and {10 * args.rows:,} rows of {args.features} features\n")
    headers = ["step", "CPU s", "at 10×", "ratio", "MB", "at 10×", "ratio"]
    print(tabulate(table, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
