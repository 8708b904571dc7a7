"""Predictions out of fold, for any estimator and any outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.folds import Fold, over_folds, patient_codes, patient_folds, shuffle_labels
from oncorepro.methods.classification import positive_class
from oncorepro.methods.outcome import outcome as times_and_events
from oncorepro.outcomes import Classes, Outcome, TimeToEvent, positive_score

__all__ = [
    "Fold",
    "OutOfFold",
    "out_of_fold",
    "patient_codes",
    "patient_folds",
    "positive_score",
    "shuffle_labels",
]


@dataclass(frozen=True)
class OutOfFold:
    """A `table` with a row for each time that a sample was held out, and each fold's model."""

    table: pd.DataFrame
    models: list[Any]


def out_of_fold(
    estimator: Any, X: pd.DataFrame, y: Any, folds: Sequence[Fold], outcome: Outcome | None = None
) -> OutOfFold:
    """Fit a fresh copy of `estimator` on each training part, and predict the part held out.

    Parameters
    ----------
    estimator
        Any scikit-learn estimator or pipeline.
    X
        Samples by genes.
    y
        Classes, or a survival table.
    folds
        Training and test positions in `y`, as `patient_folds` gives them.
    outcome
        Says what a prediction is. By default it is told from `y`.

    Returns
    -------
    OutOfFold
        Its table has `fold`, `repeat` and a `score`, unless there are more than two
        classes. Classes also get `y` and `predicted`.
    """
    if not isinstance(y, pd.Series | pd.DataFrame):
        records = getattr(getattr(y, "dtype", None), "names", None)
        y = pd.Series(y, X.index) if not records else _survival_table(y, X.index)
    if not X.index.equals(y.index):
        X = X.loc[y.index]
    work = partial(_fit_and_predict, estimator, outcome or _told_from(y))
    predictions, models = zip(*over_folds(work, X, y, folds), strict=True)
    table = stack_folds(y, folds, predictions)
    if isinstance(y, pd.Series) and y.nunique() == 2 and "score" in table:
        names = sorted(y.unique().tolist())
        if positive_class(names) == names[0]:  # Such as `resistant`, which sorts first.
            table["score"] *= -1
    return OutOfFold(table, list(models))


def stack_folds(y: Any, folds: Sequence[Fold], predictions: Sequence[Any]) -> pd.DataFrame:
    """One table from each fold's columns of predictions, round by round in the order of `y`."""
    tests = [test for _, test in folds]
    rows = np.concatenate(tests)
    columns = {
        name: np.concatenate([part[name] for part in predictions]) for name in predictions[0]
    }
    if isinstance(y, pd.Series):
        columns = {"y": y.to_numpy()[rows]} | columns
    columns["fold"] = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
    columns["repeat"] = pd.Series(rows).groupby(rows).cumcount().to_numpy()
    return pd.DataFrame(columns, y.index[rows]).iloc[np.lexsort((rows, columns["repeat"]))]


def _fit_and_predict(
    estimator: Any, outcome: Outcome, X: pd.DataFrame, y: Any, new: pd.DataFrame
) -> tuple[dict[str, np.ndarray], Any]:
    model = clone(estimator)
    last = model[-1] if hasattr(model, "steps") else model
    if type(last).__module__.startswith("sksurv"):
        y = _records(y)
    model.fit(X, y)
    return outcome.predict(model, new), model


def _told_from(y: Any) -> Outcome:
    if isinstance(y, pd.DataFrame):
        return TimeToEvent()
    names = tuple(sorted(y.unique().tolist()))
    return Classes("class", names, "AUC" if len(names) == 2 else "accuracy")


def _survival_table(records: np.ndarray, samples: pd.Index) -> pd.DataFrame:
    time, event = times_and_events(records)
    return pd.DataFrame({"time": time, "event": event.astype(int)}, samples)


def _records(y: pd.DataFrame) -> np.ndarray:
    """A survival table as scikit-survival's estimators want it."""
    time, event = times_and_events(y)
    return np.rec.fromarrays([event, time], dtype=[("event", bool), ("time", float)]).view(
        np.ndarray
    )
