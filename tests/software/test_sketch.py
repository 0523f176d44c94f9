"""The bound that lets the index rule rows out, checked directly on every pair."""

import numpy as np
import pytest

from knn_hw import Model
from knn_hw.options import METRICS
from knn_hw.software.sketch import NOWHERE, REACH, plain_sketch, rotated_sketch
from knn_hw.software.tree import SCALAR, VECTOR, plan_tree
from tests import oracle
from tests.hard_data import KINDS, hard_case


def sketched_distances(sketch, metric, sample):
    """As generated code computes them, and the reduced length of the clipped sample."""
    clipped = ((sample - sketch.centre) * sketch.zoom).clip(-REACH, REACH)
    at = clipped.astype(np.float32)
    if sketch.basis is not None:
        at = (at[:, None] * sketch.basis).cumsum(axis=0)[-1]
    return metric.reduced(at - sketch.points).astype(float), metric.reduced(clipped)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("metric", METRICS)
@np.errstate(over="ignore")
def test_no_sketched_distance_is_above_its_bound(kind, metric):
    rows, samples = hard_case(kind, np.random.default_rng(3), 60, 7)
    model = Model(rows, np.zeros(60), metric=metric)
    sketches = [plain_sketch(rows)]
    if metric == "euclidean":
        sketches += [rotated_sketch(rows, sketches[0], n_axes) for n_axes in (4, 7)]
    for sample in samples:
        exact = np.array([oracle.distance(sample.tolist(), row, metric) for row in rows.tolist()])
        for sketch in sketches:
            bound = sketch.bound(model.metric)
            sketched, length = sketched_distances(sketch, model.metric, sample)
            assert (sketched <= exact * bound.slope + length * bound.spread + bound.floor).all()
            assert sketched.max() < bound.ceiling < model.metric.reduced(np.array([NOWHERE / 2]))


@pytest.mark.parametrize("shape", [VECTOR, SCALAR])
def test_wide_rows_near_a_subspace_get_a_short_sketch(shape):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(600, 6)) @ rng.normal(size=(6, 200)) + rng.normal(size=(600, 200)) / 9
    assert plan_tree(Model(rows, np.zeros(600)), shape).n_axes <= 16


def test_an_outlier_does_not_blunt_the_bound():
    rows = np.vstack([np.random.default_rng(0).normal(size=(99, 3)), [[1e200, 0, 0]]])
    model, sketch = Model(rows, np.zeros(100)), plain_sketch(rows)
    sketched, _ = sketched_distances(sketch, model.metric, np.ones(3))
    limits = ((rows[:99] - 1) ** 2).sum(axis=1) * sketch.bound(model.metric).slope
    assert (sketched[:99] > 0.99 * limits).all()
