# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is this signature any good?
#
# {glue:text}`verdict`
#
# {glue:text}`more`
#
# The rest of this page shows where that verdict comes from. It is for research, and not for
# clinical use.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from oncorepro.audit.controls import random_panels
from oncorepro.audit.panel import MODES
from oncorepro.data.genes import locate_genes, read_gene_list
from oncorepro.errors import InputError, some
from oncorepro.methods.clinical import cox_table
from oncorepro.methods.kaplan_meier import split, survival_test
from oncorepro.plots.audit import ladder
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import survival_grid
from oncorepro.report.models import clinical_terms, load_model
from oncorepro.report.text import words
from oncorepro.run.notebook import Run
from oncorepro.signatures import tasks as steps
from oncorepro.signatures.verdict import Check, describe, remark, verdict

# %% tags=["parameters", "hide-input"]
discovery: list[str] = []
training: list[str] = []
validation: list[str] = []
knowledge = ""
effort = ""
seed = 0
jobs = -1
scheduler = ""
out = ""
genes: list[str] = []  # The signature: a list of genes, or a file of them
chosen_here = True  # Whether the discovery cohort helped to choose the genes
outcome = "both"  # What to predict, where the cohort has it (one of: both, group, survival)

# %%
run = Run("signature-audit", "audit", globals())
cohort, k, draws = run.training[0], run.effort.folds(), run.effort.bootstraps
independent = not chosen_here or cohort is not run.discovery[0]

# %% [markdown]
# ## The genes and the samples
#
# A gene is left out if the cohort lacks it, if it never varies, or if over a fifth of its values
# are missing. A sample that lacks one of the remaining genes is left out too. Nothing is filled in.

# %%
wanted = read_gene_list(genes) or cohort.truth.get("genes", [])
if not wanted:
    raise InputError("Name the signature with -p genes A,B,C or -p genes FILE.")
values = steps.measured(cohort)
signature, absent = locate_genes(wanted, values.columns, run.knowledge.folder)
if not signature:
    raise InputError(
        f"{cohort.name} measures none of {some(wanted)}; it has {some(values.columns, 3)}. "
        "To match other names of the same genes, give HGNC's table with --knowledge."
    )
run.genes("signature", signature)
run.genes("absent", absent)
run.glue(signature=signature, absent=absent)

# %%
tasks = []
for kind, least, unit in (
    (steps.Groups, 10, "in the smaller class"),
    (steps.Survival, 15, "deaths"),
):
    if outcome in ("both", kind.name):
        task = kind.of(cohort, values[signature])
        if task.size() >= least:
            tasks.append(task)
        else:
            reason = f"{kind.name} needs {least} patients ({unit}), and has {task.size()}"
            run.skip(kind.name, f"In {cohort.name}, {reason}.")
if not tasks:
    raise InputError(" ".join(skipped["reason"] for skipped in run.results["skipped"]))

# %% [markdown]
# The genes used are {glue:text}`signature`. Left out: {glue:text}`absent`.
#
# ## Cross-validation
#
# A plain model with nothing to tune gives the genes their weights: logistic for a group, judged by
# its {term}`AUC`, and Cox for survival, judged by its {term}`C-index`. Chance is 0.5 for both. Each
# patient is scored by a model that never saw them.
#
# Cross-validation cannot undo the choice of the genes. If this cohort helped to choose them, the
# figure is too high by an unknown amount, and can look good on pure noise.

# %%
checks, folds = {}, {}
for task in tasks:
    X, folds[task.name] = values.loc[task.y.index, signature], task.folds(k, seed)
    scores = task.held_out(X, folds[task.name])
    estimate = task.estimate(scores, draws, seed)
    checks[task.name] = [Check(task, X, "cross-validated", scores, estimate, independent)]
    task.save(run.path(f"models/{task.name}.json"), cohort, X)
    run.say(f"For {task.question}, the cross-validated {task.metric} is {estimate}.")

# %% [markdown]
# ## Shuffled labels and random genes
#
# {term}`Shuffled labels <shuffled labels>` show what the model makes of no signal. A
# {term}`random panel` shows what any expressed genes would do: in many cancers most of them carry
# some signal {cite:p}`venet2011`. The signature *beats* random panels when its empirical p-value
# is 0.05 or less.

# %%
pools = {}
for name, (own,) in checks.items():
    observed, n = own.estimate.value, run.effort.panels // 2
    own.shuffled = own.task.shuffled(own.X, observed, k, n, seed)
    pool = pools[name] = steps.drawable(values.loc[own.X.index].drop(columns=signature))
    if pool.shape[1] >= 5 * len(signature):
        score = partial(own.task.cross_validated, folds=folds[name])
        own.random = random_panels(score, pool, len(signature), observed, run.effort.panels, seed)
    else:
        run.skip(f"random panels for {name}", f"{cohort.name} has too few other genes.")

# %% [markdown]
# ## Validation cohorts
#
# The model is now fitted on all of the first cohort, and scores each other cohort twice:
# {term}`frozen` and {term}`cohort-adapted`. The verdict takes the frozen score where the two
# cohorts are on one scale, and the adapted one elsewhere. Where a cohort lacks up to half of the
# genes, the model is refitted to the rest. Random panels make the same journey.

