"""Label spreading (Zhou et al. 2003), for many choices of labelled samples on one graph."""

from typing import Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.preprocessing import StandardScaler


def hide_labels(y: pd.Series, share: float, n: int, seed: int = 0) -> pd.DataFrame:
    """`n` copies of `y`, each without a random `share` of each class, but never a whole class."""
    draws = pd.DataFrame(np.random.default_rng(seed).random((len(y), n)), index=y.index)
    kept = (y.groupby(y).transform("size") * (1 - share)).round().clip(lower=1)
    shown = draws.groupby(y).rank().le(kept, axis=0)
    return shown.mul(y, axis=0).where(shown)


class LabelSpreader(BaseEstimator):
    """scikit-learn's `LabelSpreading`, with its defaults, on standardised genes and converged.

    `fit` takes one column of 0, 1 and missing labels for each repeat, and solves them all at
    once. `scores_` is then each sample's share of class 1, by repeat.
    """

    def __init__(self, gamma: float = 20, alpha: float = 0.2) -> None:
        self.gamma = gamma
        self.alpha = alpha

    def fit(self, X: pd.DataFrame, labels: pd.DataFrame) -> Self:
        self.scale_ = StandardScaler().fit(X)
        self.points_ = self.scale_.transform(X)
        graph = np.exp(self._closeness(X))
        np.fill_diagonal(graph, 0)
        root = np.sqrt(graph.sum(axis=0)).clip(min=1e-150)
        graph *= -self.alpha / np.outer(root, root)
        np.fill_diagonal(graph, 1)
        mass = np.linalg.solve(graph, np.hstack([labels == 0, labels == 1]).astype(float))
        negative, positive = np.hsplit(mass + 1e-300, 2)  # a sample out of reach scores one half
        self.scores_ = pd.DataFrame(positive / (positive + negative), X.index, labels.columns)
        return self

    def scores(self, X: pd.DataFrame) -> pd.DataFrame:
        """The scores of new samples: those of the fitted ones, weighted by closeness."""
        weights = softmax(self._closeness(X), axis=1)
        return pd.DataFrame(weights @ self.scores_.to_numpy(), X.index, self.scores_.columns)

    def _closeness(self, X: pd.DataFrame) -> np.ndarray:
        return -self.gamma * cdist(self.scale_.transform(X), self.points_, "sqeuclidean")
