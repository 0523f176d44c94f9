"""Changing several files of a folder all together or not at all.

New files are staged inside the folder, so that each move is one rename. A journal lists the
moves before the first is made. An error or Ctrl-C undoes them at once; after a kill, the next
command that opens the folder does.
"""

import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..errors import BuildError

_STAGE_PREFIX = ".knn-hw-pending-"
_JOURNAL = "journal.json"


def is_inside(path: str) -> bool:
    """Whether a path from a manifest or a journal names something below its folder."""
    return bool(Path(path).parts) and not Path(path).anchor and ".." not in Path(path).parts


def commit(folder: Path, write: dict[str, bytes], remove: Collection[str] = ()) -> None:
    """Write and remove files, given by path relative to `folder`."""
    stage = folder / f"{_STAGE_PREFIX}{os.getpid()}"
    created = [parent for parent in (folder, *folder.parents) if not parent.exists()]
    journal = {path: os.path.lexists(folder / path) for path in (*remove, *write)}
    try:
        stage.mkdir(parents=True)
        for number, path in enumerate(journal):
            if path in write:
                (stage / f"{number}.new").write_bytes(write[path])
        (stage / "journal.part").write_text(json.dumps(journal), encoding="utf-8")
        (stage / "journal.part").replace(stage / _JOURNAL)
        for number, (path, existed) in enumerate(journal.items()):
            if existed:
                (folder / path).replace(stage / f"{number}.old")
            if path in write:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (stage / f"{number}.new").replace(folder / path)
        (stage / _JOURNAL).unlink()
        shutil.rmtree(stage, ignore_errors=True)
    except BaseException as error:
        _undo(folder, stage)
        for parent in created:
            with suppress(OSError):
                parent.rmdir()
        if isinstance(error, OSError):
            raise BuildError(
                f"cannot write into {folder} ({error.strerror or error}): nothing was changed"
            ) from None
        raise
    for path in remove:
        _prune(folder, path)


def recover(folder: Path) -> None:
    """Undo the commits of processes that were killed."""
    for stage in folder.glob(f"{_STAGE_PREFIX}*"):
        import psutil

        owner = stage.name.removeprefix(_STAGE_PREFIX)
        if owner.isdecimal() and (int(owner) == os.getpid() or not psutil.pid_exists(int(owner))):
            _undo(folder, stage)


def _undo(folder: Path, stage: Path) -> None:
    if (stage / _JOURNAL).exists():
        journal = json.loads((stage / _JOURNAL).read_bytes())
        for number, (path, existed) in enumerate(journal.items()):
            if not is_inside(path):
                continue
            if os.path.lexists(old := stage / f"{number}.old"):
                old.replace(folder / path)
            elif not existed:
                if not (stage / f"{number}.new").exists():
                    (folder / path).unlink(missing_ok=True)
                _prune(folder, path)
    shutil.rmtree(stage, ignore_errors=True)


def _prune(folder: Path, path: str) -> None:
    """Remove the folders above a removed file, as far as they are empty."""
    with suppress(OSError):
        for parent in Path(path).parents[:-1]:
            (folder / parent).rmdir()
