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
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import StandardScaler

from oncorepro.errors import InputError
from oncorepro.folds import over_folds, repeated_folds
from oncorepro.methods.classification import binary_metrics
from oncorepro.methods.classifiers import bare_classifier, classifier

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


def plain_svm() -> Any:
    """An SVM with nothing to tune, for experiments in which only the protocol may change."""
    return classifier("SVM", class_weight="balanced")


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
        labels = y.to_numpy()
        self.classes_ = np.array([0, 1])
        n = max(2, min(self.folds, _rarer(labels)))
        self.folds_ = repeated_folds(y, self.patients, n, self.repeats, self.seed)
        fewest = min(_rarer(labels[train]) for train, _ in self.folds_)
        if fewest < 6:
            raise InputError(f"Tuning needs 6 samples of each class in a fold, not {fewest}.")
        ks = range(1, min(self.smote_k, fewest - 1) + 1)
        work = partial(_fold_calls, self.models, ks, self.seed)
        calls = over_folds(work, X.to_numpy(dtype=float), labels, self.folds_, "tuning")
        truths = [labels[test] for _, test in self.folds_]
        mcc = np.array(list(map(_mcc, truths, calls)))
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

    def only_svm(self) -> Self:
        """An unfitted copy that tunes the paper's chosen model alone."""
        return clone(self).set_params(models=["SVM"])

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


def _mcc(truth: np.ndarray, calls: np.ndarray) -> np.ndarray:
    """The MCC of each row of calls. Most settings make the same calls."""
    distinct, which = np.unique(calls, axis=0, return_inverse=True)
    return np.array([binary_metrics(truth, row)["mcc"] for row in distinct])[which.ravel()]


def _fold_calls(
    models: Sequence[str], ks: range, seed: int, X: np.ndarray, y: np.ndarray, new: np.ndarray
) -> np.ndarray:
    """A row of calls on `new` for each k, model and setting, in that order."""
    scale = StandardScaler()
    X = scale.fit_transform(X)
    new = scale.transform(new)
    balanced = 2 * _rarer(y) == len(y)  # Then SMOTE adds nothing, whatever its k.
    calls: list[np.ndarray] = []
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for k in ks[:1] if balanced else ks:
            grown, labels = SMOTE(k_neighbors=k, random_state=seed).fit_resample(X, y)
            for name in models:
                calls += _calls(name, grown, labels, new, seed)
    return np.array(calls * len(ks) if balanced else calls, dtype=np.int8)


def _calls(
    name: str, X: np.ndarray, y: np.ndarray, new: np.ndarray, seed: int
) -> Iterator[np.ndarray]:
    """The predictions for `new` of each setting of one model, in `ParameterGrid`'s order."""
    grid = GRIDS[name]
    model = bare_classifier(name, seed)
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

    seen = DMatrix(X, y, nthread=1)
    unseen = DMatrix(new, nthread=1)
    sizes = GRIDS["XGBoost"]
    settings = model.get_xgb_params()
    for depth in sizes["max_depth"]:
        booster = Booster(settings | {"max_depth": depth}, [seen, unseen])
        for done in range(max(sizes["n_estimators"])):
            booster.update(seen, done)
            if done + 1 in sizes["n_estimators"]:
                yield booster.predict(unseen) > 0.5
