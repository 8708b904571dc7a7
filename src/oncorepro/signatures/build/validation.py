"""The signature audit's checks of a finished formula, on the validation cohorts alone."""

from dataclasses import replace
from functools import partial

from oncorepro.audit.external import Transfer
from oncorepro.cohort import Cohort
from oncorepro.outcomes import Outcome
from oncorepro.signatures.audit import audit_study
from oncorepro.signatures.build.formula import Formula
from oncorepro.signatures.result import Result
from oncorepro.signatures.scoring import Check, carried, fixed_scores
from oncorepro.signatures.signature import Signature
from oncorepro.signatures.study import Arm, Study, shortfall


def able_to_test(study: Study, outcome: Outcome) -> list[Cohort]:
    """The validation cohorts that have enough of this outcome. The others get a note."""
    able = []
    for cohort in study.cohorts[1:]:
        arm = Arm(cohort, outcome, study)
        if reason := shortfall(arm, arm.y):
            note = f"{cohort.name} cannot test {outcome.question}: {reason}"
            if note not in study.notes:
                study.notes.append(note)
        else:
            able.append(cohort)
    return able


def audit_formula(formula: Formula, study: Study) -> Result | None:
    """The audit of the formula, or None if no validation cohort can test it."""
    others = able_to_test(study, formula.outcome)
    if not others:
        return None
    signature = Signature(formula.name, formula.coefficients, "published", formula.intercept)
    cohorts = [study.cohorts[0], *others]
    own = replace(study, cohorts=cohorts, outcomes=[formula.outcome], notes=[])
    return audit_study([signature], own, scorer=_on_new_patients)


def _on_new_patients(
    signature: Signature, arms: list[Arm], transfers: dict[str, Transfer]
) -> tuple[list[Check], dict[str, str]]:
    """Frozen or cohort-adapted, as any fitted model is. The training cohort is left out."""
    scores = partial(fixed_scores, signature)
    others = [arm for arm in arms if not arm.is_first]
    return [carried(signature, a, transfers[a.name], scores, signature.genes) for a in others], {}
