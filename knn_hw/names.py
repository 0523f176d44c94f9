"""The check of `--name`, which becomes a module, class, prefix and file name in ten languages."""

import re

from . import keywords
from .errors import InputError

#: With the longest suffix added, still within the 63 characters that MATLAB and C tell apart.
MAX_NAME_LENGTH = 40

_CASE_SENSITIVE = {
    "Verilog": keywords.VERILOG,
    "SystemVerilog": keywords.SYSTEMVERILOG,
    "C": keywords.C,
    "C++": keywords.CPP,
    "Java": keywords.JAVA,
    "Rust": keywords.RUST,
    "Python": keywords.PYTHON,
    "MATLAB": keywords.MATLAB,
}
_CASE_BLIND = {"VHDL": keywords.VHDL, "Structured Text": keywords.STRUCTURED_TEXT}

_PORT = re.compile(
    r"clk|rst|u|cls|votes|(u|out)_(valid|ready)|aclk|aresetn"
    r"|[sm]_axis_t(data|valid|ready|last)"
    r"|s_axi_(a[rw](addr|prot)|[rw]data|wstrb|[br]resp|(a[rw]|[brw])(valid|ready))"
    r"|wb_(cyc|stb|we|adr|sel|dat)_i|wb_(dat|ack)_o"
)
_WINDOWS_DEVICE = re.compile(r"aux|con|nul|prn|(com|lpt)\d")


def check_name(name: str) -> None:
    """Refuse a name that any target could not use, so that adding a target never breaks DIR."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
        raise InputError(
            f"--name {name!r} is not a name in every target language: start with a letter, and "
            "use only ASCII letters, digits and single underscores between them"
        )
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"--name has {len(name)} characters: use at most {MAX_NAME_LENGTH}")
    if cause := _clash(name):
        raise InputError(f"--name {name!r} is {cause}: pick another, such as {name}_knn")


def _clash(name: str) -> str | None:
    folded = name.lower()
    languages = [language for language, words in _CASE_SENSITIVE.items() if name in words]
    languages += [language for language, words in _CASE_BLIND.items() if folded in words]
    if languages:
        return f"reserved in {', '.join(languages)}"
    if _PORT.fullmatch(folded):
        return "the name of a port"
    if _WINDOWS_DEVICE.fullmatch(folded):
        return "not a file name on Windows"
    return None
