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
# # Reproduce: three genes that tell tumour from normal
#
# Can a few genes tell a stomach tumour from the tissue beside it? The paper {cite:p}`diagnosis2022`
# merges five cohorts, and keeps the genes that are both hubs of a co-expression module and leaders
# of a Fisher ranking. It then trains seven classifiers on them. This notebook follows those steps
# in the paper's order, so batches are corrected and genes are chosen before any sample is held out.
# The [audit](audit.ipynb) measures what that order is worth.

# %% tags=["hide-input"]
from functools import partial

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd

from oncorepro.audit.metrics import accuracy, auc, interval, majority_accuracy
from oncorepro.data.genes import read_gene_list
from oncorepro.data.symbols import current_symbols
from oncorepro.methods import wgcna
from oncorepro.methods.combat import merge
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.hubs import trait_hubs
from oncorepro.methods.limma import limma
from oncorepro.methods.outliers import sample_tree
from oncorepro.methods.plsda import principal_components
from oncorepro.papers.gastric_diagnosis.grid import GRIDS, ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import final_panel, fisher_folds
from oncorepro.papers.gastric_diagnosis.protocol import (
    candidates,
    correct,
    homes,
    metric_table,
    of_stomach,
    resplit,
    split,
)
from oncorepro.papers.gastric_diagnosis.spreading import LabelSpreader, hide_labels
from oncorepro.parallel import pmap
from oncorepro.plots.boxes import box_grid
from oncorepro.plots.embedding import embedding
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.network import plot_network
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.theme import DIVERGING
from oncorepro.plots.wgcna import plot_gene_tree, plot_sample_tree, plot_soft_threshold
from oncorepro.report.claims import agrees
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

# %% tags=["parameters", "hide-input"]
discovery: list[str] = []  # Cohorts in which genes are chosen; the network uses the first.
training: list[str] = []  # Cohorts on which classifiers are fitted; by default, `discovery`.
validation: list[str] = []  # Cohorts that are only ever scored.
rnaseq_cohorts: list[str] = []  # For the RNA-seq check; by default, RNA-seq discovery cohorts.
knowledge = ""  # The folder of knowledge bases.
panel = ["ATP4A", "ATP4B", "ESRRG"]  # A panel to evaluate beside the one found.
network_genes = 22000  # The network takes the most variable genes, up to this many (at least 100)
cut_height: float | None = None  # Where to cut the sample tree; by default a rule (at least 0)
power: int | None = None  # The soft power; by default, fitted (1 to 30)
scale_free_fit = 0.86  # The R² that the fitted power must reach (0 to 1)
min_module = 30  # Genes in the smallest module (at least 2)
merge_height = 0.2  # Modules with closer eigengenes are merged (0 to 0.99)
hub_share = 0.1  # The share of a module that counts as hubs (0.001 to 1)
edge_threshold: float | None = None  # The overlap that makes an edge; by default a rule (0 to 1)
fisher_splits = 5  # Folds of the Fisher ranking (2 to 10)
fisher_top = 10  # Genes kept in each of those folds (at least 1)
min_log2fc = 1.0  # The fold change that the RNA-seq check asks for (at least 0)
max_p = 0.01  # The p-value that the RNA-seq check asks for (0 to 1)
tissue = "stomach"  # The tissue to look up in the Human Protein Atlas.
test_share = 0.2  # The share of samples held out (0.1 to 0.4)
tuning_folds = 10  # Folds of the cross-validation that tunes the models (at least 2)
smote_k = 7  # SMOTE tries every number of neighbours up to this (at least 1)
unlabelled = [0.5, 0.6, 0.7, 0.8, 0.9]  # Shares hidden from label spreading (0.1 to 0.99)
permutations = 100  # Random choices of the labelled samples, for each share (at least 2)
effort = ""  # quick, standard or paper; by default standard, or quick on simulated data.
seed = 0  # The seed of every random step.
jobs = -1  # Cores to use; -1 is all of them.
scheduler = ""  # The address of a Dask scheduler.
out = ""  # The output folder.

# %%
run = Run("gastric-diagnosis", "reproduce", globals())

# %% [markdown]
# ## Merge the cohorts
#
# Each laboratory and platform shifts and stretches every gene. ComBat {cite:p}`johnson2007`
# estimates both for each batch, and removes them. It is not told which samples are tumours.

