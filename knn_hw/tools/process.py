"""Finding and running other programs, so that none outlives the command that started it."""

import shutil
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from ..errors import BuildError, MissingToolError

_SHOWN_LINES = 25


def find_tool(program: str) -> str | None:
    """The path of `program`: in this Python environment, activated or not, or on PATH."""
    return shutil.which(program, path=sysconfig.get_path("scripts")) or shutil.which(program)


def require_tool(program: str, hint: str) -> str:
    path = find_tool(program)
    if path is None:
        raise MissingToolError(program, hint)
    return path


def run(
    command: Sequence[str | Path],
    cwd: Path,
    *,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    check: bool = True,
) -> subprocess.CompletedProcess[str]:
    """Run `command` to its end. With `check`, a failure raises with the end of its output."""
    program = Path(command[0]).name
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            stdout, stderr = process.communicate(stdin, timeout)
        except BaseException as error:
            _kill_tree(process.pid)
            if isinstance(error, subprocess.TimeoutExpired):
                raise BuildError(f"{program} did not finish in {timeout:g} s") from None
            raise
    if check and process.returncode:
        tail = "\n".join((stdout + stderr).splitlines()[-_SHOWN_LINES:])
        raise BuildError(f"{program} failed with status {process.returncode}:\n{tail}")
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def _kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
