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
# Our copy of the paper lacks its tables, so we cannot identify its samples. Whatever cohort is
# named below is a stand-in, so a verdict here says how the method fares on other data, and not
# whether the paper's figures are right.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score

from oncorepro.methods.combat import merge
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.limma import limma
from oncorepro.methods.plsda import principal_components
from oncorepro.papers.cisplatin_resistance import regulators
from oncorepro.papers.cisplatin_resistance.pairs import (
    Harmoniser,
    average_replicates,
    complete_pairs,
)
from oncorepro.papers.cisplatin_resistance.protocol import (
    CLASSIFIERS,
    METRICS,
    call_metrics,
    fold_calls,
    fold_genes,
    pair_folds,
    recurring,
)
from oncorepro.plots.boxes import boxes
from oncorepro.plots.embedding import embedding
from oncorepro.plots.enrichment import plot_enrichment
from oncorepro.plots.network import plot_network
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

# %%
run = Run("cisplatin-resistance", "reproduce", globals())
stated = {claim["id"]: claim["published"] for claim in run.chapter.paper["claims"]}

# %% [markdown]
# ## Pairs
#
# A cohort may bring its own pairs, as `group` and `patient`. One that has a continuous
# `resistance` is paired within each tissue: the most resistant line with the least, then the next
# two, and the pairs with the widest gap are kept. The probes of each gene were averaged on
# loading. Merging keeps the genes that every sample measures.

# %%
paired = [
    run.count("in a pair", complete_pairs(run.count("read", given), widest_pairs))
    for given in run.discovery
]
cohort = merge(paired)
samples, batches = cohort.samples, cohort.samples["batch"]
design = pd.crosstab([batches, samples["patient"].rename("pair")], samples["group"])
run.table("pairs", design.reset_index(), "The samples of each state in each pair.")

# %% [markdown]
# ## Normalise, correct and average
#
# Quantile normalisation gives all samples one distribution, and ComBat removes what sets each
# batch apart. As in the paper, both see every sample. The replicates of each state are then
# averaged.

# %%
corrected = Harmoniser(batches).fit_transform(cohort.expression, cohort.labels)
X, y, pairs = average_replicates(corrected, samples)
folds = pair_folds(pairs)
run.glue(samples=len(cohort), pairs=len(folds), common=X.shape[1], batches=batches.nunique())

# %% [markdown]
# The {glue:text}`samples` samples become {glue:text}`pairs` pairs, on {glue:text}`common` genes.
# The number of batches is {glue:text}`batches`.

# %%
tsne = TSNE(perplexity=min(30, (len(cohort) - 1) / 3), random_state=seed)
before, after = (
    pd.DataFrame(tsne.fit_transform(values), values.index, ["t-SNE 1", "t-SNE 2"])
    for values in (cohort.expression, corrected)
)
_, panels = plt.subplots(1, 3, figsize=(10, 4.4))
embedding(before, batches, panels[0]).set_title("Before, by batch")
embedding(after, batches, panels[1]).set_title("After, by batch")
embedding(after, samples["group"], panels[2]).set_title("After, by state")
run.figure("tsne", "Each point is a sample, before and after correction (the paper's Fig. 1).")

# %%
if 1 < batches.nunique() < len(cohort):
    apart = [silhouette_score(values, batches) for values in (cohort.expression, corrected)]
    run.metric("batch_silhouette", {"before": apart[0], "after": apart[1]})
    note = f"The silhouette of the batches goes from {apart[0]:.2f} to {apart[1]:.2f}."
    run.say(f"{note} At 0 they overlap, and at 1 they lie wholly apart.")
    run.claim("batches-mix", apart[1] <= 0.05, note=note)
else:
    run.skip("ComBat", "All samples are of one batch, so only normalisation changes them.")
    run.untestable("batches-mix", "These data have one batch.")

# %% [markdown]
# ## Leave one pair out
#
# Each fold holds out one pair and ranks the genes by Fisher score on the others. Six classifiers
# learn from the best genes, and again from the principal components of those genes. Resistant is
# the positive class.

# %%
chosen = fold_genes(X, y, folds, top_genes)
calls = fold_calls(X, y, folds, chosen, components, seed)

