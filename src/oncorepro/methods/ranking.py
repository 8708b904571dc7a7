"""Rank genes one at a time by how well they part classes, and keep the best."""

from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oncorepro.errors import InputError
from oncorepro.methods.features import GeneSelector, learn_features


def _class_names(labels: np.ndarray) -> np.ndarray:
    names, sizes = np.unique(labels, return_counts=True)
    if len(names) < 2 or sizes.min() < 2:
        found = dict(zip(names.tolist(), sizes.tolist(), strict=True))
        raise InputError(
            f"Ranking genes needs two classes or more, none of one sample; found {found}."
        )
    return names


def _classes(X: pd.DataFrame, y: ArrayLike) -> list[np.ndarray]:
    """The rows of each class, less the first sample so that a constant gene is exactly zero."""
    labels = np.asarray(y)
    values = X.to_numpy(dtype=float)
    return [values[labels == name] - values[0] for name in _class_names(labels)]


def _ratio(signal: np.ndarray, noise: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(signal == 0, 0.0, signal / noise)


def fisher_scores(X: pd.DataFrame, y: ArrayLike, subsets: np.ndarray) -> pd.DataFrame:
    """The Fisher score of each gene (rows) within each row of the boolean matrix `subsets`.

    `y` has one label for each sample, or a row of them for each subset.
    """
    labels = np.atleast_2d(np.asarray(y))
    names = _class_names(labels[0])
    values = X.to_numpy(dtype=float)
    values = values - values[0]
    sizes = []
    means = []
    for name in names:
        weights = (subsets & (labels == name)).astype(float)
        if not (n := weights.sum(axis=1, keepdims=True)).all():
            raise InputError(f"A fold holds no sample of class {name}; use fewer folds.")
        sizes.append(n)
        means.append(weights @ values / n)
    total = subsets.astype(float) @ np.square(values, out=values)
    between = np.zeros(means[0].shape)
    for i, j in combinations(range(len(sizes)), 2):
        between += sizes[i] * sizes[j] / sum(sizes) * (means[i] - means[j]) ** 2
    between[between <= 1e-20 * total] = 0  # rounding, in a gene that is constant in the subset
    explained = sum(n * mean**2 for n, mean in zip(sizes, means, strict=True))
    within = np.maximum(total - explained, 0)
    return pd.DataFrame(_ratio(between, within).T, index=X.columns)


def fisher_score(X: pd.DataFrame, y: ArrayLike) -> pd.Series:
    """Between-class over within-class sum of squares of each gene (Gu, Li and Han 2011)."""
    return fisher_scores(X, y, np.ones((1, len(X)), dtype=bool))[0].rename(None)


def signal_to_noise(X: pd.DataFrame, y: ArrayLike) -> pd.Series:
    """The gap between the class means over the sum of their deviations (Golub et al. 1999)."""
    a, b, *more = _classes(X, y)
    if more:
        raise InputError("The signal-to-noise ratio compares two classes. Use the Fisher score.")
    gap = np.abs(a.mean(axis=0) - b.mean(axis=0))
    return pd.Series(_ratio(gap, a.std(axis=0, ddof=1) + b.std(axis=0, ddof=1)), X.columns)


class _TopGenes(GeneSelector):
    """Keeps the `k` best genes. After `fit`, `scores_` ranks them all and `genes_` those kept.

    Ties go by gene name, so the order of the columns never matters. A gene with a missing value
    has no score and is never kept.
    """

    def __init__(self, k: int = 10) -> None:
        self.k = k

    def _score(self, X: pd.DataFrame, y: ArrayLike) -> pd.Series:
        raise NotImplementedError

    def fit(self, X: Any, y: ArrayLike) -> Self:
        X = learn_features(self, X)
        if self.k < 1:
            raise InputError(f"The number of genes to keep must be at least 1, not {self.k}.")
        scores = self._score(X, y).sort_index().round(12)  # rounding error must not break a tie
        self.scores_ = scores.sort_values(ascending=False, kind="stable")
        self.genes_ = self.scores_.dropna().index[: self.k].tolist()
        return self


class FisherSelector(_TopGenes):
    """The `k` genes with the highest Fisher score, for two classes or more.

    After `fit`, `scores_` ranks every gene and `genes_` lists those kept.

    Parameters
    ----------
    k
        The number of genes to keep.

    Examples
    --------
    >>> FisherSelector(10).fit(cohort.log2(), cohort.labels).genes_
    """

    def _score(self, X: pd.DataFrame, y: ArrayLike) -> pd.Series:
        return fisher_score(X, y)


class SignalToNoiseSelector(_TopGenes):
    """The `k` genes with the highest signal-to-noise ratio between two classes.

    Parameters
    ----------
    k
        The number of genes to keep. They are then in `genes_`, and all scores in `scores_`.
    """

    def _score(self, X: pd.DataFrame, y: ArrayLike) -> pd.Series:
        return signal_to_noise(X, y)
