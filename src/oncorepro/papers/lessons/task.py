"""One task for several ways of choosing genes: death before a horizon, on the same patients."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from oncorepro.audit.covariates import covariate_table
from oncorepro.cohort import Cohort, is_normal, stage_number
from oncorepro.errors import InputError
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.outcomes import Classes
from oncorepro.papers.gastric_prognosis.stratification import Ends

SMALLEST_CLASS = 24  # Half of the patients must still fill the methods' own inner folds.
DEATH = Classes("died", ("lived", "died"))
STAGE = "tumour stage"


@dataclass(frozen=True, eq=False)
class Task:
    """A `cohort` of the tumours of `outcomes`, and after them the normals.

    `outcomes` has the follow-up of each tumour, and `died`: 1 for a death before the horizon.
    """

    cohort: Cohort
    outcomes: pd.DataFrame

    @classmethod
    def of(cls, cohort: Cohort, months: float) -> Self:
        """The normals, and one tumour for each patient whose status at `months` is known."""
        samples = cohort.with_survival().samples
        y = Ends("poorest", months, months).labels(samples)
        if DEATH.size(y) < SMALLEST_CLASS:
            raise InputError(
                f"The comparison needs {SMALLEST_CLASS} deaths before {months:g} months and as "
                f"many survivors; {cohort.name} has {y.sum()} and {(1 - y).sum()}. Change `months`."
            )
        normals = cohort.samples.index[is_normal(cohort.samples)]
        kept = cohort.take(y.index.append(normals))
        outcomes = samples.loc[y.index, ["os_months", "os_event"]].assign(died=y)
        return cls(replace(kept, expression=kept.expression.dropna(axis=1)), outcomes)

    @property
    def y(self) -> pd.Series:
        return self.outcomes["died"]

    def log2(self, genes: Iterable[str] | None = None) -> pd.DataFrame:
        """The tumours on the log2 scale, with all genes or these."""
        cohort = self.cohort if genes is None else self.cohort.select(genes)
        return cohort.log2().iloc[: len(self.outcomes)]

    @cached_property
    def X(self) -> pd.DataFrame:
        """`log2`, kept for all the methods."""
        return self.log2()

    def given(self, outcomes: pd.DataFrame) -> Self:
        """What a method may see if it is told these outcomes.

        The other tumours are held out, with their patients' normals. So are the genes that are
        zero in most of the samples that are left.
        """
        patients = self.cohort.patients
        held_out = patients[self.y.index.difference(outcomes.index)]
        seen = self.cohort.take(~patients.isin(held_out))
        expressed = ZeroFilter().fit_transform(seen.expression)
        return type(self)(replace(seen, expression=expressed), outcomes)

    def stage(self) -> pd.DataFrame:
        """Each tumour's stage as 1 to 4. There is no column if most lack it, or all share one."""
        stage = stage_number(self.cohort.samples.loc[self.y.index]).to_frame(STAGE)
        return stage[covariate_table(stage, [STAGE]).columns]
