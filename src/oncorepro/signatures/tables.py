"""The tables that every audit has, and those that compare many signatures."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr
from scipy.stats import false_discovery_control

from oncorepro.audit.held_out import Z
from oncorepro.report.text import words
from oncorepro.signatures.findings import YES, Finding
from oncorepro.signatures.scoring import Check, missing
from oncorepro.signatures.verdict import RIVALS

MOST_PAIRED = 200  # The best signatures that are compared pair by pair.


def _names(finding: Finding) -> dict[str, Any]:
    return {"signature": finding.signature.name, "outcome": finding.outcome.name}


def performance(findings: Sequence[Finding]) -> pd.DataFrame:
    """A row for each signature, outcome and cohort."""
    rows = []
    for finding in findings:
        for check in finding.checks:
            row = _names(finding) | {"cohort": check.arm.name, "metric": finding.outcome.metric}
            row |= {"mode": check.mode, "genes": check.X.shape[1], **check.estimate._asdict()}
            row |= {"evidence": check.arm.evidence, "score": finding.signature.score}
            row |= {"samples": len(check.X)}
            row["weight missing"] = missing(finding.signature, check.X.columns)[1]
            row["random"] = check.random.median if check.random else np.nan
            row["p against random"] = check.random.p if check.random else np.nan
            for name in RIVALS[1:]:
                row[name] = check.rivals[name].value if name in check.rivals else np.nan
            rows.append(row | {mode: found.value for mode, found in check.modes.items()})
    return pd.DataFrame(rows)


def summary(finding: Finding) -> pd.DataFrame:
    """One signature by cohort, and over the cohorts that are evidence."""
    rows = {}
    for check in finding.checks:
        row = {"mode": check.mode, "samples": len(check.X), "genes": check.X.shape[1]}
        rows[check.arm.name] = row | check.estimate._asdict() | {"evidence": check.arm.evidence}
    if len(finding.tested) > 1:
        together = {"mode": "pooled", "samples": sum(len(c.X) for c in finding.tested)}
        rows["All evidence"] = together | finding.estimate._asdict() | {"evidence": True}
    table = pd.DataFrame.from_dict(rows, orient="index").astype({"genes": "Int64"})
    return table.rename(columns={"value": finding.outcome.metric}).rename_axis("cohort")


def rivals(finding: Finding) -> pd.DataFrame:
    """Each rival in each cohort, with the signature's gain over it."""
    rows = []
    metric = finding.outcome.metric
    for check in finding.checks:
        cohort = {"cohort": check.arm.name}
        if random := check.random:
            row = {"rival": "random genes", metric: random.median}
            rows.append(cohort | row | {"gain": random.observed - random.median, "p": random.p})
        for name, (gain, low, high) in check.gains.items():
            label = words(check.arm.covariates).replace("_", " ") if name == "clinical" else name
            if check.rivals[name].flipped:
                label = f"reversed {label}"
            row = {"rival": label, metric: check.rivals[name].value}
            rows.append(cohort | row | {"gain": gain, "low": low, "high": high})
    return pd.DataFrame(rows, columns=["cohort", "rival", metric, "gain", "low", "high", "p"])


def gaps(findings: Sequence[Finding]) -> pd.DataFrame:
    """Where genes are missing, and where a signature could not be scored."""
    rows = []
    for finding in findings:
        for check in finding.checks:
            lost, share = missing(finding.signature, check.X.columns)
            if lost:
                row = {"cohort": check.arm.name, "missing": ", ".join(lost), "weight": share}
                rows.append(_names(finding) | row | {"scored": True})
        for cohort, reason in finding.reasons.items():
            rows.append(_names(finding) | {"cohort": cohort, "missing": reason, "scored": False})
    columns = ["signature", "outcome", "cohort", "scored", "weight", "missing"]
    table = pd.DataFrame(rows, columns=columns).rename(columns={"weight": "share of weight"})
    table = table.drop_duplicates(subset=["signature", "cohort", "missing"], ignore_index=True)
    return table.drop(columns="outcome")


