"""`manifest.json`: what was built, and which files are the product's."""

import json
from dataclasses import asdict
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..design import Design
from ..errors import InputError
from ..options import HDL_TARGETS
from .store import MODEL_FILE
from .transaction import is_inside, recover

MANIFEST_FILE = "manifest.json"
FORMAT_VERSION = 1
GENERATOR = "knn-hw"

Manifest = dict[str, Any]

_NO_HARDWARE: Manifest = dict.fromkeys(("format", "arch", "settings", "latency", "timing")) | {
    "ports": []
}


def describe(
    design: Design, targets: list[str], unsupported: dict[str, str], files: dict[str, bytes]
) -> Manifest:
    model = design.model
    rows_of = np.bincount(model.classes.row_slots, minlength=len(model.classes)).tolist()
    return {
        "format_version": FORMAT_VERSION,
        "generator": GENERATOR,
        "name": design.options.name,
        "targets": targets,
        "unsupported_targets": unsupported,
        **(_hardware(design) if set(targets) & set(HDL_TARGETS) else _NO_HARDWARE),
        "k": model.k,
        "metric": model.metric.name,
        "scaler": model.scaler and model.scaler.kind,
        "index_base": model.index_base,
        "rows": model.n_rows,
        "features": list(model.column_names),
        "labels": [
            {"label": name, "cls": cls, "rows": rows}
            for name, cls, rows in zip(
                model.classes.names, model.cls_values.tolist(), rows_of, strict=True
            )
        ],
        "options": asdict(design.options),
        "model": MODEL_FILE,
        "files": sorted(files),
        "sha256": {path: checksum(files[path]) for path in sorted(files)},
    }


def _hardware(design: Design) -> Manifest:
    from ..hdl import top_ports

    core = design.core
    return {
        "format": str(core.fixed.format),
        "arch": core.arch,
        "settings": core.settings,
        "latency": core.timing.latency,
        "timing": asdict(core.timing),
        "ports": top_ports(core, design.options),
    }


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()


def dump_manifest(manifest: Manifest) -> bytes:
    return (json.dumps(manifest, indent=2, default=lambda scalar: scalar.item()) + "\n").encode()


def read_manifest(folder: str | PathLike[str]) -> Manifest:
    """The manifest of an output folder, after undoing any `generate` that was killed there."""
    folder = Path(folder)
    recover(folder)
    path = folder / MANIFEST_FILE
    try:
        manifest = json.loads(path.read_bytes())
        version = manifest["format_version"] if manifest["generator"] == GENERATOR else None
        newer = version > FORMAT_VERSION  # type: ignore[operator]
        if not newer and not _is_complete(manifest):
            raise ValueError
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{folder} has no {MANIFEST_FILE}: name a folder that knn-hw generate wrote"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is damaged, or is not knn-hw's: restore it, or generate into another folder"
        ) from None
    if newer:
        raise InputError(f"{path} has format_version {version}: upgrade knn-hw to read it")
    return manifest


def _is_complete(manifest: Manifest) -> bool:
    kinds = {"name": str, "options": dict, "unsupported_targets": dict, "sha256": dict}
    kinds |= dict.fromkeys(("targets", "features", "labels", "ports", "files"), list)
    return (
        manifest.keys() >= _NO_HARDWARE.keys()
        and all(isinstance(manifest[key], kind) for key, kind in kinds.items())
        and all(map(is_inside, (*manifest["files"], *manifest["sha256"])))
    )
