"""The named classifiers that the chapters share, for two classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from oncorepro.errors import InputError
from oncorepro.methods.perceptron import Perceptron
from oncorepro.methods.trees import Forest


class SVM(SVC):
    """A support vector machine whose `predict_proba` is the logistic of its margin.

    That score ranks samples and crosses one half where `predict` changes, but it is not
    calibrated. Platt scaling would cost five more fits and could disagree with `predict`. Three
    classes or more get the softmax of their margins.
    """

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        margin = self.decision_function(X)
        if margin.ndim == 2:
            return softmax(margin, axis=1)
        positive = expit(margin)
        return np.column_stack([1 - positive, positive])


def _xgboost(seed: int) -> BaseEstimator:
    from xgboost import XGBClassifier

    return XGBClassifier(tree_method="exact", n_jobs=1, random_state=seed)


MODELS: dict[str, Callable[[int], BaseEstimator]] = {
    "Naive Bayes": lambda seed: GaussianNB(),
    "SVM": lambda seed: SVM(),
    "KNN": lambda seed: KNeighborsClassifier(),
    "Decision tree": lambda seed: DecisionTreeClassifier(random_state=seed),
    "Random forest": lambda seed: Forest(random_state=seed),
    "Neural network": lambda seed: Perceptron(random_state=seed),
    "XGBoost": _xgboost,
    "Logistic": lambda seed: LogisticRegression(max_iter=1000),
}


def bare_classifier(name: str, seed: int = 0, **settings: Any) -> BaseEstimator:
    """The model of that name, for features that are already standardised."""
    if name not in MODELS:
        raise InputError(f"There is no classifier {name!r}; choose from {', '.join(MODELS)}.")
    return MODELS[name](seed).set_params(**settings)


def classifier(name: str, seed: int = 0, **settings: Any) -> Pipeline:
    """Standardise each feature, then fit the model of that name (the step `model`)."""
    model = bare_classifier(name, seed, **settings)
    return Pipeline([("scale", StandardScaler()), ("model", model)])
