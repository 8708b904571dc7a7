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
# # Reproduce: a colon signature and its network
#
# Thousands of genes differ between a colon tumour and normal colon. Which few are enough to tell
# the two apart? [The paper](https://doi.org/10.1038/s41598-022-12780-7) looks for a *Markov
# blanket*: a set of genes given which the rest say nothing more. It then asks how those genes
# relate to each other, to stage and to survival.
#
# This notebook follows its steps in order. Genes are chosen and described on the same samples, so
# the figures here describe this cohort. The [audit](audit.ipynb) tests them on other patients.

# %% tags=["hide-input"]
from functools import partial
from textwrap import fill

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.stability import edge_frequency
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.methods.clinical import clinical_cox, clinical_groups, cox_table
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.limma import limma
from oncorepro.methods.pc import PCStable
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import SignalToNoiseSelector
from oncorepro.papers.colon_signature import claims, markers, networks, protocol, report
from oncorepro.papers.colon_signature.study import begin
from oncorepro.plots.boxes import box_grid
from oncorepro.plots.embedding import embedding
from oncorepro.plots.enrichment import plot_enrichment, set_label
from oncorepro.plots.heatmap import clustered_heatmap
from oncorepro.plots.network import plot_network
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import forest, survival_grid
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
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
zero_fraction = 0.6667  # Drop genes that are zero in a larger share of samples (0 to 1)
snr_genes = 430  # Genes that the signal-to-noise screen keeps (at least 1)
alpha = 0.05  # Level of each test in PPFS and in the network (0.000001 to 0.5)
ppfs_folds = 5  # Training folds that vote on the blanket (1 to 20)
ppfs_repeats = 30  # Random splits in each permutation test (at least 20)
# The paper's genes, or any fixed list or file of genes, to follow beside the signature
panel = ["TOP2A", "UBE2C", "GRIN2D", "KRT80", "SPTBN2", "INHBA", "SALL4", "SERPINB5",
         "TMEM206", "TOMM34", "NOTUM", "WDR43", "TRIB3", "STMN4", "FAM135B"]  # fmt: skip
circled_panel: list[str] = []  # The seven genes that the paper circles in its network
survival_genes = ["TRIB3", "STMN4", "FAM135B"]  # Genes of the joint Cox model and the curves
clinical_subset = "in_toil"  # A true/false column that picks the tumours for stage and survival
trend_p = 0.1  # A gene with a smaller Cox p-value shows a trend with survival (0 to 1)
age_cut = 65.0  # Age that divides the two age groups (0 to 120)
bmi_cut = 25.0  # Body mass index that divides the two BMI groups (10 to 80)

# %% tags=["hide-input"]
run = Run("colon-signature", "reproduce", globals())
study = begin(run, zero_fraction, panel, survival_genes, clinical_subset)

# %% [markdown]
# ## Samples and genes
#
# Genes that are mostly zero go first. Counts are then divided by DESeq2's size factors, which
# allow for how deeply each sample was read, and put on the log2 scale. Below, `X` holds these
# values, with a row for each sample, and `y` is 1 for a tumour.

# %% tags=["hide-input"]
X = study.X
y = study.y
sizes = study.kinds.value_counts().rename("samples")
sizes["tumours for the clinical steps"] = len(study.tumors)
caption = f"The samples. Of {study.cohort.expression.shape[1]:,} genes, {X.shape[1]:,} remain."
run.table("samples", sizes, caption)
claims.on_samples(run, study)

# %% [markdown]
# ## Screen, then look for a blanket
#
# The signal-to-noise ratio is the gap between a gene's two class means, over the sum of its two
# standard deviations. The best genes by it go to PPFS
# ([Hassan et al. 2021](https://arxiv.org/abs/2110.10713)), which asks whether shuffling a gene
# makes a decision tree worse on held-out samples. *Grow* keeps the genes that pass this test alone.
# *Shrink* then drops each one that adds nothing to those still kept. Each training fold gives a
# set, and the set whose genes recur most wins.
#
# Shrink starts with the weakest gene. The paper's algorithm can also be read as starting with the
# strongest, so we run both.

# %%
screen = SignalToNoiseSelector(snr_genes).fit(X, y)
blanket = PPFS(alpha, ppfs_repeats, ppfs_folds, random_state=seed).fit(screen.transform(X), y)
reverse = clone(blanket).set_params(weakest_first=False).fit(screen.transform(X), y)
study.signature = blanket.genes_

