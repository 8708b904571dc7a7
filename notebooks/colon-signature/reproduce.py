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
# the two apart? The paper {cite:p}`wang2022colon` looks for a *Markov blanket*: a set of genes
# given which the rest say nothing more. It then asks how those genes relate to each other, to
# stage and to survival.
#
# This notebook follows its steps in order. Genes are chosen and described on the same samples, so
# the figures here describe this cohort. The [audit](audit.ipynb) tests them on other patients.

# %% tags=["hide-input"]
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import hypergeom, zscore
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score

from oncorepro.audit.metrics import auc
from oncorepro.audit.resampling import out_of_fold, patient_folds
from oncorepro.audit.stability import edge_frequency
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.methods.clinical import clinical_cox, clinical_groups, cox_table
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.kaplan_meier import best_cutpoint, split, survival_test
from oncorepro.methods.limma import limma
from oncorepro.methods.pc import PCStable
from oncorepro.methods.plsda import PLSDA, principal_components, separable
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import SignalToNoiseSelector
from oncorepro.papers.colon_signature import protocol as colon
from oncorepro.papers.colon_signature.markers import marker_table, stage_correlation
from oncorepro.plots.boxes import box_grid
from oncorepro.plots.embedding import embedding
from oncorepro.plots.enrichment import plot_enrichment
from oncorepro.plots.heatmap import clustered_heatmap
from oncorepro.plots.network import plot_network
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import forest, survival_grid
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
# A fixed list of genes, or a file of them, to carry through beside the signature
panel = ["TOP2A", "UBE2C", "GRIN2D", "KRT80", "SPTBN2", "INHBA", "SALL4", "SERPINB5",
         "TMEM206", "TOMM34", "NOTUM", "WDR43", "TRIB3", "STMN4", "FAM135B"]  # fmt: skip
survival_genes = ["TRIB3", "STMN4", "FAM135B"]  # Genes of the joint Cox model and the curves
clinical_subset = "in_toil"  # A true/false column that picks the tumours for stage and survival
trend_p = 0.1  # A gene with a smaller Cox p-value shows a trend with survival (0 to 1)
age_cut = 65.0  # Age that divides the two age groups (0 to 120)
bmi_cut = 25.0  # Body mass index that divides the two BMI groups (10 to 80)

# %%
run = Run("colon-signature", "reproduce", globals())

# %% [markdown]
# ## Samples and genes
#
# Genes that are mostly zero go first. Counts are then divided by DESeq2's size factors and put on
# the log2 scale.

# %%
cohort = run.count("as read", run.discovery[0])
y = cohort.labels
cohort = run.count("tumour or normal", cohort.take(y.index))
X = colon.preparation(cohort.scale, zero_fraction).fit_transform(colon.complete_values(cohort))

sources = colon.normal_sources(cohort)
kinds = cohort.samples["group"].astype(str)
if sources.nunique() > 1:
    kinds[sources.index] = "normal, " + sources
run.table("samples", kinds.value_counts().rename("samples"), "Samples in each group.")
run.glue(measured=cohort.expression.shape[1], kept=X.shape[1])

# %% [markdown]
# Of {glue:text}`measured` genes, {glue:text}`kept` remain.
#
# ## Screen, then look for a blanket
#
# The signal-to-noise ratio is the gap between a gene's two class means, over the sum of its two
# standard deviations. The best genes by it go to PPFS {cite:p}`hassan2021ppfs`, which asks whether
# shuffling a gene makes a decision tree worse on held-out samples. *Grow* keeps the genes that
# pass this test alone. *Shrink* then drops each one that adds nothing to those still kept. Each
# training fold gives a set, and the set whose genes recur most wins.

# %%
screen = SignalToNoiseSelector(snr_genes).fit(X, y)
blanket = PPFS(alpha, ppfs_repeats, ppfs_folds, random_state=seed).fit(screen.transform(X), y)
signature = blanket.genes_

