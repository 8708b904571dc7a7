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
# model scores every panel. We ask how accurate each is, whether it knows more than the tumour's
# stage, how much a leak would flatter it, and whether it finds the same genes twice.
#
# > None of the papers ran this experiment, and only one of the methods was made for its question.
# > It tests our adaptations on one cohort, and is no verdict on any paper.

# %% tags=["hide-input"]
from dataclasses import replace
from functools import partial

import pandas as pd

from oncorepro.audit.controls import drawable, random_genes, shuffles
from oncorepro.audit.panel import logistic
from oncorepro.folds import patient_folds, repeated_folds
from oncorepro.methods.differential import differential
from oncorepro.methods.edges import NORMAL, EdgeFeatures, genes_of
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import FisherSelector, SignalToNoiseSelector
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.gastric_diagnosis.hub_panel import fisher_folds, hub_sets
from oncorepro.papers.gastric_prognosis.stratification import Ends, raised
from oncorepro.papers.lessons import report
from oncorepro.papers.lessons.protocol import Comparison, choose, choose_in_folds, together
from oncorepro.papers.lessons.task import STAGE, Task
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.parallel import pmap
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

# %% tags=["hide-input"]
run = Run("lessons", "audit", globals())

# %% [markdown]
# ## The task
#
# Tumour against normal is too easy to tell methods apart, since even random genes can do it
# almost perfectly. So we predict early death. That also gives every method what it needs: two
# classes, survival times, and normal tissue as a reference. A patient who was
# [censored](../../book/guide/glossary.md) before the horizon has no class, and is left out.

# %%
task = Task.of(run.discovery[0], months)

# %% tags=["hide-input"]
run.count("as read", run.discovery[0])
cohort = run.count("normal, or with a known status at the horizon", task.cohort)
run.say(
    f"{task.y.sum()} patients died before {months:g} months, and {(1 - task.y).sum()} are known to "
    f"have lived that long. Every method is to choose {size} genes."
)

# %% [markdown]
# ## The five methods
#
# Each is a function of the patients that it is allowed to see. It gives its own genes, best first,
# and the ranking of its first step, which fills up a panel that would be too short.
#
# **Gastric diagnosis** takes the hubs of the two [WGCNA](../../book/guide/glossary.md) modules
# that follow the class most closely. We rank them by Fisher score, as the paper's strict
# intersection with the overall top ten can be empty.


# %%
def hubs_and_fisher(task, network=None):
    network = network or HubGenes(network_genes).fit(task.X, task.y)
    [hubs] = hub_sets(network, task.X, task.y.to_frame())
    ranking = FisherSelector().fit(task.X, task.y).scores_.index
    return ranking[ranking.isin(hubs)][:size], ranking


# %% [markdown]
# **Gastric prognosis** compares the two ends of survival, and passes the genes that are raised in
# the early deaths to a [lasso](../../book/guide/glossary.md) Cox model. There is no second cohort
# here to narrow the candidates, so the strongest go on.


# %%
def ends_and_lasso(task):
    ends = Ends("poorest", months / 2, months)
    labels = ends.labels(task.outcomes) if ends.usable(task.outcomes) else task.y
    tests = differential(task.cohort.expression.loc[labels.index], labels, task.cohort.scale)
    ranking = tests["statistic"].sort_values(ascending=False, kind="stable").index
    candidates = task.X[ranking[ranking.isin(raised(tests))][:lasso_genes]]
    lasso = LassoCox(seed=seed).fit(candidates, task.outcomes)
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
# **Colon signature** keeps 430 genes by signal-to-noise ratio (SNR). Predictive permutation
# feature selection (PPFS) then seeks among them a set that makes the rest redundant.


# %%
def ratio_and_blanket(task):
    screen = SignalToNoiseSelector(430).fit(task.X, task.y)
    blanket = PPFS(random_state=seed).fit(screen.transform(task.X), task.y)
    return blanket.genes_, screen.genes_


# %% [markdown]
# **Lung staging** keeps the genes that differ from normal tissue in every class, builds features
# of genes and of pairs (edges), and eliminates them by a forest's importance. We take the best
# feature of each kind in turn and keep its genes. The common model does not see the edges.


# %%
def edges_and_forest(task):
    values = task.cohort.expression
    labels = task.y.map({0: "lived", 1: "died"}).reindex(values.index, fill_value=NORMAL)
    screen = StageGenes(task.cohort.scale).fit(values, labels)
    top = TopFeatures(EdgeFeatures(), random_state=seed).fit(screen.transform(values), labels)
    place = top.importance_.groupby("kind").cumcount().sort_values(kind="stable")
    return genes_of(place.index)[:size], screen.genes_


# %% [markdown]
# ## How well do they predict?
#
# In each [fold](../../book/guide/glossary.md) the methods see only the training patients. A
# held-out patient's normal sample is held out too. A ridge logistic model on the fold's panel then
# scores the patients held out, and we judge it by [AUC](../../book/guide/glossary.md). One dealing
# of the folds can be lucky, so above quick effort they are dealt more than once.

# %%
methods = {
    "WGCNA hubs, Fisher": hubs_and_fisher,
    "Bi-end, lasso Cox": ends_and_lasso,
    "Recurring Fisher": recurring_fisher,
    "SNR, PPFS": ratio_and_blanket,
    "Edges, forest": edges_and_forest,
}
folds = repeated_folds(task.y, cohort.patients, run.effort.folds(), run.effort.repeats(5), seed)
chosen = choose_in_folds(methods, task, size, folds)

