"""The part that each cohort plays for a prognostic signature, and how its calls are scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal

import pandas as pd

from oncorepro.audit.metrics import accuracy, auc, binary_metrics, interval, majority_accuracy
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError, some
from oncorepro.papers.gastric_prognosis.stratification import (
    SMALLEST_END,
    BiEndScreen,
    Ends,
    compare_ends,
)
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox, reference_genes

PAPER_PARTNERS = {"poorest": "TCGA-STAD", "best": "GSE15459"}
NAMES = {"poorest": "pCox", "best": "bCox"}


def contrast(cohort: Cohort, ends: Ends, count_censored: bool = False) -> pd.DataFrame:
    """`compare_ends` on the cohort's own scale."""
    labels = ends.labels(cohort.samples, count_censored)
    return compare_ends(cohort.expression, labels, cohort.scale)


def find_partner(target: str, name: str, cohorts: list[Cohort], spare: list[Cohort]) -> str:
    """The partner named by folder or accession. By default the paper's, or else the first spare."""
    wanted = (name or PAPER_PARTNERS[target]).lower()
    found = [
        cohort for cohort in cohorts if wanted in (cohort.name.lower(), cohort.accession.lower())
    ]
    if name and wanted != "none" and not found:
        choices = ", ".join([*(cohort.name for cohort in cohorts), "none"])
        raise InputError(f"`{target}_partner` cannot be {name!r}. Choose from: {choices}.")
    return next((cohort.name for cohort in found + spare * (not name)), "")


@dataclass(frozen=True)
class Design:
    """Genes are chosen in `first` with its `partner`, and models are fitted in `train`."""

    ends: Ends
    cohorts: dict[str, Cohort]
    first: str
    train: str
    partner: str

    def role(self, name: str) -> str:
        """A cohort is external only if its outcomes had no say in the genes or the model."""
        roles = {self.partner: "partner", self.first: "discovery", self.train: "training"}
        return roles.get(name, "external")

    def obstacle(self) -> str:
        """Why no signature can be sought for these ends, if none can."""
        few = {n for n in (self.first, self.train) if not self.ends.usable(self.cohorts[n].samples)}
        need = f"fewer than {SMALLEST_END} patients at one end of {self.ends}"
        return f"{min(few)} has {need}. Change `{self.ends.target}_months`." if few else ""

    def caveat(self) -> str:
        """A warning if the genes are chosen from a part of the genome."""
        sources = [self.cohorts[name] for name in (self.first, self.partner) if name]
        if all(cohort.genes == "all" for cohort in sources):
            return ""
        shared = len(_common([cohort.expression for cohort in sources]))
        return f"Our screen could choose among only {shared:,} genes, and the paper's among all."

    def screen(self, p: float) -> BiEndScreen:
        """Candidates need a value in every patient that they are chosen or fitted on.

        If the partner shares none, they must also be on every genome-wide platform of the run.
        """
        partner, partner_genes = self.cohorts.get(self.partner), []
        if partner and self.ends.usable(partner.samples):
            partner_genes = self.ends.raised(contrast(partner, self.ends), p)
        own = [self.cohorts[name].expression.dropna(axis=1) for name in {self.first, self.train}]
        whole = [c.expression for c in self.cohorts.values() if c.genes == "all"]
        pool = sorted(set(_common(own)) & set(partner_genes))
        first = self.cohorts[self.first]
        counts = first.expression if first.scale == "counts" else None
        return BiEndScreen(self.ends, pool, _common(own + whole), p, counts)

    def references(self, X: pd.DataFrame, genes: list[str], wanted: Sequence[str]) -> list[str]:
        """Substitutes, if needed, are sought first among the genes of every cohort with `genes`."""
        able = [c.expression for c in self.cohorts.values() if set(genes) <= set(c.expression)]
        X = X.loc[:, self.cohorts[self.train].expression.notna().all()]
        return reference_genes(X, wanted, genes, _common(able))

    def left_out(self, model: RelativeCox) -> dict[str, str]:
        """Why the model cannot score a cohort, for each that it cannot."""
        reasons = {}
        for name, cohort in self.cohorts.items():
            absent = model.absent(cohort.expression)
            absent += ["stage"] * bool(model.stage and not cohort.has("stage"))
            if absent:
                reasons[name] = f"{name} lacks {some(absent, 6)}."
            elif len(model.terms(cohort.expression, cohort.samples.get("stage"))) < 10:
                reasons[name] = f"{name} has under 10 patients with a value for every input."
        return reasons


def design(
    target: Literal["poorest", "best"],
    months: Sequence[float],
    partner: str,
    cohorts: dict[str, Cohort],
    discovery: list[Cohort],
    training: list[Cohort],
) -> Design:
    """The design that a notebook's parameters ask for. `cohorts` hold only the usable patients."""
    if len(months) != 2:
        raise InputError(f"`{target}_months` takes two cut-offs, such as [12, 24].")
    first, train = discovery[0].name, training[0].name
    others = [cohort for name, cohort in cohorts.items() if name not in (first, train)]
    spare = [cohort for cohort in discovery if cohort.name not in (first, train)]
    partner = find_partner(target, partner, others, spare)
    return Design(Ends(target, months[0], months[1]), cohorts, first, train, partner)


def _common(tables: list[pd.DataFrame]) -> list[str]:
    return sorted(reduce(pd.Index.intersection, (table.columns for table in tables)))


def score_calls(
    ends: Ends, y: pd.DataFrame, risk: pd.Series, cutoff: float, n: int = 1000, seed: int = 0
) -> dict[str, float]:
    """How a fixed cut-off finds the target among the patients at the two `ends`; {} if too few.

    The poorest are called above the cut-off and the best below it. Sensitivity is the target's.
    """
    if not ends.usable(y := y.loc[risk.index]):
        return {}
    short = ends.labels(y)
    risk = risk[short.index]
    target, call = (short, risk > cutoff) if ends.sign > 0 else (1 - short, risk < cutoff)
    value, low, high = interval(accuracy, target, call, n=n, seed=seed)
    rates = binary_metrics(target, call)
    scores = {"patients": len(short), "auc": auc(short, risk), "accuracy": value}
    scores |= {"low": low, "high": high, "majority": majority_accuracy(target)}
    return scores | {name: rates[name] for name in ("sensitivity", "specificity")}
