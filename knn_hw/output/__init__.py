"""The output folder: writing it whole or not at all, and opening it again."""

from .folder import Written, open_design, write_design, write_result
from .manifest import read_manifest

__all__ = ["Written", "open_design", "read_manifest", "write_design", "write_result"]
