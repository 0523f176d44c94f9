"""Generating into a folder, and getting the design back from it."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..design import Design
from ..errors import InputError
from ..fixed.format import Format
from ..fixed.reference import FixedModel
from ..options import HDL_TARGETS, TARGETS, Options, require_choice
from ..progress import progress
from ..targets import emit_target
from .changes import hidden_changes, visible_changes
from .manifest import MANIFEST_FILE, Manifest, checksum, describe, dump_manifest, read_manifest
from .store import MODEL_FILE, dump_model, load_model
from .transaction import commit, recover

if TYPE_CHECKING:
    from ..gateware.core import CorePlan

UNSUPPORTED = {
    "simulink": "Simulink's kNN block takes a fitted object, not parameters, so there is no "
    "bridge: call the matlab target from a MATLAB Function block"
}

#: What other commands found out about a design; stale once it changes.
_RESULT_FILES = ("verify.json", "synth.json", "report.html")
_RESULT_MARK = re.compile(rb'"generator"(:| content=) ?"knn-hw')


@dataclass(frozen=True)
class Written:
    """What `Design.write` did. Paths are relative to `folder`."""

    folder: Path
    targets: list[str]
    files: list[str]
    removed: list[str]
    changes: list[str]  # against the design that was there before
    notes: list[str]
    manifest: Manifest


def choose_targets(asked: str | Iterable[str]) -> list[str]:
    """The targets named in a list or a comma-separated string, with `all` spelled out."""
    parts = asked.split(",") if isinstance(asked, str) else asked
    names = [name for part in parts if (name := str(part).strip().lower())]
    for name in names or [""]:
        require_choice(name, (*TARGETS, *UNSUPPORTED, "all"), "target")
    everything = TARGETS if "all" in names else ()
    return [name for name in (*TARGETS, *UNSUPPORTED) if name in names or name in everything]


def write_design(
    design: Design,
    folder: str | PathLike[str],
    targets: str | Iterable[str] = ("verilog",),
    force: bool = False,
) -> Written:
    """Generate `targets`, and those already in `folder`. On any failure nothing is changed."""
    written, save = prepare_design(design, Path(folder), targets, force)
    save()
    return written


def prepare_design(
    design: Design, folder: Path, targets: str | Iterable[str], force: bool
) -> tuple[Written, Callable[[], None]]:
    """All the checks and the slow work of `write_design`, and the quick call that finishes it."""
    asked = choose_targets(targets)
    old = _earlier_manifest(folder)
    owned: dict[str, str] = old["sha256"] if old else {}
    kept = _targets_present(folder, old) if old else []
    built = [name for name in TARGETS if name in asked or name in kept]
    unsupported = {name: why for name, why in UNSUPPORTED.items() if name in asked + kept}

    outline = describe(design, built, unsupported, {})
    hidden = hidden_changes(old, outline, folder, design.model) if old else []
    if hidden and not force:
        more = f" (and {len(hidden) - 3:,} more)" if len(hidden) > 3 else ""
        raise InputError(
            f"code that calls the design in {folder} would not notice that "
            f"{'; '.join(hidden[:3])}{more}: pass --force to go ahead, or use another folder"
        )

    files = _emit(design, built)
    manifest = describe(design, built, unsupported, files)
    files[MANIFEST_FILE] = dump_manifest(manifest)
    present = {path: _checksum_of(folder / path) for path in (*files, *owned)}
    write = {path: data for path, data in files.items() if present[path] != checksum(data)}
    for path in write.keys() - owned.keys() - {MANIFEST_FILE}:
        _require_free(folder, path)
    edited = [path for path, digest in owned.items() if present[path] not in (digest, None)]
    remove = [path for path in owned if path not in files and present[path] == owned[path]]
    if old and write:
        remove += [name for name in _RESULT_FILES if _is_result(folder / name)]

    notes = [f"{name}: {why}." for name, why in unsupported.items() if name in asked]
    if rebuilt := [name for name in built if name not in asked]:
        notes.append(f"Also rebuilt, being in the folder already: {', '.join(rebuilt)}.")
    for path in edited:
        fate = "was replaced" if path in files else "is out of date, but was left in place"
        notes.append(f"{path} had been edited, and {fate}.")
    changes = hidden + visible_changes(old, manifest) if old else []
    written = Written(folder, built, sorted(files), remove, changes, notes, manifest)
    return written, partial(commit, folder, write, remove)


def write_result(folder: Path, name: str, text: str) -> Path:
    """Save `verify.json`, `synth.json` or `report.html`, but never over a user's file.

    `text` must name knn-hw as its generator, in a JSON key or an HTML meta element.
    """
    if not _is_result(folder / name):
        _require_free(folder, name)
    commit(folder, {name: text.encode()})
    return folder / name


def open_design(folder: str | PathLike[str]) -> Design:
    return _StoredDesign(Path(folder))


class _StoredDesign(Design):
    """A design whose format and architecture are read from its manifest, not chosen anew."""

    def __init__(self, folder: Path) -> None:
        self._built = read_manifest(folder)
        given = {f.name: self._built["options"].get(f.name, f.default) for f in fields(Options)}
        given["input_range"] = given["input_range"] and tuple(given["input_range"])
        super().__init__(load_model(folder), **given)
        self.folder = folder

    @cached_property
    def fixed(self) -> FixedModel:
        if self._built["format"] is None:
            return super().fixed
        return FixedModel(self.model, Format.parse(self._built["format"]))

    @cached_property
    def core(self) -> "CorePlan":
        if self._built["arch"] is not None:
            from ..gateware.architectures import plan_core

            settings = self._built["settings"]
            chosen = {
                key: settings[key] for key in ("lanes", "fold", "datapath") if key in settings
            }
            chosen["max_dsp"] = settings.get("dsp", self.options.max_dsp)
            plan = plan_core(self.fixed, replace(self.options, arch=self._built["arch"], **chosen))
            if plan.settings == settings:
                return plan
        return super().core


def _earlier_manifest(folder: Path) -> Manifest | None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, not a folder: name another output folder")
    recover(folder)
    return read_manifest(folder) if os.path.lexists(folder / MANIFEST_FILE) else None


def _targets_present(folder: Path, manifest: Manifest) -> list[str]:
    """A target whose files the user deleted is not brought back."""
    folders = {path.split("/")[0] for path in manifest["files"] if (folder / path).exists()}
    present = [name for name in manifest["targets"] if name in folders]
    return [*present, *manifest["unsupported_targets"]]


def _emit(design: Design, targets: list[str]) -> dict[str, bytes]:
    texts: dict[str, str] = {}
    for target in progress(targets, "generating"):
        texts |= emit_target(design, target)
    if set(targets) & set(HDL_TARGETS):
        from ..hdl import emit_project

        texts |= emit_project(design.core, design.options, targets)
    return {path: text.encode() for path, text in texts.items()} | {
        MODEL_FILE: dump_model(design.model)
    }


def _checksum_of(path: Path) -> str | None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file must go: move it away")
    try:
        return checksum(path.read_bytes())
    except OSError:
        return None


def _require_free(folder: Path, path: str) -> None:
    in_the_way = [folder / part for part in Path(path).parents if not (folder / part).is_dir()]
    for taken in filter(os.path.lexists, (folder / path, *in_the_way)):
        raise InputError(
            f"{taken} is in the way, and knn-hw did not write it: move it, or use another folder"
        )


def _is_result(path: Path) -> bool:
    return path.is_file() and bool(_RESULT_MARK.search(path.read_bytes()))
