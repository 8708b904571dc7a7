"""The figures, tables and sentences of the comparison."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.papers.lessons.protocol import Choice, Methods, overlap
from oncorepro.plots.audit import ladder
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.theme import BLUE, GREEN, GREY, VERMILION
from oncorepro.run.notebook import Run

Scores = Mapping[str, HeldOut]
Choices = Mapping[str, Sequence[Choice]]
STAGE = "Stage alone"
RANDOM = "Random genes"


def show_accuracy(run: Run, inside: Scores, stage: HeldOut | None, random: Control) -> None:
    """The lead figure: the methods above their two yardsticks."""
    rows = {name: held_out.estimate for name, held_out in inside.items()}
    run.metric("auc", {name: each.value for name, each in inside.items()})
    run.metric("auc_interval", rows)
    run.metric("random_genes", random)
    if stage:
        rows[STAGE] = stage.estimate
    rows[RANDOM] = random.estimate
    table = pd.DataFrame(rows.values(), list(rows))
    table["section"] = np.where(table.index.isin(inside), "The five methods", "Yardsticks")
    ladder(table, "AUC on held-out patients", {"chance": 0.5}, colors={STAGE: GREEN, RANDOM: GREY})
    caption = (
        "How well each method's genes predict early death, with 95% intervals. Every row has the "
        "same patients and model. Random genes are a median, with the range of 95% of the panels."
    )
    run.figure("accuracy", caption, lead=True)
    values = _values(inside)
    width = np.mean([each.estimate.high - each.estimate.low for each in inside.values()])
    run.finding(
        f"With genes chosen inside the folds, the five methods have AUCs of {values.min():.2f} to "
        f"{values.max():.2f}, and each has an interval about {width:.2f} wide. Random genes give "
        f"{random.median:.2f}, and 95% of such panels lie between {random.estimate.low:.2f} and "
        f"{random.estimate.high:.2f}."
    )


def show_own_size(run: Run, inside: Scores, own: Scores, chosen: Choices, random: Control) -> None:
    """Each method at the common size and at its own."""
    rows = {}
    for name, held_out in inside.items():
        rows[name] = {
            "AUC (95% interval)": _brief(held_out),
            "random panels as good": f"{np.mean(np.array(random.values) >= held_out.value):.0%}",
            "own size": round(np.median([len(choice.own) for choice in chosen[name]])),
            "AUC at own size": own[name].value,
        }
    caption = "Each method at the common size, and with its own genes, by their median number."
    run.table("own-size", _by_method(rows), caption)
    run.metric("auc_own_size", _values(own))


def show_stage(run: Run, inside: Scores, stage: HeldOut, both: Scores) -> str:
    """Each method against the stage and together with it. Gives the conclusion's sentences."""
    gaps = {name: each.minus(stage) for name, each in inside.items()}
    gains = {name: each.minus(stage) for name, each in both.items()}
    rows = {}
    for name in inside:
        rows[name] = {
            "genes less stage": gaps[name].value,
            "interval of the gap": "({:+.2f} to {:+.2f})".format(*gaps[name][1:]),
            "AUC of both": both[name].value,
            "both less stage": gains[name].value,
            "interval of the gain": "({:+.2f} to {:+.2f})".format(*gains[name][1:]),
        }
    caption = "Differences in AUC from stage alone, on the same folds, with 95% intervals."
    run.table("stage", _by_method(rows), caption)
    run.metric("stage_alone", stage)
    run.metric("less_stage", gaps)
    run.metric("gain_over_stage", gains)

    behind = sum(gap.value < 0 for gap in gaps.values())
    clearly_behind = sum(gap.high < 0 for gap in gaps.values())
    clearly_ahead = sum(gap.low > 0 for gap in gaps.values())
    adding = sum(gains[name].low > 0 and both[name].estimate.low > 0.5 for name in both)
    combined = _values(both)
    run.finding(
        f"Stage alone has an AUC of {stage}. By the intervals of the paired differences, it is "
        f"clearly ahead of {_count(clearly_behind)} and clearly behind {_count(clearly_ahead)}. "
        f"Stage and genes together give {combined.min():.2f} to {combined.max():.2f}."
    )
    rank = f"above {_count(behind)}" if behind else "below all five"
    if clearly_behind < behind:
        rank += f", though {'not every' if clearly_behind else 'no single'} gap is clear of chance"
    whose = f"The genes of {_count(adding)}" if adding else "No method's genes"
    return (
        f" Stage alone, on the same patients, has {stage.value:.2f}, which is {rank}. "
        f"{whose} clearly add to stage."
    )


