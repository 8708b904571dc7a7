"""Samples on two components: PLS-DA (Barker and Rayens, J Chemometrics 2003) and PCA."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import optimize
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from oncorepro.errors import InputError


class PLSDA(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Partial least squares on scaled genes and class indicators.

    A sample goes to the class whose fitted indicator most exceeds that class's share of the
    training samples, so that a rare class can be predicted too.
    """

    def __init__(self, components: int = 2) -> None:
        self.components = components

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("PLS-DA needs samples of at least two groups, not one class.")
        indicators = np.eye(len(self.classes_))[codes]
        self.shares_ = indicators.mean(axis=0)
        model = PLSRegression(min(self.components, X.shape[1]), tol=1e-12, max_iter=5000)
        self.model_ = model.fit(X, indicators)
        return self

    def transform(self, X: Any) -> Any:
        values = self._values(X)
        scores = self.model_.transform(values)
        if not isinstance(X, pd.DataFrame):
            return scores
        return pd.DataFrame(scores, X.index).rename(columns=lambda i: f"PLS-DA component {i + 1}")

    def decision_function(self, X: Any) -> np.ndarray:
        excess = self._excess(X)
        return excess[:, 1] if len(self.classes_) == 2 else excess

    def predict(self, X: Any) -> np.ndarray:
        best = self._excess(X).argmax(axis=1)
        return self.classes_[best]

    def _values(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)

    def _excess(self, X: Any) -> np.ndarray:
        values = self._values(X)
        return self.model_.predict(values) - self.shares_


def principal_components(X: pd.DataFrame) -> pd.DataFrame:
    """The first two components of the scaled genes, named with their share of the variance."""
    model = PCA(min(2, X.shape[1]), svd_solver="full")
    scores = model.fit_transform(StandardScaler().fit_transform(X))
    names = [f"PC{i + 1} ({share:.0%})" for i, share in enumerate(model.explained_variance_ratio_)]
    return pd.DataFrame(scores, X.index, names)


def separable(scores: pd.DataFrame, y: pd.Series) -> bool:
    """Whether a straight line can part the samples of class 1 from all the others."""
    sided = np.c_[scores.loc[y.index], np.ones(len(y))] * np.where(y == 1, -1, 1)[:, None]
    cost = np.zeros(sided.shape[1])
    return optimize.linprog(cost, sided, -np.ones(len(y)), bounds=(None, None)).success
