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
# # Audit: do the three genes survive an honest test?
#
# The paper corrects batches and chooses genes before it splits its samples, and a random split can
# put a patient's tumour on one side and the same patient's normal tissue on the other. Each of
# these lets the test set shape the model. That need not matter: a strong signal has little to gain
# from a leak. So we close the three leaks, measure each alone, and ask what simpler choices give.
# The paper's external cohort had no part in choosing its genes or fitting its models.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import random_panels, shuffled
from oncorepro.audit.metrics import auc, bootstrap, interval
from oncorepro.audit.panel import logistic, panel_scores
from oncorepro.audit.resampling import out_of_fold, patient_codes, patient_folds, shuffle_labels
from oncorepro.data.genes import read_gene_list
from oncorepro.data.symbols import current_symbols
from oncorepro.methods import wgcna
from oncorepro.methods.combat import ComBat, merge
from oncorepro.methods.hubs import HubGenes, trait_hubs
from oncorepro.methods.outliers import sample_tree
from oncorepro.methods.ranking import FisherSelector
from oncorepro.papers.gastric_diagnosis import leaks
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel, final_panel, fisher_folds
from oncorepro.papers.gastric_diagnosis.protocol import (
    candidates,
    correct,
    fold_auc,
    homes,
    of_stomach,
    split,
)
from oncorepro.papers.gastric_diagnosis.simulate import cohorts as simulate
from oncorepro.plots.audit import ladder, null_distribution
from oncorepro.report.claims import FIGURE_MARGIN
from oncorepro.report.models import save_logistic
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

# %% tags=["parameters", "hide-input"]
discovery: list[str] = []  # Cohorts in which genes are chosen; the network uses the first.
training: list[str] = []  # Cohorts on which classifiers are fitted; by default, `discovery`.
validation: list[str] = []  # Cohorts that are only ever scored.
leak_cohorts: list[str] = []  # Further genome-wide cohorts on which to measure the leaks.
knowledge = ""  # The folder of knowledge bases.
panel = ["ATP4A", "ATP4B", "ESRRG"]  # A panel to evaluate beside the one found.
network_genes = 22000  # The network takes the most variable genes, up to this many (at least 100)
fold_genes = 5000  # The same, for the networks that are built inside folds (at least 100)
cut_height: float | None = None  # Where to cut the sample tree; by default a rule (at least 0)
power: int | None = None  # The soft power; by default, fitted (1 to 30)
scale_free_fit = 0.86  # The R² that the fitted power must reach (0 to 1)
min_module = 30  # Genes in the smallest module (at least 2)
merge_height = 0.2  # Modules with closer eigengenes are merged (0 to 0.99)
hub_share = 0.1  # The share of a module that counts as hubs (0.001 to 1)
edge_threshold: float | None = None  # The overlap that makes an edge; by default a rule (0 to 1)
fisher_splits = 5  # Folds of the Fisher ranking (2 to 10)
fisher_top = 10  # Genes kept in each of those folds (at least 1)
test_share = 0.2  # The share of samples held out (0.1 to 0.4)
tuning_folds = 10  # Folds of the cross-validation that tunes the models (at least 2)
smote_k = 7  # SMOTE tries every number of neighbours up to this (at least 1)
effort = ""  # quick, standard or paper; by default standard, or quick on simulated data.
seed = 0  # The seed of every random step.
jobs = -1  # Cores to use; -1 is all of them.
scheduler = ""  # The address of a Dask scheduler.
out = ""  # The output folder.

# %%
run = Run("gastric-diagnosis", "audit", globals())
draws = {"n": run.effort.bootstraps, "seed": seed}

# %% [markdown]
# ## The panel under test
#
# We find the panel as the first notebook does. If the training cohorts do not measure it, the given
# panel takes its place.

# %%
first, merged = run.discovery[0], correct(merge(run.discovery))
x = wgcna.variable_genes(first.log2().loc[first.labels.index], network_genes)
x = wgcna.variable_genes(x[sample_tree(x, first.samples["group"], cut_height).kept], network_genes)
soft = power or wgcna.fitted_power(run.shared(wgcna.soft_threshold, x), len(x), scale_free_fit)
modules = run.shared(wgcna.find_modules, x, soft, min_module, merge_height)
chosen = run.shared(trait_hubs, x, modules, first.labels, hub_share, edge_threshold)
offered = candidates(merged, run.training + run.validation)
ranked = fisher_folds(offered, merged.y, fisher_splits, fisher_top, seed=seed)
found = final_panel(ranked, [gene for module in chosen for gene in module.genes])

