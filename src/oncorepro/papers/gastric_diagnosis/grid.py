"""Tune several classifiers, and the k of SMOTE (Chawla et al. 2002), by cross-validated MCC.

The scores equal those of `GridSearchCV` over `smote_pipeline`. They come sooner because each fold
is scaled once and oversampled once for each k, and one neighbour search, forest or booster
answers for all its smaller sizes.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import Pipeline
from scipy.spatial import KDTree
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import StandardScaler

from oncorepro.audit.metrics import binary_metrics
from oncorepro.audit.resampling import Fold, patient_folds
from oncorepro.errors import InputError
from oncorepro.methods.classifiers import bare_classifier
from oncorepro.parallel import pmap

GRIDS: dict[str, dict[str, list[Any]]] = {
    "SVM": {"C": [0.1, 1, 10], "gamma": [0.1, 1]},
    "KNN": {"n_neighbors": [3, 5, 7, 11]},
    "Decision tree": {"max_depth": [2, 3, 5]},
    "Random forest": {"max_depth": [3, 6], "n_estimators": [10, 25, 50]},
    "Neural network": {"hidden": [4, 16]},
    "XGBoost": {"max_depth": [2, 4], "n_estimators": [10, 20, 30]},
}


def smote_pipeline(name: str, k: int = 5, seed: int = 0, **settings: Any) -> Pipeline:
    """Standardise, oversample the rarer class, and fit the classifier of that name."""
    smote = SMOTE(k_neighbors=k, random_state=seed)
    model = bare_classifier(name, seed, **settings)
    return Pipeline([("scale", StandardScaler()), ("smote", smote), ("model", model)])


class ModelGrid(ClassifierMixin, BaseEstimator):
    """The best setting of each of `models`, for 0/1 labels. It predicts with the overall best.

    Given `patients`, the tuning folds keep a patient together. Folds and k shrink to what the
    rarer class allows. After `fit`, `results_` scores every setting, `best_` has the best row of
    each model (the first, in a tie), and `models_` has those models refitted on all samples.
    """

    def __init__(
        self,
        models: Sequence[str] = tuple(GRIDS),
        smote_k: int = 7,
        folds: int = 10,
        repeats: int = 1,
        patients: pd.Series | None = None,
        seed: int = 0,
    ) -> None:
        self.models = models
        self.smote_k = smote_k
        self.folds = folds
        self.repeats = repeats
        self.patients = patients
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        values, labels, self.classes_ = X.to_numpy(dtype=float), y.to_numpy(), np.array([0, 1])
        n = max(2, min(self.folds, _rarer(labels)))
        seeds = range(self.seed, self.seed + self.repeats)
        self.folds_ = [fold for s in seeds for fold in patient_folds(y, self.patients, n, s)]
        fewest = min(_rarer(labels[train]) for train, _ in self.folds_)
        if fewest < 6:
            raise InputError(f"Tuning needs 6 samples of each class in a fold, not {fewest}.")
        ks = range(1, min(self.smote_k, fewest - 1) + 1)
        score = partial(_score_fold, values, labels, self.models, ks, self.seed)
        mcc = np.array(pmap(score, self.folds_, "tuning"))
        rows = [(m, s, k) for k in ks for m in self.models for s in ParameterGrid(GRIDS[m])]
        table = pd.DataFrame(rows, columns=["model", "settings", "k"])
        self.results_ = table.assign(mcc=mcc.mean(axis=0).round(12), sd=mcc.std(axis=0))
        best = self.results_.groupby("model", sort=False)["mcc"].idxmax()
        self.best_ = self.results_.loc[best].set_index("model")
        self.winner_ = self.best_["mcc"].idxmax()
        self.models_ = {
            name: smote_pipeline(name, row["k"], self.seed, **row["settings"]).fit(X, y)
            for name, row in self.best_.iterrows()
        }
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.models_[self.winner_].predict(X)

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.models_[self.winner_].predict_proba(X)

    def scores(self, X: pd.DataFrame) -> pd.DataFrame:
        """Each tuned model's score for class 1, which it calls above one half."""
        scores = {name: model.predict_proba(X)[:, 1] for name, model in self.models_.items()}
        return pd.DataFrame(scores, index=X.index, dtype=float)


def _rarer(labels: np.ndarray) -> int:
    return int(np.bincount(labels, minlength=2).min())


def _score_fold(
    X: np.ndarray, y: np.ndarray, models: Sequence[str], ks: range, seed: int, fold: Fold
) -> list[float]:
    """The MCC in one fold of each k, model and setting, in that order."""
    train, test = fold
    scale = StandardScaler().fit(X[train])
    seen, new = scale.transform(X[train]), scale.transform(X[test])
    balanced = 2 * _rarer(y[train]) == len(train)  # then SMOTE adds nothing, whatever its k
    mcc = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for k in ks[:1] if balanced else ks:
            grown = SMOTE(k_neighbors=k, random_state=seed).fit_resample(seen, y[train])
            calls = (c for name in models for c in _calls(name, grown[0], grown[1], new, seed))
            mcc += [binary_metrics(y[test], each)["mcc"] for each in calls]
    return mcc * len(ks) if balanced else mcc


def _calls(
    name: str, X: np.ndarray, y: np.ndarray, new: np.ndarray, seed: int
) -> Iterator[np.ndarray]:
    """The predictions for `new` of each setting of one model, in `ParameterGrid`'s order."""
    grid, model = GRIDS[name], bare_classifier(name, seed)
    if name == "KNN":
        nearest = y[KDTree(X).query(new, max(grid["n_neighbors"]))[1]]
        yield from (nearest[:, :n].mean(axis=1) > 0.5 for n in grid["n_neighbors"])
    elif name == "Random forest":
        for depth in grid["max_depth"]:
            model.set_params(max_depth=depth, n_estimators=max(grid["n_estimators"])).fit(X, y)
            yield from model.staged_proba(new, grid["n_estimators"]).argmax(axis=2)
    elif name == "XGBoost":
        yield from _boosted_calls(model, X, y, new)
    else:
        yield from (model.set_params(**s).fit(X, y).predict(new) for s in ParameterGrid(grid))


def _boosted_calls(
    model: Any, X: np.ndarray, y: np.ndarray, new: np.ndarray
) -> Iterator[np.ndarray]:
    from xgboost import Booster, DMatrix

    seen, unseen, sizes = DMatrix(X, y, nthread=1), DMatrix(new, nthread=1), GRIDS["XGBoost"]
    settings = model.get_xgb_params()
    for depth in sizes["max_depth"]:
        booster = Booster(settings | {"max_depth": depth}, [seen, unseen])
        for done in range(max(sizes["n_estimators"])):
            booster.update(seen, done)
            if done + 1 in sizes["n_estimators"]:
                yield booster.predict(unseen) > 0.5
