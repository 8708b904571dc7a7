"""Kaplan-Meier curves, tests between them, and an honest search for a cut-point."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtri

from oncorepro.errors import InputError
from oncorepro.methods.outcome import event_table, outcome

Test = Literal["logrank", "gehan", "peto"]


class Cutpoint(NamedTuple):
    """Values above `cut` are high. `p` allows for the search, and `naive_p` does not."""

    cut: float
    p: float
    naive_p: float
    high_is_worse: bool


def kaplan_meier(y: pd.DataFrame) -> pd.DataFrame:
    """By month: `survival`, its 95% band `low` and `high`, `at_risk` and `censored`."""
    time, event = outcome(y)
    place, at_risk, events = event_table(time, event)
    survival = np.cumprod(1 - events / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        greenwood = np.cumsum(events / (at_risk * (at_risk - events)))
        half = np.nan_to_num(ndtri(0.975) * np.sqrt(greenwood) / -np.log(survival))
    band = {"low": survival ** np.exp(half), "high": survival ** np.exp(-half)}  # On log(-log).
    counts = {"at_risk": at_risk, "censored": np.bincount(place, ~event).astype(int)}
    curve = pd.DataFrame({"survival": survival} | band | counts, np.unique(time))
    if time.min() > 0:
        start = pd.DataFrame([[1.0, 1.0, 1.0, len(time), 0]], [0.0], curve.columns)
        curve = pd.concat([start, curve])
    return curve.rename_axis("months")


def survival_test(
    y: pd.DataFrame, groups: pd.Series, test: Test = "logrank", strata: pd.Series | None = None
) -> float:
    """Test whether survival is equal in all groups.

    Parameters
    ----------
    y
        A survival table.
    groups
        The group of each patient. Those with none are left out.
    test
        `gehan` (Gehan-Breslow-Wilcoxon) weights an event by the number at risk, and `peto` by the
        share still free of it, as R's `survdiff(rho = 1)` does.
    strata
        If given, such as each patient's batch, patients are compared only within one.

    Returns
    -------
    float
        The p-value, or NaN if no event falls while two groups are followed.
    """
    time, event = outcome(y, groups)
    codes, names = pd.factorize(groups)
    known = codes >= 0
    if len(names) < 2 or not event[known].any():
        return np.nan
    stratum = np.zeros(len(y)) if strata is None else pd.factorize(strata.loc[y.index])[0]
    members = codes[:, None] == np.arange(1, len(names))
    parts = []
    for each in np.unique(stratum[known]):
        rows = known & (stratum == each)
        parts.append(_excess(time[rows], event[rows], members[rows], test))
    excess, covariance = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
    df = np.linalg.matrix_rank(covariance)
    return float(chdtrc(df, excess @ np.linalg.pinv(covariance) @ excess)) if df else np.nan


def _excess(
    time: np.ndarray, event: np.ndarray, members: np.ndarray, test: Test
) -> tuple[np.ndarray, np.ndarray]:
    """Observed less expected events in each group (a column of `members`), and their covariance."""
    place, at_risk, events = event_table(time, event)
    leaving = np.zeros((len(at_risk), members.shape[1]))
    np.add.at(leaving, place, members)
    shares = leaving[::-1].cumsum(axis=0)[::-1] / at_risk[:, None]
    before = np.append(1, np.cumprod(1 - events / at_risk)[:-1])
    weight = {"logrank": np.ones(len(at_risk)), "gehan": at_risk, "peto": before}[test]
    excess = (weight[place] * event) @ members - (weight * events) @ shares
    spread = weight**2 * events * (at_risk - events) / np.maximum(at_risk - 1, 1)
    return excess, np.diag(spread @ shares) - (shares.T * spread) @ shares


def split(values: pd.Series, cut: float | None = None) -> pd.Series:
    """`high` above the cut, which is the median by default, and `low` otherwise.

    Where most values tie at the top, nothing is above the median, so those are the high ones.
    """
    if cut is None:
        cut = values.median()
        if values.min() < cut == values.max():
            cut = values[values < cut].max()
    high = values > cut
    return high.map({True: "high", False: "low"}).where(values.notna())


def best_cutpoint(
    values: pd.Series, y: pd.DataFrame, smallest: float = 0.1, shuffles: int = 9999, seed: int = 0
) -> Cutpoint:
    """The cut with the largest log-rank statistic that leaves a `smallest` share on each side.

    Its p-value repeats the whole search on shuffled patients: the maximally selected rank
    statistic of Lausen and Schumacher, Biometrics 48:73 (1992).
    """
    outcome(y, values)
    known = values.notna().to_numpy()
    order = np.argsort(values[known].to_numpy(), kind="stable")
    values, y = values[known].iloc[order], y[known].iloc[order]
    time, event = outcome(y)
    n, below = len(y), np.flatnonzero(np.diff(values.to_numpy())) + 1
    below = below[np.minimum(below, n - below) >= smallest * n]
    if not (len(below) and event.any()):
        raise InputError(f"A cut-point needs a death, and {smallest:.0%} of patients on each side.")
    place, at_risk, deaths = event_table(time, event)
    excess = event - np.cumsum(deaths / at_risk)[place]
    spread = np.sqrt(below * (n - below))
    observed = excess.cumsum()[below - 1] / spread
    best, rng = np.abs(observed).argmax(), np.random.default_rng(seed)
    null = [
        np.abs(rng.permutation(excess).cumsum()[below - 1] / spread).max() for _ in range(shuffles)
    ]
    p = (1 + np.sum(np.array(null) >= abs(observed[best]) - 1e-12)) / (1 + shuffles)
    cut = float(values.iloc[below[best] - 1])
    return Cutpoint(cut, float(p), survival_test(y, split(values, cut)), bool(observed[best] < 0))
