import math

import numpy as np
import pytest
from scipy.spatial import cKDTree
from sklearn.datasets import load_iris

from knn_hw import Design, InputError, Model
from knn_hw.fixed.choose import format_notes, needed_fraction_bits

IRIS, SPECIES = load_iris(return_X_y=True)


def chosen(X, request=None, **options):
    return str(Design(Model(X, np.arange(len(X)) % 2), request, **options).fixed.format)


@pytest.mark.parametrize(
    ("X", "request_", "options", "expected"),
    [
        (IRIS, None, {}, "Q16.16"),
        (IRIS * 1e-6, None, {}, "Q16.32"),
        (IRIS * 1e5, None, {}, "Q22.16"),
        ([[-32768.0], [32767.0]], None, {}, "Q16.16"),
        ([[0.0], [32768.0]], None, {}, "Q18.16"),
        (IRIS, None, {"input_range": (0, 65535)}, "Q18.16"),
        ([[3.0]], None, {}, "Q16.16"),
        (IRIS, "narrowest", {}, "UQ3.13"),
        (np.rint(IRIS * 10), "narrowest", {}, "UQ7.0"),
        (np.rint(IRIS * 10), "narrowest", {"input_range": (0, 4095)}, "UQ12.0"),
        ([[-4.0], [3.75]], "narrowest", {}, "Q3.2"),
        ([[0.0]], "narrowest", {}, "UQ1.0"),
        (IRIS, "Q5.1", {}, "Q5.1"),
    ],
)
def test_the_format_follows_the_contract(X, request_, options, expected):
    assert chosen(X, request_, **options) == expected


@pytest.mark.parametrize(
    ("metric", "p", "c"), [("euclidean", 2, 3**0.5), ("manhattan", 1, 3), ("chebyshev", np.inf, 1)]
)
@pytest.mark.parametrize("stretch", [1.0, 1.2, 1.45, 1.7])
def test_sampling_finds_the_true_fraction_bits(metric, p, c, stretch):
    X = np.random.default_rng(0).normal(size=(2500, 3)) * stretch
    spacing = np.median(cKDTree(X).query(X, 2, p=p)[0][:, 1])
    model = Model(np.vstack([X, X[:2000]]), np.zeros(4500), metric=metric)
    assert needed_fraction_bits(model) == math.ceil(math.log2(2 * c * 256 / spacing))


def test_a_range_too_small_names_the_column_and_a_format_that_fits():
    model = Model([[1.0, 300.5], [2.0, -3.0]], [0, 1], feature_names=["a", "volts"])
    with pytest.raises(InputError, match=r"'volts' reaches 300\.5.*Q10\.8 fits"):
        Design(model, "Q8.8")
    with pytest.raises(InputError, match=r"input-range.*Q13\.8 fits"):
        Design(model, "Q10.8", input_range=(0, 4095))


@pytest.mark.parametrize(
    ("X", "request_", "said"),
    [
        (IRIS * 1e-6, None, "Q16.32"),
        (IRIS * 1e5, None, "Q22.16"),
        (IRIS, "Q5.1", "coarse"),
        (np.rint(IRIS * 10), None, "--format UQ7.0"),
    ],
)
def test_the_user_hears_of_a_surprising_format(X, request_, said):
    design = Design(Model(X, SPECIES), request_)
    assert said in " ".join(format_notes(design.model, request_, design.fixed.format))


def test_an_ordinary_format_needs_no_note():
    design = Design(Model(IRIS, SPECIES))
    assert format_notes(design.model, None, design.fixed.format) == []