# %% tags=["hide-input"]
by_fold = blanket.summary().assign(genes=list(map(", ".join, blanket.blankets_)))
caption = "In each fold, how many genes pass alone, tie for the least p and stay in the blanket."
run.table("blankets", by_fold, caption)
run.table("screen", screen.scores_[screen.genes_].rename("snr").rename_axis("gene"))
run.genes("signature", study.signature)
run.genes("signature_strongest_first", reverse.genes_)
run.genes("separate_alone", blanket.separators_)
run.genes("panel", study.panel)
run.metric("signature_size", len(study.signature))
run.finding(
    f"With this seed, the screen and PPFS keep {len(study.signature)} of {X.shape[1]:,} genes: "
    f"{words(study.signature[:40])}. The other order keeps {len(reverse.genes_)}, and the paper "
    f"38. Genes that part the classes alone, with no overlap: {words(blanket.separators_[:5])}."
)
if not by_fold.loc[blanket.fold_, "pass alone"]:
    run.say("No gene passed alone in the winning fold. Its signature is only the nearest miss.")

# %% [markdown]
# Beside a gene that parts the classes alone, a tree has no use for any other, and the blanket
# shrinks to very few. Its size therefore depends on which normals are used.
#
# From here on, each step runs on two lists: the *signature* found above, and a fixed *panel*. By
# default that is the 15 of the paper's 38 genes that its text names. On simulated data it is the
# planted genes.
#
# ## Each gene alone
#
# limma tests the difference between tumours and normals. The ROC curve reads each gene in the
# direction of its change, and the area under it is the [AUC](../../book/guide/glossary.md).
# Sensitivity and specificity are those of the gene's best cut.

# %%
change = limma(X, y).loc[study.genes, ["log2fc", "fdr"]]
alone = markers.marker_table(X[study.genes], y)

# %% tags=["hide-input"]
table = change.join(alone.drop(columns="direction")).rename_axis("gene")
table["snr rank"] = screen.scores_.rank(ascending=False, method="min").astype(int)
run.table("markers", table, "Each gene's change in tumours, and its worth as a test.", 60)
spans = {n: alone["auc"][own].agg(["min", "median", "max"]) for n, own in study.lists.items()}
run.metric("single_gene_auc", spans)
oriented = X[study.genes] * alone["direction"].map({"up": 1, "down": -1})
roc_curves({gene: (y, oriented[gene]) for gene in study.genes[:24]})
run.figure("roc", "The ROC curve of each gene, up to 24. The diagonal is chance.")

# %% [markdown]
# ## The genes together
#
# Clustering and PCA do not see the labels, though the genes were chosen with them. PLS-DA does
# see them, and turns its axes to part the groups. Neither picture is a test on new patients.

# %%
for name, genes in study.lists.items():
    _, ax = plt.subplots(figsize=(7.5, min(3.2 + 0.16 * len(genes), 9)))
    clustered_heatmap(X[genes], study.kinds, ax)
    run.figure(f"heatmap-{name}", f"The {name}, with samples in columns. Red is above the mean.")

# %% tags=["hide-input"]
apart = {}
_, panes = plt.subplots(len(study.lists), 2, figsize=(7.5, 3.4 * len(study.lists)), squeeze=False)
for row, (name, genes) in zip(panes, study.lists.items(), strict=True):
    apart[name] = markers.separation(X[genes], y, study.kinds)
    for ax, (view, scores) in zip(row, markers.views(X[genes], study.kinds).items(), strict=True):
        embedding(scores, study.kinds, ax).set_title(f"{view} of the {name}")
run.figure("components", "Samples on the first two components of PCA and of PLS-DA.")
caption = (
    "Whether a straight line parts all tumours from all normals in each view, and the balanced "
    "accuracy of the heat map's first two clusters."
)
run.table("separation", table_of(apart, "list"), caption)
claims.on_markers(run, study)

# %% [markdown]
# ## The Bayesian network
#
# PC-stable ([Colombo and Maathuis 2014](https://jmlr.org/papers/v15/colombo14a.html)) starts with
# every pair linked, the label included. It removes a link once some other variables explain it
# away, and draws an arrow only where the pattern of independence settles a direction. An arrow is
# a cause only if no cause is left out of the network, which a short gene list cannot promise.
#
# To see which edges are firm, we draw the patients again with replacement, many times, and count
# how often each edge comes back.

