"""Metrics of a risk score that allow for censoring.

`y` is any survival table. A higher score always means a higher risk.
"""

import numpy as np
import pandas as pd
from scipy import special

from oncorepro.audit.metrics import Estimate
from oncorepro.errors import InputError
from oncorepro.methods.concordance import Scores, aligned, auc_by, c_index, horizon, time_auc
from oncorepro.methods.cox import CoxModel, hazard_table
from oncorepro.methods.kaplan_meier import kaplan_meier
from oncorepro.methods.time_auc import auc_influence

__all__ = ["c_index", "calibration", "hazard_per_sd", "horizon", "pooled_hazard", "time_auc"]


def time_auc_interval(y: pd.DataFrame, score: Scores, months: float) -> Estimate:
    """`time_auc` with a 95% interval, which allows for the estimated censoring weights.

    It is symmetric in the logit, since a plain one covers too seldom with few cases.
    """
    time, event, values = aligned(y, score)
    auc = auc_by(time, event, values, months)
    found = Estimate(auc, auc, auc)
    if 0 < auc < 1:
        error = np.linalg.norm(auc_influence(time, event, values, months))
        reach = special.ndtri([0.025, 0.975]) * error / (auc * (1 - auc))
        found = Estimate(auc, *special.expit(special.logit(auc) + reach))
    smaller = min(np.sum(event & (time <= months)), np.sum(time > months))
    return found.never_certain(int(smaller))


def calibration(y: pd.DataFrame, predicted: Scores, months: float, bins: int = 4) -> pd.DataFrame:
    """Predicted beside Kaplan-Meier chances of the event within `months`, in equal bins of risk."""
    chance = aligned(y, predicted)[2]
    edges = np.quantile(chance, np.arange(1, bins) / bins)
    rows = []
    for _, group in y.assign(predicted=chance).groupby(np.searchsorted(edges, chance)):
        curve = kaplan_meier(group)
        died = 1 - curve.loc[:months].iloc[-1]
        if curve.index[-1] < months and died["survival"] < 1:
            died *= np.nan
        rows.append([len(group), group["predicted"].mean(), *died[["survival", "high", "low"]]])
    return pd.DataFrame(rows, columns=["patients", "predicted", "observed", "low", "high"])


def hazard_per_sd(y: pd.DataFrame, score: Scores) -> pd.Series:
    """The row of `hazard_table` for one standard deviation of the score in these patients."""
    values = aligned(y, score)[2]
    X = pd.DataFrame({"score": values / (values.std() or 1)}, index=y.index)
    return CoxModel().fit(X, y).summary().loc["score"]


def pooled_hazard(table: pd.DataFrame) -> pd.Series:
    """Random-effects pooling of the rows' `coef` and `se`, with the heterogeneity `i2`.

    DerSimonian and Laird, Control Clin Trials 7:177 (1986).
    """
    coef, se = table[["coef", "se"]].dropna().to_numpy(dtype=float).T
    if len(coef) < 2:
        raise InputError("Pooling needs a hazard ratio from at least two cohorts.")
    weight, df = se**-2, len(coef) - 1
    q = weight @ (coef - np.average(coef, weights=weight)) ** 2
    between = max(q - df, 0) / (weight.sum() - weight @ weight / weight.sum())
    weight = 1 / (se**2 + between)
    pooled = np.average(coef, weights=weight), weight.sum() ** -0.5
    row = hazard_table(pooled[0], pooled[1], pd.Index(["pooled"]))
    return row.assign(i2=1 - df / max(q, df), heterogeneity_p=special.chdtrc(df, q)).iloc[0]
