"""Cohorts made ready to test signatures: who is scored, for what, and what counts as evidence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from oncorepro.audit.batches import Batches
from oncorepro.audit.controls import drawable
from oncorepro.audit.effort import EFFORTS, Effort
from oncorepro.audit.independence import independent, overlap, with_replicates
from oncorepro.audit.metrics import resamples
from oncorepro.cohort import Cohort, is_normal
from oncorepro.data import tables
from oncorepro.data.genes import spellings
from oncorepro.data.symbols import Folder
from oncorepro.errors import InputError, some
from oncorepro.folds import patient_codes
from oncorepro.outcomes import Classes, Outcome, TimeToEvent, outcomes_of
from oncorepro.signatures.cohorts import as_cohorts, named_apart

COVARIATES = ("stage", "age")
BACKGROUND = 6000  # Genes kept for random panels. A larger pool would only take memory.


def outcome_key(outcome: Outcome) -> str:
    """An outcome's name in the names of files."""
    return "survival" if outcome.name == "os" else tables.key(outcome.name) or "outcome"


def is_multiclass(outcome: Outcome) -> bool:
    return isinstance(outcome, Classes) and not outcome.binary


@dataclass(frozen=True, eq=False)
class Arm:
    """One outcome in one cohort. `chose_genes` says that the cohort helped to choose them."""

    cohort: Cohort
    outcome: Outcome
    study: "Study"
    chose_genes: bool = False

    @property
    def name(self) -> str:
        return self.cohort.name

    @property
    def is_first(self) -> bool:
        return self.name == self.study.cohorts[0].name

    @cached_property
    def y(self) -> Any:
        return self.outcome.y(self.cohort)

    @cached_property
    def values(self) -> pd.DataFrame:
        """The log2 values of the samples that have the outcome."""
        values = self.cohort.log2()
        return values if values.index.equals(self.y.index) else values.loc[self.y.index]

    @cached_property
    def batches(self) -> Batches:
        return Batches.of(self.cohort, self.outcome)

    @property
    def confounded(self) -> bool:
        return self.batches.confounded

    @property
    def evidence(self) -> bool:
        return not (self.chose_genes or self.confounded)

    def among(self, samples: pd.Index) -> Self:
        """The arm cut down to some of its samples."""
        if samples.equals(self.y.index):
            return self
        return replace(self, cohort=self.cohort.take(samples))

    def counts(self, samples: pd.Index) -> np.ndarray:
        """How often each bootstrap draw holds these samples. All scores share the draws."""
        return self._counts[:, self.y.index.get_indexer(samples)]

    def usable(self, genes: Sequence[str]) -> pd.DataFrame:
        """The values of those genes that vary and have few gaps, in the samples that have all.

        A gene is given up before it costs a fifth of the samples. Nothing is filled in.
        """
        X = self.values[[gene for gene in genes if gene in self._varying]]
        for share in (0.8, 1):
            kept = X.loc[:, X.notna().mean() >= share].dropna()
            if len(kept) >= 0.8 * len(X):
                break
        return kept

    @cached_property
    def pool(self) -> pd.Index:
        """The genes fit for a random panel."""
        return drawable(self.values).columns.intersection(self._varying, sort=False)

    @property
    def has_clinic(self) -> bool:
        """False for tumour against normal, where to beat a patient's age or stage means nothing."""
        return getattr(self.outcome, "names", None) != ("normal", "tumor")

    @cached_property
    def covariates(self) -> list[str]:
        """The covariates that most patients here have, except the outcome itself."""
        if not self.has_clinic:
            return []
        columns = {tables.key(column): column for column in self.cohort.samples}
        asked = [columns.get(tables.key(name), name) for name in self.study.covariates]
        known = self.cohort.samples.loc[self.y.index].reindex(columns=asked)
        useful = (known.notna().mean() >= 0.5) & (known.nunique() > 1)
        own = {self.outcome.name}
        own |= {f"{self.outcome.name}_{part}" for part in ("event", "days", "months", "years")}
        return [name for name in known.columns[useful] if name not in own]

    @cached_property
    def _varying(self) -> pd.Index:
        raw = self.cohort.expression
        values = self.values
        return values.columns[(raw.max() > raw.min()) & (values.max() > values.min())]

    @cached_property
    def _counts(self) -> np.ndarray:
        units = patient_codes(self.y, self.cohort.patients)
        return resamples(units, self.study.effort.bootstraps, self.study.seed)


