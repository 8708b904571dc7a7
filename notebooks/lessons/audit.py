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
# # Five ways to choose genes, on one task
#
# Each paper tried its method on its own cancer and its own question, so their figures cannot be
# compared. Here all five choose genes from the same patients, in the same folds, and one plain
# model scores every panel. We ask how accurate each is, how stable, and what it costs.
#
# None of the papers ran this experiment, and only one of the methods was made for its question.
# It tests our adaptations on one cohort, and is no verdict on any paper.

# %% tags=["hide-input"]
from functools import partial

import numpy as np
import pandas as pd

from oncorepro.audit.controls import Control, random_panels
from oncorepro.audit.metrics import auc, interval
from oncorepro.audit.panel import panel_auc
from oncorepro.audit.resampling import patient_folds
from oncorepro.methods.differential import differential
from oncorepro.methods.edges import EdgeFeatures, genes_of
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import FisherSelector, SignalToNoiseSelector
from oncorepro.papers.gastric_diagnosis.hub_panel import fisher_folds
from oncorepro.papers.gastric_prognosis.stratification import Ends
from oncorepro.papers.lessons.protocol import Task, choose, held_out, overlap
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.stage_genes import NORMAL, StageGenes
from oncorepro.parallel import pmap
from oncorepro.plots.audit import ladder
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.run.notebook import Run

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
months = 24.0  # The task is death before this many months (at least 1)
size = 10  # Genes in every panel (2 to 20)
network_genes = 5000  # Most variable genes that WGCNA gets (at least 100)
lasso_genes = 200  # Most candidates that the lasso gets (at least 20)

# %%
run = Run("lessons", "audit", globals())

# %% [markdown]
# ## The task
#
# Tumour against normal is too easy to tell methods apart, since even random genes can do it
# almost perfectly. So we predict early death. That also gives every method what it needs: two
# classes, survival times, and normal tissue as a reference.

# %%
task = Task.of(run.count("as read", run.discovery[0]), months)
run.count("normal, or with a known status at the horizon", task.cohort)
y, patients = task.y, task.cohort.patients
run.glue(months=f"{months:g}", died=y.sum(), lived=(1 - y).sum(), size=size)

# %% [markdown]
# {glue:text}`died` patients died before {glue:text}`months` months, and {glue:text}`lived` are
# known to have lived that long. Those {term}`censored` earlier have no class, and no method sees
# them.
#
# ## The five methods
#
# Each function gives the method's own genes, best first, and then the ranking of its first step.
# The panel is the first {glue:text}`size` of those, so a method that keeps fewer is filled up.
#
# **Gastric diagnosis** takes the hubs of the two co-expression modules that follow the class most
# closely, and keeps those with a high Fisher score. We rank the hubs by that score: the paper's
# strict intersection with the overall top ten can be empty.


# %%
def hubs_and_fisher(task):
    hubs = set(HubGenes(network_genes).fit(task.X, task.y).get_feature_names_out())
    ranking = FisherSelector().fit(task.X, task.y).scores_.index
    return [gene for gene in ranking if gene in hubs][:size], ranking


# %% [markdown]
# **Gastric prognosis** compares the two ends of survival, and passes the genes that are raised in
# the early deaths to a lasso Cox model. There is no second cohort here to narrow the candidates,
# so the strongest go on.


# %%
def ends_and_lasso(task):
    follow_up = task.cohort.samples.loc[task.y.index]
    ends = Ends("poorest", task.months / 2, task.months)
    ends = ends if ends.usable(follow_up) else Ends("poorest", task.months, task.months)
    labels = ends.labels(follow_up)
    tests = differential(task.raw.loc[labels.index], labels, task.cohort.scale)
    ranking = tests["statistic"].sort_values(ascending=False, kind="stable").index
    candidates = task.X[ranking[ranking.isin(ends.raised(tests))][:lasso_genes]]
    lasso = LassoCox(seed=seed).fit(candidates, follow_up)
    weights = (lasso.coef_ * candidates.std()).abs()[lasso.genes_]
    return weights.sort_values(ascending=False, kind="stable").index, ranking


# %% [markdown]
# **Cisplatin resistance** takes the top 100 by Fisher score in each of 14 folds, and keeps the
# genes that recur in at least half. Its folds were pairs of cell lines; ours are patients.


# %%
def recurring_fisher(task):
    ranked = fisher_folds(task.X, task.y, folds=14, top=100, seed=seed)
    votes = ranked.count(axis=1).sort_values(ascending=False, kind="stable")
    return votes.index[votes >= 7], votes.index


