"""Sensitive and resistant pairs: made from a cohort, harmonised, and averaged over replicates."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.combat import ComBat
from oncorepro.methods.normalise import QuantileNormaliser

STATES = ["sensitive", "resistant"]


def lines(cohort: Cohort) -> pd.Series:
    """The line or patient of each sample. Samples that share one are not independent."""
    if cohort.has("cell_line") and not cohort.has("patient"):
        return cohort.samples["cell_line"].fillna(cohort.patients).astype(str)
    return cohort.patients


def has_states(cohort: Cohort) -> bool:
    """Whether `group` already says which samples are sensitive and which resistant."""
    return cohort.has("group") and bool(cohort.samples["group"].isin(STATES).any())


def with_states(cohort: Cohort, keep: int | None = None) -> Cohort:
    """The samples that are sensitive or resistant, with their pair or line as `patient`.

    A cohort with no such `group` is paired by `resistance`: within each tissue and batch, the
    most resistant line with the least, then the next two, and so on. The `keep` pairs with the
    widest gap remain.
    """
    table = cohort.samples.assign(patient=lines(cohort))
    if not has_states(cohort):
        if not cohort.has("resistance"):
            raise InputError(
                f"{cohort.name} needs a `group` of sensitive or resistant, or a `resistance`."
            )
        paired = _opposites(table)[:keep]
        states = {line: STATES[k] for pair in paired for k, line in enumerate(pair)}
        names = {line: " vs ".join(pair) for pair in paired for line in pair}
        table = table.assign(
            group=table["patient"].map(states), patient=table["patient"].map(names)
        )
    return replace(cohort, samples=table).take(table["group"].isin(STATES))


def _opposites(table: pd.DataFrame) -> list[tuple[str, str]]:
    known = table.dropna(subset="resistance").sort_index()
    strata = known.reindex(columns=["tissue", "batch"]).astype(str).groupby(known["patient"])
    each = strata.first().join(known.groupby("patient")["resistance"].mean())
    pairs = []
    for _, values in each.groupby(["tissue", "batch"], dropna=False)["resistance"]:
        ranked = values.sort_values(kind="stable")
        for low, high in zip(ranked.index[: len(ranked) // 2], ranked.index[::-1], strict=False):
            pairs.append((ranked[low] - ranked[high], low, high))
    return [(low, high) for gap, low, high in sorted(pairs) if gap < 0]


def complete_pairs(cohort: Cohort, keep: int | None = None) -> Cohort:
    """`with_states`, without the patients or lines that lack one of the two states."""
    known = with_states(cohort, keep)
    both = known.samples.groupby("patient")["group"].transform("nunique") == 2
    if not both.any():
        raise InputError(
            f"{cohort.name} has no pair. Give a sensitive and a resistant sample the same "
            "`patient`, or give two lines of one tissue a different `resistance`."
        )
    return known.take(both)


def without_shared_lines(cohort: Cohort, others: Sequence[Cohort]) -> Cohort:
    """Drop each `cell_line` that another cohort has too, however the two punctuate its name."""

    def spelling(each: Cohort) -> pd.Series:
        names = each.samples["cell_line"].dropna().astype(str).str.upper()
        return names.str.replace(r"^NCI|/ATCC$|\(TB\)$|[\W_]", "", regex=True)

    if not cohort.has("cell_line"):
        return cohort
    seen = {name for other in others if other.has("cell_line") for name in spelling(other)}
    own = spelling(cohort)
    return cohort.take(cohort.samples.index.drop(own.index[own.isin(seen)]))


def average_replicates(
    values: pd.DataFrame, samples: pd.DataFrame
) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """One row for each state of each pair, its label (1 is resistant), and its pair."""
    table = samples.loc[values.index]
    names = (table["patient"] + ", " + table["group"].astype(str)).to_numpy()
    states = table.groupby(names)[["patient", "group"]].first()
    matrix = values.to_numpy()
    means = np.stack([matrix[names == name].mean(axis=0) for name in states.index])
    labels = (states["group"] == "resistant").astype(int)
    return pd.DataFrame(means, states.index, values.columns), labels, states["patient"]


class Harmoniser(TransformerMixin, BaseEstimator):
    """Quantile normalisation, then ComBat. Labels only serve to refuse a batch of one class.

    Samples of a known batch are transformed frozen. Three or more from a new batch are
    cohort-adapted, and fewer are only normalised.
    """

    def __init__(self, batches: pd.Series) -> None:
        self.batches = batches

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        self.normaliser_ = QuantileNormaliser().fit(X)
        self.combat_ = ComBat(self.batches).fit(self.normaliser_.transform(X), y)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        parts = []
        for batch, part in self.normaliser_.transform(X).groupby(self.batches[X.index]):
            if batch in self.combat_.maps_:
                parts.append(self.combat_.transform(part))
            else:
                parts.append(self.combat_.adapt(part) if len(part) >= 3 else part)
        return pd.concat(parts).loc[X.index]
