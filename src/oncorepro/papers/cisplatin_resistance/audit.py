"""The audit's bookkeeping: other cohorts, figures, findings and the conclusion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import binomtest

from oncorepro.audit.controls import Control, drawable
from oncorepro.audit.external import Mode, Transfer, Validation
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.resampling import stack_folds
from oncorepro.cohort import Cohort
from oncorepro.folds import patient_folds
from oncorepro.methods.enrichment import over_representation
from oncorepro.papers.cisplatin_resistance import pairs
from oncorepro.papers.cisplatin_resistance.protocol import BestOfTwelve, Trial, accuracies
from oncorepro.papers.cisplatin_resistance.study import RESISTANCE, Study, on_own_samples
from oncorepro.plots.audit import ladder, null_distribution
from oncorepro.plots.theme import BLUE, GREY, VERMILION
from oncorepro.report.rows import p_words, table_of
from oncorepro.run.notebook import Run

# The rows of the ladder by the name of their metric, with their colours.
RUNGS = {
    "as_published": ("Best of twelve, as we read it", VERMILION),
    "shuffled": ("The same, labels swapped", GREY),
    "leak_free": ("Every step inside the folds", BLUE),
    "random_genes": ("KNN on random genes", GREY),
    "pooled": ("Genes of all folds pooled", VERMILION),
    "pooled_shuffled": ("Pooled, labels swapped", GREY),
}


def best_model(run: Run, study: Study, trial: Trial) -> Estimate:
    """The accuracy of a trial's best model. Its interval does not allow for that choice."""
    calls = trial.calls[accuracies(trial.calls, trial.y).idxmax()].to_numpy()
    folds = patient_folds(trial.y, study.pairs, study.pairs.nunique())
    table = stack_folds(trial.y, folds, [{"predicted": calls[test]} for _, test in folds])
    return HeldOut(RESISTANCE, trial.y, table, folds, study.pairs, **run.cv).estimate


def show_swaps(run: Run, swapped: Control, n: int) -> None:
    """The best of twelve beside swapped labels, and how often those reach the paper's figure."""
    paper = run.published("genes-accuracy")["KNN"]
    tested = 2 * run.published("pairs")
    exact = binomtest(round(paper * tested), tested).proportion_ci()
    reached = (pd.Series(swapped.values) >= paper).mean()
    run.metric("paper_interval", exact)
    run.metric("shuffles_that_reach_the_paper", reached)
    null_distribution(swapped.values, swapped.observed, "Best accuracy of twelve", "swapped labels")
    run.figure(
        "best-of-twelve",
        "The bars are the best of twelve models when the labels mean nothing, and the line is the "
        "result on the true labels. A signal would put the line to the right of the bars.",
    )
    run.finding(
        f"The paper's accuracy of {paper}, from {tested} samples, has a 95% interval of "
        f"{exact.low:.2f} to {exact.high:.2f}. On the {n} pairs here, the best of twelve "
        f"models reaches it in {reached:.0%} of {len(swapped.values)} runs with swapped labels."
    )


def show_ladder(run: Run, results: Sequence[Any]) -> None:
    """Every accuracy beside its control, and the headline. `results` go by `RUNGS`."""
    published, swapped, leak_free, random, pooled, pooled_swapped = results
    rows = {}
    for (key, (name, _)), found in zip(RUNGS.items(), results, strict=True):
        run.metric(key, found)
        section = "Our what-if" if "pooled" in key else "The paper's method, and controls"
        rows[section, name] = found
    steps = table_of(rows, "section", "protocol")
    paper = run.published("genes-accuracy")["KNN"]
    marks = {"the paper, on its own data": paper, "guessing": 0.5}
    ladder(steps, "Accuracy", marks, None, dict(RUNGS.values()))
    caption = (
        "Accuracy under each protocol. Lines are 95% intervals or, for a grey control, 95% of its "
        "runs. An orange row is the best of twelve, which its interval does not allow for: it "
        "shows a signal only if it lies to the right of its swapped labels. The shaded "
        "block is our own what-if, which the paper does not describe."
    )
    run.figure("ladder", caption, lead=True)
    run.table("ladder", steps)

    run.headline(metric="Accuracy of the best of twelve models", baseline=leak_free.chance)
    run.headline(as_published=published, leak_free=leak_free, shuffled=swapped, random_genes=random)
    elsewhere = f"The paper's {paper} is from other samples."
    run.headline(paper=paper if on_own_samples(run) else elsewhere)
    run.finding(
        f"The best of twelve models has an accuracy of {published}, and swapped labels give a "
        f"median of {swapped.median:.2f} ({p_words(swapped)}). With every step inside the folds "
        f"it is {leak_free}. KNN scores {random.observed:.2f} on the chosen genes, and a median of "
        f"{random.median:.2f} on random ones ({p_words(random)})."
    )
    run.finding(
        f"Pooling the genes of all folds, our what-if, gives {pooled.value:.2f}, and "
        f"{pooled_swapped.median:.2f} on swapped labels."
    )


