"""The structure of a Bayesian network by PC-stable (Colombo and Maathuis, JMLR 2014)."""

from itertools import combinations
from typing import Any, Self

import networkx as nx
import numpy as np
import pandas as pd
from numba import njit
from scipy import special
from sklearn.base import BaseEstimator

from oncorepro.errors import InputError
from oncorepro.methods.features import learn_features

SINGULAR = 1e-10


class PCStable(BaseEstimator):
    """Link two columns unless some set of their neighbours makes them independent.

    The test is Student's t on the partial correlation, as in bnlearn's `pc.stable`. `edges_` has
    `source`, `target` and `directed`; an edge stays undirected where the tests do not settle its
    direction or contradict each other. The result does not depend on the order of the columns.

    Parameters
    ----------
    alpha
        The level of each test.

    Examples
    --------
    >>> PCStable().fit(cohort.log2()[genes]).edges_
    """

    def __init__(self, alpha: float = 0.05) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: object = None) -> Self:
        X = learn_features(self, X)
        values = X.to_numpy(dtype=float)
        if len(values) < 4 or not np.isfinite(values).all():
            raise InputError("A network needs at least 4 samples, with no missing values (NaN).")
        linked, separators = skeleton(values, self.alpha)
        arrows = _orient(linked, separators)
        source, target = np.nonzero(arrows | np.triu(linked & ~arrows.T))
        names = X.columns
        self.skeleton_ = pd.DataFrame(linked, names, names)
        self.edges_ = pd.DataFrame(
            {"source": names[source], "target": names[target], "directed": arrows[source, target]}
        )
        return self


def skeleton(values: np.ndarray, alpha: float) -> tuple[np.ndarray, dict]:
    """The adjacency matrix, and the columns that best separate each pair that lost its edge."""
    samples, columns = values.shape
    centred = values - values.mean(axis=0)
    unit = centred / np.where(np.ptp(values, axis=0) > 0, np.linalg.norm(centred, axis=0), np.inf)
    correlation = unit.T @ unit
    linked = ~np.eye(columns, dtype=bool)
    separators = {}
    size = 0
    while size < min(linked.sum(axis=1).max(), samples - 2):
        freedom = samples - 2 - size
        t = special.stdtrit(freedom, 1 - alpha / 2)
        before = linked.copy()
        for a, b in np.argwhere(np.triu(before)).tolist():
            weakest, given = _weakest(correlation, before, a, b, size)
            if weakest < t**2 / (t**2 + freedom):
                linked[a, b] = linked[b, a] = False
                separators[a, b] = given
        size += 1
    return linked, separators


@njit(cache=True)
def _weakest(
    correlation: np.ndarray, linked: np.ndarray, a: int, b: int, size: int
) -> tuple[float, np.ndarray]:
    """The least squared partial correlation given `size` neighbours of either end, and that set."""
    weakest, best = np.inf, np.zeros(size, np.int64)
    columns = np.full(size + 2, a)
    columns[-1] = b
    work = np.empty((size + 2, size + 2))
    for end, other in ((a, b), (b, a)):
        pool = np.flatnonzero(linked[end])
        pool = pool[pool != other]
        pick = np.arange(size)
        more = len(pool) >= size
        while more:
            for i in range(size):
                columns[i] = pool[pick[i]]
            strength = _squared_partial(correlation, columns, work)
            if strength < weakest:
                weakest, best = strength, columns[:size].copy()
            more = _next_subset(pick, len(pool))
    return weakest, best


@njit(cache=True)
def _next_subset(pick: np.ndarray, total: int) -> bool:
    for i in range(len(pick) - 1, -1, -1):
        if pick[i] < total - len(pick) + i:
            pick[i] += 1
            for j in range(i + 1, len(pick)):
                pick[j] = pick[j - 1] + 1
            return True
    return False


@njit(cache=True)
def _squared_partial(correlation: np.ndarray, columns: np.ndarray, work: np.ndarray) -> float:
    """Of the last two columns given the others, by Gaussian elimination."""
    size = len(columns)
    for i in range(size):
        for j in range(i, size):
            work[i, j] = correlation[columns[i], columns[j]]
    for k in range(size - 2):
        if work[k, k] > SINGULAR:
            for i in range(k + 1, size):
                factor = work[k, i] / work[k, k]
                for j in range(i, size):
                    work[i, j] -= factor * work[k, j]
    if min(work[-2, -2], work[-1, -1]) < SINGULAR:
        return 0.0
    return work[-2, -1] ** 2 / (work[-2, -2] * work[-1, -1])


def _orient(linked: np.ndarray, separators: dict) -> np.ndarray:
    """Arrows (row to column) from the colliders, then from the first three rules of Meek (1995)."""
    heads = np.zeros_like(linked)
    for middle, row in enumerate(linked):
        for a, b in combinations(np.flatnonzero(row), 2):
            if not linked[a, b] and middle not in separators[a, b]:
                heads[[a, b], middle] = True
    apart = ~linked & ~np.eye(len(linked), dtype=bool)
    while True:
        arrows = heads & ~heads.T
        open_ = linked & ~heads & ~heads.T
        implied = open_ & (arrows.T @ apart | arrows @ arrows)
        for a, b in np.argwhere(open_):
            between = open_[a] & arrows[:, b]
            implied[a, b] |= apart[np.ix_(between, between)].any()
        if not implied.any():
            break
        heads |= implied
    for cycle in nx.strongly_connected_components(nx.DiGraph(arrows)):
        arrows[np.ix_(list(cycle), list(cycle))] = False
    return arrows
