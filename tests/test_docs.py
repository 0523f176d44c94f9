"""Runs every `sh` and `python` block of the README and the docs, a page at a time."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import need

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("boards/**/*.md"))]
BLOCK = re.compile(r"^(<!-- slow -->\n)?```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:|#)([^)#]+)")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def runs():
    for page in PAGES:
        name = str(page.relative_to(ROOT))
        slow = [bool(marker) for marker, _, _ in blocks(page)]
        if not all(slow):
            yield pytest.param(page, False, id=name)
        if any(slow):
            yield pytest.param(page, True, id=f"{name}-whole", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "with_slow"), list(runs()))
def test_the_examples_run(page, with_slow, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    # One program for the page, so that its Python blocks share their names.
    program = ["import subprocess"]
    for slow, language, code in blocks(page):
        if with_slow or not slow:
            shell = f"subprocess.run(['bash', '-euo', 'pipefail', '-c', {code!r}], check=True)"
            program.append(code if language == "python" else shell)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    result = subprocess.run(
        [sys.executable, "-c", "\n".join(program)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    if result.returncode:
        need(*re.findall(r"(\S+)(?: is not installed|: command not found)", result.stderr))
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = LINK.findall(page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
