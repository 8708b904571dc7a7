"""Robust multi-array average (Irizarry et al., Biostatistics 2003), as `affy::rma` gives it."""

import numpy as np
import pandas as pd
from scipy.signal import fftconvolve
from scipy.special import erfcx

from oncorepro.errors import InputError
from oncorepro.methods.normalise import QuantileNormaliser

GRID = 2**14


def rma(probes: pd.DataFrame) -> pd.DataFrame:
    """Log2 expression (arrays by probe sets) from perfect-match intensities (arrays by probes).

    Parameters
    ----------
    probes
        Each column is named after its probe set. All the arrays are normalised together.

    Returns
    -------
    DataFrame
    """
    values = np.array(probes, dtype=float, order="C")
    for name, row in zip(probes.index, values, strict=True):
        if not np.isfinite(row).all() or len(np.unique(row)) < 100:
            raise InputError(f"Array {name} is blank or has missing intensities. Remove it.")
        row[:] = subtract_background(row)
    values = QuantileNormaliser().fit_transform(pd.DataFrame(values, copy=False)).to_numpy()
    members = pd.Series(probes.columns).groupby(probes.columns.to_numpy()).indices
    sets = pd.Series(members).sort_index()
    result = np.empty((len(sets), len(values)))
    # Probe sets of one size are polished together, a thousand at a time.
    for _, block in sets.groupby([sets.map(len), np.arange(len(sets)) // 1000]):
        tables = np.log2(values.T[np.stack(block.tolist())])
        result[sets.index.get_indexer(block.index)] = median_polish(tables)
    return pd.DataFrame(result.T, probes.index, sets.index)


def subtract_background(values: np.ndarray) -> np.ndarray:
    """The expected signal of each probe, if signal is exponential and noise is normal."""
    mean = _mode(values[values < _mode(values)])
    below = values[values < mean] - mean
    sd = np.sqrt(2 * (below**2).sum() / (len(below) - 1))
    centre = values - mean - sd**2 / _mode(values[values > mean] - mean)
    return centre + sd * np.sqrt(2 / np.pi) / erfcx(-centre / sd / np.sqrt(2))


def _mode(values: np.ndarray) -> float:
    """The peak of an Epanechnikov density estimate, on the grids of R's `density`."""
    spread = min(values.std(ddof=1), np.subtract(*np.percentile(values, [75, 25])) / 1.34)
    width = 0.9 * (spread or values.std(ddof=1)) * len(values) ** -0.2
    grid, step = np.linspace(values.min() - 7 * width, values.max() + 7 * width, GRID, retstep=True)
    share, cell = np.modf((values - grid[0]) / step)
    mass = np.bincount(cell.astype(int), 1 - share, GRID)
    mass += np.bincount(cell.astype(int) + 1, share, GRID)
    lags = np.arange(1 - GRID, GRID) * 2 * (grid[-1] - grid[0]) / (2 * GRID - 1)
    density = fftconvolve(mass, np.maximum(1 - lags**2 / (5 * width**2), 0), mode="same")
    points = np.linspace(values.min() - 3 * width, values.max() + 3 * width, GRID)
    return points[np.interp(points, grid, density).argmax()]


def median_polish(tables: np.ndarray) -> np.ndarray:
    """Tukey's overall plus array effects, for a stack of probes-by-arrays tables.

    A table stops after ten sweeps, or when its absolute residuals change by under 1%.
    """
    residuals = tables.copy()
    active, previous = np.arange(len(tables)), np.zeros(len(tables))
    for _ in range(10):
        part = residuals[active]
        part -= np.median(part, axis=2, keepdims=True)
        part -= np.median(part, axis=1, keepdims=True)
        residuals[active] = part
        total = np.abs(part).sum(axis=(1, 2))
        moving = (total > 0) & (np.abs(total - previous) >= 0.01 * total)
        active, previous = active[moving], total[moving]
    return np.median(tables - residuals, axis=1)  # The probe effects have a median of zero.
