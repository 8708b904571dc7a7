"""Whether the sum of a sample's counts can stand for its sequencing depth."""

from dataclasses import replace

import numpy as np
import pandas as pd

from oncorepro.cohort import CHOSEN_COUNTS, Cohort
from oncorepro.errors import InputError, some

WHOLE = 10_000  # No one chooses so many genes.
PANEL = 1_000
FEW = 50


def settle_depth(cohort: Cohort, said_whole: bool = False) -> Cohort:
    """Take counts of chosen genes per million of `library_size`, or else mark them as unusable.

    `said_whole` is the user's word that no gene is left out, which holds unless the sums of the
    counts follow the outcome.
    """
    if cohort.scale != "counts" or cohort.expression.shape[1] >= WHOLE:
        return cohort
    if cohort.has("library_size") and _sizes(cohort).notna().any():
        return _per_million(cohort)
    if cohort.genes == "subset":
        reason = "The matrix is marked as a subset."
    elif cohort.simulated:
        return cohort
    elif not said_whole and _too_few(cohort.expression.columns):
        reason = f"The matrix has only {cohort.expression.shape[1]:,} genes."
    elif not (reason := _follows_outcome(cohort)):
        if said_whole:
            return cohort
        note = (
            f"Counts are taken per million of only {cohort.expression.shape[1]:,} genes. If those "
            "were chosen from more, give the whole matrix or a `library_size` column."
        )
        return replace(cohort, notes=(*cohort.notes, note))
    if any(CHOSEN_COUNTS in note for note in cohort.notes):
        return replace(cohort, genes="subset")
    return replace(cohort, genes="subset", notes=(*cohort.notes, f"{reason} {CHOSEN_COUNTS}"))


def _too_few(genes: pd.Index) -> bool:
    """A few hundred genes are a choice, but one numbered series (`hsa-mir-21`) can be a whole."""
    stems = genes.str.extract(r"^(\D*)", expand=False)
    named = stems.nunique() > len(genes) / 4 or stems.isin(["ENSG", ""]).mean() > 0.5
    return len(genes) < (PANEL if named else FEW)


def _follows_outcome(cohort: Cohort) -> str:
    """How the sums differ between classes, if by half or more and far beyond chance."""
    from scipy.stats import kruskal

    totals = cohort.expression.sum(axis=1)
    for name in cohort.samples.columns.drop(["batch", "patient"], errors="ignore"):
        classes = [sums for _, sums in totals.groupby(cohort.samples[name]) if len(sums) >= 3]
        if not 2 <= len(classes) == cohort.samples[name].nunique() <= 6:
            continue
        medians = [sums.median() for sums in classes]
        if max(medians) > 1.5 * min(medians):
            apart = any(a.min() > 1.5 * b.max() for a in classes for b in classes)
            if apart or kruskal(*classes).pvalue < 1e-4:
                ratio = max(medians) / max(min(medians), 1)
                return f"The sum of the counts differs {ratio:.1f}-fold by `{name}`."
    return ""


def _sizes(cohort: Cohort) -> pd.Series:
    return pd.to_numeric(cohort.samples["library_size"], errors="coerce")


def _per_million(cohort: Cohort) -> Cohort:
    sizes = _sizes(cohort)
    if (wrong := ~(sizes >= np.floor(cohort.expression.sum(axis=1)))).any():
        raise InputError(
            f"`library_size` is no number, or less than the sum of the counts, for "
            f"{some(sizes.index[wrong])}. Give each sample's total number of reads."
        )
    return replace(
        cohort,
        expression=cohort.expression.div(sizes, axis=0) * 1e6,
        scale="linear",
        notes=(*cohort.notes, "Counts were taken per million of `library_size`."),
    )