def random_lists(run: Run, directions: pd.Series, measured: pd.Index) -> list[pd.Series]:
    """These directions, given to genes drawn at random."""
    rng = np.random.default_rng(run.cv["seed"])
    kept = directions[: len(measured)]
    return [kept.set_axis(rng.choice(measured, len(kept), False)) for _ in range(run.effort.panels)]


def show_lists(run: Run, name: str, controls: Mapping[str, Control], rival: str) -> None:
    """What a list of genes yields, beside what lists without a signal do. Keys name the metrics."""
    if not controls:
        return
    _, panels = plt.subplots(len(controls), figsize=(6.5, 2.3 * len(controls)), squeeze=False)
    sentences = []
    for (key, control), panel in zip(controls.items(), panels.flat, strict=True):
        null_distribution(control.values, control.observed, control.name, rival, panel)
        run.metric(key, control)
        sentences.append(
            f"{control.name}: {control.observed:.3g}, against a median of {control.median:.3g} "
            f"with {rival} ({p_words(control)})."
        )
    if len(controls) > 1:
        sentences.append("Each p is uncorrected, and a few well-studied genes can carry it.")
    run.figure(name, f"What the list gives (the line), and what {rival} give (the bars).")
    run.finding(" ".join(sentences))


def show_regulators(
    run: Run, links: Mapping[str, pd.DataFrame], genes: pd.Index, measured: pd.Index
) -> None:
    """Regulators with more targets among `genes` than their size explains, and the paper's hubs."""
    seven = measured.intersection(run.published("hubs"))
    annotated = pd.DataFrame(index=seven.rename("gene"))
    for kind, table in links.items():
        targets = table.groupby("regulator")["target"].unique().to_dict()
        tests = over_representation(genes, targets, measured, max_size=len(measured))
        enriched = tests.index[tests["fdr"] < 0.05]
        run.genes(f"enriched_{kind.lower()}s", enriched)
        caption = (
            f"An FDR of 0.05 is passed by {len(enriched)} of {len(tests)} {kind}s. Size counts a "
            "regulator's targets, overlap those in the list, and fold is overlap over expected."
        )
        run.table(f"{kind.lower()}-enrichment", tests.rename_axis(kind), caption, 5)
        degree = table.groupby("target")["regulator"].nunique().reindex(measured, fill_value=0)
        annotated[f"{kind}s"] = degree[seven]
        fewer = (degree.rank(method="min") - 1) / len(degree)
        annotated[f"share of genes with fewer {kind}s"] = fewer[seven]
    if annotated.size:
        caption = (
            "The regulators that the databases list for the paper's hubs, before any expression "
            "data. A gene with many is a likely hub of any list that holds it, which says nothing "
            "for or against a role in resistance."
        )
        run.table("paper-hubs-annotation", annotated, caption)


@dataclass(frozen=True, eq=False)
class NormalisedTransfer(Transfer):
    """Normalisation would hide another scale, so the values as they came decide the mode."""

    raw: Transfer

    def mode(self, genes: Sequence[str]) -> Mode:
        return self.raw.mode(genes)


def transfers(run: Run, source: Study, genes: pd.Index) -> Iterator[Transfer]:
    """The way from `source` to each validation cohort, on those of `genes` that both measure.

    Lines seen before are dropped, and the rest are normalised to the pairs' distribution.
    """
    for given in run.validation:
        other = pairs.without_shared_lines(
            run.count("as read", given), run.discovery + run.training
        )
        run.count("a new line", other)
        if other.has("resistance") or other.has("group"):
            other = run.count("sensitive or resistant", pairs.with_states(other))
        new = given.log2().loc[other.samples.index].dropna(axis=1)
        shared = source.cohort.expression.columns.intersection(new.columns)
        usable = shared.intersection(genes)
        if RESISTANCE.y(other).nunique() < 2:
            run.skip(given.name, "Without the lines seen before, it lacks one of the states.")
        elif len(usable) < 2:
            run.skip(given.name, "It shares fewer than two genes with the pairs.")
        else:
            harmoniser = pairs.Harmoniser(source.batches).fit(source.cohort.expression[shared])
            X = source.average(harmoniser.corrected_)[usable]
            values = harmoniser.normaliser_.transform(new[shared])[usable]
            training = Cohort(source.cohort.name, X, source.states, "log2")
            normalised = replace(other, expression=values, scale="log2")
            raw = Transfer(source.cohort, other, RESISTANCE)
            yield NormalisedTransfer(training, normalised, RESISTANCE, raw)


