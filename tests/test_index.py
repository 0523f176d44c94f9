import numpy as np
import pytest

from knn_hw.index import build_tree, pack_rows
from tests.hard_data import KINDS, hard_case


@pytest.mark.parametrize("kind", KINDS)
def test_every_row_is_in_one_block_and_inside_its_box(kind):
    rows, _ = hard_case(kind, np.random.default_rng(0), 77, 3)
    tree = build_tree(rows, 3)
    assert sorted(tree.order) == sorted(pack_rows(rows, 4, 4)) == list(range(77))
    assert set(np.diff(tree.starts)) == {9, 10}
    for block, low, high in zip(
        np.split(tree.order, tree.starts[1:-1]), *tree.boxes(rows), strict=True
    ):
        assert ((low <= rows[block]) & (rows[block] <= high)).all()


def test_a_row_descends_to_its_own_block():
    rows = np.random.default_rng(0).normal(size=(200, 4))
    tree = build_tree(rows, 4)
    blocks = np.repeat(np.arange(16), np.diff(tree.starts))
    assert (tree.home_blocks(rows, rows[tree.order]) == blocks).all()


@pytest.mark.parametrize("n_rows", [1, 4, 5, 64, 65, 250])
@pytest.mark.parametrize("run", [4, 16, 64])
def test_the_runs_of_packed_rows_do_not_overlap(n_rows, run):
    rows = np.random.default_rng(n_rows).normal(size=(n_rows, 2))
    runs = np.split(rows[pack_rows(rows, 4, 4)], range(run, n_rows, run))
    low, high = (np.array([end(part, axis=0) for part in runs]) for end in (np.min, np.max))
    overlaps = ((low[:, None] <= high) & (low <= high[:, None])).all(axis=2)
    assert (overlaps == np.eye(len(runs))).all()
