"""Cox's and the logistic likelihood in one form, so that a learner is written once for both.

Either has the gradient `residual @ x` and the information `x.T @ diag(weight) @ x - m.T @ m`,
where `m` are the `centres` of `x`. Cox's has Breslow's ties, as in glmnet.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

compiled = njit(cache=True, nogil=True, error_model="numpy")
# Sums may be taken in any order, which lets the processor take several terms at once.
ANY_ORDER = {"reassoc", "contract"}
vectorised = njit(cache=True, nogil=True, error_model="numpy", fastmath=ANY_ORDER)
# For what only compiled code may call. It is cached within its callers: loaded a second time for
# Python, under the same name, it can fail to hand back its arrays.
part = njit(nogil=True, error_model="numpy", fastmath=ANY_ORDER, no_cpython_wrapper=True)  # type: ignore[call-overload]


class Loss(NamedTuple):
    """The outcomes of patients who are sorted by falling `time`.

    Two classes are held as if each positive had an event before any negative left. So in both
    kinds a patient with an event should outscore everyone with a later time.
    """

    survival: bool
    time: np.ndarray
    event: np.ndarray

    def take(self, rows: np.ndarray) -> "Loss":
        """The outcomes at these positions, which must be in rising order."""
        return Loss(self.survival, self.time[rows], self.event[rows])


def sorted_loss(event: np.ndarray, time: np.ndarray | None = None) -> tuple[Loss, np.ndarray]:
    """The loss of these events (or classes, with no `time`), and the order of its rows."""
    event = np.asarray(event, dtype=float)
    clock = 1 - event if time is None else np.asarray(time, dtype=float)
    order = np.argsort(-clock, kind="stable")
    return Loss(time is not None, clock[order], event[order]), order


@part
def _intercept(event: np.ndarray, eta: np.ndarray) -> float:
    share = event.mean()
    value = np.log(share / (1 - share)) - eta.mean()
    odds_against = np.exp(-eta)
    for _ in range(50):
        shift = np.exp(-value)
        gradient = information = 0.0
        for i in range(len(eta)):
            chance = 1 / (1 + shift * odds_against[i])
            gradient += event[i] - chance
            information += chance * (1 - chance)
        step = min(max(gradient / (information + 1e-12), -1.0), 1.0)
        value += step
        if abs(step) < 1e-6:
            break
    return value


@part
def working(loss: Loss, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each patient's residual, weight and relative risk under the linear predictor `eta`."""
    n = len(eta)
    residual = np.empty(n)
    weight = np.empty(n)
    risk = np.empty(n)
    if not loss.survival:
        offset = _intercept(loss.event, eta)
        for i in range(n):
            risk[i] = 1 / (1 + np.exp(-offset - eta[i]))
            residual[i] = loss.event[i] - risk[i]
            weight[i] = risk[i] * (1 - risk[i])
        return residual, weight, risk
    top = eta.max()
    jumps = np.zeros(n)
    at_risk = events = hazard = 0.0
    for i in range(n):
        risk[i] = np.exp(max(eta[i] - top, -300.0))
        at_risk += risk[i]
        events += loss.event[i]
        if i + 1 == n or loss.time[i + 1] != loss.time[i]:
            jumps[i] = events / at_risk
            events = 0.0
    for i in range(n - 1, -1, -1):
        hazard += jumps[i]
        weight[i] = risk[i] * hazard
        residual[i] = loss.event[i] - weight[i]
    return residual, weight, risk


@part
def centres(loss: Loss, x: np.ndarray, weight: np.ndarray, risk: np.ndarray) -> np.ndarray:
    """The mean of `x` in each risk set (for classes, in everyone), times the root of its weight."""
    n, p = x.shape
    means = np.empty((n if loss.survival else 1, p))
    shares = risk if loss.survival else weight
    sums = np.zeros(p)
    total = events = 0.0
    filled = 0
    for i in range(n):
        total += shares[i]
        events += loss.event[i] if loss.survival else weight[i]
        for j in range(p):
            sums[j] += shares[i] * x[i, j]
        closes = i + 1 == n or (loss.survival and loss.time[i + 1] != loss.time[i])
        if closes and events > 0:
            factor = np.sqrt(events) / total
            for j in range(p):
                means[filled, j] = factor * sums[j]
            filled += 1
            events = 0.0
    return means[:filled]


@part
def own_information(x: np.ndarray, weight: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The diagonal of the information."""
    diagonal = np.zeros(x.shape[1])
    for i in range(len(x)):
        for j in range(x.shape[1]):
            diagonal[j] += weight[i] * x[i, j] ** 2
    for i in range(len(means)):
        for j in range(x.shape[1]):
            diagonal[j] -= means[i, j] ** 2
    return diagonal


@compiled
def intercept(event: np.ndarray, eta: np.ndarray) -> float:
    """The intercept of greatest logistic likelihood beside the linear predictor `eta`."""
    return _intercept(event, eta)


@compiled
def derivatives(loss: Loss, x: np.ndarray, eta: np.ndarray) -> tuple[np.ndarray, ...]:
    """The residuals, the weights, the `centres` of `x` and the diagonal of its information."""
    residual, weight, risk = working(loss, eta)
    means = centres(loss, x, weight, risk)
    return residual, weight, means, own_information(x, weight, means)


@compiled
def null_working(loss: Loss) -> tuple[np.ndarray, np.ndarray]:
    """Residuals and weights with no gene. For survival the residuals are log-rank scores."""
    residual, weight, _ = working(loss, np.zeros(len(loss.event)))
    return residual, weight
