"""The tables and figures of the notebook that reproduces the paper."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from oncorepro.methods.kaplan_meier import split, survival_test
from oncorepro.papers.gastric_prognosis.protocol import Design, Designs
from oncorepro.papers.gastric_prognosis.screen_claims import stability
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox
from oncorepro.plots.heatmap import shared_members
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import survival_grid
from oncorepro.plots.theme import GREY, INK, SKY
from oncorepro.plots.volcano import volcano
from oncorepro.report.models import save_model
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

HITS = {"raw": "uncorrected", "relaxed": "by FDR", "strict": "by FDR and fold change"}


def show_ends(run: Run, designs: Designs) -> None:
    """Who falls at each end, and who is left out."""
    rows = {}
    for target, design in designs.items():
        for name, y in design.y.items():
            short = design.ends.labels(y)
            counted = len(design.ends.labels(y, count_censored=True))
            row = {"role": design.role(name), "short": short.sum(), "long": (1 - short).sum()}
            row |= {"in between": len(y) - counted, "censored too early": counted - len(short)}
            rows[target, name] = row
    table = table_of(rows, "prognosis", "cohort")
    run.table("ends", table, "The patients at each end of survival, and those who are left out.")
    y = design.y[design.first]
    ax = plt.subplots(figsize=(7, 2.6))[1]
    months = [y.loc[y["event"] == status, "time"] for status in (1, 0)]
    ax.hist(months, bins=40, stacked=True, color=[INK, SKY], label=["died", "last seen alive"])
    for design in designs.values():
        ax.axvspan(design.ends.short, design.ends.long, color=GREY, alpha=0.25, zorder=0)
    ax.set(xlabel="Months", ylabel="Patients")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    caption = f"Follow-up in {design.first}. Each grey band is left out of one comparison."
    run.figure("follow-up", caption)


def show_hits(run: Run, designs: Designs) -> None:
    """The significant genes by each stratification, and the first cohort's volcano plots."""
    rows = {}
    panes = plt.subplots(len(designs), 2, figsize=(7.5, 2.8 * len(designs)), squeeze=False)[1]
    for (target, design), (left, right) in zip(designs.items(), panes, strict=True):
        for name in design.cohorts:
            if name not in design.comparable:
                run.skip(f"the {target} comparison in {name}", "One end has too few patients.")
                continue
            rows[target, name, "one cut"] = design.hits(name, gap=0)
            rows[target, name, "two ends"] = design.hits(name)
            rows[target, name, "two ends, censored counted"] = design.hits(name, censored=True)
        right.sharey(left)
        for ax, gap, ends in ((left, 0, design.ends.gap(0)), (right, None, design.ends)):
            volcano(design.compare(design.first, gap), design.settings["fdr"], ax=ax)
            ax.set_title(f"Survival {ends}")
    run.figure(
        "volcanoes",
        f"One cut (left) and two ends (right) in {design.first}. Coloured genes pass the FDR. A "
        "gene that is up is higher in the group that the title names first.",
    )
    table = table_of(rows, "prognosis", "cohort", "stratification")
    run.table("hits", table.rename(columns=HITS), "The number of significant genes.", 30)
    run.metric("hits", rows)


def show_overlaps(run: Run, lists: Mapping[str, Mapping[str, list[str]]]) -> None:
    """How many members of each kind of list two cohorts share."""
    lists = {title: members for title, members in lists.items() if members}
    height = (len(lists) + 1) // 2
    figure = plt.figure(figsize=(7.5, 3.1 * height))
    for position, (title, members) in enumerate(lists.items(), start=1):
        ax = shared_members(members, figure.add_subplot(height, 2, position))
        ax.set_title(f"{title}: {len(set.intersection(*map(set, members.values())))} shared by all")
    run.figure(
        "overlaps",
        "Raised genes and enriched sets that two cohorts share; the diagonal has a cohort's own "
        "count. A cohort with few measured genes can share few.",
    )


def show_pathways(run: Run, tables: Mapping[tuple[str, str], pd.DataFrame]) -> None:
    """The sets that are most raised in any cohort."""
    if not tables:
        return run.skip("GSEA", run.knowledge.why_not("hallmark") or "No set has enough genes.")
    table = pd.concat(tables, names=["prognosis", "cohort", "set"]).drop(columns="es")
    caption = "The Hallmark sets that are most raised in a target group."
    run.table("gsea", table.sort_values("nes", ascending=False), caption, 8)


