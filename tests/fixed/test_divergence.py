import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.model_selection import train_test_split

from knn_hw import Design, Model
from knn_hw.fixed.divergence import margins


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_q16_16_keeps_the_classes_of_unscaled_data(load):
    X, samples, y, _ = train_test_split(*load(return_X_y=True), test_size=0.3, random_state=0)
    design = Design(Model(X, y), "Q16.16")
    assert design.predict(samples).cls.tolist() == design.predict(samples, on="float").cls.tolist()


def test_each_difference_is_named():
    design = Design(
        Model([[0.0, 0.0], [1.0, 0.0], [7.0, 6.0], [6.0, 7.0]], [0, 1, 2, 3], k=1), "Q4.4"
    )
    found = design.differences([[0.2, 0.0], [0.51, 0.0], [20.0, 30.0]])
    assert [(d.sample, d.cause, d.float_answer, d.fixed_answer) for d in found] == [
        (1, "near tie", (1, 1), (0, 1)),
        (2, "saturated", (3, 1), (2, 1)),
    ]
    assert found[0].rows == (1, 0)
    assert found[0].gap == pytest.approx(0.02)
    assert found[0].bound == pytest.approx(2 * 2**0.5 / 16)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("scale", [None, "standard", "minmax"])
def test_a_coarse_format_differs_only_within_the_bound(metric, scale):
    X, y = load_iris(return_X_y=True)
    rng = np.random.default_rng(0)
    design = Design(Model(X, y, k=3, metric=metric, scale=scale), "Q6.7")
    samples = rng.uniform(X.min(axis=0), X.max(axis=0), size=(3000, 4))
    assert {d.cause for d in design.differences(samples)} == {"near tie"}
    assert margins(design.fixed, samples).near_tie.mean() < 0.8
