"""Counts over a field of signatures. No table here names one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from oncorepro.errors import InputError
from oncorepro.plots.theme import INK, axes, legend_above
from oncorepro.signatures.figures import ANSWERS
from oncorepro.signatures.findings import BORDERLINE, UNTESTED, YES, Finding, judge
from oncorepro.signatures.verdict import RIVALS, rival_name


def tested(findings: Sequence[Finding]) -> list[Finding]:
    """The findings of the first outcome that rest on evidence."""
    found = [f for f in findings if f.tested and f.outcome == findings[0].outcome]
    if len(found) < 2:
        raise InputError(
            "A census needs two signatures or more that these cohorts can test. For one, run "
            "signature-audit."
        )
    return found


def hurdles(findings: Sequence[Finding]) -> pd.DataFrame:
    """For each test, how many signatures took it, passed it, and were too near the line to call."""
    answers = {"Better than chance": [finding.works for finding in findings]}
    for name in RIVALS:
        answers[f"Beats {rival_name(name, findings)}"] = [f.beats(name) for f in findings]
    answers[f"Adds to {rival_name('clinical', findings)}"] = [f.adds for f in findings]
    rows = {}
    for test, each in answers.items():
        if taken := len(each) - each.count(UNTESTED):
            rows[test] = (taken, each.count(YES), each.count(BORDERLINE))
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["tested", "pass", "borderline"])
    return table.rename_axis("test")


def by_cohort(performance: pd.DataFrame) -> pd.DataFrame:
    """The median signature in each cohort, beside the rivals."""
    cohorts = performance[performance["evidence"]].groupby("cohort", sort=False)
    table = cohorts[["value", "random", "clinical", "proliferation"]].median()
    table.insert(0, "signatures", cohorts.size())
    table.insert(0, "patients", cohorts["samples"].max())
    names = {"value": "median signature", "random": "random genes", "clinical": "covariates"}
    return table.rename(columns=names)


def by_kind(findings: Sequence[Finding], column: str) -> pd.DataFrame:
    """The signatures by what a column of their table says of them. Empty if it says nothing."""
    rows = []
    for finding in findings:
        if kind := finding.signature.about.get(column):
            rows.append((kind, finding.estimate.value, finding.works == YES, finding.adds == YES))
    kinds = pd.DataFrame(rows, columns=["made for", "value", "works", "adds"]).groupby("made for")
    table = {"signatures": kinds.size(), "median": kinds["value"].median()}
    table |= {"better than chance": kinds["works"].sum(), "add to covariates": kinds["adds"].sum()}
    return pd.DataFrame(table)


def without_best_cohort(findings: Sequence[Finding]) -> list[Finding]:
    """The findings judged again, each without the cohort that suits it best."""
    rest = []
    for finding in findings:
        checks = sorted(finding.tested, key=lambda check: check.estimate.value)[:-1]
        if checks:
            rest.append(Finding(finding.signature, finding.outcome, checks, {}))
    judge(rest)
    return rest


def likeness(findings: Sequence[Finding]) -> pd.DataFrame:
    """Each signature's metric, and its score's mean rank correlation with proliferation."""
    rows = []
    for finding in findings:
        checks = [check for check in finding.tested if "proliferation" in check.rivals]
        each = [
            check.scored.scores.corr(check.proliferation, method="spearman") for check in checks
        ]
        if checks:
            r = np.average(each, weights=[len(check.X) for check in checks])
            rows.append((r, finding.estimate.value, finding.works == YES))
    return pd.DataFrame(rows, columns=["r", "value", "works"])


def plot_likeness(table: pd.DataFrame, metric: str) -> Axes:
    """A dot for each signature of `likeness`."""
    ax = axes(None, (6, 3.8))
    for works, (label, color) in ANSWERS.items():
        part = table[table["works"] == works]
        ax.scatter(part["r"], part["value"], s=22, color=color, label=label)
    ax.axhline(0.5, color=INK, linestyle=":", linewidth=1, label="Chance")
    ax.set(xlabel="Correlation of the score with proliferation", ylabel=metric)
    legend_above(ax)
    return ax