given = [gene for entry in panel for gene in read_gene_list(entry)]
panels = {"found": found, "given": current_symbols(dict.fromkeys(given), run.knowledge.folder)}
fitting = merged if run.training is run.discovery else correct(merge(run.training))
main, study = next(iter(homes(panels, [fitting, merged]).items()))
fitted_on = run.training if study is fitting else run.discovery
genes, y, patients, batches = panels[main], study.y, study.merged.patients, study.combat.batches
run.glue(audited=genes, audited_on=study.merged.name)

# %% [markdown]
# The panel is {glue:text}`audited`, and the cohorts are {glue:text}`audited_on`.
#
# ## Every step inside the folds
#
# The same parts now form one pipeline, which each fold fits on its own training patients: ComBat,
# the network, the Fisher ranking, SMOTE, the grids and the choice among six models. To make that
# affordable, a fold's network takes only the `fold_genes` most variable genes. Cohorts that offer
# hardly any other genes leave nothing to choose, and then the panel stays fixed. Otherwise the
# genes are chosen afresh in these cohorts, even if the panel came from others.


# %%
def selector(study):
    network = HubGenes(fold_genes, None, power, min_module, merge_height, hub_share, edge_threshold)
    return HubPanel(study.merged.samples["cohort"], network, fisher_splits, fisher_top, seed)


choosing = study.X.shape[1] >= 100
grid = ModelGrid(smote_k=smote_k, folds=tuning_folds, repeats=run.effort.repeats(100), seed=seed)
steps = [selector(study)] if choosing else []
pipeline = make_pipeline(ComBat(batches), *steps, clone(grid).set_params(patients=patients))

raw = study.raw if choosing else study.raw[genes]
folds = patient_folds(y, patients, run.effort.folds(), seed)
nested = out_of_fold(pipeline, raw, y, folds)

# %% [markdown]
# The same folds also answer two simpler questions. Would plain logistic regression, with nothing to
# tune, do as well on the same genes? Would the one gene with the best Fisher score in the training
# patients? Each AUC is the mean over the folds.

# %%
parts, picked = [], []
for model, (train, test) in zip(nested.models, folds, strict=True):
    X, corrected = model[:-1].transform(raw), model[0].transform(raw)
    plain = logistic().fit(X.iloc[train], y.iloc[train])
    single = make_pipeline(FisherSelector(1), logistic()).fit(corrected.iloc[train], y.iloc[train])
    part = model[-1].scores(X.iloc[test])
    part["Best of the six"] = part[model[-1].winner_]
    part["Logistic"] = plain.decision_function(X.iloc[test])
    part["Best single gene"] = single.decision_function(corrected.iloc[test])
    parts.append(part)
    picked.append((words(list(X)), model[-1].winner_, single[0].genes_[0]))

scores, fold = pd.concat(parts).loc[y.index], nested.table["fold"]
scored = {name: np.column_stack([scores[name], fold]) for name in scores}
areas = {name: interval(fold_auc, y, each, patients, **draws) for name, each in scored.items()}
picked = pd.DataFrame(picked, columns=["genes", "best model", "best single gene"])
run.table("folds", picked, "What each fold chose. The best single gene is the top Fisher gene.")

# %% tags=["hide-input"]
ladder(pd.DataFrame(areas.values(), areas), "AUC, with its 95% interval")
run.figure("models", f"Each model on the held-out patients of {study.merged.name}.")
run.metric("nested_auc", areas)
holds = of_stomach(fitted_on) and not run.simulated and areas["SVM"].value >= 0.93 - FIGURE_MARGIN
holds = " The paper's 0.93 holds up here." if holds else ""
if choosing:
    run.headline(leak_free=areas["SVM"].value, interval=areas["SVM"][1:])
    run.finding(f"With every step inside the folds, the SVM's AUC is {areas['SVM']}.{holds}")
else:
    reason = "These cohorts offer too few other genes, so genes cannot be chosen inside folds."
    for key in ("leak_free", "interval", "random_genes"):
        run.skip(key, reason)
    run.finding(
        "With the panel fixed, patients kept together and the tuning inside the folds, the SVM's "
        f"AUC is {areas['SVM']}.{holds} Any part that the cohorts had in choosing the panel "
        "is not undone by this test."
    )

# %% tags=["hide-input"]
tells = "tell" if areas["SVM"].low > 0.5 else "do not clearly tell"
how = "leak-free" if choosing else "on held-out patients, with the panel fixed"
run.conclude(f"The genes {tells} tumour from normal: AUC {areas['SVM'].value:.2f} {how}.{holds}")

# %% [markdown]
# Two AUCs from the same patients rise and fall together, so we resample their difference.


# %%
def compare(better, simpler, subject):
    def gain(rows):
        labels = y.to_numpy()[rows]
        return fold_auc(labels, scored[better][rows]) - fold_auc(labels, scored[simpler][rows])

    value, low, high = estimate = bootstrap(gain, patient_codes(y, patients), **draws)
    verdict = "a gain" if low > 0 else "a loss" if high < 0 else "no clear difference"
    run.metric(f"{better} less {simpler}", estimate)
    return f"{subject} changes the AUC by {value:+.4f} ({low:+.4f} to {high:+.4f}): {verdict}."


