"""How the paper judges a risk score: by a median split, and at the two ends of survival."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from oncorepro.audit.survival import hazard_per_sd
from oncorepro.methods.classification import auc, binary_metrics, majority_accuracy
from oncorepro.methods.kaplan_meier import split, survival_test
from oncorepro.papers.gastric_prognosis.protocol import Design
from oncorepro.papers.gastric_prognosis.stratification import Ends
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox
from oncorepro.report.rows import table_of

SOONER = "high risk dies sooner"
LATE = 2.5  # Stage alone calls stages III and IV short survivors.
CALLS = ["patients", "auc", "accuracy", "majority", "sensitivity", "specificity"]


def split_test(y: pd.DataFrame, risk: pd.Series) -> dict[str, Any]:
    """Which half dies sooner, and the p-value of the split by three tests."""
    y = y.loc[risk.index]
    halves = split(risk)
    sooner = hazard_per_sd(y, halves == "high")["coef"] > 0
    row: dict[str, Any] = {"direction": SOONER if sooner else "high risk lives longer"}
    row["Gehan p"] = survival_test(y, halves, "gehan")
    row["Peto p"] = survival_test(y, halves, "peto")
    row["Log-rank p"] = survival_test(y, halves, "logrank")
    return row


def refitted(design: Design, model: RelativeCox) -> dict[str, pd.Series]:
    """The partner's risks by pCox's genes, fitted on the partner itself; {} if it has none."""
    partner = design.partner
    if design.target != "poorest" or not partner or design.obstacle(model, partner):
        return {}
    return {partner: design.fit(replace(model), partner).predict(design.values[partner])}


def split_tests(design: Design, model: RelativeCox) -> dict[tuple[str, str], dict[str, Any]]:
    """`split_test` by kind and cohort: the model's genes as measured, normalised, and refitted."""
    kinds = {
        "as measured": design.risks(design.fit(RelativeCox(model.genes))),
        "normalised": design.risks(model),
        "refitted": refitted(design, model),
    }
    rows = {}
    for kind, risks in kinds.items():
        for name, risk in risks.items():
            rows[kind, name] = split_test(design.y[name], risk)
    return rows


def single_genes(design: Design, genes: list[str]) -> pd.DataFrame:
    """Gehan's p-value of each gene's own median split, in each cohort that measures it."""
    table = pd.DataFrame(index=pd.Index(genes, name="gene"), columns=list(design.y), dtype=float)
    for name, X in design.values.items():
        for gene in X.columns.intersection(genes):
            table.loc[gene, name] = survival_test(design.y[name], split(X[gene]), "gehan")
    return table


def score_calls(ends: Ends, y: pd.DataFrame, risk: pd.Series, cutoff: float) -> dict[str, float]:
    """How a fixed cut-off finds the target among the patients at the two `ends`; {} if too few.

    The poorest are called above the cut-off and the best below it. Sensitivity is the target's.
    """
    y = y.loc[risk.index]
    if not ends.usable(y):
        return {}
    targets = ends.targets(y)
    risk = risk[targets.index]
    rates = binary_metrics(targets, risk > cutoff if ends.target == "poorest" else risk < cutoff)
    rates["patients"] = len(targets)
    rates["auc"] = auc(ends.labels(y), risk)
    rates["majority"] = majority_accuracy(targets)
    return {name: rates[name] for name in CALLS}


def performance(design: Design, models: Mapping[str, RelativeCox]) -> pd.DataFrame:
    """`score_calls` of each model, and of stage alone, in each cohort that it can score."""
    risks = {kind: design.risks(model) for kind, model in models.items()}
    rows = {}
    for name, y in design.y.items():
        for kind, scores in (risks | {"stage alone": design.stages}).items():
            cutoff = LATE if kind == "stage alone" else design.cutoff
            if name in scores and (row := score_calls(design.ends, y, scores[name], cutoff)):
                rows[name, kind] = row
    return table_of(rows, "cohort", "model")
