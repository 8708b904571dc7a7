"""Folds that keep a patient together, the one loop over them, and shuffled outcomes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from oncorepro.errors import InputError
from oncorepro.parallel import pmap

Fold = tuple[np.ndarray, np.ndarray]
Result = TypeVar("Result")
Labels = TypeVar("Labels", pd.Series, pd.DataFrame)


def patient_codes(y: pd.Series | pd.DataFrame, patients: pd.Series | None) -> np.ndarray:
    """Number the patients of `y`'s samples from 0, by name. No patients: one for each sample."""
    if patients is None:
        return np.arange(len(y))
    return pd.factorize(patients.loc[y.index], sort=True)[0]


def _strata(y: Any) -> np.ndarray:
    """The class of each sample, or for a survival table whether its event was seen."""
    if isinstance(y, pd.DataFrame):
        events = y.filter(regex=r"^(os_)?event$")
        y = (events if events.shape[1] else y.filter(regex=r"_event$")).iloc[:, 0]
    return pd.factorize(pd.Series(y), sort=True)[0]


def patient_folds(
    y: pd.Series | pd.DataFrame, patients: pd.Series | None, n: int, seed: int = 0
) -> list[Fold]:
    """Folds that are even in class, or in events, and never part a patient.

    Parameters
    ----------
    y
        The class of each sample, or a survival table.
    patients
        The patient of each sample, or None if no patient has two.
    n, seed
        The number of folds, and the seed that deals them.

    Returns
    -------
    list
        The training and the test positions of each fold.
    """
    codes = patient_codes(y, patients)
    classes = _strata(y)
    holds = np.zeros((codes.max() + 1, classes.max() + 1), dtype=bool)
    holds[codes, classes] = True
    if len(holds) < n:
        raise InputError(f"{n} folds need at least {n} patients, and there are {len(holds)}.")
    kinds = np.unique(holds, axis=0, return_inverse=True)[1].ravel()
    dealt = np.lexsort((np.random.default_rng(seed).permutation(len(holds)), kinds))
    fold = (np.argsort(dealt) % n)[codes]
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n)]


def repeated_folds(
    y: pd.Series | pd.DataFrame, patients: pd.Series | None, n: int, repeats: int, seed: int = 0
) -> list[Fold]:
    """`patient_folds` dealt `repeats` times, one round after the other."""
    folds = []
    for repeat in range(repeats):
        folds += patient_folds(y, patients, n, seed + repeat)
    return folds


def over_folds(
    work: Callable[[Any, Any, Any], Result], X: Any, y: Any, folds: Sequence[Fold], label: str = ""
) -> list[Result]:
    """`work(X_train, y_train, X_test)` of each fold. No held-out outcome is handed over.

    `X` and `y` are tables or arrays with the same rows.
    """

    def run(fold: Fold) -> Result:
        train, test = fold
        return work(_rows(X, train), _rows(y, train), _rows(X, test))

    return pmap(run, folds, label or "folds")


def _rows(data: Any, positions: np.ndarray) -> Any:
    return data[positions] if isinstance(data, np.ndarray) else data.iloc[positions]


def shuffle_labels(
    y: Labels, seed: int, patients: pd.Series | None = None, batches: pd.Series | None = None
) -> Labels:
    """An outcome that carries no signal, shuffled within each batch.

    In a batch made wholly of pairs, labels swap within each pair. Where no patient has two
    classes, patients trade labels. A partly paired batch is shuffled sample by sample: swaps
    within its pairs would leave every unpaired sample its class, and much of the signal with it.

    Parameters
    ----------
    y
        Classes, or a table such as that of survival, whose rows move whole.
    seed
        Fixes the shuffle.
    patients, batches
        The patient and the batch of each sample, where known.

    Returns
    -------
    Series or DataFrame
        `y` dealt to other samples, under the same index.
    """
    rng = np.random.default_rng(seed)
    codes = patient_codes(y, patients)
    mixed = pd.DataFrame(y).groupby(codes).transform("nunique").max(axis=1).to_numpy() > 1
    batch = np.zeros(len(y)) if batches is None else pd.factorize(batches.loc[y.index])[0]
    donors = np.arange(len(y))
    for name in np.unique(batch):
        rows = np.flatnonzero(batch == name)
        if mixed[rows].all():
            by_patient = rows[np.argsort(codes[rows], kind="stable")]
            donors[by_patient] = rows[np.lexsort((rng.random(len(rows)), codes[rows]))]
        elif mixed[rows].any():
            donors[rows] = rng.permutation(rows)
        else:
            _, first, patient = np.unique(codes[rows], return_index=True, return_inverse=True)
            donors[rows] = rng.permutation(rows[first])[patient]
    return y.iloc[donors].set_axis(y.index)
