import numpy as np
import pytest

from knn_hw import Design, InputError, Model
from knn_hw.fixed.format import Format
from tests import oracle


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [
        ("Q1.0", -1, 0),
        ("UQ0.3", 0, 7),
        ("UQ8.0", 0, 255),
        ("Q16.16", -(2**31), 2**31 - 1),
        ("UQ50.4", 0, 2**54 - 1),
        ("Q32.32", -(2**63), 2**63 - 1),
        ("UQ3.60", 0, 2**63 - 1),
    ],
)
def test_encoding_rounds_to_even_and_saturates(name, low, high):
    format = Format.parse(name)
    n = format.fraction_bits
    ends = np.array([low, high, high + 1], dtype=float) / 2**n
    values = np.concatenate(
        [
            np.arange(-9, 10) / 2 ** (n + 1),
            np.add.outer(ends, np.array([-0.5, 0, 0.5]) / 2**n).ravel(),
            np.nextafter(ends, -np.inf),
            [1e308, -1e308, 5e-324],
        ]
    )
    assert format.encode(values).tolist() == [oracle.encode(v, n, low, high) for v in values]
    unclamped = [oracle.encode(v, n, -np.inf, np.inf) for v in values]
    assert format.saturates(values).tolist() == [not low <= code <= high for code in unclamped]


def test_features_pack_from_the_low_end():
    assert Format.parse("q4.4").pack(np.array([1, -1, 2])) == 0x02FF01


@pytest.mark.parametrize("name", ["16.16", "Q0.8", "UQ0.0", "Q40.40", "UQ32.32", "Q-1.4", ""])
def test_a_bad_name_is_refused(name):
    with pytest.raises(InputError):
        Design(Model([[0.0]], [0]), name)
