"""Build a signature from Python, by the same steps as the chapter."""

from collections.abc import Iterable
from typing import Any

from oncorepro.audit.effort import Effort
from oncorepro.data.symbols import Folder
from oncorepro.parallel import workers
from oncorepro.signatures.build.built import Built
from oncorepro.signatures.build.customary import customary_score
from oncorepro.signatures.build.formula import formulas
from oncorepro.signatures.build.nested import nested_search
from oncorepro.signatures.build.problem import Problem
from oncorepro.signatures.build.validation import able_to_test, audit_formula
from oncorepro.signatures.study import COVARIATES


def build_signature(
    discovery: Any,
    validation: Any = (),
    *,
    outcome: str = "",
    positive: str = "",
    covariates: Iterable[str] = COVARIATES,
    genes: Any = None,
    max_genes: int = 20,
    effort: str | Effort = "standard",
    seed: int = 0,
    jobs: int = -1,
    scheduler: str = "",
    knowledge: Folder = None,
) -> Built:
    """Search pipelines of selectors and learners for a short formula, and score it honestly.

    Parameters
    ----------
    discovery, validation
        The cohort to build on, and any number to test on, in the forms that `audit_signatures`
        takes. No validation outcome is read before the formula is final.
    outcome
        A column of classes, or the prefix of an endpoint such as `rfs`. By default overall
        survival, or else `group`.
    positive
        The class that a high score stands for, where the words do not say. Without it, each of
        more than two classes gets a formula.
    covariates
        Columns of the sample sheet that the signature should beat, and add to.
    genes
        The candidates, in any form that `read_signatures` takes. By default, all the genes that
        every cohort measures.
    max_genes
        The most genes that a formula may have, from 1 to 200.
    effort, seed
        `quick`, `standard` or `paper`; and the seed of every draw.
    jobs, scheduler
        The cores to use, or else the address of a Dask scheduler.
    knowledge
        A folder with HGNC's table, to match other names of the same genes.

    Returns
    -------
    Built
        With `verdict`, `performance`, `formula`, `tables`, `plot(name)` and `save(folder)`.

    Examples
    --------
    >>> built = build_signature((expression, samples), outcome="rfs", max_genes=10)
    >>> print(built.verdict)
    >>> built.save("relapse-signature")
    """
    problem = Problem.of(
        discovery,
        validation,
        outcome=outcome,
        positive=positive,
        covariates=covariates,
        genes=genes,
        max_genes=max_genes,
        effort=effort,
        seed=seed,
        knowledge=knowledge,
    )
    study = problem.study
    cohort = problem.arm.cohort
    built = Built(problem)
    with workers(jobs, scheduler):
        search = problem.search().fit(problem.X, problem.y)
        built.add_search(search)
        built.add_nested(nested_search(search, problem.X, problem.y, study.effort))
        built.add_formulas(formulas(search, built.nested.formula, cohort))
        # The formula is final. Only now are the validation outcomes read.
        others = able_to_test(study, search.outcome)
        shuffles = study.effort.shuffles()
        built.add_customary(customary_score(search, problem.X, cohort, others, shuffles))
    for formula in built.formulas:
        built.add_audit(formula, audit_formula(formula, study))
    built.conclude()
    return built
