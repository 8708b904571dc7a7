"""Ways to turn chosen genes into a score. Each fits all of its settings at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xgboost

from oncorepro.methods.boosting import componentwise_boosting
from oncorepro.methods.elastic_net import elastic_net, largest_penalty
from oncorepro.methods.losses import Loss, null_working
from oncorepro.methods.ranking_svm import ordered_pairs, ranking_svm
from oncorepro.methods.risk_forest import RiskForest

PAIRS_PER_PATIENT = 10
Scorer = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Learner:
    """`fit(x, loss, settings, seed)` on standardised genes, and the settings to tune among.

    A linear learner returns coefficients, settings by genes. Any other returns a function that
    gives scores, samples by settings.
    """

    fit: Callable[[np.ndarray, Loss, np.ndarray, int], Any]
    settings: tuple[float, ...]
    linear: bool = True


def _ridge(x: np.ndarray, loss: Loss, penalties: np.ndarray, seed: int) -> np.ndarray:
    return elastic_net(x, loss, penalties, l1_ratio=0)


def _sparse(
    x: np.ndarray, loss: Loss, shares: np.ndarray, seed: int, l1_ratio: float
) -> np.ndarray:
    """The penalties are shares of the one that keeps no gene."""
    return elastic_net(x, loss, shares * largest_penalty(x, loss) / l1_ratio, l1_ratio)


def _boosting(x: np.ndarray, loss: Loss, steps: np.ndarray, seed: int) -> np.ndarray:
    return componentwise_boosting(x, loss, steps.max())[steps - 1]


def _boosted_trees(x: np.ndarray, loss: Loss, trees: np.ndarray, seed: int) -> Scorer:
    objective = "survival:cox" if loss.survival else "binary:logistic"
    options = {"objective": objective, "max_depth": 2, "eta": 0.15, "subsample": 0.5}
    options |= {"max_bin": 16, "seed": seed, "nthread": 1}
    labels = loss.event
    if loss.survival:  # xgboost takes a censored time as a negative one, so none may be zero.
        rank = np.unique(loss.time, return_inverse=True)[1] + 1
        labels = np.where(loss.event, rank, -rank)
    booster = xgboost.train(options, xgboost.DMatrix(x, labels, nthread=1), trees.max())
    return partial(_staged, booster, trees)


def _staged(booster: xgboost.Booster, trees: np.ndarray, x: np.ndarray) -> np.ndarray:
    stages = []
    for count in trees:
        first = (0, int(count))
        stages.append(booster.inplace_predict(x, iteration_range=first, predict_type="margin"))
    return np.column_stack(stages)


def _forest(x: np.ndarray, loss: Loss, trees: np.ndarray, seed: int) -> Scorer:
    return RiskForest(x, loss, trees.item(), seed).predict


def _on_components(x: np.ndarray, loss: Loss, axes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Regress on the first `counts` columns of `x @ axes`, and return to the genes."""
    coefficients = []
    for count in counts:
        first = axes[:, :count]
        coefficients.append(first @ elastic_net(x @ first, loss, np.array([1e-3]), l1_ratio=0)[0])
    return np.array(coefficients)


def _principal(x: np.ndarray, loss: Loss, counts: np.ndarray, seed: int) -> np.ndarray:
    """Principal components of genes that the outcome chose (Bair and Tibshirani 2004)."""
    axes = np.linalg.eigh(x.T @ x).eigenvectors[:, ::-1]
    return _on_components(x, loss, axes, counts)


def _partial_least_squares(x: np.ndarray, loss: Loss, counts: np.ndarray, seed: int) -> np.ndarray:
    """Components that follow the null residuals. They span `s`, `x'x s`, ... (Helland 1988)."""
    directions = [null_working(loss)[0] @ x]
    for _ in range(counts.max() - 1):
        directions.append(x @ directions[-1] @ x / len(x))
    axes = np.linalg.qr(np.transpose(directions)).Q
    return _on_components(x, loss, axes, counts)


def _svm(x: np.ndarray, loss: Loss, penalties: np.ndarray, seed: int) -> np.ndarray:
    worse, better = ordered_pairs(loss, PAIRS_PER_PATIENT * len(x), seed)
    return ranking_svm(x.take(worse, axis=0) - x.take(better, axis=0), list(penalties))


def _signed_mean(x: np.ndarray, loss: Loss, settings: np.ndarray, seed: int) -> np.ndarray:
    return np.sign(null_working(loss)[0] @ x)[None, :] / x.shape[1]


LEARNERS = {
    "ridge": Learner(_ridge, (1.0, 0.1, 0.01)),
    "lasso": Learner(partial(_sparse, l1_ratio=1.0), (0.5, 0.25, 0.1)),
    "elastic net": Learner(partial(_sparse, l1_ratio=0.5), (0.5, 0.25, 0.1)),
    "boosting": Learner(_boosting, (15, 40, 100)),
    "boosted trees": Learner(_boosted_trees, (15, 40), linear=False),
    "forest": Learner(_forest, (100,), linear=False),
    "principal components": Learner(_principal, (1, 2, 3)),
    "partial least squares": Learner(_partial_least_squares, (1, 2, 3)),
    "SVM": Learner(_svm, (3.0, 0.3)),
    "signed mean": Learner(_signed_mean, (1,)),
}