# %%
graphs = {}
for name, genes in study.lists.items():
    values = X[genes].assign(**{networks.LABEL: y})
    edges = PCStable(alpha).fit(values).edges_
    often = edge_frequency(values, study.cohort.patients, alpha, run.effort.bootstraps, seed)
    graphs[name] = networks.graph_of(edges, often, alone["direction"])
    plot_network(graphs[name])
    run.figure(f"network-{name}", f"The network of the {name}. A thicker edge recurs more often.")

# %% tags=["hide-input"]
lists = {name: nx.to_pandas_edgelist(graph) for name, graph in graphs.items()}
table = pd.concat(lists, names=["list", None]).droplevel(1).rename(columns={"weight": "frequency"})
table = table.reindex(columns=["source", "target", "directed", "frequency"])
table = table.sort_values("frequency", ascending=False, kind="stable")
run.table("edges", table, "Each edge, with the share of bootstrap samples that have it.", 40)
claims.on_network(run, study, graphs[study.judged], alpha)

# %% [markdown]
# STRING records which proteins are known to work together. If the network reflects that, its
# edges should be in STRING more often than other pairs of the same genes. The paper also circles
# seven closely linked genes, which `circled_panel` can supply. Beside them, we let modularity
# divide each network into groups, and test each group for Gene Ontology processes.

# %% tags=["hide-input"]
string = None
if reason := run.knowledge.why_not("string"):
    run.skip("STRING overlap", reason)
else:
    string = nx.from_pandas_edgelist(run.knowledge.string, "gene1", "gene2")
    overlap = {name: networks.string_overlap(graph, string) for name, graph in graphs.items()}
    run.metric("string", overlap)
    run.table("string", table_of(overlap, "list"), "Gene pairs in STRING, the network, and both.")

modules = networks.modules(graphs)
if circled_panel:
    found = spellings(read_gene_list(circled_panel), X.columns, run.knowledge.folder)
    modules["circled"] = list(found.values())
terms = {}
if reason := run.knowledge.why_not("go_bp") or ("" if modules else "No two genes are linked."):
    run.skip("enrichment of the network's groups", reason)
else:
    for name, genes in modules.items():
        terms[name] = over_representation(genes, run.knowledge.gene_sets("go_bp"), X.columns)
    table = pd.concat(terms, names=["group", "process"]).query("overlap > 1").reset_index(1)
    table = table.sort_values("p", kind="stable")[["process", "genes", "p", "fdr"]]
    table["process"] = table["process"].map(set_label)
    run.table("groups", pd.Series(modules, name="genes").map(", ".join), "The connected groups.")
    run.table("group-processes", table, "Processes that hold two genes of a group or more.", 8)
    if len(table):
        best = "circled" if modules.get("circled") else table.index[0]
        plot_enrichment(terms[best])
        caption = f"The best processes of the group of {words(modules[best])} (compare Fig. 5C)."
        run.figure("processes", caption)
if modules.get("circled"):
    claims.on_circled(run, modules["circled"], string, terms.get("circled", pd.DataFrame()))

# %% [markdown]
# ## The patients
#
# The rest concerns tumours, one for each patient. Where the sample table marks a subset, we use
# it: in TCGA-COAD, `in_toil` marks the tumours of the release that the paper used.
#
# First, do the genes differ by age, sex, race or body mass? A PLS-DA plot shows some separation
# even in noise, so we score it on held-out patients. Then a
# [Cox model](../../book/guide/glossary.md) asks which clinical variables predict death.

# %%
patients = study.tumors.samples
groups = clinical_groups(patients, age_cut, bmi_cut)
told = {}
for name, genes in study.lists.items():
    told[name] = markers.told_apart(X[genes], groups, run.effort.folds(), seed)

survival = protocol.deaths(study.tumors)
clinical = clinical_cox(groups, patients.loc[survival.index]) if len(survival) else pd.DataFrame()

# %% tags=["hide-input"]
described = groups.join(patients.filter(["stage"])).astype(object).fillna("unknown or rare")
sizes = described.melt(var_name="variable", value_name="group").value_counts(sort=False)
run.table("patients", sizes.rename("patients"), "The patients, by each clinical variable.", 30)
if len(groups.columns):
    table = pd.DataFrame(told).assign(chance=1 / groups.nunique()).rename_axis("variable")
    report.clinical_views(study.values, groups, told[study.judged])
    caption = (
        f"PLS-DA of the {study.judged} among tumours (the paper's Fig. S1). Each title gives the "
        "held-out balanced accuracy."
    )
    run.figure("plsda-patients", caption)
    run.table("demographics", table, "The held-out balanced accuracy of PLS-DA.")
