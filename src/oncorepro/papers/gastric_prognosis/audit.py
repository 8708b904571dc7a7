"""The tables, figures and sentences of the audit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.covariates import added_value, covariate_table
from oncorepro.audit.external import Validation
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.survival import calibration, hazard_per_sd, pooled_hazard
from oncorepro.methods.classification import majority_accuracy
from oncorepro.methods.cox import CoxModel
from oncorepro.papers.gastric_prognosis.evaluation import EndsAuc, stage_alone, with_stage
from oncorepro.papers.gastric_prognosis.protocol import KEYS, SURVIVAL, Design, Designs
from oncorepro.papers.gastric_prognosis.scoring import score_calls
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox
from oncorepro.plots.audit import ladder
from oncorepro.plots.survival import calibration_plot
from oncorepro.plots.theme import GREY, INK
from oncorepro.report.claims import is_whole
from oncorepro.report.rows import table_of
from oncorepro.run.notebook import Run

External = Mapping[tuple[str, str], Validation]
CLINICAL = ["stage", "age"]
COLORS = {"The paper's pCox, as reported": INK, "Stage alone": GREY}


def reported(run: Run, design: Design, name: str, what: str = "auc") -> float | None:
    """The paper's figure for pCox in a cohort, if these are its patients and its two ends."""
    cohort = design.cohorts[name]
    same = is_whole(cohort.accession, len(cohort), run.chapter.paper["cohorts"])
    if not same or (design.ends.short, design.ends.long) != (12, 24):
        return None
    claim = f"poorest-{what}-{KEYS.get(cohort.accession, 'acrg')}"
    return run.stated.get(claim, {}).get("published")


def show_stage(
    run: Run, design: Design, stage: Mapping[str, Estimate], ours: Mapping[str, Estimate]
) -> str:
    """Stage alone beside the paper's pCox and ours. It gives a sentence on the training cohort."""
    rows: dict[tuple[str, str], Estimate | float | None] = {}
    for name in design.comparable:
        section = f"{name} ({len(design.ends.labels(design.y[name]))} patients)"
        rows[section, "The paper's pCox, as reported"] = reported(run, design, name)
        rows[section, "Stage alone"] = stage.get(name)
        rows[section, "Our pCox, unseen patients"] = ours.get(name)
    table = table_of(rows, "section", "model")
    ladder(table, f"AUC for survival of {design.ends}", {"chance": 0.5}, colors=COLORS)
    caption = (
        "Finding the earliest deaths, with 95% intervals. Stage needs no genes and no fitting. "
        "A figure that the paper reports for its training cohort is on patients that its model "
        "saw. Its text does not say who is scored; we take it to be the two ends."
    )
    run.figure("stage", f"{caption} {design.caveat()}".strip(), lead=True)
    run.metric("stage_alone", stage)
    name = design.train
    if name not in stage:
        return ""
    short = design.ends.labels(design.y[name].loc[design.stages[name].index])
    text = f"On the {len(short)} patients at the two ends of {name}, stage alone has an AUC of "
    if (paper := reported(run, design, name)) is None:
        run.finding(f"{text}{stage[name]}.")
        return ""
    run.finding(
        f"{text}{stage[name]}; the paper reports {paper} for pCox, which was fitted there. Calling "
        f"everyone the same has an accuracy of {majority_accuracy(short):.3f}; the paper reports "
        f"{reported(run, design, name, 'accuracy')} for pCox, and "
        f"{reported(run, design, name, 'combined')} with stage. The authors do set stage beside "
        "their models, in two groups, call it close to them, and advise using both."
    )
    return (
        f"On the paper's training patients, stage alone finds early death with an AUC of "
        f"{stage[name].value:.2f}, against the {paper} reported for its genes; the authors too "
        "find stage close, and advise using both."
    )


