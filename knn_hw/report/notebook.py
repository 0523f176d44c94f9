"""How a `Model` and a `Design` show in a notebook."""

from typing import TYPE_CHECKING

from ..errors import InputError
from ..model.model import Model
from ..templating import render
from .facts import Facts, class_lines, design_facts, model_facts, timing_facts

if TYPE_CHECKING:
    from ..design import Design


def model_html(model: Model) -> str:
    return _html(model, {"Model": model_facts(model)})


def design_html(design: "Design") -> str:
    """Plans the hardware, if that has not happened yet."""
    try:
        hardware = design_facts(design) + timing_facts(design, {})
    except InputError as error:  # the software targets are still there to be used
        hardware = [("No hardware", str(error))]
    tables = {f"Design {design.options.name}": hardware, "Model": model_facts(design.model)}
    return _html(design.model, tables)


def _html(model: Model, tables: dict[str, Facts]) -> str:
    return render(
        "report/templates/notebook.html.j2",
        tables=tables,
        features=model.column_names,
        classes=class_lines(model),
    )
