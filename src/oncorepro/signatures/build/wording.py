"""What a search found, in words."""

from collections.abc import Sequence

import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.errors import some
from oncorepro.report.rows import p_words
from oncorepro.report.text import words
from oncorepro.signatures import verdict
from oncorepro.signatures.build.customary import Customary
from oncorepro.signatures.build.formula import Formula
from oncorepro.signatures.build.nested import Nested, standing
from oncorepro.signatures.build.problem import Problem
from oncorepro.signatures.build.search import SignatureSearch
from oncorepro.signatures.findings import BORDERLINE, NO, UNTESTED, YES, Finding
from oncorepro.signatures.scoring import Scored


def of_problem(problem: Problem) -> str:
    outcome = problem.arm.outcome
    size = outcome.size(problem.y, problem.arm.cohort.patients)
    return (
        f"The outcome is {outcome.question}. {problem.arm.name} has {len(problem.X):,} samples "
        f"with it, and {size:,} {outcome.unit}. Candidate genes: {problem.X.shape[1]:,}."
    )


def of_search(search: SignatureSearch) -> str:
    table = search.candidates_
    best = search.choices_.loc["best"]
    return (
        f"The search tuned {table['pipeline'].nunique()} pipelines, at {len(table)} settings in "
        f"all. The highest inner {search.outcome.metric} is {best['score']:.2f}, for "
        f"{best['pipeline']}. It is the luckiest of many, so it is not yet a number to report."
    )


def opening(problem: Problem, nested: Nested, formulas: Sequence[Formula]) -> str:
    """Whether anything was found, which comes before all else."""
    outcome = problem.arm.outcome
    where = f"for {outcome.question} in {problem.arm.name}"
    if problem.arm.confounded:
        return f"This search can show nothing {where}: outcome and batch cannot be told apart."
    genes = len({gene for formula in formulas for gene in formula.coefficients.index})
    subject = f"a formula of {genes} gene{'s' if genes > 1 else ''}"
    if len(formulas) > 1:
        subject = f"a formula for each class, with {genes} genes in all,"
    figure = f"Its nested {outcome.metric} is {nested.formula}, where 0.5 is chance."
    if standing(nested.formula) == YES:
        return f"The search gives {subject} that does better than chance {where}. {figure}"
    if standing(nested.formula) == BORDERLINE:
        return (
            f"No formula clearly beats chance {where}: the search gives {subject} that is "
            f"borderline, as other folds could turn the answer. {figure}"
        )
    figures = (
        f"The nested {outcome.metric} is {nested.best} for the best pipeline, and "
        f"{nested.formula} for the formula, where 0.5 is chance."
    )
    openings = {
        YES: f"No short formula beats chance {where}, though the best pipeline does.",
        BORDERLINE: f"Nothing clearly beats chance {where}; the best pipeline is borderline.",
        NO: f"Nothing in this search beats chance {where}.",
    }
    return f"{openings[standing(nested.best)]} {figures} There is no formula to report."


def of_nested(nested: Nested) -> str:
    """The three rules of choice, and what trees would gain."""
    winners = nested.choices.xs("best", level=1)["pipeline"]
    steadiness = f"The {len(winners)} outer folds had {winners.nunique()} different winners."
    if winners.nunique() == 1:
        steadiness = f"Every outer fold chose {winners.iloc[0]}."
    gain = nested.nonlinear_gain
    reading = "which is no clear gain"
    if gain.low > 0 and standing(nested.nonlinear) == YES:
        reading = "so a linear formula leaves some of the signal unused"
    return (
        f"Taking the best pipeline, whatever its form, has a nested {nested.best.outcome.metric} "
        f"of {nested.best}. {steadiness} The short formula has "
        f"{nested.formula.value:.2f}, and the best non-linear model differs from that by {gain}, "
        f"{reading}."
    )


def of_rivals(problem: Problem, own: Scored, random: Control | None, clinic: Scored | None) -> str:
    """Random genes and the covariates, on the same patients as the nested formula."""
    sentences = []
    if random:
        sentences.append(
            f"As many random genes reach a median of {random.median:.2f} in {problem.arm.name} "
            f"({p_words(random)} against the formula)."
        )
    if clinic:
        names = words(problem.arm.covariates).replace("_", " ")
        sentences.append(
            f"A model of {names} alone reaches {clinic.value:.2f} in {problem.arm.name}, and the "
            f"formula's gain over it is {own.minus(clinic)}."
        )
    return " ".join(sentences)


def of_formulas(formulas: Sequence[Formula], search: SignatureSearch, frequency: pd.Series) -> str:
    """The formulas written out, and how steady their genes are."""
    chosen = search.choices_.loc["formula"]
    genes = search.weights_.index
    steady = int((frequency.reindex(genes, fill_value=0) >= 0.5).sum())
    unit = "log2(counts per million + 1)"
    if formulas[0].training.scale != "counts":
        unit = "log2 value" if formulas[0].training.scale == "log2" else "log2(value + 1)"
    return (
        f"The rule picks {chosen['pipeline']}: {'; '.join(map(str, formulas))}. Each gene enters "
        f"as its {unit}. Genes that at least half of the outer folds chose too: {steady} of "
        f"{len(genes)}."
    )


def of_customary(customary: Customary, best: HeldOut) -> str:
    shuffled = customary.shuffled
    cohorts = customary.table.shape[1] - 1
    over = f"the mean over {cohorts} cohorts" if cohorts > 1 else "on the training patients"
    return (
        f"The customary score, {over} with the winner picked by it, is {customary.value:.2f}, "
        f"against {best.value:.2f} when the choice among pipelines is nested. With every outcome "
        f"shuffled it is still {shuffled.median:.2f} (the median of {len(shuffled.values)} "
        f"searches, from {min(shuffled.values):.2f} to {max(shuffled.values):.2f})."
    )


def of_customary_briefly(customary: Customary) -> str:
    how = "the customary way" if customary.table.shape[1] > 2 else "on its own training patients"
    return (
        f"Scored {how}, the same search would report {customary.value:.2f}, and "
        f"{customary.shuffled.median:.2f} on shuffled outcomes."
    )


def of_validation(finding: Finding) -> list[str]:
    """The audit's verdict, which is on the validation cohorts alone. The first can stand alone."""
    cohorts = words([check.arm.name for check in finding.checks])
    answers = {
        YES: "does better than chance",
        BORDERLINE: "is borderline, too near the line to call",
        NO: "is not clearly better than chance",
        UNTESTED: "cannot be tested",
    }
    answer = "runs the wrong way" if finding.reversed else answers[finding.works]
    if finding.works == YES and finding.beats("clinical") == NO:
        answer += f", but does not clearly beat {verdict.rival_name('clinical', [finding])}"
    # The audit's first sentence is reworded here, and its last is about a published formula.
    details = verdict.of_one(finding)[1:-1]
    first = (
        f"In {cohorts}, which had no part in building it, the {finding.signature.name} {answer}."
    )
    return [first, *filter(None, details)]


def of_failures(failures: pd.DataFrame) -> str:
    if failures.empty:
        return "No pipeline failed in any fold."
    names = failures["pipeline"].unique()
    return (
        f"Fits that failed: {failures['fits'].sum():,}, in {some(names)} ({len(names)} in all). A "
        "pipeline that fails in a search cannot win it, and the others go on."
    )
