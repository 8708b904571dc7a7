"""What is predicted. An outcome owns its samples, its shuffling, its metric and its words."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from oncorepro.cohort import Cohort, is_normal
from oncorepro.errors import InputError, some
from oncorepro.folds import shuffle_labels
from oncorepro.methods.classification import positive_class
from oncorepro.methods.concordance import concordance, uno_weights
from oncorepro.methods.outcome import endpoint_table, endpoints, outcome

ClassMetric = Literal["AUC", "accuracy", "macro F1"]
MOST_CLASSES = 20
ENDPOINTS = {
    "os": ("overall survival", "deaths"),
    "dss": ("disease-specific survival", "deaths from the disease"),
    "rfs": ("relapse-free survival", "relapses"),
    "dfs": ("disease-free survival", "events"),
    "dfi": ("the disease-free interval", "recurrences"),
    "pfs": ("progression-free survival", "events"),
    "pfi": ("the progression-free interval", "progressions"),
    "efs": ("event-free survival", "events"),
    "mfs": ("metastasis-free survival", "events"),
    "dmfs": ("distant metastasis-free survival", "events"),
}


class Outcome(ABC):
    """The face that `Classes` and `TimeToEvent` share.

    `name` is the column or the endpoint, `metric` names what `value` measures, `question` says
    the outcome in words, and `unit` says what `size` counts.
    """

    name: str
    metric: Any

    @property
    @abstractmethod
    def question(self) -> str: ...

    @property
    @abstractmethod
    def unit(self) -> str: ...

    @abstractmethod
    def y(self, cohort: Cohort) -> Any:
        """The outcome of the samples that have it, which may be none."""

    @abstractmethod
    def size(self, y: Any, patients: pd.Series | None = None) -> int:
        """The patients who limit what can be learned: the rarest class, or those with an event."""

    @abstractmethod
    def predict(self, model: Any, X: Any) -> dict[str, np.ndarray]:
        """What a fitted model says of each row, as the columns of a table of predictions."""

    @abstractmethod
    def resampled(
        self, y: Any, predictions: pd.DataFrame, counts: np.ndarray | None = None
    ) -> np.ndarray:
        """The metric for each row of `counts`, which says how often each sample was drawn.

        Scores are compared only within a `fold`, since each fold's model has its own scale.
        """

    def samples(self, cohort: Cohort) -> Cohort:
        """The cohort cut down to the samples of `y`."""
        return cohort.take(self.y(cohort).index)

    def shuffle(self, cohort: Cohort, seed: int) -> Any:
        """`y` dealt afresh, with regard to patients and batches."""
        return shuffle_labels(self.y(cohort), seed, cohort.patients, cohort.samples.get("batch"))

    def table(self, y: Any, values: Any) -> pd.DataFrame:
        """Scores, calls or a table of them, as predictions in the order of `y`."""
        if isinstance(values, pd.Series | pd.DataFrame) and not values.index.equals(y.index):
            values = values.loc[y.index]
        if isinstance(values, pd.DataFrame | dict):
            return pd.DataFrame(values, y.index)
        column = "score" if self.metric in ("AUC", "C-index") else "predicted"
        return pd.DataFrame({column: np.asarray(values)}, y.index)

    def value(self, y: Any, predictions: Any) -> float:
        """The metric of these scores, calls or predictions."""
        return float(self.resampled(y, self.table(y, predictions))[0])

    def chance(self, y: Any, predictions: pd.DataFrame | None = None) -> float:
        """What the metric is worth with no information."""
        return 0.5


@dataclass(frozen=True)
class Classes(Outcome):
    """Two classes or more, under any names, from one column of the sample table.

    Parameters
    ----------
    name
        The column.
    names
        The classes. Of two, the second is the one that a high score stands for, and `y` is 1 for
        it and 0 for the other. With more, `y` holds the names.
    metric
        `AUC` (with more than two classes, the mean of each against the rest), `accuracy` or
        `macro F1`.
    rest
        Whether every class but the second counts as the first.

    Examples
    --------
    >>> response = Classes.of(cohort, "response", positive="responder")
    """

    name: str
    names: tuple[str, ...]
    metric: ClassMetric = "AUC"
    rest: bool = False

    @classmethod
    def of(
        cls, cohort: Cohort, name: str = "group", positive: str = "", metric: ClassMetric = "AUC"
    ) -> Self:
        """The classes that a cohort has. Among several, a `positive` one faces all the rest."""
        labels = _labels(cohort, name)
        names = sorted(labels.groupby(labels.str.casefold()).min())
        if not 2 <= len(names) <= MOST_CLASSES:
            found = some(names) or "none"
            raise InputError(
                f"`{name}` needs 2 to {MOST_CLASSES} classes; {cohort.name} has: {found}."
            )
        if not positive and len(names) > 2:
            return cls(name, tuple(names), metric)
        wanted = _text(positive or _natural(names) or "").casefold()
        high = next((each for each in names if each.casefold() == wanted), None)
        if high is None:
            raise InputError(
                f"Say which class of `{name}` a high score stands for, with `positive`: "
                f"one of {some(names, MOST_CLASSES)}."
            )
        names.remove(high)
        if len(names) > 1:
            return cls(name, ("the rest", high), metric, rest=True)
        return cls(name, (names[0], high), metric)

    @property
    def binary(self) -> bool:
        return len(self.names) == 2

    @property
    def question(self) -> str:
        if not self.binary:
            return f"{self.name} ({', '.join(self.names)})"
        low, high = (name.replace("tumor", "tumour") for name in self.names)
        contrast = f"{high} against {low}"
        return contrast if self.name == "group" else f"{self.name} ({contrast})"

    @property
    def unit(self) -> str:
        return "patients in the smallest class"

    def y(self, cohort: Cohort) -> pd.Series:
        labels = _labels(cohort, self.name).str.casefold()
        codes = [0, 1] if self.binary else self.names
        y = labels.map(dict(zip(map(str.casefold, self.names), codes, strict=True)))
        y = y.fillna(0) if self.rest else y.dropna()
        return y.astype(int if self.binary else object).rename(self.name)

    def size(self, y: pd.Series, patients: pd.Series | None = None) -> int:
        if y.nunique() < 2:
            return 0
        who = y.index.to_series() if patients is None else patients.loc[y.index]
        return int(who.groupby(y.to_numpy()).nunique().min())

    def predict(self, model: Any, X: Any) -> dict[str, np.ndarray]:
        if self.binary:
            return {"predicted": model.predict(X), "score": positive_score(model, X)}
        columns = {"predicted": model.predict(X)}
        if self.metric == "AUC":
            rate = getattr(model, "predict_proba", None) or model.decision_function
            seen = dict(zip(model.classes_, rate(X).T, strict=True))
            columns |= {f"score {n}": seen.get(n, np.zeros(len(X))) for n in self.names}
        return columns

    def resampled(
        self, y: pd.Series, predictions: pd.DataFrame, counts: np.ndarray | None = None
    ) -> np.ndarray:
        truth = y.to_numpy()
        counts = np.ones((1, len(y))) if counts is None else counts
        if self.metric == "AUC":
            return self._auc(truth, predictions, counts)
        calls = predictions["predicted"].to_numpy()
        if self.metric == "accuracy":
            return counts @ (truth == calls) / counts.sum(axis=1)
        classes = np.union1d(truth, calls)
        actual = truth[:, None] == classes
        called = calls[:, None] == classes
        with np.errstate(invalid="ignore"):
            each = 2 * (counts @ (actual & called)) / (counts @ actual + counts @ called)
        return np.nanmean(each, axis=1)

    def _auc(self, truth: np.ndarray, predictions: pd.DataFrame, counts: np.ndarray) -> np.ndarray:
        if self.binary:
            if not np.isin(truth, (0, 1)).all():
                raise InputError("Two classes are given as 0 and 1. Take them from `y(cohort)`.")
            contrasts = {"score": truth == 1}
        else:
            contrasts = {f"score {name}": truth == name for name in self.names if name in truth}
        each = []
        for column, case in contrasts.items():
            score = predictions[column].to_numpy(dtype=float)
            each.append(
                concordance(1.0 - case, case, 1.0 * case, score, counts, _folds(predictions))
            )
        return np.mean(each, axis=0)

    def chance(self, y: pd.Series, predictions: pd.DataFrame | None = None) -> float:
        """For accuracy, the commonest class. For macro F1, these calls dealt at random."""
        if self.metric == "AUC":
            return 0.5
        actual = y.value_counts(normalize=True)
        if self.metric == "accuracy":
            return float(actual.max())
        called = (y if predictions is None else predictions["predicted"]).value_counts(
            normalize=True
        )
        actual, called = actual.align(called, fill_value=0)
        return float((2 * actual * called / (actual + called)).mean())


@dataclass(frozen=True)
class TimeToEvent(Outcome):
    """The time to any event, judged by Uno's C-index. `y` has `time`, in months, and `event`.

    It takes one sample of each patient who has a time above zero, and none of normal tissue.

    Parameters
    ----------
    name
        The endpoint's prefix: `rfs` stands for `rfs_event` with `rfs_days`, `rfs_months` or
        `rfs_years`.
    """

    name: str = "os"
    metric = "C-index"

    @property
    def question(self) -> str:
        return ENDPOINTS[self.name][0] if self.name in ENDPOINTS else f"time to {self.name}"

    @property
    def unit(self) -> str:
        return ENDPOINTS[self.name][1] if self.name in ENDPOINTS else "events"

    def y(self, cohort: Cohort) -> pd.DataFrame:
        table = _diseased(cohort)
        if self.name not in endpoints(table):
            return pd.DataFrame({"time": [], "event": []}, table.index[:0])
        y = endpoint_table(table, self.name)
        y = y[(y["time"] > 0) & y["event"].notna()]
        repeated = cohort.patients.loc[y.index].sort_index().duplicated()
        return y[~repeated.loc[y.index]].astype({"event": int})

    def size(self, y: pd.DataFrame, patients: pd.Series | None = None) -> int:
        return int(outcome(y)[1].sum())

    def predict(self, model: Any, X: Any) -> dict[str, np.ndarray]:
        return {"score": np.asarray(model.predict(X), dtype=float)}

    def resampled(
        self, y: pd.DataFrame, predictions: pd.DataFrame, counts: np.ndarray | None = None
    ) -> np.ndarray:
        time, event = outcome(y)
        score = predictions["score"].to_numpy(dtype=float)
        return concordance(
            time, event, uno_weights(time, event), score, counts, _folds(predictions)
        )


def outcomes_of(cohort: Cohort, name: str = "both", positive: str = "") -> list[Outcome]:
    """The outcomes that the parameter `outcome` asks for.

    `name` is a column of classes, an endpoint's prefix, `survival` for `os`, or `both` for
    whichever of `group` and overall survival the cohort has. With neither, `both` takes its only
    endpoint.
    """
    times = [p for p in endpoints(cohort.samples) if len(TimeToEvent(p).y(cohort))]
    columns = {_plain(column): column for column in cohort.samples.columns}
    wanted = "os" if _plain(name) == "survival" else _plain(name)
    found: list[Outcome] = []
    if wanted == "both":
        if _labels(cohort, "group").nunique() > 1:
            found.append(Classes.of(cohort, "group", positive))
        if "os" in times or (len(times) == 1 and not found):
            found.append(TimeToEvent("os" if "os" in times else times[0]))
    elif wanted in times:
        found.append(TimeToEvent(wanted))
    elif wanted in columns:
        found.append(Classes.of(cohort, columns[wanted], positive))
    if not found:
        classes = [c for c in cohort.samples if 2 <= _labels(cohort, c).nunique() <= MOST_CLASSES]
        choices = [c for c in [*times, *classes] if str(c).rpartition("_")[0] not in times]
        asked = (
            "`group` of two classes and no survival" if wanted == "both" else f"outcome {name!r}"
        )
        raise InputError(
            f"{cohort.name} has no {asked}. For `outcome` it offers: {some(choices, 15) or 'none'}."
        )
    return found


def positive_score(model: Any, X: Any) -> np.ndarray:
    """A fitted two-class model's score for the second of its sorted classes."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    return model.predict_proba(X)[:, 1]


def _diseased(cohort: Cohort) -> pd.DataFrame:
    """The sample table without normal tissue, which only repeats its patient's outcome."""
    return cohort.samples[~is_normal(cohort.samples)]


def _labels(cohort: Cohort, column: str) -> pd.Series:
    table = cohort.samples if column == "group" else _diseased(cohort)
    known = table.reindex(columns=[column])[column].dropna()
    return known.astype(object).map(_text).astype(object)


def _text(label: Any) -> str:
    return f"{label:g}" if isinstance(label, float) else str(label).strip()


def _natural(names: list[str]) -> str | None:
    if all(name.isdecimal() for name in names):
        return max(names, key=int)
    return positive_class(names)


def _plain(name: Any) -> str:
    return "_".join(str(name).lower().replace("-", " ").replace(".", " ").split())


def _folds(predictions: pd.DataFrame) -> np.ndarray | None:
    return predictions["fold"].to_numpy() if "fold" in predictions else None
