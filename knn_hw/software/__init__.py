"""The seven software targets, each a template over one plan."""

from ..model.model import Model
from ..options import Options


def emit_software(target: str, model: Model, options: Options) -> dict[str, str]:
    """The target's files as text, by path relative to the output folder."""
    if target == "python":
        from .python import emit_python

        return emit_python(model, options)
    raise NotImplementedError(target)
