"""The packages' constants and conversions, and the C driver's, against the oracle."""

from fractions import Fraction

import pytest

from knn_hw import Design, Model
from knn_hw.fixed.format import Format
from tests import oracle
from tests.hdl.tools import output_of

FORMATS = ["Q16.16", "UQ3.1", "Q2.0", "Q40.24", "UQ63.0"]
FIXED = [
    (5, 1),
    (7, 1),
    (-5, 1),
    (3, 17),
    (1, 17),
    (-3, 17),
    (13, 2),
    (2**63 - 1, 0),
    (-(2**63), 3),
]


def reals(format):
    ends = [(format.min_code + side) * format.step for side in (-1, -0.5, 0)]
    ends += [(format.max_code + side) * format.step for side in (-1, 0, 0.5, 1)]
    halves = [steps * format.step for steps in (0.5, 1.5, 2.5, -0.5, -1.5, 0.4999999, 0.5000001)]
    return [0.0, 5.1, -0.3, 1e30, -1e30, *ends, *halves]


def codes(format, values):
    ends = format.min_code, format.max_code
    return [oracle.encode(value, format.fraction_bits, *ends) % 2**format.width for value in values]


def written(name, folder, target, **options):
    model = Model([[0, 1], [1, 0]], ["low", "Very high"], feature_names=["width", "max. height"])
    Design(model, name, **options).write(folder, [target])
    return Format.parse(name)


def expected(format):
    return codes(format, reals(format) + [Fraction(value, 2**bits) for value, bits in FIXED])


@pytest.mark.parametrize("name", FORMATS)
def test_systemverilog(name, tmp_path):
    format = written(name, tmp_path, "systemverilog")
    calls = [f"knn_from_real({value!r})" for value in reals(format)]
    calls += [f"knn_from_fixed(64'h{value % 2**64:x}, {bits})" for value, bits in FIXED]
    calls += ["KNN_LSB_MAX_HEIGHT", "KNN_U_WIDTH", "KNN_CLASS_VERY_HIGH", "KNN_CLASS_LOW"]
    shows = "".join(f'$display("%b", {call});\n' for call in calls)
    (tmp_path / "use.sv").write_text(
        f"module m; import knn_pkg::*; initial begin {shows} end endmodule"
    )
    output_of(["iverilog", "-g2012", "-o", "use", "systemverilog/knn_pkg.sv", "use.sv"], tmp_path)
    shown = [int(bits, 2) for bits in output_of(["vvp", "use"], tmp_path).split()]
    assert shown == [*expected(format), format.width, 2 * format.width, 0, 1]


@pytest.mark.parametrize("name", FORMATS)
def test_vhdl(name, tmp_path):
    format = written(name, tmp_path, "vhdl")
    calls = [f"knn_from_real({value:.30e})" for value in reals(format)]
    calls += [f'knn_from_fixed(x"{value % 2**64:016x}", {bits})' for value, bits in FIXED]
    constants = "KNN_LSB_MAX_HEIGHT", "KNN_U_WIDTH", "KNN_CLASS_VERY_HIGH", "KNN_CLASS_LOW"
    calls += [f"std_logic_vector(to_unsigned({constant}, 9))" for constant in constants]
    shows = "".join(f"write(l, to_bitvector({call})); writeline(output, l);\n" for call in calls)
    (tmp_path / "m.vhd").write_text(
        "library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all, std.textio.all;\n"
        "use work.knn_pkg.all; entity m is end;\n"
        f"architecture a of m is begin process variable l : line; begin\n{shows}"
        "wait; end process; end;"
    )
    output_of(["ghdl", "-a", "vhdl/knn_pkg.vhd", "m.vhd"], tmp_path)
    shown = [int(bits, 2) for bits in output_of(["ghdl", "--elab-run", "m"], tmp_path).split()]
    assert shown == [*expected(format), format.width, 2 * format.width, 0, 1]


@pytest.mark.parametrize("name", FORMATS)
def test_c_driver(name, tmp_path):
    format = written(name, tmp_path, "verilog", bus="axil")
    shows = "".join(f'printf("%lld ", (long long)knn_hw_encode({v.hex()}));' for v in reals(format))
    source = f'#include <stdio.h>\n#include "driver/knn_driver.h"\nint main(void) {{ {shows} }}\n'
    (tmp_path / "use.c").write_text(source)
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror"]
    output_of(["gcc", *strict, "-fsanitize=undefined", "-o", "use", "use.c"], tmp_path)
    shown = output_of([str(tmp_path / "use")], tmp_path).split()
    assert [int(code) % 2**format.width for code in shown] == codes(format, reals(format))
