"""The words of a signature audit: its verdict, and what to do next."""

from collections.abc import Sequence

import numpy as np

from oncorepro.errors import some
from oncorepro.outcomes import Classes
from oncorepro.report.text import words
from oncorepro.signatures.findings import BORDERLINE, NO, UNTESTED, YES, Finding
from oncorepro.signatures.scoring import Check, missing
from oncorepro.signatures.study import is_multiclass

HOW = {
    "published": "the formula as published",
    "mean": "the signed mean of the standardised genes",
    "refit": "a sum of the genes, with weights fitted here",
}
RIVALS = ("random", "clinical", "proliferation")


def rival_name(name: str, findings: Sequence[Finding]) -> str:
    """A rival in words. The clinical one is called by its covariates."""
    if name == "random":
        fitted = all(finding.signature.has_learned_weights for finding in findings)
        return "random genes fitted here" if fitted else "random genes"
    checks = [check for finding in findings for check in finding.basis if name in check.rivals]
    if name == "proliferation":
        flipped = any(check.rivals[name].flipped for check in checks)
        return "a reversed proliferation score" if flipped else "a proliferation score"
    known = dict.fromkeys(covariate for check in checks for covariate in check.arm.covariates)
    return words([str(covariate).replace("_", " ") for covariate in known])


def of_one(finding: Finding) -> list[str]:
    """The verdict on one signature for one outcome. The first two sentences can stand alone."""
    opening = f"For {finding.outcome.question},"
    if not finding.tested:
        why = "no independent cohort tests it"
        if any(check.arm.confounded for check in finding.checks):
            why = f"{_confused(finding)} cannot be told apart"
        first = f"{opening} this run cannot show that the signature works: {why}."
        return [first, *_asides(finding), _usable(finding)]
    answers = {
        YES: "the signature does better than chance",
        BORDERLINE: "the evidence for the signature is borderline, too near the line to call",
        NO: "there is no clear evidence that the signature does better than chance",
    }
    answer = "the signature runs the wrong way" if finding.reversed else answers[finding.works]
    sentences = [f"{opening} {answer}.", _figures(finding), _each(finding), _disagreement(finding)]
    return [*sentences, *rivals(finding), *_asides(finding), _usable(finding)]


def in_brief(finding: Finding) -> list[str]:
    """The verdict for a first screen. It explains every interval beside it that says otherwise."""
    sentences = of_one(finding)[:2]
    if not finding.tested:
        return sentences
    sentences.append(_disagreement(finding))
    if finding.works != NO:
        sentences += rivals(finding)
    if finding.works != YES:
        sentences += _asides(finding)
    return sentences


def _confused(finding: Finding) -> str:
    return "class and batch" if isinstance(finding.outcome, Classes) else "outcome and batch"


def _figure(check: Check) -> str:
    return f"{check.estimate} in {check.arm.name}"


def _figures(finding: Finding) -> str:
    checks = finding.tested
    where = f"in {checks[0].arm.name}" if len(checks) == 1 else f"over {len(checks)} cohorts"
    pairs = "samples" if isinstance(finding.outcome, Classes) else "patients"
    scored = sum(len(check.X) for check in checks)
    size = sum(check.scored.size for check in checks)
    return (
        f"Its {finding.outcome.metric}, the share of pairs of {pairs} that it puts in the right "
        f"order, is {finding.estimate} {where}, where 0.5 is chance. That rests on "
        f"{scored:,} {pairs}, with {size:,} {finding.outcome.unit}."
    )


def _each(finding: Finding) -> str:
    each = [f"{check.estimate.value:.2f} in {check.arm.name}" for check in finding.tested]
    return f"It is {words(each)}." if len(each) > 1 else ""


def _disagreement(finding: Finding) -> str:
    """Why the verdict may differ from what one interval suggests."""
    if finding.reversed:
        outcome = finding.outcome
        if is_multiclass(outcome):
            return "High scores go with the wrong classes."
        goes_with = outcome.names[0] if isinstance(outcome, Classes) else "a lower risk"
        return f"High scores go with {goes_with.replace('tumor', 'tumour')}."
    if finding.estimate.high < 0.5:
        return "Cross-validation can fall below chance where the genes tell nothing."
    checks = finding.tested
    if len(checks) == 1:
        return ""
    above = [check.arm.name for check in checks if check.estimate.low > 0.5]
    if above and finding.works != YES:
        return (
            f"The interval in {words(above)} lies above chance, but among several cohorts that "
            "can be luck, so the verdict takes them together."
        )
    if finding.works != YES:
        return ""
    if below := [check.arm.name for check in checks if check.estimate.high < 0.5]:
        return f"But the cohorts disagree: in {words(below)} it runs the wrong way."
    rest = [check.arm.name for check in checks if check.arm.name not in above]
    return f"Taken alone, {words(rest)} would not show it." if rest else ""


