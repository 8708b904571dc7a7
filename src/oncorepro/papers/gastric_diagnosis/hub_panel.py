"""A panel of the genes that lead the Fisher ranking in every fold and are hubs of a module."""

from collections.abc import Collection, Iterator, Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.cohort import Cohort
from oncorepro.folds import patient_folds
from oncorepro.methods.features import GeneSelector
from oncorepro.methods.hubs import HubGenes, module_hubs, trait_modules
from oncorepro.methods.ranking import fisher_scores
from oncorepro.progress import progress

AT_ONCE = 20  # Sets of labels in one matrix product.


def fit_network(network: HubGenes, cohort: Cohort) -> HubGenes:
    """WGCNA on all the genes of one cohort's tumours and normals."""
    return clone(network).fit(cohort.log2(), cohort.samples["group"])


def hub_sets(network: HubGenes, X: pd.DataFrame, labelings: pd.DataFrame) -> list[set[str]]:
    """The hubs for each column of labels. Modules use no labels, so they are not found again."""
    modules = network.modules_
    known = {hubs.module: hubs for hubs in network.hubs_}
    found = []
    for k in progress(labelings.columns, "hubs"):
        genes: set[str] = set()
        for name, r in trait_modules(modules, labelings[k]).items():
            if name not in known:
                known[name] = module_hubs(X, modules, name, r, network.top, network.threshold)
            genes.update(known[name].genes)
        found.append(genes)
    return found


def fisher_folds(
    X: pd.DataFrame, y: pd.Series, folds: int = 5, top: int = 10, alone: bool = False, seed: int = 0
) -> pd.DataFrame:
    """The scores of each fold's `top` genes, and NaN where a gene is not among them.

    A fold ranks on the other folds, as in cross-validation, or with `alone` on its own samples.
    """
    return next(_rankings(X, y.to_frame(), folds, top, alone, seed))


def _rankings(
    X: pd.DataFrame, labelings: pd.DataFrame, folds: int, top: int, alone: bool, seed: int
) -> Iterator[pd.DataFrame]:
    """`fisher_folds` for each column of labels."""
    rows = np.arange(len(X))
    for start in range(0, labelings.shape[1], AT_ONCE):
        block = labelings.iloc[:, start : start + AT_ONCE]
        parts = [test for _, y in block.items() for _, test in patient_folds(y, None, folds, seed)]
        subsets = np.array([np.isin(rows, part, invert=not alone) for part in parts])
        scores = fisher_scores(X, block.to_numpy().T.repeat(folds, axis=0), subsets).round(12)
        for first in range(0, len(subsets), folds):
            best = {f"fold {k + 1}": scores[first + k].nlargest(top) for k in range(folds)}
            table = pd.DataFrame(best).rename_axis("gene")
            yield table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index]


def final_panel(ranked: pd.DataFrame, hubs: Collection[str]) -> list[str]:
    """The hubs among the genes of every fold of `fisher_folds`.

    If there are none, the Fisher genes themselves; and if no gene is in every fold, those in most.
    """
    votes = ranked.count(axis=1)
    genes = votes.index[votes == votes.max()].tolist()
    return [gene for gene in genes if gene in hubs] or genes


class HubPanel(GeneSelector):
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
        self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        self.network_ = clone(self.network).fit(X.loc[first], y.loc[first])
        [self.genes_] = self.choose(X, y.to_frame(), [set(self.network_.get_feature_names_out())])
        return self

    def choose(
        self, X: pd.DataFrame, labelings: pd.DataFrame, hubs: Sequence[Collection[str]]
    ) -> list[list[str]]:
        """The panel for each column of labels, given its hubs."""
        rankings = _rankings(X, labelings, self.folds, self.top, False, self.seed)
        return list(map(final_panel, rankings, hubs))
