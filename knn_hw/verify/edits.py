"""Finding generated files whose code was changed. No set of samples could show every such edit."""

import re
from pathlib import Path, PurePosixPath

from ..design import Design
from ..output.manifest import Manifest, checksum
from ..targets import emit_target

_COMMENTS = {".vhd": r"--.*", ".py": r"#.*", ".m": r"%.*", ".st": r"(?s:\(\*.*?\*\))"}
_C_COMMENTS = r"//.*|(?s:/\*.*?\*/)"


def edited_files(design: Design, folder: Path, manifest: Manifest, target: str) -> list[str]:
    """The target's files that differ from the generated ones in more than comments and spacing."""
    changed = [
        path
        for path, digest in manifest["sha256"].items()
        if path.startswith(f"{target}/")
        and (folder / path).is_file()
        and checksum((folder / path).read_bytes()) != digest
    ]
    fresh = emit_target(design, target) if changed else {}
    return [
        path
        for path in changed
        if _code(path, (folder / path).read_text(encoding="utf-8", errors="replace"))
        != _code(path, fresh.get(path, ""))
    ]


def _code(path: str, text: str) -> list[str]:
    comments = _COMMENTS.get(PurePosixPath(path).suffix, _C_COMMENTS)
    return re.findall(r"\w+|\S", re.sub(comments, " ", text))