def show_external(run: Run, external: list[tuple[Transfer, BestOfTwelve, Validation]]) -> None:
    """Each cohort's accuracy, beside its commonest state and the same model of random genes."""
    if not external:
        return run.skip("external", "No validation cohort could be scored.")
    rows = {}
    kept = {}
    for transfer, model, found in external:
        row = {"model": model.name_, **found.estimate._asdict()}
        (other,) = (each for mode, each in found.estimates.items() if mode != found.mode)
        row["in the other mode"] = other.value
        row["baseline"] = RESISTANCE.chance(found.y)
        rivals = f"{row['baseline']:.2f} for guessing"
        pool = drawable(transfer.known).columns.intersection(drawable(transfer.new).columns)
        if len(pool) >= 2 * (size := len(model.genes_)):
            draws = (size, run.effort.panels, run.cv["seed"])
            random = transfer.random_genes(found, model.model_, *draws, most=4 * run.effort.panels)
            row["random genes"] = random.median
            rivals += f" and {random.median:.2f} for random genes ({p_words(random)})"
        if transfer.cohort.patients.nunique() == 1:
            rivals += ". These are replicates of one line, so they show little"
        run.finding(
            f"On {found.name}, refitted on {len(transfer.genes):,} shared genes, the accuracy is "
            f"{found}, against {rivals}."
        )
        rows[f"{found.name}, {found.mode}"] = row
        kept[found.name] = row | found.summary()
    table = table_of(rows, "cohort").rename(columns={"value": "accuracy"})
    run.table("external", table, "Refitted models in other cohorts.")
    run.metric("external", kept)
    run.headline(external={name: row["value"] for name, row in kept.items()})


def show_control_gene(run: Run, gene: str, signature: pd.Index) -> None:
    """How a gene that is known to track the response ranks in each panel of lines."""
    usable = [c for c in run.discovery if c.has("resistance") and gene in c.expression]
    if not usable:
        run.skip("the positive control", f"No discovery cohort has `resistance` and {gene}.")
    for number, given in enumerate(usable, 1):
        response = given.samples["resistance"].dropna()
        values = given.log2().loc[response.index]
        r = values.loc[:, values.std() > 0].corrwith(response).sort_values(key=abs, ascending=False)
        own = pd.DataFrame({"r": r, "rank": r.abs().rank(ascending=False)}).reindex([gene]).iloc[0]
        run.metric(f"control_gene, {given.name}", own)
        caption = (
            f"The genes that follow resistance most closely in the {len(response)} lines of "
            f"{given.name}. {gene} has r = {own['r']:.2f}, rank {own['rank']:,.0f} of {len(r):,}, "
            f"and is {'among' if gene in signature else 'not among'} the recurring genes."
        )
        run.table(f"control-{number}", r.head(20).rename("r").rename_axis("gene"), caption, 5)


def conclude(
    run: Run, study: Study, leak_free: HeldOut, swapped: Control, hubs: list[str], supplied: bool
) -> None:
    """Lead with the two key claims: the accuracy, and the hubs."""
    if leak_free.estimate.low <= leak_free.chance or (swapped.p > 0.05 and swapped.settled):
        verdict = "is not shown to beat guessing"
    else:
        verdict = "beats guessing" if swapped.p <= 0.05 else "is borderline against guessing"
    own = on_own_samples(run)
    n = study.pairs.nunique()
    where = f"the paper's own {n} pairs" if own else f"{n} stand-in pairs"
    if not own and study.cohort.has("resistance"):
        where += " of unrelated lines, which may be a harder task"
    sentences = [
        f"On {where}, the method {verdict}: with every step inside the folds, its accuracy is "
        f"{leak_free}."
    ]
    if not own:
        paper = run.published("genes-accuracy")["KNN"]
        sentences.append(
            "The verdict on accuracy describes the method on these pairs, and neither confirms "
            f"nor refutes the paper's {paper} on its own samples, which our copy does not name."
        )
    if not (own or supplied):
        sentences.append("Other samples cannot contradict its seven hub genes.")
        run.advise("Give the paper's 73 genes as `panel` to test its hub genes.")
    elif run.knowledge.has("mirdb", "mircancer", "trrust"):
        count = len(set(hubs) & set(run.published("hubs")))
        whose = "supplied" if supplied else "recurring"
        sentences.append(f"The networks of the {whose} genes give {count} of its seven hubs.")
    run.conclude(" ".join(sentences))
