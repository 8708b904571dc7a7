"""Deliberate leaks, none of them in the paper's text, that show how a high F1 can arise."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from oncorepro.folds import patient_folds
from oncorepro.methods.edges import NORMAL, EdgeFeatures
from oncorepro.papers.lung_staging.combination import Combination, forest_f1
from oncorepro.papers.lung_staging.protocol import searches


def oversampled(
    sampler: Any, fitted: dict[str, Combination], features: pd.DataFrame
) -> dict[str, pd.Series]:
    """The F1 of each search's features, if the stages are evened out before the folds are dealt."""
    scores = {}
    for name, search in fitted.items():
        values = features.loc[search.stages_.index, search.features_].to_numpy()
        values, stages = sampler.fit_resample(values, search.stages_.to_numpy())
        y = pd.Series(stages)
        folds = patient_folds(y, None, search.folds, search.random_state)
        scores[name] = forest_f1(pd.DataFrame(values), y, folds, search.random_state)
    return scores


class GrowingEdgeFeatures(EdgeFeatures):
    """Each sample stays in the reference once it is added, so its features depend on its place.

    Changes are measured from the normals alone, or with `moving_baseline` from the reference as
    the sample found it.
    """

    def __init__(self, moving_baseline: bool = False) -> None:
        self.moving_baseline = moving_baseline

    def _values(
        self, kind: str, normals: np.ndarray, X: np.ndarray, pairs: np.ndarray
    ) -> np.ndarray:
        one = super()._values
        if kind == "gene" or (kind == "residual" and not self.moving_baseline):
            return one(kind, normals, X, pairs)
        pool = np.vstack([normals, X])
        steps = [one(kind, pool[: len(normals) + k], X[[k]], pairs)[0] for k in range(len(X))]
        return np.array(steps) if self.moving_baseline else np.cumsum(steps, axis=0)


def growing_reference(
    method: Pipeline, genes: pd.DataFrame, stages: pd.Series, moving_baseline: bool = False
) -> dict[str, pd.Series]:
    """The searches' F1 with a growing reference, on a file sorted by `stages`."""
    stages = stages.sort_values(kind="stable")
    y = pd.concat([pd.Series(NORMAL, genes.index.drop(stages.index)), stages])
    top = clone(method[1]).set_params(edges=GrowingEdgeFeatures(moving_baseline))
    features = top.fit(genes.loc[y.index], y).transform(genes.loc[stages.index])
    fitted = searches(method[2], features, stages)
    return {name: search.f1(features[search.features_]) for name, search in fitted.items()}
