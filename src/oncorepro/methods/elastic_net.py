"""Ridge, lasso and elastic-net paths for a `Loss`, by Newton steps over the active genes.

The objective is glmnet's (Friedman, Hastie and Tibshirani, J Stat Softw 33:1, 2010).
"""

import numpy as np

from oncorepro.methods.losses import Loss, centres, null_working, vectorised, working

TOLERANCE = 1e-3  # On a Newton step, whose successor would be about its square.
LONGEST_STEP = 3.0  # In any patient's linear predictor: a longer step can overshoot.


def largest_penalty(x: np.ndarray, loss: Loss) -> float:
    """The smallest lasso penalty that keeps no gene."""
    residual, _ = null_working(loss)
    return float(np.abs(residual @ x).max() / len(x))


def elastic_net(
    x: np.ndarray,
    loss: Loss,
    penalties: np.ndarray,
    l1_ratio: float,
    enough: int | None = None,
    tolerance: float = TOLERANCE,
) -> np.ndarray:
    """Coefficients, penalties by genes. The path ends early once it holds `enough` genes."""
    x = np.ascontiguousarray(x, dtype=float)
    scaled = len(x) * np.asarray(penalties, dtype=float)
    enough = enough or x.shape[1] + 1
    return _path(x, loss, scaled * l1_ratio, scaled * (1 - l1_ratio), enough, tolerance)


@vectorised
def _descend(
    information: np.ndarray,
    gradient: np.ndarray,
    beta: np.ndarray,
    l1: float,
    l2: float,
    tolerance: float,
) -> None:
    """Minimise the penalised quadratic by one coordinate at a time, in place."""
    for _ in range(1000):
        moved = 0.0
        for j in range(len(beta)):
            pull = gradient[j] + information[j, j] * beta[j]
            shrunk = np.sign(pull) * max(abs(pull) - l1, 0.0)
            change = shrunk / (information[j, j] + l2 + 1e-12) - beta[j]
            if change:
                beta[j] += change
                moved = max(moved, abs(change))
                for k in range(len(beta)):
                    gradient[k] -= change * information[j, k]
        if moved < tolerance / 100:
            break


@vectorised
def _newton_step(
    x: np.ndarray,
    loss: Loss,
    eta: np.ndarray,
    beta: np.ndarray,
    l1: float,
    l2: float,
    tolerance: float,
) -> float:
    """Move `beta` and `eta` in place, and return the largest change that was called for."""
    residual, weight, risk = working(loss, eta)
    gradient = residual @ x
    active = np.empty(len(beta), np.int64)
    size = 0
    for j in range(len(beta)):
        if beta[j] or abs(gradient[j]) > l1:
            active[size] = j
            size += 1
    if not size:
        return 0.0
    columns = np.empty((len(x), size))
    weighted = np.empty((len(x), size))
    for i in range(len(x)):
        for k in range(size):
            columns[i, k] = x[i, active[k]]
            weighted[i, k] = weight[i] * columns[i, k]
    means = centres(loss, columns, weight, risk)
    information = weighted.T @ columns - means.T @ means
    step = np.empty(size)
    for k in range(size):
        step[k] = beta[active[k]]
    _descend(information, residual @ columns, step, l1, l2, tolerance)
    for k in range(size):
        step[k] -= beta[active[k]]
    shift = columns @ step
    share = min(1.0, LONGEST_STEP / np.abs(shift).max())
    for k in range(size):
        beta[active[k]] += share * step[k]
    for i in range(len(x)):
        eta[i] += share * shift[i]
    return np.abs(step).max()


@vectorised
def _path(
    x: np.ndarray, loss: Loss, l1: np.ndarray, l2: np.ndarray, enough: int, tolerance: float
) -> np.ndarray:
    path = np.zeros((len(l1), x.shape[1]))
    beta = np.zeros(x.shape[1])
    eta = np.zeros(len(x))
    for k in range(len(l1)):
        for _ in range(100):
            if _newton_step(x, loss, eta, beta, l1[k], l2[k], tolerance) < tolerance:
                break
        kept = 0
        for j in range(len(beta)):
            path[k, j] = beta[j]
            kept += beta[j] != 0
        if kept >= enough:
            return path[: k + 1]
    return path
