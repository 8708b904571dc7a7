"""The figures that gather many runs, and the audit's closing words."""

from collections.abc import Sequence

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
from oncorepro.run.notebook import Run

ALL = next(iter(SERIES))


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
    rows = {name: {"our score": c.observed, **c.summary()} for name, c in controls.items()}
    run.table(
        "controls",
        pd.DataFrame.from_dict(rows, "index").rename_axis("control"),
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
    rows = []
    for series, name in zip(SERIES, ["combination", "gene"], strict=True):
        method = {"series": series, "section": "The paper's method, as we read it"}
        for protocol, estimate in {
            "Chosen on all samples": _ranges(trials.true).loc[name],
            "The same, on shuffled stages": _ranges(trials.shuffled).loc[name],
            "Chosen inside the folds": inside[series].estimate._asdict(),
        }.items():
            rows.append({"protocol": protocol, **method, **estimate})
    rows.append({"protocol": "Random genes", **method, **random_genes.estimate._asdict()})
    for protocol, scores in what_ifs.items():
        for series, score in scores.items():
            variant = {"series": series, "section": "Our what-ifs: not in the paper"}
            rows.append({"protocol": protocol, **variant, "value": score["macro"]})
    table = pd.DataFrame(rows).set_index("protocol")
    marks = {"chance": inside[ALL].chance}
    if not run.simulated:
        marks["the paper (average not named)"] = run.published("f1-combined")
    colors = dict(zip(SERIES, (PURPLE, GREEN), strict=True))
    ladder(table, "Macro F1", marks, colors=colors).set_xlim(0, 1.02)
    run.figure(
        "ladder",
        "Macro F1 under each protocol. Lines are the range over splits or shuffles in the first "
        "two rows, a 95% interval in the third, and the middle 95% of random panels in the fourth. "
        "In the first two, genes alone are the top genes with no search. "
        "The shaded block holds our own what-ifs, which the paper does not describe.",
        lead=True,
    )
    run.table("ladder", table.rename(columns={"value": "macro", "series": "features"}))
    ours = pd.Series([scores[ALL]["macro"] for scores in what_ifs.values()])
    run.finding(
        f"Our own what-ifs, which the paper does not describe, give a macro F1 of {ours.min():.2f} "
        f"to {ours.max():.2f}. They show how a high figure can arise, not what the authors did."
    )
    run.metric("ladder", table.loc[table["series"] == ALL, "value"])
    run.metric("ladder_genes_alone", table.loc[table["series"] != ALL, "value"])


def conclude(run: Run, trials: Trials, held_out: HeldOut, noise: Control, random: Control) -> None:
    """Set the headline and the conclusion."""
    _, low, high = held_out.estimate
    run.headline(metric="Macro F1 over the stages", as_published=noise.observed)
    run.headline(leak_free=held_out.value, interval=[low, high], baseline=held_out.chance)
    run.headline(shuffled=noise.median, random_genes=random.median)
    paper = run.published("f1-combined")
    run.skip(
        "paper", f"The paper reports an F1 of {paper}, but our copy does not name the average."
    )
    run.metric("as_published", spread(trials.true)["combination"].median())
    run.metric("leak_free", averages(held_out.table["y"], held_out.table["predicted"]))
    run.metric("guessing", held_out.chance)

    best = pd.Series([best_f1(trial) for trial in trials.true])
    reached = best.map(lambda value: agrees("performance", paper, value))
    reaches = (
        "reaches" if reached.all() else "at times reaches" if reached.any() else "does not reach"
    )
    gains = np.mean([beyond_noise(trials, KINDS, trial) for trial in trials.true])
    is_shown = gains > 0.5 and 1 / (1 + len(trials.shuffled)) <= ALPHA
    combining = "gains more" if is_shown else "is not shown to gain more"
    right = accuracy(held_out.table["y"], held_out.table["predicted"])
    commonest = majority_accuracy(held_out.y)
    worth = "better" if low > held_out.chance else "not clearly better"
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
