import numpy as np
import pytest
from amaranth.back import rtlil
from sklearn.datasets import load_digits, load_iris

from knn_hw import Design, InputError, Model

IRIS = Model(*load_iris(return_X_y=True))


def noise(n_rows, n_features):
    rng = np.random.default_rng(0)
    return Model(rng.normal(size=(n_rows, n_features)), rng.integers(3, size=n_rows))


@pytest.mark.parametrize(
    ("model", "arch"),
    [
        (noise(6, 2), "pipelined"),
        (IRIS, "scan"),
        (noise(3000, 2), "indexed"),
        (noise(1000, 24), "scan"),
        (Model(*load_digits(return_X_y=True)), "scan"),
    ],
)
def test_auto_picks_the_design_that_pays(model, arch):
    assert Design(model).core.arch == arch


@pytest.mark.parametrize("arch", ["scan", "indexed"])
@pytest.mark.parametrize("options", [{"max_dsp": 0}, {"max_dsp": 3}, {"max_dsp": 7, "lanes": 2}])
def test_the_circuit_has_no_more_multipliers_than_the_budget(arch, options):
    design = Design(IRIS, arch=arch, **options)
    assert (
        rtlil.convert(design.component()).count("cell $mul ")
        == design.core.settings["dsp"]
        <= options["max_dsp"]
    )


def test_more_dsp_blocks_make_a_faster_scan():
    intervals = [
        Design(IRIS, arch="scan", max_dsp=n).core.timing.interval for n in (2, 4, 8, 16, 48)
    ]
    assert intervals == [600, 300, 150, 75, 25]


def test_two_narrow_features_share_a_multiplier():
    model = Model(np.rint(IRIS.rows * 10), IRIS.classes.row_slots)
    assert Design(model, "UQ8.0", "scan", max_dsp=4).core.settings == {
        "lanes": 2,
        "fold": 1,
        "dsp": 4,
    }


def test_a_sample_too_wide_for_a_port_is_refused():
    with pytest.raises(InputError, match="bits in a sample"):
        Design(noise(2, 2100), "Q16.16").component()
