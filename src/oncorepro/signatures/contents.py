"""From findings to a `Result`: its sentences, and its tables and figures with their captions."""

from collections.abc import Sequence
from functools import partial
from textwrap import shorten

from oncorepro.signatures import chances, figures, remark, tables, verdict
from oncorepro.signatures.findings import Finding
from oncorepro.signatures.manuscript import add_manuscript
from oncorepro.signatures.result import Picture, Result
from oncorepro.signatures.study import Study, is_multiclass, outcome_key


def contents(study: Study, every: Sequence[Finding], given: int, years: Sequence[float]) -> Result:
    """The result of an audit of `given` signatures. Findings with no check only get a note."""
    result = Result(notes=study.notes)
    briefs = []
    for outcome in study.outcomes:
        found = [finding for finding in every if finding.outcome == outcome and finding.checks]
        found.sort(key=lambda finding: (not finding.tested, -finding.estimate.value))
        if not found:
            continue
        if given == 1:
            sentences = verdict.of_one(found[0])
            _add_one(result, found[0])
        else:
            sentences = verdict.of_many(found, given)
            _add_many(result, found)
        result.findings += found
        result.verdicts.append(" ".join(filter(None, sentences)))
        if given == 1:
            briefs += verdict.in_brief(found[0])
        else:
            briefs += [*sentences[:2], *verdict.others(found), verdict.tally(found)]
    if given == 1:
        briefs.append(f"The score is {verdict.HOW[every[0].signature.score]}.")
    result.brief = " ".join(filter(None, briefs))
    result.advice = verdict.advice(result.findings, given > 1)
    result.add_table("performance", tables.performance(result.findings))
    result.add_table("verdicts", tables.verdicts(result.findings))
    caption = "Genes that are absent, constant or mostly unknown, and cohorts that give no score."
    gaps = tables.gaps(every)
    result.add_table("missing", gaps)
    short = gaps["missing"].map(partial(shorten, width=200, placeholder=" and more"))
    result.add_table("gaps", gaps.assign(missing=short), caption)
    caption = "The patients. Covariates count each patient with a tumour once."
    result.add_table("patients", remark.patients(study), caption)
    if given == 1:
        add_manuscript(result, result.findings, years)
        result.add_table("remark", remark.remark(result.findings, study), "The REMARK items.")
    result.notes = list(dict.fromkeys(result.notes))
    for cohort in study.cohorts:
        result.cohort_notes += [f"{cohort.name}: {note}" for note in cohort.notes]
    return result


def _add_one(result: Result, finding: Finding) -> None:
    key = outcome_key(finding.outcome)
    about = f"{finding.outcome.metric} for {finding.outcome.question}"
    caption = (
        f"The signature's {about} with its 95% interval, beside what it must beat on the same "
        "patients. Random genes show their median and middle 95%. The dotted line is chance."
    )
    result.figures[f"{key}-ladder"] = Picture(partial(figures.beside_rivals, finding), caption)
    caption = f"The {about}. A cohort is evidence if it had no part in choosing the genes."
    result.add_table(f"{key}-summary", tables.summary(finding), caption, verdict.chance(finding))
    caption = (
        f"The rivals' {about}, and the signature's gain over each on the same patients. The "
        "p-value is the share of random panels that do as well."
    )
    result.add_table(
        f"{key}-rivals", tables.rivals(finding), caption, " ".join(verdict.rivals(finding))
    )
    first = finding.checks[0]
    if first.arm.is_first and chances.has_model(first):
        result.models[key] = partial(chances.save, first)
    elif first.signature.score == "published" and first.missing:
        result.notes.append(f"No model is saved, as {first.arm.name} lacks some of its genes.")


def _add_many(result: Result, findings: Sequence[Finding]) -> None:
    outcome = findings[0].outcome
    key = outcome_key(outcome)
    about = f"{outcome.metric} for {outcome.question}"
    caption = (
        f"Each signature's {about} with its 95% interval, over the cohorts that test it. Those "
        "marked as better pass a false discovery rate of 5%. The lines are the rivals' medians."
    )
    result.figures[f"{key}-ranking"] = Picture(partial(figures.ranked, findings), caption)
    caption = f"The signatures by their {about}, with the rivals that each clearly beats."
    result.add_table(f"{key}-ranking", tables.ranking(findings), caption)
    if len(findings) < 2:
        return
    caption = (
        f"Paired differences in the {about}, starting with the best signature against each of the "
        "others. The FDR is across all pairs."
    )
    result.add_table(f"{key}-differences", tables.differences(findings), caption)
    if not is_multiclass(outcome):
        similarity = tables.similarity(findings)
        result.add_table(f"{key}-similarity", similarity)
        caption = (
            f"How alike the signatures' scores for {outcome.question} are. A red block is a group "
            "that puts the patients in much the same order."
        )
        result.figures[f"{key}-similarity"] = Picture(partial(figures.alike, similarity), caption)
