"""How well a score orders patients in time, allowing for censoring. Higher is always worse."""

from typing import Any, TypeAlias

import numba
import numpy as np
import pandas as pd

from oncorepro.errors import InputError
from oncorepro.methods.outcome import followed_before, outcome

Scores: TypeAlias = pd.Series | np.ndarray
TOGETHER = 64  # Resamples that pass through the patients side by side, in vector arithmetic.


@numba.njit(cache=True, inline="always")
def _add(sums: np.ndarray, row: int, values: np.ndarray, source: int) -> None:
    for draw in range(sums.shape[1]):
        sums[row, draw] += values[source, draw]


@numba.njit(cache=True)
def _ordered_pairs(
    time: np.ndarray, weight: np.ndarray, censored: np.ndarray, rank: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """For each column of `counts`: the weight of the rightly ordered pairs, and of all pairs.

    Patients come in order of falling time. A tie in score counts half.
    """
    n, draws = counts.shape
    sums = np.zeros((2, draws))
    tree = np.zeros((n + 1, draws))  # A Fenwick tree of the ranks of those followed for longer.
    later = np.zeros((1, draws))
    lower = np.zeros((1, draws))
    added = 0
    for i in range(n):
        if weight[i] == 0:
            continue
        while added < i and (time[added] != time[i] or censored[added] != censored[i]):
            _add(later, 0, counts, added)
            k = rank[added] + 1
            while k <= n:
                _add(tree, k, counts, added)
                k += k & -k
            added += 1
        for k in (rank[i], rank[i] + 1):
            while k > 0:
                _add(lower, 0, tree, k)
                k -= k & -k
        for draw in range(draws):
            share = weight[i] * counts[i, draw]
            sums[0, draw] += share * lower[0, draw] / 2
            sums[1, draw] += share * later[0, draw]
            lower[0, draw] = 0
    return sums


def concordance(
    time: np.ndarray,
    event: np.ndarray,
    weight: np.ndarray,
    score: np.ndarray,
    counts: np.ndarray | None = None,
    strata: np.ndarray | None = None,
) -> np.ndarray:
    """The share of pairs in which the patient with the earlier event has the higher score.

    A pair counts by that patient's `weight`, and only within a stratum. There is one answer for
    each row of `counts`, which says how often a resample drew each patient.
    """
    counts = np.ones((1, len(time))) if counts is None else counts
    strata = np.zeros(len(time)) if strata is None else strata
    if np.isnan(score).any():
        return np.full(len(counts), np.nan)
    order = np.lexsort((event, -time))
    sums = np.zeros((2, len(counts)))
    for stratum in np.unique(strata):
        rows = order[strata[order] == stratum]
        rank = np.sort(score[rows]).searchsorted(score[rows])
        patients = (time[rows], weight[rows], ~event[rows], rank)
        for start in range(0, len(counts), TOGETHER):
            some = slice(start, start + TOGETHER)
            drawn = np.ascontiguousarray(counts[some].T[rows], dtype=float)
            sums[:, some] += _ordered_pairs(*patients, drawn)
    with np.errstate(invalid="ignore"):
        return np.minimum(sums[0] / sums[1], 1)


def uno_weights(time: np.ndarray, event: np.ndarray, months: float | None = None) -> np.ndarray:
    """The weight of each event up to `months`, which by default is the `horizon`."""
    followed = followed_before(time, event)
    months = months or time[followed >= 0.2].max()
    return (event & (time <= months)) / followed**2


def horizon(y: Any) -> float:
    """The last month at which the chance of being uncensored is still a fifth."""
    time, event = outcome(y)
    return float(time[followed_before(time, event) >= 0.2].max())


def aligned(y: Any, score: Scores) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Times, events and scores of the same patients. A Series is matched by sample."""
    if isinstance(score, pd.Series) and isinstance(y, pd.DataFrame):
        score = score.reindex(y.index)
    values = np.asarray(score, dtype=float)
    if values.shape != (len(y),) or np.isnan(values).any():
        raise InputError("Each patient needs one risk score. Drop those who have none.")
    return *outcome(y), values


def c_index(y: Any, score: Scores, months: float | None = None) -> float:
    """Uno's concordance (Stat Med 30:1105, 2011).

    Parameters
    ----------
    y
        A table with `time` and `event`, or with `os_months` and `os_event`.
    score
        A risk for each patient.
    months
        Events count up to this time. By default it is the last at which a fifth of the patients
        are uncensored, because later events would get huge weights.

    Returns
    -------
    float
        0.5 is chance, and 1 is a faultless order.
    """
    time, event, values = aligned(y, score)
    return float(concordance(time, event, uno_weights(time, event, months), values)[0])


def harrell_c(y: Any, score: Scores) -> float:
    """Harrell's concordance (JAMA 247:2543, 1982), in which every event counts alike."""
    time, event, values = aligned(y, score)
    return float(concordance(time, event, event.astype(float), values)[0])


def auc_by(time: np.ndarray, event: np.ndarray, score: np.ndarray, months: float) -> float:
    """`time_auc` on arrays."""
    cases = event & (time <= months)
    controls = np.sort(score[time > months])
    if not (cases.any() and len(controls)):
        return np.nan
    below = controls.searchsorted(score[cases]) + controls.searchsorted(score[cases], "right")
    weight = 1 / followed_before(time, event)[cases]
    return min(float(np.average(below, weights=weight) / (2 * len(controls))), 1.0)


def time_auc(y: Any, score: Scores, months: float) -> float:
    """The AUC for an event within `months`, weighted for censoring (Uno, JASA 102:527, 2007).

    Parameters
    ----------
    y, score
        As for `c_index`.
    months
        The time at which those with an event are compared with those still without one.

    Returns
    -------
    float
        NaN if there is no event by then, or nobody is followed for longer.
    """
    return auc_by(*aligned(y, score), months)
