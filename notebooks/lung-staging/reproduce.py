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
# # Reproduce: stage from genes and gene pairs
#
# Stage describes how far a tumour has spread. Can the expression of the tumour itself tell it?
# The paper {cite:p}`lung2025` looks beyond single genes (*nodes*) to pairs of genes (*edges*):
# how far does one tumour bend the relation that two genes have in normal tissue?
#
# This notebook follows the paper's steps in order. As we read its text, genes and features are
# chosen with all samples in view, so the scores here are no estimate for new patients. The
# [audit](audit.ipynb) gives that.

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from fast_select import ReliefF

from oncorepro.methods.edges import KINDS, EdgeFeatures, genes_of
from oncorepro.methods.enrichment import over_representation
from oncorepro.methods.hubs import HubGenes
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.protocol import (
    Combination,
    averages,
    elimination_curve,
    fitted,
    forest_predictions,
    stage_labels,
)
from oncorepro.papers.lung_staging.stage_genes import NORMAL, StageGenes
from oncorepro.plots.audit import ladder
from oncorepro.plots.enrichment import plot_enrichment, set_label
from oncorepro.plots.lines import lines
from oncorepro.plots.network import plot_network
from oncorepro.report.claims import FIGURE_MARGIN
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
zero_fraction = 0.5  # Drop genes that are zero in a larger share of samples (0 to 1)
fdr = 0.05  # False discovery rate for a differential gene (0 to 1)
log2_fold_change = 1.0  # Smallest change for a differential gene (at least 0)
n_genes = 143  # Most differential genes to keep (2 to 5000)
top_features = 20  # Features of each kind that elimination keeps (at least 1)
max_features = 20  # Largest combination that the search tries (at least 4)
cv_folds = 10  # Folds of each cross-validation, at most 3 at quick effort (2 to 30)
relieff_genes = 100  # Genes that the ReliefF comparison keeps (at least 1)
wgcna_genes = 5000  # Most variable genes that enter the WGCNA comparison (100 to 22000)

# %%
run = Run("lung-staging", "reproduce", globals())

# %% [markdown]
# ## Samples and genes
#
# We keep the normals and the tumours that have a stage, and the genes with no missing value.

# %%
cohort = run.count("as read", run.discovery[0])
labels = stage_labels(cohort)
cohort = run.count("normal, or with a stage", cohort.take(labels.index))
X, stages = cohort.expression.dropna(axis=1), labels[labels != NORMAL]

sizes = labels.value_counts().sort_index()
run.table("samples", sizes.rename_axis("class").rename("samples"), "Samples in each class.")
always = averages(pd.DataFrame({"y": stages, "predicted": stages.mode()[0]}))
run.glue(commonest=stages.mode()[0], **always.add_prefix("always_"))

# %% [markdown]
# The paper scores by F1 over the stages, and our copy does not name the average. The choice
# matters: always answering "stage {glue:text}`commonest`" earns a macro F1 of
# {glue:text}`always_macro`, a weighted F1 of {glue:text}`always_weighted` and a micro F1 of
# {glue:text}`always_micro`. We tune by macro F1 and report all three.
#
# ## Genes that differ from normal at every stage
#
# Genes that are mostly zero go first. Each stage is then tested against the normals, with edgeR
# for counts {cite:p}`mccarthy2012` and limma for other data, and the lists are intersected.

# %%
selector = StageGenes(cohort.scale, zero_fraction, fdr, log2_fold_change, n_genes, top_features)
selector = run.shared(fitted, selector, X, labels)
log_genes = selector.transform(X)

found = selector.passed_.sum()
shared = selector.ranking_["every stage"].sum()
counts = pd.concat([found, pd.Series({"every stage": shared})]).rename_axis("stage")
run.table("differential-counts", counts.rename("genes"), "Genes that differ from the normals.")
run.table("differential-genes", selector.ranking_.rename_axis("gene"))
run.glue(measured=X.shape[1], kept=len(selector.passed_), shared=shared, used=len(selector.genes_))

# %% [markdown]
# Of {glue:text}`measured` genes, {glue:text}`kept` pass the filter and {glue:text}`shared` differ
# at every stage. Our copy of the text gives no cut-offs, only the size of its list. We rank the
# genes by their largest p-value over the stages, and go on with the best {glue:text}`used`.
#
# ## Node and edge features
#
# A node feature is a gene's log expression. Each pair of genes gives three edge features, all for
# one tumour against the normals: the change in their Pearson correlation when that tumour joins
# the normals, the change in their covariance, and the tumour's distance from the normals'
# regression line.
#
# A random forest ranks the features of each kind, the weaker half goes, and so on. For the curve
# below, the elimination is redone in each fold.

# %%
folds = min(cv_folds, run.effort.folds(cv_folds))
search = Combination(cohort.patients, KINDS, max_features, folds, run.effort.repeats(1), seed)
splits = search.splits(stages)

