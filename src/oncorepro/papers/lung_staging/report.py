"""The figures that gather many runs, and the audit's closing words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.methods.classification import accuracy, majority_accuracy
from oncorepro.methods.edges import KINDS
from oncorepro.papers.lung_staging.claims import best_f1, beyond_noise
from oncorepro.papers.lung_staging.combination import AVERAGES, averages
from oncorepro.papers.lung_staging.protocol import SERIES, Trial, Trials, spread
from oncorepro.plots.audit import ladder
from oncorepro.plots.theme import GREEN, GREY, PURPLE, VERMILION
from oncorepro.report.claims import ALPHA, agrees
from oncorepro.report.rows import control_table, table_of
from oncorepro.run.notebook import Run

ALL, GENES = SERIES
METHOD = "The paper's method, as we read it"
WHAT_IFS = "Our what-ifs: not in the paper"


def _ranges(trials: Sequence[Trial]) -> pd.DataFrame:
    macro = spread(trials).xs("macro", axis=1, level=1)
    return macro.agg(["median", "min", "max"]).set_axis(["value", "low", "high"]).T


def show_comparisons(run: Run, trials: Trials, rivals: pd.Series) -> None:
    """Each set of features, on the true stages and on shuffled ones."""
    true = _ranges(trials.true).assign(series="true stages")
    noise = _ranges(trials.shuffled).assign(series="shuffled stages")
    colors = {"true stages": VERMILION, "shuffled stages": GREY}
    ladder(pd.concat([true, noise]), "Macro F1", colors=colors)
    run.figure(
        "comparisons",
        f"The median and range of macro F1 over {len(trials.true)} splits, and over "
        f"{len(trials.shuffled)} shuffles. Each set of features was chosen on all samples, so it "
        "shows a signal only where it stands clear of its own grey line.",
    )
    scores = spread(trials.true).median().unstack().loc[true.index]
    run.metric("comparisons", scores.T)
    sizes = " and ".join(f"{name} chose {n} genes" for name, n in rivals.items())
    caption = f"Median F1 of each set of features, by the three averages. {sizes}."
    run.table("averages", scores[AVERAGES].rename_axis("method"), caption)


def show_controls(run: Run, noise: Control, calls: Control, genes: Control) -> None:
    """The three controls in one table."""
    run.metric("shuffled", noise)
    run.metric("calls_at_random", calls)
    run.metric("random_genes", genes)
    controls = {"Shuffled stages": noise, "Calls dealt at random": calls, "Random genes": genes}
    run.table(
        "controls",
        control_table(controls),
        "Macro F1 of the controls. Shuffled stages face the score chosen on all samples, and the "
        "other two face the leak-free score.",
    )


def show_ladder(
    run: Run,
    trials: Trials,
    inside: dict[str, HeldOut],
    random_genes: Control,
    what_ifs: dict[str, dict[str, pd.Series]],
) -> None:
    """Every protocol on one axis."""
    rows: dict[tuple[str, str, str], Any] = {}
    for series, name in {ALL: "combination", GENES: "gene"}.items():
        rows[METHOD, series, "Chosen on all samples"] = _ranges(trials.true).loc[name]
        rows[METHOD, series, "The same, on shuffled stages"] = _ranges(trials.shuffled).loc[name]
        rows[METHOD, series, "Chosen inside the folds"] = inside[series]
    rows[METHOD, GENES, "Random genes"] = random_genes
    for protocol, scores in what_ifs.items():
        rows |= {(WHAT_IFS, series, protocol): f1["macro"] for series, f1 in scores.items()}
    table = table_of(rows, "section", "series", "protocol")
    marks = {"chance": inside[ALL].chance}
    if not run.simulated:
        marks["the paper (average not named)"] = run.published("f1-combined")
    ladder(table, "Macro F1", marks, colors={ALL: PURPLE, GENES: GREEN}).set_xlim(0, 1.02)
    run.figure(
        "ladder",
        "Macro F1 under each protocol. Lines are the range over splits or shuffles in the first "
        "two rows, a 95% interval in the third, and the middle 95% of random panels in the fourth. "
        "In the first two, genes alone are the top genes with no search. "
        "The shaded block holds our own what-ifs, which the paper does not describe.",
        lead=True,
    )
    run.table("ladder", table.rename(columns={"value": "macro"}))
    ours = pd.Series([scores[ALL]["macro"] for scores in what_ifs.values()])
    run.finding(
        f"Our own what-ifs, which the paper does not describe, give a macro F1 of {ours.min():.2f} "
        f"to {ours.max():.2f}. They show how a high figure can arise, not what the authors did."
    )
    run.metric("ladder", table["value"].droplevel("section")[ALL])
    run.metric("ladder_genes_alone", table["value"].droplevel("section")[GENES])


def conclude(run: Run, trials: Trials, held_out: HeldOut, noise: Control, random: Control) -> None:
    """Set the headline and the conclusion."""
    paper = run.published("f1-combined")
    unnamed = f"The paper reports an F1 of {paper}, but our copy does not name the average."
    run.headline(metric="Macro F1 over the stages", paper=unnamed, as_published=noise.observed)
    run.headline(leak_free=held_out, baseline=held_out.chance, shuffled=noise, random_genes=random)
    run.metric("as_published", spread(trials.true)["combination"].median())
    run.metric("leak_free", averages(held_out.table["y"], held_out.table["predicted"]))
    run.metric("guessing", held_out.chance)

    best = pd.Series([best_f1(trial) for trial in trials.true])
    reached = best.map(lambda value: agrees("performance", paper, value))
    reaches = {1: "reaches", 0: "does not reach"}.get(reached.mean(), "at times reaches")
    gains = np.mean([beyond_noise(trials, KINDS, trial) for trial in trials.true])
    is_shown = gains > 0.5 and 1 / (1 + len(trials.shuffled)) <= ALPHA
    combining = "gains more" if is_shown else "is not shown to gain more"
    right = accuracy(held_out.table["y"], held_out.table["predicted"])
    commonest = majority_accuracy(held_out.y)
    worth = "better" if held_out.estimate.low > held_out.chance else "not clearly better"
    given = run.results["parameters"]["panel"]
    source = "the list supplied" if given else "candidate genes of our own"
    run.conclude(
        f"On {run.discovery[0].name}, with {source}, our reading of the method {reaches} the "
        f"reported F1 of {paper}: it gives "
        f"{best.median():.2f} by the kindest average. Combining genes with pairs {combining} on "
        f"the true stages than on shuffled ones. On unseen patients its macro F1 is {worth} than "
        f"guessing, and it stages {right:.0%} of tumours correctly, against {commonest:.0%} for "
        "always naming the commonest stage."
    )
