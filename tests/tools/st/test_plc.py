"""The interpreter computes as the standard says, and refuses what a strict compiler would."""

import pytest

from knn_hw import BuildError
from knn_hw.tools.st.plc import Plc


def block(body, declarations=""):
    plc = Plc(
        f"""TYPE pair : ARRAY[0..1] OF DINT; END_TYPE FUNCTION_BLOCK fb
        VAR_INPUT given : DINT; END_VAR
        VAR_OUTPUT n : DINT; f : LREAL; x : BOOL; a : pair := [5, 6]; END_VAR
        VAR CONSTANT c : DINT := 3; END_VAR
        VAR b : pair; timer : TON; {declarations} END_VAR
        {body}
        END_FUNCTION_BLOCK""",
        "FB",
    )
    plc.cycle()
    return plc


@pytest.mark.parametrize(
    ("body", "output", "value"),
    [
        ("N := 10 - 2 - c * 2; (* any case *)", "n", 2),
        ("x := TRUE OR FALSE AND FALSE;", "x", True),
        ("x := NOT FALSE AND 2 < 1;", "x", False),
        ("f := MAX(ABS(-2.5), 1.0E0) + 0.1;", "f", 2.6),
        ("WHILE n < 7 DO n := n + c; END_WHILE;", "n", 9),
        ("IF x THEN n := 1; ELSIF c = 4 THEN n := 2; ELSE n := a[1]; END_IF;", "n", 6),
        ("b := a; b[0] := 0;", "a", [5, 6]),
    ],
)
def test_computes(body, output, value):
    assert block(body)[output] == value


def test_variables_and_timers_last_from_cycle_to_cycle():
    plc = block("timer(IN := TRUE, PT := T#1.5ms); x := timer.Q; n := n + 1;")
    seen = []
    for plc.nanoseconds in (1_499_999, 1_500_000):
        plc.cycle()
        seen.append((plc["n"], plc["x"]))
    assert seen == [(2, False), (3, True)]


@pytest.mark.parametrize(
    ("body", "declarations", "message"),
    [
        ("f := 1;", "", "line 6: expected LREAL, not DINT"),
        ("f := f + n;", "", "does not take LREAL and DINT"),
        ("IF n THEN n := 1; END_IF;", "", "expected BOOL"),
        ("IF x THEN n := 1; END_IF n := 2;", "", "expected ;"),
        ("n := missing;", "", "MISSING is not declared"),
        ("c := 1;", "", "C cannot be assigned"),
        ("given := 1;", "", "GIVEN cannot be assigned"),
        ("f := 1.0E39;", "", "not a literal"),
        ("f := 1E5;", "", "expected LREAL"),
        ("n := 2147483648;", "", "not a literal"),
        ("f := f / 2.0;", "", "expected ;"),
        ("f := SQRT(f);", "", "unknown function SQRT"),
        ("n := 1; // remark", "", "expected a name"),
        ("n := 1; (* a (* b *)", "", "expected a name"),
        ("timer(ET := T#1ms);", "", "no input ET"),
        ("n := a[2];", "", "past the end"),
        ("a[n - 1] := 0;", "", "past the end"),
        ("x := FALSE AND a[2] = 0;", "", "past the end"),
        ("y := z;", "y : ARRAY[0..1] OF DINT; z : ARRAY[0..1] OF DINT;", "named type"),
        ("n := 1;", "N : DINT;", "declared twice"),
        ("n := 1;", "z : ARRAY[0..2] OF DINT := [1, 2];", "2 values for an array of 3"),
        ("n := 1;", "z : ARRAY[0..65535] OF DINT;", "at most 65,535"),
    ],
)
def test_refuses(body, declarations, message):
    with pytest.raises(BuildError, match=message):
        block(body, declarations)