# %%
for cohort in dict.fromkeys(run.discovery + run.training + run.validation):
    run.count("with a group", run.count("as read", cohort).take(cohort.labels.index))

study = correct(merge(run.discovery))
fitting = study if run.training is run.discovery else correct(merge(run.training))
run.glue(samples=len(study.y), tumours=int(study.y.sum()), common=study.merged.expression.shape[1])
run.glue(set_aside=len(study.combat.set_aside_))

# %% tags=["hide-input"]
shown = max(study, fitting, key=lambda each: each.combat.batches.nunique())
before, after = (principal_components(X) for X in (shown.raw, shown.X))
_, axes = plt.subplots(1, 3, figsize=(11, 3.6))
embedding(before, shown.combat.batches, axes[0]).set_title("Before ComBat")
embedding(after, shown.combat.batches, axes[1]).set_title("After ComBat")
embedding(after, shown.merged.samples["group"], axes[2]).set_title("After ComBat, by group")
run.figure(
    "combat",
    f"The samples of {shown.merged.name} on two principal components. After correction, batches "
    "should overlap while the groups stay apart. A single batch is left as it is.",
)

# %% [markdown]
# The discovery data have {glue:text}`samples` samples, of which {glue:text}`tumours` are tumours,
# and {glue:text}`common` genes that every sample measures. Of those genes, {glue:text}`set_aside`
# are constant within a batch. They cannot be corrected, and are set aside.
#
# ## Find co-expression modules
#
# WGCNA {cite:p}`langfelder2008` runs on the first discovery cohort. It starts by clustering the
# samples and dropping those that lie far from all others.

# %%
first = run.discovery[0]
x = wgcna.variable_genes(first.log2().loc[first.labels.index], network_genes)
tree = sample_tree(x, first.samples["group"], cut_height)
x = wgcna.variable_genes(x[tree.kept], network_genes)
run.count("in the network, without outliers", first.take(x.index))

plot_sample_tree(tree, first.samples["group"])
run.figure("sample-tree", f"The samples of {first.name}, with the cut that marks outliers.")

# %% [markdown]
# The link between two genes is their absolute correlation, raised to a power. We want the lowest
# power at which a few genes hold most of the links, as in a scale-free network.

# %%
fits = run.shared(wgcna.soft_threshold, x)
soft = power or wgcna.fitted_power(fits, len(x), scale_free_fit)

plot_soft_threshold(fits, soft, scale_free_fit)
run.figure("soft-threshold", "The scale-free fit and the mean connectivity at each power.")
if not power and fits["fit"].max() < scale_free_fit:
    run.say(f"No power reaches the fit, so the customary {soft} is used.")

# %% [markdown]
# Genes that share neighbours have a high *topological overlap*. Clustering by overlap gives a tree,
# and the dynamic hybrid cut turns its branches into modules. A module's *eigengene* is its first
# principal component, and modules whose eigengenes run alike are merged.

# %%
modules = run.shared(wgcna.find_modules, x, soft, min_module, merge_height)

plot_gene_tree(modules)
run.figure("gene-tree", "The tree of genes, with each gene's module before and after merging.")
run.table("modules", modules.colors.rename_axis("gene"))
run.glue(network_size=x.shape[1], soft=soft, modules=modules.eigengenes.shape[1])

# %%
traits = first.samples.reindex(columns=["os_months", "os_event"]).assign(tumour=first.labels)
traits.columns = ["survival time", "survival status", "tumour"]
r, p = wgcna.module_traits(modules.eigengenes, traits.astype(float))
run.table("module-traits", r.join(p, lsuffix=" r", rsuffix=" p").rename_axis("module"))
if len(r):
    _, axes = plt.subplots(1, 2, figsize=(9, 1.2 + 0.27 * len(r)))
    annotated_matrix(r, axes[0], limits=(-1, 1), cmap=DIVERGING).set_title("Correlation")
    annotated_matrix(p, axes[1], ".0e", (0, 0.05), "Greys_r").set_title("p-value")
    run.figure("module-traits", "Pearson's correlation of each eigengene with each trait.")

# %% [markdown]
# At a power of {glue:text}`soft`, {glue:text}`network_size` genes form {glue:text}`modules`
# modules.
#
# ## Take the hubs
#
# In the modules that rise and fall most with tumour status, the hubs are the genes with the most
# edges. The paper does not say what makes an edge. By default, we join the tenth of a module's
# pairs that have the most overlap.

