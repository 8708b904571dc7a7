"""The claims about pCox and bCox, judged over many deals of the lasso's folds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu, norm
from sklearn.base import clone

from oncorepro.outcomes import positive_score
from oncorepro.papers.gastric_prognosis import scoring, screen_claims
from oncorepro.papers.gastric_prognosis.learners import examples
from oncorepro.papers.gastric_prognosis.protocol import Design, Designs
from oncorepro.papers.gastric_prognosis.screen_claims import Seen, Sets, Stated, by_readings
from oncorepro.parallel import pmap
from oncorepro.report.claims import ALPHA, FIGURE_MARGIN
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

TESTS = {"Gehan's test": "Gehan p", "Peto's test": "Peto p"}
SPLITS = {"split": "as measured", "reversed": "normalised", "refit": "refitted"}
# These compare two ways to use one list of genes, so any list can put them to the test.
ANY_LIST = ("stage-raises-auc", "learners", "pairs")
WHOLE = "The paper's five cohorts with every gene (`DATA=paper`)"
LISTS = "The paper's two gene lists as `panel`, with cohorts that measure them; or `DATA=paper`"


def _arrays(design: Design, claim: Mapping[str, Any]) -> list[str]:
    return [name for name in design.needed(claim, design.y) if name != design.known_as.get("tcga")]


def _splits(stated: Stated, design: Design, tests: Mapping[tuple[str, str], Any]) -> Any:
    for key, name in design.known_as.items():
        for what, kind in SPLITS.items():
            if (claim := stated.get(f"{what}-{key}")) and (test := tests.get((kind, name))):
                direction = {"direction": test["direction"]}
                readings = {how: {"p": test[p]} | direction for how, p in TESTS.items()}
                yield f"{what}-{key}", by_readings(claim, readings, [name])
    claim = stated["normalised-split"]
    arrays = [name for name in _arrays(design, claim) if ("normalised", name) in tests]
    table = pd.DataFrame([tests["normalised", name] for name in arrays])
    sooner = table["direction"] == scoring.SOONER
    held = {how: bool((sooner & (table[p] < ALPHA)).all()) for how, p in TESTS.items()}
    yield "normalised-split", by_readings(claim, held, arrays)


def _single_genes(claim: Mapping[str, Any], design: Design, genes: list[str]) -> Seen:
    table = scoring.single_genes(design, genes)[design.needed(claim, design.y)].dropna(axis=1)
    always = list(table.index[(table < ALPHA).all(axis=1)])
    note = f"Significant in every cohort tested ({words(table.columns)}): {words(always)}."
    if always and table.shape[1] < len(claim["cohorts"]):
        return Seen(None, list(table), f"{note} Its other cohorts could still bear the paper out.")
    return Seen(not always, list(table), note)


def _calls(design: Design, table: pd.DataFrame) -> Any:
    for key, name in design.known_as.items():
        for what, kind in {"accuracy": "genes", "combined": "genes + stage"}.items():
            if (name, kind) in table.index:
                row = table.loc[name, kind]
                note = f"The majority class alone gives {row['majority']:.3f}."
                yield f"{what}-{key}", Seen(row["accuracy"], [name], note)
        if (name, "genes") in table.index:
            yield f"auc-{key}", Seen(table.loc[(name, "genes"), "auc"], [name])


def _with_stage(model: Any, table: pd.DataFrame, names: list[str]) -> Any:
    """A rise counts only if stage has a clear coefficient, or noise would often pass."""
    aucs = table["auc"].unstack().loc[names]
    accuracies = table["accuracy"].unstack().loc[names]
    stage = model.cox_.summary().loc["stage"]
    clear = stage["p"] < ALPHA and stage["coef"] > 0
    gains = aucs["genes + stage"] - aucs["genes"]
    note = f"Gain in AUC in {words(gains.to_dict(), 3)}."
    yield "stage-raises-auc", Seen(bool(clear and (gains > 0).all()), names, note)
    wins = accuracies["genes + stage"] > accuracies[["genes", "stage alone"]].max(axis=1)
    yield "combined-wins", Seen(bool(clear and wins.all()), names)


def _rival(design: Design, cox: Any, view: str, learner: Any, outside: list[str]) -> Seen | None:
    """The best-tuned learner against Cox, outside training. One of them must beat chance."""
    data = examples(design, cox.genes, view, [design.train, *outside])
    if not (data and outside):
        return None
    X, y = data[design.train]
    learner = clone(learner).fit(X.to_numpy(), y.to_numpy())
    risks = design.risks(cox)
    rows = []
    for name in outside:
        X, y = data[name]
        y = y[y.index.isin(risks[name].index)]
        learned = positive_score(learner, X.loc[y.index].to_numpy())
        for who, score in {"Cox": risks[name][y.index], "learner": learned}.items():
            test = mannwhitneyu(score[y == 1], score[y == 0], alternative="greater")
            pairs = y.sum() * (1 - y).sum()
            rows.append({"who": who, "auc": test.statistic / pairs, "z": norm.isf(test.pvalue)})
    means = pd.DataFrame(rows).groupby("who").mean()
    aucs = means["auc"]
    note = f"Mean AUC outside training: {aucs['learner']:.3f}, against {aucs['Cox']:.3f} for Cox."
    if not means["z"].max() * np.sqrt(len(outside)) > norm.isf(ALPHA):
        return Seen(None, outside, f"{note} Neither beats chance, so their order says nothing.")
    margin = FIGURE_MARGIN if view == "expression" else 0
    return Seen(bool(aucs["learner"] < aucs["Cox"] + margin), outside, note)


def observe_models(stated: Stated, best: Any, design: Design, genes: list[str]) -> dict[str, Seen]:
    """What the models of these genes say of each claim. Ids here lack their target's prefix."""
    prefix = f"{design.target}-"
    stated = {name.removeprefix(prefix): stated[name] for name in stated if name.startswith(prefix)}
    models = design.models(genes)
    table = scoring.performance(design, models)
    seen = dict(_splits(stated, design, scoring.split_tests(design, models["genes"])))
    seen.update(_calls(design, table))
    seen["single-genes"] = _single_genes(stated["single-genes"], design, genes)
    arrays = _arrays(design, stated["learners"])
    if staged := [name for name in arrays if (name, "genes + stage") in table.index]:
        seen.update(_with_stage(models["genes + stage"], table, staged))
    outside = [name for name in arrays if name != design.train and (name, "genes") in table.index]
    for what, view in {"learners": "expression", "pairs": "gene pairs"}.items():
        if view in best and (rival := _rival(design, models["genes"], view, best[view], outside)):
            seen[what] = rival
    return {what: each for what, each in seen.items() if what in stated}


