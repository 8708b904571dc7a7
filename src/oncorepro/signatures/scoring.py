"""A signature's scores in each cohort: as published, as a signed mean, or refitted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from oncorepro.audit.controls import Control
from oncorepro.audit.external import Transfer
from oncorepro.audit.held_out import HeldOut, Z, cross_validate
from oncorepro.audit.metrics import Estimate, percentiles
from oncorepro.errors import some
from oncorepro.methods.adaptation import standard
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.signatures.signature import Signature
from oncorepro.signatures.study import Arm, shortfall

SCORES = ("published", "mean", "refit")


@dataclass(frozen=True, eq=False)
class Scored:
    """Predictions in one arm: a table for a fixed score, or one for each round of `held_out`.

    `flipped` says that the score is the negative of what it is named after.
    """

    arm: Arm
    y: Any
    rounds: list[pd.DataFrame]
    held_out: HeldOut | None = None
    flipped: bool = False

    @classmethod
    def fixed(cls, arm: Arm, scores: pd.Series | pd.DataFrame) -> Self:
        y = arm.y.loc[scores.index]
        return cls(arm, y, [arm.batches.stratified(arm.outcome.table(y, scores))])

    @classmethod
    def cross_validated(cls, arm: Arm, held_out: HeldOut) -> Self:
        held_out = replace(held_out, table=arm.batches.stratified(held_out.table))
        return cls(arm, held_out.y, held_out.rounds, held_out)

    @cached_property
    def value(self) -> float:
        return float(np.mean([self.arm.outcome.value(self.y, table) for table in self.rounds]))

    @cached_property
    def size(self) -> int:
        return self.arm.outcome.size(self.y, self.arm.cohort.patients)

    @cached_property
    def draws(self) -> np.ndarray:
        """The metric in each of the arm's bootstrap draws."""
        counts = self.arm.counts(self.y.index)
        each = [self.arm.outcome.resampled(self.y, table, counts) for table in self.rounds]
        return np.mean(each, axis=0)

    @cached_property
    def estimate(self) -> Estimate:
        if self.held_out:
            return self.held_out.estimate
        return percentiles(self.value, self.draws).never_certain(self.size)

    @property
    def widening(self) -> float:
        """By how much the error of a statistic of `scores` exceeds that of a fixed score.

        Out of fold, each patient also trains the others' models. On noise that doubles the
        variance, and with any signal it does less.
        """
        return 2**0.5 if self.held_out else 1.0

    def widened(self, found: Estimate) -> Estimate:
        """A fixed score's interval of an AUC or C-index, made right for these `scores`."""
        ends = found.value + self.widening * (np.array(found[1:]) - found.value)
        return Estimate(found.value, *ends.clip(0, 1).tolist())

    def widened_ratio(self, row: pd.Series) -> pd.Series:
        """The same for a row with a ratio `hr`, its `low`, `high` and `p`, and perhaps `se`."""
        row = row.copy()
        with np.errstate(over="ignore"):
            row[["low", "high"]] = row["hr"] * (row[["low", "high"]] / row["hr"]) ** self.widening
        row["p"] = 2 * ndtr(ndtri(row["p"] / 2) / self.widening)
        row[row.index == "se"] *= self.widening
        return row

    @property
    def split_error(self) -> float:
        """The standard error that the dealing of folds leaves in `value`."""
        return float(pd.Series(self.held_out.values).sem()) if self.held_out else 0.0

    @cached_property
    def raw(self) -> pd.Series:
        """One score a sample. Out of fold it is the mean of each fold's standardised scores."""
        if not self.held_out:
            return self.rounds[0]["score"]
        parts = [table.groupby("model")["score"].transform(standard) for table in self.rounds]
        return sum(parts) / len(parts)

    @cached_property
    def scores(self) -> pd.Series:
        """The `raw` scores, levelled where the outcome goes with the batch."""
        return self.arm.batches.levelled(self.raw)

    def minus(self, other: Self) -> Estimate:
        """How much better this is than `other`, on the patients whom both have."""
        samples = self.y.index.intersection(other.y.index, sort=False)
        own = self._on(samples)
        rival = other._on(samples)
        variance = (
            np.nanvar(own.draws - rival.draws) + self.training_variance + other.training_variance
        )
        half = Z * float(np.sqrt(variance))
        gain = own.value - rival.value
        return Estimate(gain, gain - half, gain + half)

    def _on(self, samples: pd.Index) -> Self:
        if samples.equals(self.y.index):
            return self
        return replace(self, y=self.y.loc[samples], rounds=[t.loc[samples] for t in self.rounds])

    @cached_property
    def training_variance(self) -> float:
        """The variance that is owed to the training patients, which the draws do not show."""
        if not self.held_out:
            return 0.0
        whole = ((self.estimate.high - self.estimate.low) / (2 * Z)) ** 2
        return max(0.0, whole - float(np.nanvar(self.draws)))


