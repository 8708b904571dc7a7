"""Cohorts of tumours and normals, merged and corrected together, and how models score on them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from oncorepro.audit.metrics import auc, binary_metrics, f1
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.methods.combat import ComBat
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid


@dataclass(frozen=True, eq=False)
class Study:
    """`merged` is uncorrected. `X` is corrected on all samples, less the genes set aside."""

    merged: Cohort
    combat: ComBat
    X: pd.DataFrame

    @property
    def y(self) -> pd.Series:
        return self.merged.labels

    @property
    def raw(self) -> pd.DataFrame:
        return self.merged.expression[self.X.columns]

    def measures(self, genes: Sequence[str]) -> bool:
        """Whether a model can be fitted here on these genes."""
        return len(genes) > 0 and set(genes) <= set(self.X.columns)

    def external(
        self, genes: list[str], cohorts: Sequence[Cohort]
    ) -> dict[tuple[str, str], tuple[pd.DataFrame, pd.Series]]:
        """These genes and the labels, by mode and name, of each cohort that measures them all."""
        views = {}
        for cohort in cohorts:
            values = cohort.log2().loc[cohort.labels.index].dropna(axis=1)
            if set(genes) <= set(values.columns):
                adapted = self.combat.adapt(values)[genes]
                views["cohort-adapted", cohort.name] = adapted, cohort.labels
                views["frozen", cohort.name] = values[genes], cohort.labels
        return views


def correct(merged: Cohort, smallest: int = 12) -> Study:
    """Run ComBat, with no covariate, on all the samples of merged cohorts that have a group."""
    merged = merged.take(merged.labels.index)
    for group in ("normal", "tumor"):
        if (count := (merged.samples["group"] == group).sum()) < smallest:
            raise InputError(f"{merged.name} needs {smallest} {group} samples, not {count}.")
    combat = ComBat(merged.samples["batch"])
    corrected = combat.fit_transform(merged.expression, merged.labels)
    return Study(merged, combat, corrected.drop(columns=combat.set_aside_))


def metric_table(y: pd.Series, scores: pd.DataFrame) -> pd.DataFrame:
    """The metrics and confusion counts of each column of scores, over the samples that have one."""
    labels, rows = y.loc[scores.index].to_numpy(), {}
    for name, column in zip(scores.columns, scores.to_numpy().T, strict=True):
        truth, score = labels[~np.isnan(column)], column[~np.isnan(column)]
        calls = (score > 0.5).astype(int)
        extra = {"macro_f1": f1(truth, calls), "auc": auc(truth, score)}
        rows[name] = binary_metrics(truth, calls) | extra
    return pd.DataFrame.from_dict(rows, orient="index")


def fold_auc(y: np.ndarray, scored: np.ndarray) -> float:
    """The mean AUC of the folds, from two columns: each sample's score, and its fold.

    Pooling would mix the scales of models that differ from fold to fold.
    """
    (score, fold), labels = np.asarray(scored).T, np.asarray(y)
    each = [auc(labels[fold == k], score[fold == k]) for k in np.unique(fold)]
    return float(np.nanmean(each)) if not np.isnan(each).all() else float("nan")


def of_stomach(cohorts: Sequence[Cohort]) -> bool:
    """Whether every title names the stomach. Another organ says nothing about the paper."""
    return all(re.search("(?i)gastric|stomach", cohort.title) for cohort in cohorts)


def candidates(study: Study, others: Sequence[Cohort]) -> pd.DataFrame:
    """The corrected genes that the genome-wide cohorts among `others` also measure."""
    measured = [cohort.expression.columns for cohort in others if cohort.genes == "all"]
    return study.X[reduce(pd.Index.intersection, measured, study.X.columns)]


def homes(panels: dict[str, list[str]], studies: Sequence[Study]) -> dict[str, Study]:
    """The first of `studies` that measures each panel. Those at home in the first come first."""
    found: dict[str, Study] = {}
    for study in studies:
        found |= {
            n: study for n, genes in panels.items() if n not in found and study.measures(genes)
        }
    return found


def split(y: pd.Series, share: float, seed: int) -> list[pd.Index]:
    """Training and test samples, drawn at random within each class and without regard to pairs."""
    return train_test_split(y.index, test_size=share, stratify=y, random_state=seed)


def resplit(
    tuned: ModelGrid,
    X: pd.DataFrame,
    y: pd.Series,
    share: float,
    outside: Sequence[tuple[pd.DataFrame, pd.Series]],
    seed: int,
) -> list[pd.DataFrame]:
    """The metrics of another split: on its test set, then on `outside` together, if there are any.

    The SVM is tuned afresh. The other models are refitted with their settings in `tuned`.
    """
    train, test = split(y, share, seed)
    seen = X.loc[train], y.loc[train]
    grid = clone(tuned).set_params(models=["SVM"]).fit(*seen)
    grid.models_ |= {n: clone(model).fit(*seen) for n, model in tuned.models_.items() if n != "SVM"}
    tables = [metric_table(y, grid.scores(X.loc[test]))]
    if outside:
        new, labels = (pd.concat(part, ignore_index=True) for part in zip(*outside, strict=True))
        tables.append(metric_table(labels, grid.scores(new)))
    return tables
