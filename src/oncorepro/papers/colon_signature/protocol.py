"""The steps that both notebooks of the colon chapter take."""

import pandas as pd
from sklearn.pipeline import Pipeline

from oncorepro.cohort import Cohort, Scale
from oncorepro.methods.normalise import SizeFactorLog2, ZeroFilter


def preparation(scale: Scale, zero_fraction: float) -> Pipeline:
    """Drop the genes that are mostly zero; for counts, then apply size factors and log2."""
    scaling = SizeFactorLog2() if scale == "counts" else "passthrough"
    return Pipeline([("zeros", ZeroFilter(zero_fraction)), ("scale", scaling)])


def complete_values(cohort: Cohort) -> pd.DataFrame:
    """Counts as they are and anything else as log2, for the genes with no missing value."""
    return (cohort.expression if cohort.scale == "counts" else cohort.log2()).dropna(axis=1)


def normal_sources(cohort: Cohort) -> pd.Series:
    """Where each normal comes from, by `source`. Sources of under five normals are left out."""
    table = cohort.samples.reindex(columns=["group", "source"])
    sources = table.loc[table["group"] == "normal", "source"].dropna().astype(str)
    return sources[sources.map(sources.value_counts()) >= 5]


def clinical_tumors(cohort: Cohort, column: str) -> tuple[Cohort, Cohort]:
    """One tumour a patient: those for which `column` is true (all, without it), and the rest."""
    tumors = cohort.tumors()
    tumors = tumors.take(~tumors.patients.sort_index().duplicated())
    marks = tumors.samples.reindex(columns=[column])[column].astype(str).str.lower()
    marked = marks.isin(["true", "yes", "1", "1.0"])
    marked |= not marked.any()
    return tumors.take(marked), tumors.take(~marked)


def has_stages(cohort: Cohort) -> bool:
    """Whether at least 20 samples have a stage, and not all the same one."""
    stages = cohort.samples.reindex(columns=["stage"])["stage"]
    return bool(stages.count() >= 20 and stages.nunique() > 1)


def has_deaths(cohort: Cohort) -> bool:
    """Whether at least 10 patients died during a known follow-up."""
    return cohort.has("os_event") and bool(cohort.with_survival().samples["os_event"].sum() >= 10)
