"""Genes that differ from normal tissue at every stage."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.cohort import Scale, log2
from oncorepro.methods.differential import differential
from oncorepro.methods.edges import NORMAL
from oncorepro.methods.normalise import ZeroFilter


class StageGenes(TransformerMixin, BaseEstimator):
    """Tests each stage against the normals, and gives the log2 values of the best genes.

    `y` is the stage, or "normal". The genes that pass `fdr` and `log2fc` at every stage rank
    first, by their worst p-value. At most `most` are kept, and at least `least`. Genes that are
    `given` take their place.
    """

    def __init__(
        self,
        scale: Scale = "counts",
        zeros: float = 0.5,
        fdr: float = 0.05,
        log2fc: float = 1.0,
        most: int = 143,
        least: int = 20,
        given: Sequence[str] = (),
    ) -> None:
        self.scale = scale
        self.zeros = zeros
        self.fdr = fdr
        self.log2fc = log2fc
        self.most = most
        self.least = least
        self.given = given

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        kept = ZeroFilter(self.zeros).fit(X).genes_
        values = np.ascontiguousarray(X[kept])
        tests = {}
        for stage in sorted(set(y) - {NORMAL}):
            rows = y.isin([NORMAL, stage]).to_numpy()
            table = pd.DataFrame(values[rows], y.index[rows], kept)
            tests[stage] = differential(table, 1 * (y[rows] == stage), self.scale)
        found = pd.concat(tests, axis=1).swaplevel(axis=1)
        self.passed_ = (found["fdr"] < self.fdr) & (found["log2fc"].abs() >= self.log2fc)
        ranking = {
            "every stage": self.passed_.all(axis=1),
            "worst p": found["p"].max(axis=1),
            "weakest statistic": found["statistic"].abs().min(axis=1),  # p can underflow to 0
        }
        self.ranking_ = pd.DataFrame(ranking).sort_index().rename_axis("gene")
        self.ranking_ = self.ranking_.sort_values(list(ranking), ascending=[False, True, False])
        keep = np.clip(ranking["every stage"].sum(), self.least, self.most)
        self.genes_ = list(self.given) or list(self.ranking_.index[:keep])
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return log2(X, self.scale, self.genes_)