tuning = compare("Best of the six", "Logistic", "Against logistic regression, tuning six models")
more = compare("Logistic", "Best single gene", "Against the top Fisher gene alone, the whole panel")
run.finding(f"{tuning} {more}")

# %% [markdown]
# Genes that correlate closely carry the same information, so a panel can be smaller than it looks.
# The gene with the top Fisher score need not be the one with the highest AUC.


# %%
def plain_auc(X):
    return fold_auc(y, np.column_stack([panel_scores(X, y, folds), fold]))


alone = study.X[genes].corr().rename_axis("gene")
alone.insert(0, "AUC alone", [plain_auc(study.X[[gene]]) for gene in genes])
run.table("single-genes", alone, "Each gene's cross-validated AUC, and its correlations.")

# %% [markdown]
# ## Two controls
#
# First, the paper's protocol on shuffled labels: choose genes on all samples if it did so here,
# split at random, tune the SVM and take its test AUC. With no signal left, anything well above one
# half comes from the protocol. Second, random panels of the same size under the logistic model. If
# they do nearly as well, then most genes differ between tumour and normal, and the selection adds
# little.

# %%
everyone = selector(study).fit(study.X, y) if choosing and study is merged else None


def as_published(labels, panel=None):
    panel = panel or (
        everyone.choose(study.X, labels, everyone.hubs(labels)) if everyone else genes
    )
    X, (train, test) = study.X[panel], split(labels, test_share, seed)
    model = clone(grid).set_params(models=["SVM"]).fit(X.loc[train], labels.loc[train])
    return auc(labels.loc[test], model.predict_proba(X.loc[test])[:, 1])


times = run.effort.shuffles(slow=len(y) > 400)
noise = shuffled(as_published, y, as_published(y, genes), times, seed, patients, batches)
run.headline(shuffled=noise.median)
run.metric("shuffled", noise)

# %%
_, axes = plt.subplots(1, 1 + choosing, figsize=(5 + 4.5 * choosing, 3), squeeze=False)
null_distribution(noise.values, noise.observed, "Test AUC of the SVM", "shuffled", axes[0, 0])
if choosing:
    honest = areas["Logistic"].value
    random = random_panels(plain_auc, study.X, len(genes), honest, run.effort.panels, seed)
    null_distribution(random.values, honest, "AUC of the logistic model", "random", axes[0, 1])
    run.headline(random_genes=random.median)
    run.metric("random_genes", random)
    run.say(
        f"Random panels of {len(genes)} have a median AUC of {random.median:.2f}, against "
        f"{honest:.2f} for genes chosen inside the folds (p = {random.p:.2g})."
    )
run.figure("controls", "The controls as histograms, with the observed value as a line.")
run.say(
    f"On shuffled labels the paper's protocol has a median AUC of {noise.median:.2f} "
    f"({min(noise.values):.2f} to {max(noise.values):.2f} in {times} shuffles)."
)

# %% [markdown]
# ## Each leak alone
#
# We start from the leak-free protocol and open one leak at a time, then all three. The model is an
# untuned SVM with balanced class weights, so nothing else changes. The last row is a second reading
# of the batch correction: ComBat can be told the labels, and the paper does not say whether it was.
#
# An AUC near 1 has no room to rise, so each protocol also runs on shuffled labels, where the right
# answer is one half. The experiment needs cohorts with many genes. It runs on the training cohorts
# if they have them, on any `leak_cohorts`, and on simulated cohorts.

# %%
studies = {study.merged.name: study} if choosing else {}
if run.cohorts["leak_cohorts"]:
    further = correct(merge(run.cohorts["leak_cohorts"]))
    studies.setdefault(further.merged.name, further)
if not run.simulated:
    studies["simulated cohorts"] = correct(merge(simulate()["discovery"]))

ladders = {}
for name, each in studies.items():
    seeds = range(seed, seed + run.effort.shuffles(slow=each.X.size > 10**6))
    mixed = [shuffle_labels(each.y, s, each.merged.patients, each.combat.batches) for s in seeds]
    ladders[name] = leaks.leak_ladder(each, selector(each), [each.y, *mixed], len(folds), seed)

