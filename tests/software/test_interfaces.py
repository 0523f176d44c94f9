"""Programs written as a user would, one a language, which must all print the same."""

import sys
from pathlib import Path

import pytest

from knn_hw import Model
from knn_hw.options import Options
from knn_hw.tools.process import run
from knn_hw.tools.software_run import TOOLCHAINS, build
from tests.software.cases import STRICT, write_flat
from tests.software.demo import LABELS, OPTIONS, demo_model
from tests.support import need

PROGRAMS = Path(__file__).parent / "programs"
STEPS = [  # time, the second feature, and what a step with a period of 0.1 s answers
    ("0", "NaN", "refused"),
    ("0", "0", "1 3"),
    ("0.05", "10", "1 3"),
    ("0.06", "NaN", "1 3"),  # not due, so not looked at
    ("0.1", "10", "2 3"),
    ("0.23", "20", "3 3"),  # late, which must not move the next one
    ("0.3", "30", "4 3"),  # just short of 0.1 + 0.1 + 0.1
    ("0.4", "NaN", "refused"),
    ("0.41", "40", "5 3"),  # still due after the refusal
    ("NaN", "50", "refused"),
    ("7.03", "50", "6 3"),  # missed periods are not made up for
    ("7.12", "60", "6 3"),
    ("7.13", "60", "7 3"),
    ("1", "70", "8 3"),  # the clock went back
    ("1.05", "0", "8 3"),
]


@pytest.mark.parametrize("target", [*TOOLCHAINS, "python"])
def test_names_labels_class_votes_refusals_and_steps(target, tmp_path):
    write_flat(target, demo_model(), OPTIONS, tmp_path)
    write_flat(target, Model([[1], [2]], ["a", "b"], 2), Options(name="plain"), tmp_path)
    (tmp_path / "steps.txt").write_text("".join(f"{t} {x}\n" for t, x, _ in STEPS))
    if target == "python":
        command = [sys.executable, "-c", (PROGRAMS / "main.py").read_text()]
    else:
        need(TOOLCHAINS[target].program)
        main = (PROGRAMS / f"main.{TOOLCHAINS[target].extension}").read_text()
        command = build(target, tmp_path, main, STRICT[target])

    assert run(command, tmp_path).stdout.splitlines() == [
        "1 1 2 0.1",
        *(label.encode().hex() for label in LABELS),
        *"31000000",
        *["refused"] * (2 if target == "c" else 3),  # C cannot know a length
        *(answer for *_, answer in STEPS),
    ]