# %%
chosen = run.shared(trait_hubs, x, modules, first.labels, hub_share, edge_threshold)
hubs = [gene for module in chosen for gene in module.genes]
run.genes("hubs", hubs)

rows = [(m.module, m.r, len(m.degree), m.threshold, len(m.genes)) for m in chosen]
summary = pd.DataFrame(rows, columns=["module", "r with tumour", "genes", "edge overlap", "hubs"])
run.table("hub-modules", summary, "The modules that follow tumour status most closely.")
for module in chosen:
    best = module.genes[:30]
    edges = module.edges[module.edges[["source", "target"]].isin(best).all(axis=1)]
    graph = nx.from_pandas_edgelist(edges.nlargest(90, "weight"), edge_attr="weight")
    graph.add_nodes_from(best)
    plot_network(graph)
    run.figure(
        f"hubs-{'positive' if module.r > 0 else 'negative'}",
        f"The best connected hubs of the {module.module} module, and their strongest edges. Hubs "
        f"shown: {len(best)} of {len(module.genes)}. Edges: {len(graph.edges)} of {len(edges)}.",
    )

# %% [markdown]
# ## Rank genes by Fisher score
#
# A gene's Fisher score is the spread between the two groups over the spread within them. The paper
# ranks the genes in each of several folds, and keeps those that lead in all. A fold could rank on
# the other folds, as in cross-validation, or on its own samples alone. We run both readings, and go
# on with the first.

# %%
offered = candidates(study, run.training + run.validation)
ranked = fisher_folds(offered, study.y, fisher_splits, fisher_top, seed=seed)
alone = fisher_folds(offered, study.y, fisher_splits, fisher_top, alone=True, seed=seed)
fisher, fisher_alone = ranked.dropna().index.tolist(), alone.dropna().index.tolist()
found = final_panel(ranked, hubs)

table = ranked.assign(hub=ranked.index.isin(hubs), module=modules.colors).rename_axis("gene")
run.table("fisher-scores", table, "The leading genes of each fold, with their Fisher scores.")
run.table("fisher-scores-alone", alone.rename_axis("gene"))
run.genes("fisher", fisher)
run.genes("fisher_alone", fisher_alone)
run.genes("signature", found)
run.glue(fisher=fisher, fisher_alone=fisher_alone)

# %% tags=["hide-input"]
if not fisher:
    outcome = (
        "No gene leads the Fisher ranking in every fold. Among those that lead in most, we take"
    )
elif set(fisher) & set(hubs):
    outcome = "The genes that are both hubs and Fisher genes are"
else:
    outcome = "No Fisher gene is a hub, so we go on with the Fisher genes:"
run.say(f"{outcome} {words(found)} (in {study.merged.name}).")

# %% [markdown]
# Genes that lead in every fold:
#
# - ranked on the other folds: {glue:text}`fisher`
# - ranked on the fold's own samples: {glue:text}`fisher_alone`
#
# From here on there are two panels: the one *found* above, and the *given* one, which by default is
# the paper's. Each is fitted on the training cohorts if they measure it, and otherwise on the
# discovery cohorts.

# %%
given = [gene for entry in panel for gene in read_gene_list(entry)]
panels = {"found": found, "given": current_symbols(dict.fromkeys(given), run.knowledge.folder)}
home = homes(panels, [fitting, study])
main = next(iter(home))
genes = list(dict.fromkeys(panels["given"] + found))

rows = [(name, words(panels[name]), each.merged.name) for name, each in home.items()]
run.table("panels", pd.DataFrame(rows, columns=["panel", "genes", "fitted on"]), "The panels.")
if "given" not in home:
    run.skip("the given panel", "Neither the training nor the discovery cohorts measure all of it.")

# %% [markdown]
# ## Check the genes elsewhere
#
# The paper consults two websites and a plug-in. We make like checks on local tables. The first
# compares tumours with normals in RNA-seq. It is an independent check only for genes that were not
# chosen in the same cohort.

