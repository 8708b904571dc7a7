"""Multivariable Cox regression with Efron's ties, quick enough to refit thousands of times.

Cox, J R Stat Soc B 34:187 (1972); Efron, JASA 72:557 (1977).
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator

from oncorepro.errors import InputError
from oncorepro.methods.concordance import c_index
from oncorepro.methods.features import known_features, learn_features
from oncorepro.methods.outcome import outcome, survival_before


def hazard_table(coef: np.ndarray, se: np.ndarray, names: pd.Index) -> pd.DataFrame:
    """Log hazard ratios as hazard ratios with Wald's 95% interval and p-value."""
    half = special.ndtri(0.975) * se
    with np.errstate(over="ignore"):
        ratios = {"hr": np.exp(coef), "low": np.exp(coef - half), "high": np.exp(coef + half)}
    p = 2 * special.ndtr(-np.abs(coef / se))
    return pd.DataFrame({"coef": coef, "se": se, **ratios, "p": p}, index=names)


class PartialLikelihood:
    """Efron's likelihood. Patients are sorted by time, so that a risk set is a running sum."""

    def __init__(self, x: np.ndarray, time: np.ndarray, event: np.ndarray) -> None:
        order = np.lexsort((~event, time))
        self.x, self.time, self.event = x[order], time[order], event[order]
        self.deaths = np.flatnonzero(self.event)
        self.death_time = self.time[self.deaths]
        self.first = np.searchsorted(self.time, self.death_time)
        self.tied = np.bincount(self.first)[self.first]
        self.fraction = (self.deaths - self.first) / self.tied

    def at_risk(self, values: np.ndarray) -> np.ndarray:
        """For each death, the column sums over its risk set, less its share of the tied deaths."""
        tail = np.vstack([values[::-1].cumsum(axis=0)[::-1], np.zeros(values.shape[1])])
        share = self.fraction[:, None]
        return (1 - share) * tail[self.first] + share * tail[self.first + self.tied]

    def at(self, beta: np.ndarray, by: np.ndarray | float = 1.0) -> tuple[np.ndarray, ...]:
        """Log-likelihood, score and information; the last two weight each death `by`."""
        eta = self.x @ beta
        eta -= eta.max()
        risk = np.exp(np.maximum(eta, -600))[:, None]
        total = self.at_risk(risk)
        mean = self.at_risk(risk * self.x) / total
        step, n = by / total[:, 0], len(eta)
        enters = np.bincount(self.first, step * (1 - self.fraction), n + 1)
        enters += np.bincount(self.first + self.tied, step * self.fraction, n + 1)
        expected = risk[:, 0] * enters.cumsum()[:n]
        information = (self.x.T * expected) @ self.x - (mean.T * by) @ mean
        score = ((self.x[self.deaths] - mean).T * by).sum(axis=1)
        return eta[self.deaths].sum() - np.log(total).sum(), score, information

    def maximise(self, ridge: float) -> np.ndarray:
        """Newton's method, halving any step that lowers the penalised likelihood."""
        beta = step = np.zeros(self.x.shape[1])
        best = -np.inf
        for _ in range(100):
            trial = beta + step
            loglik, score, information = self.at(trial)
            gain = float(loglik - ridge * trial @ trial / 2)
            if not gain > best - 1e-10:
                step = step / 2
                continue
            beta, best, score = trial, gain, score - ridge * trial
            step = np.linalg.solve(information + (ridge + 1e-9) * np.eye(len(beta)), score)
            if score @ step < 1e-9:
                return beta + step
        return beta


