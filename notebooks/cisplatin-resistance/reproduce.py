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
# # Reproduce: from pairs to networks
#
# Can a cell line's expression tell whether it resists cisplatin, and what regulates the genes that
# tell? The paper sets sensitive against resistant lines in pairs, tests six classifiers by leaving
# one pair out, and builds two networks around the genes that most folds choose.
#
# Our copy of the paper lacks its tables, so we cannot identify its samples. On a
# [stand-in](../../book/guide/glossary.md), a verdict says how the method fares on other data, and
# not whether the paper's figures are right.

# %% tags=["hide-input"]
from oncorepro.methods.limma import limma
from oncorepro.papers.cisplatin_resistance import claims, regulators, show
from oncorepro.papers.cisplatin_resistance.protocol import fold_genes, recurring
from oncorepro.papers.cisplatin_resistance.study import (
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

# %%
run = Run("cisplatin-resistance", "reproduce", globals())
study = paired(run, run.discovery, widest_pairs)

# %% [markdown]
# ## Pairs, made comparable
#
# A cohort may bring its own pairs. One that has a continuous `resistance` is paired within each
# tissue: the most resistant line with the least, then the next two, and the pairs with the widest
# gap are kept. Replicates count as one line, so they never land in different pairs.
#
# Arrays from different laboratories differ more than sensitive and resistant cells do. Quantile
# normalisation gives all samples one distribution, and ComBat removes what sets each
# [batch](../../book/guide/glossary.md) apart. As in the paper, both see every sample. The
# replicates of each state are then averaged, which leaves two rows for each pair.

# %%
X = study.average(study.corrected)
y = study.y
show.pairs(run, study)
claims.design(run, study)

# %% [markdown]
# ## Leave one pair out
#
# With so few samples, none can be spared for a test set. So each
# [fold](../../book/guide/glossary.md) holds out one pair, and ranks the genes on the others by
# Fisher score: the gap between the two states, against the spread within them. Six classifiers
# learn from the best genes, and again from the principal components of those genes. That makes
# twelve models, and each calls the two samples that it has not seen.
#
# The tree, the forest and the network draw at random, and with so few samples that shows. So we
# run the folds under many seeds, judge the claims on their median, and show the middle run.

# %%
chosen = fold_genes(X, y, study.pairs, top_genes)
seeds = reseeded(run, study, chosen, components)
trial = seeds[len(seeds) // 2]
show.models(run, study, trial)

# %% [markdown]
# The paper reports averages, which we take to be over the folds. A fold has two test samples, so
# its precision and [MCC](../../book/guide/glossary.md) often divide by zero, which counts as 0
# here. The same metrics over all calls seldom do, and a claim is held to the kinder of the two.
#
# Some model must come first even if all are guessing. So we also swap the two labels of each pair
# at random, run everything again, and count how often each check passes. One that noise passes
# often is no test.

# %%
swapped = swapped_trials(run, study, top_genes, components)
claims.models(run, study.pairs, seeds, swapped)

# %% [markdown]
# ## The recurring genes
#
# The paper keeps the genes that at least half of the folds choose, and takes their direction from
# limma. These same samples chose the genes, so limma's p-values are no evidence for them.

# %%
times = recurring(chosen, recurrence)
tests = limma(X, y)
show.signature(run, study, times, tests)

signature = study.signature(trial, recurrence)
from_noise = [study.signature(each, recurrence) for each in swapped]
claims.genes(run, signature, from_noise)

# %% [markdown]
# ## Two regulatory networks
#
# From here on, the expression data supply only a list of genes and their directions. So if the
# paper's own list is given as `panel`, it takes the place of ours, with the paper's three cancers.
#
# A miRNA is linked to a gene if [miRDB](https://doi.org/10.1093/nar/gkz757) predicts that it
# targets the gene, and [miRCancer](https://doi.org/10.1093/bioinformatics/btt014) reports it in a
# relevant cancer, moving the opposite way. A transcription factor is linked to a gene if
# [TRRUST](https://doi.org/10.1093/nar/gkx1013) says so. The hubs are the genes with the most
# regulators. Each drawing shows the best connected part of its network, and the whole is saved as
# GraphML, which Cytoscape opens.

# %% tags=["hide-input"]
genes = read_panel(run, study, panel) if panel else signature
links = databases(run, study, cancers, supplied=bool(panel))

# %%
for kind, table in links.items():
    graph = regulators.network(table, genes, kind)
    hubs = regulators.hubs(table, genes, hub_genes)
    show.network(run, kind, graph, hubs)

# %% [markdown]
# ## Pathways
#
# A pathway is enriched if it holds more of a list than chance would put there, and chance depends
# on what could have been listed. The genes and their factors are tested against all measured
# genes. The targets of the miRNAs are tested against those that miRDB lists at all. Both kinds of
# regulator come from the literature, which favours well-studied pathways; the audit returns to
# that.

# %%
show.pathways(run, study, genes, links)

# %% [markdown]
# ## What is already known
#
# The paper searches the literature for each gene. We look each one up in a
# [curated list](https://doi.org/10.1038/s41388-021-02055-2) of platinum-resistance genes instead.
# Almost any long list holds a few of them, so we also ask whether the overlap is more than chance
# would give.

# %%
show.literature(run, genes)
claims.networks(run, study, links, genes, from_noise, hub_genes, supplied=bool(panel))

# %% [markdown]
# ## The paper's seven hub genes
#
# These genes were named before we saw the data, so on a stand-in limma's p-values are not flattered
# by selection. They speak only of these samples: a few pairs can miss a real difference, and a
# large p-value says nothing against a gene's role in the paper's own lines.

# %%
show.paper_hubs(run, tests, chosen)

# %% [markdown]
# ## The verdicts
#
# The method always gives a list of genes, two networks and their hubs. Whether they mean anything
# is the question of the audit.

# %% tags=["hide-input"]
if not discovery and top_genes >= 50 and recurrence <= 0.5:
    for way, planted in {"up": "raised", "down": "lowered"}.items():
        found = signature.reindex(study.cohort.truth[planted]) == way
        assert found.mean() >= 0.8, "the planted genes were not found in their directions"
run.finish()
