"""The search's short linear formula, as a log hazard or log odds that others can compute."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.audit.batches import Batches
from oncorepro.audit.held_out import HeldOut
from oncorepro.cohort import Cohort
from oncorepro.methods.elastic_net import elastic_net
from oncorepro.methods.losses import intercept
from oncorepro.outcomes import Classes, Outcome
from oncorepro.report.models import Model, save_model
from oncorepro.signatures.build.library import loss_of
from oncorepro.signatures.build.search import SignatureSearch, contrasts


@dataclass(frozen=True, eq=False)
class Formula:
    """`intercept + sum(coefficient * log2 value)`, fitted on the samples of `training`.

    `outcome` is a time to an event, or one class against the other or the rest. `per_sd` has the
    coefficients for one standard deviation of each gene, by which they can be compared.
    """

    name: str
    outcome: Outcome
    training: Cohort
    intercept: float
    coefficients: pd.Series
    per_sd: pd.Series

    def __str__(self) -> str:
        terms = [f"{self.intercept:.4g}"]
        for gene, coefficient in self.coefficients.items():
            terms.append(f"{'+' if coefficient > 0 else '−'} {abs(coefficient):.4g} × {gene}")
        if isinstance(self.outcome, Classes):
            return f"log odds of {self.outcome.names[1]} = {' '.join(terms)}"
        return f"log relative hazard = {' '.join(terms)}"

    def __repr__(self) -> str:
        return str(self)

    def __call__(self, X: pd.DataFrame) -> pd.Series:
        """The score of each sample of a table of log2 values."""
        return self.intercept + X[self.coefficients.index] @ self.coefficients

    def save(self, path: str | Path) -> Model:
        """Write the formula as a model for `oncorepro predict` and `load_model`."""
        if isinstance(self.outcome, Classes):
            low, high = self.outcome.names
            kind: Any = "logistic"
            meaning = f"the probability of {high}, not {low}, at the training cohort's mix"
            cutoff = (0.5, high, low)
        else:
            kind = "cox"
            meaning = f"the hazard for {self.outcome.question}, relative to the average patient"
            cutoff = (float(np.exp(self(self.training.log2()).median())), "high risk", "low risk")
        return save_model(
            path,
            kind,
            self.training,
            self.coefficients,
            meaning,
            intercept=self.intercept,
            cutoff=cutoff,
        )


def formulas(search: SignatureSearch, held_out: HeldOut, cohort: Cohort) -> list[Formula]:
    """The fitted search's formula, or with more than two classes one for each class.

    A learner fixes only the ratios of the coefficients. Their common size comes from `held_out`,
    the nested scores, since the training patients would make it too large.
    """
    outcome = search.outcome
    training = cohort.take(held_out.y.index)
    values = training.log2()
    batches = Batches.of(cohort, outcome)
    found = []
    for column, y in contrasts(outcome, held_out.y).items():
        weights = search.weights_[column]
        weights = weights[weights != 0].sort_values(key=np.abs, ascending=False, kind="stable")
        genes = batches.levelled(values[weights.index].astype(float))
        spread = genes.std(ddof=0)
        score = (genes - genes.mean()) / spread @ weights
        size = _slope(held_out.table[column], y) / score.std(ddof=0)
        coefficients = size * weights / spread
        offset = -genes.mean() @ coefficients
        name = "formula"
        contrast = outcome
        if isinstance(outcome, Classes):
            offset += intercept(y.to_numpy(dtype=float), size * score.to_numpy())
            if not outcome.binary:
                positive = column.removeprefix("score ")
                name = f"formula for {positive}"
                contrast = Classes.of(cohort, outcome.name, positive)
        found.append(Formula(name, contrast, training, offset, coefficients, size * weights))
    return found


def _slope(scores: pd.Series, y: Any) -> float:
    """The held-out effect of one standard deviation. With none to be seen, it is left at 1."""
    loss, rows = loss_of(y.loc[scores.index])
    slope = elastic_net(scores.to_numpy()[rows, None], loss, np.array([1e-3]), l1_ratio=0).item()
    return slope if slope > 0 else 1.0
