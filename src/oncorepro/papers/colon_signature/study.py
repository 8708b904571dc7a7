"""What both notebooks start from: the prepared samples, and the lists of genes that they follow."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.papers.colon_signature import protocol
from oncorepro.report.text import words
from oncorepro.run.notebook import Run


@dataclass
class Study:
    """The discovery samples that are tumour or normal, with their prepared values `X`.

    `tumors` serve the clinical steps, and `others` are the remaining ones; their values are in
    `X`. `joint` has the genes of the joint Cox model, and `printed` each followed gene's name as
    it was given. A notebook sets `signature` once the method has chosen it.

    A function that goes to the workers must not refer to a study, or they get every matrix.
    """

    cohort: Cohort
    y: pd.Series
    X: pd.DataFrame
    tumors: Cohort
    others: Cohort
    panel: list[str]
    joint: list[str]
    printed: dict[str, str]
    signature: list[str] = field(default_factory=list)

    @property
    def lists(self) -> dict[str, list[str]]:
        both = {"signature": self.signature, "panel": self.panel}
        return {name: genes for name, genes in both.items() if genes}

    @property
    def judged(self) -> str:
        """The list that the conclusion is about."""
        return "panel" if self.panel else "signature"

    @property
    def values(self) -> pd.DataFrame:
        """The columns of the judged list."""
        return self.X[self.lists[self.judged]]

    @property
    def genes(self) -> list[str]:
        return list(dict.fromkeys([*self.signature, *self.panel, *self.joint]))

    @property
    def kinds(self) -> pd.Series:
        """Each sample's group, with the normals by source if they have several."""
        kinds = self.cohort.samples["group"].astype(str)
        sources = protocol.normal_sources(self.cohort)
        if sources.nunique() > 1:
            kinds[sources.index] = "normal, " + sources
        return kinds

    def located(self, names: Sequence[str]) -> dict[str, str]:
        """Those of the paper's `names` that are followed, by their column in the matrix."""
        return {gene: name for gene, name in self.printed.items() if name in names}


def begin(
    run: Run, zero_fraction: float, panel: Sequence[str], survival_genes: Sequence[str], subset: str
) -> Study:
    """Prepare the discovery cohort, and find the lists in it. Simulated data bring their own."""
    cohort = run.count("as read", run.discovery[0])
    cohort = run.count("tumour or normal", protocol.TUMOUR.samples(cohort))
    run.check_batches(protocol.TUMOUR)
    run.check_batches(protocol.SURVIVAL)
    y = protocol.TUMOUR.y(cohort)
    X = protocol.prepared(cohort, zero_fraction)
    tumors, others = protocol.clinical_tumors(cohort, subset)
    run.count("tumours for the clinical steps", tumors)

    folder = run.knowledge.folder
    wanted = read_gene_list(panel)
    if "panel" in cohort.truth and not spellings(wanted, X.columns, folder):
        wanted = cohort.truth["panel"]
        survival_genes = cohort.truth["prognostic"]
    found = spellings([*wanted, *survival_genes], X.columns, folder)
    if absent := [gene for gene in dict.fromkeys([*wanted, *survival_genes]) if gene not in found]:
        run.skip("some genes", f"Not measured, or dropped by the filter: {words(absent)}.")
    # A gene of the paper keeps the paper's name, however the user spelled it.
    printed = {gene: name for name, gene in found.items()}
    named = spellings(run.published("signature-genes"), pd.Index(list(printed), str), folder)
    printed |= {gene: name for name, gene in named.items()}

    def columns(names: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(found[name] for name in names if name in found))

    return Study(cohort, y, X, tumors, others, columns(wanted), columns(survival_genes), printed)