# %%
is_rnaseq = [c for c in run.discovery if c.scale == "counts" or c.accession.startswith("TCGA")]
sequenced, changes = (run.cohorts["rnaseq_cohorts"] or is_rnaseq)[:1], pd.DataFrame()
for cohort in sequenced:
    values = cohort.log2().loc[cohort.labels.index]
    changes = limma(values, cohort.labels).reindex(genes)[["log2fc", "p"]].dropna()
    changes["passes"] = (changes["log2fc"].abs() >= min_log2fc) & (changes["p"] < max_p)
    caption = f"Tumour against normal in {cohort.name}, for the genes it has"
    run.table("rnaseq", changes, f"{caption}; log2fc is the log2 fold change.")
    if len(changes):
        box_grid(values[changes.index], cohort.samples["group"], columns=5)
        run.figure("rnaseq", f"The genes of both panels in {cohort.name}.")
if not sequenced:
    run.skip("the RNA-seq check", "No cohort is RNA-seq; name one in `rnaseq_cohorts`.")

# %% [markdown]
# The Human Protein Atlas grades the staining of each protein. We count the grades from 0 (not
# detected) to 3 (high), and average them in normal tissue and in tumours.

# %%
GRADES = {"not_detected": 0, "low": 1, "medium": 2, "high": 3}
staining = pd.DataFrame()
if reason := run.knowledge.why_not("hpa_normal", "hpa_cancer"):
    run.skip("the staining check", reason)
else:
    normal, cancer = run.knowledge.hpa_normal, run.knowledge.hpa_cancer
    normal = normal[normal["tissue"].str.startswith(tissue)].set_index("gene")
    grades = normal["level"].str.lower().str.replace(" ", "_").map(GRADES)
    counts = cancer[cancer["cancer"].str.startswith(tissue)].groupby("gene")[list(GRADES)].sum()
    staining["normal"] = grades.groupby("gene").mean()
    staining["tumour"] = counts @ pd.Series(GRADES) / counts.sum(axis=1)
    staining["tumours examined"] = counts.sum(axis=1).astype("Int64")
    staining["antibody"] = normal.groupby("gene")["reliability"].first()
    staining = staining.reindex(genes).dropna()
    caption = (
        f"Mean staining in the {tissue}, for the genes in the Atlas, with the number of tumours "
        "examined and the Atlas's rating of the antibody."
    )
    run.table("staining", staining, caption)

# %% [markdown]
# Last, we rank the target sets of transcription factors, from motifs and from ChIP experiments, by
# how much of a panel they hold. With so few genes this suggests factors, and establishes none.

# %%
if reason := run.knowledge.why_not("motif", "gtrd"):
    run.skip("the transcription factors", reason)
else:
    targets = run.knowledge.gene_sets("motif") | run.knowledge.gene_sets("gtrd")
    universe = sorted(set().union(*targets.values()))
    for name in (name for name in panels if set(panels[name]) & set(universe)):
        factors = over_representation(panels[name], targets, universe, max_size=len(universe))
        factors = factors.loc[factors["overlap"] > 0, ["size", "overlap", "p", "fdr", "genes"]]
        run.table(f"factors-{name}", factors, f"Target sets that hold the {name} panel.", 5)
        edges = [(s, g) for s in factors.index[:5] for g in panels[name] if g in targets[s]]
        graph = nx.DiGraph(edges)
        kinds = {node: "gene" if node in genes else "target set" for node in graph}
        nx.set_node_attributes(graph, kinds, "kind")
        plot_network(graph)
        run.figure(f"factors-{name}", f"The leading target sets, and the {name} panel's genes.")

# %% [markdown]
# ## Tune six classifiers
#
# The samples are split at random into a training and a test set. On the training set, repeated
# stratified cross-validation scores every setting by the Matthews correlation coefficient (MCC).
# Within each fold, SMOTE {cite:p}`chawla2002` fills up the rarer class with points between
# its members and their k nearest neighbours. The paper's text does not list its grids; ours follow.

# %%
run.table("grids", pd.Series(GRIDS, name="settings").rename_axis("model"), "The grids.")
tuned, tests = {}, {}
for name, each in home.items():
    X, (train, test) = each.X[panels[name]], split(each.y, test_share, seed)
    grid = ModelGrid(
        smote_k=smote_k, folds=tuning_folds, repeats=run.effort.repeats(100), seed=seed
    )
    tuned[name] = grid.fit(X.loc[train], each.y.loc[train])
    tests[name] = {("test set", each.merged.name): (X.loc[test], each.y.loc[test])}
    tests[name] |= each.external(panels[name], run.validation)
    caption = (
        f"The {name} panel: the best setting of each model, with SMOTE's k, and the mean and "
        "standard deviation of the MCC over the folds."
    )
    run.table(f"tuning-{name}", grid.best_, caption)

