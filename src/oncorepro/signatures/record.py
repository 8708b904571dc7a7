"""Enter an audit in a notebook's `Run`: results.json, the saved tables and the models."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from oncorepro.signatures.findings import Finding
from oncorepro.signatures.result import Result
from oncorepro.signatures.study import outcome_key
from oncorepro.signatures.verdict import RIVALS


def keep(run: Any, result: Result) -> None:
    """Keep the tables that the page has not shown, the models and the advice."""
    for name, table in result.tables.items():
        if f"tables/{name}.csv" not in run.files:
            run.table(name, table)
    for name, write in result.models.items():
        write(run.path(f"models/{name}.json"))
    for step in result.advice:
        run.advise(step)


def record(run: Any, result: Result, conclusion: str = "") -> None:
    """Keep all that the page has not shown. The conclusion is the audit's own, by default."""
    keep(run, result)
    run.conclude(conclusion or result.brief)
    outcomes: dict[str, list[Finding]] = {}
    for finding in result.findings:
        outcomes.setdefault(outcome_key(finding.outcome), []).append(finding)
    first = next(iter(outcomes.values()))
    if "remark" in result.tables:
        run.genes("signature", first[0].checks[0].X.columns)
        run.genes("absent", first[0].checks[0].missing)
        for key, (finding,) in outcomes.items():
            run.metric(key, _facts(finding))
        _headline(run, first[0])
    else:
        for key, findings in outcomes.items():
            run.metric(key, {finding.signature.name: _answers(finding) for finding in findings})
        _median_headline(run, first)
    _count(run, [findings[0] for findings in outcomes.values()])


def _answers(finding: Finding) -> dict[str, Any]:
    answers = {"estimate": finding.estimate, "fdr": finding.fdr, "predicts": finding.works}
    return answers | {"beats": {name: finding.beats(name) for name in RIVALS}, "adds": finding.adds}


def _facts(finding: Finding) -> dict[str, Any]:
    cohorts = {}
    for check in finding.checks:
        facts = {"mode": check.mode, "estimate": check.estimate, "genes": check.X.shape[1]}
        facts |= {"evidence": check.arm.evidence, "random_genes": check.random}
        facts |= {name: rival.estimate for name, rival in check.rivals.items()}
        cohorts[check.arm.name] = facts | {"added": check.added, **check.modes}
    return {"cohorts": cohorts, "shuffled": finding.shuffled, "verdict": _answers(finding)}


def _set(run: Any, key: str, value: Any, reason: str) -> None:
    if value is None or value == {}:
        run.skip(key, reason)
    else:
        run.headline(**{key: value})


def _headline(run: Any, finding: Finding) -> None:
    own, *_ = finding.checks
    name = own.arm.name
    run.headline(metric=f"{finding.outcome.metric}, {finding.outcome.question}")
    run.skip("paper", "This audit follows no paper.")
    run.headline(as_published=own.estimate.value)
    reason = f"The genes were chosen on the patients of {name}, outside any fold."
    if own.arm.confounded:
        reason = f"In {name}, outcome and batch cannot be told apart."
    _set(run, "leak_free", own.estimate.value if own.arm.evidence else None, reason)
    _set(run, "interval", list(own.estimate[1:]) if own.arm.evidence else None, reason)
    run.headline(baseline=own.rivals["clinical"].value if "clinical" in own.rivals else 0.5)
    run.headline(shuffled=finding.shuffled and finding.shuffled.median)
    _set(run, "random_genes", own.random and own.random.median, f"{name} has too few other genes.")
    external = {c.arm.name: c.estimate.value for c in finding.tested if not c.arm.is_first}
    _set(run, "external", external, f"No validation cohort tests {finding.outcome.question}.")


def _median_headline(run: Any, findings: Sequence[Finding]) -> None:
    def median(values: list[float]) -> float | None:
        return float(pd.Series(values).median()) if values else None

    outcome = findings[0].outcome
    run.headline(metric=f"median {outcome.metric} of the signatures, {outcome.question}")
    run.skip("paper", "This audit follows no paper.")
    run.headline(as_published=median([finding.estimate.value for finding in findings]))
    tested = median([finding.estimate.value for finding in findings if finding.tested])
    _set(run, "leak_free", tested, "No independent cohort tests the signatures.")
    run.skip("interval", "Each signature has its own interval.")
    run.skip("shuffled", "Many signatures are held to a false discovery rate instead.")
    clinical = [rival[0] for finding in findings if (rival := finding.rival("clinical"))]
    run.headline(baseline=median(clinical) or 0.5)
    random = median([finding.random.median for finding in findings if finding.random])
    _set(run, "random_genes", random, "There are too few other genes.")
    values: dict[str, list[float]] = {}
    for finding in findings:
        for check in finding.tested:
            if not check.arm.is_first:
                values.setdefault(check.arm.name, []).append(check.estimate.value)
    external = {name: median(each) for name, each in values.items()}
    _set(run, "external", external, f"No validation cohort tests {outcome.question}.")


def _count(run: Any, findings: Sequence[Finding]) -> None:
    for finding in findings:
        for check in finding.checks:
            name = f"{check.arm.name}, for {finding.outcome.question}"
            cohort = replace(check.arm.cohort.select([]), name=name)
            run.count("as read", cohort)
            run.count("with the outcome and the genes", cohort.take(check.X.index))