def show_signatures(run: Run, designs: Designs) -> None:
    """Our genes, how their choice departs from the paper, and any list that takes their place."""
    rows = {}
    for target, design in designs.items():
        candidates = design.screen.genes_
        rows[target] = {"candidates": len(candidates), "our signature": words(design.chosen)}
        run.genes("signature" if target == "poorest" else "best_signature", design.chosen)
        run.genes(f"{target}_candidates", candidates)
        if caveat := design.caveat():
            run.say(f"For the {target} prognosis, we depart from the paper. {caveat}")
        if not design.chosen:
            run.finding(f"We found no signature of the {target} prognosis.")
        if design.supplied:
            run.genes(f"{target}_panel", design.supplied)
            run.say(f"From here on, {design.name} uses the list given: {words(design.supplied)}.")
    run.table("signatures", table_of(rows, "prognosis"), "The genes chosen.")


def show_halves(
    run: Run, design: Design, scores: Mapping[str, pd.Series], figure: str, subject: str
) -> None:
    """Survival above and below the median of `scores`, which are by the cohort's name."""
    panels = {}
    for name, score in scores.items():
        y = design.y[name].loc[score.index]
        halves = split(score)
        panels[f"{name} ({design.role(name)})"] = (y, halves, survival_test(y, halves, "gehan"))
    survival_grid(panels)
    caption = f"Survival above and below the median of {subject}, with Gehan's p-value."
    run.figure(figure, f"{caption} Only an external cohort is evidence.")


def show_split(run: Run, design: Design, model: RelativeCox, figure: str, subject: str) -> None:
    """`show_halves` of a model's score, and why any cohort is missing from it."""
    show_halves(run, design, design.risks(model), figure, subject)
    for name in design.cohorts:
        if reason := design.obstacle(model, name):
            run.skip(f"{subject} in {name}", reason)


def show_references(run: Run, design: Design, references: Mapping[str, list[str]]) -> None:
    """How stable the reference genes are, the paper's and any substitutes."""
    listed = list(design.settings["reference_genes"])
    for target, genes in references.items():
        run.genes(f"{target}_references", genes)
        run.say(f"The {target}-prognosis genes are normalised by {words(genes)}.")
        listed += [gene for gene in genes if gene not in listed]
    cohorts = [*design.cohorts.values(), *run.cohorts["cell_cohorts"]]
    run.table(
        "references",
        pd.DataFrame({c.name: stability(c, listed) for c in cohorts}).rename_axis("gene"),
        "Each gene's place among a cohort's highly expressed genes, from 0 (most stable) to 1. It "
        "has none where it is not measured, or is not in the top quarter by expression.",
    )


def save_models(run: Run, design: Design, models: Mapping[str, RelativeCox]) -> None:
    """Write the models with and without stage for `oncorepro predict`, and check each file."""
    calls = ("poorest", "not poorest") if design.target == "poorest" else ("not best", "best")
    if not design.staged:
        run.skip("the models with stage", f"{design.train} has no stage for most patients.")
    for kind, suffix in {"genes": "", "genes + stage": "-stage"}.items():
        if model := models.get(kind):
            patients = design.cohorts[design.train].take(model.terms_.index)
            saved = save_model(
                run.path(f"models/{design.name.lower()}{suffix}.json"),
                "cox",
                patients,
                model.cox_.coef_,
                "the hazard of death",
                center=model.cox_.mean_,
                reference_genes=model.references,
                cutoff=(design.cutoff, *calls),
            )
            assert np.allclose(saved.predict(patients)["score"], design.risks(model)[design.train])


def show_roc(run: Run, designs: Designs) -> None:
    """ROC curves at the two ends, of the normalised genes alone."""
    curves = {}
    for target, design in designs.items():
        for name, risk in design.risks(design.model(design.genes)).items():
            if design.ends.usable(y := design.y[name].loc[risk.index]):
                score = risk if target == "poorest" else -risk
                curves[f"{design.name}, {name}"] = (design.ends.targets(y), score)
    if curves:
        roc_curves(curves, plt.subplots(figsize=(5.5, 5.5))[1])
        run.figure("roc", f"ROC curves at the two ends. The models were fitted on {design.train}.")
