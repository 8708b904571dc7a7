"""Recursive elimination by random-forest importance (after Guyon et al. 2002), by halves."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone

from oncorepro.folds import Fold, over_folds
from oncorepro.methods.cart import Columns, presort
from oncorepro.methods.classification import f1
from oncorepro.methods.edges import KINDS, NORMAL, EdgeFeatures
from oncorepro.methods.trees import Forest


def halve(
    X: pd.DataFrame, y: pd.Series, stop: int, seed: int
) -> Iterator[tuple[pd.Series, Forest]]:
    """Each round's importances and forest, dropping the weaker half until `stop` are left."""
    columns = presort(X)
    kept = X.columns
    while True:
        forest = Forest(random_state=seed).fit_columns(columns, y.to_numpy(str))
        importance = forest.feature_importances_
        yield pd.Series(importance, kept, name="importance"), forest
        if len(kept) <= stop:
            return
        best = np.argsort(-importance, kind="stable")[: max(len(kept) // 2, stop)]
        kept = kept[best]
        columns = Columns(*(part[best] for part in columns))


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


def elimination_curve(
    edges: EdgeFeatures,
    X: pd.DataFrame,
    y: pd.Series,
    folds: Sequence[Fold],
    seed: int = 0,
    kinds: Sequence[str] = KINDS,
) -> pd.DataFrame:
    """Macro F1 by kind and number of features, with the elimination redone in each fold."""

    def eliminate(known: pd.DataFrame, stages: pd.Series, new: pd.DataFrame) -> pd.DataFrame:
        calls = {}
        for kind in kinds:
            values = candidates(edges, known, stages, kind, seed)
            for kept, forest in halve(values, stages, 1, seed):
                calls[kind, len(kept)] = forest.predict(edges.transform(new, kept.index).to_numpy())
        return pd.DataFrame(calls, new.index)

    calls = pd.concat(over_folds(eliminate, X.loc[y.index], y, folds, "elimination"))
    scores = calls.apply(lambda column: f1(y[column.index], column))
    return scores.unstack(0)[list(kinds)].rename_axis("features")


class TopFeatures(TransformerMixin, BaseEstimator):
    """The `top` features of each kind for telling stages apart, best first within a kind.

    `y` is the stage, or "normal": the normals become the reference of `edges`.
    """

    def __init__(self, edges: EdgeFeatures, top: int = 20, random_state: int = 0) -> None:
        self.edges = edges
        self.top = top
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.edges_ = clone(self.edges).fit(X, y)
        stages = y[y != NORMAL]
        best = []
        for kind in KINDS:
            values = candidates(self.edges_, X[y != NORMAL], stages, kind, self.random_state)
            *_, (importance, _) = halve(values, stages, self.top, self.random_state)
            best.append(importance.sort_values(ascending=False, kind="stable"))
        self.importance_ = pd.concat(best)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return self.edges_.transform(X, self.importance_.index)
