"""scikit-learn estimators, from raw features to hardware and code."""

import numpy as np
import pytest
from scipy import sparse
from sklearn import preprocessing as pre
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.neighbors import KNeighborsClassifier as KNN
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from knn_hw import Design, InputError, Model
from knn_hw.options import METRICS
from tests.support import need

SCALERS = (pre.StandardScaler, pre.MinMaxScaler, pre.RobustScaler, pre.MaxAbsScaler)
X, Y = load_wine(return_X_y=True)
TRAIN, TEST, Y_TRAIN, _ = train_test_split(X, Y, test_size=0.3, random_state=0)


def away_from_ties(pipeline, samples):
    """By scikit-learn's own distances."""
    distances = pipeline[-1].kneighbors(pipeline[:-1].transform(samples), 6)[0]
    clear = distances[:, 5] - distances[:, 4] > 1e-3 * distances[:, 5]
    assert clear.mean() > 0.6
    return samples[clear]


@pytest.mark.parametrize(
    "steps",
    [
        *([scaler()] for scaler in SCALERS),
        [pre.StandardScaler(with_mean=False)],
        [pre.StandardScaler(with_std=False)],
        [pre.MinMaxScaler((-3, 8))],
        [pre.RobustScaler(with_centering=False, quantile_range=(5, 80), unit_variance=True)],
        [pre.RobustScaler(with_scaling=False)],
        [pre.StandardScaler(), "passthrough", make_pipeline(pre.MaxAbsScaler())],
    ],
    ids=str,
)
def test_scalers_give_scikit_learns_distances_and_the_raw_rows_back(steps):
    pipeline = make_pipeline(*steps, KNN()).fit(TRAIN, Y_TRAIN)
    model = Model.from_sklearn(pipeline)
    assert np.array_equal(model.rows, TRAIN)
    theirs = pipeline[-1].kneighbors(pipeline[:-1].transform(TEST))
    np.testing.assert_allclose(model.kneighbors(TEST), theirs, rtol=1e-9)


def test_float32_and_sparse_training_sets():
    for rows in (TRAIN.astype(np.float32), sparse.csr_array(TRAIN)):
        pipeline = make_pipeline(pre.MaxAbsScaler(), KNN()).fit(rows, Y_TRAIN)
        model = Model.from_sklearn(pipeline)
        np.testing.assert_allclose(model.rows, TRAIN, rtol=2e-7)
        assert np.array_equal(model.predict(TEST).labels, pipeline.predict(TEST))


def test_a_search_keeps_its_best_k_its_columns_and_its_labels():
    data = load_wine(as_frame=True)
    labels = np.array(["+1", "-1", "-2"])[data.target]
    pipeline = Pipeline([("scale", pre.StandardScaler()), ("knn", KNN(p=1))])
    search = GridSearchCV(pipeline, {"knn__n_neighbors": [3, 99]}, cv=2).fit(data.data, labels)
    model = Model.from_sklearn(search)
    assert (model.k, model.metric.name) == (3, "manhattan")
    assert model.classes.names == tuple(search.classes_)
    reordered = data.data[data.data.columns[::-1]]
    assert np.array_equal(model.predict(reordered).labels, search.predict(data.data))


def test_the_estimators_own_tie_order_is_counted(capsys):
    rng = np.random.default_rng(0)
    rows, labels = rng.integers(0, 6, (200, 2)), rng.integers(0, 3, 200)
    estimator = KNN(algorithm="kd_tree").fit(rows, labels)
    model = Model.from_sklearn(estimator)
    differing = np.sum(estimator.predict(rows) != model.predict(rows).cls)
    assert model.sklearn_differences == differing > 0
    assert f"{differing} of the 200 training rows" in capsys.readouterr().err


class Tweaked(KNN):
    pass


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (KNN(weights="distance"), "weights='distance'"),
        (KNN(metric="cosine"), "cosine"),
        (KNN(p=3), "p=3"),
        (KNN(metric_params={"w": np.arange(1.0, 14)}), r"metric_params \(w\)"),
        (KNeighborsRegressor(), "KNeighborsRegressor"),
        (RadiusNeighborsClassifier(), "RadiusNeighborsClassifier"),
        (Tweaked(), "Tweaked"),
        (make_pipeline(PCA(2), KNN()), "PCA"),
        (make_pipeline(pre.StandardScaler(), pre.Normalizer(), KNN()), "Normalizer"),
        (make_pipeline(pre.MinMaxScaler(clip=True), KNN()), "clip=True"),
        (GridSearchCV(KNN(), {"p": [1]}, cv=2, refit=False), "refit=True"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(estimator, name):
    with pytest.raises(InputError, match=name):
        Model.from_sklearn(estimator.fit(X, Y))


def test_other_refusals():
    for estimator, cause in [
        (KNN(), "not fitted"),
        (KNN().fit(X, np.column_stack([Y, Y])), "several outputs"),
        ("model.pkl", "str is not supported"),
    ]:
        with pytest.raises(InputError, match=cause):
            Model.from_sklearn(estimator)


def pipelines():
    """Each set, scaler and metric runs by default at least once; every mix under `slow`."""
    for i, load in enumerate((load_wine, load_breast_cancer)):
        for j, scaler in enumerate(SCALERS):
            for m, metric in enumerate(METRICS):
                routine = (i, j, m) in ((0, 0, 0), (0, 1, 1), (0, 2, 2), (1, 3, 1))
                yield pytest.param(load, scaler, metric, marks=() if routine else pytest.mark.slow)


@pytest.mark.parametrize(("load", "scaler", "metric"), list(pipelines()))
def test_generated_code_gives_scikit_learns_classes_from_raw_features(
    tmp_path, load, scaler, metric
):
    need("iverilog", "ghdl", "cc")
    size = 20 if load is load_wine else 12
    train, test, labels, _ = train_test_split(
        *load(return_X_y=True), test_size=size, random_state=0
    )
    pipeline = make_pipeline(scaler(), KNN(metric=metric)).fit(train, labels)
    samples = away_from_ties(pipeline, test)
    targets = ["verilog", "vhdl", "c"]
    Design(Model.from_sklearn(pipeline)).write(tmp_path, targets)
    for target in targets:
        found = Design.open(tmp_path).predict(samples, target)
        assert found.labels.tolist() == pipeline.predict(samples).tolist(), target


IRIS, SPECIES = load_iris(return_X_y=True)
AWKWARD = {
    "tiny": IRIS * 1e-6,
    "huge": IRIS * 1e5,
    "offset": IRIS + 1e9,
    "mixed": np.random.default_rng(1).uniform(0, [5e-4, 1, 300, 260_000], IRIS.shape),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_any_unit_works_in_hardware_with_no_options(name):
    from knn_hw.fixed.divergence import margins

    need("iverilog")
    rows = AWKWARD[name]
    design = Design(Model(rows, SPECIES))
    samples = rows + np.random.default_rng(0).normal(size=rows.shape) * rows.std(axis=0) / 10
    near_tie = margins(design.fixed, samples).near_tie
    assert near_tie.mean() < 0.05
    clear = samples[~near_tie][::3]
    assert np.array_equal(design.predict(clear, "verilog").cls, design.predict(clear, "float").cls)
