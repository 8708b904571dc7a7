"""Sensitive and resistant pairs: made from a cohort, and harmonised."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import networkx as nx
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.adaptation import adapt
from oncorepro.methods.combat import ComBat
from oncorepro.methods.normalise import QuantileNormaliser

STATES = ["sensitive", "resistant"]


def spelling(cohort: Cohort) -> pd.Series:
    """Each sample's `cell_line`, if any, without what differs from one catalogue to the next."""
    names = cohort.samples.reindex(columns=["cell_line"])["cell_line"].astype("string").str.upper()
    plain = names.str.replace(r"^NCI|^NIH|/ATCC$|\(TB\)$|[\W_]", "", regex=True)
    return plain.str.replace("O", "0").replace("", pd.NA)


def relatives(cohort: Cohort) -> pd.Series:
    """One name for the samples that a `patient` or a `cell_line` joins, also at a remove."""
    named = spelling(cohort).dropna()
    graph = nx.empty_graph(cohort.patients)
    for _, patients in cohort.patients[named.index].groupby(named):
        nx.add_path(graph, patients)
    first = {patient: min(group) for group in nx.connected_components(graph) for patient in group}
    return cohort.patients.map(first)


def _has_both(groups: pd.Series, patients: pd.Series) -> pd.Series:
    return groups.groupby(patients).transform("nunique") == 2


def with_states(cohort: Cohort, keep: int | None = None) -> Cohort:
    """The samples that are sensitive or resistant, with their pair or line as `patient`.

    A cohort with no such `group` is paired by `resistance`: within each tissue and batch, the
    most resistant line with the least, then the next two, and so on. The `keep` pairs with the
    widest gap remain. Replicates count as one line, with their mean response.
    """
    table = cohort.samples.assign(patient=relatives(cohort))
    if cohort.has("cell_line"):
        named = table["cell_line"].dropna().astype(str).groupby(table["patient"])
        names = named.agg(lambda each: " + ".join(sorted(set(each))))
        table["patient"] = table["patient"].map(names[names != ""]).fillna(table["patient"])
    if cohort.has("group") and table["group"].isin(STATES).any():
        # Whole pairs stay as they were given, also several that come from one line.
        whole = _has_both(table["group"].where(table["group"].isin(STATES)), cohort.patients)
        kept = (whole | ~table["group"].isin(STATES)).groupby(table["patient"]).transform("all")
        several = cohort.patients.groupby(table["patient"]).transform("nunique") > 1
        table["patient"] = table["patient"].mask(kept & several, cohort.patients)
    elif cohort.has("resistance"):
        paired = _opposites(table)[:keep]
        states = {line: STATES[k] for pair in paired for k, line in enumerate(pair)}
        titles = {line: " vs ".join(pair) for pair in paired for line in pair}
        table["group"] = table["patient"].map(states)
        table["patient"] = table["patient"].map(titles)
    else:
        raise InputError(
            f"{cohort.name} needs a `group` of sensitive or resistant, or a `resistance`."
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
    both = _has_both(known.samples["group"], known.patients)
    if not both.any():
        raise InputError(
            f"{cohort.name} has no pair. Give a sensitive and a resistant sample the same "
            "`patient`, or give two lines of one tissue a different `resistance`."
        )
    return known.take(both)


def without_shared_lines(cohort: Cohort, others: Sequence[Cohort]) -> Cohort:
    """Drop each `cell_line` that another cohort has too, and its replicates."""
    seen = pd.concat([spelling(other) for other in others]).dropna()
    shared = spelling(cohort).isin(seen).groupby(relatives(cohort)).transform("any")
    return cohort.take(~shared.astype(bool))


class Harmoniser(TransformerMixin, BaseEstimator):
    """Quantile normalisation, then ComBat. Labels only serve to refuse a batch of one class.

    Samples of a known batch are transformed frozen. Three or more from a new batch are
    cohort-adapted, and fewer are only normalised. `corrected_` has the samples of `fit`.
    """

    def __init__(self, batches: pd.Series) -> None:
        self.batches = batches

    def fit(self, X: pd.DataFrame, y: ArrayLike | None = None) -> Self:
        self.normaliser_ = QuantileNormaliser().fit(X)
        self.combat_ = ComBat(self.batches)
        self.corrected_ = self.combat_.fit_transform(self.normaliser_.transform(X), y)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        parts = []
        for batch, part in self.normaliser_.transform(X).groupby(self.batches[X.index]):
            if batch in self.combat_.maps_:
                parts.append(self.combat_.transform(part))
            else:
                parts.append(adapt(part, self.corrected_) if len(part) >= 3 else part)
        return pd.concat(parts).loc[X.index]