def chance(finding: Finding) -> str:
    """What the first cohort's shuffled outcomes show."""
    if not (control := finding.shuffled):
        return ""
    return (
        f"With the outcomes of {finding.checks[0].arm.name} shuffled {len(control.values)} times, "
        f"the {finding.outcome.metric} has a median of {control.median:.2f} and reaches "
        f"{np.nanmax(control.values):.2f}, against {control.observed:.2f} with the true ones."
    )


def rivals(finding: Finding) -> list[str]:
    """How the signature stands beside its rivals."""
    if not finding.tested:
        return []
    values = {"random": finding.random.median} if finding.random else {}
    values |= {name: found[0] for name in RIVALS[1:] if (found := finding.rival(name))}
    named = {}
    for name, value in values.items():
        named[name] = f"{rival_name(name, [finding])} ({value:.2f}{_only_in(name, finding)})"
    if finding.works == NO:
        return [f"Compare {words(list(named.values()))}."] if named else []
    sentences = []
    verbs = {
        YES: "It beats",
        BORDERLINE: "It is borderline against",
        NO: "It does not clearly beat",
    }
    for answer, verb in verbs.items():
        if group := [text for name, text in named.items() if finding.beats(name) == answer]:
            sentences.append(f"{verb} {(' or ' if answer == NO else ' and ').join(group)}.")
    if finding.adds != UNTESTED:
        known = rival_name("clinical", [finding])
        adds = {
            YES: f"Among patients alike in {known}, it still carries information.",
            BORDERLINE: f"What it adds to {known} is borderline.",
            NO: f"It adds nothing clear beyond {known}.",
        }
        sentences.append(adds[finding.adds])
    return sentences


def _only_in(name: str, finding: Finding) -> str:
    """Where a rival was met, if that is not in every cohort of the signature's own figure."""
    checks = finding.tested
    met = [c.arm.name for c in checks if (c.random if name == "random" else name in c.rivals)]
    return f", in {words(met)} only" if len(met) < len(checks) else ""


def _asides(finding: Finding) -> list[str]:
    sentences = []
    for check in finding.checks:
        how = "cross-validated " if check.scored.held_out else ""
        opening = f"The {how}{finding.outcome.metric} of {_figure(check)} is no evidence:"
        if check.arm.confounded:
            sentences.append(f"{opening} {_confused(finding)} cannot be told apart there.")
        elif check.arm.chose_genes:
            sentences.append(f"{opening} the genes are taken to have been chosen on its patients.")
    return sentences


def _usable(finding: Finding) -> str:
    """How the score was made, and which genes it had to do without."""
    signature = finding.signature
    cohorts: dict[str, list[str]] = {}
    for check in finding.checks:
        lost, share = missing(signature, check.X.columns)
        weight = f" ({share:.0%} of the weight)" if signature.score == "published" else ""
        if lost:
            cohorts.setdefault(some(lost, 3) + weight, []).append(check.arm.name)
    gaps = [f"{genes} in {words(names)}" for genes, names in cohorts.items()]
    without = f", without {'; '.join(gaps)}" if gaps else ""
    return f"The score is {HOW[signature.score]}{without}."


