"""The search for the best combination of node and edge features."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from oncorepro.folds import Fold, repeated_folds
from oncorepro.methods.classification import f1
from oncorepro.methods.edges import KINDS, NORMAL
from oncorepro.methods.trees import Forest
from oncorepro.parallel import pmap

AVERAGES = ["macro", "weighted", "micro"]


def averages(y: Any, calls: Any) -> pd.Series:
    """F1 by each of the three usual averages."""
    return pd.Series({name: f1(y, calls, name) for name in AVERAGES})


def forest_f1(X: pd.DataFrame, y: pd.Series, folds: Sequence[Fold], seed: int = 0) -> pd.Series:
    """The F1 of a forest on fixed features, over the pooled calls of all folds."""
    codes = pd.factorize(y, sort=True)[0]
    calls = Forest(random_state=seed).fold_calls(X.loc[y.index], codes, folds)
    return averages(codes[np.concatenate([test for _, test in folds])], calls)


class Combination(ClassifierMixin, BaseEstimator):
    """A forest on the best few features of each kind, with their numbers tuned by macro F1.

    It starts with the best feature of each of `kinds`, and adds the next of whichever kind helps
    most, up to `most` in all. `path_` has each step, and `best_` the chosen one, whose F1 flatters
    it. Samples whose `y` is "normal" are passed over.
    """

    def __init__(
        self,
        patients: pd.Series | None = None,
        kinds: Sequence[str] = KINDS,
        most: int = 20,
        folds: int = 10,
        repeats: int = 1,
        random_state: int = 0,
    ) -> None:
        self.patients = patients
        self.kinds = kinds
        self.most = most
        self.folds = folds
        self.repeats = repeats
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        y = y[y != NORMAL]
        X = X.loc[y.index]
        self.stages_ = y
        self.folds_ = repeated_folds(y, self.patients, self.folds, self.repeats, self.random_state)
        kinds = X.columns.get_level_values("kind")
        queues = {kind: np.flatnonzero(kinds == kind) for kind in self.kinds}

        def chosen(counts: Any) -> pd.DataFrame:
            return X.iloc[:, np.concatenate([queues[k][: counts[k]] for k in self.kinds])]

        def step(counts: dict[str, int]) -> dict[str, Any]:
            return {"features": sum(counts.values()), **counts, **self.f1(chosen(counts))}

        steps = [step(dict.fromkeys(self.kinds, 1))]
        while steps[-1]["features"] < min(self.most, kinds.isin(self.kinds).sum()):
            now = {kind: steps[-1][kind] for kind in self.kinds}
            options = [now | {kind: n + 1} for kind, n in now.items() if n < len(queues[kind])]
            steps.append(max(pmap(step, options), key=lambda each: each["macro"]))
        self.path_ = pd.DataFrame(steps).set_index("features")
        self.best_ = max(steps, key=lambda each: each["macro"])
        self.features_ = chosen(self.best_).columns
        self.forest_ = Forest(random_state=self.random_state).fit(X[self.features_].to_numpy(), y)
        self.classes_ = self.forest_.classes_
        return self

    def f1(self, X: pd.DataFrame) -> pd.Series:
        """The F1 of any features of the same tumours, by the search's forest and folds."""
        return forest_f1(X, self.stages_, self.folds_, self.random_state)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.forest_.predict(X[self.features_].to_numpy())