edges = EdgeFeatures().fit(log_genes, labels)
curve = elimination_curve(edges, log_genes.loc[stages.index], stages, splits[:folds], seed)
run.table("elimination", curve)
no_genes = {"guessing": 1 / stages.nunique(), "commonest stage": always["macro"]}
lines(curve, "Features kept", "Macro F1", no_genes, log=True)
run.figure(
    "elimination",
    "Cross-validated F1 against the number of features of each kind. A curve shows a signal only "
    "where it stays well above the dashed line, which guessing each stage at its own frequency "
    "earns.",
)

# %% [markdown]
# Elimination on all tumours then gives the top features of each kind.

# %%
top = run.shared(fitted, TopFeatures(EdgeFeatures(), top_features, seed), log_genes, labels)
features = top.transform(log_genes.loc[stages.index])

ranked = top.importance_.reset_index()
ranked["rank"] = ranked.groupby("kind").cumcount() + 1
names = ranked["gene"].where(ranked["kind"] == "gene", ranked["gene"] + " / " + ranked["partner"])
side_by_side = ranked.assign(name=names).pivot(index="rank", columns="kind", values="name")
run.table("top-features-importance", ranked)
run.table("top-features", side_by_side[list(KINDS)], "The top features of each kind, best first.")

# %% [markdown]
# ## Combining the kinds
#
# The search starts with the best feature of each kind, and keeps adding the next feature of
# whichever kind raises F1 most.

# %%
search = run.shared(fitted, search, features, stages)
run.table("search", search.path_)
lines(search.path_[always.index], "Features combined", "F1")
run.figure(
    "search",
    "Cross-validated F1 at each step of the search, by the three averages. The step with the "
    "highest macro F1 is the chosen combination.",
)

# %%
best = search.path_.loc[len(search.features_)]
signature = genes_of(search.features_)
run.genes("signature", signature)
run.genes("differential", selector.genes_)
caption = "The chosen combination. A single gene is listed as its own partner."
run.table("combination", search.features_.to_frame(index=False), caption, 40)
run.glue(n_features=len(search.features_), n_signature=len(signature), best=best["macro"])

# %% [markdown]
# The best combination has {glue:text}`n_features` features, made of {glue:text}`n_signature`
# genes, and a macro F1 of {glue:text}`best`.
#
# ## The paper's comparisons
#
# The same forest and folds now score each kind alone, the genes that ReliefF ranks highest
# {cite:p}`kononenko1994`, and the hubs of the two WGCNA modules that follow stage most closely.
# The paper also quotes an F1 of 0.968 for the authors' earlier method, SFR-GSN. Our copy does
# not describe it, so we do not run it.

# %%
tumors = cohort.log2().loc[stages.index, selector.passed_.index]
relieff = ReliefF(n_features_to_select=1, n_neighbors=10, backend="cpu", n_jobs=1)
weights = relieff.fit(tumors.to_numpy(), pd.factorize(stages)[0]).feature_importances_
panels = {kind: features[kind] for kind in KINDS} | {
    "ReliefF": tumors[pd.Series(weights, tumors.columns).nlargest(relieff_genes).index],
    "WGCNA": tumors[HubGenes(max_genes=wgcna_genes).fit(tumors, stages).get_feature_names_out()],
    "combination": features[search.features_],
}
if panels["WGCNA"].empty:
    del panels["WGCNA"]
    run.skip("WGCNA comparison", "The tumours hold no co-expression module.")

scores = pd.DataFrame(
    {
        name: averages(forest_predictions(panel, stages, splits, seed))
        for name, panel in panels.items()
    }
).T.rename_axis("method")
run.metric("comparisons", scores.T)

# %%
table = scores.assign(features=[panel.shape[1] for panel in panels.values()])
run.table("comparisons", table, "Cross-validated F1 of each set of features.")
rows = pd.concat([scores, always.to_frame("commonest stage").T])
ladder(rows.melt(var_name="series", ignore_index=False), "F1").set_xlim(0, 1)
run.figure(
    "comparisons",
    "F1 of each set of features, by the three averages. Compare each dot with the dot of the same "
    "shape in the last row, which uses no genes.",
)

# %% [markdown]
# ## Pathways of the chosen genes
#
# Over-representation is tested against the genes that passed the filter. These genes were first
# chosen for differing from normal tissue, so an enriched pathway may speak of tumours in general,
# and not of stage.

# %%
pathways = None
if reason := run.knowledge.why_not("kegg"):
    run.skip("KEGG enrichment", reason)
else:
    kegg = over_representation(signature, run.knowledge.gene_sets("kegg"), tumors.columns)
    caption = (
        "KEGG pathways that hold a chosen gene. Overlap counts the chosen genes in a pathway, "
        "expected is the count by chance, and fold is their ratio."
    )
    run.table("kegg", kegg[kegg["overlap"] > 0], caption, 10)
    hits = kegg[kegg["p"] < 0.05].nsmallest(10, "p")
    graph = nx.Graph()
    for pathway, members in hits["genes"].astype(str).str.split(", ").items():
        graph.add_node(set_label(pathway, 30), kind="pathway")
        graph.add_nodes_from(members, kind="gene")
        graph.add_edges_from((set_label(pathway, 30), gene) for gene in members)
    pathways = {"genes": len(graph) - len(hits), "pathways": len(hits)}
    plot_network(graph)
    run.figure(
        "pathway-network",
        "Up to ten KEGG pathways with an uncorrected p below 0.05, each joined to its chosen "
        f"genes. Significant after correction: {(kegg['fdr'] < 0.05).sum()}.",
    )

