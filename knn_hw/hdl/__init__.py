"""Emitters of the three hardware description languages, and of the files around them."""

from collections.abc import Collection
from typing import Any

from ..gateware.core import CorePlan
from ..options import Options
from .header import drive_example, header
from .languages import LANGUAGES
from .package import package
from .project import project_files
from .testbench import checking_testbench
from .top import Top

__all__ = ["drive_example", "emit_hdl", "emit_project", "top_ports"]


def emit_hdl(target: str, plan: CorePlan, options: Options) -> dict[str, str]:
    """The RTL, its testbench and any package, as text by path relative to the output folder."""
    language, top, name = LANGUAGES[target], Top(plan, options), options.name
    rtl = header(top, language.comment) + language.convert(top.component(), name)
    files = {
        language.path(name): rtl,
        language.path(f"{name}_tb"): checking_testbench(language, top),
    }
    if language.package:
        files[language.path(f"{name}_pkg")] = package(language, top)
    return files


def emit_project(plan: CorePlan, options: Options, targets: Collection[str]) -> dict[str, str]:
    """The files that go beside the folders of `targets`."""
    return project_files(Top(plan, options), targets)


def top_ports(plan: CorePlan, options: Options) -> list[dict[str, Any]]:
    """Each port's `name`, `direction` (in or out) and `width`."""
    return Top(plan, options).ports
