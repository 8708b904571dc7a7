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
# # Audit: what a few pairs can show
#
# A study with thousands of genes and a few dozen samples can find a pattern in anything. This page
# runs the paper's method beside controls that hold no signal, then without any
# [leak](../../book/guide/glossary.md), and then on other cohorts.

# %% tags=["hide-input"]
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.controls import Control, drawable, random_panels, shuffled
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import over_folds, repeated_folds
from oncorepro.papers.cisplatin_resistance import audit, protocol, regulators
from oncorepro.papers.cisplatin_resistance.pairs import Harmoniser
from oncorepro.papers.cisplatin_resistance.protocol import KNN, accuracies, fold_calls, fold_genes
from oncorepro.papers.cisplatin_resistance.study import (
    RESISTANCE,
    databases,
    paired,
    read_panel,
    reseeded,
    swapped_trials,
)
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
widest_pairs = 14  # Pairs to make from a cohort with a continuous `resistance` (at least 1)
top_genes = 100  # Genes that the Fisher score keeps in each fold (at least 1)
components = 15  # Principal components in each fold (at least 1)
recurrence = 0.5  # Share of the folds that must choose a gene (0 to 1)
hub_genes = 5  # Hubs to name in each network (at least 1)
cancers: list[str] = []  # Cancers whose miRCancer reports count. Empty: those of the tissues.
panel: list[str] = []  # The paper's 73 genes, as up:GENE, down:GENE or bare names, or a file
control_gene = "SLFN11"  # A gene that is known to track the response.

# %%
run = Run("cisplatin-resistance", "audit", globals())
study = paired(run, run.discovery, widest_pairs)

# %% [markdown]
# ## The best of twelve, when there is nothing to find
#
# The paper compares twelve models on the same test pairs, and its 0.67 is their highest accuracy.
# Twelve coins tossed 28 times would have a best one too. To learn what that choice alone is worth,
# we swap the two labels of each pair at random and run the whole protocol again. The share of such
# runs that do as well as the true labels is the [empirical p](../../book/guide/glossary.md).
#
# The interval of the paper's own figure, below, is the exact binomial one. It treats the calls as
# independent and ignores the choice among models, so it is if anything too narrow.

