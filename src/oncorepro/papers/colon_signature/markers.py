"""Each gene by itself: as a test for tumour, and as a correlate of stage."""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import auc, roc_curve

from oncorepro.cohort import stage_number


def marker_table(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Each gene's direction in class 1, its AUC read that way, and its best cut (Youden 1950).

    Direction and cut are chosen on these samples, so the figures describe them and no others.
    """
    rows = {}
    for gene, values in X.loc[y.index].items():
        up = auc(*roc_curve(y, values)[:2]) >= 0.5
        false, true, _ = roc_curve(y, values if up else -values)
        best = np.argmax(true - false)
        rows[gene] = "up" if up else "down", auc(false, true), true[best], 1 - false[best]
    columns = ["direction", "auc", "sensitivity", "specificity"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def stage_correlation(X: pd.DataFrame, samples: pd.DataFrame) -> pd.DataFrame:
    """Pearson's `r` with stage, its `p` and the `fdr`, over the samples that have a stage."""
    stage = stage_number(samples).dropna()
    values = X.loc[stage.index]
    values = values.loc[:, values.max() > values.min()]
    r, p = stats.pearsonr(values.to_numpy(), stage.to_numpy()[:, None], axis=0)
    table = pd.DataFrame({"r": r, "p": p, "fdr": stats.false_discovery_control(p)}, values.columns)
    return table.reindex(X.columns)
