"""Six models with SMOTE's k from 1 to 7, tuned in ten folds.

The peer searches over the libraries' own estimators. Five models then give the same scores. The
forests draw other random numbers, so theirs agree only within the spread between seeds.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from oncorepro.folds import patient_folds
from oncorepro.methods.perceptron import LEARNING_RATE
from oncorepro.papers.gastric_diagnosis.grid import GRIDS, ModelGrid, smote_pipeline
from oncorepro.parallel import use_workers

PEER = "GridSearchCV"
TARGET = 3
SIZES = [(624, 3)]
WARM_UP = (40, 3)
PEER_NAMES = {"hidden": "hidden_layer_sizes"}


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


def _peer_pipeline(name, samples):
    network = MLPClassifier(
        alpha=0.1,
        batch_size=2 * samples,  # It is cut down to one batch of all the samples.
        learning_rate_init=LEARNING_RATE,
        max_iter=100,
        n_iter_no_change=100,
        shuffle=False,
        random_state=0,
    )
    forest = RandomForestClassifier(random_state=0)
    theirs = {"SVM": SVC(), "Random forest": forest, "Neural network": network}
    pipeline = smote_pipeline(name)
    return pipeline.set_params(model=theirs.get(name, pipeline["model"]))


def peer(data):
    warnings.simplefilter("ignore")  # The network says that it stopped after its 100 epochs.
    folds = patient_folds(data["y"], None, _folds(data))
    scores = {}
    for name, grid in GRIDS.items():
        settings = {f"model__{PEER_NAMES.get(key, key)}": values for key, values in grid.items()}
        grids = [settings | {"smote__k_neighbors": [k]} for k in range(1, 8)]
        pipeline = _peer_pipeline(name, len(data["y"]))
        search = GridSearchCV(pipeline, grids, scoring="matthews_corrcoef", cv=folds, n_jobs=2)
        scores[name] = search.fit(data["x"].to_numpy(), data["y"]).cv_results_["mean_test_score"]
    return scores


def agrees(ours, peer):
    gaps = {name: np.abs(ours[name] - peer[name]) for name in GRIDS}
    forest = gaps.pop("Random forest")
    return forest.mean() < 0.02 and all(gap.max() < 1e-9 for gap in gaps.values())
