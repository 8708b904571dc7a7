"""Folds that keep a patient together, predictions out of fold, and shuffled labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.errors import InputError
from oncorepro.parallel import pmap

Fold = tuple[np.ndarray, np.ndarray]


def patient_codes(y: pd.Series, patients: pd.Series | None) -> np.ndarray:
    """Number the patients of `y`'s samples from 0, by name. No patients: one for each sample."""
    if patients is None:
        return np.arange(len(y))
    return pd.factorize(patients.loc[y.index], sort=True)[0]


def patient_folds(y: pd.Series, patients: pd.Series | None, n: int, seed: int = 0) -> list[Fold]:
    """Training and test positions of `n` folds, stratified by `y`, that never part a patient."""
    codes, classes = patient_codes(y, patients), pd.factorize(y, sort=True)[0]
    holds = np.zeros((codes.max() + 1, classes.max() + 1), dtype=bool)
    holds[codes, classes] = True
    if len(holds) < n:
        raise InputError(f"{n} folds need at least {n} patients, and there are {len(holds)}.")
    kinds = np.unique(holds, axis=0, return_inverse=True)[1].ravel()
    dealt = np.lexsort((np.random.default_rng(seed).permutation(len(holds)), kinds))
    fold = (np.argsort(dealt) % n)[codes]
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n)]


def positive_score(model: Any, X: pd.DataFrame | np.ndarray) -> np.ndarray:
    """A fitted two-class model's score for class 1: higher always means higher risk."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict_proba(X)[:, 1]


@dataclass(frozen=True)
class OutOfFold:
    """`table` has `y`, `predicted`, `fold` and, for two classes, `score` for each test sample."""

    table: pd.DataFrame
    models: list[Any]


def out_of_fold(estimator: Any, X: pd.DataFrame, y: pd.Series, folds: list[Fold]) -> OutOfFold:
    """Fit a fresh copy of `estimator` on each training part, and predict the part held out."""
    X = X.loc[y.index]

    def run(fold: Fold) -> tuple[pd.DataFrame, Any]:
        train, test = fold
        model = clone(estimator).fit(X.iloc[train], y.iloc[train])
        table = pd.DataFrame({"y": y.iloc[test], "predicted": model.predict(X.iloc[test])})
        if y.nunique() == 2:
            table["score"] = positive_score(model, X.iloc[test])
        return table, model

    tables, models = zip(*pmap(run, folds, "folds"), strict=True)
    table = pd.concat([part.assign(fold=k) for k, part in enumerate(tables)])
    return OutOfFold(table.loc[y.index[y.index.isin(table.index)]], list(models))


def shuffle_labels(
    y: pd.Series, seed: int, patients: pd.Series | None = None, batches: pd.Series | None = None
) -> pd.Series:
    """Labels that carry no signal, shuffled within each batch.

    In a batch made wholly of pairs, labels swap within each pair. Where no patient has two
    classes, patients trade labels. A partly paired batch is shuffled sample by sample: swaps
    within its pairs would leave every unpaired tumour a tumour, and much of the signal with it.
    """
    rng, codes, labels = np.random.default_rng(seed), patient_codes(y, patients), y.to_numpy()
    mixed = y.groupby(codes).transform("nunique").to_numpy() > 1
    batch = np.zeros(len(y)) if batches is None else pd.factorize(batches.loc[y.index])[0]
    shuffled = labels.copy()
    for rows in (np.flatnonzero(batch == name) for name in np.unique(batch)):
        if mixed[rows].all():
            by_patient = rows[np.argsort(codes[rows], kind="stable")]
            shuffled[by_patient] = labels[rows[np.lexsort((rng.random(len(rows)), codes[rows]))]]
        elif mixed[rows].any():
            shuffled[rows] = rng.permutation(labels[rows])
        else:
            _, first, patient = np.unique(codes[rows], return_index=True, return_inverse=True)
            shuffled[rows] = rng.permutation(labels[rows][first])[patient]
    return pd.Series(shuffled, index=y.index, name=y.name)