# %%
X = study.X
y = study.y
pairs = study.pairs
chosen = fold_genes(X, y, pairs, top_genes)
seeds = reseeded(run, study, chosen, components)
published = seeds[len(seeds) // 2]

swaps = swapped_trials(run, study, top_genes, components)
swapped = Control([trial.best for trial in swaps], published.best)
audit.show_swaps(run, swapped, pairs.nunique())

# %% [markdown]
# ## A second reading of "1400 features"
#
# The paper chooses 100 genes in each of 14 folds, and trains on 1400 features. Each fold may use
# its own 100, as above. The paper's modest accuracy suggests so, and so do its 210 components,
# which are 14 times 15. But the genes of all folds could also be pooled, and then each test pair
# has helped to choose its own genes. That is our what-if. It shows how large a leak so small a
# step can be, and says nothing of what the authors did.


# %%
def pooled(labels):
    union = fold_genes(X, labels, pairs, top_genes).stack().unique()
    return pd.DataFrame(dict.fromkeys(pairs, sorted(union)))


def best_pooled(labels):
    return protocol.best_accuracy(X, labels, pairs, pooled(labels), components, seed)


leaky = protocol.Trial(y, pooled(y), fold_calls(X, y, pairs, pooled(y), components, seed))
leaky_swapped = shuffled(best_pooled, y, leaky.best, run.effort.shuffles(), seed, pairs)
readings = {"each fold's own genes": published, "all folds' genes pooled": leaky}
table = pd.DataFrame({name: accuracies(trial.calls, y) for name, trial in readings.items()})
run.table("readings", table.reset_index(), "The accuracy of each model under each reading.")

# %% [markdown]
# ## Without leaks
#
# Three steps have so far seen the test pair: normalisation, ComBat, and the choice of the best
# model. Here all three move into one function that is handed the training pairs alone. It picks
# its model by a [cross-validation](../../book/guide/glossary.md) of its own, and only then meets
# the pair left out. Pairs that share a cell line are left out together. Past the paper's 14 pairs,
# we keep to 14 folds and deal them twice.
#
# With a few pairs and no signal, the accuracy can fall well below one half. All folds share most
# of their training pairs, so their errors run together, and the interval allows for that.

# %%
best_of_twelve = protocol.BestOfTwelve(top_genes, components, run.effort.repeats(), seed)


def method(train, y_train, test):
    harmoniser = Harmoniser(study.batches).fit(study.arrays(train))
    model = clone(best_of_twelve).fit(study.average(harmoniser.corrected_), y_train, study.lines)
    unseen = study.average(harmoniser.transform(study.arrays(test)))
    return {"predicted": model.predict(unseen), "model": [model.name_] * len(test)}


lines = study.lines.nunique()
folds = repeated_folds(y, study.lines, min(lines, 14), 1 if lines <= 14 else 2, seed)
predictions = stack_folds(y, folds, over_folds(method, pairs, y, folds))
leak_free = HeldOut(RESISTANCE, y, predictions, folds, study.lines, **run.cv)
run.table("models-chosen", predictions.groupby("fold")["model"].first())

# %% [markdown]
# Does the Fisher score earn its place? The last control gives KNN, the paper's best model,
# [random genes](../../book/guide/glossary.md) in place of the chosen ones. The figure then sets
# every result beside its control. We say that the method beats guessing only if its leak-free
# interval clears one half, and it also beats swapped labels.


# %%
def knn(genes):
    for_all = pd.DataFrame(dict.fromkeys(pairs, genes.columns))
    return accuracies(fold_calls(genes, y, pairs, for_all, models=KNN), y).item()


pool = drawable(X)
observed = accuracies(published.calls, y)["genes", "KNN"]
random = random_panels(knn, pool, min(top_genes, pool.shape[1]), observed, run.effort.panels, seed)
best, what_if = (audit.best_model(run, study, trial) for trial in (published, leaky))
audit.show_ladder(run, [best, swapped, leak_free, random, what_if, leaky_swapped])

# %% [markdown]
# ## Do recurring genes mean stable genes?
#
# Any two folds share all but one of their training pairs. They therefore choose much the same
# genes, whether or not the labels mean anything. The runs with swapped labels show how many genes
# recur for that reason alone.

# %%
signature = study.signature(published, recurrence)
lists = [study.signature(trial, recurrence) for trial in swaps]
control = Control([len(each) for each in lists], len(signature), "Recurring genes")
audit.show_lists(run, "recurring", {"recurring_shuffled": control}, "swapped labels")

# %% [markdown]
# ## Are the hubs more than well-annotated genes?
#
# A gene's number of regulators comes from the databases, so any list has hubs. And TRRUST is
# compiled from papers, so its factors may sit in many pathways whatever they regulate. So we ask
# the same of the lists that swapped labels gave. They are a fairer rival than random lists, since
# the Fisher score may favour some kinds of gene with or without a signal. A list given as `panel`
# takes the place of ours, and faces random lists of its own size and directions.
#
# Read a small p with care here. There are up to three, uncorrected, and one much-studied gene in
# the list can carry both results on the factors.

# %% tags=["hide-input"]
genes = read_panel(run, study, panel) if panel else signature
links = databases(run, study, cancers, supplied=bool(panel))
measured = set(X.columns)
if panel:
    lists = audit.random_lists(run, genes, X.columns)


# %%
def beside_lists(name, measure, given):
    return Control([measure(each, given) for each in lists], measure(genes, given), name)


def hub_degree(directions, table):
    return regulators.hubs(table, directions, hub_genes).sum() / hub_genes


def pathways(directions, kegg):
    tests = regulators.factor_pathways(links["factor"], directions.index, kegg, measured)
    return (tests["fdr"] < 0.05).sum()


controls = {}
for kind, table in links.items():
    name = f"Regulators of the average {kind} hub"
    controls[f"{kind.lower()}_hub_degree"] = beside_lists(name, hub_degree, table)
if run.knowledge.has("trrust", "kegg"):
    kegg = run.knowledge.gene_sets("kegg")
    controls["factor_pathways"] = beside_lists("Pathways of the factors", pathways, kegg)
audit.show_lists(run, "hubs", controls, "random lists" if panel else "swapped labels")

# %% [markdown]
# A sharper question is whether any one regulator has more of its targets in the list than its
# number of targets would lead us to expect.

# %%
audit.show_regulators(run, links, genes.index, X.columns)

# %% [markdown]
# ## Other cohorts
#
# For each cohort, the genes and the model are chosen again from the pairs, among the genes that
# both measure. So this tests the method, and not one list. Cell lines seen before are dropped,
# whether their values or their names give them away. A continuous `resistance` is paired within
# each tissue, and all pairs are kept. A cohort is scored [frozen](../../book/guide/glossary.md) if
# it is on the scale of the pairs, and cohort-adapted if not.
#
# A `training` cohort, if given, fits the model instead. Then, or with a `panel`, the model chooses
# among the listed genes alone.

# %%
source = paired(run, run.training, widest_pairs) if training else study
external = []
for transfer in audit.transfers(run, source, genes.index if training or panel else X.columns):
    model = clone(best_of_twelve).fit(transfer.known, transfer.training_y, source.lines)
    external.append((transfer, model, transfer.score(model.model_, model.genes_, **run.cv)))
audit.show_external(run, external)

# %% [markdown]
# ## A positive control
#
# A weak result could mean that the data are broken. High SLFN11 is
# [known](https://doi.org/10.1073/pnas.1205943109) to go with sensitivity to drugs that damage DNA.
# So we correlate every gene with the response, over all lines and not only the paired ones. If
# SLFN11 comes out near the top, the data do hold a signal.

# %%
audit.show_control_gene(run, control_gene, signature.index)

# %% [markdown]
# ## What to take away
#
# A best model, recurring genes, hubs and enriched pathways all appear with or without a signal.
# Each becomes evidence only beside the same analysis of swapped labels or random genes.

# %% tags=["hide-input"]
hubs = regulators.all_hubs(links, genes, hub_genes)
audit.conclude(run, study, leak_free, swapped, hubs, supplied=bool(panel))
if not (discovery or knowledge or panel or cancers) and (top_genes, recurrence) == (100, 0.5):
    planted = study.cohort.truth
    assert leak_free.estimate.low > 0.5, "the planted signal was not found"
    assert swapped.median < 0.7 < leaky_swapped.median, "only the leak should flatter noise"
    assert set(planted["factors"]) <= set(run.results["genes"]["enriched_factors"])
    assert set(planted["mirnas"]) <= set(run.results["genes"]["enriched_mirnas"])
run.finish()
