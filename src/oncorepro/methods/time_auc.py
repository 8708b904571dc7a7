"""The time-dependent AUC of many resamples at once. `concordance.time_auc` defines it."""

import numba
import numpy as np


def resampled_time_auc(
    time: np.ndarray, event: np.ndarray, score: np.ndarray, months: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """The AUC at each of `months` (columns), for each row of `counts`.

    `counts` says how often a resample drew each patient. Each has its own censoring weights.
    """
    by_time = np.argsort(time, kind="stable")
    by_score = np.argsort(score[by_time], kind="stable")
    drawn = np.ascontiguousarray(counts.T[by_time])
    weights = _event_weights(time[by_time], event[by_time], drawn)
    return _areas(time[by_time], score[by_time], by_score, months, drawn, weights).T


@numba.njit(cache=True, error_model="numpy")
def _event_weights(time: np.ndarray, event: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Each patient's step in the Kaplan-Meier curve, which is their weight against censoring.

    Patients (rows) come in order of time. The resamples run side by side in the inner loops.
    """
    n, draws = drawn.shape
    weights = np.zeros((n, draws), np.float32)
    at_risk = np.zeros(draws)
    for i in range(n):
        for b in range(draws):
            at_risk[b] += drawn[i, b]
    survival = np.ones(draws)
    share = np.zeros(draws)
    for i in range(n):
        if i == 0 or time[i] != time[i - 1]:
            for b in range(draws):
                share[b] = survival[b] / max(at_risk[b], 1.0)
        for b in range(draws):
            at_risk[b] -= drawn[i, b]
        if event[i]:
            for b in range(draws):
                weights[i, b] = share[b] * drawn[i, b]
                survival[b] -= share[b] * drawn[i, b]
    return weights


@numba.njit(cache=True, error_model="numpy")
def _areas(
    time: np.ndarray,
    score: np.ndarray,
    by_score: np.ndarray,
    months: np.ndarray,
    drawn: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    """Walk up the scores. A case earns the controls below it, and half of those level with it."""
    n, draws = drawn.shape
    areas = np.zeros((len(months), draws))
    for k in range(len(months)):
        controls = np.zeros(draws)
        cases = np.zeros(draws)
        start = 0
        for end in range(1, n + 1):
            if end < n and score[by_score[end]] == score[by_score[start]]:
                continue
            for half in range(2):
                for i in by_score[start:end]:
                    if time[i] > months[k]:
                        for b in range(draws):
                            controls[b] += drawn[i, b] / 2
                for i in by_score[start:end]:
                    if half == 0 and time[i] <= months[k]:
                        for b in range(draws):
                            areas[k, b] += weights[i, b] * controls[b]
                            cases[b] += weights[i, b]
            start = end
        for b in range(draws):
            areas[k, b] /= cases[b] * controls[b]
    return areas
