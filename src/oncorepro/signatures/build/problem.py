"""What is to be built: the outcome, the training patients and the candidate genes."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control, drawable, random_genes
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.panel import plain_model
from oncorepro.cohort import Cohort
from oncorepro.data.genes import locate_genes
from oncorepro.errors import InputError, some
from oncorepro.signatures.build.library import Library, sizes
from oncorepro.signatures.build.search import SignatureSearch
from oncorepro.signatures.panels import POOL
from oncorepro.signatures.signature import read_signatures
from oncorepro.signatures.study import Arm, Study, shortfall

INNER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Problem:
    """The discovery cohort's `arm`, with `X`, the log2 values of its candidate genes.

    Where the outcome may go with the batch, `X` is levelled, or the search would pick the genes
    that mark a batch.
    """

    arm: Arm
    X: pd.DataFrame
    max_genes: int

    @classmethod
    def of(
        cls,
        discovery: Any,
        validation: Any = (),
        *,
        outcome: str = "",
        genes: Any = None,
        max_genes: int = 20,
        **settings: Any,
    ) -> Self:
        """The parameters are those of `build_signature`. No validation outcome is read."""
        sizes(max_genes)  # Refuses a bad cap before any cohort is read.
        study = Study.of(discovery, validation, outcome=outcome or "both", **settings)
        # Of a group and survival, which come in that order, survival is the default.
        chosen = study.outcomes[0 if settings.get("positive") else -1]
        study = replace(study, outcomes=[chosen])
        arm = Arm(study.cohorts[0], chosen, study)
        if reason := shortfall(arm, arm.y, fitted=True):
            raise InputError(f"{arm.name} cannot train a signature for {chosen.question}: {reason}")
        values = arm.cohort.select(_candidates(arm, genes)).log2()
        values = arm.batches.levelled(values.loc[arm.y.index])
        # Each fold takes a copy, and single precision halves it.
        return cls(arm, values.astype(np.float32), max_genes)

    @property
    def study(self) -> Study:
        return self.arm.study

    @property
    def y(self) -> Any:
        return self.arm.y

    def search(self) -> SignatureSearch:
        """The search over all pipelines, not yet fitted, at the study's effort."""
        effort = self.study.effort
        return SignatureSearch(
            self.arm.outcome,
            Library(self.max_genes, self.study.seed),
            folds=min(INNER_FOLDS, effort.folds()),
            repeats=effort.repeats(),
            patients=self.arm.cohort.patients,
        )

    def random_genes(self, held_out: HeldOut, size: int) -> Control | None:
        """Random candidates under a plain model, beside `held_out`. None if they are too few."""
        pool = drawable(self.X)
        if pool.shape[1] < POOL * size:
            return None
        model = plain_model(self.arm.outcome)
        return random_genes(held_out, model, pool, size, self.study.effort.panels)


def _candidates(arm: Arm, genes: Any) -> list[str]:
    """The genes, of `genes` if any are given, that vary and have no gap in every cohort."""
    study = arm.study
    names = arm.cohort.expression.columns
    if genes is not None and (not hasattr(genes, "__len__") or len(genes)):
        wanted = []
        for signature in read_signatures(genes).values():
            wanted += signature.genes
        found, absent = locate_genes(list(dict.fromkeys(wanted)), names, study.knowledge)
        if not found:
            raise InputError(
                f"{arm.name} measures none of {some(absent)}; it has genes such as "
                f"{some(names[-3:])}. To match other names, give HGNC's table with `knowledge`."
            )
        if absent:
            study.notes.append(f"Not candidates, as {arm.name} lacks them: {some(absent, 10)}.")
        names = pd.Index(found)
    for cohort in [arm.cohort.take(arm.y.index), *study.cohorts[1:]]:
        kept = names.intersection(_complete(cohort))
        if kept.empty:
            raise InputError(
                f"No candidate gene is left, as {cohort.name} has no full, varying values for "
                f"{some(names)}. Its genes are such as {some(cohort.expression.columns[-3:])}."
            )
        if len(kept) < len(names):
            study.notes.append(
                f"{len(names) - len(kept):,} of {len(names):,} genes are no candidates, as in "
                f"{cohort.name} they are absent, constant or missing for some sample."
            )
        names = kept
    return sorted(names)


def _complete(cohort: Cohort) -> pd.Index:
    values = cohort.expression.to_numpy()
    return cohort.expression.columns[values.max(axis=0) > values.min(axis=0)]
