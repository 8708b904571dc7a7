"""The audit's tests of a panel, and the words and figures that report them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from oncorepro.audit.controls import Control
from oncorepro.audit.external import MODES, Validation, validate
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate, estimate
from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import Fold, over_folds
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.ranking import FisherSelector
from oncorepro.papers.gastric_diagnosis import leaks, simulate
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid, plain_svm
from oncorepro.papers.gastric_diagnosis.hub_panel import (
    HubPanel,
    final_panel,
    fisher_folds,
    fit_network,
)
from oncorepro.papers.gastric_diagnosis.study import (
    TUMOUR,
    Panel,
    Study,
    candidates,
    caveat,
    correct,
    place,
    read_panel,
    studies,
)
from oncorepro.parallel import pmap
from oncorepro.plots.audit import ladder, null_distribution
from oncorepro.plots.theme import GREY
from oncorepro.report.rows import p_words, table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

INTERVAL = "AUC, with its 95% interval"


def panel_under_test(
    run: Run, wgcna: HubGenes, given: Sequence[str], folds: int, top: int, seed: int
) -> Panel:
    """The panel that the rerun finds, or the given one if only that is in the training cohorts."""
    discovery, training = studies(run)
    network = run.shared(fit_network, wgcna, discovery.sources[0])
    ranked = fisher_folds(candidates(run, discovery), discovery.y, folds, top, seed=seed)
    found = final_panel(ranked, network.get_feature_names_out())
    panel = place(run, {"found": found, "given": read_panel(run, given)}, [training, discovery])[0]
    run.say(f"The panel is {words(panel.genes)}, and the cohorts are {panel.study.name}.")
    return panel


def held_out_models(
    run: Run, pipeline: Pipeline, panel: Panel, folds: list[Fold]
) -> dict[str, HeldOut]:
    """Each of the pipeline's six models, its choice among them, and two plainer ones."""
    study = panel.study
    raw = study.raw if study.offers_choice else study.raw[panel.genes]
    found = over_folds(partial(_fit_and_score, pipeline), raw, study.y, folds)
    scores, choices = zip(*found, strict=True)
    table = pd.DataFrame(choices, columns=["genes", "best model", "top Fisher gene"])
    run.table("folds", table, "What each fold chose.", rows=10, on=study.sources)
    models = {}
    for name in scores[0]:
        table = stack_folds(study.y, folds, [{"score": fold[name]} for fold in scores])
        patients = study.cohort.patients
        models[name] = HeldOut(TUMOUR, study.y, table, folds, patients, name=name, **run.cv)
    return models


def _fit_and_score(
    pipeline: Pipeline, raw: pd.DataFrame, y: pd.Series, new: pd.DataFrame
) -> tuple[pd.DataFrame, tuple[str, str, str]]:
    model = clone(pipeline).fit(raw, y)
    genes = model[:-1]
    grid = model[-1]
    plain = logistic().fit(genes.transform(raw), y)
    single = make_pipeline(FisherSelector(1), logistic()).fit(model[0].transform(raw), y)
    X = genes.transform(new)
    scores = grid.scores(X)
    scores["Best of the six"] = scores[grid.winner_]
    scores["Logistic"] = plain.decision_function(X)
    scores["Top gene alone"] = single.decision_function(model[0].transform(new))
    return scores, (words(list(X)), grid.winner_, single[0].genes_[0])


def show_held_out(run: Run, panel: Panel, models: dict[str, HeldOut]) -> None:
    """All models side by side, and the headline."""
    study = panel.study
    svm, *others = models.values()
    svm.plot(beside=others).set_xlabel(INTERVAL)
    run.figure("models", f"Each model on the held-out patients of {study.name}.", on=study.sources)
    run.metric("nested_auc", {name: each.estimate for name, each in models.items()})
    if study.offers_choice:
        run.headline(leak_free=svm)
        sentence = f"With every step inside the folds, the SVM's AUC is {svm}."
    else:
        reason = "These cohorts have too few other genes to choose among."
        run.headline(leak_free=reason, interval=reason, random_genes=reason)
        sentence = (
            f"With the panel fixed, and the rest inside the folds, the SVM's AUC is {svm}. "
            "This does not undo any part that the cohorts had in choosing the genes."
        )
    run.finding(sentence + caveat(study.sources))


def gain(run: Run, better: HeldOut, simpler: HeldOut) -> str:
    """A paired difference in AUC, in words."""
    value, low, high = difference = better.minus(simpler)
    run.metric(f"{better.name} less {simpler.name}", difference)
    verdict = "a gain" if low > 0 else "a loss" if high < 0 else "no clear difference"
    return f"changes the AUC by {value:+.3f} ({low:+.3f} to {high:+.3f}): {verdict}"


def show_random(run: Run, control: Control, size: int) -> None:
    run.headline(random_genes=control)
    run.metric("random_genes", control)
    null_distribution(control.values, control.observed, "AUC, logistic model", "random panels")
    run.figure("random-panels", f"Random panels of {size}. The line is for the chosen genes.")
    run.finding(
        f"Random panels of {size} have a median AUC of {control.median:.2f}, against "
        f"{control.observed:.2f} for genes chosen inside the folds ({p_words(control)})."
    )