# %%
ontologies = {"go_bp": "Process", "go_cc": "Component", "go_mf": "Function"}
if reason := run.knowledge.why_not(*ontologies):
    run.skip("GO enrichment", reason)
else:
    _, panes = plt.subplots(3, figsize=(7.5, 10))
    for ax, (name, title) in zip(panes, ontologies.items(), strict=True):
        terms = over_representation(signature, run.knowledge.gene_sets(name), tumors.columns)
        run.table(name, terms[terms["overlap"] > 0])
        plot_enrichment(terms, ax=ax).set_title(title)
    run.figure(
        "gene-ontology",
        "The ten best terms of each Gene Ontology branch, with the chosen genes out of each "
        "term's size. Grey bars are not significant after correction.",
    )

# %% [markdown]
# ## The claims
#
# Since the average is not known, each published F1 is held to whichever of our three comes
# closest: the reading most favourable to the paper. A ranking gets a verdict only if all three
# averages agree on it, and a peak only if the curve moves by more than the book's tolerance.

# %% tags=["hide-input"]
for claim, method in {
    "f1-combined": "combination",
    "f1-relieff": "ReliefF",
    "f1-wgcna": "WGCNA",
}.items():
    if method not in scores.index:
        run.untestable(claim, "The tumours hold no co-expression module.")
        continue
    average = (scores.loc[method] - run.published(claim)).abs().idxmin()
    note = f"By {average} F1, for which the commonest stage alone earns {always[average]:.3f}."
    run.claim(claim, scores.loc[method, average], note=note)

singles = scores.loc[list(KINDS)]
average = (singles.mean() - np.mean(run.published("f1-single-kinds"))).abs().idxmin()
span = [singles[average].min(), singles[average].max()]
run.claim("f1-single-kinds", span, note=f"By {average} F1.")
for claim, rivals in {"combination-wins": KINDS, "beats-comparisons": ["ReliefF", "WGCNA"]}.items():
    lead = scores.loc["combination"] - scores.reindex(rivals).max()
    leads = ", ".join(f"{value:.3f} by {name}" for name, value in lead.items())
    note = f"Its lead in F1 is {leads}. It was tuned on the folds that score it."
    if (lead > 0).nunique() == 1:
        run.claim(claim, (lead > 0).all(), note=note)
    else:
        run.untestable(claim, f"The answer depends on the average. {note}")

nodes = curve["gene"].dropna()
gain = nodes.max() - nodes.loc[:20].max()
note = f"Going past 20 genes adds {gain:.3f} to macro F1, which peaks at {nodes.max():.2f}."
run.claim("plateau", gain <= FIGURE_MARGIN, note=note)
path = search.path_["macro"]
note = f"Macro F1 stays between {path.min():.2f} and {path.max():.2f}."
if path.max() - path.min() > FIGURE_MARGIN:
    run.claim("peak", path.iloc[0] < path.max() > path.iloc[-1], note=note)
else:
    run.untestable("peak", f"The curve is too flat to tell a peak from noise. {note}")
run.claim("samples", sizes.reindex(run.published("samples"), fill_value=0))
run.claim("transcripts", X.shape[1])
run.claim("genes-kept", len(selector.passed_))
run.claim("genes-by-stage", found)
run.claim("genes-shared", shared)
note = f"Our search can only end between {path.index.min()} and {path.index.max()} features."
run.claim("features", len(search.features_), note=f"{note} Like counts need not be like features.")
run.claim("features-by-kind", best[list(KINDS)].astype(int))
run.claim("signature-genes", len(signature), note="A like count does not mean like genes.")
run.claim("rheb", [gene for gene in signature if gene == "RHEB"])
run.claim("pathways", pathways)

alone = top.transform(selector.transform(X.loc[stages.index[-1:]]))
note = "We check that a tumour has the same features alone as among the others."
run.claim("single-sample", np.allclose(alone, features.tail(1)), note=note)

# %%
run.finding(
    f"By our reading of the paper's protocol, the best combination of {len(search.features_)} "
    f"features has a macro F1 of {best['macro']:.2f} (weighted {best['weighted']:.2f}, micro "
    f"{best['micro']:.2f}). Always naming the commonest stage gives {always['macro']:.2f} "
    f"({always['weighted']:.2f}, {always['micro']:.2f})."
)

# The search's best step scores the same when it is run again from its features.
assert np.allclose(scores.loc["combination"], best[always.index])
if "edges" in cohort.truth and n_genes >= len(cohort.truth["genes"]):
    assert set(cohort.truth["genes"]) <= set(selector.genes_)
    chosen = {frozenset(pair) for _, *pair in top.importance_.index}
    planted = [{gene} for gene in cohort.truth["nodes"]] + cohort.truth["edges"]
    assert all(frozenset(each) in chosen for each in planted[:top_features])
run.finish()