held_out = [pairs.iloc[test[0]] for _, test in folds]
selection = pd.DataFrame({"held out": held_out, "genes": map(len, chosen)})
selection["components"] = selection["genes"].clip(upper=min(components, len(y) - 3))
selection["best five"] = [", ".join(genes[:5]) for genes in chosen]
run.table("folds", selection, "What each fold selects (the paper's Table 2).")
run.table("fold-genes", pd.DataFrame(dict(zip(held_out, chosen, strict=True))))

# %% [markdown]
# The paper reports averages, which we take to be over the folds. A fold has two test samples, so
# its precision and MCC often divide by zero, which counts as 0 here. The same metrics over all
# calls at once seldom do, and we give both. A claim is held to whichever is nearer to it.

# %%
by_fold = pd.concat({pair: call_metrics(own, y) for pair, own in calls.groupby(pairs)})
averaged = by_fold.groupby(["features", "classifier"], sort=False).mean()
whole = call_metrics(calls, y)
at_once = whole[["precision", "mcc", "f1"]].add_suffix(", all calls")
run.table(
    "metrics",
    averaged.join(at_once).reset_index(),
    "Means over the folds, then three metrics over all calls. Guessing has an accuracy of 0.50.",
)
run.metric("accuracy", {f"{name} on {on}": v for (on, name), v in averaged["accuracy"].items()})

# %% tags=["hide-input"]
for features, number in [("components", 2), ("genes", 3)]:
    own = by_fold.xs(features, level="features").reset_index()
    names = own["classifier"].astype(pd.CategoricalDtype(CLASSIFIERS))
    _, panels = plt.subplots(2, 3, figsize=(9, 5.2), sharex=True)
    for metric, panel in zip(METRICS, panels.flat, strict=True):
        boxes(own[metric], names, panel).plot(averaged.loc[features, metric].to_numpy(), "kD")
        panel.set_title(metric.upper() if len(metric) < 4 else metric.capitalize())
        plt.setp(panel.get_xticklabels(), rotation=40, ha="right")
    run.figure(
        f"metrics-{features}",
        f"Models on the {features} (the paper's Fig. {number}). A point is a fold, and a diamond "
        "is the mean. With two test samples, a fold can give only two or three different values.",
    )

# %% tags=["hide-input"]
either = ["Naive Bayes", "Random forest"]
leaders = {
    "components": [["KNN"], ["Decision tree"], ["KNN"], ["Decision tree", "Random forest"]],
    "genes": [["KNN"], either, ["KNN"], either, ["KNN"], either],
}
for features, named in leaders.items():
    for metric, models in zip(METRICS, named, strict=False):
        name, readings = (
            f"{features}-{metric}",
            [t.loc[features, metric] for t in (averaged, whole)],
        )
        if name in stated:
            paper = pd.Series(stated[name])
            run.claim(name, min(readings, key=lambda v: (v - paper).abs().max())[paper.index])
        bests = [values.index[values >= values.max() - 1e-9] for values in readings]
        best = max(bests, key=lambda names: names.isin(models).any())
        run.claim(f"{name}-rank", best.isin(models).any(), note=f"Best: {', '.join(best)}.")

# %% [markdown]
# ## The recurring genes
#
# The paper keeps the genes that at least half of the folds choose, and takes their direction from
# limma. These same samples chose the genes, so limma's p-values are no evidence for them.

# %%
times = recurring(chosen, recurrence)
tests = limma(X, y)
directions = (tests.loc[times.index, "log2fc"] > 0).map({True: "up", False: "down"})
signature = tests.loc[times.index, ["log2fc", "p", "fdr"]].assign(folds=times, direction=directions)
moved = directions.value_counts().reindex(["up", "down"], fill_value=0)

run.genes("signature", times.index)
caption = (
    "The recurring genes, with their log2 fold change and the number of folds that choose each. "
    "Up means higher in resistant samples."
)
run.table("signature", signature.rename_axis("gene"), caption, 10)
run.metric("recurring_genes", {"all": len(times), **moved})
run.glue(recurring=len(times), up=moved["up"], down=moved["down"])
run.glue(significant=(tests["fdr"] < 0.05).sum())
run.claim("recurring", len(times), note="The audit compares this count with swapped labels.")
run.claim("directions", moved)

