"""The VHDL and SystemVerilog packages: widths, feature positions, classes and conversions."""

from ..gateware.core import port_widths
from ..templating import render
from ..text import identifiers
from .header import GENERATED
from .languages import Language
from .top import Top


def package(language: Language, top: Top) -> str:
    model, format, widths = top.fixed.model, top.fixed.format, port_widths(top.fixed)
    lowest_bits = range(0, widths["u"], format.width)
    return render(
        f"hdl/templates/{language.package}",
        name=top.name,
        prefix=top.name.upper(),
        generated=GENERATED,
        format=format,
        sizes={
            "FEATURE_COUNT": model.n_features,
            "FEATURE_WIDTH": format.width,
            "FRACTION_BITS": format.fraction_bits,
            "U_WIDTH": widths["u"],
            "CLS_WIDTH": widths["cls"],
            "VOTES_WIDTH": widths["votes"],
            "NEIGHBOURS": model.voters,
        },
        features=zip(
            identifiers(model.column_names, "lsb"), lowest_bits, model.column_names, strict=True
        ),
        classes=zip(
            identifiers(model.classes.names, "class"),
            model.cls_values.tolist(),
            model.classes.names,
            strict=True,
        ),
    )