comparison = Comparison(task, folds, **run.cv)
inside = {name: comparison.score([fold.panel for fold in chosen[name]]) for name in methods}
mean = together(list(inside.values()))

# %% [markdown]
# An AUC says little by itself, so two yardsticks go through the same model, on the same patients.
# [Random genes](../../book/guide/glossary.md) show what the choosing is worth: much of a tumour's
# expression follows its growth, so many genes foretell a little
# ([Venet et al. 2011](https://doi.org/10.1371/journal.pcbi.1002240)). The stage, as a number from
# 1 to 4, is what the clinic knows without measuring any gene.

# %%
random = random_genes(mean, logistic(), drawable(task.log2()), size, run.effort.panels)
stage = comparison.fixed([STAGE]) if STAGE in task.stage() else None
report.show_accuracy(run, inside, stage, random)

# %% [markdown]
# Before asking which method is best, hold the gaps between them against the width of one
# [interval](../../book/guide/glossary.md). The highest of five noisy figures is also likely to be
# a little too high.
#
# A common size could be unfair to a method that sets its own, so we also score each on the genes
# that it would keep by itself. The hub and edge methods, as adapted here, stop at the common size.

# %%
own = {name: comparison.score([fold.own for fold in chosen[name]]) for name in methods}
report.show_own_size(run, inside, own, chosen, random)

# %% [markdown]
# ## Do the genes know more than the stage?
#
# Two intervals can overlap though one model is steadily ahead, so we take the difference patient
# by patient. Genes need not beat the stage to be useful, either: it is enough that the two together
# beat the stage alone. A patient whose stage is unknown gets the training patients' median, so
# that nobody drops out of the comparison.

# %%
if stage:
    both = {n: comparison.score([[*fold.panel, STAGE] for fold in chosen[n]]) for n in methods}
    on_stage = report.show_stage(run, inside, stage, both)
else:
    on_stage = "These data allow no comparison with the stage."
    run.skip("stage alone", "Most patients have no stage, or all have the same.")

# %% [markdown]
# ## What would a leak add?
#
# Now the wrong way: each method chooses once, with all patients in view, and only the logistic
# model is [cross-validated](../../book/guide/glossary.md). Then the same again on
# [shuffled labels](../../book/guide/glossary.md), where there is nothing to find and an honest
# score would be about 0.5. Follow-up and class move together. WGCNA's modules owe nothing to
# either, so they are kept, and each shuffle chooses its own two. The more freely a method searches
# the genes for the outcome, the more noise it can fit.

# %%
everyone = task.given(task.outcomes)
network = HubGenes(network_genes).fit(everyone.log2(), everyone.y)
leaky = methods | {"WGCNA hubs, Fisher": partial(hubs_and_fisher, network=network)}


def choose_on_all(outcomes):
    choices = choose(leaky, replace(everyone, outcomes=outcomes), size)
    return {name: choice.panel for name, choice in choices.items()}


batches = cohort.samples.get("batch")
dealt = list(shuffles(task.outcomes, run.effort.shuffles(), seed, cohort.patients, batches))
panels, *on_noise = pmap(choose_on_all, [task.outcomes, *dealt], "all patients")

# %%
on_all = {name: comparison.fixed(panel) for name, panel in panels.items()}
noise = []
for outcomes, found in zip(dealt, on_noise, strict=True):
    once = patient_folds(outcomes["died"], cohort.patients, run.effort.folds(), seed)
    shuffled = Comparison(replace(task, outcomes=outcomes), once)
    noise.append({name: shuffled.fixed(panel).value for name, panel in found.items()})
on_leak = report.show_leak(run, inside, on_all, pd.DataFrame(noise))

# %% [markdown]
# ## Would other patients give the same genes?
#
# Two training folds share most of their patients, so they agree more than two studies would. The
# harder test splits the patients into halves that share nobody
# ([Haury et al. 2011](https://doi.org/10.1371/journal.pone.0028210)). We make one such split, so
# read the level of these figures, and not their order.

# %%
halves = patient_folds(task.y, cohort.patients, 2, seed)
report.show_stability(run, chosen, choose_in_folds(methods, task, size, halves))

# %% [markdown]
# Nor need two methods agree on the same patients. Genes move together, so quite different lists
# can carry the same information, and a gene's absence from a list says little about its biology.

# %% tags=["hide-input"]
report.show_panels(run, panels)

# %% [markdown]
# ## What to take away
#
# Compare the gaps between methods with four other things: the interval of each, what random genes
# give, what the clinic already knows, and what a leak would add. A new method has shown its worth
# when its lead survives all four.

# %% tags=["hide-input"]
unpublished = "There is no published protocol to run."
run.headline(metric="Mean AUC of the five methods", paper="None of the papers ran this experiment.")
run.headline(as_published=unpublished, shuffled=unpublished, leak_free=mean, random_genes=random)
run.headline(baseline=stage or 0.5, external="The comparison uses one cohort.")
run.check_batches(TimeToEvent())
run.conclude(
    f"As adapted here, the five methods predict death before {months:g} months with a mean AUC "
    f"of {mean.value:.2f}, against {random.median:.2f} for random genes. {on_stage} {on_leak}"
)
if not discovery and size >= 10:  # The planted module is found.
    assert all(set(panel) & set(cohort.truth["genes"]) for panel in panels.values())
    assert mean.value > random.median
run.finish()
