"""The audit's lead figure, its headline and its conclusion."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.papers.colon_signature.replication import POOLED, Trial
from oncorepro.papers.colon_signature.study import Study
from oncorepro.plots.audit import ladder
from oncorepro.plots.survival import forest
from oncorepro.plots.theme import BLUE, GREY
from oncorepro.report.claims import agrees
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

Trials = Mapping[tuple[str, str], Trial]


def show_trials(run: Run, trials: Trials) -> None:
    """The table and the numbers of the validation cohorts."""
    rows = {}
    numbers = {}
    for (cohort, name), (genes, scored, random) in trials.items():
        numbers[f"{cohort} / {name}"] = scored.summary() | {"random_genes": random}
        row = {"genes": len(genes), "mode": scored.mode, "auc": str(scored.estimate)}
        rows[cohort, name] = row | {"random genes": random.median, "p": random.p}
    if rows:
        run.metric("external", numbers)
        table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["cohort", "list"])
        caption = (
            "Each list's AUC with its 95% interval, the median of as many random genes, and how "
            "often those do as well."
        )
        run.table("external", table, caption)


def lead_figure(
    run: Run, study: Study, fixed: HeldOut, random: Control, trials: Trials, hazards: pd.DataFrame
) -> None:
    """The judged list against random genes in each cohort, over the hazards of the joint model."""
    pairs = {study.cohort.name: (fixed.estimate, random)}
    for (cohort, name), trial in trials.items():
        if name == study.judged:
            pairs[cohort] = trial.validation.estimate, trial.random
    colors = {f"the {study.judged}": BLUE, "as many random genes": GREY}
    rows = []
    for cohort, (own, control) in pairs.items():
        for series, estimate in zip(colors, (own, control.estimate), strict=True):
            rows.append({"cohort": cohort, "series": series, **estimate._asdict()})
    heights = [0.6 + 0.4 * len(pairs), 0.24 * len(hazards)][: 1 + bool(len(hazards))]
    figure = plt.figure(figsize=(7.5, sum(heights) + 0.9 * len(heights)))
    panes = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    ladder(pd.DataFrame(rows).set_index("cohort"), "AUC", None, panes[0], colors)
    panes[0].set_title("Tumour or normal", pad=22)
    caption = (
        f"The {study.judged} as a test for tumour, with 95% intervals, beside the median and the "
        "middle 95% of random panels."
    )
    if len(hazards):
        names = [f"{gene} in {cohort}" for gene, cohort in hazards.index]
        forest(hazards.set_axis(names), "Hazard ratio", panes[1]).set_title("Survival")
        caption += " Below, one standard deviation of each gene in the joint Cox model."
    run.figure("overview", caption, lead=True)


def headline(
    run: Run, study: Study, on_all: HeldOut, inside: HeldOut, noise: Control, trials: Trials
) -> None:
    """The method's figures. Those of a list unlike the paper's do not stand beside the paper."""
    run.skip("paper", "The paper gives AUCs of single genes (0.954 to 0.998), and none for a list.")
    run.headline(metric="AUC of the method, tumour against normal", baseline=inside.chance)
    run.headline(as_published=on_all.value, leak_free=inside.value, shuffled=noise.median)
    run.headline(interval=inside.estimate[1:])
    paper = run.chapter.paper
    size = len(study.signature)
    is_like = agrees("count", run.published("signature-size"), size)
    if study.cohort.accession in [*paper["cohorts"], *paper["parts"]] and not is_like:
        reason = (
            f"The method keeps {size} here where the paper has 38 genes, so this figure would not "
            "describe the paper's list. The audit gives it for both lists."
        )
        run.skip("random_genes", reason)
        run.skip("external", reason)
        return
    run.headline(random_genes=run.results["metrics"]["random_genes"]["median"])
    external = {c: t.validation.value for (c, name), t in trials.items() if name == "signature"}
    run.headline(external=external or None)
    if not external:
        run.skip("external", "No validation cohort has both classes and a gene of the signature.")


def on_tumours(study: Study, fixed: HeldOut, random: Control, trials: Trials) -> str:
    """A sentence on the judged list as a test for tumour."""
    verb = "tells" if fixed.estimate.low > fixed.chance else "does not clearly tell"
    text = (
        f"The {len(study.lists[study.judged])}-gene {study.judged} {verb} tumour from normal in "
        f"{study.cohort.name}, with an AUC of {fixed.value:.3f} against {random.median:.3f} for as "
        "many random genes"
    )
    for (cohort, name), (_, scored, control) in trials.items():
        if name == study.judged:
            text += f"; in {cohort}, {scored.value:.2f} against {control.median:.2f}"
    return f"{text}."


def on_stage(counts: pd.DataFrame) -> str:
    """A sentence on `stage_counts`."""
    if counts.empty:
        return ""
    found = [f"{row.rise:.0f} of {row.genes:.0f} in {name}" for name, row in counts.iterrows()]
    return f"The genes that rise with stage at p < 0.05 number {'; '.join(found)}."


def on_survival(study: Study, hazards: pd.DataFrame) -> str:
    """A sentence on `hazards`: in the discovery tumours, and then in the others."""
    if hazards.empty:
        return ""
    names = list(hazards.index.unique("cohort"))
    parts = []
    for name in dict.fromkeys([names[0], names[-1]]):
        table = hazards.xs(name, level="cohort")
        linked = []
        for gene, ratio in table.loc[table["p"] < 0.05, "hr"].items():
            linked.append(f"{gene} ({'higher' if ratio > 1 else 'lower'} risk)")
        place = f"{len(names) - 2} other sets of tumours pooled" if name == POOLED else name
        parts.append(f"{words(linked)} in {place} ({table['deaths'].iloc[0]:.0f} deaths)")
    return (
        f"Of {words(study.joint)}, the joint Cox model links to survival {', and '.join(parts)}; "
        "a small effect could be missed."
    )