def show_external(
    run: Run, panel: Panel, results: Sequence[Validation], models: dict[str, Any]
) -> dict[str, Estimate]:
    """The SVM's `results` in both modes. Gives each model's AUC on all those cohorts together."""
    outside = panel.outside()
    if outside is None:
        run.skip("external", "No validation cohort measures the panel.")
        return {}
    rows: dict[str, dict[str, Any]] = {}
    for each in results:
        run.metric(f"SVM AUC, {each.name}", each)
        rows[each.name] = {"samples": len(each.y), "mode that counts": each.mode}
        rows[each.name] |= {f"AUC, {mode}": str(each.estimates[mode]) for mode in MODES}
    table = table_of(rows, "cohort")
    run.table("external", table, "The SVM on cohorts that it never saw.", on=panel.cohorts)
    run.headline(external={each.name: each for each in results})

    y = TUMOUR.y(outside)
    draws = run.effort.bootstraps
    together = {}
    for name, model in models.items():
        scores = TUMOUR.predict(model, outside.expression)
        together[name] = estimate(TUMOUR, y, scores, outside.patients, draws, run.cv["seed"])
    run.metric("external_together", together)
    parts = [f"{each.estimate} on {each.name} ({each.mode})" for each in results]
    run.finding(
        f"In other cohorts the SVM has an AUC of {words(parts)}. On those {len(y)} samples, "
        f"logistic regression has {together['Logistic']}.{caveat(panel.cohorts)}"
    )
    return together


def leak_studies(run: Run, study: Study) -> dict[str, Study]:
    """The studies with enough genes to measure the leaks on, by name."""
    found = {study.name: study} if study.offers_choice else {}
    if run.cohorts["leak_cohorts"]:
        further = correct(run.cohorts["leak_cohorts"])
        found.setdefault(further.name, further)
    if not run.simulated:
        found["simulated cohorts"] = correct(simulate.cohorts()["discovery"])
    return found


def show_leaks(run: Run, studied: dict[str, Study], ladders: dict[str, pd.DataFrame]) -> None:
    """Each ladder of `leaks.leak_ladder`. The first is a finding."""
    for number, (name, areas) in enumerate(ladders.items(), start=1):
        true = areas[0]
        null = areas.drop(columns=0)
        on = studied[name].sources
        summary = pd.DataFrame({"true labels": true, "shuffled": null.mean(axis=1)})
        table = summary.join(summary - summary.loc[leaks.NONE], rsuffix=", added")
        caption = f"The AUC on {name}, and what each protocol adds to the one with no leak."
        run.table(f"leaks-{number}", table.rename_axis("protocol"), caption, on=on)
        run.metric(f"leaks on {name}", summary.to_dict())
        span = {"value": null.mean(axis=1), "low": null.min(axis=1), "high": null.max(axis=1)}
        dots = pd.DataFrame({"value": true, "series": "true labels"})
        dots = pd.concat([dots, pd.DataFrame(span).assign(series="shuffled")])
        dots = dots.rename(lambda row: row.replace(", ", ",\n"))
        ladder(dots, "AUC", {"chance": 0.5}, colors={"shuffled": GREY})
        caption = f"Each protocol on {name}. The lines span the {null.shape[1]} shuffles."
        run.figure(f"ladder-{number}", caption, on=on)
        sentence = (
            f"With genes chosen afresh on {name}, the AUC is {true[leaks.NONE]:.3f} with no leak "
            f"and {true[leaks.ALL]:.3f} with all three. On shuffled labels it is "
            f"{span['value'][leaks.NONE]:.2f} and {span['value'][leaks.ALL]:.2f}."
        )
        if number == 1:
            run.metric("leaks", summary.to_dict() | {"cohorts": name})
            run.finding(sentence)
        else:
            run.say(sentence)


def smote_readings(grid: ModelGrid, X: pd.DataFrame, y: pd.Series) -> pd.Series:
    """The SVM's best tuning score with SMOTE inside the folds, and before they are drawn."""
    grown = SMOTE(random_state=grid.seed).fit_resample(X, y)
    readings = {"inside the folds": (X, y), "before the folds": grown}
    mcc = {when: grid.only_svm().fit(*data).best_["mcc"].max() for when, data in readings.items()}
    return pd.Series(mcc, name="MCC").rename_axis("SMOTE")


def leave_cohorts_out(study: Study, genes: HubPanel | list[str], **cv: Any) -> list[Validation]:
    """Each cohort, scored by an untuned SVM whose every step was fitted on the others."""

    def without(k: int) -> Validation:
        cohort = study.sources[k]
        rest = correct([each for each in study.sources if each is not cohort], smallest=2)
        chosen = genes
        if isinstance(genes, HubPanel):
            selector = clone(genes).set_params(cohorts=rest.cohort.samples["cohort"])
            chosen = selector.fit(rest.X[study.X.columns], rest.y).genes_
        model = plain_svm().fit(rest.X[chosen], rest.y)
        return validate(model, rest.cohort, cohort, TUMOUR, **cv)

    if len(study.sources) < 2:
        return []
    return pmap(without, range(len(study.sources)), "cohorts")


def show_left_out(run: Run, left_out: dict[str, list[Validation]]) -> None:
    rows = {}
    for group, results in left_out.items():
        for each in results:
            run.metric(f"AUC with {each.name} left out", each)
            rows[group, f"{each.name}, {each.mode}"] = each
    if not rows:
        run.skip("leaving a cohort out", "There is only one cohort.")
        return
    ladder(table_of(rows, "section", "cohort"), INTERVAL, {"chance": 0.5})
    run.figure("cohorts", "The untuned SVM on each cohort, fitted on the others of its group.")
