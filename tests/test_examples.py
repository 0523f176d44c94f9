import subprocess
import sys
from pathlib import Path

from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

ROOT = Path(__file__).parents[1]


def output_of(script, folder):
    command = [sys.executable, ROOT / script]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_the_amaranth_simulation_classifies_and_writes_a_waveform(tmp_path):
    lines = output_of("sim/amaranth_iris.py", tmp_path).splitlines()
    assert [line.split(": ")[1].split(",")[0] for line in lines] == [
        "setosa",
        "virginica",
        "virginica",
    ]
    assert "out_valid" in (tmp_path / "iris.vcd").read_text()


def test_the_core_connects_into_a_design_of_the_users(tmp_path):
    X, y = load_iris(return_X_y=True)
    count = (KNeighborsClassifier().fit(X, y).predict(X[::10]) == 2).sum()
    said = output_of("examples/own_design.py", tmp_path)
    assert said == f"{count} of 15 flowers are virginica\n"
