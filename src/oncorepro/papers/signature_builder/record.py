"""What results.json and the output folder keep of a search."""

from typing import Any

from oncorepro.signatures.build.built import Built
from oncorepro.signatures.findings import NO
from oncorepro.signatures.record import keep


def record(run: Any, built: Built) -> None:
    """Write the conclusion, the headline, the metrics, the models and the tables not shown."""
    nested = built.nested
    arm = built.problem.arm
    for cohort in built.problem.study.cohorts:
        run.count("as read", cohort)
        run.count("with the outcome", arm.outcome.samples(cohort))
    keep(run, built)
    run.conclude(built.brief)
    run.results["findings"] += built.verdicts[1:]
    genes = built.tables["signature"]["gene"].unique()
    run.genes("signature", [] if built.beats_chance == NO else genes)

    run.metric("beats_chance", built.beats_chance)
    run.metric("pipelines", built.search.candidates_["pipeline"].nunique())
    run.metric("failed_fits", len(built.search.failures_) + len(nested.failures))
    estimates = {"best": nested.best.estimate, "formula": nested.formula.estimate}
    run.metric("nested", estimates | {"nonlinear": nested.nonlinear.estimate})
    run.metric("nonlinear_gain", nested.nonlinear_gain)
    customary = built.customary
    run.metric("customary", {"winner": customary.winner, "shuffled": customary.shuffled})
    run.metric("covariates", built.clinic and built.clinic.estimate)
    validation = {}
    external = {}
    for finding in built.findings:
        for check in finding.checks:
            name = check.arm.name
            if len(built.formulas) > 1:
                name += f", {finding.signature.name}"
            validation[name] = {"mode": check.mode, **check.modes}
            external[name] = check.estimate.value
    run.metric("validation", validation)

    run.headline(metric=f"{arm.outcome.metric}, {arm.outcome.question}")
    run.headline(baseline=built.clinic.estimate.value if built.clinic else 0.5)
    run.headline(as_published=customary.value, shuffled=customary.shuffled.median)
    if arm.confounded:
        for key in ("leak_free", "interval"):
            run.skip(key, f"In {arm.name}, outcome and batch cannot be told apart.")
    else:
        run.headline(leak_free=nested.best.value, interval=nested.best.estimate[1:])
    run.headline(random_genes=built.random and built.random.median, external=external or None)
    run.skip("paper", "This chapter follows no paper.")
    if not built.random:
        run.skip("random_genes", "The candidates are too few to draw random ones.")
    if not external:
        run.skip("external", f"No validation cohort tests {arm.outcome.question}.")
