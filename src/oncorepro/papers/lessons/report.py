"""The figures, tables and sentences of the comparison."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.papers.lessons.protocol import Choice
from oncorepro.plots.audit import ladder
from oncorepro.plots.heatmap import shared_members
from oncorepro.plots.theme import BLUE, GREEN, GREY, VERMILION
from oncorepro.report.rows import table_of
from oncorepro.run.notebook import Run

Scores = Mapping[str, HeldOut]
Choices = Mapping[str, Sequence[Choice]]
COUNTS = [*(f"{n} of the five" for n in ("none", "one", "two", "three", "four")), "all five"]


def show_accuracy(run: Run, inside: Scores, stage: HeldOut | None, random: Control) -> None:
    """The lead figure: the methods above their two yardsticks."""
    methods = table_of(inside).assign(section="The five methods")
    rivals = table_of({"Stage alone": stage, "Random genes": random}).assign(section="Yardsticks")
    colors = {"Stage alone": GREEN, "Random genes": GREY}
    ladder(pd.concat([methods, rivals]), "AUC on held-out patients", {"chance": 0.5}, colors=colors)
    caption = (
        "How well each method's genes predict early death, with 95% intervals. Every row has the "
        "same patients and model. Random genes are a median, with the range of 95% of the panels."
    )
    run.figure("accuracy", caption, lead=True)
    run.metric("auc", methods["value"])
    run.metric("auc_interval", inside)
    run.metric("random_genes", random)
    width = (methods["high"] - methods["low"]).mean()
    run.finding(
        f"With genes chosen inside the folds, the five methods have AUCs of "
        f"{_span(methods['value'])}, and each has an interval about {width:.2f} wide. Random genes "
        f"give {random.median:.2f}, and 95% of such panels lie between {random.estimate.low:.2f} "
        f"and {random.estimate.high:.2f}."
    )


def show_own_size(run: Run, inside: Scores, own: Scores, chosen: Choices, random: Control) -> None:
    """Each method at the common size and at its own."""
    rows = {}
    for name, held_out in inside.items():
        rows[name] = {
            "AUC (95% interval)": "{:.2f} ({:.2f} to {:.2f})".format(*held_out.estimate),
            "random panels as good": f"{np.mean(np.array(random.values) >= held_out.value):.0%}",
            "own size": round(np.median([len(choice.own) for choice in chosen[name]])),
            "AUC at own size": own[name].value,
        }
    table = table_of(rows, "method")
    caption = "Each method at the common size, and with its own genes, by their median number."
    run.table("own-size", table, caption)
    run.metric("auc_own_size", table["AUC at own size"])


def show_stage(run: Run, inside: Scores, stage: HeldOut, both: Scores) -> str:
    """Each method against the stage and together with it. Gives the conclusion's sentences."""
    gaps = table_of({name: each.minus(stage) for name, each in inside.items()}, "method")
    gains = table_of({name: each.minus(stage) for name, each in both.items()})
    combined = table_of(both)
    interval = "({0.low:+.2f} to {0.high:+.2f})".format
    columns = {
        "genes less stage": gaps["value"],
        "interval of the gap": gaps.apply(interval, axis=1),
        "AUC of both": combined["value"],
        "both less stage": gains["value"],
        "interval of the gain": gains.apply(interval, axis=1),
    }
    caption = "Differences in AUC from stage alone, on the same folds, with 95% intervals."
    run.table("stage", pd.DataFrame(columns, gaps.index), caption)
    run.metric("stage_alone", stage)
    run.metric("less_stage", gaps.T)
    run.metric("gain_over_stage", gains.T)

    behind = sum(gaps["value"] < 0)
    clearly_behind = sum(gaps["high"] < 0)
    adding = sum((gains["low"] > 0) & (combined["low"] > 0.5))
    run.finding(
        f"Stage alone has an AUC of {stage}. By the intervals of the paired differences, it is "
        f"clearly ahead of {COUNTS[clearly_behind]} and clearly behind "
        f"{COUNTS[sum(gaps['low'] > 0)]}. Stage and genes together give {_span(combined['value'])}."
    )
    rank = f"above {COUNTS[behind]}" if behind else "below all five"
    if clearly_behind < behind:
        rank += f", though {'not every' if clearly_behind else 'no single'} gap is clear of chance"
    whose = f"The genes of {COUNTS[adding]}" if adding else "No method's genes"
    return (
        f"Stage alone, on the same patients, has {stage.value:.2f}, which is {rank}. "
        f"{whose} clearly add to stage."
    )


def show_leak(run: Run, inside: Scores, on_all: Scores, noise: pd.DataFrame) -> str:
    """Each method by where its genes were chosen. Gives the conclusion's sentence."""
    table = pd.DataFrame({"inside the folds": table_of(inside)["value"]})
    table["on all patients"] = table_of(on_all)["value"]
    table["on all, outcomes shuffled"] = noise.median()
    colors = dict(zip(table, (BLUE, VERMILION, GREY), strict=True))
    ladder(table.melt(var_name="series", ignore_index=False), "AUC", {"chance": 0.5}, colors=colors)
    caption = "Each method, by where its genes were chosen. A shuffled point is the median of"
    run.figure("leak", f"{caption} {len(noise)} runs with nothing to find.")
    run.table("leak", table)
    honest, leaky, shuffled = table.mean()
    run.metric("selection", {"inside": honest, "on_all": leaky, "noise": shuffled})
    run.metric("leak", table)
    run.finding(
        f"Choosing the genes on all patients moves the mean AUC from {honest:.2f} to {leaky:.2f}. "
        f"On shuffled outcomes it gives {_span(noise.median())}, depending on the method."
    )
    return (
        f"Genes chosen before the split would score {leaky:.2f} on average, and {shuffled:.2f} "
        "on shuffled outcomes."
    )


def overlap(choices: Sequence[Choice]) -> float:
    """The share of genes that two panels have in common, on average over the pairs."""
    pairs = combinations([set(choice.panel) for choice in choices], 2)
    return float(np.mean([len(a & b) / max(len(a), len(b)) for a, b in pairs]))


def show_stability(run: Run, by_fold: Choices, by_half: Choices) -> None:
    """How many genes a method finds again in other patients."""
    choices = pd.DataFrame({"between folds": by_fold, "between halves": by_half})
    table = choices.map(overlap).rename_axis("method")
    run.table("stability", table, "The share of genes that two panels of a method have in common.")
    run.metric("stability", table)
    folds, halves = table.mean()
    run.finding(
        f"On average, a method's panels share {folds:.0%} of their genes between folds, and "
        f"{halves:.0%} between two halves of the cohort that have no patient in common."
    )


def show_panels(run: Run, panels: Mapping[str, list[str]]) -> None:
    """The genes that the methods choose on all patients, and how many they share."""
    shared_members(panels)
    run.figure("shared-genes", "How many genes two methods share, when both see all patients.")
    listed = pd.Series(panels, name="genes").str.join(", ").rename_axis("method")
    run.table("panels", listed, "Those panels. They illustrate the methods, and are no signatures.")
    for name, genes in panels.items():
        run.genes(name, genes)


def _span(values: pd.Series) -> str:
    return f"{values.min():.2f} to {values.max():.2f}"