# %% [markdown]
# A validation cohort comes from another platform, and the paper does not say how it was brought to
# the training scale. So each is scored in two modes. *Frozen* takes its values as they are.
# *Cohort-adapted* maps them onto ComBat's training estimates, without labels, which assumes a like
# mix of tumours and normals.

# %%
scores, metrics = {}, {}
for name, sets in tests.items():
    for (mode, cohort), (X, y) in sets.items():
        scores[name, mode, cohort] = y, tuned[name].scores(X)
        metrics[name, mode, cohort] = metric_table(*scores[name, mode, cohort])
    for cohort in (c.name for c in run.validation if ("frozen", c.name) not in sets):
        run.skip(f"the {name} panel on {cohort}", "That cohort does not measure all of its genes.")
run.table("metrics", pd.concat(metrics, names=["panel", "set", "cohort", "model"]))

# %% tags=["hide-input"]
COUNTS = ["tp", "tn", "fp", "fn"]
for number, ((name, mode, cohort), table) in enumerate(metrics.items(), start=1):
    if mode == "frozen":
        continue
    y, each = scores[name, mode, cohort]
    _, axes = plt.subplots(1, 3, figsize=(12, 3.6), width_ratios=[2.1, 1, 1.5])
    annotated_matrix(table.drop(columns=COUNTS), axes[0], limits=(0, 1))
    annotated_matrix(table[COUNTS], axes[1], ".0f", cmap="Greys").set_yticks([])
    roc_curves({model: (y, each[model]) for model in each}, axes[2])
    run.figure(
        f"models-{number}",
        f"The {name} panel on {cohort} ({mode}): metrics, confusion counts and ROC curves. "
        f"Always answering with the larger class has an accuracy of {majority_accuracy(y):.2f}.",
    )

# %% [markdown]
# The paper's choice is the SVM. Here it stands beside its baseline, with intervals that resample
# patients, and in both modes. Where a cohort is on another scale, a frozen score can fail outright,
# or even reverse. That is a fault of the scale, and says nothing about the genes.

# %%
patients = {c.name: c.patients for c in [study.merged, fitting.merged, *run.validation]}
rows = {}
for key, (y, each) in scores.items():
    draws = {"patients": patients[key[2]], "n": run.effort.bootstraps, "seed": seed}
    area, right = interval(auc, y, each["SVM"], **draws), each["SVM"] > 0.5
    rows[key] = area, interval(accuracy, y, right, **draws), majority_accuracy(y)
    run.metric(f"SVM AUC, {key[0]} panel, {key[2]}, {key[1]}", area)
svm = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows), ["AUC", "accuracy", "baseline"])
run.table("svm", svm.map(words).rename_axis(["panel", "set", "cohort"]), "The tuned SVM.")

# %% tags=["hide-input"]
areas = {key[1:]: row[0] for key, row in rows.items() if key[0] == main}
tested = areas["test set", home[main].merged.name]
adapted = {cohort: area for (mode, cohort), area in areas.items() if mode == "cohort-adapted"}
run.headline(metric="AUC of the SVM", paper=0.93, as_published=tested.value, baseline=0.5)
run.metric("panel", main)
held = len(scores[main, "test set", home[main].merged.name][0])
sentence = f"On {words(panels[main])}, the tuned SVM has an AUC of {tested} in {held} test samples."
if adapted:
    run.headline(external={cohort: area.value for cohort, area in adapted.items()})
    run.metric("external_mode", "cohort-adapted")
    each = [f"{area} on {cohort}" for cohort, area in adapted.items()]
    sentence += f" Cohort-adapted, it has {words(each)}."
    for cohort in adapted:
        there, here = scores[main, "cohort-adapted", cohort][0].mean(), home[main].y.mean()
        if abs(there - here) > 0.2:
            six = metrics[main, "cohort-adapted", cohort]["auc"]
            sentence += (
                f" Adapting assumes a like mix, but {cohort} is {there:.0%} tumours and the "
                f"training data {here:.0%}. So that figure may understate the genes: the six "
                f"models' AUCs there run from {six.min():.2f} to {six.max():.2f}."
            )
