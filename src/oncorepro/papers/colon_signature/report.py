"""The chapter's composite figures, its headline and its conclusion."""

import matplotlib.pyplot as plt
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.methods.plsda import PLSDA
from oncorepro.papers.colon_signature.claims import each_alone, is_named, is_whole
from oncorepro.papers.colon_signature.replication import POOLED, Trials
from oncorepro.papers.colon_signature.study import Study
from oncorepro.plots.audit import ladder
from oncorepro.plots.embedding import embedding
from oncorepro.plots.survival import forest
from oncorepro.plots.theme import BLUE, GREY
from oncorepro.report.claims import agrees
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run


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


def lead_figure(run: Run, study: Study, trials: Trials, hazards: pd.DataFrame) -> None:
    """The judged list against random genes in each cohort, over the hazards of the joint model."""
    colors = {f"the {study.judged}": BLUE, "as many random genes": GREY}
    rows: dict[tuple[str, str], object] = {}
    for cohort, pair in trials.items():
        rows |= {(cohort, series): found for series, found in zip(colors, pair, strict=True)}
    heights = [0.6 + 0.4 * len(trials)]
    if len(hazards):
        heights.append(0.24 * len(hazards))
    figure = plt.figure(figsize=(7.5, sum(heights) + 0.9 * len(heights)))
    panes = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    ladder(table_of(rows, "cohort", "series"), "AUC", None, panes[0], colors)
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


def headline(run: Run, study: Study, random: Control, trials: Trials) -> None:
    """The signature's controls. Those of a list unlike the paper's do not stand beside it."""
    paper = run.chapter.paper
    size = len(study.signature)
    is_like = agrees("count", run.published("signature-size"), size)
    if study.cohort.accession in [*paper["cohorts"], *paper["parts"]] and not is_like:
        reason = (
            f"The method's list has size {size} here and 38 in the paper, so this figure would "
            "not describe the paper's genes. The audit gives it for both lists."
        )
        return run.headline(random_genes=reason, external=reason)
    external = {cohort: own for cohort, (own, _) in trials.items()}
    reason = "No validation cohort has both classes and a gene of the signature."
    run.headline(random_genes=random, external=external or reason)


def on_tumours(run: Run, study: Study, trials: Trials) -> str:
    """The judged list as a test for tumour: gene by gene if it is the paper's, and as a whole."""
    subject = f"The {study.values.shape[1]}-gene {study.judged}"
    if is_whole(run, study):
        subject = f"{each_alone(run, study, 'supplied genes')} A model of them"
    elif study.panel and is_named(run, study):
        subject = f"{each_alone(run, study, 'genes that the paper names')} A model of them"
    (first, (own, random)), *others = trials.items()
    verb = "tells" if own.estimate.low > 0.5 else "does not clearly tell"
    text = (
        f"{subject} {verb} tumour from normal in {first}, with an AUC of "
        f"{own.value:.3f} against {random.median:.3f} for as many random genes"
    )
    for cohort, (own, random) in others:
        text += f"; in {cohort}, {own.value:.2f} against {random.median:.2f}"
    return f"{text}."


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