def show_held_out(run: Run, designs: Designs, nested: Mapping[str, HeldOut]) -> None:
    """The held-out ranking by three metrics, and the calls at the cut-off."""
    ranking = {}
    calls = {}
    for target, design in designs.items():
        alone = nested[target]
        judges = {"AUC, two ends": alone.outcome, "C-index": SURVIVAL}
        judges["AUC, all patients"] = EndsAuc(ends=design.ends.gap(0))
        for model, held in {alone.name: alone, f"{alone.name} + stage": with_stage(alone)}.items():
            if not held:
                continue
            ranking[model] = {k: replace(held, outcome=j).estimate for k, j in judges.items()}
            risks = [np.exp(part["score"]) for part in held.rounds]
            for who, ends in {"two ends": design.ends, "all": design.ends.gap(0)}.items():
                each = [score_calls(ends, alone.y, risk, design.cutoff) for risk in risks]
                calls[model, who] = pd.DataFrame(each).mean().drop("auc", errors="ignore")
        if design.staged:
            row = {k: stage_alone(run, design, design.train, j) for k, j in judges.items()}
            ranking[f"Stage alone, {target}"] = row
    run.metric("ranking", ranking)
    run.metric("accuracy", calls)
    caption = f"How well unseen patients of {design.train} are ranked."
    run.table("ranking", table_of(ranking, "model").map(str), caption)
    caption = "Calls at the fixed cut-off, on unseen patients."
    run.table("accuracy", table_of(calls, "model", "patients scored"), caption)
    rows = {alone.name: _steadiness(alone.models) for alone in nested.values()}
    caption = f"How many genes the {len(alone.folds)} folds chose."
    run.table("stability", table_of(rows, "model"), caption)


def _steadiness(lists: Sequence[list[str]]) -> dict[str, int]:
    shares = pd.Series(sum(lists, []), dtype=str).value_counts() / len(lists)
    sizes = {"fewest": min(map(len, lists)), "most": max(map(len, lists))}
    return sizes | {"in any fold": len(shares), "in most folds": (shares > 0.5).sum()}


def show_external(run: Run, designs: Designs, external: External) -> None:
    """Each external AUC, the hazard ratios, and what a score adds to stage and age."""
    rows = {}
    added = {}
    for (model, name), found in external.items():
        cohort = designs["poorest"].cohorts[name]
        hazard = hazard_per_sd(found.y, found.scores)
        rows[model, name] = {"mode": found.mode, "auc": str(found.estimate), **hazard}
        run.metric(f"external / {model} / {name}", found)
        clinical = covariate_table(cohort.samples.loc[found.y.index], CLINICAL)
        if clinical.empty:
            run.skip(f"what {model} adds in {name}", "It has neither stage nor age.")
            continue
        gain = added_value(found.scores.to_frame(), cohort, SURVIVAL, CLINICAL, **run.cv)
        y = found.y.loc[clinical.index]
        both = CoxModel().fit(clinical.assign(score=found.scores), y)
        p = both.likelihood_ratio(CoxModel().fit(clinical, y))["p"]
        added[model, name] = gain.summary() | {"p": p}
    if not rows:
        return run.skip("external cohorts", "None has the genes, and enough patients at each end.")
    table = table_of(rows, "model", "cohort")
    for model, own in table.dropna().groupby("model"):
        if len(own) > 1:
            table.loc[(model, "pooled"), :] = pooled_hazard(own)
    caption = "The AUC at the two ends, and the hazard of death for one standard deviation."
    run.table("external", table.drop(columns=["coef", "se"]), caption)
    if added:
        run.metric("added_value", added)
        run.table(
            "added-value",
            table_of(added, "model", "cohort").drop(columns="patients"),
            "The C-index of stage and age, alone (clinical) and with the score (combined). The "
            "interval is the gain's. The p-value tests the score's coefficient, not the gain.",
        )


