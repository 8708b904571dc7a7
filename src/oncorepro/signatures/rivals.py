"""What a signature must beat: random genes, the clinical covariates and proliferation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from oncorepro.audit.controls import Control
from oncorepro.audit.covariates import AddedValue, covariate_table, covariates_alone
from oncorepro.audit.held_out import Z, cross_validate
from oncorepro.audit.panel import plain_model
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.odds import fit_odds
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.outcomes import Outcome, TimeToEvent
from oncorepro.signatures.scoring import Check, Scored, standard
from oncorepro.signatures.study import Arm, is_multiclass, shortfall

# The proliferation score of PAM50: Nielsen et al., Clin Cancer Res 16:5222 (2010).
PROLIFERATION = (
    "BIRC5", "CCNB1", "CDC20", "CEP55", "MKI67", "NDC80", "NUF2", "PTTG1", "RRM2", "TYMS", "UBE2C",
)  # fmt: skip
SCORE = "score (per SD)"


def against_random(checks: Sequence[Check], values: Sequence[np.ndarray]) -> Control:
    """Random panels beside the signature, both averaged over the cohorts of these checks.

    Of the ways in which a panel was weighted, the one that suits it best counts.
    """
    sizes = [check.scored.size for check in checks]
    panels = np.fmax.reduce(np.average(values, axis=0, weights=sizes))
    observed = np.average([check.scored.value for check in checks], weights=sizes)
    return Control(list(panels), float(observed), "Random genes")


def clinical(arms: list[Arm]) -> dict[Arm, Scored]:
    """A plain model of the covariates, cross-validated in each arm that has enough of them."""
    found = {}
    for arm in arms:
        table = _covariates(arm, arm.y.index)
        if not table.empty and arm.outcome.size(arm.y.loc[table.index]) >= 10:
            alone = covariates_alone(arm.cohort, arm.outcome, arm.covariates, **arm.study.cv)
            found[arm] = Scored.cross_validated(arm, alone)
    return found


def proliferation(arms: list[Arm], genes: Sequence[str]) -> dict[Arm, Scored]:
    """The mean of the standardised `genes`, in the direction that suits it in the evidence."""
    means = {}
    for arm in arms:
        X = arm.usable(genes)
        if 2 * X.shape[1] >= max(len(genes), 1) and not shortfall(arm, arm.y.loc[X.index]):
            means[arm] = standard(X).mean(axis=1).rename("score")
    found = {}
    for arm, score in means.items():
        if is_multiclass(arm.outcome):
            model = plain_model(arm.outcome)
            held = cross_validate(model, arm.cohort, arm.outcome, score.to_frame(), **arm.study.cv)
            found[arm] = Scored.cross_validated(arm, held)
        else:
            found[arm] = Scored.fixed(arm, score)
    judges = [score for arm, score in found.items() if arm.evidence] or list(found.values())
    lean = sum(score.size * (score.value - 0.5) for score in judges if not score.held_out)
    if lean >= 0:
        return found
    return {arm: replace(Scored.fixed(arm, -means[arm]), flipped=True) for arm in found}


def compare(check: Check, rivals: dict[str, dict[Arm, Scored]], detailed: bool) -> None:
    """Set the check beside each rival on the same patients, and test what it adds to the clinic.

    The score is one term, which a likelihood ratio tests soundly. Several classes are judged by
    the cross-validated gain, which `detailed` also asks of the others.
    """
    for name, found in rivals.items():
        if (rival := found.get(check.arm)) and np.isfinite(rival.value):
            check.rivals[name] = rival
            check.gains[name] = check.scored.minus(rival)
    if "clinical" not in check.rivals:
        return
    outcome = check.arm.outcome
    table = _covariates(check.arm, check.scored.y.index)
    if table.empty or outcome.size(check.scored.y.loc[table.index]) < 5:
        return
    if detailed or is_multiclass(outcome):
        check.added = _gain(check, table)
    if is_multiclass(outcome):
        gain = check.added.gain
        check.adds_z = Z * gain.value / max(gain.value - gain.low, 1e-9)
    else:
        check.adjusted, check.adds_z = _adjusted(check, table)


def _covariates(arm: Arm, samples: pd.Index) -> pd.DataFrame:
    return covariate_table(arm.cohort.samples.loc[samples], arm.covariates)


def _adjusted(check: Check, covariates: pd.DataFrame) -> tuple[pd.DataFrame, float]:
    """The multivariable table, and the signed root of the score's likelihood ratio.

    A patient counts once in each class, or replicates would narrow the intervals.
    """
    if not isinstance(check.arm.outcome, TimeToEvent):  # Survival has one sample a patient.
        units = pd.concat([check.arm.cohort.patients, check.scored.y], axis=1)
        repeated = units.loc[covariates.index].sort_index().duplicated()
        covariates = covariates[~repeated.loc[covariates.index]]
    y = check.scored.y.loc[covariates.index]
    both = covariates.copy()
    both.insert(0, SCORE, standard(check.scored.scores))
    both = check.arm.batches.levelled(both)
    covariates = both.drop(columns=SCORE)
    if isinstance(check.arm.outcome, TimeToEvent):
        model = CoxModel().fit(both, y)
        table = model.summary()
        chi2 = model.likelihood_ratio(CoxModel().fit(covariates, y))["chi2"]
    else:
        table, _, loglik = fit_odds(both, y)
        chi2 = max(2 * (loglik - fit_odds(covariates, y).loglik), 0)
    table.loc[SCORE] = check.scored.widened_ratio(table.loc[SCORE])
    z = np.sign(table.loc[SCORE, "coef"]) * np.sqrt(chi2) / check.scored.widening
    return table.assign(patients=len(y)), float(z)


def _gain(check: Check, covariates: pd.DataFrame) -> AddedValue:
    arm = check.arm
    alone = check.rivals["clinical"].held_out
    if alone is None or not alone.y.index.equals(covariates.index):
        alone = cross_validate(
            plain_model(arm.outcome), arm.cohort, arm.outcome, covariates, **arm.study.cv
        )
        alone = replace(alone, table=arm.batches.stratified(alone.table))
    if check.scored.held_out:
        model = WithCovariates(arm.outcome, covariates.shape[1])
        extra = check.X
    else:
        model = plain_model(arm.outcome)
        extra = check.scored.rounds[0].filter(regex="^score")
    combined = alone.rerun(model, covariates.join(extra, rsuffix=" (gene)"), "With the signature")
    combined = replace(combined, table=arm.batches.stratified(combined.table))
    return AddedValue(alone, combined, combined.minus(alone))


class WithCovariates(BaseEstimator):
    """A plain model of the first `covariates` columns, and of one score made from the others.

    It learns from leave-one-out scores, since fitted ones would crowd the covariates out.
    """

    def __init__(self, outcome: Outcome, covariates: int) -> None:
        self.outcome = outcome
        self.covariates = covariates

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.genes_ = TunedRidge().fit(X.iloc[:, self.covariates :], y)
        self.model_ = plain_model(self.outcome).fit(self._terms(X, self.genes_.left_out_), y)
        self.classes_ = self.genes_.classes_
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict(self._terms(X, self.genes_.decision_function(X)))

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        terms = self._terms(X, self.genes_.decision_function(X))
        if is_multiclass(self.outcome):
            return self.model_.predict_proba(terms)
        return self.model_.decision_function(terms)

    def _terms(self, X: pd.DataFrame, scores: Any) -> np.ndarray:
        return np.column_stack([X.iloc[:, : self.covariates], scores])
