"""The paper's claims, each set beside what swapped labels make of it."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import pandas as pd
from sklearn.metrics import silhouette_score

from oncorepro.methods.classification import binary_metrics
from oncorepro.methods.enrichment import over_representation
from oncorepro.papers.cisplatin_resistance import regulators
from oncorepro.papers.cisplatin_resistance.protocol import Trial
from oncorepro.papers.cisplatin_resistance.study import UNKNOWN, Study, on_own_samples
from oncorepro.run.notebook import Run

METRICS = ["accuracy", "specificity", "sensitivity", "precision", "mcc", "f1"]
EITHER = ["Naive Bayes", "Random forest"]
# The models that the paper puts first, in the order of METRICS.
LEADERS = {
    "components": [["KNN"], ["Decision tree"], ["KNN"], ["Decision tree", "Random forest"]],
    "genes": [["KNN"], EITHER, ["KNN"], EITHER, ["KNN"], EITHER],
}
# A fold can end in four ways: by its calls on the sensitive and on the resistant sample.
ENDINGS = pd.DataFrame(binary_metrics([0, 1], calls) for calls in product([0, 1], repeat=2))


def fold_metrics(trial: Trial, pairs: pd.Series) -> pd.DataFrame:
    """The metrics of each model in each fold."""
    endings = trial.calls.mul(2 - trial.y, axis=0).groupby(pairs).sum().unstack()
    return ENDINGS.loc[endings, METRICS].set_axis(endings.index)


def readings(trial: Trial, pairs: pd.Series) -> list[pd.DataFrame]:
    """Each model's metrics as a mean over the folds, and over all its calls at once."""
    averaged = fold_metrics(trial, pairs).groupby(level=[0, 1]).mean().loc[trial.calls.columns]
    whole = [binary_metrics(trial.y, calls) for calls in trial.calls.to_numpy().T]
    return [averaged, pd.DataFrame(whole, trial.calls.columns)[METRICS]]


def design(run: Run, study: Study) -> None:
    """The counts of samples, genes and pairs, and whether the batches mix."""
    counts = {"samples": len(study.cohort), "common-genes": study.X.shape[1]}
    counts["pairs"] = study.pairs.nunique()
    for name, count in counts.items():
        if on_own_samples(run):
            run.claim(name, count)
        else:
            run.untestable(name, "It describes the paper's own arrays, and these are others.")
    if not 1 < study.batches.nunique() < len(study.cohort):
        run.skip("ComBat", "All samples are of one batch, so only normalisation changes them.")
        return run.untestable("batches-mix", "These data have one batch.")
    before = silhouette_score(study.cohort.expression, study.batches)
    after = silhouette_score(study.corrected, study.batches)
    run.metric("batch_silhouette", {"before": before, "after": after})
    note = f"The silhouette of the batches goes from {before:.2f} to {after:.2f}."
    run.say(f"{note} At 0 they overlap, and at 1 they lie wholly apart.")
    run.claim("batches-mix", after <= 0.05, note=note)


def models(run: Run, pairs: pd.Series, seeds: Sequence[Trial], swapped: Sequence[Trial]) -> None:
    """Each figure and each first place, by the kinder of the two readings."""

    def observe(trial: Trial) -> dict[str, Any]:
        tables = readings(trial, pairs)
        seen: dict[str, Any] = {}
        for features, named in LEADERS.items():
            both = pd.concat([table.loc[features] for table in tables], keys=[0, 1])
            figures = both.groupby(level=1).max()
            leads = (both >= both.groupby(level=0).transform("max") - 1e-9).groupby(level=1).any()
            for metric, leaders in zip(METRICS, named, strict=False):
                name = f"{features}-{metric}"
                seen[f"{name}-rank"] = leads.loc[leaders, metric].any()
                if name in run.stated:
                    seen[name] = figures.loc[list(run.published(name)), metric]
        return seen

    found = [observe(trial) for trial in seeds]
    noise = [observe(trial) for trial in swapped]
    caveat = "This describes the method on these pairs, not the paper's figure on its own."
    for name in found[0]:
        note = caveat if name == "genes-accuracy" and not on_own_samples(run) else ""
        splits = [each[name] for each in found]
        run.claim(name, note=note, splits=splits, shuffled=[each[name] for each in noise])


def genes(run: Run, ours: pd.Series, swapped: Sequence[pd.Series]) -> None:
    """The number of recurring genes, and their directions."""

    def moved(directions: pd.Series) -> pd.Series:
        return directions.value_counts().reindex(["up", "down"], fill_value=0)

    run.genes("signature", ours.index)
    run.metric("recurring_genes", {"all": len(ours), **moved(ours)})
    run.claim("recurring", len(ours), shuffled=map(len, swapped))
    run.claim("directions", moved(ours), shuffled=map(moved, swapped))


def networks(
    run: Run,
    study: Study,
    links: dict[str, pd.DataFrame],
    genes: pd.Series,
    swapped: Sequence[pd.Series],
    hub_genes: int,
    supplied: bool,
) -> None:
    """What the databases say of `genes`, and of the lists that swapped labels give."""
    known = run.knowledge
    background = set(study.X.columns)

    def hubs(directions: pd.Series) -> list[str]:
        return regulators.all_hubs(links, directions, hub_genes)

    def pathways(directions: pd.Series) -> dict[str, float]:
        kegg = known.gene_sets("kegg")
        table = regulators.factor_pathways(links["factor"], directions.index, kegg, background)
        return {"p": table["fdr"].min()}

    def partly_known(directions: pd.Series) -> bool:
        return 0 < directions.index.isin(known.platinum["gene"]).sum() < len(directions)

    def judge(name: str, observe: Callable, needs: list[str], **words: Any) -> None:
        if reason := known.why_not(*needs):
            return run.untestable(name, reason, unlock="The knowledge bases, as `knowledge`")
        run.claim(name, observe(genes), shuffled=map(observe, swapped), supplied=supplied, **words)

    departure = "Some supplied genes have no direction." if (genes == UNKNOWN).any() else ""
    judge("hubs", hubs, ["mirdb", "mircancer", "trrust"], departure=departure)
    note = "Any KEGG pathway counts, since our copy lacks the paper's table."
    judge("factor-pathways", pathways, ["trrust", "kegg"], note=note)
    note = ""
    if known.has("platinum"):
        curated = {"": known.platinum["gene"]}
        test = over_representation(genes.index, curated, background, 0, len(background)).iloc[0]
        note = f"Of the genes that are measured here, {test.overlap} are on the curated list. "
        note += f"Chance gives {test.expected:.1f} (p = {test.p:.2g})."
        run.say(note)
    judge("literature", partly_known, ["platinum"], note=note)
