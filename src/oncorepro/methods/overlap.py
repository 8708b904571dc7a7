"""Weighted co-expression networks (Zhang and Horvath 2005): connectivity and topological overlap.

The network is unsigned: the adjacency of two genes is their absolute correlation raised to a
power. It is computed a strip at a time, in single precision, and never stored whole.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numba import njit
from scipy.linalg.blas import sgemm, ssyrk

from oncorepro.errors import InputError
from oncorepro.progress import progress

STRIP = 512
# Adjacencies this small change no result, but their products underflow, which is very slow.
NEGLIGIBLE = 1e-15


def unit_genes(x: pd.DataFrame) -> np.ndarray:
    """Genes by samples, centred and of length one, so that a dot product is a correlation."""
    values = x.to_numpy(dtype=float).T
    if min(x.shape) < 4:
        raise InputError(f"A network needs 4 samples and 4 genes, not {len(x)} and {len(values)}.")
    if not (np.isfinite(values).all() and np.ptp(values, axis=1).all()):
        raise InputError("Some genes are constant or have gaps: pass `variable_genes(x)` instead.")
    values = values - values.mean(axis=1, keepdims=True)
    return (values / np.linalg.norm(values, axis=1, keepdims=True)).astype(np.float32, order="C")


def _strips(size: int, label: str) -> Iterator[slice]:
    for start in progress(range(0, size, STRIP), label):
        yield slice(start, min(start + STRIP, size))


def _correlation(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    # NumPy and SciPy each bring a BLAS, and their idle threads would compete if both were used.
    return sgemm(1.0, columns.T, rows.T, trans_a=True).T


def _adjacency(rows: np.ndarray, columns: np.ndarray, power: float) -> np.ndarray:
    r = _correlation(rows, columns)
    np.clip(np.abs(r, out=r), np.float32(NEGLIGIBLE ** (1 / power)), 1, out=r)
    return np.power(r, np.float32(power), out=r)


@njit(cache=True, nogil=True, fastmath=True)
def _power_sums(r: np.ndarray, highest: int) -> np.ndarray:
    sums, zero = np.empty((len(r), highest)), np.float32(0)
    for i in range(len(r)):
        raised = np.abs(r[i])
        for power in range(highest):
            total = zero
            for j in range(len(raised)):
                a = raised[j]
                total += a
                raised[j] = a * abs(r[i, j]) if a > np.float32(NEGLIGIBLE) else zero
            sums[i, power] = total
    return sums


def connectivity(x: pd.DataFrame, highest: int) -> np.ndarray:
    """Each gene's summed adjacency to the others (genes by powers 1 to `highest`), in one pass."""
    z, sums = unit_genes(x), []
    for strip in _strips(len(z), "soft threshold"):
        r = _correlation(z[strip], z)
        np.fill_diagonal(r[:, strip], 0)
        sums.append(_power_sums(r, highest))
    return np.vstack(sums)


def topological_overlap(x: pd.DataFrame, power: float, among: pd.Index | None = None) -> np.ndarray:
    """How far each two genes share their neighbours, from 0 to 1, with zeros on the diagonal.

    `among` limits the result to some of the genes; their neighbours still come from all.
    """
    if not power >= 1:
        raise InputError(f"The soft power is {power}; give 1 or more.")
    z = unit_genes(x)
    place = np.arange(len(z)) if among is None else x.columns.get_indexer(among)
    if (place < 0).any():
        raise InputError("Some genes of the module are not in this expression table.")
    own, k = z[place], np.zeros(len(place))
    shared = np.zeros((len(place), len(place)), np.float32, order="F")
    for strip in _strips(len(z), "topological overlap"):
        a = _adjacency(z[strip], own, power)
        inside = np.flatnonzero((strip.start <= place) & (place < strip.stop))
        a[place[inside] - strip.start, inside] = 0
        k += a.sum(axis=0)
        shared = ssyrk(1.0, a.T, beta=1.0, c=shared, overwrite_c=True)
    overlap, k = shared.T, k.astype(np.float32)  # Only the lower triangle is filled so far.
    for strip in _strips(len(own), "topological overlap"):
        a, part = _adjacency(own[strip], own[: strip.stop], power), overlap[strip, : strip.stop]
        part += a
        part /= np.minimum(k[strip, None], k[: strip.stop]) + (1 - a)
        corner = np.tril(part[:, strip], -1)
        part[:, strip] = corner + corner.T
        for start in range(0, strip.start, STRIP):
            overlap[start : start + STRIP, strip] = part[:, start : start + STRIP].T
    return overlap
