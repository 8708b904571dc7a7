"""Scores as probabilities: whether they come true, and whether acting on them would help."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import binomtest

from oncorepro.audit.survival import calibration
from oncorepro.folds import over_folds
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.kaplan_meier import kaplan_meier
from oncorepro.methods.odds import fit_odds
from oncorepro.methods.tuned_ridge import TunedRidge, encode, residuals
from oncorepro.outcomes import Classes
from oncorepro.report.models import Model, save_model
from oncorepro.signatures.scoring import Check
from oncorepro.signatures.study import is_multiclass

THRESHOLDS = np.arange(1, 20) / 20
FLATTEST = 0.01  # The least slope of a saved model, so that it still puts samples in order.


def _left_out(model: TunedRidge, y: Any) -> pd.DataFrame:
    """The scores to learn a scale from. If they point the wrong way, the genes told nothing."""
    scores = model.left_out_.set_axis(["score"], axis=1)
    if scores["score"].to_numpy() @ residuals(encode(y))[:, 0] <= 0:
        scores["score"] = 0.0
    return scores


def _logistic_line(model: TunedRidge, y: pd.Series) -> tuple[float, float]:
    """The intercept and slope that turn the model's score into log odds."""
    scores = _left_out(model, y)
    table, intercept, _ = fit_odds(scores, y, ridge=0.1)
    return intercept, max(table["coef"].iloc[0], FLATTEST)


def _chance(model: TunedRidge, y: Any, new: pd.DataFrame, months: float) -> pd.Series:
    scores = pd.Series(model.decision_function(new), new.index, name="score")
    if isinstance(y, pd.DataFrame):
        cox = CoxModel(ridge=1).fit(_left_out(model, y), y)
        return pd.Series(cox.predict_death(scores.to_frame(), months), new.index)
    intercept, slope = _logistic_line(model, y)
    return expit(intercept + slope * scores)


def _fit_and_give_chance(months: float, X: pd.DataFrame, y: Any, new: pd.DataFrame) -> pd.Series:
    return _chance(TunedRidge().fit(X, y), y, new, months)


def has_model(check: Check) -> bool:
    """Whether the score is a log odds or a log hazard, and all of it is there."""
    if check.model is not None:
        return not is_multiclass(check.arm.outcome)
    signature = check.signature
    scaled = signature.intercept is not None or not isinstance(check.arm.outcome, Classes)
    return signature.score == "published" and scaled and not check.missing


def chances(check: Check, first: Check, months: float) -> pd.Series | None:
    """Each patient's chance of the positive class, or of the event within `months`, if known.

    A refitted model learns its scale from the `first` cohort. A published Cox formula comes with
    no baseline hazard, and so gives none.
    """
    if not has_model(check):
        return None
    if held_out := check.scored.held_out:
        folds = held_out.folds[: held_out.folds_per_round]
        parts = over_folds(partial(_fit_and_give_chance, months), check.X, held_out.y, folds)
        return pd.concat(parts).loc[held_out.y.index]
    if check.model is not None:
        return _chance(check.model, first.scored.y, check.X, months)
    return expit(check.scored.raw) if isinstance(check.arm.outcome, Classes) else None


def calibration_table(y: Any, chance: pd.Series, months: float, bins: int = 4) -> pd.DataFrame:
    """Predicted beside observed chances, in equal bins of risk."""
    if isinstance(y, pd.DataFrame):
        return calibration(y, chance, months, bins)
    rows = []
    edges = np.quantile(chance, np.arange(1, bins) / bins)
    for _, part in chance.groupby(np.searchsorted(edges, chance)):
        test = binomtest(int(y.loc[part.index].sum()), len(part))
        rows.append([len(part), part.mean(), test.statistic, *test.proportion_ci(method="wilson")])
    return pd.DataFrame(rows, columns=["patients", "predicted", "observed", "low", "high"])


def net_benefit(y: Any, chance: pd.Series, months: float) -> pd.DataFrame:
    """By threshold: the true calls a patient, less false ones at the threshold's odds.

    `signature` acts on those whose chance reaches the threshold, and `everyone` on all (Vickers
    and Elkin, Med Decis Making 26:565, 2006). Survival is read from Kaplan-Meier curves.
    """

    def benefit(called: Any, threshold: float) -> float:
        if not len(called):
            return 0.0
        risk = _observed(called, months)
        return len(called) / len(y) * (risk - (1 - risk) * threshold / (1 - threshold))

    rows = [(benefit(y[chance >= t], t), benefit(y, t)) for t in THRESHOLDS]
    return pd.DataFrame(rows, pd.Index(THRESHOLDS, name="threshold"), ["signature", "everyone"])


def _observed(y: Any, months: float) -> float:
    if isinstance(y, pd.Series):
        return float(y.mean())
    curve = kaplan_meier(y)["survival"]
    free = curve.loc[:months].iloc[-1]
    return 1 - free if curve.index[-1] >= months or free == 0 else np.nan


def save(check: Check, path: str | Path) -> Model:
    """Save the model of a first cohort's check, for `oncorepro predict`."""
    outcome = check.arm.outcome
    training = check.arm.cohort.take(check.X.index)
    y = check.scored.y
    model = check.model
    weights = check.signature.weights if model is None else model.coef_[0]
    centre = check.X.mean()
    stated = check.cutoff
    intercept = check.signature.intercept or 0.0
    if isinstance(outcome, Classes):
        low, high = outcome.names
        mix = "its authors'" if model is None else "the training cohort's"
        meaning = f"the probability of {high}, not {low}, at {mix} mix of the two"
        if model is not None:
            intercept, slope = _logistic_line(model, y)
            weights = slope * weights
            intercept -= weights @ centre
        cutoff = (expit(stated or 0.0), high, low)
        return save_model(
            path, "logistic", training, weights, meaning, intercept=intercept, cutoff=cutoff
        )
    if model is not None:
        weights = weights * max(
            CoxModel(ridge=1).fit(_left_out(model, y), y).coef_.iloc[0], FLATTEST
        )
    call = (
        None if stated is None else (np.exp(stated - intercept - weights @ centre), "high", "low")
    )
    meaning = f"the hazard for {outcome.question}, relative to the average training patient"
    return save_model(path, "cox", training, weights, meaning, center=centre, cutoff=call)