by_fold = blanket.summary().assign(genes=[", ".join(genes) for genes in blanket.blankets_])
caption = (
    "For each fold: how many genes pass alone, tie for the least p and stay in the blanket, and "
    "whether that blanket is the one chosen."
)
run.table("blankets", by_fold, caption)
run.table("screen", screen.scores_[screen.genes_].rename("snr").rename_axis("gene"))
run.genes("signature", signature)
run.genes("separate_alone", blanket.separators_)
run.metric("signature_size", len(signature))
run.glue(signature=signature, separators=blanket.separators_)
if not by_fold.loc[blanket.fold_, "pass alone"]:
    run.say("No gene passed alone in the winning fold. Its signature is only the nearest miss.")

# %%
reverse = clone(blanket).set_params(weakest_first=False).fit(screen.transform(X), y).genes_
run.genes("signature_strongest_first", reverse)
run.glue(reverse=reverse)

# %% [markdown]
# The signature is {glue:text}`signature`. Where many genes tie, the test cannot order them, and
# the signal-to-noise ratio does. Shrink starts with the weakest gene; the paper's algorithm can
# also be read as starting with the strongest, which gives {glue:text}`reverse`.
#
# Screened genes that part the two classes alone, with no overlap: {glue:text}`separators`. Beside
# such a gene a tree has little use for any other, so the blanket shrinks to very few.
#
# From here on, each step runs on two lists: the *signature* found above, and a fixed *panel*. By
# default that is the 15 of the paper's 38 genes that its text names. On simulated data it is the
# planted genes.

# %%
wanted, joint_genes = read_gene_list(panel), survival_genes
if not spellings(wanted, X.columns, run.knowledge.folder) and "panel" in cohort.truth:
    wanted, joint_genes = cohort.truth["panel"], cohort.truth["prognostic"]
located = spellings(wanted, X.columns, run.knowledge.folder)
if absent := [gene for gene in wanted if gene not in located]:
    run.skip("some panel genes", f"Not measured, or dropped by the filter: {words(absent)}.")

lists = {"signature": signature, "panel": list(dict.fromkeys(located.values()))}
lists = {name: genes for name, genes in lists.items() if genes}
genes = list(dict.fromkeys(gene for own in lists.values() for gene in own))
member = pd.Series({g: " and ".join(n for n in lists if g in lists[n]) for g in genes}, name="list")
run.genes("panel", lists.get("panel", []))

# %% [markdown]
# ## Each gene alone
#
# limma tests the difference between tumours and normals. The ROC curve reads each gene in the
# direction of its change, and sensitivity and specificity are those of its best cut.

# %%
change = limma(X, y)
markers = pd.concat(
    [member, change.loc[genes, ["log2fc", "fdr"]], marker_table(X[genes], y)], axis=1
)
markers["snr rank"] = screen.scores_.rank(ascending=False, method="min").astype(int)
caption = (
    "The log2 fold change in tumours with its FDR, each gene as a test, and its rank by "
    "signal-to-noise ratio (snr)."
)
run.table("markers", markers.rename_axis("gene"), caption, 60)

oriented = X[genes] * np.where(markers["direction"] == "up", 1, -1)
_, panes = plt.subplots(1, len(lists), figsize=(4.4 * len(lists), 4.6), squeeze=False)
for ax, (name, own) in zip(panes[0], lists.items(), strict=True):
    roc_curves({gene: (y, oriented[gene]) for gene in own[:40]}, ax).set_title(name)
run.figure("roc", "The ROC curve of each gene, up to 40 a list. The diagonal is chance.")

# %% [markdown]
# ## The genes together
#
# Clustering and PCA do not see the labels, though the genes were chosen with them. PLS-DA does
# see them, and turns its axes to part the groups.

# %%
for name, own in lists.items():
    _, ax = plt.subplots(figsize=(8, min(3.2 + 0.14 * len(own), 9)))
    clustered_heatmap(X[own], kinds, ax)
    run.figure(
        f"heatmap-{name}",
        f"The {name}: genes in rows and samples in columns, both clustered. Red is above a "
        "gene's mean, and the bar on top gives each sample's group.",
    )

