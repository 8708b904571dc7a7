"""The paper's test of a panel: one random split, tuned models, and an external cohort."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from oncorepro.audit.external import MODES
from oncorepro.audit.metrics import estimate
from oncorepro.cohort import Cohort
from oncorepro.folds import shuffle_labels
from oncorepro.methods.classification import auc, binary_metrics, f1
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.spreading import LabelSpreader, hide_labels
from oncorepro.papers.gastric_diagnosis.study import (
    TUMOUR,
    Panel,
    chose_papers_genes,
    is_papers,
    of_stomach,
)
from oncorepro.parallel import pmap

EXTERNAL = "GSE33335"


@dataclass(frozen=True, eq=False)
class Task:
    """All that one run of the protocol reads: a panel's values, and those of other cohorts."""

    X: pd.DataFrame
    y: pd.Series
    outside: Cohort | None


def metric_table(y: pd.Series, scores: pd.DataFrame) -> pd.DataFrame:
    """The metrics and confusion counts of each column of scores, over the samples that have one."""
    labels = y.loc[scores.index].to_numpy()
    rows = {}
    for name, column in zip(scores.columns, scores.to_numpy().T, strict=True):
        known = ~np.isnan(column)
        truth = labels[known]
        calls = (column[known] > 0.5).astype(int)
        extra = {"macro_f1": f1(truth, calls), "auc": auc(truth, column[known])}
        rows[name] = binary_metrics(truth, calls) | extra
    return pd.DataFrame.from_dict(rows, orient="index")


def split(y: pd.Series, share: float, seed: int) -> list[pd.Index]:
    """Training and test samples, drawn at random within each class and without regard to pairs."""
    return train_test_split(y.index, test_size=share, stratify=y, random_state=seed)


def score_sets(
    panel: Panel, tuned: ModelGrid, test: pd.Index
) -> dict[tuple[str, str], tuple[pd.Series, pd.DataFrame]]:
    """By set and cohort, the labels and each model's scores: the test set, then both modes."""
    sets = {("test set", panel.study.name): (panel.study.y[test], tuned.scores(panel.X.loc[test]))}
    for each in panel.reached:
        for mode in MODES:
            sets[mode, each.cohort.name] = each.y, tuned.scores(each.view(panel.genes, mode))
    return sets


def to_judge(panels: Sequence[Panel]) -> Panel:
    """The paper's genes if they were given, with its external cohort or else those of the stomach.

    A series in which the paper chose them is no external test. Without them, the first panel.
    """
    for panel in panels:
        if panel.name == "given" and is_papers(panel):
            stomach = [each for each in panel.reached if of_stomach([each.cohort])]
            stomach = [each for each in stomach if not chose_papers_genes(each.cohort)]
            own = [each for each in panel.reached if each.cohort.accession == EXTERNAL]
            return replace(panel, transfers=own or stomach)
    return panels[0]


def task_of(panel: Panel) -> Task:
    return Task(panel.X, panel.study.y, panel.outside())


def noise_task(panel: Panel, y: pd.Series, genes: list[str], seed: int) -> Task:
    """The task for shuffled labels `y` and the genes that they led to. No label is left true."""
    task = task_of(replace(panel, genes=genes))
    outside = task.outside
    if outside is not None:
        samples = outside.samples
        groups = shuffle_labels(samples["group"], seed, outside.patients, samples["batch"])
        outside = replace(outside, samples=samples.assign(group=groups))
    return Task(task.X, y, outside)


def trials(tasks: Sequence[Task], grid: ModelGrid, share: float, seed: int) -> list[pd.DataFrame]:
    """Each task on a split of its own: the metrics by set (tuning, test, external) and model."""
    return pmap(partial(_trial, grid, share), list(enumerate(tasks, seed)), "splits")


def _trial(grid: ModelGrid, share: float, seeded: tuple[int, Task]) -> pd.DataFrame:
    seed, task = seeded
    train, test = split(task.y, share, seed)
    tuned = clone(grid).fit(task.X.loc[train], task.y[train])
    sets = {"test": metric_table(task.y, tuned.scores(task.X.loc[test]))}
    sets["tuning"] = tuned.best_[["mcc"]]
    if task.outside is not None:
        y = TUMOUR.y(task.outside)
        scores = tuned.scores(task.outside.expression)
        low = estimate(TUMOUR, y, scores["SVM"], task.outside.patients, seed=seed).low
        sets["external"] = metric_table(y, scores).assign(svm_low=low)
    return pd.concat(sets, names=["set", "model"])


def spread(task: Task, shares: Sequence[float], repeats: int, seed: int) -> pd.DataFrame:
    """Label spreading's metrics, by set (hidden, external), share of labels hidden, and repeat."""
    hidden = {share: hide_labels(task.y, share, repeats, seed) for share in shares}
    labels = pd.concat(hidden, axis=1)
    model = LabelSpreader().fit(task.X, labels)
    sets = {"hidden": metric_table(task.y, model.scores_.where(labels.isna()))}
    if task.outside is not None:
        scores = model.scores(task.outside.expression)
        sets["external"] = metric_table(TUMOUR.y(task.outside), scores)
    return pd.concat(sets, names=["set", "share", "repeat"])
