"""Features of one sample against a normal reference: its genes, and how it bends their pairs.

With n reference samples, their centred cross-products S and a sample that lies d from their
mean, adding the sample turns S into S + n/(n + 1) d dᵀ. That gives the change in covariance and
in Pearson correlation (Liu et al. 2016) with no refit and no other tumour.
"""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.errors import InputError
from oncorepro.methods.features import known_features, learn_features

NORMAL = "normal"  # The label of the reference samples.
KINDS = ("gene", "correlation", "covariance", "residual")
LEVELS = ("kind", "gene", "partner")
BLOCK = 20_000  # Pairs held in memory at once.


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """A gene that is constant in the reference has no correlation and no slope."""
    return top / np.where(bottom > 1e-20, bottom, np.inf)


class EdgeFeatures(TransformerMixin, BaseEstimator):
    """Node and edge features, in columns named by (kind, gene, partner).

    `fit` keeps the samples whose `y` is "normal" (all, with no `y`) as the reference. A residual
    is the partner's distance from its regression on the gene; each pair is taken in one order.

    Examples
    --------
    >>> edges = EdgeFeatures().fit(genes, cohort.samples["group"])
    >>> edges.transform(genes)["correlation"]
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        X = learn_features(self, X)
        self.genes_ = X.columns
        self.reference_ = X if y is None else X[np.asarray(y) == NORMAL]
        if len(self.reference_) < 3:
            raise InputError(f"Edge features need 3 normal samples, not {len(self.reference_)}.")
        return self

    def blocks(self, kind: str) -> Iterator[pd.MultiIndex]:
        """All features of one kind, in pieces that each fit in memory."""
        genes = self.reference_.columns
        pairs = [np.arange(len(genes))] * 2 if kind == "gene" else np.triu_indices(len(genes), 1)
        for start in range(0, len(pairs[0]), BLOCK):
            i, j = (side[start : start + BLOCK] for side in pairs)
            yield pd.MultiIndex([[kind], genes, genes], [np.zeros_like(i), i, j], names=LEVELS)

    def transform(self, X: Any, features: pd.MultiIndex | None = None) -> pd.DataFrame:
        """The features of each sample, taken alone.

        Parameters
        ----------
        X
            Samples by genes, on the scale of the reference.
        features
            The (kind, gene, partner) of those wanted. By default, all.

        Returns
        -------
        DataFrame
            Samples by features.
        """
        if features is None or not isinstance(X, pd.DataFrame):
            X = known_features(self, X, "genes_")
        if features is None:
            first, *rest = (block for kind in KINDS for block in self.blocks(kind))
            features = first.append(rest)
        kinds, first, second = (features.get_level_values(level) for level in LEVELS)
        genes = first.unique().union(second.unique())
        normals = self.reference_[genes].to_numpy()
        new = X[genes].to_numpy()
        pairs = np.array([genes.get_indexer(first), genes.get_indexer(second)])
        values = np.empty((len(X), len(features)), order="F")
        for kind in kinds.unique():
            at = np.flatnonzero(kinds == kind)
            values[:, at] = self._values(kind, normals, new, pairs[:, at])
        return pd.DataFrame(values, index=X.index, columns=features)

    def _values(
        self, kind: str, normals: np.ndarray, X: np.ndarray, pairs: np.ndarray
    ) -> np.ndarray:
        i, j = pairs
        if kind == "gene":
            return X[:, i]
        n = len(normals)
        centred = normals - normals.mean(axis=0)
        d = X - normals.mean(axis=0)
        cross = (centred.T @ centred)[i, j]
        square = (centred**2).sum(axis=0)
        if kind == "residual":
            return d[:, j] - _ratio(cross, square[i]) * d[:, i]
        added = cross + n / (n + 1) * d[:, i] * d[:, j]
        if kind == "covariance":
            return added / n - cross / (n - 1)
        before = np.sqrt(square)
        after = np.sqrt(square + n / (n + 1) * d**2)
        return _ratio(added, after[:, i] * after[:, j]) - _ratio(cross, before[i] * before[j])


def genes_of(features: pd.MultiIndex) -> list[str]:
    """The distinct genes that some features are made of."""
    return list(dict.fromkeys(gene for _, *pair in features for gene in pair))