# %%
tests, modes = [], {}
for other in run.validation:
    new = steps.measured(other)
    shared = [gene for gene in signature if gene in new]
    if lacking := [gene for gene in signature if gene not in new]:
        run.skip(f"some genes in {other.name}", f"It does not measure {words(lacking)}.")
    for own, *_ in checks.values():
        test = type(own.task).of(other, new[shared])
        if 2 * len(shared) < len(signature):
            run.skip(f"{test.name} in {other.name}", "It has under half of the genes.")
        elif test.size() < test.least or test.question != own.task.question:
            run.skip(
                f"{test.name} in {other.name}", f"It has too little data on {own.task.question}."
            )
        else:
            tests.append((own, test, new.loc[test.y.index], shared))

# %%
for own, test, new, shared in tests:
    scores = {mode: steps.transfer(own.task, own.X, new, mode, shared) for mode in MODES}
    both = {mode: test.estimate(scores[mode], draws, seed) for mode in MODES}
    mode = "frozen" if test.cohort.scale == cohort.scale else "cohort-adapted"
    check = Check(test, new[shared], mode, scores[mode], both[mode], independent=True)
    pool = pools[test.name]
    pool = pool[pool.columns.intersection(steps.drawable(new).columns)]
    if pool.shape[1] >= 5 * len(shared):
        settings = len(shared), both[mode].value, run.effort.panels, seed
        check.random = steps.random_transfers(own.task, pool, test, new, mode, *settings)
    checks[test.name].append(check)
    modes[test.name, check.name] = both

# %% tags=["hide-input"]
for name, each in checks.items():
    rows, metric = [], each[0].task.metric
    for check in each:
        section = check.name + ("" if check.independent else " (the genes were chosen here)")
        for mode, estimate in modes.get((name, check.name), {check.mode: check.estimate}).items():
            rows.append((f"Signature, {mode}", *estimate, section))
        if check.random:
            spread = np.nanpercentile(check.random.values, [50, 2.5, 97.5])
            rows.append(("Random panels", *spread, section))
        if check.shuffled:
            spread = np.nanpercentile(check.shuffled.values, [50, 2.5, 97.5])
            rows.append(("Shuffled labels", *spread, section))
    table = pd.DataFrame(rows, columns=["row", "value", "low", "high", "section"]).set_index("row")
    ladder(table, f"{metric}, {each[0].task.question}", {"chance": 0.5})
    caption = f"The signature's {metric} with its 95% interval, beside the median and the middle "
    run.figure(f"{name}-ladder", caption + "95% of each control.")

# %% tags=["hide-input"]
every = [check for each in checks.values() for check in each]
results = pd.DataFrame(
    {"cohort": t.name, "metric": t.task.metric, "mode": t.mode, "genes": t.X.shape[1]}
    | t.estimate._asdict()
    | {"random": t.random and t.random.median, "p against random": t.random and t.random.p}
    | {"evidence": t.independent}
    for t in every
)
caption = (
    "The figures behind the verdict, with their 95% intervals and the median of random panels. "
    "A cohort is evidence if it had no part in choosing the genes."
)
run.table("performance", results, caption)
if "group" in checks:
    roc_curves({check.name: (check.task.y, check.scores) for check in checks["group"]})
    run.figure("roc", "ROC curves of the held-out scores. The diagonal is chance.")
if "survival" in checks:
    halves = {check.name: (check.task.y, split(check.scores)) for check in checks["survival"]}
    p = {name: survival_test(*pair) for name, pair in halves.items() if name != cohort.name}
    survival_grid({name: (*pair, p.get(name)) for name, pair in halves.items()})
    run.figure(
        "survival",
        "Survival above and below each cohort's median score. Validation cohorts "
        "have a log-rank test.",
    )

# %% [markdown]
# ## What do the genes add to stage and age?
#
# A signature is of use if it tells a doctor something new. We cross-validate a model of stage and
# age, then the same with the genes; in a validation cohort, with the finished score. Tumour against
# normal is adjusted for age alone, because a normal has no stage. A cross-validated score gets a
# hazard ratio but no test of it: its folds share patients, so the p-value would be too small.

# %%
for check in every:
    extra = check.X if check.mode == "cross-validated" else check.scores.to_frame("score")
    check.added = check.task.added(extra, k, draws, seed)
gains = {(t.name, t.task.metric): t.added for t in every if t.added is not None}
if gains:
    table = pd.concat(gains, axis=1, names=["cohort", "metric"]).T.astype({"patients": int})
    caption = "Stage and age alone (clinical) and with the genes (combined), with the 95% interval "
    run.table(
        "added-value", table, caption + "of the gain. For survival, p is a likelihood-ratio test."
    )
else:
    run.skip("added value", "No cohort has stage or age for enough patients.")