class CoxModel(BaseEstimator):
    """A Cox model of the columns of `X`.

    `predict` gives the log hazard relative to the average training patient, so higher is worse,
    and its exponential is what R calls the risk. A constant column gets a coefficient of zero.
    `y` is a survival table, or scikit-survival's array of records.

    Parameters
    ----------
    ridge
        The penalty on the standardised coefficients.

    Examples
    --------
    >>> y = TimeToEvent("rfs").y(cohort)
    >>> CoxModel().fit(cohort.log2().loc[y.index, ["MKI67", "TOP2A"]], y).summary()
    """

    def __init__(self, ridge: float = 0.0) -> None:
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> Self:
        X = learn_features(self, X, y)
        time, event = outcome(y, X)
        if not event.any():
            raise InputError("A Cox model needs at least one event, and these patients have none.")
        x = complete(X)
        self.genes_ = X.columns
        self.mean_ = pd.Series(x.mean(axis=0), X.columns)
        self.scale_ = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
        self.likelihood_ = PartialLikelihood((x - x.mean(axis=0)) / self.scale_, time, event)
        self.beta_ = self.likelihood_.maximise(self.ridge)
        self.coef_ = pd.Series(self.beta_ / self.scale_, X.columns)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The log hazard of each row."""
        x = complete(known_features(self, X, "genes_"))
        return (x - self.mean_.to_numpy()) @ self.coef_.to_numpy()

    def score(self, X: Any, y: Any) -> float:
        """Uno's C-index of the predictions."""
        return c_index(y, self.predict(X))

    def predict_death(self, X: pd.DataFrame, months: float) -> np.ndarray:
        """The probability of the event within `months`, from the training patients' baseline."""
        fitted = self.likelihood_
        steps = 1 / fitted.at_risk(np.exp(fitted.x @ self.beta_)[:, None])
        return -np.expm1(-steps[fitted.death_time <= months].sum() * np.exp(self.predict(X)))

    def summary(self) -> pd.DataFrame:
        """`coef`, `se`, `hr`, `low`, `high` and `p` for one unit of each column."""
        information = self.likelihood_.at(self.beta_)[2]
        covariance = np.linalg.inv(information + (self.ridge + 1e-9) * np.eye(len(self.beta_)))
        se = np.sqrt(np.diag(covariance)) / self.scale_
        return hazard_table(self.coef_.to_numpy(), np.where(se > 0, se, np.nan), self.coef_.index)

    def likelihood_ratio(self, nested: "CoxModel | None" = None) -> pd.Series:
        """`chi2`, `df` and `p` against a smaller model of the same patients, or against none."""
        fitted, small = self.likelihood_, nested or self
        if not np.array_equal(fitted.time, small.likelihood_.time):
            raise InputError("Fit both models to the same patients before comparing them.")
        null = small.likelihood_.at(small.beta_ if nested else 0 * small.beta_)[0]
        chi2 = max(2 * float(fitted.at(self.beta_)[0] - null), 0)
        df = np.linalg.matrix_rank(fitted.x)
        df -= np.linalg.matrix_rank(small.likelihood_.x) if nested else 0
        return pd.Series({"chi2": chi2, "df": df, "p": special.chdtrc(df, chi2) if df else 1.0})

    def proportional_hazards(self) -> pd.DataFrame:
        """Score tests that an effect drifts with time, by column and `GLOBAL`, as R's `cox.zph`.

        Grambsch and Therneau, Biometrika 81:515 (1994). A small `p` speaks against the model.
        """
        fitted = self.likelihood_
        clock = survival_before(fitted.time, fitted.event)[fitted.deaths]
        clock -= clock.mean()
        plain, squared = (fitted.at(self.beta_, by)[2] for by in (1.0, clock**2))
        _, score, cross = fitted.at(self.beta_, clock)
        variance = squared - cross @ np.linalg.pinv(plain) @ cross
        with np.errstate(invalid="ignore"):
            chi2 = [*score**2 / np.diag(variance), score @ np.linalg.pinv(variance) @ score]
        df = [1] * len(score) + [np.linalg.matrix_rank(fitted.x)]
        table = {"chi2": chi2, "df": df, "p": special.chdtrc(df, chi2)}
        return pd.DataFrame(table, index=[*self.coef_.index, "GLOBAL"])


def complete(X: pd.DataFrame) -> np.ndarray:
    """The values of a table. A missing one is an error."""
    values = X.to_numpy(dtype=float, na_value=np.nan)
    if not (known := np.isfinite(values).all(axis=0)).all():
        names = ", ".join(map(str, X.columns[~known][:10]))
        raise InputError(f"Values are missing in {names} (NaN). Drop those samples or columns.")
    return values