else:
    run.skip("external", "No validation cohort measures the panel.")
run.finding(sentence)

# %% [markdown]
# The paper's protocol rests on one split, and so does our figure for it. How much of it is luck? We
# draw further splits, and tune the SVM afresh on each. The other five models are refitted, but keep
# the settings of the first split, which saves time and may flatter them a little.

# %%
outside = [c for c in run.validation if ("given", "frozen", c.name) in scores]
outside = [c for c in outside if c.accession == "GSE33335"] or outside
fitted_on = run.training if home.get("given") is fitting else run.discovery
splits = {}
for name, each in home.items():
    if name == main or (name == "given" and of_stomach(fitted_on)):
        new = [tests[name]["cohort-adapted", c.name] for c in outside if name == "given"]
        again = partial(resplit, tuned[name], each.X[panels[name]], each.y, test_share, new)
        seeds = range(seed, seed + run.effort.shuffles(slow=len(each.y) > 400) + 1)
        splits[name] = pmap(again, seeds, "splits")


# %% tags=["hide-input"]
def span(values):
    return f"{values.min():.2f} to {values.max():.2f} (median {values.median():.2f})"


luck = pd.Series([tables[0].loc["SVM", "auc"] for tables in splits[main]])
run.metric("splits", luck.agg(["median", "min", "max"]))
place = {luck.min(): "the lowest", luck.max(): "the highest"}.get(luck[0], "one")
place = place if luck.nunique() > 1 else "one"
rank = "" if place == "one" else f", which is {place} of them"
run.conclude(f"The rerun's split is {place} of {len(luck)}, whose median is {luck.median():.2f}.")
run.finding(
    f"One split is a noisy measure. Over {len(luck)} of them, the SVM's test AUC runs from "
    f"{span(luck)}. The headline and the verdicts rest on the first{rank}."
)

# %% [markdown]
# ## Spread a few labels
#
# Label spreading {cite:p}`zhou2003` joins similar samples in a graph, and lets the known
# labels flow along its edges. We hide a share of the labels many times, and score the hidden
# samples and the validation cohorts.

# %%
spread = {}
for name, each in home.items():
    hidden = {share: hide_labels(each.y, share, permutations, seed) for share in unlabelled}
    hidden = pd.concat(hidden, axis=1)
    model = LabelSpreader().fit(each.X[panels[name]], hidden)
    spread[name, "hidden", each.merged.name] = each.y, model.scores_.where(hidden.isna())
    for (mode, cohort), (X, y) in tests[name].items():
        if mode == "cohort-adapted":
            spread[name, mode, cohort] = y, model.scores(X)

# %% tags=["hide-input"]
repeats = pd.concat({key: metric_table(*each) for key, each in spread.items()}).drop(columns=COUNTS)
by_share = repeats.rename_axis(["panel", "set", "cohort", "share", "repeat"]).groupby(
    level=[0, 1, 2, 3], sort=False
)
means, deviations = by_share.mean(), by_share.std()
run.table("label-spreading", means.join(deviations, rsuffix=" sd"))
for name in home:
    own = means.xs(name).rename(lambda share: f"{share:.0%}", level="share")
    own.index = [f"{cohort} ({mode}), {share}" for mode, cohort, share in own.index]
    _, ax = plt.subplots(figsize=(9, 1.2 + 0.28 * len(own)))
    annotated_matrix(own, ax, limits=(0, 1))
    run.figure(
        f"spreading-{name}",
        f"Label spreading on the {name} panel, by the share of labels hidden: the mean of "
        f"{permutations} repeats. The table of this step also has their standard deviations.",
    )

# %% [markdown]
# ## The paper's claims
#
# A claim about the paper's network describes one cohort, and no other could bear it out. A claim
# about its classifiers is judged with its own panel, on any cohort of the stomach. For the external
# claims we use GSE33335 if it is there, and otherwise all validation cohorts together,
# cohort-adapted. The opening page adds the claims that no run can test.

# %% tags=["hide-cell"]
stated = {claim["id"]: claim for claim in run.chapter.paper["claims"]}


