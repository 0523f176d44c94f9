import keyword
import subprocess
import sys

import pytest

from knn_hw import InputError
from knn_hw.hdl import top_ports
from knn_hw.names import check_name
from tests.gateware.cases import make_case


@pytest.mark.parametrize("name", ["knn", "iris", "Wine_v2", "a", "pen_digits_3", "x" * 40])
def test_plain_names_pass(name):
    check_name(name)


@pytest.mark.parametrize(
    "name", ["", "2nn", "_knn", "knn_", "k__nn", "my-model", "my model", "größe", "a\n", "../a", 7]
)
def test_names_that_a_language_cannot_spell_are_refused(name):
    with pytest.raises(InputError, match="start with a letter"):
        check_name(name)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("wire", "Verilog"),
        ("logic", "SystemVerilog"),
        ("Entity", "VHDL"),
        ("work", "VHDL"),
        ("volatile", " C,"),
        ("typename", r"C\+\+"),
        ("instanceof", "Java"),
        ("impl", "Rust"),
        ("lambda", "Python"),
        ("parfor", "MATLAB"),
        ("Step", "Structured Text"),
        ("aux", "Windows"),
        ("x" * 41, "at most 40"),
    ],
)
def test_the_message_gives_the_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        check_name(name)


def test_every_python_keyword_is_refused():
    for name in keyword.kwlist:
        with pytest.raises(InputError):
            check_name(name)


@pytest.mark.parametrize("bus", [None, "axis", "axil", "wishbone"])
def test_every_port_is_refused(bus):
    design = make_case(0).design("scan", bus=bus)
    for port in top_ports(design.core, design.options):
        with pytest.raises(InputError, match="port"):
            check_name(port["name"].upper())


def test_the_check_imports_nothing_heavy():
    code = "import sys, knn_hw.names; sys.exit('numpy' in sys.modules or 'amaranth' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
