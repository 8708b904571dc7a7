"""Several methods on the same folds: chosen inside them, and chosen before them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import shuffles
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import out_of_fold, stack_folds
from oncorepro.folds import Fold, over_folds, patient_folds
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.papers.lessons.steps import HubsAndFisher, Method
from oncorepro.papers.lessons.task import DEATH, Task
from oncorepro.parallel import pmap

Methods = Mapping[str, Method]


def fit_all(methods: Methods, X: pd.DataFrame, known: pd.DataFrame) -> dict[str, Method]:
    """Each method fitted afresh, without the genes that are zero in most of these samples."""
    expressed = ZeroFilter().fit_transform(X)
    return {name: clone(method).fit(expressed, known) for name, method in methods.items()}


class Choice(NamedTuple):
    """A method's panel of the common size, and the genes that it would keep by itself."""

    panel: list[str]
    own: list[str]


def choose_in_folds(methods: Methods, task: Task, folds: list[Fold]) -> dict[str, list[Choice]]:
    """What each method chooses from each fold's training patients, and their normals."""

    def choose(X: pd.DataFrame, known: pd.DataFrame, _: pd.DataFrame) -> dict[str, Choice]:
        fitted = fit_all(methods, X, known)
        return {name: Choice(step.genes_, step.own_) for name, step in fitted.items()}

    found = over_folds(choose, task.cohort.expression, task.known, task.with_normals(folds))
    return {name: [fold[name] for fold in found] for name in methods}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Scores any genes, with or without the stage, by one model on one set of folds."""

    task: Task
    folds: list[Fold]
    bootstraps: int = 1000
    seed: int = 0

    def score(self, panels: Sequence[list[str]], stage: bool = False) -> HeldOut:
        """Each fold by its own panel. An unknown stage counts as the training patients' median."""
        model = make_pipeline(SimpleImputer(strategy="median"), logistic()) if stage else logistic()
        y = self.task.y
        tables = [self.task.X[genes] for genes in panels]
        if stage:
            tables = [X.join(self.task.stage) for X in tables]

        def predict(part: tuple[pd.DataFrame, Fold]) -> pd.DataFrame:
            X, fold = part
            X = X if X.shape[1] else X.assign(constant=0.0)  # A lasso may keep no gene.
            return out_of_fold(model, X, y, [fold], DEATH).table[["score"]]

        return self._held_out(self.folds, pmap(predict, zip(tables, self.folds, strict=True)))

    def stage_alone(self) -> HeldOut:
        """The stage and no gene."""
        return self.score([[] for _ in self.folds], stage=True)

    def mean(self, each: Sequence[HeldOut]) -> HeldOut:
        """Several methods as repeats of one, whose interval is nearly as wide as a single one's."""
        parts = [part for one in each for _, part in one.table[["score", "fold"]].groupby("fold")]
        return self._held_out(self.folds * len(each), parts)

    def _held_out(self, folds: list[Fold], predictions: Sequence[Any]) -> HeldOut:
        y = self.task.y
        table = stack_folds(y, folds, predictions)
        settings: dict[str, Any] = {"bootstraps": self.bootstraps, "seed": self.seed}
        return HeldOut(DEATH, y, table, folds, self.task.cohort.patients, **settings)


def leak_on_noise(fitted: Methods, task: Task, folds: int, n: int, seed: int) -> pd.DataFrame:
    """The AUC by shuffle and method, when the genes are chosen before the folds are dealt.

    Follow-up and class move together. WGCNA's modules do not follow them, so those of the `fitted`
    step are kept, and each shuffle chooses its own two.
    """
    methods = {name: clone(step) for name, step in fitted.items()}
    for name, step in fitted.items():
        if isinstance(step, HubsAndFisher):
            methods[name].set_params(network=FrozenEstimator(step.network_))
    cohort = task.cohort
    tumours = task.X

    def leaky(outcomes: pd.DataFrame) -> dict[str, float]:
        y = outcomes["died"]
        dealt = patient_folds(y, cohort.patients, folds, seed)
        known = outcomes.reindex(cohort.samples.index)
        aucs = {}
        for name, step in fit_all(methods, cohort.expression, known).items():
            found = out_of_fold(logistic(), tumours[step.genes_], y, dealt, DEATH)
            aucs[name] = DEATH.value(y, found.table)
        return aucs

    noise = shuffles(task.outcomes, n, seed, cohort.patients, cohort.samples.get("batch"))
    return pd.DataFrame(pmap(leaky, noise, "shuffles"))


def overlap(choices: Sequence[Choice]) -> float:
    """The share of genes that two panels have in common, on average over the pairs."""
    pairs = combinations([set(choice.panel) for choice in choices], 2)
    return float(np.mean([len(a & b) / max(len(a), len(b)) for a, b in pairs]))