def judge(name, observed, on, unless="", **context):
    """Give a verdict, unless there is a reason why these cohorts could not bear the claim out."""
    if not run.simulated and not of_stomach(on):
        unless = "The titles of these cohorts do not say that they are of the stomach."
    if unless:
        run.untestable(name, unless, observed)
    else:
        run.claim(name, observed, on, **context)


def lacks(name, cohorts):
    """Why a claim that describes the paper's own cohorts cannot be tested, if it cannot."""
    wanted = stated[name]["cohorts"]
    whole = {c.accession for c in cohorts if c.genes == "all"} == set(wanted)
    return "" if whole else f"It describes {words(wanted)} with all genes, which this run lacks."


def unmeasured(wanted, measured):
    absent = [gene for gene in wanted if gene not in measured]
    return f"The cohorts do not measure {words(absent)}." if absent else ""


# %% tags=["hide-cell"]
sizes = {"tumours": study.y.sum(), "normals": (1 - study.y).sum()}
sizes["genes"] = study.merged.expression.shape[1]
judge("merged", sizes, run.discovery, lacks("merged", run.discovery))
rule = "" if cut_height else "Outliers are cut by our rule, not at the paper's height."
signs = {"positive" if module.r > 0 else "negative": module for module in chosen}
network = {
    "network-size": {"genes": x.shape[1], "samples": len(x)},
    "outliers": (~tree.kept).sum(),
    "power": wgcna.fitted_power(fits, len(x), scale_free_fit),
    "scale-free-fit": fits["fit"].get(7),
    "modules": len(r),
}
for sign in ("positive", "negative"):
    network[f"{sign}-module"] = signs[sign].r if sign in signs else None
    network[f"{sign}-hubs"] = len(signs[sign].genes) if sign in signs else None
for name, observed in network.items():
    needs_height = rule if name == "outliers" else ""
    judge(name, observed, [first], lacks(name, [first]) or needs_height, departure=rule)

# %% tags=["hide-cell"]
published = stated["panel"]["published"]
for name, observed in {"fisher": fisher, "fisher-alone": fisher_alone}.items():
    judge(name, observed, run.discovery, unmeasured(stated[name]["published"], offered.columns))
tenth = ranked.min().mean()
judge("fisher-cutoff", tenth, run.discovery, lacks("fisher-cutoff", run.discovery))
absent = unmeasured(published, offered.columns)
judge("panel", [gene for gene in fisher if gene in hubs], run.discovery, absent, departure=rule)
together = any(set(published) <= set(module.genes) for module in chosen)
judge("one-module", together, [first], absent, departure=rule)

for gene in published:
    if gene not in changes.index:
        run.untestable(f"rnaseq-{gene}", f"No RNA-seq cohort of this run has a value for {gene}.")
        continue
    change = changes.loc[gene]
    note = words({"Log2 fold change": change["log2fc"], "p": change["p"]}) + "."
    judge(f"rnaseq-{gene}", change["passes"] and change["log2fc"] < 0, sequenced, note=note)
if set(published) <= set(staining.index) and tissue == "stomach":
    lower = (staining["tumour"] < staining["normal"])[published].all()
    run.claim("staining", lower, [], departure="From the Atlas's table of grades, not its images.")
else:
    run.untestable("staining", "This run has no staining of the three genes in the stomach.")


# %% tags=["hide-cell"]
def external(results):
    """The labels and scores of the given panel in the cohorts that stand for GSE33335."""
    parts = {c.name: results["given", "cohort-adapted", c.name] for c in outside}
    return [pd.concat([part[k] for part in parts.values()], ignore_index=True) for k in (0, 1)]


def leads(column, *models):
    """Whether these models have the highest value, with a note of all the values."""
    return (column[list(models)] >= column.max() - 1e-9).all(), words(column.to_dict(), 3) + "."


def spreading(table, share, *columns):
    return table.xs(share)[list(columns)].mean().to_dict() if share in unlabelled else None


def side(name, observed):
    """A figure can miss the paper's by being better, which is no mark against the paper."""
    higher = observed is not None and (pd.Series(observed) > pd.Series(stated[name]["published"]))
    return "Ours is higher, which is no mark against the paper." if pd.Series(higher).all() else ""


