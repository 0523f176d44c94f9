"""Rows and samples on which a rounded or a pruned search goes wrong."""

import numpy as np


def _draw(kind, rng, shape):
    normal, grid = rng.normal(size=shape), rng.integers(0, 3, shape).astype(float)
    rare = rng.random((shape[0], 1)) < 0.05
    return {
        "normal": normal,
        "grid": grid,
        "decimals": rng.integers(0, 12, shape) / 10,
        "identical": np.full(shape, 0.3),
        "offset": 1e9 + rng.integers(0, 12, shape) / 10,
        "last bits": 1 + grid * 2.0**-52,
        "float32 blind": grid + normal * 1e-8,
        "two clusters": normal + 1e7 * rng.integers(0, 2, (shape[0], 1)),
        "outliers": np.where(rare, normal * 1e30, normal),
        "mixed units": normal * np.logspace(-12, 12, shape[1]),
        "overflow": normal * 1e154,
        "float ends": (grid - 1) * np.finfo(float).max,
        "underflow": normal * 1e-162,
        "subnormal": grid * 5e-324,
        "any size": normal * 10.0 ** rng.integers(-80, 80, shape),
    }[kind]


KINDS = (
    *("normal", "grid", "decimals", "identical", "offset", "last bits", "float32 blind"),
    *("two clusters", "outliers", "mixed units", "overflow", "float ends", "underflow"),
    *("subnormal", "any size"),
)


def hard_case(kind, rng, n_rows, n_features):
    """Rows, and samples: like the rows, among them, between two of them, and far away."""
    rows = _draw(kind, rng, (n_rows, n_features))
    picked = rows[rng.integers(0, n_rows, (2, 4))]
    far = rng.normal(size=(6, n_features)) * np.array([[1e3, 1e8, 1e17, 1e39, 1e160, 1e307]]).T
    like = _draw(kind, rng, (8, n_features))
    return rows, np.vstack([like, picked[0], picked[0] / 2 + picked[1] / 2, far])
