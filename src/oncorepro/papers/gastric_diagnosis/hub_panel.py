"""A panel of the genes that lead the Fisher ranking in every fold and are hubs of a module."""

from collections.abc import Collection
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone

from oncorepro.audit.resampling import patient_folds
from oncorepro.methods.hubs import HubGenes, trait_hubs
from oncorepro.methods.ranking import fisher_scores


def fisher_folds(
    X: pd.DataFrame, y: pd.Series, folds: int = 5, top: int = 10, alone: bool = False, seed: int = 0
) -> pd.DataFrame:
    """The scores of each fold's `top` genes, and NaN where a gene is not among them.

    A fold ranks on the other folds, as in cross-validation, or with `alone` on its own samples.
    """
    parts = [fold[alone] for fold in patient_folds(y, None, folds, seed)]
    scores = fisher_scores(X, y, np.array([np.isin(np.arange(len(y)), rows) for rows in parts]))
    table = pd.DataFrame({f"fold {k + 1}": scores[k].round(12).nlargest(top) for k in scores})
    return table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index]


def final_panel(ranked: pd.DataFrame, hubs: Collection[str]) -> list[str]:
    """The hubs among the genes of every fold of `fisher_folds`.

    If there are none, the Fisher genes themselves; and if no gene is in every fold, those in most.
    """
    votes = ranked.count(axis=1)
    genes = votes.index[votes == votes.max()].tolist()
    return [gene for gene in genes if gene in hubs] or genes


class HubPanel(TransformerMixin, BaseEstimator):
    """The whole gene selection as one step: `network` on the first cohort, Fisher on them all.

    `cohorts` names the cohort of each sample, and may list more samples than `fit` is given.
    """

    def __init__(
        self, cohorts: pd.Series, network: HubGenes, folds: int = 5, top: int = 10, seed: int = 0
    ) -> None:
        self.cohorts = cohorts
        self.network = network
        self.folds = folds
        self.top = top
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        present = self.cohorts[self.cohorts.index.isin(X.index)]
        first = present.index[present == present.iloc[0]]
        self.network_ = clone(self.network).fit(X.loc[first], y.loc[first])
        self.values_ = X.loc[first, self.network_.modules_.colors.index]
        self.genes_ = self.choose(X, y, set(self.network_.get_feature_names_out()))
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.genes_]

    def hubs(self, y: pd.Series) -> set[str]:
        """The hubs for other labels. Modules use no labels, so they are not found again."""
        network, trait = self.network_, y.loc[self.values_.index]
        found = trait_hubs(self.values_, network.modules_, trait, network.top, network.threshold)
        return {gene for module in found for gene in module.genes}

    def choose(self, X: pd.DataFrame, y: pd.Series, hubs: Collection[str]) -> list[str]:
        """The panel for these samples, labels and hubs."""
        return final_panel(fisher_folds(X, y, self.folds, self.top, seed=self.seed), hubs)
