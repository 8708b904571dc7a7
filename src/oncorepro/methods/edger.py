"""edgeR's likelihood-ratio test (McCarthy, Chen and Smyth, 2012) for two classes.

The steps and defaults are those of calcNormFactors, estimateDisp, glmFit and glmLRT in edgeR 3.40.
"""

import numpy as np
import pandas as pd
from edgepython import squeeze_var
from edgepython.dispersion_lowlevel import maximize_interpolant
from edgepython.smoothing import locfit_by_col
from numpy.typing import ArrayLike
from scipy.special import ndtr

from oncorepro.errors import InputError
from oncorepro.methods.contrast import class_mask, gene_table
from oncorepro.methods.negative_binomial import deviances, fit_rates, profile_likelihoods
from oncorepro.methods.normalise import as_counts
from oncorepro.methods.tmm import tmm_depths

STEPS = np.arange(-10.0, 11.0)  # The grid of dispersions is 0.1 * 2 ** STEPS.
MIN_READS = 5  # A gene with fewer takes the trend's dispersion, and has no say in it.
Group = tuple[np.ndarray, np.ndarray]  # Counts (genes by samples) and the depth of each sample.


def edger(counts: pd.DataFrame, y: ArrayLike) -> pd.DataFrame:
    """Test class 1 against class 0 on raw counts (samples by genes).

    Parameters
    ----------
    counts
        Reads, samples by genes.
    y
        0 or 1 for each sample.

    Returns
    -------
    DataFrame
        By gene: `log2fc`, `statistic`, `p`, `fdr` and the `mean` log2 count per million.
        `statistic` is the signed square root of the likelihood ratio. Like a t it carries the
        direction, and its size still ranks the genes whose p-value underflows to zero.

    Examples
    --------
    >>> edger(cohort.expression, cohort.labels).nsmallest(10, "p")
    """
    positive = class_mask(counts, y)
    matrix = as_counts(counts)
    depth = tmm_depths(matrix)
    pooled = (matrix.T, depth)
    groups = [(matrix[mask].T, depth[mask]) for mask in (~positive, positive)]
    dispersion, abundance = _dispersions(pooled, groups)
    ratio = deviances(*pooled, dispersion) - sum(deviances(*g, dispersion) for g in groups)
    # An eighth of a read for each sample keeps the fold change finite when a class has none.
    low, high = (fit_rates(*g, dispersion, g[1].mean() / depth.mean() / 8) for g in groups)
    log2fc = np.log2(high / low)
    z = np.sqrt(np.maximum(ratio, 0))
    return gene_table(
        counts.columns, log2fc=log2fc, statistic=np.sign(log2fc) * z, p=2 * ndtr(-z), mean=abundance
    )


def _dispersions(pooled: Group, groups: list[Group]) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's dispersion, shrunk to a trend in abundance, and that abundance."""
    used = pooled[0].sum(axis=1) >= MIN_READS
    if used.sum() < 2:
        raise InputError(f"edgeR needs 2 genes with {MIN_READS} reads or more. Give raw counts.")
    own = np.add(*(profile_likelihoods(*g, 0.1 * 2**STEPS)[used] for g in groups))
    own -= own.max(axis=1, keepdims=True)
    common = _best(own.sum(axis=0, keepdims=True))
    abundance = np.log2(1e6 * fit_rates(*pooled, common.repeat(len(used)), 2.0))
    shared = locfit_by_col(own, abundance[used], span=min(1, 0.25 + 0.75 * (50 / len(own)) ** 0.5))
    trend = _best(shared)
    dispersion = np.full(len(used), trend[abundance[used].argmin()])
    dispersion[used] = trend

    # The more the genes' deviances scatter around the trend, the less weight the trend gets.
    df = np.sum([c.any(axis=1) * (len(depth) - 1.0) for c, depth in groups], axis=0)[used]
    scatter = np.add(*(deviances(*g, dispersion) for g in groups))[used].clip(0) / df
    prior_df = squeeze_var(scatter, df, covariate=abundance[used], legacy=True)["df_prior"]
    if np.isfinite(prior_df):
        dispersion[used] = _best(own + prior_df / (len(pooled[1]) - 2) * shared)
    return dispersion, abundance


def _best(likelihoods: np.ndarray) -> np.ndarray:
    """The dispersion at the peak of a spline through each row."""
    return 0.1 * 2 ** maximize_interpolant(STEPS, likelihoods)