# %%
hazards, relations = {}, {}
for check in every:
    samples, score = check.task.cohort.samples, check.scores / (check.scores.std() or 1)
    if known := list(filter(check.task.cohort.has, ("stage", "age"))):
        terms = clinical_terms(check.task.cohort, known)
        relations[check.name, check.task.name] = terms.corrwith(score, method="spearman")
    if check.task.name == "survival":
        hazards[check.name, "alone"] = cox_table(score.to_frame("score"), samples).loc["score"]
        if check.added is not None:
            adjusted = cox_table(check.task.covariates().assign(score=score), samples)
            hazards[check.name, "with stage and age"] = adjusted.loc["score"]
if relations:
    table = pd.DataFrame(relations).T.rename_axis(["cohort", "score for"])
    run.table("correlations", table, "Spearman's correlation of the score with stage and age.")
if hazards:
    table = pd.DataFrame(hazards).T.rename_axis(["cohort", "score"]).astype({"patients": int})
    table.loc[cohort.name, ["low", "high", "p"]] = np.nan
    caption = (
        "Hazard ratios (hr) for one standard deviation of the score. A small ph_p speaks against "
    )
    run.table("hazards", table, caption + "proportional hazards: the effect changes with time.")

# %% [markdown]
# ## Which genes carry the signal?
#
# A gene that does well alone, but whose removal costs nothing, repeats what the others say. These
# figures describe the first cohort. Dropping genes by them is a new choice, which needs new data to
# test it.

# %%
carriers = {}
for name, (own, *_) in checks.items():
    table = carriers[name] = steps.gene_table(own.task, own.X, folds[name])
    marks = {"all genes": own.estimate.value, "chance": 0.5}
    ladder(table[:20].rename(columns={"alone": "value"}), f"{own.task.metric} alone", marks)
    run.figure(f"{name}-genes", f"The best single genes for {own.task.question}, cross-validated.")
    caption = f"Genes for {own.task.question}. The weight is for one standard deviation; a "
    caption += f"positive one raises the score. Alone is the {own.task.metric} of that gene only."
    run.table(f"{name}-genes", table, caption)

# %% [markdown]
# ## The verdict

# %% tags=["hide-input"]
sentences = [verdict(each) for each in checks.values()]
if absent:
    sentences.append(
        f"Of {len(wanted)} genes, {len(absent)} could not be used: {some(absent, 10)}."
    )
run.glue(verdict=sentences[0], more=" ".join(sentences[1:]))
for sentence in sentences:
    run.finding(sentence)

# %% tags=["hide-input"]
for name, each in checks.items():
    facts = {
        t.name: {"mode": t.mode, "estimate": t.estimate, "genes": t.X.shape[1]}
        | {"evidence": t.independent, "random_genes": t.random, "added": t.added}
        for t in each
    }
    run.metric(name, {"cohorts": facts, "shuffled": each[0].shuffled})
own, *others = checks[tasks[0].name]
run.headline(metric=f"{own.task.metric}, {own.task.question}", as_published=own.estimate.value)
run.headline(baseline=0.5, shuffled=own.shuffled.median)
run.headline(random_genes=own.random and own.random.median)
run.headline(external={check.name: check.estimate.value for check in others} or None)
run.skip("paper", "This audit follows no paper.")
if independent:
    run.headline(leak_free=own.estimate.value, interval=own.estimate[1:])
else:
    for key in ("leak_free", "interval"):
        run.skip(key, f"The genes were chosen on {cohort.name}, outside any fold.")
if not own.random:
    run.skip("random_genes", f"{cohort.name} has too few other genes.")
if not others:
    run.skip("external", f"No validation cohort tests {own.task.question}.")

# %% [markdown]
# ## What a paper should report
#
# REMARK {cite:p}`mcshane2005` lists 20 things that a study of a prognostic marker should state.
# Here is what this run knows of them. The models are saved under `models/`, for
# `oncorepro predict`.

# %% tags=["hide-input"]
given = [cohort, *run.validation]
for each in given:
    for task in (check.task for check in every if check.name == each.name):
        name = f"{each.name}, for {task.name}"
        run.count("as read", replace(each, name=name))
        run.count("with the outcome and the genes", replace(task.cohort, name=name))
patients = pd.DataFrame({each.name: describe(each) for each in given}).fillna("")
run.table(
    "patients", patients, "The patients. Stage, sex and age count each patient with a tumour."
)
run.table("remark", remark(checks, absent, k), "The REMARK items.")

# %% tags=["hide-input"]
for name, (own, *_) in checks.items():
    for train, test in folds[name]:
        who = own.task.cohort.patients
        assert not who.iloc[test].isin(who.iloc[train]).any()
    saved = load_model(run.path(f"models/{name}.json"))
    fitted = own.task.predict(own.task.fit(own.X), own.X)
    assert np.allclose(saved.intercept + own.X @ pd.Series(saved.coefficients), fitted, atol=1e-6)
    if signature == cohort.truth.get("genes"):
        assert own.works and own.random.p <= 0.05 and abs(own.shuffled.median - 0.5) < 0.1
        assert carriers[name].index[0] in cohort.truth["carriers"]
run.finish()
