import numpy as np
import pytest

from knn_hw import Model
from knn_hw.fixed.format import Format
from knn_hw.fixed.reference import FixedModel
from knn_hw.options import METRICS
from tests import oracle
from tests.support import answers


def draw_codes(rng, format, layout, shape):
    low, high = format.min_code, format.max_code
    small = rng.integers(0, 4, shape)
    if layout == "small":
        return small
    if layout == "ends":
        return np.where(rng.random(shape) < 0.5, low + small, high - small)
    if layout == "top":
        return high - small * max(1, high >> 52)
    return rng.integers(low, high, shape, endpoint=True)


LAYOUTS = ("small", "ends", "top", "anywhere")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [None, "standard"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("name", ["UQ3.0", "Q16.16", "Q31.31", "Q64.0", "UQ33.30"])
def test_matches_python_integers(name, metric, scale):
    format, rng = Format.parse(name), np.random.default_rng(0)
    for layout, n_features in zip(LAYOUTS * 2, (1, 2, 3, 4, 5, 3, 2, 1), strict=True):
        rows = format.decode(draw_codes(rng, format, layout, (120, n_features)))
        rows[:, 0] /= 1 if n_features % 2 else 2**20  # so that the gains lie far apart
        classes = rng.integers(0, 4, len(rows))
        fixed = FixedModel(Model(rows, classes, 3, metric=metric, scale=scale), format)
        if n_features < 3:
            fixed.search._saving, fixed.search._tree_debt = 1e9, 0  # take the tree
        codes = np.vstack([draw_codes(rng, format, kind, (4, n_features)) for kind in LAYOUTS])
        stored, rule = fixed.codes.tolist(), (3, metric, fixed.gains)

        nearest = [oracle.neighbours(stored, code, *rule) for code in codes.tolist()]
        assert fixed.nearest(codes).tolist() == nearest
        wanted = [oracle.classify(stored, classes, code, *rule) for code in codes.tolist()]
        assert answers(fixed.predict_codes(codes)) == wanted
        assert [answers(fixed.predict_codes(code[None]))[0] for code in codes] == wanted
        assert fixed.distances(codes[5], np.arange(3)).tolist() == [
            oracle.distance(codes[5].tolist(), row, metric, fixed.gains) for row in stored[:3]
        ]


def test_no_samples():
    fixed = FixedModel(Model(np.eye(3), [0, 1, 2], 2), Format(16, 16))
    assert fixed.nearest(np.empty((0, 3), dtype=int)).shape == (0, 2)
    assert answers(fixed.predict(np.empty((0, 3)))) == []