# %%
apart = {}
_, panes = plt.subplots(len(lists), 2, figsize=(8.5, 3.5 * len(lists)), squeeze=False)
for row, (name, own) in zip(panes, lists.items(), strict=True):
    views = {"PCA": principal_components(X[own])}
    views["PLS-DA"] = PLSDA().fit(X[own], kinds).transform(X[own])
    for ax, (view, scores) in zip(row, views.items(), strict=True):
        embedding(scores, kinds, ax).set_title(f"{view} of the {name}")
    halves = fcluster(linkage(np.nan_to_num(zscore(X[own])), "complete"), 2, "maxclust")
    match = 0.5 + abs(auc(y, halves) - 0.5)
    apart[name] = {view: separable(scores, y) for view, scores in views.items()} | {"tree": match}
run.figure("components", "Samples on the first two components of PCA and of PLS-DA.")
run.table(
    "separation",
    pd.DataFrame(apart).T,
    "Whether a straight line parts all tumours from all normals in each view, and the balanced "
    "accuracy of the first split of the heat map's tree.",
)

# %% [markdown]
# ## The Bayesian network
#
# PC-stable {cite:p}`colombo2014` starts with every pair linked, the label included. It removes a
# link once some other variables explain it away, and draws an arrow only where the pattern of
# independence settles a direction. An arrow is a cause only if no cause is left out of the
# network, which a short gene list cannot promise.

# %%
LABEL = "tumour status"
networks, graphs = {}, {}
for name, own in lists.items():
    table = X[own].assign(**{LABEL: y})
    edges = PCStable(alpha).fit(table).edges_
    often = edge_frequency(table, cohort.patients, alpha, run.effort.bootstraps, seed)
    edges["weight"] = [often.at[a, b] for a, b in zip(edges.source, edges.target, strict=True)]
    graph = nx.from_pandas_edgelist(edges, edge_attr=True, create_using=nx.DiGraph)
    graph.add_nodes_from((gene, {"kind": markers.at[gene, "direction"]}) for gene in own)
    graph.add_node(LABEL, kind="label")
    networks[name], graphs[name] = edges.rename(columns={"weight": "frequency"}), graph
    plot_network(graph)
    run.figure(
        f"network-{name}",
        f"The network of the {name}, with genes marked as up or down in tumours. A thicker edge "
        "recurs in more bootstrap samples of the patients.",
    )

# %% [markdown]
# STRING records which proteins are known to work together. If the network reflects that, its
# edges should be in STRING more often than other pairs of the same genes.

# %%
overlap = {}
if reason := run.knowledge.why_not("string"):
    run.skip("STRING overlap", reason)
else:
    string = nx.from_pandas_edgelist(run.knowledge.string, "gene1", "gene2")
    for name, edges in networks.items():
        edges["in STRING"] = list(map(string.has_edge, edges.source, edges.target))
        pairs = [string.has_edge(*pair) for pair in combinations(lists[name], 2)]
        drawn, both = len(graphs[name].subgraph(lists[name]).edges), int(edges["in STRING"].sum())
        overlap[name] = {"pairs": len(pairs), "in STRING": sum(pairs), "edges": drawn, "both": both}
        overlap[name]["p"] = hypergeom.sf(both - 1, len(pairs), sum(pairs), drawn) if both else 1.0
    run.metric("string", overlap)
    counted = pd.DataFrame.from_dict(overlap, orient="index")
    run.table("string", counted, "Gene pairs in STRING, in the network, and in both.")

all_edges = pd.concat(networks, names=["list", None]).droplevel(1)
all_edges = all_edges.sort_values("frequency", ascending=False, kind="stable")
run.table("edges", all_edges, "Each edge, with the share of bootstrap samples that have it.", 40)

# %% [markdown]
# The paper circles one closely linked group of genes. We let modularity divide each network into
# connected groups, and test each group of two genes or more for Gene Ontology processes.

# %%
modules = {}
for name, own in lists.items():
    parts = nx.community.greedy_modularity_communities(nx.Graph(graphs[name]).subgraph(own).copy())
    for k, part in enumerate(sorted(sorted(part) for part in parts if len(part) > 1)):
        modules[f"{name} {k + 1}"] = part