# %% [markdown]
# **Colon signature** keeps 430 genes by signal-to-noise ratio, and PPFS seeks among them a set
# that makes the rest redundant.


# %%
def snr_and_ppfs(task):
    screen = SignalToNoiseSelector(430).fit(task.X, task.y)
    blanket = PPFS(random_state=seed).fit(screen.transform(task.X), task.y)
    return blanket.genes_, screen.genes_


# %% [markdown]
# **Lung staging** keeps the genes that differ from normal tissue in every class, builds node and
# edge features, and eliminates them by a forest's importance. We take the best feature of each
# kind in turn and keep its genes. The common model sees those genes, and not the edges.


# %%
def edges_and_forest(task):
    labels = task.y.map({0: "lived", 1: "died"}).reindex(task.raw.index, fill_value=NORMAL)
    screen = StageGenes(task.cohort.scale).fit(task.raw, labels)
    top = TopFeatures(EdgeFeatures(), random_state=seed).fit(screen.transform(task.raw), labels)
    place = top.importance_.groupby("kind").cumcount().sort_values(kind="stable")
    return genes_of(place.index)[:size], screen.genes_


# %% [markdown]
# ## Accuracy
#
# In each {term}`fold` the methods see only the training patients, and those patients' normals.
# A ridge logistic model on the panel then scores the patients held out. Below, the methods are
# named by their steps, in the order above; SNR is the signal-to-noise ratio.

# %%
methods = {
    "WGCNA hubs, Fisher": hubs_and_fisher,
    "Bi-end, lasso Cox": ends_and_lasso,
    "Recurring Fisher": recurring_fisher,
    "SNR, PPFS": snr_and_ppfs,
    "Edges, forest": edges_and_forest,
}
select = partial(choose, methods, size)
folds = patient_folds(y, patients, run.effort.folds(), seed)
by_fold = pmap(lambda fold: select(task.without(fold[1])), folds, "folds")

X = task.cohort.log2().loc[y.index]
panels = {name: [fold[name].panel for fold in by_fold] for name in methods}
scores = pd.DataFrame({name: held_out(X, y, folds, panels[name]) for name in methods})

# %%
estimate = partial(interval, patients=patients, n=run.effort.bootstraps, seed=seed)
accuracy = pd.DataFrame([estimate(auc, y, scores[name]) for name in methods], list(methods))
average = estimate(lambda y, table: np.mean([auc(y, s) for s in table.T]), y, scores.to_numpy())

score = partial(panel_auc, y=y, folds=folds)
draws = max(run.effort.panels, 100)  # With fewer, no p could fall below 0.05 / 5.
random = random_panels(score, X[task.X.columns], size, average.value, draws, seed)
against_random = accuracy["value"].map(lambda value: Control(random.values, value).p)

low, high = np.quantile(random.values, [0.025, 0.975])
rows = accuracy.copy()
rows.loc["Random genes"] = random.median, low, high
ladder(rows, "AUC on held-out patients", {"chance": 0.5})
run.figure(
    "accuracy",
    f"The AUC of each method's {size} genes, with a 95% interval over patients. The last row is "
    "the median of random panels, with the range that holds 95% of them.",
)

# %% [markdown]
# A common size could be unfair to a method that sets its own, so the table also scores each on
# the genes that it would keep by itself. The hub and edge methods, as adapted here, stop at the
# common size. The p-value is the share of {term}`random panels <random panel>` that do as well,
# times five for the five tries.

# %%
own = {name: [fold[name].own for fold in by_fold] for name in methods}
table = accuracy.rename(columns={"value": "AUC"}).assign(
    **{
        "p against random": (len(methods) * against_random).clip(upper=1),
        "own size": [int(np.median(list(map(len, genes)))) for genes in own.values()],
        "AUC at own size": [auc(y, held_out(X, y, folds, genes)) for genes in own.values()],
    }
)
caption = (
    "The AUC at the common size, with its 95% interval, and with each method's own genes, whose "
    "median number is the own size."
)
run.table("accuracy", table, caption)
run.metric("auc", accuracy["value"])
run.metric("auc_own_size", table["AUC at own size"])
run.metric("random_genes", random)

# %% [markdown]
# ## What choosing on all patients would add
#
# Now the wrong way: each method chooses once, with all patients in view, and only the logistic
# model is cross-validated. Then the same again with the outcomes shuffled, where there is nothing
# to find and an honest score would be 0.5.


# %%
def leaky(task):
    chosen, splits = select(task), patient_folds(task.y, patients, run.effort.folds(), seed)
    return chosen, {name: panel_auc(X[chosen[name].panel], task.y, splits) for name in methods}


