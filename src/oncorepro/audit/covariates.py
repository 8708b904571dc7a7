"""What the clinic already knows, and what genes add to it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from oncorepro.audit.held_out import HeldOut, cross_validate
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.panel import plain_model
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError, some
from oncorepro.outcomes import MOST_CLASSES, Outcome


def covariate_table(samples: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """These columns as numbers, for the samples in which all are known.

    Words become an indicator for each level after the first. A column that is absent, constant
    or known in under half of the samples is left out, so there may be none.
    """
    known = samples.reindex(columns=list(names))
    known = known.loc[:, known.notna().mean() >= 0.5].dropna()
    table = pd.DataFrame(index=known.index)
    for name, column in known.loc[:, known.nunique() > 1].items():
        if pd.api.types.is_numeric_dtype(column.infer_objects()):
            table[name] = column
            continue
        words = column.astype(str)
        levels = sorted(words.unique())
        if len(levels) > MOST_CLASSES:
            raise InputError(
                f"The covariate `{name}` is neither numbers nor a few classes: {some(levels)}."
            )
        for level in levels[1:]:
            table[f"{name} {level}"] = words == level
    return table.astype(float)


def covariates_alone(
    cohort: Cohort, outcome: Outcome, names: Sequence[str], **settings: Any
) -> HeldOut:
    """A plain model of the covariates, cross-validated. `settings` go to `cross_validate`."""
    table = covariate_table(cohort.samples.loc[outcome.y(cohort).index], names)
    if table.empty:
        raise InputError(f"{cohort.name} lacks {some(names)} for most patients.")
    name = f"{' and '.join(names).capitalize()} alone"
    return cross_validate(plain_model(outcome), cohort, outcome, table, name=name, **settings)


class AddedValue(NamedTuple):
    """The covariates alone and with the genes, on the same patients and folds, and the gain."""

    clinical: HeldOut
    combined: HeldOut
    gain: Estimate

    @property
    def adds(self) -> bool:
        """Whether the gain is clear, and lifts the model above chance."""
        return self.gain.low > 0 and self.combined.estimate.low > self.combined.chance

    def summary(self) -> dict[str, float]:
        """The patients, both metrics, and the gain with its interval."""
        metrics = {"clinical": self.clinical.value, "combined": self.combined.value}
        gain = {"gain": self.gain.value, "low": self.gain.low, "high": self.gain.high}
        return {"patients": len(self.clinical.y)} | metrics | gain


def added_value(
    X: pd.DataFrame, cohort: Cohort, outcome: Outcome, names: Sequence[str], **settings: Any
) -> AddedValue:
    """What the columns of `X` add to the covariates `names`, judged on held-out patients.

    A likelihood-ratio test would err far too often once there are many genes. Genes that were
    chosen on these patients flatter any test. `settings` go to `cross_validate`.
    """
    scored = cohort.take(X.index)
    clinical = covariates_alone(scored, outcome, names, **settings)
    table = covariate_table(scored.samples.loc[outcome.y(scored).index], names)
    both = table.join(X, rsuffix=" (gene)")
    combined = clinical.rerun(plain_model(outcome), both, "With the genes")
    return AddedValue(clinical, combined, combined.minus(clinical))
