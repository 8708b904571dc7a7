"""Single-point and bi-end stratification of survival (Qiu et al., Genome Instab Dis 3:227)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.cohort import Scale
from oncorepro.errors import InputError
from oncorepro.methods.differential import differential
from oncorepro.methods.outcome import outcome

SMALLEST_END = 5


@dataclass(frozen=True)
class Ends:
    """Short survivors, long survivors, and which of the two a signature is meant to find.

    The target's own cut-off is strict: the poorest die in under `short` months, against `long`
    or more; the best live over `long` months, against `short` or less.
    """

    target: Literal["poorest", "best"]
    short: float
    long: float

    def __post_init__(self) -> None:
        if not 0 < self.short <= self.long:
            raise InputError(f"The {self.target} prognosis needs two rising cut-offs above zero.")

    def __str__(self) -> str:
        if self.target == "poorest":
            return f"<{self.short:g} against ≥{self.long:g} months"
        return f">{self.long:g} against ≤{self.short:g} months"

    @property
    def months(self) -> float:
        """The cut-off that defines the target."""
        return self.short if self.target == "poorest" else self.long

    def gap(self, width: float) -> Self:
        """The same target, with the other end `width` months away. Zero is a single point."""
        if self.target == "poorest":
            return replace(self, long=self.short + width)
        return replace(self, short=self.long - width)

    def labels(self, y: pd.DataFrame, count_censored: bool = False) -> pd.Series:
        """1 for a short survivor and 0 for a long one. Patients in between are left out.

        So is a patient last seen alive before the first cut-off, whose class nobody knows,
        unless `count_censored` calls them a short survivor.
        """
        time, event = outcome(y)
        if self.target == "poorest":
            short = time < self.short
            long = time >= self.long
        else:
            short = time <= self.short
            long = time > self.long
        short &= event | count_censored
        return pd.Series(short, index=y.index, dtype=int)[short | long]

    def targets(self, y: pd.DataFrame, count_censored: bool = False) -> pd.Series:
        """As `labels`, with 1 for the end that the signature is meant to find."""
        short = self.labels(y, count_censored)
        return short if self.target == "poorest" else 1 - short

    def usable(self, y: pd.DataFrame) -> bool:
        """Whether each end has enough patients to compare."""
        labels = self.labels(y)
        return bool(min(labels.sum(), (1 - labels).sum()) >= SMALLEST_END)


def raised(table: pd.DataFrame, p: float = 0.05) -> list[str]:
    """The genes of a `compare_ends` table that are higher in class 1, at an uncorrected `p`."""
    return sorted(table.index[(table["p"] < p) & (table["log2fc"] > 0)])


def compare_ends(values: pd.DataFrame, labels: pd.Series, scale: Scale = "log2") -> pd.DataFrame:
    """Class 1 against class 0: edgeR for counts, and limma for the rest.

    Only genes that vary are tested, and of counts those with ten reads in a tenth of the patients.
    """
    x = values.to_numpy()
    rows = values.index.get_indexer(labels.index)
    if scale == "counts":
        tested = (x >= 10)[rows].mean(axis=0) >= 0.1
    else:
        tested = np.fmax.reduce(x[rows]) > np.fmin.reduce(x[rows])
    table = pd.DataFrame(x[np.ix_(rows, tested)], labels.index, values.columns[tested])
    return differential(table, labels, scale)


@dataclass(eq=False)
class BiEndScreen(TransformerMixin, BaseEstimator):
    """The genes of `pool` that are raised in the target; failing any, those of `fallback`.

    `pool` is what a partner cohort found. Given `counts`, edgeR tests those in place of `X`.
    """

    ends: Ends
    pool: Sequence[str]
    fallback: Sequence[str] = ()
    p: float = 0.05
    counts: pd.DataFrame | None = None

    def fit(self, X: pd.DataFrame, y: pd.DataFrame) -> Self:
        found = pd.Index([])
        if self.ends.usable(y):
            values = X if self.counts is None else self.counts
            scale: Scale = "log2" if self.counts is None else "counts"
            found = pd.Index(raised(compare_ends(values, self.ends.targets(y), scale), self.p))
        self.alone_ = not found.isin(self.pool).any()
        self.genes_ = list(found[found.isin(self.fallback if self.alone_ else self.pool)])
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.genes_]
