"""Turn a k-nearest-neighbour training set into exact FPGA hardware and software."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import BuildError, InputError, KnnError, MissingToolError

if TYPE_CHECKING:
    from .design import Design
    from .model.model import Model

__all__ = ["BuildError", "Design", "InputError", "KnnError", "MissingToolError", "Model"]

_LAZY = {"Design": ".design", "Model": ".model.model"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `knn-hw --help` loads neither NumPy nor Amaranth.
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
