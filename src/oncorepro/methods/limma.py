"""limma's moderated t-test (Smyth, 2004) for two classes."""

import numpy as np
import pandas as pd
from edgepython import squeeze_var
from numpy.typing import ArrayLike
from scipy.special import stdtr

from oncorepro.methods.contrast import class_mask, gene_table


def limma(values: pd.DataFrame, y: ArrayLike) -> pd.DataFrame:
    """Test class 1 against class 0 on log2 values (samples by genes), as lmFit and eBayes do.

    Parameters
    ----------
    values
        Missing values are left out gene by gene; a gene with none in a class gets no test.
    y
        0 or 1 for each sample.

    Returns
    -------
    DataFrame
        By gene: `log2fc`, the moderated t as `statistic`, `p`, `fdr` and the `mean` value.

    Examples
    --------
    >>> limma(cohort.log2(), cohort.labels).nsmallest(10, "p")
    """
    positive = class_mask(values, y)
    matrix = values.to_numpy(dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        (n0, n1), (sum0, sum1), squares = np.stack(
            [_moments(matrix[~positive]), _moments(matrix[positive])], axis=1
        )
        df = np.maximum(n0 - 1, 0) + np.maximum(n1 - 1, 0)
        shrunk = squeeze_var(squares.sum(axis=0) / df, df, legacy=True)
        log2fc = sum1 / n1 - sum0 / n0
        mean = (sum0 + sum1) / (n0 + n1)
        t = log2fc / np.sqrt(shrunk["var_post"] * (1 / n0 + 1 / n1))
    p = 2 * stdtr(np.minimum(df + shrunk["df_prior"], df.sum()), -np.abs(t))
    return gene_table(values.columns, log2fc=log2fc, statistic=t, p=p, mean=mean)


def _moments(matrix: np.ndarray) -> np.ndarray:
    """The count, sum and sum of squared deviations of each column's known values."""
    known = np.isfinite(matrix)
    n, total = known.sum(axis=0), matrix.sum(axis=0, where=known)
    return np.array([n, total, np.square(matrix - total / n).sum(axis=0, where=known)])
