"""Generated C, C++, Rust and Java against nanoflann, faiss and scikit-learn (S1, S2).

python bench/software.py DATA_FOLDER [--sets iris,wide] [--targets c,java] [--portable]
"""

import argparse
import multiprocessing
import os
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
from datasets import STANDARD, Dataset, load
from tabulate import tabulate

from knn_hw import Model
from knn_hw.options import Options
from knn_hw.progress import progress
from knn_hw.software import emit_software
from knn_hw.tools.process import run
from knn_hw.tools.software_run import TOOLCHAINS, build

K = 5
VALUES = 500_000  # bounds the samples of a wide set
TIMERS = Path(__file__).parent / "timers"
NATIVE = {
    "c": ["-O3", "-march=native"],
    "cpp": ["-O3", "-march=native"],
    "rust": ["-Copt-level=3", "-Ctarget-cpu=native"],
}
Timer = Callable[[], float]  # one measurement, in nanoseconds a sample


def samples_of(data: Dataset, count: int) -> np.ndarray:
    """The test rows, then jittered copies: a branch predictor learns a few samples by heart."""
    rng = np.random.default_rng(0)
    extra = max(0, min(count, VALUES // data.X.shape[1]) - len(data.X_test))
    copies = rng.choice(data.X_test, extra)
    jitter = rng.normal(size=copies.shape) * data.X.std(axis=0) / 20
    return np.concatenate([data.X_test, copies + jitter])


def program_timer(
    target: str, main: str, scratch: Path, flags: list[str], checksum: int | None
) -> Timer:
    shutil.copy(TIMERS / "timer.h", scratch)
    command = build(target, scratch, (TIMERS / main).read_text(), flags)

    def measure() -> float:
        lines = [line.split() for line in run(command, scratch).stdout.splitlines()]
        if checksum is not None and int(lines[0][1]) != checksum:
            raise SystemExit(f"{target} does not give the float reference's answers")
        return min(float(took) for took, _ in lines)

    return measure


def our_timer(target: str, model: Model, samples: np.ndarray, scratch: Path, native: bool) -> Timer:
    scratch.mkdir()
    samples.tofile(scratch / "knn.bin")
    for path, text in emit_software(target, model, Options()).items():
        (scratch / Path(path).name).write_text(text)
    expected = model.predict(samples)
    checksum = int((8 * expected.cls + expected.votes).sum())
    flags = NATIVE.get(target, []) if native else []
    return program_timer(target, f"main.{TOOLCHAINS[target].extension}", scratch, flags, checksum)


def nanoflann_timer(model: Model, samples: np.ndarray, scratch: Path, native: bool) -> Timer:
    scratch.mkdir()
    samples.tofile(scratch / "knn.bin")
    cloud = model.points.astype(np.float32), model.classes.row_slots.astype(np.intc)
    (scratch / "cloud.bin").write_bytes(b"".join(part.tobytes() for part in cloud))
    flags = [f"-DROWS={model.n_rows}", f"-DFEATURES={model.n_features}", f"-DK={K}", "-DNDEBUG"]
    flags += NATIVE["cpp"] if native else []
    return program_timer("cpp", "nanoflann.cpp", scratch, flags, None)


def batch_time(peer: str, X: np.ndarray, y: np.ndarray, samples: np.ndarray) -> float:
    """A batch library's best configuration. faiss only searches; its vote is left uncounted."""
    import faiss
    from sklearn.neighbors import KNeighborsClassifier

    calls = []
    if peer == "faiss":
        index = faiss.IndexFlatL2(X.shape[1])
        index.add(X.astype(np.float32))
        calls.append(partial(index.search, samples.astype(np.float32), K))
    else:
        trees = [("kd_tree", np.float64)] if X.shape[1] <= 16 else []
        for algorithm, dtype in [("brute", np.float32), ("brute", np.float64), *trees]:
            estimator = KNeighborsClassifier(K, algorithm=algorithm).fit(X.astype(dtype), y)
            calls.append(partial(estimator.predict, samples.astype(dtype)))
    times = []
    for call in calls:
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times) * 1e9 / len(samples)


def measure(data: Dataset, args: argparse.Namespace, pool: ProcessPoolExecutor) -> dict[str, float]:
    """Microseconds a sample for each of ours and each peer: the best of interleaved rounds."""
    model, samples = Model(data.X, data.y, K), samples_of(data, args.samples)
    native = not args.portable
    with TemporaryDirectory() as scratch:
        timers = {t: our_timer(t, model, samples, Path(scratch, t), native) for t in args.targets}
        timers["nanoflann"] = nanoflann_timer(model, samples, Path(scratch, "peer"), native)
        for peer in ("faiss", "scikit-learn"):
            job = partial(batch_time, peer, data.X, model.classes.row_slots, samples)
            timers[peer] = partial(lambda job: pool.submit(job).result(), job)
        rounds = [{name: timer() for name, timer in timers.items()} for _ in range(args.rounds)]
    return {name: min(times[name] for times in rounds) / 1000 for name in timers}


def report(results: dict[str, dict[str, float]], targets: list[str]) -> str:
    ratios: dict[str, dict[str, float]] = {}
    for name, times in results.items():
        peer = min(took for who, took in times.items() if who not in targets)
        ratios[name] = {f"peer / {t}": peer / times[t] for t in targets if t != "java"}
        if {"c", "java"} <= set(targets):
            ratios[name]["java / c"] = times["java"] / times["c"]
    rows = [{"µs a sample": name, **results[name], **ratios[name]} for name in results]
    columns = next(iter(ratios.values()))
    means = {column: geometric_mean(row[column] for row in ratios.values()) for column in columns}
    rows.append({"µs a sample": "geometric mean", **means})
    return tabulate(rows, headers="keys", tablefmt="github", floatfmt=".3g")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = partial(str.split, sep=",")
    parser.add_argument("folder")
    parser.add_argument("--sets", type=names, default=list(STANDARD))
    parser.add_argument("--targets", type=names, default=["c", "cpp", "rust", "java"])
    parser.add_argument("--portable", action="store_true", help="-O2 for any processor")
    parser.add_argument("--samples", type=int, default=4000, help="fill the test rows up to this")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    # The batch peers start afresh: one thread, and a BLAS free to pick its best kernels.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        sets = progress(args.sets, "measuring")
        results = {name: measure(load(name, args.folder), args, pool) for name in sets}
    print(report(results, args.targets))


if __name__ == "__main__":
    main()
