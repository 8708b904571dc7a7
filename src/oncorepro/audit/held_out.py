"""The one cross-validation, and an interval that allows for the training patients too."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from oncorepro.audit.metrics import Estimate
from oncorepro.audit.resampling import out_of_fold
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.folds import Fold, patient_codes, repeated_folds
from oncorepro.outcomes import Outcome

Z = float(ndtri(0.975))
STEP = 0.5  # By how much a patient is weighted up or down.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for patients whom the model had not seen, and what they are worth.

    `table` is as `out_of_fold` or `stack_folds` gives it for `folds`, and `models` has each
    fold's fitted model. `value` is the mean of the metric over the repeats, and `estimate` adds
    its 95% interval.
    """

    outcome: Outcome
    y: Any
    table: pd.DataFrame
    folds: Sequence[Fold]
    patients: pd.Series | None = None
    models: Sequence[Any] = field(default=(), repr=False)
    name: str = "Held out"
    bootstraps: int = 1000
    seed: int = 0

    def __str__(self) -> str:
        return str(self.estimate)

    def __repr__(self) -> str:
        return f"{self.name}: {self.outcome.metric} {self.estimate}"

    def summary(self) -> dict[str, float]:
        """What results.json keeps."""
        return self.estimate._asdict()

    @cached_property
    def rounds(self) -> list[pd.DataFrame]:
        """The predictions of each repeat, in the order of `y`."""
        return [self.outcome.table(self.y, part) for _, part in self.table.groupby("repeat")]

    @cached_property
    def values(self) -> np.ndarray:
        """The metric of each repeat."""
        return np.array([self.outcome.value(self.y, part) for part in self.rounds])

    @property
    def value(self) -> float:
        return float(self.values.mean())

    @property
    def chance(self) -> float:
        """What the metric is worth with no information."""
        return self.outcome.chance(self.y, self.table)

    @property
    def scores(self) -> pd.Series:
        """Each sample's mean score. It serves to draw curves, and is no basis for a test."""
        return sum(part["score"] for part in self.rounds) / len(self.rounds)

    @cached_property
    def estimate(self) -> Estimate:
        error = _standard_error(self._draws, self.values, self._unsteady)
        # On the arcsine scale, an interval near 1 reaches farther down than up.
        middle = np.clip(self.value, 0.01, 0.99)
        half = Z * error / (2 * np.sqrt(middle * (1 - middle)))
        angles = np.arcsin(np.sqrt(middle)) + np.array([-half, half])
        low, high = np.sin(np.clip(angles, 0, np.pi / 2)) ** 2
        size = self.outcome.size(self.y, self.patients)
        return Estimate(self.value, low, high).never_certain(size)

    def minus(self, other: Self) -> Estimate:
        """How much better this is than `other`, on the same patients and folds."""
        if not other.table["fold"].equals(self.table["fold"]):
            raise InputError("A paired difference needs the same patients and folds: use `rerun`.")
        other = replace(other, patients=self.patients, bootstraps=self.bootstraps, seed=self.seed)
        gains = self.values - other.values
        half = Z * _standard_error(self._draws - other._draws, gains, unsteady=1)
        gain = float(gains.mean())
        return Estimate(gain, gain - half, gain + half)

    def rerun(self, model: Any, X: pd.DataFrame, name: str = "") -> Self:
        """Another model, or other columns, on the same folds."""
        found = out_of_fold(model, X, self.y, self.folds, self.outcome)
        return replace(self, table=found.table, models=found.models, name=name or self.name)

    def plot(self, beside: Sequence[Any] = (), ax: Any = None) -> Any:
        """This estimate above others, and above controls as their median and middle 95%."""
        from oncorepro.plots.audit import ladder

        rows = {each.name: each.estimate for each in (self, *beside)}
        table = pd.DataFrame(rows.values(), list(rows), Estimate._fields)
        return ladder(table, self.outcome.metric, {"chance": self.chance}, ax)

    @property
    def folds_per_round(self) -> int:
        """The number of folds in one repeat."""
        return len(self.folds) // len(self.rounds)

    @cached_property
    def _draws(self) -> np.ndarray:
        """The metric by side, repeat and draw, with patients weighted up or down at random.

        The second side turns each weighting of the first around.
        """
        units = patient_codes(self.y, self.patients)
        rng = np.random.default_rng(self.seed)
        steps = rng.choice([-STEP, STEP], (self.bootstraps // 2, units.max() + 1))[:, units]
        sides = []
        for weights in (1 + steps, 1 - steps):
            sides.append([self.outcome.resampled(self.y, part, weights) for part in self.rounds])
        return np.array(sides)

    @property
    def _unsteady(self) -> float:
        """The share of the predictions' variance that is owed to the training sample.

        Two repeats differ in 1/k of a patient's training data, so they show 1/k of that share.
        That runs low on noise, and is raised by half. One repeat shows nothing, so the worst
        is assumed.
        """
        if len(self.rounds) < 2:
            return 1.0
        if self.outcome.metric in ("AUC", "C-index"):
            said = self.table.filter(regex="^score").groupby(self.table["repeat"].to_numpy()).rank()
        else:
            said = pd.get_dummies(self.table["predicted"], dtype=float)
        said = said.to_numpy().reshape(len(self.rounds), len(self.y), -1)
        total = said.var(axis=1).sum(axis=1).mean()
        between = said.var(axis=0, ddof=1).sum(axis=1).mean()
        return float(min(1, 1.5 * self.folds_per_round * between / total)) if total else 1.0


def _standard_error(draws: np.ndarray, values: np.ndarray, unsteady: float) -> float:
    """The standard error of the mean of the repeats' `values`, from `HeldOut._draws`.

    The part of a reweighting that turns with its sign gives the variance owed to the patients who
    are tested. It counts pairs of patients twice, and the part that does not turn measures that
    excess. A patient also trains the other folds' models, which counts the `unsteady` share of
    the variance about a second time: all of it on noise, none for a model that any sample would
    give. Repeats average away what is owed to the split. The two constants come from simulation.
    """
    up, down = draws
    odd = np.mean(((up - down) / (2 * STEP)) ** 2, axis=1)
    even = np.var((up + down) / (2 * STEP**2), axis=1)
    tested = np.maximum(odd - even, odd / 2).mean()
    variance = tested * (1 + 1.3 * unsteady) - 0.8 * values.var()
    return float(np.sqrt(np.maximum(variance, tested)))


def cross_validate(
    model: Any,
    cohort: Cohort,
    outcome: Outcome,
    X: pd.DataFrame | None = None,
    *,
    folds: int | Sequence[Fold] = 5,
    repeats: int = 3,
    bootstraps: int = 1000,
    seed: int = 0,
    name: str = "Held out",
) -> HeldOut:
    """Refit `model` in each fold, and judge it on the patients left out.

    Parameters
    ----------
    model
        A scikit-learn estimator. Put every step that learns into it, the choice of genes too.
    cohort
        Gives the outcome, and the patients whose samples stay in one fold.
    outcome
        `Classes` or `TimeToEvent`.
    X
        The model's input, by sample. The default is the cohort's log2 values. Samples that it
        does not list are left out.
    folds, repeats
        The number of folds and how often they are dealt, or else the folds themselves. There are
        never more folds than the rarest class, or the events, can fill.
    bootstraps, seed
        The resamples behind the interval, and the seed of both folds and resamples.
    name
        What a figure calls the result.

    Returns
    -------
    HeldOut

    Examples
    --------
    >>> model = make_pipeline(FisherSelector(10), logistic())
    >>> cross_validate(model, cohort, Classes.of(cohort, "group")).estimate
    """
    X = cohort.log2() if X is None else X
    y = outcome.y(cohort)
    y = y[y.index.isin(X.index)]
    size = outcome.size(y, cohort.patients)
    if size < 2:
        raise InputError(f"Cross-validation needs 2 {outcome.unit}; {cohort.name} has {size}.")
    if isinstance(folds, int):
        folds = repeated_folds(y, cohort.patients, min(folds, size), repeats, seed)
    found = out_of_fold(model, X, y, folds, outcome)
    return HeldOut(
        outcome, y, found.table, folds, cohort.patients, found.models, name, bootstraps, seed
    )
