"""Filters and normalisations that learn from training samples, then treat each sample alone."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.utils import Tags

from oncorepro.errors import InputError
from oncorepro.methods.features import GeneSelector, known_features, learn_features


def as_counts(table: pd.DataFrame) -> np.ndarray:
    """The table as floats, a sample to a row in memory, if it can be read counts."""
    counts = np.ascontiguousarray(table, dtype=float)
    if not np.isfinite(counts).all() or (counts < 0).any():
        raise InputError(
            "Counts cannot be negative or missing (NaN). Give raw counts, or set the cohort's "
            "`scale` to linear or log2."
        )
    if len(empty := table.index[~counts.any(axis=1)]):
        raise InputError(f"Sample {empty[0]} has no reads in these genes. Remove it.")
    return counts


class ZeroFilter(GeneSelector):
    """Drop the genes that are zero in more than `max_fraction` of the training samples.

    Parameters
    ----------
    max_fraction
        The largest share of zeros that a kept gene may have.
    """

    def __init__(self, max_fraction: float = 0.5) -> None:
        self.max_fraction = max_fraction

    def fit(self, X: Any, y: object = None) -> Self:
        X = learn_features(self, X)
        if not 0 <= self.max_fraction <= 1:
            raise InputError(f"The share of zeros must be from 0 to 1, not {self.max_fraction}.")
        self.genes_ = X.columns[(X.to_numpy() == 0).mean(axis=0) <= self.max_fraction]
        if self.genes_.empty:
            raise InputError(
                f"Every gene is zero in over {self.max_fraction:.0%} of the samples. "
                "Allow a larger share of zeros."
            )
        return self


class SizeFactorLog2(GeneSelector):
    """log2(count / size factor + 1), by DESeq2's median of ratios (Anders and Huber, 2010).

    The reference is the geometric mean of the training samples, over the genes with no zero.
    """

    takes_missing = False

    def fit(self, X: Any, y: object = None) -> Self:
        X = learn_features(self, X)
        counts = as_counts(X)
        complete = counts.all(axis=0)
        if not complete.any():
            raise InputError(
                "Size factors need a gene with reads in every sample, and there is none. "
                "Remove the samples with the fewest reads."
            )
        self.genes_ = X.columns
        self.reference_ = pd.Series(np.log(counts[:, complete]).mean(axis=0), X.columns[complete])
        return self

    def size_factors(self, X: pd.DataFrame) -> pd.Series:
        """Each sample's median ratio to the reference, over the genes that it has reads for."""
        return self._factors(known_features(self, X, "genes_"))

    def _factors(self, X: pd.DataFrame) -> pd.Series:
        counts = as_counts(X[self.reference_.index])
        reference = self.reference_.to_numpy()
        medians = [np.median(np.log(row[row > 0]) - reference[row > 0]) for row in counts]
        return pd.Series(np.exp(medians), X.index)

    def _apply(self, X: pd.DataFrame) -> pd.DataFrame:
        values = as_counts(X) / self._factors(X).to_numpy()[:, None]
        values += 1
        return pd.DataFrame(np.log2(values, out=values), X.index, self.genes_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


class QuantileNormaliser(GeneSelector):
    """Give each sample the mean distribution of the training samples (Bolstad et al., 2003).

    Tied values take the target at their mean rank, and missing values stay missing.
    """

    def fit(self, X: Any, y: object = None) -> Self:
        X = learn_features(self, X)
        self.genes_ = X.columns
        if len(empty := X.index[X.isna().all(axis=1)]):
            raise InputError(f"Sample {empty[0]} has no values. Remove it.")
        grid = np.linspace(0, 1, X.shape[1])
        self.target_ = np.zeros(len(grid))
        for row in X.to_numpy():
            known = np.sort(row[~np.isnan(row)])
            self.target_ += np.interp(grid, np.linspace(0, 1, len(known)), known) / len(X)
        return self

    def _apply(self, X: pd.DataFrame) -> pd.DataFrame:
        values = np.array(X, dtype=float, order="C")
        grid = np.linspace(0, 1, len(self.target_))
        for row in values:
            known = ~np.isnan(row)
            quantiles = (rankdata(row[known]) - 1) / max(known.sum() - 1, 1)
            row[known] = np.interp(quantiles, grid, self.target_)
        return pd.DataFrame(values, X.index, self.genes_)
