"""What a manuscript shows of one signature: curves, hazard ratios, calibration and its genes."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from oncorepro.audit.covariates import covariate_table
from oncorepro.audit.metrics import percentiles
from oncorepro.audit.survival import time_auc_interval
from oncorepro.cohort import stage_number
from oncorepro.methods.classification import binary_metrics
from oncorepro.methods.clinical import cox_table
from oncorepro.methods.concordance import aligned, concordance, harrell_c, horizon
from oncorepro.methods.kaplan_meier import split, survival_test
from oncorepro.outcomes import TimeToEvent
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import forest, survival_grid
from oncorepro.signatures import chances, figures
from oncorepro.signatures.findings import Finding
from oncorepro.signatures.panels import Metric, Round
from oncorepro.signatures.result import Picture, Result
from oncorepro.signatures.rivals import SCORE
from oncorepro.signatures.scoring import Check, fixed_scores, standard
from oncorepro.signatures.study import is_multiclass, outcome_key

RATIO = ["hr", "low", "high", "p"]
OUT_OF_FOLD = (
    " For a cross-validated score, errors are taken √2 larger, as its folds share patients."
)


def add_manuscript(result: Result, findings: Sequence[Finding], years: Sequence[float]) -> None:
    """Add the tables and figures of one signature, for each outcome."""
    for finding in findings:
        _add_genes(result, finding)
        if is_multiclass(finding.outcome):
            continue
        if isinstance(finding.outcome, TimeToEvent):
            _add_curves(result, finding)
            _add_hazards(result, finding)
            _add_discrimination(result, finding, years)
        else:
            _add_roc(result, finding)
        _add_multivariable(result, finding)
        _add_chances(result, finding, years)
    checks = [check for finding in findings for check in finding.checks]
    _add_gains(result, checks)
    _add_correlations(result, checks)


def _caveat(finding: Finding) -> str:
    return OUT_OF_FOLD if finding.checks[0].scored.held_out else ""


def _title(check: Check) -> str:
    return check.arm.name if check.arm.evidence else f"{check.arm.name} (no evidence)"


def _stated_cutoff(result: Result, check: Check) -> float | None:
    """The published cut-off, where it can be applied. Where it cannot, a note says why."""
    cutoff = check.signature.cutoff
    if cutoff is not None and check.signature.score == "published" and check.cutoff is None:
        reason = "every sample is on one side of it, so the scale is not its authors'"
        if check.missing:
            reason = "missing genes shift the score"
        result.notes.append(f"The cut-off of {cutoff:g} is not used in {check.arm.name}: {reason}.")
    return check.cutoff


def _add_curves(result: Result, finding: Finding) -> None:
    panels = {}
    rows = {}
    for check in finding.checks:
        y = check.scored.y
        cutoff = _stated_cutoff(result, check)
        groups = split(check.scored.scores if cutoff is None else check.scored.raw, cutoff)
        high = (groups == "high").to_frame("high")
        row = cox_table(check.arm.batches.levelled(high.astype(float)), y).loc["high", RATIO]
        row["p"] = survival_test(y, groups, strata=check.arm.batches.strata)
        row = check.scored.widened_ratio(row)
        if not figures.is_estimable(row):
            row[["hr", "low", "high"]] = np.nan
        sizes = {"above": int(high["high"].sum()), "below": int((~high["high"]).sum())}
        rows[check.arm.name] = {"cut": "median" if cutoff is None else "published", **sizes, **row}
        title = f"{_title(check)}\n{figures.ratio_text(row)}"
        panels[title] = (y, groups, row["p"])
    question = finding.outcome.question
    label = question[0].upper() + question[1:]
    caption = (
        f"{label} of patients with high and low scores, with the hazard ratio of high against "
        "low and the log-rank test. The cut is the published one where that applies, and else "
        f"each cohort's median.{_caveat(finding)}"
    )
    result.figures["survival"] = Picture(partial(survival_grid, panels, label=label), caption)
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("cohort")
    result.add_table("risk-groups", table, "High against low scores. The test is the log-rank.")


def _add_hazards(result: Result, finding: Finding) -> None:
    rows = {}
    for check in finding.checks:
        y = check.scored.y
        terms = {"alone": standard(check.scored.scores).to_frame(SCORE)}
        if check.adjusted is not None:
            known = covariate_table(check.arm.cohort.samples.loc[y.index], check.arm.covariates)
            terms["adjusted"] = check.arm.batches.levelled(terms["alone"].join(known, how="inner"))
        for name, X in terms.items():
            rows[check.arm.name, name] = check.scored.widened_ratio(cox_table(X, y).loc[SCORE])
    table = pd.DataFrame(rows).T.rename_axis(["cohort", "score"]).astype({"patients": int})
    caption = (
        "Hazard ratios for one standard deviation of the score, alone and adjusted for the "
        "covariates. A small p-value of proportional hazards says that the effect changes with "
        f"time.{_caveat(finding)}"
    )
    reading = ""
    if (hazard := finding.hazard) is not None:
        ratio = figures.ratio_text(hazard)
        reading = f"{ratio} for one standard deviation of the score, in independent patients."
    result.add_table("hazards", table, caption, reading)
    sound = finding.hazards.dropna(subset="p").rename(
        {c.arm.name: _title(c) for c in finding.checks}
    )
    if len(sound) > 1:
        caption = "The hazard ratio for one standard deviation of the score."
        if "i2" in sound:
            caption += (
                " The cohorts that are evidence are pooled with random effects; "
                f"{sound['i2'].iloc[-1]:.0%} of their variation exceeds chance (I²)."
            )
        result.figures["forest"] = Picture(partial(forest, sound), caption)
        result.add_table("forest", sound.rename_axis("cohort"))


def _add_discrimination(result: Result, finding: Finding, years: Sequence[float]) -> None:
    indices = {}
    areas = []
    for check in finding.checks:
        y = check.scored.y
        scores = check.scored.scores
        time, event, values = aligned(y, scores)
        counts = check.arm.counts(y.index)
        draws = concordance(time, event, 1.0 * event, values, counts)
        harrell = check.scored.widened(percentiles(harrell_c(y, scores), draws))._asdict()
        indices[check.arm.name] = harrell | {
            "events": int(event.sum()),
            "uno": check.estimate.value,
        }
        for year in years:
            found = check.scored.widened(time_auc_interval(y, scores, 12 * year))
            row: dict[str, object] = {"cohort": check.arm.name, "years": f"{year:g}"}
            row[finding.outcome.unit] = int(np.sum(event & (time <= 12 * year)))
            row["still followed"] = int(np.sum(time > 12 * year))
            areas.append(row | {"AUC": found.value, "low": found.low, "high": found.high})
    names = {"events": finding.outcome.unit, "uno": "Uno's C", "value": "Harrell's C"}
    table = pd.DataFrame.from_dict(indices, orient="index")[[*names, "low", "high"]]
    caption = (
        "Harrell's C, which most papers give, with its interval. Uno's, which the verdict takes, "
        f"does not depend on how soon patients were lost to follow-up.{_caveat(finding)}"
    )
    result.add_table("concordance", table.rename(columns=names).rename_axis("cohort"), caption)
    caption = (
        "The AUC for an event within so many years, allowing for censoring. It is blank where "
        "nobody has had the event by then, or nobody is still followed."
    )
    result.add_table("time-auc", pd.DataFrame(areas), caption + _caveat(finding))


def _add_roc(result: Result, finding: Finding) -> None:
    curves = {_title(check): (check.scored.y, check.scored.scores) for check in finding.checks}
    caption = f"ROC curves for {finding.outcome.question}. The diagonal is chance."
    if finding.checks[0].scored.held_out:
        caption += " The cross-validated curve averages each patient's scores over the repeats."
    result.figures["roc"] = Picture(partial(roc_curves, curves), caption)
    rows = {}
    for check in finding.checks:
        if (cutoff := _stated_cutoff(result, check)) is not None:
            rows[check.arm.name] = binary_metrics(check.scored.y, check.scored.raw > cutoff)
    table = pd.DataFrame(rows, ["sensitivity", "specificity", "precision", "accuracy"]).T
    result.add_table("calls", table.rename_axis("cohort"), "Calls at the published cut-off.")


def _term_names(check: Check) -> dict[str, str]:
    """The covariates' terms in words. A level says which other it is compared with."""
    known = check.arm.cohort.samples.loc[check.X.index, check.arm.covariates].dropna()
    names = {}
    for name, column in known.items():
        names[str(name)] = str(name).replace("_", " ")
        levels = sorted(column.astype(str).unique())
        for level in levels[1:]:
            names[f"{name} {level}"] = f"{names[str(name)]} {level}, against {levels[0]}"
    return names


