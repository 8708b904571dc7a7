"""Lasso Cox regression with a cross-validated penalty, equal to R's `cv.glmnet`.

Tibshirani, Stat Med 16:385 (1997). Ties are Breslow's, as in glmnet.
"""

from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from oncorepro.errors import InputError
from oncorepro.folds import Fold, over_folds, repeated_folds
from oncorepro.methods.concordance import c_index
from oncorepro.methods.cox import complete
from oncorepro.methods.elastic_net import TOLERANCE, elastic_net
from oncorepro.methods.features import GeneSelector, known_features, learn_features
from oncorepro.methods.losses import sorted_loss
from oncorepro.methods.outcome import event_table, outcome

PATIENCE = 10
FINE = 1e-7  # The last fit decides which genes stay, and a rough one can leave a stray one in.


class LassoCox(GeneSelector):
    """Keep the genes, perhaps none, that have a coefficient at the penalty of least deviance.

    As a last step it predicts the log hazard from them. The path has glmnet's 100 penalties. Its
    dense end costs the most, so the search stops once the deviance has not improved for ten steps.

    Parameters
    ----------
    cv
        A number of folds, or the folds themselves.
    repeats, seed
        How often the folds are dealt, and their seed.
    """

    takes_missing = False

    def __init__(self, cv: int | list[Fold] = 10, repeats: int = 1, seed: int = 0) -> None:
        self.cv = cv
        self.repeats = repeats
        self.seed = seed

    def fit(self, X: Any, y: Any) -> Self:
        X = learn_features(self, X, y)
        x = complete(X)
        time, event = outcome(y, X)
        if event.sum() < 3:
            raise InputError(f"Lasso Cox needs at least 3 events, and there are {event.sum()}.")
        penalties = _penalties(x, time, event)
        folds = self.cv
        if isinstance(folds, int):
            folds = repeated_folds(pd.Series(event), None, folds, self.repeats, self.seed)

        def gain(steps: int, known: np.ndarray, train: np.ndarray, _: np.ndarray) -> np.ndarray:
            """Verweij and van Houwelingen's likelihood: all patients, less the training ones."""
            eta = x @ _path(known, time[train], event[train], penalties[:steps])
            return _loglik(eta, time, event) - _loglik(eta[train], time[train], event[train])

        for steps in (25, 35, 45, 60, 80, 100):
            gains = over_folds(partial(gain, steps), x, np.arange(len(x)), folds, "lasso folds")
            deviance = -2 * np.mean(gains, axis=0)
            if (best := int(np.nanargmin(deviance))) < steps - PATIENCE:
                break
        self.deviance_ = pd.Series(deviance, penalties[:steps])
        self.penalty_ = float(penalties[best])
        path = _path(x, time, event, penalties[: best + 1], FINE)
        self.coef_ = pd.Series(path[:, -1] * (best > 0), X.columns)
        self.genes_ = list(X.columns[self.coef_ != 0])
        self.mean_ = X[self.genes_].mean()
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The log hazard of each row, relative to the average training patient."""
        x = complete(known_features(self, X, "genes_"))
        return (x - self.mean_.to_numpy()) @ self.coef_.loc[self.genes_].to_numpy()

    def score(self, X: Any, y: Any) -> float:
        """Uno's C-index of the predictions."""
        return c_index(y, self.predict(X))


def _standardise(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scale = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    return (x - x.mean(axis=0)) / scale, scale


def _penalties(x: np.ndarray, time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Downwards from the smallest penalty that keeps no gene."""
    place, at_risk, deaths = event_table(time, event)
    excess = event - np.cumsum(deaths / at_risk)[place]
    largest = np.abs(excess @ _standardise(x)[0]).max(initial=1e-9) / len(x)
    return largest * np.geomspace(1, 0.01 if len(x) < x.shape[1] else 1e-4, 100)


def _path(
    x: np.ndarray,
    time: np.ndarray,
    event: np.ndarray,
    penalties: np.ndarray,
    tolerance: float = TOLERANCE,
) -> np.ndarray:
    """Coefficients, genes by penalties."""
    z, scale = _standardise(x)
    if not z.any():
        return np.zeros((x.shape[1], len(penalties)))
    loss, rows = sorted_loss(event, time)
    return elastic_net(z[rows], loss, penalties, l1_ratio=1, tolerance=tolerance).T / scale[:, None]


def _loglik(eta: np.ndarray, time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Breslow's partial log-likelihood of each column of linear predictors."""
    place, at_risk, _ = event_table(time, event)
    eta = eta - eta.max(axis=0)
    totals = np.exp(np.maximum(eta[np.argsort(-time)], -600)).cumsum(axis=0)
    return (eta[event] - np.log(totals[at_risk[place[event]] - 1])).sum(axis=0)
