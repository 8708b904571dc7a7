"""The lists in other patients: as a test for tumour, and against stage and survival."""

from collections.abc import Sequence

import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.external import Transfer, Validation
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.panel import logistic
from oncorepro.audit.survival import pooled_hazard
from oncorepro.cohort import Cohort
from oncorepro.methods.cox import CoxModel
from oncorepro.papers.colon_signature import markers, protocol
from oncorepro.papers.colon_signature.study import Study
from oncorepro.report.models import save_logistic
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

POOLED = "the others, pooled"
Tumours = dict[str, tuple[pd.DataFrame, Cohort]]
# By cohort: how a list scores there, and how as many random genes do.
Trials = dict[str, tuple[HeldOut | Validation, Control]]


def save_models(run: Run, study: Study) -> None:
    """The logistic model of each list, for `oncorepro predict`."""
    source = protocol.TUMOUR.samples(run.training[0])
    known = source.log2().reindex(columns=study.genes).dropna(axis=1)
    for name, genes in study.lists.items():
        if set(genes) <= set(known):
            model = logistic().fit(known[genes], protocol.TUMOUR.y(source))
            save_logistic(run.path(f"models/{name}.json"), model, source, genes)
        else:
            run.skip(f"the saved {name} model", f"{source.name} lacks some of its genes.")


def trials(run: Run, study: Study) -> dict[str, Trials]:
    """Each list in each validation cohort that has both classes, refitted to the genes there."""
    found: dict[str, Trials] = {name: {} for name in study.lists}
    rows = {}
    numbers = {}
    for other in run.validation:
        way = Transfer(run.training[0], other, protocol.TUMOUR)
        if protocol.TUMOUR.size(way.y) < 2:
            continue
        for name, wanted in study.lists.items():
            if absent := [gene for gene in wanted if gene not in way.genes]:
                run.skip(f"{name} genes in {other.name}", f"No values for {words(absent)}.")
            if genes := [gene for gene in wanted if gene in way.genes]:
                model = logistic().fit(way.known[genes], way.training_y)
                own = way.score(model, genes, **run.cv)
                random = way.random_genes(own, model, len(genes), run.effort.panels, run.cv["seed"])
                found[name][other.name] = own, random
                numbers[other.name, name] = own.summary() | {"random_genes": random}
                row = {"genes": len(genes), "mode": own.mode, "auc": str(own.estimate)}
                rows[other.name, name] = row | {"random genes": random.median, "p": random.p}
    if rows:
        run.metric("external", numbers)
        caption = (
            "Each list's AUC with its 95% interval, the median of as many random genes, and how "
            "often those do as well."
        )
        run.table("external", table_of(rows, "cohort", "list"), caption)
    return found


def tumour_sets(run: Run, study: Study) -> Tumours:
    """The values and the patients of each set of tumours. The clinical subset comes first."""
    sets = {study.cohort.name: (study.X, study.tumors)}
    if len(study.others):
        sets[f"the rest of {study.cohort.name}"] = study.X, study.others
    for other in run.validation:
        sets[other.name] = protocol.prepared(other, 1), protocol.clinical_tumors(other, "")[0]
    return sets


def stage_counts(sets: Tumours, genes: Sequence[str]) -> pd.DataFrame:
    """In each set with stages: how many of `genes` rise, and what share of all genes does."""
    rows = {}
    for name, (X, tumors) in sets.items():
        if protocol.has_stages(tumors) and X.columns.isin(genes).any():
            every = markers.stage_correlation(X, tumors.samples).dropna()
            own = every.loc[every.index.intersection(genes)]
            rows[name] = {
                "tumours": tumors.samples["stage"].count(),
                "genes": len(own),
                "lean upward": (own["r"] > 0).sum(),
                "rise": len(markers.rising(own)),
                "share of all genes that rise": len(markers.rising(every)) / len(every),
            }
    return table_of(rows, "cohort")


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
