"""The seven software targets, each a template over one plan."""

from typing import Any

from ..model.model import Model
from ..options import Options
from ..templating import render
from . import literals
from .plan import SoftwarePlan
from .plc import PlcTables
from .sketch import REACH
from .tables import Tables
from .tree import SCALAR, VECTOR, plan_tree

# For each target, its files' templates by file name.
_FILES = {
    "c": {"{}.h": "c.h", "{}.c": "c.c"},
    "cpp": {"{}.hpp": "cpp.hpp"},
    "rust": {"{}.rs": "rust.rs", "Cargo.toml": "rust.toml"},
    "java": {"{}.java": "java.java"},
    "matlab": {"{}_predict.m": "matlab_predict.m", "{}_model.m": "matlab_model.m"},
    "st": {"{}.st": "st.st"},
}
_PERIODIC_FILES = {"matlab": {"{}_step.m": "matlab_step.m"}}
_TREE_SHAPES = {"c": VECTOR, "cpp": VECTOR, "rust": VECTOR, "java": SCALAR}


def emit_software(target: str, model: Model, options: Options) -> dict[str, str]:
    """The target's files as text, by path relative to the output folder."""
    if target == "python":
        from .python import emit_python

        return emit_python(model, options)
    plan = SoftwarePlan(model, options)
    values: dict[str, Any] = {"plan": plan, "name": plan.name, "model": model}
    values |= {"metric": model.metric, **vars(literals)}
    if target in _TREE_SHAPES:
        tree = plan_tree(model, _TREE_SHAPES[target])
        values |= {"tree": tree, "tables": Tables.of(model, tree), "reach": REACH}
        values["bound"] = tree and tree.sketch.bound(model.metric)
    if target == "st":
        values["plc"] = PlcTables.of(model)
    return {
        path: render(f"software/templates/{template}.j2", **values)
        for path, template in file_names(target, options).items()
    }


def file_names(target: str, options: Options) -> dict[str, str]:
    """The paths of a target other than Python, each with the name of its template."""
    files = _FILES[target] | (_PERIODIC_FILES.get(target, {}) if options.sample_time > 0 else {})
    return {f"{target}/{file.format(options.name)}": template for file, template in files.items()}
