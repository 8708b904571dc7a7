"""Compiled negative binomial fits of one group of samples, whose means are rate x depth.

Counts are genes by samples, in any layout. A two-class GLM is two such fits, so it needs no
matrix algebra.
"""

import math

import numpy as np
from numba import njit

kernel = njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
inlined = njit(inline="always", fastmath=True, error_model="numpy")
SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
TABULATED = 8192  # Whole counts below this look up their gamma function.


@inlined
def _log(x: float) -> float:
    """log(x) for x > 0 in plain arithmetic, which the compiler vectorises; libm's it cannot."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - SQRT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    s = (mantissa - 1) / (mantissa + 1)
    z = s * s
    tail = 1 / 11 + z * (1 / 13 + z * (1 / 15 + z * (1 / 17 + z / 19)))
    atanh = s * (1 + z * (1 / 3 + z * (1 / 5 + z * (1 / 7 + z * (1 / 9 + z * tail)))))
    return exponent * math.log(2) + 2 * atanh


@inlined
def _log_gamma(x: float) -> float:
    """Stirling's series at x + 6, brought back to x by the recurrence; good to 1e-10."""
    w = x + 6
    u = 1 / w
    z = u * u
    series = u * (1 / 12 - z * (1 / 360 - z * (1 / 1260 - z / 1680)))
    rising = x * (x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5)
    return (w - 0.5) * _log(w) - w + 0.5 * math.log(2 * math.pi) + series - _log(rising)


@kernel
def _solve(y: np.ndarray, depth: np.ndarray, size: float, rate: float) -> float:
    """The maximum-likelihood rate from a first guess above zero; `size` is 1 / dispersion.

    The score is zero where the mean of (y + size) / (mu + size) is 1. The reciprocal of that mean
    is concave and nearly straight in the rate, so Newton's method on it takes about three steps.
    """
    for _ in range(100):
        score = slope = 0.0
        for i in range(len(y)):
            mu = rate * depth[i]
            weight = 1 / (mu + size)
            score += (y[i] - mu) * weight
            slope += (y[i] + size) * mu * weight * weight
        step = score / slope * (1 + score / len(y))
        rate *= max(1 + step, 0.1)
        if abs(step) < 1e-4:  # What is left is about the square of the step.
            break
    return rate


@kernel
def fit_rates(
    counts: np.ndarray, depth: np.ndarray, dispersion: np.ndarray, prior_count: float
) -> np.ndarray:
    """Each gene's rate, after adding `prior_count` reads to a sample of average depth."""
    prior = prior_count * depth / depth.mean()
    depth = depth + 2 * prior
    rates = np.zeros(len(counts))
    for gene in range(len(counts)):
        y = counts[gene] + prior
        total = y.sum()
        if total > 0:
            rates[gene] = _solve(y, depth, 1 / dispersion[gene], total / depth.sum())
    return rates


@kernel
def deviances(counts: np.ndarray, depth: np.ndarray, dispersion: np.ndarray) -> np.ndarray:
    """Each gene's residual deviance at its best rate."""
    result = np.zeros(len(counts))
    for gene in range(len(counts)):
        y = counts[gene].copy()
        size = 1 / dispersion[gene]
        half = 0.0
        total = y.sum()
        if total > 0:
            rate = _solve(y, depth, size, total / depth.sum())
            for i in range(len(y)):
                mu = rate * depth[i]
                half += y[i] * _log(max(y[i], 1e-100) / mu)
                half -= (y[i] + size) * _log((y[i] + size) / (mu + size))
        result[gene] = 2 * half
    return result


@kernel
def _add_log_gammas(sums: np.ndarray, y: np.ndarray, sizes: np.ndarray, table: np.ndarray) -> None:
    """For each size, add the sum of log gamma(y + size). Row k of `table` has it for y = k."""
    others = np.empty(len(y))
    n_others = 0
    for count in y:
        whole = np.uint64(count)
        if whole == count and whole < len(table):
            for point in range(len(sizes)):
                sums[point] += table[whole, point]
        else:
            others[n_others] = count
            n_others += 1
    for point in range(len(sizes)):
        total = 0.0
        for i in range(n_others):
            total += _log_gamma(others[i] + sizes[point])
        sums[point] += total


@kernel
def profile_likelihoods(counts: np.ndarray, depth: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The Cox-Reid adjusted log-likelihood of each gene at each dispersion, up to a constant.

    A gene with no reads says nothing about its dispersion, and its row is flat.
    """
    result = np.zeros((len(counts), len(grid)))
    sizes = 1 / grid
    table = np.empty((TABULATED, len(grid)))
    for count in range(TABULATED):
        for point, size in enumerate(sizes):
            table[count, point] = _log_gamma(count + size)
    for gene in range(len(counts)):
        y = counts[gene].copy()
        total = y.sum()
        if total == 0:
            continue
        _add_log_gammas(result[gene], y, sizes, table)
        rate = total / depth.sum()
        for point, size in enumerate(sizes):
            rate = _solve(y, depth, size, rate)
            likelihood = information = 0.0
            for i in range(len(y)):
                mu = rate * depth[i]
                likelihood -= (y[i] + size) * _log(mu + size)
                information += mu * size / (mu + size)
            likelihood += total * math.log(rate)  # The rest of sum(y log mu) is a constant.
            likelihood += len(y) * (size * _log(size) - table[0, point])
            result[gene, point] += likelihood - 0.5 * math.log(information)
    return result