# %% tags=["hide-input"]
for number, (name, table) in enumerate(ladders.items(), start=1):
    true, null = table[0], table.drop(columns=0)
    summary = pd.DataFrame({"true labels": true, "shuffled": null.mean(axis=1)})
    added = summary - summary.loc[leaks.NONE]
    run.table(
        f"leaks-{number}",
        summary.join(added, rsuffix=", added").rename_axis("protocol"),
        f"AUC on {name}, and what each protocol adds to the one with no leak.",
    )
    run.metric(f"leaks on {name}", summary.to_dict())
    if number == 1:
        run.metric("leaks", summary.to_dict() | {"cohorts": name})
    spread = {"value": summary["shuffled"], "low": null.min(axis=1), "high": null.max(axis=1)}
    dots = pd.DataFrame({"value": true, "series": "true labels"})
    ladder(pd.concat([dots, pd.DataFrame(spread | {"series": "shuffled"})]), "AUC", {"chance": 0.5})
    run.figure(
        f"leaks-{number}",
        f"Each protocol on {name}. The lines span the {null.shape[1]} shuffles.",
    )
    (run.finding if number == 1 else run.say)(
        f"With genes chosen afresh on {name}, the AUC is {true[leaks.NONE]:.3f} with no leak and "
        f"{true[leaks.ALL]:.3f} with all three leaks. On shuffled labels it is "
        f"{summary.loc[leaks.NONE, 'shuffled']:.2f} and {summary.loc[leaks.ALL, 'shuffled']:.2f}."
    )

# %% [markdown]
# Parted pairs can be measured with a fixed panel too. One split is noisy, so we average several.

# %%
if patients.duplicated().any():
    paired = leaks.pair_leak(study, genes, len(folds), range(seed, seed + 10))
    paired = paired.agg(["mean", "min", "max"], axis=1).rename_axis("folds")
    run.table("pairs", paired, f"The AUC of the panel on {study.merged.name}, over ten splits.")
    run.metric("pairs", paired["mean"])
else:
    run.skip("parted pairs", "No patient of these cohorts has two samples.")

# %% [markdown]
# SMOTE has a second reading too. Applied before the tuning folds are drawn, it would put a made-up
# sample on one side and its source on the other. That can raise the tuning score, but it never
# touches the test set.

# %%
train, _ = split(y, test_share, seed)
sets = {"inside the folds": (study.X.loc[train, genes], y.loc[train])}
sets["before the folds"] = SMOTE(random_state=seed).fit_resample(*sets["inside the folds"])
svm = clone(grid).set_params(models=["SVM"])
mcc = pd.Series({when: svm.fit(*each).best_.loc["SVM", "mcc"] for when, each in sets.items()})
run.table("smote", mcc.rename("MCC").rename_axis("SMOTE"), "The SVM's best tuning score.")

# %% [markdown]
# ## Leave one cohort out
#
# Held-out patients still share a laboratory with the training set. A harder test fits everything on
# the other cohorts. It is only as independent as the cohorts are: see their notes at the top.

# %%
rows = {}
for name, each in ({study.merged.name: study} | studies).items():
    if each.merged.samples["cohort"].nunique() > 1:
        left = leaks.leave_cohorts_out(each, selector(each) if name in studies else genes)
        for cohort, part in left.groupby("cohort", sort=False):
            for mode in ("frozen", "cohort-adapted"):
                area = interval(auc, each.y[part.index], part[mode], each.merged.patients, **draws)
                rows[name, cohort, mode] = area
                run.metric(f"AUC with {cohort} left out, {mode}", area)
if rows:
    table = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows))
    table = table.rename_axis(["section", "cohort", "series"]).reset_index(["section", "series"])
    ladder(table, "AUC, with its 95% interval")
    run.figure("cohorts", "The untuned SVM on each cohort, fitted on the others of its group.")
else:
    run.skip("leaving a cohort out", "There is only one cohort.")

# %% [markdown]
# ## A model to keep
#
# The logistic model is saved as `models/logistic.json`, for `oncorepro predict`. Corrected values
# belong to no real platform, so it is fitted on the largest training cohort, as measured.

# %%
largest = max(fitted_on, key=len)
largest = largest.take(largest.labels.index)
values = largest.log2()[genes]
model = logistic().fit(values, largest.labels)
saved = save_logistic(run.path("models/logistic.json"), model, largest, genes)
run.table(
    "logistic",
    pd.Series(saved.coefficients, name="log odds per log2 unit"),
    f"The model of {largest.name}.",
)

# %% [markdown]
# ## Checks
#
# The lesson: a leak is a reason to test a result again, not a refutation. Its size depends on the
# data, and the way to know it is to measure it.

# %%
for train, test in folds:
    assert not set(patients.iloc[train]) & set(patients.iloc[test])
assert np.allclose(saved.predict(largest)["linear_predictor"], model.decision_function(values))
if first.truth:
    null = ladders[study.merged.name].drop(columns=0).mean(axis=1)
    assert areas["SVM"].low > 0.7 and areas["Logistic"].value > random.median
    assert abs(null[leaks.NONE] - 0.5) < 0.1 and null[leaks.GENES] > null[leaks.NONE]
run.finish()
