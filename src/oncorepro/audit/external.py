"""The one way that a fitted model is scored on another cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import pandas as pd
from sklearn.base import clone

from oncorepro.audit import scale
from oncorepro.audit.controls import Control, drawable, random_panels
from oncorepro.audit.metrics import Estimate, estimate
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError, some
from oncorepro.methods.adaptation import adapt, mix_weights
from oncorepro.outcomes import Classes, Outcome

Mode = Literal["frozen", "cohort-adapted"]
MODES: tuple[Mode, ...] = ("frozen", "cohort-adapted")


@dataclass(frozen=True, eq=False)
class Validation:
    """A model on another cohort, in both modes. `mode` is the one that counts."""

    name: str
    outcome: Outcome
    y: Any
    mode: Mode
    tables: dict[Mode, pd.DataFrame]
    estimates: dict[Mode, Estimate]

    def __str__(self) -> str:
        return f"{self.estimate}, {self.mode}"

    def __repr__(self) -> str:
        return f"{self.name}: {self.outcome.metric} {self}"

    @property
    def table(self) -> pd.DataFrame:
        return self.tables[self.mode]

    @property
    def scores(self) -> pd.Series:
        return self.table["score"]

    @property
    def estimate(self) -> Estimate:
        return self.estimates[self.mode]

    @property
    def value(self) -> float:
        return self.estimate.value

    def summary(self) -> dict[str, Any]:
        """What results.json keeps: the mode that counts, and the estimate of each."""
        estimates = {str(mode): found for mode, found in self.estimates.items()}
        return {"mode": self.mode, "samples": len(self.y), **estimates}


@dataclass(frozen=True, eq=False)
class Transfer:
    """The way from a `training` cohort to another, worked out once for many models.

    The other cohort's outcomes say which samples are scored, and are otherwise only measured.
    """

    training: Cohort
    cohort: Cohort
    outcome: Outcome

    @cached_property
    def y(self) -> Any:
        return self.outcome.y(self.cohort)

    @cached_property
    def training_y(self) -> Any:
        return self.outcome.y(self.training)

    @cached_property
    def known(self) -> pd.DataFrame:
        """The training samples that have the outcome, on the log2 scale."""
        return self.training.log2().loc[self.training_y.index]

    @cached_property
    def new(self) -> pd.DataFrame:
        """The samples to score, on the log2 scale."""
        return self.cohort.log2().loc[self.y.index]

    @cached_property
    def genes(self) -> pd.Index:
        """The genes that have a value in every sample of both."""
        known = self.known.columns[self.known.notna().all()]
        return known.intersection(self.new.columns[self.new.notna().all()], sort=False)

    def mode(self, genes: Sequence[str]) -> Mode:
        """Frozen if `predict` would find the cohort on the scale of a model of these genes."""
        if self.cohort.scale != self.training.scale:
            return "cohort-adapted"
        known = self.known[list(dict.fromkeys([*genes, *self._steady]))]
        profile = scale.profile_of(known)
        farthest = scale.distance(profile, known).max()
        new = self.new[known.columns.intersection(self.new.columns)]
        if scale.shifted(profile, scale.extremes_of(profile, known), len(known), new):
            return "cohort-adapted"
        return "frozen" if scale.unlike(profile, farthest, new).empty else "cohort-adapted"

    def view(self, genes: Sequence[str], mode: Mode) -> pd.DataFrame:
        """These genes of the other cohort, as a model of the training cohort should see them."""
        genes = list(genes)
        if absent := [gene for gene in genes if gene not in self.new]:
            raise InputError(f"{self.cohort.name} does not measure {some(absent)}.")
        values = self.new[genes].dropna()
        if mode == "frozen":
            return values
        return adapt(values, self.known[genes], self._weights)

    def predictions(self, model: Any, genes: Sequence[str]) -> dict[Mode, pd.DataFrame]:
        """What a fitted model, or a function of these genes, says in each mode."""
        return {mode: self._predict(model, self.view(genes, mode)) for mode in MODES}

    def score(
        self, model: Any, genes: Sequence[str], bootstraps: int = 1000, seed: int = 0
    ) -> Validation:
        """See `validate`."""
        tables = self.predictions(model, genes)
        y = self.y.loc[tables["frozen"].index]
        estimates = {}
        for mode, table in tables.items():
            estimates[mode] = estimate(
                self.outcome, y, table, self.cohort.patients, bootstraps, seed
            )
        return Validation(self.cohort.name, self.outcome, y, self.mode(genes), tables, estimates)

    def random_genes(
        self, validation: Validation, model: Any, size: int, n: int, seed: int = 0, most: int = 0
    ) -> Control:
        """`model` fitted on random panels, which make the same journey as `validation` did."""
        pool = drawable(self.known[self.genes]).columns.intersection(drawable(self.new).columns)
        y = validation.y
        both = pd.concat([self.known[pool], self.view(pool, validation.mode).loc[y.index]])
        training_y = self.training_y
        outcome = self.outcome

        def value(panel: pd.DataFrame) -> float:
            fitted = clone(model).fit(panel.iloc[: len(training_y)], training_y)
            return outcome.value(y, outcome.predict(fitted, panel.iloc[len(training_y) :]))

        return random_panels(value, both, size, validation.value, n, seed, most)

    def _predict(self, model: Any, X: pd.DataFrame) -> pd.DataFrame:
        said = model(X) if callable(model) else self.outcome.predict(model, X)
        return self.outcome.table(X, said)

    @cached_property
    def _steady(self) -> list[str]:
        return scale.steady_genes(self.known)

    @cached_property
    def _weights(self) -> pd.Series | None:
        if isinstance(self.outcome, Classes) and self.outcome.binary and len(self.genes):
            return mix_weights(self.new, self.known[self.genes], self.training_y)
        return None


def validate(
    model: Any,
    training: Cohort,
    cohort: Cohort,
    outcome: Outcome,
    genes: Sequence[str] | None = None,
    *,
    bootstraps: int = 1000,
    seed: int = 0,
) -> Validation:
    """Score another cohort, frozen and cohort-adapted, and say which of the two counts.

    Frozen leaves each sample as it is, and counts if the cohort passes the scale test of
    `predict`. Cohort-adapted gives each gene its training mean and spread, allowing for another
    mix of two classes. Neither reads the cohort's outcomes.

    Parameters
    ----------
    model
        An estimator fitted on the log2 values of `training`, or a function from those of new
        samples to their scores.
    training, cohort
        Where the model was fitted, and where it is tested.
    outcome
        `Classes` or `TimeToEvent`.
    genes
        The columns that the model takes. By default, those that it was fitted on.
    bootstraps, seed
        The resamples behind the intervals, and their seed.

    Returns
    -------
    Validation
    """
    genes = list(model.feature_names_in_) if genes is None else genes
    return Transfer(training, cohort, outcome).score(model, genes, bootstraps, seed)