@dataclass(frozen=True, eq=False)
class Study:
    """The cohorts and settings of one audit. Models are fitted on the first of `cohorts`."""

    cohorts: list[Cohort]
    outcomes: list[Outcome]
    chosen_on_first: bool
    covariates: tuple[str, ...]
    effort: Effort
    seed: int
    knowledge: Folder
    notes: list[str]

    @classmethod
    def of(
        cls,
        discovery: Any,
        validation: Any = (),
        *,
        training: Any = (),
        outcome: str = "both",
        positive: str = "",
        covariates: Iterable[str] = COVARIATES,
        chosen_here: bool = True,
        effort: str | Effort = "standard",
        seed: int = 0,
        knowledge: Folder = None,
    ) -> Self:
        """Read the cohorts, keep replicates together, and drop samples that were used before.

        The parameters are those of `audit_signatures`.
        """
        if not isinstance(effort, Effort) and (effort or "standard") not in EFFORTS:
            raise InputError(f"`effort` is one of {some(EFFORTS)}, not {effort!r}.")
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError(f"`seed` is a whole number, zero or more, not {seed!r}.")
        sources = as_cohorts(discovery, "discovery", knowledge)
        trained = as_cohorts(training, "training", knowledge)
        if len(sources) != 1 or len(trained) > 1:
            raise InputError("Give one `discovery` cohort, and at most one `training` cohort.")
        given = named_apart([*sources, *trained, *as_cohorts(validation, "validation", knowledge)])
        used = [with_replicates(cohort) for cohort in given[: 1 + len(trained)]]
        notes = []
        if trained and chosen_here:
            chosen_here = overlap(*used) > 0
            if chosen_here:
                notes.append(
                    f"{used[1].name} shares samples with {used[0].name}, on which the genes were "
                    "chosen, so it is no evidence."
                )
        for cohort in given[len(used) :]:
            used.append(independent(with_replicates(cohort), *used))
        cohorts = used[len(trained) :]
        positive = "" if positive is None else str(positive)
        outcomes = outcomes_of(cohorts[0], outcome, positive)
        if positive and not any(isinstance(each, Classes) for each in outcomes):
            raise InputError(
                f"`positive` names a class, and {outcomes[0].question} has none. There a high "
                "score stands for a high risk; for a protective score, reverse its signs."
            )
        return cls(
            cohorts,
            outcomes,
            chosen_here,
            _covariates(covariates, cohorts),
            effort if isinstance(effort, Effort) else EFFORTS[effort or "standard"],
            seed,
            knowledge,
            notes,
        )

    @property
    def cv(self) -> dict[str, Any]:
        """The settings of `cross_validate`."""
        rounds = {"folds": self.effort.folds(), "repeats": self.effort.rounds}
        return rounds | {"bootstraps": self.effort.bootstraps, "seed": self.seed}

    def narrowed(self, genes: Sequence[str], largest: int) -> Self:
        """The study with only these genes, under these names, and a background for panels.

        The background is the same for every seed, and prefers genes that most cohorts measure.
        """
        measured: Counter[str] = Counter()
        for cohort in self.cohorts:
            measured.update(cohort.expression.columns)
        names = np.random.default_rng(0).permutation(np.array(sorted(measured), dtype=object))
        background = sorted(names, key=lambda gene: -measured[gene])[: max(BACKGROUND, 8 * largest)]
        cohorts = []
        for cohort in self.cohorts:
            columns = cohort.expression.columns
            found = spellings(genes, columns, self.knowledge)
            taken = {*found, *found.values()}
            found |= {gene: gene for gene in background if gene in columns and gene not in taken}
            cohorts.append(_select(cohort, found))
        return replace(self, cohorts=cohorts)

    def arms(self, outcome: Outcome) -> list[Arm]:
        """The cohorts that have enough of this outcome. The others get a note."""
        arms = []
        for position, cohort in enumerate(self.cohorts):
            arm = Arm(cohort, outcome, self, self.chosen_on_first and position == 0)
            if strange := _other_classes(arm):
                self.notes.append(
                    f"In {arm.name}, samples whose `{outcome.name}` is {some(strange)} are left "
                    f"out, as {self.cohorts[0].name} has no class of that name."
                )
            if reason := shortfall(arm, arm.y):
                self.notes.append(f"{arm.name} cannot test {outcome.question}: {reason}")
                continue
            arms.append(arm)
            if arm.batches.strata is not None:
                self.notes.append(
                    f"In {arm.name}, {outcome.question} may differ between batches. So the "
                    f"{outcome.metric} compares only patients of the same batch, and curves "
                    "and ratios first give every batch the same mean score."
                )
        return arms


def _other_classes(arm: Arm) -> list[str]:
    """The labels of the cohort's tumours that are none of the outcome's classes."""
    if not isinstance(arm.outcome, Classes) or not arm.cohort.has(arm.outcome.name):
        return []
    samples = arm.cohort.samples.drop(index=arm.y.index)
    samples = samples[~is_normal(samples)]
    return sorted(samples[arm.outcome.name].dropna().astype(str).unique())


def shortfall(arm: Arm, y: Any, fitted: bool = False) -> str:
    """Why these patients cannot test a score, or train one if it is `fitted`; else nothing."""
    outcome = arm.outcome
    least = 10 if fitted else 3
    if isinstance(outcome, TimeToEvent):
        least = 15 if fitted else 5
    if not len(y):
        return "no patient has that outcome on record."
    size = outcome.size(y, arm.cohort.patients)
    if size < least:
        return f"it needs {least} {outcome.unit}, and has {size}."
    if isinstance(outcome, TimeToEvent) and np.isnan(outcome.value(y, np.zeros(len(y)))):
        return "nobody is followed past another's event, so no two patients can be put in order."
    return ""


def _select(cohort: Cohort, names: dict[str, str]) -> Cohort:
    """The columns `names.values()`, renamed to its keys."""
    part = cohort.select(list(dict.fromkeys(names.values())))
    values = part.expression
    if values.shape[1] < len(names):
        values = values[list(names.values())]
    return replace(part, expression=values.set_axis(list(names), axis=1, copy=False))


def _covariates(given: Iterable[str], cohorts: list[Cohort]) -> tuple[str, ...]:
    """The names as a sheet spells them. Only the default ones may be absent from every cohort."""
    parts = given.split(",") if isinstance(given, str) else given or ()
    names = tuple(dict.fromkeys(name.strip() for name in parts if name.strip()))
    columns = [column for cohort in cohorts for column in cohort.samples]
    known = {tables.key(column): column for column in [*COVARIATES, *reversed(columns)]}
    if absent := [name for name in names if tables.key(name) not in known]:
        raise InputError(f"No cohort has the covariate {some(absent)}. Try: {some(columns, 20)}.")
    return tuple(dict.fromkeys(known[tables.key(name)] for name in names))
