"""One Cox model for each gene of a genome, with Efron's ties (JASA 72:557, 1977)."""

import numba
import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from oncorepro.methods.cox import hazard_table
from oncorepro.methods.outcome import outcome


def cox_screen(X: pd.DataFrame, y: pd.DataFrame) -> pd.DataFrame:
    """`coef`, `se`, `hr`, `low`, `high`, `p` and `fdr` for one unit of each column, alone.

    Each gene uses the patients in whom it is measured. A gene with no finite estimate (it is
    constant, or it orders the deaths perfectly) gets missing values.

    Parameters
    ----------
    X
        Patients by genes.
    y
        A survival table of the same patients.

    Returns
    -------
    DataFrame
        A row for each gene.
    """
    time, event = outcome(y, X)
    order = np.argsort(-time, kind="stable")
    genes = X.to_numpy(dtype=float, na_value=np.nan).T
    coef, se = _fit_each(genes, order, time[order], event[order])
    table = hazard_table(coef, se, X.columns).assign(fdr=np.nan)
    tested = table["p"].notna()
    table.loc[tested, "fdr"] = false_discovery_control(table.loc[tested, "p"])
    return table


@numba.njit(cache=True, error_model="numpy")
def _derivatives(x: np.ndarray, time: np.ndarray, event: np.ndarray, beta: float) -> tuple:
    """Score and information, from patients in order of falling time."""
    s0 = s1 = s2 = d0 = d1 = d2 = score = information = 0.0
    tied = 0
    for i in range(len(x)):
        if not np.isnan(x[i]):
            w = np.exp(beta * x[i]) if beta else 1.0
            s0, s1, s2 = s0 + w, s1 + w * x[i], s2 + w * x[i] ** 2
            if event[i]:
                d0, d1, d2 = d0 + w, d1 + w * x[i], d2 + w * x[i] ** 2
                score, tied = score + x[i], tied + 1
        if tied and (i + 1 == len(x) or time[i + 1] != time[i]):
            for k in range(tied):
                share = k / tied
                inverse = 1 / (s0 - share * d0)
                mean = (s1 - share * d1) * inverse
                score -= mean
                information += (s2 - share * d2) * inverse - mean**2
            d0, d1, d2, tied = 0.0, 0.0, 0.0, 0
    return score, information


@numba.njit(cache=True, error_model="numpy")
def _fit_each(genes: np.ndarray, order: np.ndarray, time: np.ndarray, event: np.ndarray) -> tuple:
    """Newton's method on each standardised gene, bisecting if a step leaves the root's bracket."""
    coef, se = np.full(len(genes), np.nan), np.full(len(genes), np.nan)
    for g in range(len(genes)):
        x = genes[g][order]
        scale = np.nanstd(x)
        x = (x - np.nanmean(x)) / scale
        beta, low, high = 0.0, -np.inf, np.inf
        for _ in range(40):
            score, information = _derivatives(x, time, event, beta)
            if not information > 1e-8:
                break
            step = min(max(score / information, -1.0), 1.0)
            if abs(step) < 1e-7:
                coef[g], se[g] = (beta + step) / scale, 1 / np.sqrt(information) / scale
                break
            low, high = (beta, high) if step > 0 else (low, beta)
            beta = beta + step if low < beta + step < high else (low + high) / 2
    return coef, se