@dataclass(eq=False)
class Check:
    """One signature in one arm. `X` has the genes that were used, and `model` any fitted on them.

    `rivals.py` fills in the fields from `random` on.
    """

    signature: Signature
    X: pd.DataFrame
    mode: str
    scored: Scored
    model: TunedRidge | None = None
    modes: dict[Any, Estimate] = field(default_factory=dict)
    random: Control | None = None
    rivals: dict[str, Scored] = field(default_factory=dict)
    gains: dict[str, Estimate] = field(default_factory=dict)
    added: Any = None
    adds_z: float = np.nan
    adjusted: pd.DataFrame | None = None

    @property
    def arm(self) -> Arm:
        return self.scored.arm

    @property
    def estimate(self) -> Estimate:
        return self.scored.estimate

    @property
    def missing(self) -> list[str]:
        return missing(self.signature, self.X.columns)[0]

    @property
    def proliferation(self) -> pd.Series:
        """Each sample's proliferation, high for fast, whichever way it serves as a rival."""
        rival = self.rivals["proliferation"]
        return -rival.scores if rival.flipped else rival.scores

    @property
    def cutoff(self) -> float | None:
        """The published cut-off, if every gene is measured and it parts the samples."""
        cutoff = self.signature.cutoff
        if cutoff is None or self.signature.score != "published" or self.missing:
            return None
        return cutoff if (self.scored.raw > cutoff).nunique() == 2 else None


def missing(signature: Signature, used: pd.Index) -> tuple[list[str], float]:
    """The genes that are not `used`, and their share of the absolute weights."""
    weights = signature.weights.abs()
    lost = weights[~weights.index.isin(used)]
    return list(lost.index), float(lost.sum() / weights.sum())


def fixed_scores(signature: Signature, X: pd.DataFrame) -> pd.Series:
    """The published formula, or the signed mean, of those of its genes that `X` has."""
    weights = signature.weights[X.columns]
    if signature.score == "published":
        return X @ weights + (signature.intercept or 0.0)
    return standard(X) @ weights / len(weights)


def check_signature(
    signature: Signature, arms: list[Arm], transfers: dict[str, Transfer]
) -> tuple[list[Check], dict[str, str]]:
    """The signature in each arm that can score it, and the reason for each that cannot."""
    checks: list[Check] = []
    reasons = {}
    refit = signature.score == "refit"
    for arm in arms:
        if refit and not arm.is_first and not checks:
            reasons[arm.name] = f"no model could be fitted on {arm.study.cohorts[0].name}."
            continue
        X = arm.usable(list(checks[0].X) if refit and checks else signature.genes)
        y = arm.y.loc[X.index]
        if reason := _too_few(signature, X) or shortfall(arm, y, refit and arm.is_first):
            reasons[arm.name] = reason
            continue
        if not refit:
            mode = "frozen" if signature.score == "published" else "cohort-adapted"
            check = Check(signature, X, mode, Scored.fixed(arm, fixed_scores(signature, X)))
        elif arm.is_first:
            held_out = cross_validate(TunedRidge(), arm.cohort, arm.outcome, X, **arm.study.cv)
            scored = Scored.cross_validated(arm, held_out)
            check = Check(signature, X, "cross-validated", scored, TunedRidge().fit(X, y))
        else:
            check = _transferred(checks[0], arm, list(X), transfers[arm.name])
        if np.isnan(check.estimate).any():
            reasons[arm.name] = "too few of its patients can be compared."
        else:
            checks.append(check)
    return checks, reasons


def _too_few(signature: Signature, X: pd.DataFrame) -> str:
    """With under half of its genes or of their weight, what is left is not the signature."""
    lost, share = missing(signature, X.columns)
    if 2 * len(lost) <= len(signature) and share <= 0.5:
        return ""
    if len(lost) == len(signature):
        return f"it measures none of {some(lost)}."
    weight = f", with {1 - share:.0%} of the weight" if signature.score == "published" else ""
    return (
        f"only {X.shape[1]:,} of the {len(signature):,} genes can be used{weight}, and half are "
        f"needed. Absent or constant: {some(lost)}."
    )


def _transferred(first: Check, arm: Arm, genes: list[str], transfer: Transfer) -> Check:
    """The model of the first cohort, refitted there if this one lacks some of its genes."""
    model = first.model
    if model is None or len(genes) < first.X.shape[1]:
        model = TunedRidge().fit(first.X[genes], first.scored.y)
    return replace(carried(first.signature, arm, transfer, model, genes), model=model)


def carried(
    signature: Signature, arm: Arm, transfer: Transfer, model: Any, genes: list[str]
) -> Check:
    """A model of the first cohort in another, frozen or cohort-adapted by the one rule."""
    tables = transfer.predictions(model, genes)
    scored = {mode: Scored.fixed(arm, table) for mode, table in tables.items()}
    modes = {mode: each.estimate for mode, each in scored.items()}
    mode = transfer.mode(genes)
    return Check(signature, transfer.view(genes, mode), mode, scored[mode], modes=modes)
