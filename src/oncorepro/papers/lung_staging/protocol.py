"""The whole pipeline: on many splits, on shuffled stages, and inside the folds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from oncorepro.audit.controls import shuffles
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import Fold, over_folds
from oncorepro.methods.edges import KINDS, NORMAL, EdgeFeatures, genes_of
from oncorepro.papers.lung_staging.combination import Combination
from oncorepro.papers.lung_staging.study import STAGE, Study
from oncorepro.parallel import pmap
from oncorepro.run.notebook import Run

SERIES = {"all four kinds": KINDS, "genes alone": ("gene",)}
SUPPLIED = "supplied features"


class Trial(NamedTuple):
    """One run of the protocol: its candidate genes, its search, and the F1 of each feature set."""

    genes: pd.DataFrame
    search: Combination
    scores: dict[str, pd.Series]


class Trials(NamedTuple):
    """The protocol on each split of the true stages, and on each shuffle of them."""

    true: list[Trial]
    shuffled: list[Trial]


def repeat(run: Run, method: Pipeline, study: Study) -> Trials:
    """The protocol as we read it, with every choice made on all samples, run many times."""
    method = clone(method).set_params(stagegenes__given=study.panel_genes)
    given = (study.X, study.labels, study.panel_features, study.cohort.samples.get("batch"))
    return run.shared(_repeat, method, *given, run.effort.splits, run.effort.shuffles())


def _repeat(
    method: Pipeline,
    X: pd.DataFrame,
    labels: pd.Series,
    supplied: pd.MultiIndex,
    batches: pd.Series | None,
    n_splits: int,
    n_shuffles: int,
) -> Trials:
    seed = method[-1].random_state
    stages = labels[labels != NORMAL]
    extra = {}
    if len(supplied):
        genes = clone(method[0]).set_params(given=genes_of(supplied)).fit_transform(X, labels)
        extra[SUPPLIED] = EdgeFeatures().fit(genes, labels).transform(genes, supplied)

    def select(y: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
        y = y.reindex(labels.index, fill_value=NORMAL)
        genes = clone(method[0]).fit_transform(X, y)
        return genes, clone(method[1]).fit_transform(genes, y), y

    search = method[-1]

    def trial(genes: pd.DataFrame, features: pd.DataFrame, y: pd.Series, seed: int) -> Trial:
        found = clone(search).set_params(random_state=seed).fit(features, y)
        sets = {kind: features[kind] for kind in KINDS} | {"combination": features[found.features_]}
        return Trial(genes, found, {name: found.f1(each) for name, each in (sets | extra).items()})

    chosen = select(stages)
    true = pmap(lambda k: trial(*chosen, seed + k), range(n_splits), "splits")
    mixed = shuffles(stages, n_shuffles, seed, search.patients, batches)
    return Trials(true, pmap(lambda y: trial(*select(y), seed), mixed, "shuffles"))


def spread(trials: Sequence[Trial]) -> pd.DataFrame:
    """F1 with a row for each trial, and a column for each set of features and average."""
    return pd.DataFrame([pd.concat(trial.scores) for trial in trials])


def searches(search: Combination, features: pd.DataFrame, y: pd.Series) -> dict[str, Combination]:
    """The search fitted on all four kinds of feature, and on genes alone."""
    return {
        n: clone(search).set_params(kinds=kinds).fit(features, y) for n, kinds in SERIES.items()
    }


def inside_folds(
    method: Pipeline, study: Study, folds: Sequence[Fold], **cv: Any
) -> dict[str, HeldOut]:
    """Every step refitted in each of the `folds` of `study.labels`, for both `SERIES`.

    Normals are dealt with their patients and train with them, but only tumours are scored.
    """

    def work(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> dict[str, Any]:
        steps = clone(method[:-1])
        fitted = searches(method[-1], steps.fit_transform(X, y), y)
        features = steps.transform(new)
        return {name: (STAGE.predict(each, features), each) for name, each in fitted.items()}

    results = over_folds(work, study.X, study.labels, folds)
    found = {}
    for name in SERIES:
        calls, models = zip(*(result[name] for result in results), strict=True)
        table = stack_folds(study.labels, folds, calls)
        tumours = table[table["y"] != NORMAL]
        found[name] = HeldOut(
            STAGE, study.stages, tumours, folds, study.cohort.patients, models, **cv
        )
    return found
