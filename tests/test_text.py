import re

from knn_hw.text import comment, identifiers
from tests.software.demo import COLUMNS, LABELS


def test_a_comment_is_one_quoted_line_that_ends_no_comment():
    for text in [*LABELS, *COLUMNS, "".join(map(chr, range(120))), "\ud800"]:
        assert re.fullmatch(r"'[ -~]*'", comment(text))
        assert not set(comment(text)) & set('*\\"`{}?$@')


def test_ordinary_text_is_shown_as_it_is():
    assert comment("petal width (cm)") == "'petal width (cm)'"
    assert comment("é" + "x" * 999) == f"'<U+00E9>{'x' * 119}...'"


def test_identifiers_are_readable():
    names = identifiers(["Petal width (cm)", "Größe", "-1", "1", "花"], "f")
    assert names == ("f_petal_width_cm", "f_grosse", "f_minus_1", "f_1", "f_4")


def test_identifiers_are_valid_and_distinct_in_every_language():
    texts = [*LABELS, "a", "A", "a_11", "_a__", "", "13", "x" * 99, "x" * 98, "x" * 31 + " y"]
    names = identifiers(texts, "class")
    assert len(set(names)) == len(texts)
    assert all(re.fullmatch(r"class(_[a-z0-9]+)+", name) and len(name) < 63 for name in names)
