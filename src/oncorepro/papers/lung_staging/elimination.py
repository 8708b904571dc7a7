"""Recursive elimination by random-forest importance (after Guyon et al. 2002), by halves."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone

from oncorepro.methods.edges import KINDS, EdgeFeatures
from oncorepro.methods.trees import Forest
from oncorepro.papers.lung_staging.stage_genes import NORMAL


def halve(
    X: pd.DataFrame, y: pd.Series, stop: int, seed: int
) -> Iterator[tuple[pd.Series, Forest]]:
    """Each round's importances and forest, dropping the weaker half until `stop` are left."""
    values, kept = X.to_numpy(), np.arange(X.shape[1])
    while True:
        forest = Forest(random_state=seed).fit(values[:, kept], y.to_numpy())
        yield pd.Series(forest.feature_importances_, X.columns[kept], name="importance"), forest
        if len(kept) <= stop:
            return
        kept = kept[
            np.argsort(-forest.feature_importances_, kind="stable")[: max(len(kept) // 2, stop)]
        ]


def candidates(
    edges: EdgeFeatures, X: pd.DataFrame, y: pd.Series, kind: str, seed: int
) -> pd.DataFrame:
    """All features of one kind; or, where they fill several blocks, the best of each block."""
    blocks = list(edges.blocks(kind))
    if len(blocks) == 1:
        return edges.transform(X, blocks[0])
    best = []
    for block in blocks:
        values = edges.transform(X, block)
        importance, _ = next(halve(values, y, 1, seed))
        best.append(values[importance.nlargest(max(len(block) // len(blocks), 20)).index])
    return pd.concat(best, axis=1)


class TopFeatures(TransformerMixin, BaseEstimator):
    """The `top` features of each kind for telling stages apart, best first within a kind.

    `y` is the stage, or "normal": the normals become the reference of `edges`.
    """

    def __init__(self, edges: EdgeFeatures, top: int = 20, random_state: int = 0) -> None:
        self.edges, self.top, self.random_state = edges, top, random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.edges_ = clone(self.edges).fit(X, y)
        X, y, seed, best = X[y != NORMAL], y[y != NORMAL], self.random_state, []
        for kind in KINDS:
            for importance, _ in halve(
                candidates(self.edges_, X, y, kind, seed), y, self.top, seed
            ):
                last = importance
            best.append(last.sort_values(ascending=False, kind="stable"))
        self.importance_ = pd.concat(best)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self.edges_.transform(X, self.importance_.index)
