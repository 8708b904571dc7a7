"""What each step that stands before the split adds to an AUC, with the model held fixed."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from oncorepro.audit.metrics import auc
from oncorepro.audit.resampling import Fold, patient_folds
from oncorepro.methods.classifiers import classifier
from oncorepro.methods.combat import ComBat
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel
from oncorepro.papers.gastric_diagnosis.protocol import Study, correct
from oncorepro.parallel import pmap

NONE, BATCH, GENES = "No leak", "ComBat before the split", "Genes chosen before the split"
PAIRS, ALL = "Pairs parted", "All three"
OUTCOME = "ComBat before the split, given the labels"


def _svm() -> Pipeline:
    return classifier("SVM", class_weight="balanced")


def _held_out_auc(X: pd.DataFrame, y: pd.Series, fold: Fold) -> float:
    train, test = fold
    return auc(
        y.iloc[test], _svm().fit(X.iloc[train], y.iloc[train]).decision_function(X.iloc[test])
    )


def leak_ladder(
    study: Study, selector: HubPanel, labelings: Sequence[pd.Series], folds: int, seed: int = 0
) -> pd.DataFrame:
    """The mean AUC over folds of each protocol (rows), for each set of labels (columns)."""
    everyone = clone(selector).fit(study.X, study.y)
    early = [everyone.choose(study.X, y, everyone.hubs(y)) for y in labelings]
    splits = [
        (patients is None, fold)
        for patients in (study.merged.patients, None)
        for fold in patient_folds(study.y, patients, folds, seed)
    ]
    tables = pmap(partial(_protocols, study, selector, labelings, early), splits, "leaks")
    return pd.concat(tables).groupby(level=0).mean().loc[[NONE, BATCH, GENES, PAIRS, ALL, OUTCOME]]


def _protocols(
    study: Study,
    selector: HubPanel,
    labelings: Sequence[pd.Series],
    early: list[list[str]],
    split: tuple[bool, Fold],
) -> pd.DataFrame:
    """The AUCs in one fold. `early` has the panel that all samples give, for each set of labels."""
    (parted, fold), raw, batches = split, study.raw, study.combat.batches
    train = fold[0]
    inside = ComBat(batches).fit(raw.iloc[train]).transform(raw)
    selector = clone(selector).fit(inside.iloc[train], study.y.iloc[train])

    def aucs(y: pd.Series, chosen_early: list[str]) -> dict[str, float]:
        hubs = selector.hubs(y)

        def late(X: pd.DataFrame) -> pd.DataFrame:
            return X[selector.choose(X.iloc[train], y.iloc[train], hubs)]

        if parted:
            views = {PAIRS: late(inside), ALL: study.X[chosen_early]}
        else:
            told = late(ComBat(batches, keep_outcome=True).fit_transform(raw, y))
            views = {NONE: late(inside), BATCH: late(study.X), GENES: inside[chosen_early]}
            views[OUTCOME] = told
        return {name: _held_out_auc(X, y, fold) for name, X in views.items()}

    return pd.DataFrame(map(aucs, labelings, early)).T


def pair_leak(study: Study, genes: list[str], folds: int, seeds: range) -> pd.DataFrame:
    """For a fixed panel: the mean AUC with pairs kept and parted (rows), by seed (columns)."""

    def mean_auc(patients: pd.Series | None, seed: int) -> float:
        parts = patient_folds(study.y, patients, folds, seed)
        return pd.Series([_held_out_auc(study.X[genes], study.y, fold) for fold in parts]).mean()

    splits = {"Pairs kept together": study.merged.patients, PAIRS: None}
    return pd.DataFrame({n: pmap(partial(mean_auc, p), seeds, n) for n, p in splits.items()}).T


def leave_cohorts_out(study: Study, genes: HubPanel | list[str]) -> pd.DataFrame:
    """Each cohort's scores, in both modes, from a pipeline that was fitted on the others."""
    merged = study.merged

    def without(name: str) -> pd.DataFrame:
        out = merged.samples["cohort"] == name
        rest = correct(merged.take(~out), smallest=2)
        X = rest.X[study.X.columns]
        panel = genes if isinstance(genes, list) else clone(genes).fit(X, rest.y).genes_
        model = _svm().fit(X[panel], rest.y)
        views = rest.external(panel, [merged.take(out)])
        scores = {mode: model.decision_function(new) for (mode, _), (new, _) in views.items()}
        return pd.DataFrame(scores, out.index[out]).assign(cohort=name)

    return pd.concat(pmap(without, merged.samples["cohort"].unique(), "cohorts"))
