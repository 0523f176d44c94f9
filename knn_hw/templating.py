"""The one Jinja environment. Templates are named by their path inside the package."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from .text import comment

ENVIRONMENT = Environment(
    loader=PackageLoader("knn_hw", "."),
    undefined=StrictUndefined,
    autoescape=select_autoescape(("html", "html.j2"), default_for_string=False),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
ENVIRONMENT.filters["comment"] = comment


def render(template: str, /, **values: Any) -> str:
    """Fill a template such as `software/templates/c.h.j2`."""
    return ENVIRONMENT.get_template(template).render(**values)