# %% [markdown]
# {glue:text}`recurring` genes recur: {glue:text}`up` up and {glue:text}`down` down. Among all the
# genes, {glue:text}`significant` differ between the states at an FDR of 0.05.

# %%
if len(times) > 1:
    embedding(principal_components(X[times.index]), y.map({0: "sensitive", 1: "resistant"}))
    run.figure(
        "components",
        "The pairs on the first two components of the recurring genes. Genes that were chosen on "
        "these samples part them even when there is no signal.",
    )


# %%
def pathways(name, genes, background, whose):
    """Test genes against KEGG, and show the result."""
    if reason := run.knowledge.why_not("kegg"):
        return run.skip(f"pathways of {whose}", reason)
    table = over_representation(genes, run.knowledge.gene_sets("kegg"), background)
    run.table(name, table)
    plot_enrichment(table)
    caption = (
        f"The best KEGG pathways of {whose}, with the genes found out of each pathway's size. A "
        f"longer bar is a smaller p-value. Passing an FDR of 0.05: {(table['fdr'] < 0.05).sum()}."
    )
    run.figure(name, caption)
    return table


_ = pathways("gene-pathways", times.index, X.columns, "the recurring genes")

# %% [markdown]
# ## Two regulatory networks
#
# A miRNA is linked to a gene if miRDB predicts that it targets the gene, and miRCancer reports it
# in a relevant cancer, moving the opposite way. A transcription factor is linked to a gene if
# TRRUST says so. The expression data supply only the genes and their directions.

# %%
links = {}
if reason := run.knowledge.why_not("mirdb", "mircancer"):
    run.skip("the miRNA network", reason)
else:
    reports = regulators.relevant_reports(run.knowledge.mircancer, cancers, samples)
    run.say(f"Cancers whose reports count: {', '.join(sorted(set(reports['cancer'])))}.")
    reported = regulators.mirna_links(run.knowledge.gene_sets("mirdb"), reports)
    links["miRNA"] = regulators.opposed(reported, directions)
if reason := run.knowledge.why_not("trrust"):
    run.skip("the factor network", reason)
else:
    links["factor"] = regulators.factor_links(run.knowledge.trrust)

graphs = {kind: regulators.network(table, directions, kind) for kind, table in links.items()}
hubs = {kind: regulators.hubs(table, times.index, hub_genes) for kind, table in links.items()}

# %% [markdown]
# Each drawing shows the best connected part of its network. The whole network is saved as GraphML,
# which Cytoscape opens. The hubs are the genes with the most regulators.

# %%
for kind, graph in graphs.items():
    name, shown = kind.lower(), regulators.core(graph)
    nx.write_graphml(graph, run.path(f"networks/{name}.graphml"))
    run.table(f"{name}-links", nx.to_pandas_edgelist(graph))
    plot_network(shown)
    run.figure(
        f"{name}-network",
        f"The {kind} network: {len(shown)} of its {len(graph)} nodes and {shown.size()} of its "
        f"{graph.size()} links. An arrow points from a regulator to its target.",
    )
    caption = (
        f"The best connected nodes of the whole {kind} network. in_degree counts a node's "
        "regulators and out_degree its targets. Betweenness is the share of shortest paths that "
        "pass through it."
    )
    run.table(f"{name}-centrality", regulators.centralities(graph), caption, 10)
    run.genes(f"{name}_hubs", hubs[kind].index)
    run.say(f"Hub genes of the {kind} network: {', '.join(hubs[kind].index) or 'none'}.")

# %% [markdown]
# ## Pathways of the regulators
#
# For the miRNAs, we test all the measured targets of those in the network, against the measured
# genes that miRDB lists at all. The factors are tested against all measured genes; the audit comes
# back to that choice.
# Both kinds of regulator come from the literature, which may favour well-studied pathways.