def _values(claim: str, runs: Sequence[Mapping[str, Seen]]) -> list[Any]:
    return [each[claim].value if claim in each else None for each in runs]


def judge_models(run: Run, design: Design, best: Any, noise: Sequence[Any]) -> None:
    """Judge one signature's claims: by the median over the lasso's folds, or by a supplied list."""
    prefix = f"{design.target}-"
    stated = run.stated
    genes = design.genes
    supplied = bool(design.supplied)
    draws = [tuple(each) for each in pmap(design.choose, range(run.effort.splits), "lasso")]
    distinct = list(dict.fromkeys([tuple(genes)] if supplied else [tuple(genes), *draws]))
    found = pmap(
        lambda each: observe_models(stated, best, design, list(each)), distinct, "signatures"
    )
    splits = [] if supplied else [found[distinct.index(each)] for each in draws]

    caveat = design.caveat()
    sources = (design.first, design.train, design.partner)
    sizes = [len(each) for each in draws]
    run.metric(f"{prefix}sizes", sizes)
    if caveat:
        run.untestable(f"{prefix}size", caveat, int(np.median(sizes)), WHOLE)
    else:
        note = "A like count is not like genes."
        run.claim(f"{prefix}size", on=design.named(*sources), splits=sizes, note=note)

    references = design.references(genes)
    for what, (value, names, note) in found[0].items():
        departure = "" if supplied else caveat
        reason = "" if what in ANY_LIST else departure
        is_normalised = not what.startswith(("single-genes", "split"))
        if is_normalised and references != screen_claims.REFERENCES:
            departure += f" Normalised by {words(references)}."
            if what.startswith(("accuracy", "combined")):
                reason += " The cut-off belongs to the paper's reference genes."
        if reason:
            run.untestable(prefix + what, f"{reason} {note}".strip(), value, LISTS)
            continue
        on = design.named(*names, *sources)
        runs = {"splits": _values(what, splits), "shuffled": _values(what, noise)}
        # Past a quarter, the deals that give no answer would decide the median's interval.
        if (undecided := runs["splits"].count(None)) > len(splits) / 4:
            reason = f"{undecided} of {len(splits)} deals of the lasso's folds leave it open."
            run.untestable(prefix + what, f"{reason} {note}", unlock=LISTS)
            continue
        if splits and note:
            note = f"In the run shown: {note[0].lower()}{note[1:]}"
        run.claim(prefix + what, value, on, departure.strip(), note, supplied=supplied, **runs)
    yush = design.known_as.get("yush", "")
    if prefix == "poorest-" and supplied and yush in design.whole:
        lacking = not set(genes) <= set(design.values[yush])
        run.claim("yush-genes", lacking, design.named(yush), supplied=True)


def judge_target(run: Run, design: Design, best: Any, sets: Sets) -> None:
    """Judge the claims on one end of survival. One set of shuffles serves them all."""
    stated = run.stated
    has_genes = bool(design.genes)

    def observe(shuffled: Design) -> dict[str, Seen]:
        seen = observe_models(stated, best, shuffled, shuffled.genes) if has_genes else {}
        return seen | screen_claims.observe_screens(stated, sets, 100, shuffled)

    noise = design.on_shuffles(observe, run.effort.shuffles())
    screens = screen_claims.observe_screens(stated, sets, run.effort.bootstraps, design)
    inferred = "Our copy lacks the figure, so we infer the cohort from the text's order."
    for what, (value, names, note) in screens.items():
        departure = inferred if what.startswith("best-stage") else ""
        run.claim(what, value, design.named(*names), departure, note, shuffled=_values(what, noise))
    if not sets:
        reason = "It needs the Hallmark sets."
        run.untestable(f"{design.target}-pathways", reason, unlock="A `knowledge` folder")
    if has_genes:
        judge_models(run, design, best, noise)


def judge(run: Run, designs: Designs, best: Mapping[str, Any], sets: Sets) -> None:
    """Give every claim a verdict, or the reason why these data allow none."""
    for target, design in designs.items():
        judge_target(run, design, best.get(target, {}), sets)
    screen_claims.judge_references(run, designs["poorest"])
    for name, claim in run.unjudged().items():
        if "untestable" in claim:
            continue
        target = name.partition("-")[0]
        reason = f"It needs every gene of {words(claim['cohorts'])}, and patients at each end."
        if claim.get("any_genes"):
            reason = f"It needs the stages of {words(claim['cohorts'])}, and patients at each end."
        elif name.endswith(("stage-raises-auc", "combined-wins")):
            reason = "It needs a signature, and the stage of most patients."
        elif target in designs and not designs[target].genes:
            reason += " No signature was found."
        run.untestable(name, reason, unlock=WHOLE)