def over_splits(name, values):
    """How a claim fares in every split, since its verdict rests on the first alone."""
    claim, values = stated[name], [v[0] if isinstance(v, tuple) else v for v in values]
    count = sum(agrees(claim["tolerance"], claim["published"], value) for value in values)
    opening = f"The verdict is for one split; the claim holds in {count} of {len(values)} splits."
    if claim["tolerance"] == "statement":
        return opening
    table = pd.DataFrame(values).rename(columns={"mcc": "MCC", "macro_f1": "F1"})
    spans = {key: span(table[key]) for key in table}
    return f"{opening} All splits together give {words(spans.get(0, spans))}."


# %% tags=["hide-cell"]
def on_test(test):
    others = test.drop("Decision tree")["auc"]
    return {
        "test-auc": test.loc["SVM", "auc"],
        **{f"test-{m}": test.loc["SVM", m] for m in ("accuracy", "sensitivity", "specificity")},
        "test-mcc-f1": test.loc["SVM", ["mcc", "macro_f1"]].to_dict(),
        "test-best": leads(test["mcc"], "SVM"),
        "test-forest": test.loc["Random forest", ["accuracy", "specificity"]].to_dict(),
        "test-knn": test.loc["KNN", "sensitivity"],
        "test-network": test.loc["Neural network", "specificity"],
        "test-tree": test.loc["Decision tree", "auc"],
        "test-others": {"lowest": others.min(), "highest": others.max()},
    }


def on_external(test):
    pair = test.loc[["SVM", "Neural network"]]
    return {
        "external-auc": pair["auc"].to_dict(),
        "external-specificity": test["specificity"].min(),
        "external-sensitivity": pair["sensitivity"].to_dict(),
        "external-mcc": pair["mcc"].to_dict(),
        "external-f1": pair["macro_f1"].to_dict(),
        "external-best": leads(test["mcc"], "SVM", "Neural network"),
    }


# %% tags=["hide-cell"]
inside, beyond = {}, {}
if "given" in home:
    where, cv = home["given"].merged.name, tuned["given"].best_["mcc"]
    hidden = metric_table(*spread["given", "hidden", where])
    inside = on_test(metrics["given", "test set", where]) | {
        "tuning-mcc": cv["SVM"],
        "tuning-best": leads(cv, "SVM"),
        "spreading-50": spreading(hidden, 0.5, "mcc", "macro_f1"),
        "spreading-90": spreading(hidden, 0.9, "mcc", "macro_f1"),
        "spreading-auc": spreading(hidden, 0.9, "auc"),
    }
if outside:
    hidden = metric_table(*external(spread))
    beyond = on_external(metric_table(*external(scores))) | {
        "external-spreading": spreading(hidden, 0.9, "mcc", "macro_f1"),
        "external-spreading-auc": spreading(hidden, 0.9, "auc"),
    }
redrawn = [on_test(t[0]) | (on_external(t[1]) if outside else {}) for t in splits.get("given", [])]

# %% tags=["hide-cell"]
for name in (
    name for name in stated if name.startswith(("tuning", "test", "spreading", "external"))
):
    if name not in inside | beyond:
        run.untestable(name, "The cohorts that it needs are absent, or lack the panel's genes.")
        continue
    value, on = (inside | beyond)[name], fitted_on + outside * (name in beyond)
    observed, note = value if isinstance(value, tuple) else (value, side(name, value))
    if name in beyond and outside[0].accession != "GSE33335":
        size = sum(len(c.labels) for c in outside)
        note += f" Scored on {size} other samples, so it does not test the figure for GSE33335."
    if redrawn and name in redrawn[0]:
        note += " " + over_splits(name, [each[name] for each in redrawn])
    judge(name, observed, on, note=note.strip())

# %% [markdown]
# ## Checks
#
# The lesson of this notebook is in the order of its steps. Every test sample helped to correct the
# batches and, if it is in a discovery cohort, to choose the found panel. A given panel may have
# been chosen on some of these samples too. The validation cohorts are the real test.

# %%
for name, each in home.items():
    train, test = split(each.y, test_share, seed)
    assert train.intersection(test).empty and len(train) + len(test) == len(each.y)
    assert tuned[name].models_["SVM"]["scale"].n_samples_seen_ == len(train)
    assert each.X[panels[name]].notna().all(axis=None)
if planted := first.truth.get("signature"):
    assert set(found) == set(planted), f"found {found}, planted {planted}"
    assert tested.value > 0.7
run.finish()
