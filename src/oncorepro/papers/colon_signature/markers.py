"""What a fixed list of genes shows: of tumour and normal, of stage, and of survival."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import balanced_accuracy_score, roc_curve

from oncorepro.audit.resampling import out_of_fold
from oncorepro.cohort import stage_number
from oncorepro.folds import patient_folds
from oncorepro.methods.classification import auc
from oncorepro.methods.kaplan_meier import best_cutpoint, split, survival_test
from oncorepro.methods.plsda import PLSDA, principal_components, separable


def marker_table(X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Each gene's direction in class 1, its AUC read that way, and its best cut (Youden 1950).

    Direction and cut are chosen on these samples, so the figures describe them and no others.
    """
    rows = {}
    for gene, values in X.loc[y.index].items():
        up = auc(y, values) >= 0.5
        oriented = values if up else -values
        false, true, _ = roc_curve(y, oriented)
        best = np.argmax(true - false)
        rows[gene] = "up" if up else "down", auc(y, oriented), true[best], 1 - false[best]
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


def rising(correlations: pd.DataFrame) -> list[str]:
    """The genes of `stage_correlation` that rise with stage at 0.05."""
    return list(correlations.index[(correlations["r"] > 0) & (correlations["p"] < 0.05)])


def views(X: pd.DataFrame, kinds: pd.Series) -> dict[str, pd.DataFrame]:
    """The samples on two components, without and with a sight of their groups."""
    return {"PCA": principal_components(X), "PLS-DA": PLSDA().fit(X, kinds).transform(X)}


def separation(X: pd.DataFrame, y: pd.Series, kinds: pd.Series) -> dict[str, float]:
    """Whether a line parts the classes in each view, and how well the first two clusters do."""
    halves = fcluster(linkage(np.nan_to_num(stats.zscore(X)), "complete"), 2, "maxclust")
    apart = {view: separable(scores, y) for view, scores in views(X, kinds).items()}
    return apart | {"clusters": 0.5 + abs(auc(y, halves) - 0.5)}


def told_apart(X: pd.DataFrame, groups: pd.DataFrame, folds: int, seed: int) -> pd.Series:
    """The held-out balanced accuracy of PLS-DA for each column of `groups`."""
    found = {}
    for name, column in groups.items():
        known = column.dropna()
        calls = out_of_fold(PLSDA(), X, known, patient_folds(known, None, folds, seed)).table
        found[name] = balanced_accuracy_score(known, calls["predicted"])
    return pd.Series(found, dtype=float)


def cut_points(X: pd.DataFrame, y: pd.DataFrame, shuffles: int, seed: int = 0) -> pd.DataFrame:
    """Each gene's `best_cutpoint`, unless four patients in five have the same value."""
    rows = {}
    for gene, values in X.loc[y.index].items():
        if values.value_counts(normalize=True).iloc[0] <= 0.8:
            rows[gene] = best_cutpoint(values, y, shuffles=shuffles, seed=seed)
    return pd.DataFrame(rows.values(), list(rows), ["cut", "p", "naive_p", "high_is_worse"])


def curves(X: pd.DataFrame, y: pd.DataFrame) -> dict[str, tuple]:
    """For `survival_grid`: each gene split at its median, and at its best cut."""
    panels = {}
    for gene, best in cut_points(X, y, 0).iterrows():
        for name, cut in {"median": None, "best cut": best["cut"]}.items():
            groups = split(X.loc[y.index, gene], cut)
            panels[f"{gene}, {name}"] = y, groups, survival_test(y, groups)
    return panels
