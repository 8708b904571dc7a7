"""One task for several ways of choosing genes: death before a horizon, on the same patients."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from oncorepro.audit.panel import panel_scores
from oncorepro.audit.resampling import Fold, shuffle_labels
from oncorepro.cohort import Cohort, log2
from oncorepro.errors import InputError
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.papers.gastric_prognosis.stratification import Ends

SMALLEST_CLASS = 24  # Half of the patients must still fill the methods' own inner folds.


@dataclass(frozen=True, eq=False)
class Task:
    """All that a method may see. `y` is 1 for a tumour whose patient died before `months`."""

    cohort: Cohort
    y: pd.Series
    months: float

    @classmethod
    def of(cls, cohort: Cohort, months: float) -> Self:
        """The normals, and one tumour for each patient whose status at `months` is known."""
        y = Ends("poorest", months, months).labels(cohort.with_survival().samples)
        if min(y.sum(), (1 - y).sum()) < SMALLEST_CLASS:
            raise InputError(
                f"The comparison needs {SMALLEST_CLASS} deaths before {months:g} months and as "
                f"many survivors; {cohort.name} has {y.sum()} and {(1 - y).sum()}. Change `months`."
            )
        kept = cohort.take(
            (cohort.samples["group"] == "normal") | cohort.samples.index.isin(y.index)
        )
        return cls(replace(kept, expression=kept.expression.dropna(axis=1)), y, months)

    def without(self, rows: np.ndarray) -> Self:
        """The task without the patients at these positions of `y`, and without their normals."""
        patients, gone = self.cohort.patients, self.y.index[rows]
        kept = self.cohort.take(~patients.isin(patients[gone]))
        return replace(self, cohort=kept, y=self.y.drop(gone))

    def shuffled(self, seed: int) -> Self:
        """The task with follow-up, and so class, traded between patients of a batch."""
        samples, columns = self.cohort.samples.copy(), ["os_months", "os_event"]
        donors = shuffle_labels(self.y.index.to_series(), seed, None, samples.get("batch"))
        samples.loc[self.y.index, columns] = samples.loc[donors, columns].to_numpy()
        y = self.y[donors].set_axis(self.y.index)
        return replace(self, cohort=replace(self.cohort, samples=samples), y=y)

    @cached_property
    def raw(self) -> pd.DataFrame:
        """Tumours and normals as given, without the genes that are zero in most of them."""
        return ZeroFilter().fit_transform(self.cohort.expression)

    @cached_property
    def X(self) -> pd.DataFrame:
        """The tumours of `y` on the log2 scale."""
        return log2(self.raw.loc[self.y.index], self.cohort.scale)


class Choice(NamedTuple):
    """A method's own genes, best first; its panel of the common size; and its CPU seconds."""

    own: list[str]
    panel: list[str]
    seconds: float


Method = Callable[[Task], tuple[Iterable[str], Iterable[str]]]


def choose(methods: Mapping[str, Method], size: int, task: Task) -> dict[str, Choice]:
    """Run each method, which gives its own genes and a ranking to fill a short panel from."""
    if task.X.shape[1] < size:
        raise InputError(f"`size` is {size}, but only {task.X.shape[1]} genes are expressed.")
    choices = {}
    for name, method in methods.items():
        start = time.process_time()
        own, reserve = map(list, method(task))
        panel = list(dict.fromkeys(own + reserve))[:size]
        choices[name] = Choice(own, panel, time.process_time() - start)
    return choices


def held_out(
    X: pd.DataFrame, y: pd.Series, folds: list[Fold], panels: Iterable[list[str]]
) -> pd.Series:
    """Each patient's log odds from the genes of their fold. With no gene it is the prior odds."""
    scores = pd.Series(np.nan, y.index)
    for (train, test), genes in zip(folds, panels, strict=True):
        values = X[genes] if genes else pd.DataFrame({"constant": 0.0}, X.index)
        scores.iloc[test] = panel_scores(values, y, [(train, test)]).iloc[test]
    return scores


def overlap(panels: Sequence[list[str]]) -> float:
    """The share of genes that two panels have in common, on average over the pairs."""
    pairs = combinations(map(set, panels), 2)
    return float(np.mean([len(a & b) / max(len(a), len(b)) for a, b in pairs]))
