import random

import pytest

from knn_hw.gateware.parallel.adder_graph import AdderGraph, digit_count
from knn_hw.gateware.parallel.linear import LinearScores
from tests import oracle


def adders_in(graph):
    return len(graph.adders) + sum(max(0, len(addends) - 1) for addends in graph.rows)


@pytest.mark.parametrize("seed", range(20))
def test_the_graph_multiplies_by_its_matrix(seed):
    rng = random.Random(seed)
    most, n_columns = 2 ** rng.choice([1, 4, 20, 64]), rng.randint(1, 8)
    matrix = [
        [rng.randint(-most, most) for _ in range(n_columns)] for _ in range(rng.randint(1, 9))
    ]
    vector = [rng.getrandbits(80) for _ in range(n_columns)]
    graph, nodes = AdderGraph(matrix), list(vector)
    for low, high, shift, sign in graph.adders:
        nodes.append(nodes[low] + sign * (nodes[high] << shift))
    assert [
        sum(sign * (nodes[node] << shift) for shift, node, sign in row) for row in graph.rows
    ] == [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]
    assert nodes == [sum(w * vector[j] for j, w in weights.items()) for weights in graph.weights]


def test_rows_that_are_shifted_or_negated_copies_cost_nothing():
    row = [11, -37, 5]
    alone = adders_in(AdderGraph([row]))
    assert adders_in(AdderGraph([row, [-4 * entry for entry in row]])) == alone


def test_sharing_halves_the_adders_of_a_random_matrix():
    rng = random.Random(0)
    matrix = [[rng.getrandbits(16) for _ in range(4)] for _ in range(40)]
    unshared = sum(sum(map(digit_count, row)) - 1 for row in matrix)
    assert adders_in(AdderGraph(matrix)) < 0.55 * unshared


def test_tenths_are_stretched_by_five():
    rows = [[round(tenths / 10 * 2**16)] for tenths in (51, 49, 47, 63, 58, 71)]
    assert LinearScores.of(rows, [1]).stretch == 5


@pytest.mark.parametrize("seed", range(30))
def test_scores_then_tie_order_sort_as_distances_then_rows(seed):
    rng = random.Random(seed)
    step, gains = rng.choice([1, 3, 8, 6553.6]), rng.choice([[1, 1], [3, 4]])
    rows = [[round(step * rng.randint(-4, 4)) for _ in gains] for _ in range(10)]
    linear = LinearScores.of(rows, gains)
    for _ in range(40):
        sample = [
            (a + b) // 2 + rng.randint(-1, 1) for a, b in zip(*rng.sample(rows, 2), strict=True)
        ]
        scores = [
            constant + sum(m * f * u for m, f, u in zip(row, linear.factors, sample, strict=True))
            for constant, row in zip(linear.constants, linear.matrix, strict=True)
        ]
        assert all((score - scores[0]) % linear.stretch == 0 for score in scores)
        nearest = oracle.neighbours(rows, sample, len(rows), gains=gains)
        assert sorted(linear.tie_order, key=scores.__getitem__) == nearest