def _add_multivariable(result: Result, finding: Finding) -> None:
    parts = {}
    for check in finding.checks:
        if check.adjusted is not None:
            part = check.adjusted[[*RATIO, "patients"]].copy()
            # With no event in a level, or in the one that it is compared with, there is no ratio.
            part.loc[check.adjusted["se"] > 50, RATIO] = np.nan
            parts[check.arm.name] = part.rename(_term_names(check))
    if not parts:
        return
    table = pd.concat(parts, names=["cohort", "term"])
    if not isinstance(finding.outcome, TimeToEvent):
        table = table.rename(columns={"hr": "odds ratio"})
    caption = (
        f"One model of {finding.outcome.question} on the score and the covariates, in each cohort. "
        "A number counts for one unit. A ratio that these patients cannot estimate is left "
        f"blank.{_caveat(finding)}"
    )
    result.add_table(f"{outcome_key(finding.outcome)}-multivariable", table, caption)


def _add_chances(result: Result, finding: Finding, years: Sequence[float]) -> None:
    first = finding.checks[0]
    months = 0.0
    event = getattr(finding.outcome, "names", ("",))[-1].replace("tumor", "tumour")
    if isinstance(finding.outcome, TimeToEvent):
        last = horizon(first.scored.y)
        reached = [12 * year for year in years if 12 * year <= last] or [last]
        months = reached[len(reached) // 2]
        event = f"the event within {months:.3g} months"
    bins = {}
    benefits = {}
    for check in finding.checks:
        if (chance := chances.chances(check, first, months)) is not None:
            bins[check.arm.name] = chances.calibration_table(check.scored.y, chance, months)
            benefits[check.arm.name] = chances.net_benefit(check.scored.y, chance, months)
    if not bins:
        return
    key = outcome_key(finding.outcome)
    result.add_table(f"{key}-calibration", pd.concat(bins, names=["cohort", "bin"]))
    result.add_table(f"{key}-net-benefit", pd.concat(benefits, names=["cohort"]))
    caption = (
        f"The model's probabilities for {finding.outcome.question}. Left: in quarters of the "
        "patients, the predicted chance against what happened, which should lie on the diagonal. "
        "Right: the net benefit of acting on those above a threshold, which should exceed that of "
        "acting on everyone (dashed) and on no one (zero)."
    )
    draw = partial(figures.chances, bins, benefits, event)
    result.figures[f"{key}-calibration"] = Picture(draw, caption)


def _add_gains(result: Result, checks: Sequence[Check]) -> None:
    rows = []
    for check in checks:
        if check.added is not None:
            row = {"cohort": check.arm.name, "metric": check.arm.outcome.metric}
            rows.append(row | check.added.summary() | {"p": 2 * ndtr(-abs(check.adds_z))})
    caption = (
        "The covariates alone (clinical) and with the signature (combined), both cross-validated, "
        "and the gain. The p-value is that of the score in one model with the covariates, which "
        "can find information too slight to move the gain."
    )
    result.add_table("added-value", pd.DataFrame(rows), caption)


def _add_correlations(result: Result, checks: Sequence[Check]) -> None:
    rows = {}
    for check in checks:
        if is_multiclass(check.arm.outcome):
            continue
        samples = check.arm.cohort.samples.loc[check.X.index]
        terms = samples.assign(stage=stage_number)[check.arm.covariates].select_dtypes("number")
        if "proliferation" in check.rivals:
            terms["proliferation"] = check.proliferation
        terms = check.arm.batches.levelled(terms)
        found = terms.loc[:, terms.nunique() > 1].corrwith(check.scored.scores, method="spearman")
        rows[check.arm.name, check.arm.outcome.question] = found
    if rows:
        table = pd.DataFrame(rows).T.rename_axis(["cohort", "score for"]).dropna(how="all")
        caption = "Spearman's correlation of the score with ordered covariates and proliferation."
        result.add_table("correlations", table, caption)


def _add_genes(result: Result, finding: Finding) -> None:
    check = finding.checks[0]
    X = check.X
    table = pd.DataFrame(index=X.columns.rename("gene"))
    arm = check.arm.among(X.index)
    metric = Metric(arm)
    if check.model is None:
        weights = finding.signature.weights[X.columns].to_frame()
    else:
        weights = check.model.coef_
    if finding.signature.score != "mean":
        weights = weights.mul(X.std(ddof=0), axis=0)
    names = getattr(finding.outcome, "names", ())
    headers = [f"weight, {name}" for name in names] if weights.shape[1] > 1 else ["weight"]
    table[headers] = weights.to_numpy()
    signs = np.sign(weights.to_numpy())
    table["alone"] = [
        metric(np.outer(x, sign)) for x, sign in zip(X.to_numpy().T, signs, strict=True)
    ]
    if check.model is not None:
        table["alone"] = np.maximum(table["alone"], 1 - table["alone"])
    if 1 < X.shape[1] <= 50:
        refitted = Round(arm).refitted

        def value(part: pd.DataFrame) -> float:
            if check.model is not None:
                return refitted(part.to_numpy())
            return metric(fixed_scores(finding.signature, part).to_numpy()[:, None])

        table["lost without it"] = value(X) - np.array([value(X.drop(columns=g)) for g in X])
    table = table.sort_values("alone", ascending=False, kind="stable")
    name = f"{outcome_key(finding.outcome)}-genes"
    question = f"{finding.outcome.question} in {check.arm.name}"
    direction = "of its weight" if check.model is None else "that suits it"
    caption = (
        f"The genes, for {question}. The weight is for one standard deviation. Alone is the "
        f"{finding.outcome.metric} of that gene only, in the direction {direction}."
    )
    reading = (
        f"The best single gene is {table.index[0]}, at {table['alone'].iloc[0]:.2f}; being "
        f"picked after the fact flatters it. All together reach {check.estimate.value:.2f}."
    )
    result.add_table(name, table, caption, reading)
    draw = partial(figures.genes, table, finding)
    result.figures[name] = Picture(draw, f"The best single genes for {question}.")
