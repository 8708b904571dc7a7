import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV

from oncorepro.errors import InputError
from oncorepro.papers.gastric_diagnosis.grid import GRIDS, ModelGrid, smote_pipeline


def cohort(normals, tumors):
    y = pd.Series(np.repeat([0, 1], [normals, tumors]))
    return pd.DataFrame(np.random.default_rng(0).normal(size=(len(y), 3))).add(y, axis=0), y


@pytest.mark.parametrize(("name", "normals"), [*((name, 30) for name in GRIDS), ("KNN", 50)])
def test_equals_grid_search(name, normals):
    X, y = cohort(normals, 50)
    ours = ModelGrid([name], smote_k=2, folds=2, seed=4).fit(X, y)
    grid = [
        {"smote__k_neighbors": [row.k]} | {f"model__{k}": [v] for k, v in row.settings.items()}
        for row in ours.results_.itertuples()
    ]
    peer = GridSearchCV(
        smote_pipeline(name, seed=4), grid, scoring="matthews_corrcoef", cv=ours.folds_
    ).fit(X, y)
    np.testing.assert_allclose(ours.results_["mcc"], peer.cv_results_["mean_test_score"], atol=1e-9)
    np.testing.assert_array_equal(ours.predict(X), peer.predict(X))
    np.testing.assert_array_equal(ours.scores(X)[name] > 0.5, peer.predict(X))


def test_tuning_folds_keep_a_patient_together():
    X, y = cohort(20, 20)
    patients = pd.Series(np.tile(range(20), 2))
    folds = ModelGrid(["KNN"], folds=4, repeats=2, patients=patients).fit(X, y).folds_
    assert len(folds) == 8
    assert not any(set(patients[train]) & set(patients[test]) for train, test in folds)


def test_k_shrinks_to_the_rarer_class_and_too_few_are_refused():
    assert ModelGrid(["KNN"]).fit(*cohort(7, 30)).results_["k"].max() == 5
    with pytest.raises(InputError, match="6 samples of each class"):
        ModelGrid(["KNN"]).fit(*cohort(5, 30))
