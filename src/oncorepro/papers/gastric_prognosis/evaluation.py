"""pCox and bCox on patients whom they have not seen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.audit.external import Transfer
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate, estimate
from oncorepro.audit.resampling import stack_folds
from oncorepro.cohort import Cohort
from oncorepro.folds import over_folds, repeated_folds
from oncorepro.methods.concordance import concordance
from oncorepro.methods.outcome import followed_before, outcome
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.gastric_prognosis.protocol import Design
from oncorepro.papers.gastric_prognosis.stratification import Ends
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox, ratios
from oncorepro.run.notebook import Run


@dataclass(frozen=True, kw_only=True)
class EndsAuc(TimeToEvent):
    """Survival, judged by the AUC of one end against the other. A model still learns from all.

    With no gap between the ends every patient counts, and deaths are weighted for censoring.
    """

    ends: Ends
    metric = "AUC"

    def size(self, y: pd.DataFrame, patients: pd.Series | None = None) -> int:
        short = self.ends.labels(y)
        return int(min(short.sum(), (1 - short).sum()))

    def resampled(
        self, y: pd.DataFrame, predictions: pd.DataFrame, counts: np.ndarray | None = None
    ) -> np.ndarray:
        labels = self.ends.labels(y).reindex(y.index).to_numpy()
        short = labels == 1
        weight = 1.0 * short
        if self.ends.short == self.ends.long:
            weight /= followed_before(*outcome(y))
        counts = np.ones((1, len(y))) if counts is None else counts
        folds = predictions["fold"].to_numpy() if "fold" in predictions else None
        score = predictions["score"].to_numpy(dtype=float)
        return concordance(1.0 - short, short, weight, score, counts * ~np.isnan(labels), folds)


def refit_in_folds(run: Run, design: Design, method: Callable[..., RelativeCox]) -> HeldOut:
    """Run `method(design, X, y)` in each fold of the training cohort, and score the rest.

    If most patients have a stage, only those take part, so that all rows compare, and the table
    also has their scores `with stage`. The result's `models` are each fold's genes.
    """
    stage = design.stages[design.train]
    y = design.y[design.train].loc[stage.index] if design.staged else design.y[design.train]

    def work(X: pd.DataFrame, y: pd.DataFrame, new: pd.DataFrame) -> tuple[Any, list[str]]:
        model = method(design, X, y).fit(X, y)
        terms = model.terms(new)
        columns = {"score": model.cox_.predict(terms)}
        columns["chance"] = model.cox_.predict_death(terms, design.ends.months)
        if design.staged:
            combined = replace(model, staging="stage").fit(X, y, stage)
            columns["with stage"] = np.log(combined.predict(new, stage).to_numpy())
        return columns, model.genes

    folds = repeated_folds(y, None, run.effort.folds(), run.effort.rounds, run.cv["seed"])
    X = design.values[design.train].loc[y.index]
    predictions, genes = zip(*over_folds(work, X, y, folds), strict=True)
    table = stack_folds(y, folds, predictions)
    return HeldOut(EndsAuc(ends=design.ends), y, table, folds, None, genes, design.name, **run.cv)


def rescored(held_out: HeldOut, scores: pd.Series) -> HeldOut:
    """The same patients and folds, with other scores."""
    return replace(held_out, table=held_out.table.assign(score=scores))


def with_stage(held_out: HeldOut) -> HeldOut | None:
    """The genes together with stage, if `refit_in_folds` had it."""
    scores = held_out.table.get("with stage")
    return None if scores is None else rescored(held_out, scores)


def stage_alone(run: Run, design: Design, name: str, judge: Any = None) -> Estimate:
    """The AUC at the two ends of stage, as 1 to 4. Nothing is fitted."""
    stage = design.stages[name]
    judge = judge or EndsAuc(ends=design.ends)
    y = design.y[name].loc[stage.index]
    return estimate(judge, y, stage, None, run.cv["bootstraps"], run.cv["seed"])


def normalised(design: Design, model: RelativeCox, name: str) -> Cohort:
    """The patients that the model can score, with every gene as a ratio to its references."""
    X = design.values[name].loc[model.terms(design.values[name]).index]
    others = X.columns.difference(model.references, sort=False).union(model.genes, sort=False)
    cohort = design.cohorts[name].take(X.index)
    return replace(cohort, expression=ratios(X, others, model.references), scale="log2")


def transfers(design: Design, model: RelativeCox) -> dict[str, Transfer]:
    """The way to each external cohort that has the model's genes, and patients at both ends."""
    training = normalised(design, model, design.train)
    found = {}
    for name in design.comparable:
        if model.genes and design.role(name) == "external" and not design.obstacle(model, name):
            cohort = normalised(design, model, name)
            found[name] = Transfer(training, cohort, EndsAuc(ends=design.ends))
    return found
