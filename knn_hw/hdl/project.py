"""The files beside the HDL folders: a FuseSoC core, a Yosys script, and a bus's C driver."""

from collections.abc import Collection

from tabulate import tabulate

from ..gateware.wrappers import registers
from ..gateware.wrappers.registers import RegisterBus
from ..templating import render
from ..text import comment, identifiers
from .header import GENERATED
from .languages import LANGUAGES
from .top import Top
from .yosys_script import needs_fast_abc, yosys_commands

_FILE_TYPES = {
    "verilog": "verilogSource",
    "systemverilog": "systemVerilogSource",
    "vhdl": "vhdlSource",
}


def project_files(top: Top, targets: Collection[str]) -> dict[str, str]:
    languages = [language for language in LANGUAGES.values() if language.target in targets]
    if not languages:
        return {}
    chip = top.options.chip
    values = {"name": top.name, "generated": GENERATED, "languages": languages}
    commands = yosys_commands(
        chip.family, top.name, fast_abc=needs_fast_abc(top.plan.arch), dsp=chip.dsp > 0
    )
    files = {
        f"{top.name}.core": render("hdl/templates/core.j2", file_types=_FILE_TYPES, **values),
        "synth.ys": render("hdl/templates/synth.ys.j2", commands=commands, chip=chip, **values),
    }
    if isinstance(top.wrapper, RegisterBus):
        files[f"driver/{top.name}_driver.h"] = _driver(top, top.wrapper.map)
        files[f"driver/{top.name}_registers.md"] = _register_table(top, top.wrapper.map)
    return files


def _driver(top: Top, layout: registers.RegisterMap) -> str:
    model = top.fixed.model
    return render(
        "hdl/templates/driver.h.j2",
        name=top.name,
        prefix=top.name.upper(),
        generated=GENERATED,
        format=top.fixed.format,
        layout=layout,
        registers=registers,
        features=list(
            zip(identifiers(model.column_names, "index"), model.column_names, strict=True)
        ),
        classes=zip(
            identifiers(model.classes.names, "class"),
            model.cls_values.tolist(),
            model.classes.names,
            strict=True,
        ),
        # A read takes at least a cycle, so this many outlast the slowest sample.
        polls=top.most_cycles + 100,
    )


def _register_table(top: Top, layout: registers.RegisterMap) -> str:
    format = top.fixed.format
    status = (
        f"bit {registers.BUSY_BIT} BUSY: a sample is under way; "
        f"bit {registers.DONE_BIT} DONE: CLS and VOTES answer the last START"
    )
    rows = [
        (registers.MODEL_ID, "MODEL_ID", "read", f"0x{layout.identity:08X}, a hash of the model"),
        (registers.CONTROL, "CONTROL", "write", f"bit {registers.START_BIT} START: classify"),
        (registers.STATUS, "STATUS", "read", status),
        (registers.CLS, "CLS", "read", "the winning class"),
        (registers.VOTES, "VOTES", "read", "the neighbours that carried it"),
    ]
    for j, column in enumerate(top.fixed.model.column_names):
        for word in range(layout.feature_words):
            low = word * registers.WORD_BITS
            high = min(low + registers.WORD_BITS, format.width) - 1
            offset = registers.FEATURES + 4 * (j * layout.feature_words + word)
            label = f"FEATURE{j}{('_LOW', '_HIGH')[word] * (layout.feature_words > 1)}"
            shown = comment(column).replace("|", r"\|")
            rows.append((offset, label, "read, write", f"bits {high}:{low} of `{shown}`"))
    table = tabulate(
        [(f"0x{offset:04X}", *rest) for offset, *rest in rows],
        ["Offset", "Name", "Access", "Contents"],
        tablefmt="github",
        disable_numparse=True,
    )
    return render(
        "hdl/templates/registers.md.j2", name=top.name, format=format, layout=layout, table=table
    )
