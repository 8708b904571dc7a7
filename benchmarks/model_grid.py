"""Six models with SMOTE's k from 1 to 7, tuned in ten folds.

The peer searches over our own estimators, compiled forest and network included, so every score
can be compared, and the ratio counts only the work that the search itself saves.
"""

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV

from oncorepro.audit.resampling import patient_folds
from oncorepro.papers.gastric_diagnosis.grid import GRIDS, ModelGrid, smote_pipeline
from oncorepro.parallel import use_workers

PEER = "GridSearchCV"
TARGET = 3
SIZES = [(624, 3)]
WARM_UP = (40, 3)


def inputs(samples, genes):
    rng = np.random.default_rng(0)
    y = np.arange(samples) >= samples * 0.44
    values = rng.normal(size=(samples, genes)) + rng.normal(size=(samples, 1)) - 2 * y[:, None]
    return {"x": pd.DataFrame(values), "y": pd.Series(y, dtype=int)}


def _folds(data):
    return 10 if len(data["y"]) > WARM_UP[0] else 2


def ours(data):
    use_workers(2)
    results = ModelGrid(folds=_folds(data)).fit(data["x"], data["y"]).results_
    return {name: results.loc[results["model"] == name, "mcc"] for name in GRIDS}


def peer(data):
    folds, scores = patient_folds(data["y"], None, _folds(data)), {}
    for name, grid in GRIDS.items():
        settings = {f"model__{key}": values for key, values in grid.items()}
        grids = [settings | {"smote__k_neighbors": [k]} for k in range(1, 8)]
        search = GridSearchCV(
            smote_pipeline(name), grids, scoring="matthews_corrcoef", cv=folds, n_jobs=2
        )
        scores[name] = search.fit(data["x"], data["y"]).cv_results_["mean_test_score"]
    return scores


def agrees(ours, peer):
    return all(np.allclose(ours[name], peer[name], rtol=0, atol=1e-9) for name in GRIDS)