# %%
if "miRNA" in links:
    listed = X.columns.intersection(sorted(set().union(*run.knowledge.gene_sets("mirdb").values())))
    for way, own in links["miRNA"].groupby("direction"):
        reached = reported.loc[reported["regulator"].isin(own["regulator"]), "target"]
        pathways(f"mirna-{way}-pathways", reached, listed, f"the targets of miRNAs that are {way}")

if reason := run.knowledge.why_not("trrust", "kegg"):
    run.untestable("factor-pathways", reason)
else:
    factors = {factor for factor, _ in graphs["factor"].edges}
    enriched = pathways("factor-pathways", factors, X.columns, "the transcription factors")
    note = "Any KEGG pathway counts, since our copy lacks the paper's table."
    note += " We show the least corrected p. The audit runs the same test on random gene lists."
    run.claim("factor-pathways", {"p": enriched["fdr"].min()}, note=note)

# %% [markdown]
# ## What is already known
#
# The paper searches the literature for each gene. We look each one up in a curated list of
# platinum-resistance genes instead, and ask whether the overlap is more than chance would give.

# %%
if reason := run.knowledge.why_not("platinum"):
    run.skip("the literature step", reason)
    run.untestable("literature", reason)
else:
    curated = run.knowledge.platinum.drop_duplicates("gene").set_index("gene")
    known = times.index.isin(curated.index)
    looked_up = signature[["direction"]].assign(known=known).join(curated).rename_axis("gene")
    run.table("literature", looked_up)
    caption = (
        "The recurring genes that are on the list: their direction here, then what the list "
        "reports in resistant cells, and its PubMed IDs."
    )
    run.table("known-genes", looked_up[known].drop(columns="known"), caption)
    run.genes("not_known", times.index[~known])
    overlap = over_representation(times.index, {"": curated.index}, X.columns, 0, X.shape[1])
    expected, p = overlap.iloc[0][["expected", "p"]]
    note = f"The list holds {known.sum()} of the genes; chance gives {expected:.1f} (p = {p:.2g})."
    run.say(f"{note} Not on it: {', '.join(times.index[~known]) or 'none'}.")
    run.claim("literature", 0 < known.sum() < len(known), note=note)

# %% [markdown]
# ## The paper's seven hub genes
#
# These genes were named before we saw the data, so here limma's p-values are not flattered by
# selection. They speak only of these samples: a few pairs can miss a real difference, and a large
# p-value says nothing against a gene's role in the paper's own lines.

# %%
measured = [gene for gene in stated["hubs"] if gene in X.columns]
if measured:
    seven = tests.loc[measured, ["log2fc", "p"]].rename_axis("gene")
    seven["p, Bonferroni"] = (seven["p"] * len(measured)).clip(upper=1)
    seven["rank"] = tests["p"].rank()[measured].round().astype("Int64")
    seven["folds"] = [sum(gene in genes for genes in chosen) for gene in measured]
    caption = (
        "Resistant against sensitive: each gene's log2 fold change, its rank among all genes by "
        "p-value, and the number of folds that chose it."
    )
    run.table("paper-hubs", seven, caption)
else:
    run.skip("the paper's hub genes", "None of them is measured here.")

if reason := run.knowledge.why_not("mirdb", "mircancer", "trrust"):
    run.untestable("hubs", reason)
elif 2 * len(measured) < len(stated["hubs"]):
    run.untestable("hubs", "Fewer than half of the seven are measured here.")
else:
    run.claim("hubs", sorted({gene for found in hubs.values() for gene in found.index}))

# %% [markdown]
# ## Checks and verdicts
#
# The method always gives a list of genes, two networks and their hubs. Whether they mean anything
# is the question of the audit.

# %%
assert (y.groupby(pairs).agg(sorted).map(tuple) == (0, 1)).all(), "a pair lacks a state"
assert sorted(calls.index) == sorted(y.index), "each sample must be tested exactly once"
if truth := cohort.truth if "raised" in cohort.truth and top_genes >= 50 else None:
    planted = dict.fromkeys(truth["raised"], "up") | dict.fromkeys(truth["lowered"], "down")
    found = directions.reindex(list(planted)) == pd.Series(planted)
    assert found.mean() >= 0.8, "the planted genes were not found in their directions"
run.finish()
