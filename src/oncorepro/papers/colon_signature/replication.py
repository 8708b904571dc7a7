"""The lists in other patients: as a test for tumour, and against stage and survival."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.external import Transfer, Validation
from oncorepro.audit.panel import logistic
from oncorepro.audit.survival import pooled_hazard
from oncorepro.cohort import Cohort
from oncorepro.methods.cox import CoxModel
from oncorepro.papers.colon_signature import markers, protocol
from oncorepro.papers.colon_signature.study import Study
from oncorepro.report.models import save_logistic
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

POOLED = "the others, pooled"
Tumours = dict[str, tuple[pd.DataFrame, Cohort]]


class Trial(NamedTuple):
    """A list in a validation cohort, beside as many random genes."""

    genes: list[str]
    validation: Validation
    random: Control


def save_models(run: Run, study: Study) -> None:
    """The logistic model of each list, for `oncorepro predict`."""
    source = run.training[0].take(protocol.TUMOUR.y(run.training[0]).index)
    known = source.log2().reindex(columns=study.genes).dropna(axis=1)
    for name, genes in study.lists.items():
        if set(genes) <= set(known):
            model = logistic().fit(known[genes], protocol.TUMOUR.y(source))
            save_logistic(run.path(f"models/{name}.json"), model, source, genes)
        else:
            run.skip(f"the saved {name} model", f"{source.name} lacks some of its genes.")


def trials(run: Run, study: Study) -> dict[tuple[str, str], Trial]:
    """Each list in each validation cohort that has both classes, refitted to the genes there."""
    found = {}
    for other in run.validation:
        if protocol.TUMOUR.size(protocol.TUMOUR.y(other)) < 2:
            continue
        way = Transfer(run.training[0], other, protocol.TUMOUR)
        for name, wanted in study.lists.items():
            if absent := [gene for gene in wanted if gene not in way.genes]:
                run.skip(f"{name} genes in {other.name}", f"No values for {words(absent)}.")
            if genes := [gene for gene in wanted if gene in way.genes]:
                model = logistic().fit(way.known[genes], way.training_y)
                scored = way.score(model, genes, **run.cv)
                draws = (len(genes), run.effort.panels, run.cv["seed"])
                random = way.random_genes(scored, logistic(), *draws)
                found[other.name, name] = Trial(genes, scored, random)
    return found


def tumour_sets(run: Run, study: Study) -> Tumours:
    """The values and the patients of each set of tumours. The clinical subset comes first."""
    sets = {study.cohort.name: (study.X, study.tumors)}
    if len(study.others):
        sets[f"the rest of {study.cohort.name}"] = study.X, study.others
    for other in run.validation:
        values = protocol.preparation(other, 1).fit_transform(protocol.complete_values(other))
        sets[other.name] = values, protocol.clinical_tumors(other, "")[0]
    return sets


def stage_counts(sets: Tumours, genes: Sequence[str]) -> pd.DataFrame:
    """In each set with stages: how many of `genes` rise, and what share of all genes does."""
    rows = {}
    for name, (X, tumors) in sets.items():
        measured = X.columns.intersection(genes)
        if protocol.has_stages(tumors) and len(measured):
            own = markers.stage_correlation(X[measured], tumors.samples).dropna()
            every = markers.stage_correlation(X, tumors.samples).dropna()
            rows[name] = {
                "tumours": tumors.samples["stage"].count(),
                "genes": len(own),
                "lean upward": (own["r"] > 0).sum(),
                "rise": len(markers.rising(own)),
                "share of all genes that rise": len(markers.rising(every)) / len(every),
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("cohort")


def hazards(sets: Tumours, genes: Sequence[str]) -> pd.DataFrame:
    """The joint Cox model of `genes` in each set that has them all, for one standard deviation."""
    fits = {}
    for name, (X, tumors) in sets.items():
        y = protocol.deaths(tumors)
        values = X.reindex(index=y.index, columns=genes)
        if len(genes) and (values.std() > 0).all():
            table = CoxModel().fit(values / values.std(), y).summary()
            fits[name] = table.assign(deaths=y["event"].sum())
    if not fits:
        return pd.DataFrame()
    others = list(fits.values())[1:]
    if len(others) > 1:
        by_gene = pd.concat(others).groupby(level=0)
        fits[POOLED] = by_gene.apply(pooled_hazard).assign(deaths=by_gene["deaths"].sum())
    table = pd.concat(fits, names=["cohort", "gene"]).swaplevel().loc[list(genes)]
    return table[["deaths", "hr", "low", "high", "p"]]
