"""The figure and the sentences that open the chapter."""

from collections.abc import Sequence
from typing import Any

from oncorepro.audit.external import Validation
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate
from oncorepro.papers.gastric_diagnosis.audit import INTERVAL
from oncorepro.papers.gastric_diagnosis.protocol import EXTERNAL
from oncorepro.papers.gastric_diagnosis.study import Panel, caveat, chose_papers_genes, is_papers
from oncorepro.plots.audit import ladder
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run


def conclude(
    run: Run,
    panel: Panel,
    models: dict[str, HeldOut],
    results: Sequence[Validation],
    together: dict[str, Estimate],
) -> None:
    """The figure that opens the chapter, and the conclusion."""
    svm = models["SVM"].estimate
    inside = "Held-out patients of the training cohorts"
    if panel.study.offers_choice:
        inside = "Held-out patients, genes chosen in each fold"
    rows: dict[Any, Any] = {(inside, name): models[name] for name in ("SVM", "Logistic")}
    rows |= {(_outside(panel, results), name): area for name, area in together.items()}
    if len(results) > 1:
        rows |= {("The SVM, by cohort", f"{each.name}, {each.mode}"): each for each in results}
    marks = {"chance": 0.5}
    if is_papers(panel):
        marks["paper, test set"] = run.published("test-auc")
        marks[f"paper, {EXTERNAL}"] = run.published("external-auc")["SVM"]
    ladder(table_of(rows, "section", "model"), INTERVAL, marks)
    caption = f"How well {words(panel.genes)} tell tumour from normal tissue."
    run.figure("verdict", caption, lead=True, on=panel.cohorts)

    text = _summary(run, panel, svm, results, together)
    if is_papers(panel):
        own = [each.cohort.name for each in panel.reached if each.cohort.accession == EXTERNAL]
        ours = [f"comes out at {each.value:.2f}" for each in results if each.name in own]
        text += f" The paper reports {marks['paper, test set']} on its test set; its "
        text += f"{marks[f'paper, {EXTERNAL}']} on {EXTERNAL} {ours[0] if ours else 'is untested'}."
    run.conclude(text + caveat(panel.cohorts))


def _summary(
    run: Run,
    panel: Panel,
    svm: Estimate,
    results: Sequence[Validation],
    together: dict[str, Estimate],
) -> str:
    """Whether the genes work. Only samples that had no part in choosing them can say so."""
    genes = words(panel.genes) if 1 < len(panel.genes) < 7 else "The panel's genes"
    part = _had_a_part(run, panel)
    where = f"on held-out patients{part}"
    if panel.study.offers_choice:
        genes = "Genes chosen by the paper's method"
        part = ""
        where = "with every step inside the folds"
    # The other cohorts score the panel, which says nothing of the method if it was given.
    same_genes = panel.name == "found" or not panel.study.offers_choice
    if together and same_genes and _are_independent(panel):
        is_clear = max(area.low for area in together.values()) > 0.5
        tells = "tell" if is_clear else "do not clearly tell"
        tissue = "normal tissue" if is_clear else "normal tissue in other cohorts"
    else:
        tells = "do not clearly tell" if svm.low <= 0.5 else "seem to tell" if part else "tell"
        tissue = "normal tissue"
    text = f"{genes} {tells} tumour from {tissue}: an SVM has an AUC of {svm.value:.2f} {where}"
    if together:
        whose = "" if same_genes else " for the given panel"
        rescaled = " after rescaling" if any(r.mode != "frozen" for r in results) else ""
        text += f", and {together['SVM'].value:.2f}{whose} on {_outside(panel, results)}{rescaled} "
        text += f"(logistic regression has {together['Logistic'].value:.2f} there)"
    return f"{text}."


def _are_independent(panel: Panel) -> bool:
    if panel.name == "found" or not is_papers(panel):
        return True
    return not any(chose_papers_genes(each.cohort) for each in panel.reached)


def _outside(panel: Panel, results: Sequence[Validation]) -> str:
    samples = sum(len(each.y) for each in results)
    if _are_independent(panel):
        return f"{samples} independent samples"
    return f"{samples} samples that include the paper's own"


def _had_a_part(run: Run, panel: Panel) -> str:
    """What must be said of held-out patients if the panel is fixed."""
    sources = panel.study.sources
    if panel.name == "found":
        choosers = {cohort.accession or cohort.name for cohort in run.discovery}
        helped = any((cohort.accession or cohort.name) in choosers for cohort in sources)
        if helped or not run.independent_training:
            return " of data that helped to choose them"
        return ""
    if not is_papers(panel):
        return " (too high, if these data helped to choose them)"
    own = [chose_papers_genes(cohort) for cohort in sources]
    if any(own):
        return f" of data that {'' if all(own) else 'in part '}helped to choose them"
    return ""