def show_leak(run: Run, inside: Scores, on_all: Scores, noise: pd.DataFrame) -> str:
    """Each method by where its genes were chosen. Gives the conclusion's sentence."""
    series = {
        "inside the folds": _values(inside),
        "on all patients": _values(on_all),
        "on all, outcomes shuffled": noise.median(),
    }
    table = pd.DataFrame(series)
    colors = dict(zip(series, (BLUE, VERMILION, GREY), strict=True))
    ladder(table.melt(var_name="series", ignore_index=False), "AUC", {"chance": 0.5}, colors=colors)
    caption = (
        "Each method, by where its genes were chosen. A shuffled point is the median of "
        f"{len(noise)} runs with nothing to find."
    )
    run.figure("leak", caption)
    run.table("leak", table)
    honest, leaky, shuffled = table.mean()
    run.metric("selection", {"inside": honest, "on_all": leaky, "noise": shuffled})
    run.metric("leak", table)
    run.finding(
        f"Choosing the genes on all patients moves the mean AUC from {honest:.2f} to {leaky:.2f}. "
        f"On shuffled outcomes it gives {noise.median().min():.2f} to {noise.median().max():.2f}, "
        "depending on the method."
    )
    return (
        f" Genes chosen before the split would score {leaky:.2f} on average, and {shuffled:.2f} "
        "on shuffled outcomes."
    )


def show_stability(run: Run, by_fold: Choices, by_half: Choices) -> None:
    """How many genes a method finds again in other patients."""
    rows = {}
    for name in by_fold:
        rows[name] = {
            "between folds": overlap(by_fold[name]),
            "between halves": overlap(by_half[name]),
        }
    table = _by_method(rows)
    run.table("stability", table, "The share of genes that two panels of a method have in common.")
    run.metric("stability", table)
    folds, halves = table.mean()
    run.finding(
        f"On average, a method's panels share {folds:.0%} of their genes between folds, and "
        f"{halves:.0%} between two halves of the cohort that have no patient in common."
    )


def show_panels(run: Run, fitted: Methods) -> None:
    """The genes that the methods choose on all patients, and how many they share."""
    panels = {name: step.genes_ for name, step in fitted.items()}
    member = pd.DataFrame({name: pd.Series(1, genes) for name, genes in panels.items()}).fillna(0)
    annotated_matrix(member.T @ member, fmt=".0f")
    run.figure("shared-genes", "How many genes two methods share, when both see all patients.")
    listed = {name: {"genes": ", ".join(genes)} for name, genes in panels.items()}
    caption = "Those panels. They illustrate the methods, and are no signatures."
    run.table("panels", _by_method(listed), caption)
    for name, genes in panels.items():
        run.genes(name, genes)


def conclude(
    run: Run, months: float, mean: HeldOut, stage: HeldOut | None, random: Control, more: str
) -> None:
    """Set the headline, and the conclusion, which goes on with `more`."""
    run.headline(metric="Mean AUC of the five methods", baseline=stage.value if stage else 0.5)
    run.headline(leak_free=mean.value, interval=mean.estimate[1:], random_genes=random.median)
    run.skip("paper", "None of the papers ran this experiment.")
    for key in ("as_published", "shuffled"):
        run.skip(key, "There is no published protocol to run.")
    run.skip("external", "The comparison uses one cohort.")
    run.conclude(
        f"As adapted here, the five methods predict death before {months:g} months with a mean AUC "
        f"of {mean.value:.2f}, against {random.median:.2f} for random genes.{more}"
    )


def _values(scores: Scores) -> pd.Series:
    return pd.Series({name: held_out.value for name, held_out in scores.items()})


def _by_method(rows: Mapping[str, Mapping[str, object]]) -> pd.DataFrame:
    return pd.DataFrame(rows.values(), list(rows)).rename_axis("method")


def _brief(held_out: HeldOut) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*held_out.estimate)


def _count(methods: int) -> str:
    words = ("none", "one", "two", "three", "four")
    return f"{words[methods]} of the five" if methods < len(words) else "all five"
