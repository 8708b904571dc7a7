"""The steps that both notebooks of the colon chapter take."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from oncorepro.audit.resampling import stack_folds
from oncorepro.cohort import Cohort
from oncorepro.folds import Fold, over_folds
from oncorepro.methods.elastic_net import elastic_net
from oncorepro.methods.losses import sorted_loss
from oncorepro.methods.normalise import SizeFactorLog2, ZeroFilter
from oncorepro.outcomes import Classes, TimeToEvent

TUMOUR = Classes("group", ("normal", "tumor"))
SURVIVAL = TimeToEvent()


def _is_counted(cohort: Cohort) -> bool:
    """Size factors need the counts of all genes: chosen ones may all move the same way."""
    return cohort.scale == "counts" and cohort.genes == "all"


def preparation(cohort: Cohort, zero_fraction: float) -> Pipeline:
    """Drop the genes that are mostly zero; for counts, then apply size factors and log2."""
    scaling = SizeFactorLog2() if _is_counted(cohort) else "passthrough"
    return Pipeline([("zeros", ZeroFilter(zero_fraction)), ("scale", scaling)])


def complete_values(cohort: Cohort) -> pd.DataFrame:
    """Counts as they are and anything else as log2, for the genes with no missing value."""
    return (cohort.expression if _is_counted(cohort) else cohort.log2()).dropna(axis=1)


def prepared(cohort: Cohort, zero_fraction: float) -> pd.DataFrame:
    """The values after a `preparation` that has seen every sample."""
    return preparation(cohort, zero_fraction).fit_transform(complete_values(cohort))


def normal_sources(cohort: Cohort) -> pd.Series:
    """Where each normal comes from, by `source`. Sources of under five normals are left out."""
    table = cohort.samples.reindex(columns=["group", "source"])
    sources = table.loc[table["group"] == "normal", "source"].dropna().astype(str)
    return sources[sources.map(sources.value_counts()) >= 5]


def clinical_tumors(cohort: Cohort, column: str) -> tuple[Cohort, Cohort]:
    """One tumour a patient: those for which `column` is true (all, without it), and the rest.

    Both hold the sample table alone, which spares two copies of the matrix.
    """
    tumors = replace(cohort, expression=cohort.expression[[]]).tumors()
    tumors = tumors.take(~tumors.patients.sort_index().duplicated())
    marks = tumors.samples.reindex(columns=[column])[column].astype(str).str.lower()
    marked = marks.isin(["true", "yes", "1", "1.0"])
    marked |= not marked.any()
    return tumors.take(marked), tumors.take(~marked)


def has_stages(cohort: Cohort) -> bool:
    """Whether at least 20 samples have a stage, and not all the same one."""
    stages = cohort.samples.reindex(columns=["stage"])["stage"]
    return bool(stages.count() >= 20 and stages.nunique() > 1)


def deaths(cohort: Cohort) -> pd.DataFrame:
    """Overall survival, or no rows if under 10 patients died."""
    y = SURVIVAL.y(cohort)
    return y if y["event"].sum() >= 10 else y[:0]


def panel_auc(X: pd.DataFrame, y: pd.Series, folds: Sequence[Fold]) -> float:
    """The held-out AUC of `logistic()`, by a compiled solver for the thousands of random panels."""
    table = stack_folds(y, folds, over_folds(_ridge_scores, X.to_numpy(), y.to_numpy(), folds))
    return TUMOUR.value(table["y"], table)


def _ridge_scores(x: np.ndarray, y: np.ndarray, new: np.ndarray) -> dict[str, np.ndarray]:
    loss, order = sorted_loss(y)
    spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1)
    scaled = (x[order] - x.mean(axis=0)) / spread
    weights = elastic_net(scaled, loss, np.array([1 / len(x)]), l1_ratio=0)[0]
    return {"score": new @ (weights / spread)}
