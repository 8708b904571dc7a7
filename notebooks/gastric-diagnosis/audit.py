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
# # Audit: do the three genes survive a test without leaks?
#
# [The paper](https://doi.org/10.3389/fphys.2022.905523) corrects batches and chooses genes before
# it splits its samples, and a random split can put a patient's tumour on one side and the same
# patient's normal tissue on the other. Each of these lets the test set shape the model.
#
# That need not matter: a strong signal has little to gain from a leak. And the paper's external
# cohort had no part in choosing its genes or fitting its models. So we close the three leaks, try
# independent cohorts, and ask what simpler choices give.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import drawable, random_genes
from oncorepro.audit.panel import logistic
from oncorepro.folds import repeated_folds
from oncorepro.methods.combat import ComBat
from oncorepro.methods.hubs import HubGenes
from oncorepro.papers.gastric_diagnosis import audit, leaks
from oncorepro.papers.gastric_diagnosis.conclusion import conclude
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel
from oncorepro.papers.gastric_diagnosis.study import TUMOUR, caveat
from oncorepro.report.models import save_logistic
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
tuning_folds = 10  # Folds that tune the models; at quick effort, up to 5 (at least 2)
smote_k = 7  # SMOTE tries every number of neighbours up to this (at least 1)
effort = ""  # quick, standard or paper; by default standard, or quick on simulated data.
seed = 0  # The seed of every random step.
jobs = -1  # Cores to use; -1 is all of them.
scheduler = ""  # The address of a Dask scheduler.
out = ""  # The output folder.

# %%
run = Run("gastric-diagnosis", "audit", globals())

# %% [markdown]
# ## The panel under test
#
# We take the panel that the [first notebook](reproduce.ipynb) finds. If the training cohorts do not
# measure it, the given panel takes its place.

# %% tags=["hide-input"]
settings = (cut_height, power, min_module, merge_height, hub_share, edge_threshold, scale_free_fit)
wgcna = HubGenes(network_genes, *settings)
tested = audit.panel_under_test(run, wgcna, panel, fisher_splits, fisher_top, seed)
study = tested.study

# %% [markdown]
# ## Every step inside the folds
#
# The same parts now form one pipeline, which each fold fits on its own training patients: ComBat,
# the network, the Fisher ranking, SMOTE, the grids and the choice among six models. A patient's
# tumour and normal tissue stay in one fold, in the tuning too. To make that affordable, a fold's
# network takes only the `fold_genes` most variable genes.
#
# Cohorts that offer hardly any other genes leave nothing to choose, and then the panel stays fixed.
# Otherwise the genes are chosen afresh in these cohorts, even if the panel came from others.


# %%
def selector(study):
    network = clone(wgcna).set_params(max_genes=fold_genes, height=None)
    return HubPanel(study.cohort.samples["cohort"], network, fisher_splits, fisher_top, seed)


patients = study.cohort.patients
inner = min(tuning_folds, 5) if run.effort.name == "quick" else tuning_folds
grid = ModelGrid(smote_k=smote_k, folds=inner, repeats=run.effort.repeats(), seed=seed)
pipeline = make_pipeline(
    ComBat(study.batches),
    selector(study) if study.offers_choice else "passthrough",
    clone(grid).set_params(patients=patients),
)
folds = repeated_folds(study.y, patients, run.effort.folds(), run.effort.repeats(), seed)
models = audit.held_out_models(run, pipeline, tested, folds)
audit.show_held_out(run, tested, models)

# %% [markdown]
# ## Would something simpler do?
#
# The figure has two more rows. One is plain logistic regression on the same genes, with nothing to
# tune. The other is the one gene with the best Fisher score in the training patients. Overlapping
# intervals do not settle such a comparison: two AUCs from the same patients rise and fall together.
# So we put the interval on their difference.

# %%
tuning = audit.gain(run, models["Best of the six"], models["Logistic"])
more = audit.gain(run, models["Logistic"], models["Top gene alone"])
run.finding(
    f"Against logistic regression, tuning six models {tuning}. "
    f"Against the top Fisher gene alone, the whole panel {more}.{caveat(study.sources)}"
)

# %% [markdown]
# Genes that correlate closely carry the same information, so a panel can be smaller than it looks.
# And the gene with the top Fisher score need not be the one with the highest AUC.

# %%
plain = models["Logistic"]
alone = tested.X.corr().rename_axis("gene")
alone.insert(0, "AUC alone", [plain.rerun(logistic(), tested.X[[gene]]).value for gene in alone])
run.table("single-genes", alone, "Each gene's AUC, and its correlations.", on=study.sources)