terms = pd.DataFrame()
if reason := run.knowledge.why_not("go_bp") or ("" if modules else "No two genes are linked."):
    run.skip("enrichment of the network's groups", reason)
else:
    processes = run.knowledge.gene_sets("go_bp")
    tests = {name: over_representation(own, processes, X.columns) for name, own in modules.items()}
    terms = pd.concat(tests, names=["group"]).query("overlap > 1").sort_values("p", kind="stable")
    shown = terms[["size", "genes", "p", "fdr"]]
    run.table("groups", pd.Series(modules, name="genes").map(", ".join), "The connected groups.")
    run.table("group-processes", shown, "Processes that hold two genes of a group or more.", 8)

# %%
if len(terms):
    best_group = terms.index[0][0]
    plot_enrichment(tests[best_group]).set_title(", ".join(modules[best_group][:8]))
    run.figure(
        "group-processes",
        "The best processes of the most enriched group. Grey bars are not significant after "
        "correction within the group.",
    )

# %% [markdown]
# ## The patients
#
# The rest concerns tumours, one for each patient. Where the sample table marks a subset, we use
# it: in TCGA-COAD, `in_toil` marks the tumours of the release that the paper used.

# %%
tumors = run.count(
    "tumours for the clinical steps", colon.clinical_tumors(cohort, clinical_subset)[0]
)
groups = clinical_groups(tumors.samples, age_cut, bmi_cut)
described = groups.join(tumors.samples.filter(["stage"])).astype(object).fillna("unknown or rare")
sizes = described.melt(var_name="variable", value_name="group").value_counts(sort=False)
run.table("patients", sizes.rename("patients"), "The patients, by each clinical variable.", 30)

clinical = pd.DataFrame()
if followed := colon.has_deaths(tumors):
    outcome = run.count("with follow-up", tumors.with_survival()).samples
    clinical = clinical_cox(groups, outcome)
    run.metric("survival", {"patients": len(outcome), "deaths": outcome["os_event"].sum()})
else:
    run.skip("survival", "The tumours have no follow-up, or fewer than 10 deaths.")

# %%
if len(clinical):
    run.table(
        "clinical-cox",
        clinical,
        "Hazard ratios of death (hr), with 95% intervals, for each variable alone and for all "
        "together. That of stage is for one step up. A small ph_p speaks against proportional "
        "hazards.",
    )
    forest(clinical.loc[clinical.index[-1][0]])
    run.figure("clinical-forest", "The clinical variables in one Cox model. Above 1 is worse.")

# %% [markdown]
# Do the genes differ by age, sex, race or body mass? PLS-DA finds some separation even in noise,
# so each title gives the balanced accuracy on held-out patients beside chance.

