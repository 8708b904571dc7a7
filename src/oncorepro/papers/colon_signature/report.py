"""The chapter's composite figures, its headline and its conclusion."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.methods.plsda import PLSDA
from oncorepro.papers.colon_signature.claims import each_alone, is_named, is_whole
from oncorepro.papers.colon_signature.replication import POOLED, Trial
from oncorepro.papers.colon_signature.study import Study
from oncorepro.plots.audit import ladder
from oncorepro.plots.embedding import embedding
from oncorepro.plots.survival import forest
from oncorepro.plots.theme import BLUE, GREY
from oncorepro.report.claims import agrees
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

Trials = Mapping[tuple[str, str], Trial]


def clinical_views(X: pd.DataFrame, groups: pd.DataFrame, scores: pd.Series) -> None:
    """PLS-DA of the tumours by each clinical variable, titled with its held-out score."""
    rows = (len(groups.columns) + 1) // 2
    figure = plt.figure(figsize=(7.5, 3.2 * rows))
    for position, (variable, column) in enumerate(groups.items(), start=1):
        known = column.dropna()
        values = X.loc[known.index]
        ax = figure.add_subplot(rows, 2, position)
        embedding(PLSDA().fit(values, known).transform(values), known, ax)
        ax.set_title(f"By {variable}: {scores[variable]:.2f} (chance {1 / known.nunique():.2f})")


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
        "middle 95% of random panels. A cohort that helped to choose a panel flatters it."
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
            f"The method's list has size {size} here and 38 in the paper, so this figure would "
            "not describe the paper's genes. The audit gives it for both lists."
        )
        run.skip("random_genes", reason)
        run.skip("external", reason)
        return
    run.headline(random_genes=run.results["metrics"]["random_genes"]["median"])
    external = {c: t.validation.value for (c, name), t in trials.items() if name == "signature"}
    run.headline(external=external or None)
    if not external:
        run.skip("external", "No validation cohort has both classes and a gene of the signature.")


def on_tumours(run: Run, study: Study, fixed: HeldOut, random: Control, trials: Trials) -> str:
    """The judged list as a test for tumour: gene by gene if it is the paper's, and as a whole."""
    size = len(study.lists[study.judged])
    subject = f"The {size}-gene {study.judged}"
    if is_whole(run, study):
        subject = f"{each_alone(run, study, 'supplied genes')} A model of them"
    elif study.panel and is_named(run, study):
        subject = f"{each_alone(run, study, 'genes that the paper names')} A model of them"
    verb = "tells" if fixed.estimate.low > fixed.chance else "does not clearly tell"
    found = [
        f"{subject} {verb} tumour from normal in {study.cohort.name}, with an AUC of "
        f"{fixed.value:.3f} against {random.median:.3f} for as many random genes"
    ]
    for (cohort, name), (_, scored, control) in trials.items():
        if name == study.judged:
            found.append(f"in {cohort}, {scored.value:.2f} against {control.median:.2f}")
    return f"{'; '.join(found)}."


def on_stage(counts: pd.DataFrame) -> str:
    """A sentence on `stage_counts`."""
    if counts.empty:
        return ""
    first, *others = counts["rise"]
    text = f"Of {counts['genes'].iloc[0]} genes tested for a rise with stage, {first} show it in "
    text += f"{counts.index[0]} (p < 0.05)"
    if others:
        place = counts.index[1] if len(others) == 1 else f"any of {len(others)} other tumour sets"
        text += f", and {'at most ' if len(others) > 1 else ''}{max(others)} in {place}"
    upward, tested = counts[["lean upward", "genes"]].sum()
    return f"{text}; {upward} of the {tested} correlations lean that way."


def on_survival(study: Study, hazards: pd.DataFrame) -> str:
    """Sentences on `hazards`: the first set, the others together, and any that stands out alone."""
    if hazards.empty:
        return ""
    linked = {}
    for name, table in hazards.groupby(level="cohort", sort=False):
        ratios = table.loc[table["p"] < 0.05, "hr"].droplevel("cohort")
        genes = [f"{g} ({'higher' if hr > 1 else 'lower'} risk)" for g, hr in ratios.items()]
        place = "the other sets pooled" if name == POOLED else name
        found = f"a link for {words(genes)}" if genes else "no link"
        linked[name] = f"{found} in {place} ({table['deaths'].iloc[0]:.0f} deaths)"
    first, *others = linked
    text = f"For survival, a joint Cox model of {words(study.joint)} finds "
    text += ", and ".join(linked[name] for name in [first, *others[-1:]])
    alone = [linked[name] for name in others[:-1] if not linked[name].startswith("no link")]
    text += ". A modest effect could be missed"
    if alone and linked[POOLED].startswith("no link"):
        return f"{text}; set by set, and uncorrected, there is {words(alone)}."
    return f"{text}."
