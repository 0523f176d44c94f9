"""A generate that fails, is interrupted or is killed leaves the earlier output whole."""

import errno
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from knn_hw import BuildError, Design, InputError
from tests.output.support import design, snapshot


def fail_after(monkeypatch, steps, error):
    """Raise right after the given number of writes and renames."""
    taken = count(1)
    for real in (Path.replace, Path.write_bytes):

        def step(*arguments, real=real):
            real(*arguments)
            if next(taken) == steps:
                raise error

        monkeypatch.setattr(Path, real.__name__, step)


@pytest.mark.parametrize(
    ("error", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "disk full"), BuildError)],
)
def test_a_failure_at_any_step(tmp_path, monkeypatch, error, raised):
    design().write(tmp_path, ["c"])
    before = snapshot(tmp_path)
    for steps in count(1):
        with monkeypatch.context() as patch:
            fail_after(patch, steps, error)
            try:
                design(k=1, name="other").write(tmp_path, ["rust"])
                break
            except raised:
                assert snapshot(tmp_path) == before
    assert steps > 15
    assert Design.open(tmp_path).model.k == 1


def test_a_first_generate_that_fails_leaves_no_folder(tmp_path, monkeypatch):
    fail_after(monkeypatch, 7, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        design().write(tmp_path / "new/deep", ["c"])
    assert snapshot(tmp_path) == {}


def test_a_target_that_cannot_be_built(tmp_path):
    design().write(tmp_path, ["c"])
    before = snapshot(tmp_path)
    with pytest.raises(InputError):
        design(k=1, arch="scan", sample_time=1e-9, clock_mhz=1).write(tmp_path, ["verilog"])
    assert snapshot(tmp_path) == before


KILLED = """
import itertools, os, pathlib, sys
from tests.output.support import design
real, taken = pathlib.Path.replace, itertools.count(1)
pathlib.Path.replace = lambda *paths: os._exit(9) if next(taken) == 7 else real(*paths)
design(k=1, name="other").write(sys.argv[1], ["rust"])
"""


def test_the_next_command_undoes_a_killed_one(tmp_path):
    design().write(tmp_path, ["c"])
    before = snapshot(tmp_path)
    command = [sys.executable, "-c", KILLED, tmp_path]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9
    assert not before.items() <= snapshot(tmp_path).items()
    assert Design.open(tmp_path).model.k == 3
    assert snapshot(tmp_path) == before
