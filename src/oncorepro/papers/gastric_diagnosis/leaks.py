"""What each step that stands before the split adds to an AUC, with the model held fixed."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import Fold, over_folds, patient_folds, repeated_folds
from oncorepro.methods.combat import ComBat
from oncorepro.papers.gastric_diagnosis.grid import plain_svm
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel, hub_sets
from oncorepro.papers.gastric_diagnosis.study import TUMOUR, Panel, Study
from oncorepro.parallel import pmap

NONE = "No leak"
BATCH = "ComBat before the split"
GENES = "Genes chosen before the split"
PAIRS = "Pairs parted"
ALL = "All three"
OUTCOME = "ComBat before the split, given the labels"

# The held-out scores of one fold, by protocol and set of labels.
Scores = dict[tuple[str, int], np.ndarray]
Hubs = list[set[str]]


def leak_ladder(
    study: Study, selector: HubPanel, shuffles: int, folds: int, seed: int = 0
) -> pd.DataFrame:
    """The AUC of each protocol (rows): on the true labels in column 0, then on each shuffle."""
    labelings = pd.concat([study.y, study.shuffles(shuffles, seed)], axis=1, ignore_index=True)
    everyone = clone(selector).fit(study.X, study.y)
    early = everyone.choose(study.X, labelings, hub_sets(everyone.network_, study.X, labelings))
    kept = patient_folds(study.y, study.cohort.patients, folds, seed)
    parted = patient_folds(study.y, None, folds, seed)

    work = partial(_one_fold, study.X, selector, study.batches, early)
    scores, hubs = zip(*over_folds(partial(work, False), study.raw, labelings, kept), strict=True)
    apart = over_folds(partial(work, True), study.raw, labelings, parted)
    told = partial(_told, study.raw, selector, study.batches, labelings, kept, hubs)
    areas = _areas(labelings, kept, scores) | _areas(labelings, parted, [s for s, _ in apart])
    for each in pmap(told, labelings.columns, "leaks"):
        areas |= each
    return pd.Series(areas).unstack().loc[[NONE, BATCH, GENES, PAIRS, ALL, OUTCOME]]


def _one_fold(
    corrected: pd.DataFrame,
    selector: HubPanel,
    batches: pd.Series,
    early: list[list[str]],
    parted: bool,
    raw: pd.DataFrame,
    labelings: pd.DataFrame,
    new: pd.DataFrame,
) -> tuple[Scores, Hubs]:
    """`corrected` and `early` are what all samples gave: the values, and each labeling's panel."""
    combat = ComBat(batches).fit(raw)
    X = combat.transform(raw)
    hubs = hub_sets(clone(selector).fit(X, labelings[0]).network_, X, labelings)
    late = selector.choose(X, labelings, hubs)
    inside = X, labelings, combat.transform(new)
    before = corrected.loc[raw.index], labelings, corrected.loc[new.index]
    if parted:
        return _score(PAIRS, late, *inside) | _score(ALL, early, *before), hubs
    scores = _score(NONE, late, *inside) | _score(GENES, early, *inside)
    return scores | _choose_and_score(BATCH, selector, hubs, *before), hubs


def _told(
    raw: pd.DataFrame,
    selector: HubPanel,
    batches: pd.Series,
    labelings: pd.DataFrame,
    folds: list[Fold],
    hubs: Sequence[Hubs],
    k: int,
) -> dict[tuple[str, int], float]:
    """The AUC for the k-th labels, after a ComBat that saw them all. Each fold keeps its hubs."""
    X = ComBat(batches, keep_outcome=True).fit_transform(raw, labelings[k])
    scores = []
    for fold, own in zip(folds, hubs, strict=True):
        work = partial(_choose_and_score, OUTCOME, selector, [own[k]])
        scores += over_folds(work, X, labelings[[k]], [fold])
    return _areas(labelings, folds, scores)


def _choose_and_score(
    name: str, selector: HubPanel, hubs: Hubs, X: pd.DataFrame, y: pd.DataFrame, new: pd.DataFrame
) -> Scores:
    return _score(name, selector.choose(X, y, hubs), X, y, new)


def _score(
    name: str, panels: list[list[str]], X: pd.DataFrame, labelings: pd.DataFrame, new: pd.DataFrame
) -> Scores:
    scores = {}
    for genes, (k, y) in zip(panels, labelings.items(), strict=True):
        model = plain_svm().fit(X[genes].to_numpy(), y.to_numpy())
        scores[name, k] = model.decision_function(new[genes].to_numpy())
    return scores


def _areas(
    labelings: pd.DataFrame, folds: list[Fold], scores: Sequence[Scores]
) -> dict[tuple[str, int], float]:
    areas = {}
    for name, k in scores[0]:
        table = stack_folds(labelings[k], folds, [{"score": fold[name, k]} for fold in scores])
        areas[name, k] = TUMOUR.value(labelings[k], table)
    return areas


def pair_leak(panel: Panel, folds: int, repeats: int, seed: int) -> pd.DataFrame:
    """For a fixed panel: the AUC with pairs kept and parted (rows), in each repeat (columns)."""
    cohort = panel.study.cohort
    rows = {}
    for name, patients in {"Pairs kept together": cohort.patients, PAIRS: None}.items():
        parts = repeated_folds(panel.study.y, patients, folds, repeats, seed)
        rows[name] = cross_validate(plain_svm(), cohort, TUMOUR, panel.X, folds=parts).values
    return pd.DataFrame(rows).T