else:
    run.skip("PLS-DA by clinical groups", "No age, sex, race or BMI gives two groups of 10.")
if len(clinical):
    caption = "Hazard ratios of death for each variable alone, then together. Stage is by the step."
    run.table("clinical-cox", clinical.rename_axis(["model", "variable"]), caption)
    model = clinical.index[-1][0]
    forest(clinical.loc[model].rename(partial(fill, width=26)))
    run.figure("clinical-forest", f"The clinical variables {model} (the paper's Table 1).")
claims.on_patients(run, study, groups, clinical)

# %% [markdown]
# ## Stage
#
# Each gene is correlated with stage, counted from 1 to 4. As in the paper, a gene rises with stage
# if its p-value is under 0.05. The [FDR](../../book/guide/glossary.md) beside it allows for the
# number of genes in the table, which is too mild where they were listed for having passed.

# %%
if is_staged := protocol.has_stages(study.tumors):
    stage = markers.stage_correlation(X[study.genes], patients).sort_values("p")
    rising = markers.rising(stage)

# %% tags=["hide-input"]
if is_staged:
    run.genes("rise_with_stage", rising)
    run.table("stage", stage.rename_axis("gene"), "Pearson's correlation with stage.", 60)
    box_grid(X.loc[patients.index, stage.index[:8]], patients["stage"])
    run.figure("stage-boxes", "The genes with the least p-values, by stage. A dot is a tumour.")
    claims.on_stage(run, study)
else:
    run.skip("stage", "Fewer than 20 tumours have a stage, or all have the same one.")

# %% [markdown]
# ## Survival
#
# Each gene gets its own Cox model, and those with a trend go into one model together. We fit that
# model for each list, and for the genes that the paper chose this way (`survival_genes`). A
# [hazard ratio](../../book/guide/glossary.md) above 1 means earlier death.

# %%
if len(survival):
    values = X.loc[survival.index, study.genes]
    single = cox_screen(values, survival).sort_values("p")
    trend = single.index[single["p"] < trend_p]
    models = {f"{name} trend": trend.intersection(genes) for name, genes in study.lists.items()}
    models["fixed genes"] = study.joint
    joint = {name: cox_table(values[own], survival) for name, own in models.items() if len(own)}

# %% tags=["hide-input"]
if len(survival):
    run.metric("survival", {"patients": len(survival), "deaths": survival["event"].sum()})
    run.genes("survival_trend", trend)
    table = single[["hr", "low", "high", "p", "fdr"]].rename_axis("gene")
    run.table("cox-genes", table, "The hazard ratio for a doubling of each gene alone.", 60)
    if joint:
        table = pd.concat(joint, names=["model", "gene"]).drop(columns="patients")
        run.table("cox-joint", table, "The same in joint Cox models.", 40)
        forest(table.set_axis([f"{gene} ({model})" for model, gene in table.index]))
        run.figure("forest", "A doubling of each gene, in its joint model (the paper's Fig. 7A).")
    if study.joint:
        run.metric("joint_cox", joint["fixed genes"][["hr", "p"]].T)
    claims.on_survival(run, study, survival, trend_p)
else:
    run.skip("survival", "The tumours have no follow-up, or fewer than 10 deaths.")

# %% [markdown]
# The paper splits patients into high and low at a cut-point, and does not say how it was set. We
# draw both usual readings: the median, and the cut that parts the curves most. The second has a
# p-value that is too small as it stands, and the audit corrects it.

# %%
if len(survival) and (curves := markers.curves(values[study.joint[:6] or trend[:3]], survival)):
    survival_grid(curves)
    run.figure("kaplan-meier", "Survival by high and low expression, with plain log-rank p-values.")

# %% [markdown]
# ## What to take away
#
# A Markov blanket is the smallest set that suffices, not a list of the genes that matter. Its size
# and members depend on how hard the classes are to tell apart, and so on which normals are used.
#
# In the table of claims, what the paper says of all its 38 genes is checked on the panel. For a
# survival test, "up" means a higher hazard.

# %% tags=["hide-input"]
truth = study.cohort.truth
if "linked" in truth and study.panel == truth["panel"] and alpha == 0.05:
    assert len(set(study.signature) - set(study.panel)) <= len(study.signature) / 2
    assert nx.is_path(networks.among_genes(graphs["panel"]), truth["linked"])
    assert set(truth["staged"]) <= set(rising)
    assert single.at[truth["prognostic"][1], "hr"] > 1 > single.at[truth["prognostic"][2], "hr"]
claims.close(run)
run.finish()