def of_many(findings: Sequence[Finding], given: int) -> list[str]:
    """The verdict on several signatures for one outcome. `findings` come best first."""
    outcome = findings[0].outcome
    opening = f"For {outcome.question},"
    unscored = ""
    if len(findings) < given:
        unscored = f"{given - len(findings):,} more could not be scored, for want of their genes."
    tested = [finding for finding in findings if finding.tested]
    if not tested:
        why = "their genes are taken to have been chosen on the only patients that score them"
        if any(check.arm.confounded for check in findings[0].checks):
            why = f"{_confused(findings[0])} cannot be told apart"
        first = f"{opening} this run cannot show that any of the signatures works: {why}."
        return [first, "Their ranking only describes these patients.", unscored]
    answers = [finding.works for finding in tested]
    count = answers.count(YES)
    verb = "does" if count == 1 else "do"
    result = f"{count:,} of the {len(tested):,} signatures tested {verb} better than chance"
    if YES not in answers:
        result = f"there is no clear evidence for any of the {len(tested):,} signatures tested"
    near = f", with {answers.count(BORDERLINE):,} borderline" if BORDERLINE in answers else ""
    median = np.median([finding.estimate.value for finding in tested])
    sentences = [
        f"{opening} {result}, at a false discovery rate of 5%{near}.",
        f"Their median {outcome.metric} is {median:.2f}, where 0.5 is chance.",
    ]
    sentences += others(tested)
    sentences.append(tally(tested))
    best = tested[0]
    sentences.append(
        f"The highest is {best.signature.name}, at {best.estimate}; being picked from many "
        "flatters it."
    )
    if len(tested) < len(findings):
        sentences.append(f"{len(findings) - len(tested):,} more have no independent cohort.")
    return [*sentences, unscored]


def others(findings: Sequence[Finding]) -> list[str]:
    """Why signatures whose intervals leave out chance are not counted as better than it."""
    sentences = []
    if lucky := sum(f.works == NO and f.estimate.low > 0.5 for f in findings):
        sentences.append(
            f"For {lucky:,} more the interval lies above chance, which among so many can be luck."
        )
    if backward := sum(finding.reversed for finding in findings):
        sentences.append(
            f"For {backward:,} the interval lies below chance, so the score runs the wrong way."
        )
    return sentences


def tally(tested: Sequence[Finding]) -> str:
    """How many of those that work beat each rival."""
    working = sum(finding.works == YES for finding in tested)
    if not working:
        return ""
    counts = []
    for name in RIVALS:
        answers = [finding.beats(name) for finding in tested]
        if set(answers) != {UNTESTED}:
            count = answers.count(YES)
            verb = "beat" if count > 1 else "beats"
            counts.append(f"{count or 'none'} {verb} {rival_name(name, tested)}")
    sentence = f"Of the {working:,} better than chance, {'; '.join(counts)}." if counts else ""
    if any(finding.adds != UNTESTED for finding in tested):
        adding = sum(finding.adds == YES for finding in tested) or "none"
        known = rival_name("clinical", tested)
        sentence += f" Among patients alike in {known}, information remains in {adding}."
    return sentence.strip()


def advice(findings: Sequence[Finding], many: bool) -> list[str]:
    """What to do next."""
    steps = []
    checks = [check for finding in findings for check in finding.checks]
    if any(check.arm.confounded for check in checks):
        steps.append("Test on a cohort in which each batch holds both kinds of patient.")
    elif not all(finding.tested for finding in findings):
        steps.append(
            "Give an independent cohort as `validation`. If the genes were fixed before anyone "
            "saw these patients, set `chosen_here` to false instead."
        )
    working = [finding for finding in findings if finding.works == YES]
    if many:
        if working:
            steps.append("Audit the one that you pick alone, on a cohort that was not used here.")
        return steps
    for finding in findings:
        if finding.tested:
            steps.append(f"For {finding.outcome.question}: {_next_step(finding)}")
    return steps


def _next_step(finding: Finding) -> str:
    if finding.reversed and finding.signature.score == "mean":
        return "check each gene's `direction`. A list that states none counts every gene as up."
    if finding.reversed and finding.signature.score == "published":
        return "check the signs of the weights, and what a high score is meant to stand for."
    if finding.works != YES:
        high = finding.estimate.high
        if high < 0.6:
            return f"do not rely on it. Its interval reaches only {high:.2f}."
        return f"test more patients. Its interval still reaches {high:.2f}."
    if finding.beats("random") in (NO, BORDERLINE):
        return "draw no biology from these particular genes, as random ones come close."
    if finding.adds in (NO, BORDERLINE):
        return "show on more patients that it tells a doctor something new."
    if any(c.estimate.high < 0.5 for c in finding.tested):
        return "find out why the cohorts disagree, starting with how each codes the outcome."
    if finding.beats("proliferation") in (NO, BORDERLINE):
        return "show that it is more than a measure of how fast the cells divide."
    return "fix the formula and its cut-off, and test both in a prospective study."
