import numpy as np
import pytest

from knn_hw import BuildError, Design, InputError, Model
from knn_hw.options import SOFTWARE_TARGETS
from knn_hw.targets import emit_into, run_target
from knn_hw.tools.software_run import TOOLCHAINS
from tests.support import need

ROWS = [[1, 1], [2, 1], [4, 1], [8, 7], [9, 8], [7, 9]]
SAMPLES = np.array([[2.0, 2.0], [8.0, 8.0]])


def design(labels="ABABBB"):
    return Design(Model(ROWS, list(labels), 3), name="Worked")


@pytest.mark.parametrize("target", SOFTWARE_TARGETS)
def test_runs_the_files_in_the_folder_and_leaves_it_alone(target, tmp_path):
    if target in TOOLCHAINS:
        need(TOOLCHAINS[target].program)
    emit_into(design("BABAAA"), target, tmp_path)
    (tmp_path / target / "users_own.c").write_text("not C")
    before = sorted(tmp_path.rglob("*"))
    cls, votes = run_target(design(), target, tmp_path, SAMPLES)
    assert (cls.tolist(), votes.tolist()) == ([1, 0], [2, 3])
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(("target", "file"), [("c", "Worked.c"), ("st", "Worked.st")])
def test_a_broken_or_missing_file_is_reported(target, file, tmp_path):
    need("cc")
    emit_into(design(), target, tmp_path)
    (tmp_path / target / file).write_text("broken")
    with pytest.raises(BuildError, match=r"(?i)broken"):
        run_target(design(), target, tmp_path, SAMPLES)
    (tmp_path / target / file).unlink()
    with pytest.raises(InputError, match=f"{file} is missing"):
        run_target(design(), target, tmp_path, SAMPLES)
