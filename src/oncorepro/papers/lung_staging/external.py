"""Other cohorts: the paper's model on four stages, and a plain one on early against late."""

from dataclasses import replace
from typing import Any

import pandas as pd
from sklearn.base import clone

from oncorepro.audit.external import Transfer
from oncorepro.audit.held_out import HeldOut
from oncorepro.cohort import Cohort
from oncorepro.errors import some
from oncorepro.methods.edges import EdgeFeatures, genes_of
from oncorepro.methods.trees import Forest
from oncorepro.outcomes import Classes
from oncorepro.papers.lung_staging.study import STAGE
from oncorepro.plots.audit import ladder
from oncorepro.plots.theme import GREY
from oncorepro.report.rows import p_words, table_of
from oncorepro.run.notebook import Run

LATE = Classes("extent", ("early", "late"))
EXTENT = {"I": "early", "II": "early", "III": "late", "IV": "late"}


def with_extent(cohort: Cohort) -> Cohort:
    """The cohort with the column that `LATE` reads."""
    extent = cohort.samples["stage"].map(EXTENT)
    return replace(cohort, samples=cohort.samples.assign(extent=extent))


def four_stages(run: Run, edges: EdgeFeatures, features: pd.MultiIndex) -> None:
    """Show the macro F1 of fixed features on each validation cohort that has their genes."""
    genes = genes_of(features)
    forest = Forest(random_state=run.cv["seed"])
    found = {}
    rows = {}
    for cohort in run.validation:
        transfer = Transfer(run.training[0], cohort, STAGE)
        if absent := [gene for gene in genes if gene not in transfer.genes]:
            run.skip(f"four stages on {cohort.name}", f"Values are missing for {some(absent)}.")
            continue
        forest.fit(edges.transform(transfer.known, features).to_numpy(), transfer.training_y)
        result = found[cohort.name] = transfer.score(
            lambda X: forest.predict(edges.transform(X, features).to_numpy()), genes, **run.cv
        )
        chance = STAGE.chance(result.y, result.table)
        rows[cohort.name] = {"mode": result.mode, **result.estimate._asdict(), "chance": chance}
    run.headline(external=found or "No validation cohort has stages and all the chosen genes.")
    if found:
        run.metric("external", found)
        table = table_of(rows, "cohort").rename(columns={"value": "macro F1"})
        run.table("external", table, "The chosen features on other cohorts.")


def show_early_late(run: Run, model: Any, own: HeldOut) -> None:
    """`model` in its `own` folds, and refitted for each validation cohort on the shared genes."""
    run.metric("early_late_auc", own.estimate)
    rows: dict[Any, Any] = {("chosen genes", f"{run.discovery[0].name}, held out"): own}
    sentences = [f"For early against late stage, a plain model has a held-out AUC of {own}."]
    for cohort in run.validation:
        transfer = Transfer(with_extent(run.training[0]), with_extent(cohort), LATE)
        if min(LATE.size(transfer.y), LATE.size(transfer.training_y), len(transfer.genes)) < 2:
            reason = "It takes two early and two late tumours, and shared genes."
            run.skip(f"early against late on {cohort.name}", reason)
            continue
        fitted = clone(model).fit(transfer.known[transfer.genes], transfer.training_y)
        genes = fitted[:-1].get_feature_names_out()
        forest = clone(model[-1]).fit(transfer.known[genes], transfer.training_y)
        result = transfer.score(forest, genes, **run.cv)
        panels = (len(genes), run.effort.panels, run.cv["seed"])
        control = transfer.random_genes(result, model[-1], *panels, most=2 * run.effort.panels)
        run.metric(f"early_late_auc on {cohort.name}", {**result.summary(), "random": control})
        rows["chosen genes", f"{cohort.name}, {result.mode}"] = result
        rows["random genes", f"{cohort.name}, {result.mode}"] = control
        random = f"random genes have {control.median:.2f} ({p_words(control)})"
        sentences.append(f"On {cohort.name} it has {result}; {random}.")
    ladder(
        table_of(rows, "series", "cohort"), "AUC", {"chance": 0.5}, colors={"random genes": GREY}
    )
    run.figure(
        "early-late",
        "The AUC for late against early stage, with its 95% interval. Grey is the median and the "
        "middle 95% of random panels of the same size.",
    )
    run.finding(" ".join(sentences))
