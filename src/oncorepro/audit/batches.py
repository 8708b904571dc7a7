"""Keep a difference between batches from passing for one between patients."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

import pandas as pd
from scipy.special import betaincc

from oncorepro.cohort import Cohort
from oncorepro.methods.tuned_ridge import encode, residuals
from oncorepro.outcomes import Classes, Outcome

# Batches are ignored only if their outcomes differ less than is typical of chance. With 0.1 here,
# a score that shares the outcome's batch effect passes a 2.5% test in 6% to 17% of cohorts.
ALIKE = 0.5
DIFFERENT = 0.1
FEWEST = 5  # Patients of the rarest class, or with an event, who must have a batch mate.
Values = TypeVar("Values", pd.Series, pd.DataFrame)


@dataclass(frozen=True, eq=False)
class Batches:
    """What a cohort's batches mean for one outcome.

    `strata` numbers each sample's batch, if only batch mates should be compared. `confounded` says
    that outcome and batch coincide, so that nothing can tell them apart. `p` tests that the outcome
    is alike in all batches.
    """

    strata: pd.Series | None = None
    confounded: bool = False
    p: float = 1.0

    @classmethod
    def of(cls, cohort: Cohort, outcome: Outcome) -> Self:
        if not cohort.has("batch"):
            return cls()
        y = outcome.y(cohort)
        names = cohort.samples.loc[y.index, "batch"]
        codes = pd.Series(pd.factorize(names, use_na_sentinel=False)[0], y.index)
        if not (1 < codes.nunique() < len(y) and outcome.size(y)):
            return cls()
        p = _p_of_no_difference(codes, y)
        if isinstance(outcome, Classes) and _give_away(codes, y):
            return cls(None, True, p)
        comparable = sum(outcome.size(part) for _, part in y.groupby(codes) if len(part) > 1)
        if comparable < FEWEST:
            return cls(None, p < DIFFERENT, p)
        return cls(codes if p < ALIKE else None, False, p)

    def stratified(self, table: pd.DataFrame) -> pd.DataFrame:
        """Predictions whose `fold` also parts the strata. `model` keeps the fold as it was."""
        model = table.get("fold", 0)
        if self.strata is None:
            return table.assign(model=model)
        batch = self.strata.loc[table.index].to_numpy()
        return table.assign(model=model, fold=model * (self.strata.max() + 1) + batch)

    def levelled(self, values: Values) -> Values:
        """The values, with each stratum moved to the mean of all."""
        if self.strata is None:
            return values
        means = values.groupby(self.strata).transform("mean")
        within = (values - means).round(9)  # What is constant in each batch must be 0 exactly.
        return within + values.mean()


def _give_away(batches: pd.Series, classes: pd.Series) -> bool:
    """Whether naming each batch's commonest class errs under a fifth as often as the cohort's."""
    counts = pd.crosstab(batches.to_numpy(), classes.to_numpy())
    minorities = (counts.sum(axis=1) - counts.max(axis=1)).sum()
    return bool(minorities < 0.2 * (len(classes) - counts.sum().max()))


def _p_of_no_difference(batches: pd.Series, y: Any) -> float:
    """An analysis of variance. A log-rank test would err where the batches are small."""
    between = batches.nunique() - 1
    within = len(y) - 1 - between
    left = pd.DataFrame(residuals(encode(y)), y.index)
    explained = (left.groupby(batches).transform("mean") ** 2).sum() / (left**2).sum()
    p = betaincc(between / 2, within / 2, explained.clip(upper=1))
    return float(p.min() * len(p))