shuffles = [task.shuffled(seed + k) for k in range(run.effort.shuffles(slow=True))]
(on_all, inflated), *on_noise = pmap(leaky, [task, *shuffles], "all patients")
noise = pd.DataFrame([aucs for _, aucs in on_noise])
protocols = {
    "inside the folds": accuracy["value"],
    "on all patients": pd.Series(inflated),
    "on all, outcomes shuffled": noise.median(),
}
leak = pd.DataFrame(protocols)
ladder(leak.melt(var_name="series", ignore_index=False), "AUC").axvline(0.5, color="0.5", ls=":")
run.figure(
    "leak",
    "Each method, by where its genes were chosen. The shuffled points are medians "
    f"of {len(noise)} runs, and all of their distance from 0.5 comes from the leak or from chance.",
)

# %% [markdown]
# ## Stability and cost
#
# Two training folds share most of their patients, so they agree more than two studies would. The
# harder test splits the patients into halves that share nobody {cite:p}`haury2011`.

# %%
halves = patient_folds(y, patients, 2, seed)
by_half = pmap(lambda half: select(task.without(half[1])), halves, "halves")
stability = pd.DataFrame(
    {
        "between folds": {name: overlap(panels[name]) for name in methods},
        "between halves": {name: overlap([h[name].panel for h in by_half]) for name in methods},
    }
)
seconds = pd.Series({name: min(fold[name].seconds for fold in by_fold) for name in methods})
seconds = seconds.clip(lower=0.001)  # A coarse clock can read zero.
cost = (10 ** np.log10(seconds / seconds.min()).round()).map("{:,.0f}×".format)
run.table(
    "stability",
    stability.assign(**{"relative cost": cost}),
    "The share of genes that two panels have in common, and each method's CPU time over that of "
    "the quickest, to the nearest power of ten. The cost is that of our code on one machine.",
)
run.metric("stability", stability)

# %%
chosen = {name: on_all[name].panel for name in methods}
shared = pd.DataFrame({a: {b: len({*chosen[a]} & {*chosen[b]}) for b in chosen} for a in chosen})
annotated_matrix(shared, fmt=".0f")
run.figure("shared-genes", "How many genes two methods share, when both choose on all patients.")
listed = pd.Series({name: ", ".join(genes) for name, genes in chosen.items()}, name="genes")
run.table("panels", listed, "Those panels. They illustrate the methods, and are no signatures.")
for name, genes in chosen.items():
    run.genes(name, genes)

# %% [markdown]
# ## What to take away
#
# Before asking which method is best, compare the gaps between methods with three other things:
# the interval of each, what random genes give {cite:p}`venet2011`, and what a leak would add.

# %% tags=["hide-input"]
(_, on_all_mean, noise_mean), values = leak.mean(), accuracy["value"]
run.metric("selection", {"inside": average.value, "on_all": on_all_mean, "noise": noise_mean})
run.finding(
    f"With {size} genes chosen inside the folds, the five methods predict death before {months:g} "
    f"months with AUCs of {values.min():.2f} to {values.max():.2f}; each has an interval about "
    f"{(accuracy['high'] - accuracy['low']).mean():.2f} wide. Random genes give "
    f"{random.median:.2f}. Against them the highest, “{values.idxmax()}”, has p = "
    f"{table['p against random'].min():.2g}, allowing for the five tries."
)
run.finding(
    f"Choosing the genes on all patients moves the mean AUC from {average.value:.2f} to "
    f"{on_all_mean:.2f}, and gives {noise_mean:.2f} on shuffled outcomes."
)
run.finding(
    f"On average, a method's panels share {stability['between folds'].mean():.0%} of their genes "
    f"between folds, and {stability['between halves'].mean():.0%} between halves of the cohort "
    "that have no patient in common."
)
run.headline(metric="Mean AUC of the five methods", baseline=0.5, random_genes=random.median)
run.headline(leak_free=average.value, interval=[average.low, average.high])
run.skip("paper", "None of the papers ran this experiment.")
for key in ("as_published", "shuffled"):
    run.skip(key, "There is no published protocol to run.")
run.skip("external", "The comparison uses one cohort.")

# %%
# Every patient is scored, from panels of one size, and no training fold holds their normal.
assert scores.notna().all(axis=None)
assert {len(set(genes)) for each in panels.values() for genes in each} == {size}
for _, test in folds:
    assert not task.without(test).cohort.patients.isin(patients[y.index[test]]).any()
if not discovery:  # Each method finds the module that the simulator planted.
    assert all(set(genes) & set(task.cohort.truth["genes"]) for genes in chosen.values())
    assert average.value > random.median
run.finish()
