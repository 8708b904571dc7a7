"""Bring a cohort from another platform onto the training scale, without its labels."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax
from scipy.stats import norm

from oncorepro.methods.ranking import fisher_score

MARKERS = 50


def mix_weights(new: pd.DataFrame, training: pd.DataFrame, classes: pd.Series) -> pd.Series:
    """Weights under which `new` has the same mix of two classes as `training`.

    A cohort's mean and spread depend on its mix, so matching them outright would move every
    sample when the mix differs. The training markers place each new sample on one axis. Its shape
    there is read as two overlapping groups, averaging over every share and every separation up to
    about the training one. Where the classes hardly part, the weights stay near 1.
    """
    shared = training.columns.intersection(new.columns)
    shared = shared[(new[shared].std() > 0) & new[shared].notna().all()]
    markers = fisher_score(training[shared], classes).nlargest(MARKERS).index
    case = (classes == classes.max()).to_numpy()
    known = standard(training[markers].to_numpy())
    direction = known[case].mean(axis=0) - known[~case].mean(axis=0)
    if not direction.any():
        return pd.Series(1.0, new.index)
    axis = known @ direction
    spreads = np.array([axis[~case].std(), axis[case].std()]) + 0.05 * axis.std()
    separation = (axis[case].mean() - axis[~case].mean()) / spreads.mean()
    place = standard(standard(new[markers].to_numpy()) @ direction)
    chance = _chance_of_case(place, separation, spreads / spreads.mean())
    share = chance.mean()
    weights = chance * case.mean() / share + (1 - chance) * (1 - case.mean()) / (1 - share)
    return pd.Series(weights, new.index)


def _chance_of_case(place: np.ndarray, separation: float, spreads: np.ndarray) -> np.ndarray:
    """The chance that each standardised `place` belongs to the upper of two normal groups."""
    grid = np.meshgrid(np.linspace(0.02, 0.98, 49), separation * np.linspace(0.1, 1.3, 13))
    share, gap = (each.reshape(-1, 1) for each in grid)
    variance = (1 - share) * spreads[0] ** 2 + share * spreads[1] ** 2
    unit = np.sqrt(variance + share * (1 - share) * gap**2)
    position = place * unit + share * gap
    lower = np.log((1 - share) * unit) + norm.logpdf(position, 0, spreads[0])
    upper = np.log(share * unit) + norm.logpdf(position, gap, spreads[1])
    either = logsumexp([lower, upper], axis=0)
    support = softmax(either.sum(axis=1) + np.log(share * (1 - share))[:, 0])
    return np.clip(support @ np.exp(upper - either), 1e-9, 1 - 1e-9)


def standard(values: Any) -> Any:
    """Values less their mean, over their standard deviation."""
    spread = np.std(values, axis=0)
    return (values - np.mean(values, axis=0)) / np.where(spread > 0, spread, 1)


def adapt(
    new: pd.DataFrame, training: pd.DataFrame, weights: pd.Series | None = None
) -> pd.DataFrame:
    """The genes of `training` in `new`, each given its training mean and spread.

    `weights`, such as those of `mix_weights`, say how much each new sample counts toward them.
    """
    values = new[training.columns].to_numpy(dtype=float)
    share = np.ones(len(new)) if weights is None else weights.loc[new.index].to_numpy()
    centred = values - np.average(values, axis=0, weights=share)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=share))
    scaled = centred / np.where(spread > 1e-9, spread, np.inf)
    known = training.to_numpy(dtype=float)
    adapted = scaled * np.nanstd(known, axis=0) + np.nanmean(known, axis=0)
    return pd.DataFrame(adapted, new.index, training.columns)
