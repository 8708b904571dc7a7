"""Judge the paper's claims by the trials."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.methods.edges import KINDS, EdgeFeatures, genes_of
from oncorepro.papers.lung_staging.elimination import elimination_curve
from oncorepro.papers.lung_staging.protocol import SUPPLIED, Trial, Trials, spread
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.study import Study
from oncorepro.parallel import pmap
from oncorepro.report.claims import ALPHA, FIGURE_MARGIN, WHOLE
from oncorepro.run.notebook import Run

RIVALS = ("ReliefF", "WGCNA")


def gain(trial: Trial, others: Sequence[str]) -> pd.Series:
    """By each average, the share of the best other's shortfall from 1 that combining makes up."""
    best = pd.DataFrame(trial.scores).reindex(columns=others).max(axis=1)
    return (trial.scores["combination"] - best) / np.maximum(1 - best, 1e-9)


def beyond_noise(trials: Trials, others: Sequence[str], trial: Trial) -> bool:
    """Whether, by some average, the combination leads, and by more than 95% of shuffles do."""
    noise = pd.DataFrame([gain(each, others) for each in trials.shuffled if each is not trial])
    bar = noise.quantile(1 - ALPHA, interpolation="higher").clip(lower=0)
    return bool((gain(trial, others) > bar).any())


def best_f1(trial: Trial) -> float:
    """The F1 of the combination, or of the paper's own if given, by the kindest average."""
    return trial.scores.get(SUPPLIED, trial.scores["combination"]).max()


def _plateau(labels: pd.Series, trial: Trial) -> bool:
    search = trial.search
    edges = EdgeFeatures().fit(trial.genes, labels)
    given = (trial.genes, search.stages_, search.folds_, search.random_state)
    curve = elimination_curve(edges, *given, kinds=["gene"])["gene"]
    return curve.max() - curve.loc[:20].max() <= FIGURE_MARGIN


def _peaks(trial: Trial) -> bool:
    path = trial.search.path_["macro"]
    return path.iloc[0] < path.max() > path.iloc[-1]


def _footing(run: Run, study: Study, supplied: bool = False) -> dict[str, Any]:
    """How a claim that rests on the list of candidate genes stands to the paper's data."""
    if supplied or study.panel_genes:
        return {"supplied": True}
    if study.X.shape[1] >= WHOLE * run.published("transcripts"):
        return {}
    measured = f"{study.X.shape[1]:,} genes against its {run.published('transcripts'):,}"
    return {"departure": f"Our candidates come from a part of what the paper measured: {measured}."}


def judge_scores(run: Run, study: Study, trials: Trials) -> None:
    """The claims about F1 and the search, each by the median of the splits and beside noise."""

    def claim(name: str, see: Callable[[Trial], Any], note: str = "", own: bool = False) -> None:
        true, noise = ([see(trial) for trial in each] for each in trials)
        run.claim(name, splits=true, shuffled=noise, note=note, **_footing(run, study, own))

    scored = trials.true[0].scores
    kindest = "By the highest of the three averages."
    claim("f1-combined", best_f1, kindest, own=SUPPLIED in scored)
    claim("f1-single-kinds", _span, kindest)
    for rival in RIVALS:
        name = f"f1-{rival.lower()}"
        if rival in scored:
            claim(name, partial(_score, rival), kindest)
        else:
            run.untestable(name, "The tumours hold no co-expression module.")

    for plain, tested, others in (
        ("combination-wins", "significantly-wins", KINDS),
        ("beats-comparisons", "significantly-beats", RIVALS),
    ):
        true, noise = (_lead(each, others) for each in trials)
        note = f"It leads by {true:.3f} in macro F1, and by {noise:.3f} on shuffled stages."
        claim(plain, partial(_leads, others), note)
        claim(tested, partial(beyond_noise, trials, others), note)

    claim("peak", _peaks)
    claim("features", lambda trial: len(trial.search.features_))
    claim("features-by-kind", lambda trial: {kind: trial.search.best_[kind] for kind in KINDS})
    claim("signature-genes", lambda trial: len(genes_of(trial.search.features_)))
    claim("rheb", lambda trial: list({"RHEB"}.intersection(genes_of(trial.search.features_))))
    flat = pmap(partial(_plateau, study.labels), [trials.true[0], *trials.shuffled], "plateau")
    run.claim("plateau", flat[0], shuffled=flat[1:], **_footing(run, study))


def _span(trial: Trial) -> list[float]:
    singles = [trial.scores[kind].max() for kind in KINDS]
    return [min(singles), max(singles)]


def _score(name: str, trial: Trial) -> float | None:
    return trial.scores[name].max() if name in trial.scores else None


def _leads(others: Sequence[str], trial: Trial) -> bool:
    return bool((gain(trial, others) > 0).any())


def _lead(trials: Sequence[Trial], others: Sequence[str]) -> float:
    macro = spread(trials).xs("macro", axis=1, level=1)
    return (macro["combination"] - macro.reindex(columns=others).max(axis=1)).median()


def judge_counts(run: Run, study: Study, screen: StageGenes) -> None:
    """The claims about the numbers of samples and genes."""
    sizes = study.labels.value_counts()
    run.claim("samples", sizes.reindex(run.published("samples"), fill_value=0))
    run.claim("transcripts", study.X.shape[1])
    run.claim("genes-kept", len(screen.passed_))
    run.claim("genes-by-stage", screen.passed_.sum())
    run.claim("genes-shared", screen.passed_.all(axis=1).sum())