def show_calibration(
    run: Run, designs: Designs, nested: Mapping[str, HeldOut], models: Mapping[str, RelativeCox]
) -> None:
    """Predicted against observed deaths in one round of folds, and tests of drifting hazards."""
    tables = {}
    for target, alone in nested.items():
        months = designs[target].ends.months
        table = calibration(alone.y, alone.rounds[0]["chance"], months)
        tables[f"{alone.name}, {months:g} months"] = table
        run.table(f"{target}-calibration", table)
    calibration_plot(tables)
    run.figure(
        "calibration",
        "Predicted and observed deaths in each quarter of risk, with 95% intervals. A calibrated "
        "model follows the diagonal.",
    )
    fitted = {designs[target].name: model.cox_ for target, model in models.items() if model.genes}
    drift = {name: cox.proportional_hazards().loc["GLOBAL"] for name, cox in fitted.items()}
    if drift:
        run.table(
            "proportional-hazards", table_of(drift, "model"), "Tests of proportional hazards."
        )


def compare_screens(run: Run, designs: Designs, cox_hits: int) -> str:
    """How often two ends find more genes than one cut, as a finding and as a short sentence."""
    pairs = []
    for design in designs.values():
        for name in design.comparable:
            pairs.append([design.hits(name, gap)["relaxed"] for gap in (0, None)])
    one, two = np.transpose(pairs)
    first = designs["poorest"].first  # Its comparison is the first of the pairs.
    run.metric("screen_hits", {"one cut": one[0], "two ends": two[0], "Cox": cox_hits})
    tally = f"more genes than one cut in {sum(two > one)} of {len(one)} comparisons"
    tally += f" and fewer in {sum(two < one)}"
    if empty := sum(np.maximum(one, two) < 2):
        tally += f" (in {empty}, neither finds more than one gene)"
    run.finding(
        f"By FDR, two ends find {tally}. For early death in {first}, one cut finds {one[0]:,} "
        f"genes and two ends {two[0]:,}. Cox regression, which looks for an effect at any time "
        f"in the follow-up, finds {cox_hits:,}."
    )
    return (
        f"Two ends of survival find {tally}: {two[0]:,} against {one[0]:,} in {first}, where plain "
        f"Cox regression finds {cox_hits:,}."
    )


def sum_up(
    run: Run,
    design: Design,
    held_out: HeldOut,
    stage: Mapping[str, Estimate],
    outside: Mapping[str, Estimate],
    controls: Mapping[str, Control],
    gain: Estimate | None,
) -> str:
    """Set the headline, all of it pCox's AUC at the two ends, and give a sentence on our model."""
    caveat = design.caveat()
    shuffled = controls["pCox: shuffled outcomes"]
    random = controls.get(f"pCox: random genes in {design.train}")
    paper = None if caveat else reported(run, design, design.train)
    unlike = f"The paper's AUC is of another model. {caveat or 'Its patients or ends differ.'}"
    run.headline(
        metric=f"AUC for survival of {design.ends}",
        paper=paper or unlike,
        as_published=shuffled.observed if random else "No signature was found.",
        leak_free=held_out,
        shuffled=shuffled,
        random_genes=random or "No signature was found.",
        baseline=stage.get(design.train, "Most patients have no stage."),
        external=outside or "pCox can score no other cohort.",
    )

    text = f"Our own pCox has an AUC of {held_out} on unseen patients."
    if random:
        verdict = "which it beats" if random.p < 0.05 else "which it does not clearly beat"
        verdict = verdict if random.settled else "a borderline difference"
        text += f" Random genes give {random.median:.2f}, {verdict}."
    if gain:
        text += f" Adding its genes to stage changes the AUC by {gain}."
    run.finding(f"{text} {caveat}".strip())
    text = f"reaches an AUC of {held_out.value:.2f} on unseen patients"
    if both := with_stage(held_out):
        text += f", or {both.value:.2f} with stage"
    if caveat:
        return f"These data cannot repeat the paper's choice of genes; a model of our own {text}."
    if gain:
        text += f"; its genes {'add' if gain.low > 0 else 'do not clearly add'} to stage"
    return f"Built by the paper's method, our model {text}."
