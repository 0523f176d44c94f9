"""The Python target: one module that carries the float reference's own search."""

import ast
import inspect
from types import ModuleType

from ..model import scan, screen
from ..model.metric import Metric
from ..model.model import Model
from ..model.prediction import elect
from ..options import Options
from ..templating import render
from .plan import SoftwarePlan


def emit_python(model: Model, options: Options) -> dict[str, str]:
    carried = [inspect.getsource(Metric), _body(screen), _body(scan), inspect.getsource(elect)]
    text = render(
        "software/templates/python.py.j2",
        plan=SoftwarePlan(model, options),
        model=model,
        search="\n\n".join(carried),
        table=_table(model),
        literal=ascii,
    )
    return {f"python/{options.name}.py": text}


def _body(module: ModuleType) -> str:
    """A module's source after its imports, which the template supplies."""
    source = inspect.getsource(module)
    imports = [n for n in ast.parse(source).body if isinstance(n, ast.Import | ast.ImportFrom)]
    return "".join(source.splitlines(keepends=True)[imports[-1].end_lineno :]).lstrip()


def _table(model: Model) -> str:
    """A line for each row: its raw features, in digits that read back exactly, and its cls."""
    cls = model.cls_values[model.classes.row_slots].tolist()
    lines = (
        f"{' '.join(map(repr, row.tolist()))}  {c}" for row, c in zip(model.rows, cls, strict=True)
    )
    return "\n".join(lines).replace(".0 ", " ")