def verdicts(findings: Sequence[Finding]) -> pd.DataFrame:
    """A row for each signature and outcome, with every pooled figure and answer."""
    rows = []
    for finding in findings:
        row = _names(finding) | {"metric": finding.outcome.metric, "genes": len(finding.signature)}
        row |= {"cohorts": len(finding.basis), **finding.estimate._asdict()}
        row |= {"p": finding.p() if finding.tested else np.nan, "fdr": finding.fdr}
        row |= {"predicts": finding.works}
        row["random"] = finding.random.median if finding.random else np.nan
        row["p against random"] = finding.random.p if finding.random else np.nan
        for name in RIVALS[1:]:
            value, gain = finding.rival(name) or (np.nan, (np.nan,) * 3)
            row |= {name: value, f"gain over {name}": gain[0]}
            row |= {f"gain over {name}, low": gain[1], f"gain over {name}, high": gain[2]}
        row |= {f"beats {name}": finding.beats(name) for name in RIVALS}
        row |= {"adds to clinical": finding.adds, "p adjusted": 2 * ndtr(-abs(finding.adds_z))}
        if (hazard := finding.hazard) is not None:
            row |= {"hr": hazard["hr"], "hr low": hazard["low"], "hr high": hazard["high"]}
            row |= {"hr p": hazard["p"]}
        rows.append(dict(finding.signature.about) | row)
    table = pd.DataFrame(rows)
    return table[[*row, *table.columns.difference(list(row), sort=False)]]


def ranking(findings: Sequence[Finding]) -> pd.DataFrame:
    """The signatures of one outcome in their order, in few columns."""
    rows = []
    for finding in findings:
        value, low, high = finding.estimate
        beaten = [name for name in RIVALS if finding.beats(name) == YES]
        row = {"signature": finding.signature.name, "genes": len(finding.signature)}
        row |= {finding.outcome.metric: value, "low": low, "high": high, "fdr": finding.fdr}
        rows.append(row | {"predicts": finding.works, "beats": words(beaten)})
    return pd.DataFrame(rows)


def _by_cohort(findings: Sequence[Finding], every: bool) -> list[dict[int, Check]]:
    """For each cohort, its checks by the signature's place in `findings`."""
    cohorts: dict[str, dict[int, Check]] = {}
    for place, finding in enumerate(findings):
        for check in finding.checks if every else finding.basis:
            cohorts.setdefault(check.arm.name, {})[place] = check
    return list(cohorts.values())


def differences(findings: Sequence[Finding]) -> pd.DataFrame:
    """Each pair's difference in the metric, over the cohorts and resamples that both have."""
    findings = findings[:MOST_PAIRED]
    n = len(findings)
    gain, variance, weight = np.zeros((3, n, n))
    for checks in _by_cohort(findings, every=False):
        scored = [check.scored for check in checks.values()]
        block = np.ix_(list(checks), list(checks))
        values = np.array([each.value for each in scored])
        covariance = pd.DataFrame([each.draws for each in scored]).T.cov().to_numpy()
        own = np.diag(covariance) + [each.training_variance for each in scored]
        size = scored[0].size
        gain[block] += size * np.subtract.outer(values, values)
        variance[block] += size**2 * np.maximum(np.add.outer(own, own) - 2 * covariance, 0)
        weight[block] += size
    pairs = np.nonzero(np.triu(weight, 1))
    difference = gain[pairs] / weight[pairs]
    error = np.sqrt(variance[pairs]) / weight[pairs]
    p = 2 * ndtr(-np.abs(difference) / np.maximum(error, 1e-9))
    names = np.array([finding.signature.name for finding in findings])
    table = {"signature": names[pairs[0]], "against": names[pairs[1]], "difference": difference}
    table |= {"low": difference - Z * error, "high": difference + Z * error, "p": p}
    return pd.DataFrame(table | {"fdr": false_discovery_control(p) if len(p) else p})


def similarity(findings: Sequence[Finding]) -> pd.DataFrame:
    """Spearman's correlation of each pair's scores, averaged over the cohorts by their size."""
    findings = findings[:MOST_PAIRED]
    total, weight = np.zeros((2, len(findings), len(findings)))
    for checks in _by_cohort(findings, every=True):
        scores = pd.concat([check.scored.scores for check in checks.values()], axis=1)
        block = np.ix_(list(checks), list(checks))
        total[block] += len(scores) * scores.corr(method="spearman").fillna(0).to_numpy()
        weight[block] += len(scores)
    names = pd.Index([finding.signature.name for finding in findings], name="signature")
    return pd.DataFrame(total / np.where(weight > 0, weight, np.nan), names, list(names))
