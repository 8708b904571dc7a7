"""Several ways of choosing genes, scored by one model on the same folds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import out_of_fold, stack_folds
from oncorepro.errors import InputError
from oncorepro.folds import Fold, over_folds
from oncorepro.papers.lessons.task import DEATH, STAGE, Task

# A method gives the genes that it would keep, best first, and the ranking of its first step.
Methods = Mapping[str, Callable[[Task], tuple[Iterable[str], Iterable[str]]]]


class Choice(NamedTuple):
    """A method's panel of the common size, and the genes that it would keep by itself."""

    panel: list[str]
    own: list[str]


def choose(methods: Methods, task: Task, size: int) -> dict[str, Choice]:
    """What each method chooses. A list of under `size` genes is filled up from its ranking."""
    if task.X.shape[1] < size:
        raise InputError(f"`size` is {size}, but only {task.X.shape[1]} genes are expressed.")
    choices = {}
    for name, method in methods.items():
        own, ranking = method(task)
        choices[name] = Choice(list(dict.fromkeys([*own, *ranking]))[:size], list(own))
    return choices


def choose_in_folds(
    methods: Methods, task: Task, size: int, folds: list[Fold]
) -> dict[str, list[Choice]]:
    """What each method chooses from each fold's training patients."""

    def work(_: pd.Series, outcomes: pd.DataFrame, __: pd.Series) -> dict[str, Choice]:
        return choose(methods, task.given(outcomes), size)

    found = over_folds(work, task.y.index.to_series(), task.outcomes, folds)
    return {name: [fold[name] for fold in found] for name in methods}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Scores any genes, and the `STAGE`, by one model on one set of folds."""

    task: Task
    folds: list[Fold]
    bootstraps: int = 1000
    seed: int = 0

    def score(self, panels: Sequence[list[str]]) -> HeldOut:
        """Each fold by its own panel. An unknown stage counts as the training patients' median."""
        model = make_pipeline(SimpleImputer(strategy="median"), logistic())
        genes = dict.fromkeys(gene for panel in panels for gene in panel if gene != STAGE)
        X = self.task.log2(genes).join(self.task.stage()).assign(constant=0.0)
        y = self.task.y
        parts = []
        for panel, fold in zip(panels, self.folds, strict=True):
            columns = panel or ["constant"]  # A lasso may keep no gene.
            parts.append(out_of_fold(model, X[columns], y, [fold], DEATH).table[["score"]])
        table = stack_folds(y, self.folds, parts)
        found = HeldOut(DEATH, y, table, self.folds, self.task.cohort.patients)
        return replace(found, bootstraps=self.bootstraps, seed=self.seed)

    def fixed(self, panel: list[str]) -> HeldOut:
        """Every fold by the same panel."""
        return self.score([panel] * len(self.folds))


def together(each: Sequence[HeldOut]) -> HeldOut:
    """Several methods as repeats of one, whose interval is nearly as wide as a single one's."""
    first = each[0]
    folds = list(first.folds) * len(each)
    parts = [part for one in each for _, part in one.table[["score", "fold"]].groupby("fold")]
    return replace(first, table=stack_folds(first.y, folds, parts), folds=folds)