# %%
told = {}
for name, own in lists.items() if len(groups.columns) else []:
    figure = plt.figure(figsize=(8.5, 3 * ((len(groups.columns) + 1) // 2)))
    for k, (variable, column) in enumerate(groups.items()):
        known = column.dropna()
        values = X.loc[known.index, own]
        folds = patient_folds(known, None, run.effort.folds(), seed)
        calls = out_of_fold(PLSDA(), values, known, folds).table["predicted"]
        told[name, variable] = score = balanced_accuracy_score(known, calls)
        ax = figure.add_subplot((len(groups.columns) + 1) // 2, 2, k + 1)
        embedding(PLSDA().fit(values, known).transform(values), known, ax)
        ax.set_title(f"{variable}: {score:.2f} (chance {1 / known.nunique():.2f})")
    run.figure(f"plsda-{name}", f"PLS-DA of the {name} among tumours, by each clinical variable.")
if not told:
    run.skip("PLS-DA by clinical groups", "No age, sex, race or BMI gives two groups of 10.")

# %% [markdown]
# ## Stage
#
# Each gene is correlated with stage, counted from 1 to 4. As in the paper, the p-values are not
# corrected here.

# %%
if staged := colon.has_stages(tumors):
    stage = stage_correlation(X[genes], tumors.samples).drop(columns="fdr").sort_values("p")
    rising = list(stage.index[(stage["r"] > 0) & (stage["p"] < 0.05)])
    run.genes("rise_with_stage", rising)
    run.table("stage", stage.join(member).rename_axis("gene"), "Pearson's r with stage.", 60)
    shown = X.loc[tumors.samples.index, (rising or list(stage.index[:4]))[:16]]
    titles = {g: f"{g}, r = {stage.at[g, 'r']:.2f}" for g in shown}
    box_grid(shown.rename(columns=titles), tumors.samples["stage"])
    which = "rise with stage at p < 0.05" if rising else "come nearest to a link with stage"
    run.figure("stage", f"Expression by stage of the genes that {which}. Each dot is a tumour.")
else:
    run.skip("stage", "Fewer than 20 tumours have a stage, or all have the same one.")

# %% [markdown]
# ## Survival
#
# Each gene gets its own Cox model, and those with a trend go into one model together. We fit that
# model for each list, and for the genes that the paper chose this way (`survival_genes`).

# %%
joint, chosen = {}, spellings(joint_genes, X.columns, run.knowledge.folder)
if followed:
    values = X.loc[outcome.index]
    alone = cox_screen(values[genes], outcome)[["hr", "low", "high", "p"]].sort_values("p")
    trend = list(alone.index[alone["p"] < trend_p])
    run.genes("survival_trend", trend)
    caption = "Hazard ratio (hr) for a doubling of each gene alone, with its 95% interval."
    run.table("cox-genes", alone.join(member).rename_axis("gene"), caption, 60)
    models = {f"{name} trend": [g for g in trend if g in own] for name, own in lists.items()}
    models["fixed genes"] = list(chosen.values())
    joint = {name: cox_table(values[own], outcome) for name, own in models.items() if own}

# %%
if joint:
    together = pd.concat(joint, names=["model", "gene"])
    caption = "The same in joint Cox models. A small ph_p speaks against proportional hazards."
    run.table("cox-joint", together, caption, 40)
    forest(together.set_axis([f"{gene} ({model})" for model, gene in together.index]))
    run.figure("forest", "Hazard ratios for a doubling of each gene, within its joint model.")

# %% [markdown]
# The paper splits patients into high and low at a cut-point, and does not say how it was set. We
# draw both usual readings: the median, and the cut that parts the curves most. The second has a
# p-value that is too small as it stands, and the audit corrects it.

# %%
curves, cuts = {}, {}
for gene in list(dict.fromkeys([*chosen.values(), *trend]))[:6] if followed else []:
    if values[gene].value_counts(normalize=True).iloc[0] > 0.8:
        run.skip(f"curves of {gene}", "Too many tumours have the same value to split them.")
        continue
    cut, halves = best_cutpoint(values[gene], outcome, seed=seed), split(values[gene])
    cuts[gene] = cut, survival_test(outcome, halves)
    curves[f"{gene}, median"] = outcome, halves, cuts[gene][1]
    curves[f"{gene}, best cut"] = outcome, split(values[gene], cut.cut), cut.naive_p
if curves:
    survival_grid(curves, columns=2)
    run.figure(
        "kaplan-meier",
        "Survival by high and low expression, with plain log-rank p-values, for the fixed genes "
        "and then those with a trend, up to six. The numbers at risk stand above each time axis.",
    )

# %% [markdown]
# ## The claims
#
# What the paper says of all its 38 genes is checked on the panel, which by default is a part of
# them. A part can fail to separate or to connect where the whole succeeds. For a survival test,
# "up" means a higher hazard.

# %% tags=["hide-input"]
judged = list(lists)[-1]
own, spelled = lists[judged], {name: gene for gene, name in located.items()}
part = f"Checked on the {len(own)} genes of the {judged}, in place of the paper's 38."
subset = f"We start from {len(tumors)} tumours, and the paper from 289."
gtex = int((sources == "GTEx").sum())
normals = "" if gtex else " The paper's data include 307 GTEx normals, which we lack here."


def test(p, rises):
    return {"p": p, "direction": "up" if rises else "down"}


def as_printed(names):
    return [spelled[name] for name in names if name in spelled]


if cohort.accession in ("TOIL-COLON", "TCGA-COAD"):
    note = "We count the tumours of the clinical steps."
    run.claim("tumours", {"tumours": len(tumors), "normals": int((y == 0).sum()) - gtex}, note=note)
    run.claim("gtex-normals", gtex or None, note="" if gtex else "This cohort has no GTEx samples.")
if cohort.expression.shape[1] >= run.published("genes-kept"):
    run.claim("genes-kept", X.shape[1], note=f"Zeros depend on how reads are counted.{normals}")
run.claim("screened", len(screen.genes_))
note = f"The other order of shrinking keeps {len(reverse)}."
note += f" Here one gene is enough: {words(blanket.separators_[:1])}." * bool(blanket.separators_)
run.claim("signature-size", len(signature), note=note + normals)
if len(signature) >= 10:
    run.claim("share-up", (markers.loc[signature, "direction"] == "up").mean())
else:
    run.untestable("share-up", "The signature found here is too short to give such a share.")

run.claim("differential", (markers.loc[own, "fdr"] < 0.05).all(), departure=part)
for measure in ("auc", "sensitivity", "specificity"):
    each, floor = markers.loc[own, measure], run.published(f"{measure}-range")[0]
    note = f"{(each >= floor).sum()} of them reach {floor:.3f}; the median is {each.median():.3f}, "
    note += f"and the lowest is {each.idxmin()}.{normals}"
    run.claim(f"{measure}-range", [each.min(), each.max()], departure=part, note=note)
note = f"The first split has a balanced accuracy of {apart[judged]['tree']:.2f}; we ask for 0.9."
run.claim("clusters", apart[judged]["tree"] >= 0.9, departure=part, note=note)
for claim, view in {"pca": "PCA", "plsda": "PLS-DA"}.items():
    note = f"For the signature found here: {words(apart['signature'][view])}."
    run.claim(claim, apart[judged][view], departure=part, note=note)

# %% tags=["hide-input"]
pieces = nx.number_weakly_connected_components(graphs[judged])
note = f"Connected parts, with the label as a node: {pieces}."
run.claim("network-connected", pieces == 1, departure=part, note=note)
links, way = graphs[judged].subgraph(own).edges, markers["direction"]
if links and way[own].nunique() > 1:
    linked, any_pair = (
        np.mean([way[a] == way[b] for a, b in e]) for e in (links, combinations(own, 2))
    )
    note = f"The two genes move the same way in {linked:.0%} of edges and {any_pair:.0%} of pairs."
    run.claim("network-directions", linked > any_pair, departure=part, note=note)
note = ""
if len(terms):
    best = terms.iloc[0]
    note = f"Our best process is {best.name[1]}, for {best['genes']} (FDR {best['fdr']:.2g})."
run.claim("cell-cycle", None, note=note)
if told:
    most = max(score for (name, _), score in told.items() if name == judged)
    note = f"The best held-out balanced accuracy is {most:.2f}; we count 0.7 as parting them."
    run.claim("demographics", most < 0.7, departure=part, note=note)

# %% tags=["hide-input"]
if set(run.published("signature-genes")) <= set(wanted) and len(located) > len(wanted) / 2:
    note = f"The signature found here has size {len(signature)}.{normals}"
    run.claim("signature-genes", as_printed(signature), note=note)
    run.claim("named-pass-screen", as_printed(screen.genes_), note=normals.strip())
    stated = dict.fromkeys(run.published("stage-genes"), "up") | {"FAM135B": "down"}
    run.claim("directions", all(way[located[g]] == d for g, d in stated.items() if g in located))
    if staged:
        found = [gene for gene in as_printed(rising) if gene in run.published("stage-genes")]
        run.claim("stage-genes", found, note=subset)
    if followed:
        named = [gene for gene in as_printed(trend) if gene in run.published("trend-genes")]
        note = words({g: alone["p"].get(located.get(g)) for g in run.published("trend-genes")})
        run.claim("trend-genes", named, note=f"p-values: {note}. {subset}")
for gene in ("TOP2A", "UBE2C", "TRIB3", "KRT80"):
    if staged and gene in genes:
        r, p = stage.loc[gene]
        run.claim(f"stage-{gene.lower()}", test(p, r > 0), note=f"r = {r:.2f}. {subset}")


# %% tags=["hide-input"]
def survival_claim(name, p, rises, note):
    seen = test(p, rises)
    if seen["direction"] == run.published(name)["direction"]:
        note = f"The direction is the paper's. {note}"
    run.claim(name, seen, note=note)


ratios = []
for model in ("alone", "together"):
    if (model, "stage") in clinical.index:
        row = clinical.loc[model, "stage"]
        note = f"Hazard ratio {row.hr:.2f} a stage, in {row.patients:.0f} patients."
        run.claim(f"stage-{model}", test(row.p, row.hr > 1), note=note)
if followed:
    least = alone.loc[own, "p"].min()
    run.claim("no-gene-alone", least > 0.05, departure=part, note=f"The least p is {least:.2g}.")
if followed and set(chosen) == set(run.published("trend-genes")):
    run.metric("joint_cox", joint["fixed genes"][["hr", "p"]].T)
    for gene in ("STMN4", "FAM135B"):
        row = joint["fixed genes"].loc[chosen[gene]]
        note = f"Hazard ratio {row.hr:.2f} ({row.low:.2f} to {row.high:.2f}). {subset}"
        survival_claim(f"cox-{gene.lower()}", row.p, row.hr > 1, note)
        ratios.append(f"{row.hr:.2f} for {gene} (p = {row.p:.2g})")
for gene in run.published("trend-genes"):
    if gene in cuts:
        cut, at_median = cuts[gene]
        note = f"The p-value is that of the best cut. Allowing for its search, p = {cut.p:.2g}; "
        note += f"at the median, p = {at_median:.2g}. Our copy of the text gives no p-value for "
        note += "the curves, so asking for p < 0.05 is our reading."
        survival_claim(f"km-{gene.lower()}", cut.naive_p, cut.high_is_worse, note)

reached = {claim["id"] for claim in run.results["claims"]} | {"sources"}
for claim in run.chapter.paper["claims"]:
    if claim["id"] not in reached:
        lacking = "This run lacks the samples, genes or clinical columns that it needs."
        run.untestable(claim["id"], claim.get("untestable", lacking))

# %% [markdown]
# ## What to take away
#
# A Markov blanket is the smallest set that suffices, not a list of the genes that matter. Its size
# and members depend on how hard the classes are to tell apart, and so on which normals are used.

# %% tags=["hide-input"]
spans = {n: markers.loc[own, "auc"].agg(["min", "median", "max"]) for n, own in lists.items()}
run.metric("single_gene_auc", spans)
run.finding(
    f"Screening and PPFS keep {len(signature)} of {X.shape[1]:,} genes: {words(signature[:40])}. "
    f"The paper keeps 38{'' if gtex else ', with GTEx normals that this cohort lacks'}. Alone, the "
    f"{len(own)} genes of the {judged} have AUCs from {spans[judged]['min']:.3f} to "
    f"{spans[judged]['max']:.3f}, with a median of {spans[judged]['median']:.3f}."
)
if ratios:
    run.finding(
        f"Here the three-gene Cox model gives hazard ratios of {words(ratios)}. The paper finds "
        "the first above 1 and the second below, both at p < 0.05."
    )

# %%
assert set(signature) <= set(screen.genes_)
assert (marker_table(X[blanket.separators_], y)["auc"] > 1 - 1e-9).all()
if cohort.truth.get("linked") and wanted == cohort.truth["panel"] and alpha == 0.05:
    chain = cohort.truth["linked"]
    assert len(set(signature) - set(wanted)) <= len(signature) / 2
    assert set(map(frozenset, zip(chain, chain[1:], strict=False))) <= set(map(frozenset, links))
    assert set(cohort.truth["staged"]) <= set(rising)
    assert alone.at[joint_genes[1], "hr"] > 1 > alone.at[joint_genes[2], "hr"]
run.finish()
