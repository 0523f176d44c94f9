import numpy as np
import pytest

from knn_hw.gateware.parallel.network import selection_network

UNUSED = 2**14


def selected(values, k):
    """Run the network down the columns of `values`; an output that it does not keep is spoilt."""
    wires = list(values)
    exchanges, chosen = selection_network(len(wires), k)
    for low, high, keeps_low, keeps_high in exchanges:
        a, b = wires[low], wires[high]
        wires[low] = np.minimum(a, b) if keeps_low else np.full_like(a, UNUSED)
        wires[high] = np.maximum(a, b) if keeps_high else np.full_like(a, -UNUSED)
    return np.sort([wires[wire] for wire in chosen], axis=0)


@pytest.mark.parametrize("n", range(1, 15))
def test_every_input_of_zeros_and_ones_is_selected_from(n):
    """By the zero-one principle, that is a proof for all inputs."""
    bits = (np.arange(2**n, dtype=np.int16) >> np.arange(n, dtype=np.int16)[:, None]) & 1
    for k in range(1, n + 1):
        assert (selected(bits, k) == np.sort(bits, axis=0)[:k]).all()


@pytest.mark.parametrize(("n", "k"), [(30, 5), (150, 5), (151, 16), (333, 100), (512, 511)])
def test_large_networks_select_from_random_inputs(n, k):
    values = np.random.default_rng(n).integers(1000, size=(n, 500))
    assert (selected(values, k) == np.sort(values, axis=0)[:k]).all()


def test_the_size_is_linear_in_the_rows():
    assert len(selection_network(512, 1)[0]) == 511
    assert len(selection_network(512, 5)[0]) < 3.1 * 512