# %% [markdown]
# Thousands of genes differ between a tumour and the tissue beside it. If a
# [random panel](../../book/guide/glossary.md) of the same size does nearly as well, the network and
# the ranking have added little. This too needs cohorts with many genes.

# %%
if study.offers_choice:
    size = len(tested.genes)
    draws = run.effort.panels
    random = random_genes(plain, logistic(), drawable(study.X), size, draws, most=4 * draws)
    audit.show_random(run, random, size)

# %% [markdown]
# ## Cohorts that had no part in it
#
# Held-out patients still share a laboratory with the training set, and they may have helped to
# choose the panel. A validation cohort has neither advantage. We tune the SVM on all training
# samples, and score each such cohort once.
#
# A cohort on the training scale is taken as it is: *frozen*. Any other is *cohort-adapted*: each
# gene gets its training mean and spread, without a look at the labels. The table has both modes.
# A frozen score on another scale can fail outright, or even reverse. That is a fault of the scale,
# and says nothing about the genes.

# %%
svm = grid.only_svm().set_params(patients=patients).fit(tested.X, study.y)
external = [transfer.score(svm, tested.genes, **run.cv) for transfer in tested.reached]
fitted = {"SVM": svm, "Logistic": logistic().fit(tested.X, study.y)}
together = audit.show_external(run, tested, external, fitted)
conclude(run, tested, models, external, together)

# %% [markdown]
# Read the SVM beside the logistic model. A radial SVM is tuned to call samples, not to rank them:
# its score can turn back between the two groups, or far from both. So where it falls well behind on
# the same genes, suspect the model and our grid before the genes.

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
studied = audit.leak_studies(run, study)
ladders = {}
for name, each in studied.items():
    shuffles = run.effort.shuffles()
    ladders[name] = leaks.leak_ladder(each, selector(each), shuffles, run.effort.folds(), seed)
audit.show_leaks(run, studied, ladders)

# %% [markdown]
# Parted pairs can be measured with a fixed panel too. A patient's two samples have opposite labels,
# so knowing one of them may help a model, or mislead it. One set of folds is noisy, so we take ten.

# %%
if patients.duplicated().any():
    paired = leaks.pair_leak(tested, run.effort.folds(), repeats=10, seed=seed)
    paired = paired.agg(["mean", "min", "max"], axis=1).rename_axis("folds")
    run.table("pairs", paired, f"The AUC of the panel on {study.name}.", on=study.sources)
    run.metric("pairs", paired["mean"])
else:
    run.skip("parted pairs", "No patient of these cohorts has two samples.")

# %% [markdown]
# SMOTE has a second reading too. Applied before the tuning folds are drawn, it would put a made-up
# sample on one side and its source on the other. That can raise the tuning score, but it never
# touches a test set. Where the classes are of one size, SMOTE adds nothing and the readings agree.

# %%
readings = audit.smote_readings(grid, tested.X, study.y)
run.table("smote", readings, "The SVM's best tuning score.", on=study.sources)

# %% [markdown]
# ## Leave one cohort out
#
# Merged cohorts allow one more test: fit everything on the others, and score the one left out. It
# is only as independent as the cohorts are, so read their notes at the top.

# %%
left_out = {}
for name, each in ({study.name: study} | studied).items():
    genes = selector(each) if name in studied else tested.genes
    left_out[name] = audit.leave_cohorts_out(each, genes, **run.cv)
audit.show_left_out(run, left_out)

# %% [markdown]
# ## A model to keep
#
# The logistic model is saved as `models/logistic.json`, for `oncorepro predict`. Corrected values
# belong to no real platform, so it is fitted on the largest training cohort, as measured.

# %%
largest = max(study.sources, key=len)
values = largest.log2()[tested.genes]
model = logistic().fit(values, TUMOUR.y(largest))
saved = save_logistic(run.path("models/logistic.json"), model, largest, tested.genes)
weights = pd.Series(saved.coefficients, name="log odds per log2 unit").rename_axis("gene")
run.table("logistic", weights, f"The model of {largest.name}.", on=[largest])

# %% [markdown]
# ## The lesson
#
# A leak is a reason to test a result again, not a refutation. Its size depends on the data: it can
# make a signal out of noise, and add nothing to a strong one. The way to know is to measure it, and
# then to try a cohort that had no part in the work.

# %% tags=["hide-input"]
assert np.allclose(saved.predict(largest)["linear_predictor"], model.decision_function(values))
if study.cohort.truth and study.offers_choice:
    null = ladders[study.name].drop(columns=0).mean(axis=1)
    assert models["SVM"].estimate.low > 0.7 and plain.value > random.median
    assert abs(null[leaks.NONE] - 0.5) < 0.1 and null[leaks.GENES] > null[leaks.NONE]
run.finish()
