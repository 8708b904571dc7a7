"""Cohorts of tumours and normals, merged and corrected together, and the panels fitted on them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from oncorepro.audit.controls import shuffles
from oncorepro.audit.external import Transfer
from oncorepro.cohort import Cohort
from oncorepro.data.genes import read_gene_list
from oncorepro.data.symbols import current_symbols
from oncorepro.errors import InputError
from oncorepro.methods.combat import ComBat, merge
from oncorepro.outcomes import Classes
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

TUMOUR = Classes("group", ("normal", "tumor"))
PAPER_PANEL = frozenset({"ATP4A", "ATP4B", "ESRRG"})
PAPER_SERIES = frozenset({"GSE19826", "GSE27342", "GSE29272", "GSE54129", "GSE66229"})
CHOICE = 100  # With fewer genes than this, there is nothing to choose among.


@dataclass(frozen=True, eq=False)
class Study:
    """`sources` as one `cohort`, corrected on all samples. `raw` has the values before that."""

    sources: list[Cohort]
    cohort: Cohort
    raw: pd.DataFrame
    set_aside: list[str]

    @property
    def name(self) -> str:
        return self.cohort.name

    @property
    def X(self) -> pd.DataFrame:
        return self.cohort.expression

    @cached_property
    def y(self) -> pd.Series:
        return TUMOUR.y(self.cohort)

    @property
    def batches(self) -> pd.Series:
        return self.cohort.samples["batch"]

    @property
    def offers_choice(self) -> bool:
        return self.X.shape[1] >= CHOICE

    def shuffles(self, n: int, seed: int) -> pd.DataFrame:
        """`n` columns of labels that carry no signal."""
        return pd.DataFrame(
            dict(enumerate(shuffles(self.y, n, seed, self.cohort.patients, self.batches)))
        )


def correct(cohorts: Sequence[Cohort], smallest: int = 12) -> Study:
    """Merge the tumours and normals of some cohorts, and run ComBat with no covariate."""
    sources = [TUMOUR.samples(cohort) for cohort in cohorts]
    merged = merge(sources)
    y = TUMOUR.y(merged)
    for label, group in enumerate(TUMOUR.names):
        if (count := (y == label).sum()) < smallest:
            raise InputError(f"{merged.name} needs {smallest} {group} samples, not {count}.")
    combat = ComBat(merged.samples["batch"])
    X = combat.fit_transform(merged.expression, y).drop(columns=combat.set_aside_)
    raw = merged.expression[X.columns]
    return Study(sources, replace(merged, expression=X), raw, combat.set_aside_)


def studies(run: Run) -> tuple[Study, Study]:
    """The discovery cohorts and the training cohorts, which are often the same."""
    run.check_batches(TUMOUR)
    discovery = correct(run.discovery)
    return discovery, discovery if run.training is run.discovery else correct(run.training)


def candidates(run: Run, study: Study) -> pd.DataFrame:
    """The corrected genes that the genome-wide training and validation cohorts also measure."""
    genes = study.X.columns
    for cohort in run.training + run.validation:
        if cohort.genes == "all":
            genes = genes.intersection(cohort.expression.columns)
    return study.X[genes]


@dataclass(frozen=True, eq=False)
class Panel:
    """Some genes, the study in which they are fitted, and the ways to the validation cohorts."""

    name: str
    genes: list[str]
    study: Study
    transfers: list[Transfer]

    @property
    def X(self) -> pd.DataFrame:
        return self.study.X[self.genes]

    @property
    def reached(self) -> list[Transfer]:
        """The validation cohorts that measure every gene."""
        return [each for each in self.transfers if pd.Index(self.genes).isin(each.genes).all()]

    @property
    def cohorts(self) -> list[Cohort]:
        return self.study.sources + [each.cohort for each in self.reached]

    def outside(self) -> Cohort | None:
        """Those cohorts as one, each frozen or cohort-adapted as its scale demands."""
        parts = []
        for each in self.reached:
            values = each.view(self.genes, each.mode(self.genes))
            samples = each.cohort.samples.loc[values.index]
            parts.append(Cohort(each.cohort.name, values, samples, "log2"))
        if not parts:
            return None
        merged = merge(parts)
        return replace(merged, expression=merged.expression[self.genes])


def read_panel(run: Run, panel: Sequence[str]) -> list[str]:
    """The genes of the `panel` parameter, under their current symbols."""
    return list(dict.fromkeys(current_symbols(read_gene_list(panel), run.knowledge.folder)))


def place(run: Run, genes: dict[str, list[str]], homes: Sequence[Study]) -> list[Panel]:
    """Each panel in the first of `homes` that measures it. Those of the first home come first."""
    panels: dict[str, Panel] = {}
    for study in homes:
        transfers = [Transfer(study.cohort, cohort, TUMOUR) for cohort in run.validation]
        for name, own in genes.items():
            if name not in panels and own and set(own) <= set(study.X.columns):
                panels[name] = Panel(name, own, study, transfers)
    return list(panels.values())


def of_stomach(cohorts: Sequence[Cohort]) -> bool:
    """Whether every title names the stomach. Another organ says nothing about the paper."""
    return all(re.search("(?i)gastric|stomach", cohort.title) for cohort in cohorts)


def is_papers(panel: Panel) -> bool:
    """Whether these are the paper's genes, in the stomach."""
    return set(panel.genes) == PAPER_PANEL and of_stomach(panel.study.sources)


def chose_papers_genes(cohort: Cohort) -> bool:
    """Whether this is one of the five series in which the paper chose its genes."""
    return cohort.accession in PAPER_SERIES


def caveat(cohorts: Sequence[Cohort]) -> str:
    """What a sentence must add if it rests on values that a model transcribed."""
    names = [cohort.name for cohort in cohorts if "model-transcribed" in cohort.note]
    if not names:
        return ""
    return f" The values of {words(names)} are model-transcribed."
