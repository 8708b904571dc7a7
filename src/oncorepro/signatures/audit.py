"""Audit any signature, or a hundred, against any outcome."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from oncorepro.audit.controls import Control, shuffled, shuffled_outcome
from oncorepro.audit.effort import Effort
from oncorepro.audit.external import Transfer
from oncorepro.data import tables
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.data.symbols import Folder
from oncorepro.errors import InputError, some
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.outcomes import Outcome
from oncorepro.parallel import pmap
from oncorepro.progress import progress
from oncorepro.report.text import words
from oncorepro.signatures import rivals
from oncorepro.signatures.contents import contents
from oncorepro.signatures.findings import BORDERLINE, Finding, judge
from oncorepro.signatures.panels import MORE, Panels
from oncorepro.signatures.result import Result
from oncorepro.signatures.scoring import SCORES, Check, check_signature
from oncorepro.signatures.signature import Signature, read_signatures
from oncorepro.signatures.study import COVARIATES, Study, is_multiclass

MOST_SIGNATURES = 10_000
Scorer = Callable[..., tuple[list[Check], dict[str, str]]]


def audit_signatures(
    signatures: Any,
    discovery: Any,
    validation: Any = (),
    *,
    training: Any = (),
    outcome: str = "both",
    positive: str = "",
    covariates: Iterable[str] = COVARIATES,
    score: str = "",
    cutoff: float | None = None,
    chosen_here: bool = True,
    years: Sequence[float] = (1, 3, 5),
    proliferation: Sequence[str] = (),
    effort: str | Effort = "standard",
    seed: int = 0,
    jobs: int = -1,
    knowledge: Folder = None,
) -> Result:
    """Test signatures against chance, random genes, the clinic and proliferation.

    Parameters
    ----------
    signatures
        Anything that `read_signatures` takes.
    discovery, validation
        One cohort, and any number of others. Each is a `Cohort`, a folder, AnnData, or a pair
        `(expression, samples)` of DataFrames. A dictionary gives them names.
    training
        A cohort that takes the place of `discovery`, on which the genes were only chosen.
    outcome
        A column of classes, the prefix of an endpoint such as `rfs`, `survival` for `os`, or
        `both` for whichever of `group` and overall survival there is.
    positive
        The class that a high score stands for, where the words do not say.
    covariates
        Columns of the sample sheet that the signature should add to.
    score
        `published`, `mean` or `refit`. By default, the first for coefficients, the second for
        directions, and the third for a bare list.
    cutoff
        The published score above which a patient is high.
    chosen_here
        Whether `discovery` helped to choose the genes or their weights. It is then no evidence.
    years
        When the time-dependent AUC is taken.
    proliferation
        Other genes for the proliferation score than the 11 of PAM50.
    effort, seed, jobs
        `quick`, `standard` or `paper`; the seed of every draw; and the cores to use.
    knowledge
        A folder with HGNC's table, to match other names of the same genes.

    Returns
    -------
    Result
        With `verdict`, `performance`, `tables`, `plot(name)` and `save(folder)`.

    Examples
    --------
    >>> formula = {"SPP1": 0.4, "CD8A": -0.2}
    >>> audit = audit_signatures(formula, (expression, samples), outcome="rfs", chosen_here=False)
    >>> print(audit.verdict)
    """
    given = _as_asked(list(read_signatures(signatures).values()), score, cutoff)
    times = _years(years)
    study = Study.of(
        discovery,
        validation,
        training=training,
        outcome=outcome,
        positive=positive,
        covariates=covariates,
        chosen_here=chosen_here,
        effort=effort,
        seed=seed,
        knowledge=knowledge,
    )
    return audit_study(given, study, years=times, proliferation=proliferation, jobs=jobs)


def audit_study(
    given: list[Signature],
    study: Study,
    *,
    years: Sequence[float] = (1, 3, 5),
    proliferation: Sequence[str] = (),
    jobs: int = -1,
    scorer: Scorer = check_signature,
) -> Result:
    """`audit_signatures` on cohorts that are ready. `scorer` scores a signature in the arms."""
    given = _as_measured(given, study)
    growth = read_gene_list(proliferation) or list(rivals.PROLIFERATION)
    genes = dict.fromkeys(gene for signature in given for gene in signature.genes)
    study = study.narrowed(list(genes | dict.fromkeys(growth)), max(map(len, given)))
    # Each step is too short to repay starting workers. `Panels` spreads the long ones itself.
    with parallel_config(backend="sequential"):
        findings = []
        for each in study.outcomes:
            findings += _findings(given, study, each, growth, jobs, scorer)
        _note_gaps(study, findings, len(given))
        return contents(study, findings, len(given), years)


def _years(given: Any) -> list[float]:
    cells = pd.Series(given.split(",") if isinstance(given, str) else np.ravel(given))
    times = np.unique(pd.to_numeric(cells, errors="coerce").astype(float))
    if not len(times) or not (np.isfinite(times) & (times > 0)).all():
        raise InputError("`years` takes one or more times above zero, such as 1,3,5.")
    return times.tolist()


def _as_asked(given: list[Signature], score: str, cutoff: float | None) -> list[Signature]:
    """The signatures under the `score` and `cutoff` that were asked for."""
    if len(given) > MOST_SIGNATURES:
        raise InputError(f"{len(given):,} signatures are given; the limit is {MOST_SIGNATURES:,}.")
    if score and score not in SCORES:
        raise InputError(f"`score` is one of {some(SCORES)}, not {score!r}.")
    if score == "published" and (bare := [s.name for s in given if s.score != "published"]):
        raise InputError(
            f"`score` is published, but {some(bare)} has no coefficients. Give a table with the "
            "columns `gene` and `coefficient`, or choose `mean` or `refit`."
        )
    if score:
        given = [replace(signature, score=score).spelled({}) for signature in given]
    if cutoff is None:
        return given
    if not isinstance(cutoff, Real) or not np.isfinite(cutoff):
        raise InputError(f"`cutoff` is a number, not {cutoff!r}.")
    if len(given) > 1 or given[0].score != "published":
        raise InputError("`cutoff` is for one published formula. A table may have it as a column.")
    return [replace(given[0], cutoff=float(cutoff))]


def _as_measured(given: list[Signature], study: Study) -> list[Signature]:
    """The signatures with their genes spelled as the first cohort spells them."""
    genes = dict.fromkeys(gene for signature in given for gene in signature.genes)
    names = spellings(list(genes), study.cohorts[0].expression.columns, study.knowledge)
    study.notes.extend(dict.fromkeys(note for signature in given for note in signature.notes))
    return [signature.spelled(names) for signature in given]


def _findings(
    given: list[Signature],
    study: Study,
    outcome: Outcome,
    growth: list[str],
    jobs: int,
    scorer: Scorer,
) -> list[Finding]:
    """Score every signature for one outcome, set it beside its rivals, and judge them together."""
    if is_multiclass(outcome) and any(signature.score != "refit" for signature in given):
        raise InputError(
            f"One score cannot part the classes of {outcome.question}. Name the class that a high "
            "score stands for with `positive`, or set `score` to refit."
        )
    arms = study.arms(outcome)
    if not arms:
        return []
    single = len(given) == 1
    transfers = {arm.name: Transfer(study.cohorts[0], arm.cohort, outcome) for arm in arms}
    known = {"clinical": rivals.clinical(arms), "proliferation": rivals.proliferation(arms, growth)}

    def examine(signature: Signature) -> Finding:
        checks, reasons = scorer(signature, arms, transfers)
        for check in checks:
            rivals.compare(check, known, detailed=single)
        return Finding(signature, outcome, checks, reasons)

    findings = pmap(examine, given, "signatures")
    scored = [finding for finding in findings if finding.checks]
    sizes = [len(finding.signature) for finding in scored]
    judge(scored)
    panels = Panels(arms, transfers, sizes, jobs)
    for finding in progress(scored, "signatures beside random genes", disable=single):
        _draw_random(finding, panels, study.effort.panels)
        is_quick = finding.signature.score != "refit" or (single and len(finding.signature) <= 200)
        if is_quick and finding.beats("random") == BORDERLINE:
            _draw_random(finding, panels, MORE * study.effort.panels)
    if single and scored:
        scored[0].shuffled = _shuffled(scored[0].checks[0])
    return findings


def _draw_random(finding: Finding, panels: Panels, n: int) -> None:
    drawn = {}
    for check in finding.checks:
        if (values := panels.values(check, n)) is not None:
            drawn[check] = values
            check.random = rivals.against_random([check], [values])
    if basis := [check for check in finding.basis if check in drawn]:
        finding.random = rivals.against_random(basis, [drawn[check] for check in basis])


def _shuffled(check: Check) -> Control:
    """What the same score makes of outcomes that were shuffled within batches and pairs."""
    arm = check.arm
    n = arm.study.effort.shuffles()
    batches = arm.cohort.samples.get("batch")
    scored = check.scored
    if scored.held_out:
        return shuffled_outcome(scored.held_out, TunedRidge(), check.X, n, batches)

    def value(y: Any) -> float:
        return arm.outcome.value(y, scored.rounds[0])

    return shuffled(value, scored.y, scored.value, n, arm.study.seed, arm.cohort.patients, batches)


def _note_gaps(study: Study, findings: list[Finding], given: int) -> None:
    """Say what has no result. If nothing has one, that is an error."""
    failures = []
    for finding in findings:
        subject = finding.outcome.question if given == 1 else finding.signature.name
        for cohort, reason in finding.reasons.items():
            failures.append(f"{cohort} cannot test {subject}: {reason}")
    if not any(finding.checks for finding in findings):
        columns = study.cohorts[0].expression.columns
        hint = (
            f" {study.cohorts[0].name} has genes such as {some(columns[-3:])}. To match other "
            "names of the same genes, give HGNC's table with `knowledge`."
        )
        lacks_genes = any("genes" in reason or "none of" in reason for reason in failures)
        raise InputError(" ".join([*study.notes, *failures[:4]]) + (hint if lacks_genes else ""))
    if given == 1:
        study.notes.extend(failures)
    checks = [check for finding in findings for check in finding.checks]
    if few := [check.arm.name for check in checks if not check.random]:
        study.notes.append(f"Too few genes are measured in {some(few)} to draw random ones.")
    if lacking := [check.arm.name for check in checks if "proliferation" not in check.rivals]:
        study.notes.append(f"Under half of the proliferation genes are in {some(lacking)}.")
    bare = [c.arm.name for c in checks if c.arm.has_clinic and "clinical" not in c.rivals]
    if bare and study.covariates:
        names = " or ".join(study.covariates)
        study.notes.append(f"There is too little data in {some(bare)} for a model of {names}.")
    for arm in dict.fromkeys(check.arm for check in checks if "clinical" in check.rivals):
        used = {tables.key(name) for name in arm.covariates} | {tables.key(arm.outcome.name)}
        if unused := [name for name in study.covariates if tables.key(name) not in used]:
            study.notes.append(
                f"{arm.name} is not adjusted for {words(unused)}. A covariate must vary, be known "
                "for half of the patients, and be no part of the outcome."
            )
