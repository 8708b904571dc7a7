"""What both notebooks start from: the staged samples, and the paper's own lists if given."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from oncorepro.cohort import STAGES, Cohort, is_normal
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.data.tables import read_lines
from oncorepro.errors import InputError, some
from oncorepro.methods.edges import KINDS, LEVELS, NORMAL
from oncorepro.outcomes import Classes
from oncorepro.run.notebook import Run

STAGE = Classes("stage", STAGES, "macro F1")
PAIR = re.compile(rf"({'|'.join(KINDS[1:])}):([^/]+)/([^/]+)", re.IGNORECASE)
NODE = re.compile(r"(gene):(([^/]+))", re.IGNORECASE)  # A gene is its own partner.


def stage_labels(cohort: Cohort) -> pd.Series:
    """Each sample's stage, or "normal". Tumours with no stage are left out."""
    normal = is_normal(cohort.samples)
    labels = cohort.samples["stage"].astype(object).mask(normal, NORMAL).dropna()
    if labels[labels != NORMAL].nunique() < 2:
        raise InputError(f"{cohort.name} needs tumours of at least two stages.")
    return labels


def _entries(panel: Sequence[str]) -> list[str]:
    """A file with features is read line by line: to a gene list, `residual:` would title a set."""
    items = []
    for item in panel:
        lines = read_lines(Path(item)) if os.path.isfile(item) and os.sep in item else []
        items += lines if any(PAIR.search(line) for line in lines) else [item]
    return read_gene_list([item for item in items if not item.startswith("#")])


def read_panel(
    panel: Sequence[str], measured: pd.Index, knowledge: Path | None = None
) -> tuple[list[str], pd.MultiIndex]:
    """The candidates (bare names) and the features (`gene:A`, `residual:A/B`) of `panel`."""
    genes = []
    features = []
    for entry in _entries(panel):
        if match := PAIR.fullmatch(entry) or NODE.fullmatch(entry):
            features.append(match.groups())
        elif re.search("[:/]", entry):
            forms = "gene:A, correlation:A/B, covariance:A/B or residual:A/B"
            raise InputError(f"`panel` holds {entry!r}. Write a feature as {forms}.")
        else:
            genes.append(entry)
    if 0 < len(genes) < max(2, len(features)):
        raise InputError(
            f"Bare names in `panel` are the whole list of candidates, and {some(genes)} is too "
            f"few. For a gene of the final combination, write gene:{genes[0]}."
        )
    wanted = pd.Index([*genes, *(gene for _, *pair in features for gene in pair)]).unique()
    name = spellings(wanted, measured, knowledge)
    if absent := [gene for gene in wanted if gene not in name]:
        raise InputError(f"`panel` has {some(absent)}, which not all samples have a value for.")
    spelled = [(kind.lower(), name[gene], name[partner]) for kind, gene, partner in features]
    candidates = list(dict.fromkeys(name[gene] for gene in genes))
    return candidates, pd.MultiIndex.from_tuples(spelled, names=LEVELS)


@dataclass(frozen=True, eq=False)
class Study:
    """The discovery samples that are normal or staged. `X` has the genes with no missing value."""

    cohort: Cohort
    X: pd.DataFrame
    labels: pd.Series
    panel_genes: list[str]
    panel_features: pd.MultiIndex

    @property
    def stages(self) -> pd.Series:
        """The labels of the tumours."""
        return self.labels[self.labels != NORMAL]


def begin(run: Run, panel: Sequence[str] = ()) -> Study:
    """The study of a run's discovery cohort."""
    cohort = run.count("as read", run.discovery[0])
    labels = stage_labels(cohort)
    run.check_batches(STAGE)
    cohort = run.count("normal, or with a stage", cohort.take(labels.index))
    X = cohort.expression
    if X.isna().any(axis=None):
        X = X.dropna(axis=1)
    return Study(cohort, X, labels, *read_panel(panel, X.columns, run.knowledge.folder))
