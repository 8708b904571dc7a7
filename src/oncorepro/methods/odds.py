"""Multivariable logistic regression with standard errors, as a table of odds ratios."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from oncorepro.methods.cox import complete, hazard_table


class Odds(NamedTuple):
    """`table` is laid out as `hazard_table`, with the odds ratio under `hr`."""

    table: pd.DataFrame
    intercept: float
    loglik: float


def fit_odds(X: pd.DataFrame, y: pd.Series, ridge: float = 1e-6) -> Odds:
    """The logistic model of labels 0 and 1 on the columns of `X`, by Newton's method.

    The default `ridge` only keeps the fit finite where the classes part completely.
    """
    x = complete(X)
    labels = y.to_numpy(dtype=float)
    spread = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    design = np.column_stack([np.ones(len(x)), (x - x.mean(axis=0)) / spread])
    beta = np.zeros(design.shape[1])
    for _ in range(100):
        chance = expit(design @ beta)
        gradient = (labels - chance) @ design - ridge * beta
        information = (design.T * chance * (1 - chance)) @ design + ridge * np.eye(len(beta))
        step = np.linalg.solve(information, gradient)
        beta += step / max(1, np.abs(step).max() / 2)
        if gradient @ step < 1e-10:
            break
    coef = beta[1:] / spread
    se = np.sqrt(np.diag(np.linalg.inv(information)))[1:] / spread
    loglik = -np.logaddexp(0, (1 - 2 * labels) * (design @ beta)).sum()
    table = hazard_table(coef, np.where(se > 0, se, np.nan), X.columns)
    return Odds(table, float(beta[0] - coef @ x.mean(axis=0)), float(loglik))
