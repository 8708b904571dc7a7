"""Estimates with 95% intervals, for predictions from a model that is held fixed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numba import njit

from oncorepro.folds import patient_codes
from oncorepro.methods.classification import accuracy, auc, binary_metrics, f1, majority_accuracy
from oncorepro.outcomes import Outcome

__all__ = [
    "Estimate",
    "accuracy",
    "auc",
    "binary_metrics",
    "bootstrap",
    "estimate",
    "f1",
    "interval",
    "majority_accuracy",
]

Metric = Callable[[np.ndarray, np.ndarray], float]


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:z.2f} (95% interval {self.low:z.2f} to {self.high:z.2f})"

    def never_certain(self, patients: int) -> "Estimate":
        """Widened to the exact binomial bound for no error among so many `patients`.

        A faultless result gives every resample the same value, and so an interval of no width.
        """
        bound = 0.025 ** (1 / max(patients, 1))
        low = np.min([self.low, bound, self.value])
        high = np.max([self.high, 1 - bound, self.value])
        return Estimate(self.value, float(low), float(high))


def resamples(units: np.ndarray, n: int, seed: int) -> np.ndarray:
    """How often each of `n` bootstrap draws (rows) holds each sample. `units` move whole."""
    rng = np.random.default_rng(seed)
    count = units.max() + 1
    drawn = np.zeros((n, count), dtype=np.uint8)
    step = max(1, 2**15 // count)  # So many rows stay in the cache.
    for start in range(0, n, step):
        block = drawn[start : start + step]
        _tally(rng.integers(count, size=block.shape, dtype=np.uint32), block)
    return drawn.T[units].T


@njit(cache=True)
def _tally(picks: np.ndarray, counts: np.ndarray) -> None:
    for row in range(len(picks)):
        for pick in picks[row]:
            counts[row, pick] += 1


def percentiles(value: float, draws: Any) -> Estimate:
    """A value with the middle 95% of its bootstrap draws. Draws that give NaN are left out."""
    if np.isnan(value) or np.isnan(draws).all():
        return Estimate(float(value), np.nan, np.nan)
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))


def bootstrap(
    statistic: Callable[[np.ndarray], float], units: np.ndarray, n: int = 1000, seed: int = 0
) -> Estimate:
    """A percentile interval for `statistic(row positions)`. `units` numbers the patients from 0."""
    rows = np.arange(len(units))
    draws = [statistic(np.repeat(rows, counts)) for counts in resamples(units, n, seed)]
    return percentiles(statistic(rows), draws)


def interval(
    metric: Metric,
    y: pd.Series,
    values: pd.Series | np.ndarray,
    patients: pd.Series | None = None,
    n: int = 1000,
    seed: int = 0,
) -> Estimate:
    """A metric between 0 and 1, with a 95% interval that resamples patients.

    It holds the model fixed, so it is right for a new cohort and too narrow for predictions out
    of fold. For those, `cross_validate` gives the interval.

    Parameters
    ----------
    metric
        A function of labels and values, such as `auc`.
    y, values
        The class, and the score or call, of each sample.
    patients
        The patient of each sample, or None if no patient has two.
    n, seed
        The number of resamples, and their seed.

    Returns
    -------
    Estimate
    """
    units = patient_codes(y, patients)
    truth = np.asarray(y)
    given = np.asarray(values.loc[y.index] if isinstance(values, pd.Series) else values)
    found = bootstrap(lambda rows: metric(truth[rows], given[rows]), units, n, seed)
    return found.never_certain(pd.Series(units).groupby(truth).nunique().min())


def estimate(
    outcome: Outcome,
    y: Any,
    predictions: Any,
    patients: pd.Series | None = None,
    n: int = 1000,
    seed: int = 0,
) -> Estimate:
    """The outcome's metric for a fixed model's scores or calls, with a 95% interval."""
    table = outcome.table(y, predictions)
    draws = outcome.resampled(y, table, resamples(patient_codes(y, patients), n, seed))
    found = percentiles(outcome.value(y, table), draws)
    return found.never_certain(outcome.size(y, patients))
