"""Features that need one sample only: ratios to reference genes, and the order of gene pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from oncorepro.methods.cox import CoxModel, complete


def stable_genes(
    X: pd.DataFrame, cell_types: pd.Series | None = None, top: float = 0.25
) -> pd.DataFrame:
    """The `top` share of genes by mean log2 value, from the most stable to the least.

    Rows are samples or single cells, and `sd` is the spread across them. With `cell_types`, the
    spread of the types' means counts as much, so a marker of a rare type is not called stable.
    """
    mean = X.mean(skipna=False).dropna()
    high = X[mean.nlargest(max(round(top * len(mean)), 3)).index]
    spreads = pd.DataFrame({"sd": high.std()})
    if cell_types is not None:
        spreads["sd_of_types"] = high.groupby(cell_types).mean().std()
    table = spreads.assign(mean=high.mean(), rank=spreads.rank().mean(axis=1))
    return table.sort_values(["rank", "sd"]).assign(rank=np.arange(len(table)) + 1)


def reference_genes(
    X: pd.DataFrame, wanted: Sequence[str], signature: Sequence[str], preferred: Sequence[str] = ()
) -> list[str]:
    """`wanted` if they are measured throughout, or else the three most stable other genes.

    Substitutes come from `preferred`, such as the genes of another platform, while those last.
    """
    if X.reindex(columns=wanted).notna().all(axis=None):
        return list(wanted)
    ranked = stable_genes(X.drop(columns=signature)).index
    return list(ranked[np.argsort(~ranked.isin(preferred), kind="stable")][:3])


def ratios(X: pd.DataFrame, genes: Sequence[str], references: Sequence[str]) -> pd.DataFrame:
    """The log2 ratio of each gene to the mean of the `references`, if any, in the same sample."""
    level = X[list(references)].mean(axis=1, skipna=False) if references else 0
    return X[list(genes)].sub(level, axis=0)


@dataclass(eq=False)
class RelativeCox:
    """A Cox model of `ratios`. `staging` adds `stage`, as 1 to 4, or `late stage`, as III or IV."""

    genes: list[str]
    references: Sequence[str] = ()
    staging: str = ""

    def fit(self, X: pd.DataFrame, y: pd.DataFrame, stage: pd.Series | None = None) -> Self:
        self.terms_ = self.terms(X, stage)
        self.cox_ = CoxModel().fit(self.terms_, y.loc[self.terms_.index])
        return self

    def terms(self, X: pd.DataFrame, stage: pd.Series | None = None) -> pd.DataFrame:
        """The model's inputs, for the patients who have them all."""
        terms = ratios(X, self.genes, self.references)
        if self.staging and stage is not None:
            terms[self.staging] = stage if self.staging == "stage" else (stage > 2).astype(float)
        return terms.dropna()

    def predict(self, X: pd.DataFrame, stage: pd.Series | None = None) -> pd.Series:
        """The hazard relative to the average training patient."""
        terms = self.terms(X, stage)
        return pd.Series(np.exp(self.cox_.predict(terms)), terms.index)


def gene_pairs(X: pd.DataFrame) -> pd.DataFrame:
    """For each pair of columns, 1 where the first is not above the second, else 0."""
    values = complete(X)
    first, second = np.triu_indices(X.shape[1], 1)
    names = X.columns[first] + " ≤ " + X.columns[second]
    return pd.DataFrame(values[:, first] <= values[:, second], X.index, names, dtype=float)
