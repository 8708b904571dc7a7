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
# [The paper](https://doi.org/10.3390/genes16030261) looks beyond single genes (*nodes*) to pairs
# of genes (*edges*): how far does one tumour bend the relation that two genes have in normal
# tissue?
#
# This notebook follows the paper's steps in order. As we read its text, genes and features are
# chosen with all samples in view, so the scores here are no estimate for new patients. The
# [audit](audit.ipynb) gives that.

# %% tags=["hide-input"]
from sklearn.pipeline import make_pipeline

from oncorepro.methods.edges import KINDS, EdgeFeatures, genes_of
from oncorepro.papers.lung_staging import claims, pathways, report
from oncorepro.papers.lung_staging.combination import AVERAGES, Combination, averages
from oncorepro.papers.lung_staging.elimination import TopFeatures, elimination_curve
from oncorepro.papers.lung_staging.protocol import repeat, spread
from oncorepro.papers.lung_staging.rivals import add_rivals
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.study import begin
from oncorepro.plots.lines import lines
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
# The paper's candidate genes, or its features as gene:A and residual:A/B, or both; or a file
panel: list[str] = []
zero_fraction = 0.5  # Drop genes that are zero in a larger share of samples (0 to 1)
fdr = 0.05  # False discovery rate for a differential gene (0 to 1)
log2_fold_change = 1.0  # Smallest change for a differential gene (at least 0)
n_genes = 143  # Most differential genes to keep (2 to 5000)
top_features = 20  # Features of each kind that elimination keeps (at least 1)
max_features = 20  # Largest combination that the search tries (at least 4)
cv_folds = 10  # Folds of each cross-validation, at most 3 at quick effort (2 to 30)
relieff_genes = 100  # Genes that the ReliefF comparison keeps (at least 1)
wgcna_genes = 5000  # Most variable genes that enter the WGCNA comparison (100 to 22000)

# %% tags=["hide-input"]
run = Run("lung-staging", "reproduce", globals())
study = begin(run, panel)

# %% [markdown]
# ## What does no skill earn?
#
# We keep the normals and the tumours that have a stage. The paper scores by
# [F1](../../book/guide/glossary.md), which is worked out for each stage and then averaged, and our
# copy does not name the average. *Macro* counts each stage equally, *weighted* counts each by its
# size, and *micro* is the share of correct calls. When one stage is common the choice matters, as
# a model that never looks at a gene shows. We tune by macro F1 and report all three.

# %%
cohort = study.cohort
stages = study.stages
commonest = stages.mode()[0]
always = averages(stages, [commonest] * len(stages))

# %% tags=["hide-input"]
sizes = study.labels.value_counts().sort_index().rename_axis("class")
run.table("samples", sizes.rename("samples"), "Samples in each class.")
three = "{macro:.2f} (weighted {weighted:.2f}, micro {micro:.2f})"
run.say(f"Always answering stage {commonest} earns a macro F1 of {three.format(**always)}.")

# %% [markdown]
# ## Which genes differ from normal at every stage?
#
# Genes that are mostly zero go first. Each stage is then tested against the normals, with
# [edgeR](https://doi.org/10.1093/nar/gks042) for counts and limma for other data, and the lists
# are intersected. Our copy of the text gives the size of its list but no cut-offs, so we rank the
# genes by their largest p-value over the stages and keep as many as the paper did.
#
# Notice what this step asks for: genes that mark a tumour *whatever* its stage. Nothing in it
# favours a gene that tells one stage from another.

# %%
screen = StageGenes(cohort.scale, zero_fraction, fdr, log2_fold_change, n_genes, top_features)
genes = screen.set_params(given=study.panel_genes).fit_transform(study.X, study.labels)

# %% tags=["hide-input"]
passed = screen.passed_.assign(**screen.ranking_[["every stage"]]).sum().rename_axis("stage")
run.table("differential-counts", passed.rename("genes"), "Genes that differ from the normals.")
run.table("differential-genes", screen.ranking_)
run.genes("differential", screen.genes_)
source = "that `panel` supplies" if study.panel_genes else "that rank best"
run.say(
    f"Of {study.X.shape[1]:,} genes, {len(screen.passed_):,} pass the filter. We go on with the "
    f"{genes.shape[1]} {source}."
)
if "RHEB" in screen.ranking_.index and "RHEB" not in genes:
    run.finding(
        "Our candidates are not the paper's. RHEB, the one gene of its signature that our copy "
        f"names, stands at place {screen.ranking_.index.get_loc('RHEB') + 1:,} in our ranking."
    )

# %% [markdown]
# ## Node and edge features
#
# A node feature is a gene's log expression. Each pair of genes gives three edge features, all for
# one tumour against the normals:
#
# - **correlation**: the change in their Pearson correlation when that tumour joins the normals;
# - **covariance**: the same change in their covariance;
# - **residual**: the tumour's distance from the normals' regression line.
#
# The pairs far outnumber the patients, so most must go. A random forest ranks the features of a
# kind, the weaker half is dropped, and so on until a few are left.

# %%
top = TopFeatures(EdgeFeatures(), top_features, seed)
features = top.fit_transform(genes, study.labels)

# %% tags=["hide-input"]
ranked = top.importance_.reset_index()
ranked["rank"] = ranked.groupby("kind").cumcount() + 1
run.table("top-features-importance", ranked)
names = ranked["gene"].where(ranked["kind"] == "gene", ranked["gene"] + " / " + ranked["partner"])
side_by_side = ranked.assign(name=names).pivot(index="rank", columns="kind", values="name")
run.table("top-features", side_by_side[list(KINDS)], "The top features of each kind.", rows=10)

# %% [markdown]
# ## Combining the kinds
#
# The search starts with the best feature of each kind, and keeps adding the next feature of
# whichever kind raises the [cross-validated](../../book/guide/glossary.md) F1 most. The step with
# the highest F1 is the chosen combination. That F1 is the best of dozens of tries, on features
# that have seen every label, so it flatters the model.

# %%
folds = min(cv_folds, run.effort.folds(cv_folds))
search = Combination(cohort.patients, KINDS, max_features, folds, random_state=seed)
signature = genes_of(search.fit(features, stages).features_)

# %% tags=["hide-input"]
lines(search.path_[AVERAGES], "Features combined", "F1")
run.figure("search", "Cross-validated F1 at each step of one search, by the three averages.")
run.table("search", search.path_)
caption = "The chosen combination. A single gene is listed as its own partner."
run.table("combination", search.features_.to_frame(index=False), caption, 40)
run.genes("signature", signature)

# %% [markdown]
# ## How many features does a kind need?
#
# The paper keeps 20 of each kind, as more brought no clear gain. To draw that curve we redo the
# elimination in each fold, and score every round on the tumours left out. A curve can be flat
# because a few features hold all the signal, or because there is none; its height tells which.

# %%
curve = elimination_curve(top.edges_, genes, stages, search.folds_, seed)

# %% tags=["hide-input"]
no_genes = {"guessing, at best": 1 / stages.nunique(), "commonest stage": always["macro"]}
lines(curve, "Features kept", "Macro F1", no_genes, log=True)
run.figure(
    "elimination",
    "Held-out F1 against the number of features of each kind. A curve shows a signal only where "
    "it stays well above the line for guessing each stage at its own frequency. The candidate "
    "genes were still chosen on all samples.",
)
run.table("elimination", curve)

# %% [markdown]
# ## Does the combination beat the alternatives?
#
# The paper compares its combination with each kind alone, with the genes that
# [ReliefF](https://doi.org/10.1007/3-540-57868-4_57) ranks highest, and with the hubs of the
# [WGCNA](../../book/guide/glossary.md) modules that follow stage. All go to the same forest and
# folds.
#
# One dealing of the folds is one roll of the dice, so we repeat the search on many. And since the
# combination alone is tuned on the folds that score it, it would tend to win even if stage had
# nothing to do with expression. So the whole protocol also runs on
# [shuffled labels](../../book/guide/glossary.md), which shows how large a lead comes for free.

# %%
trials = repeat(run, make_pipeline(screen, top, search), study)
tumours = cohort.log2().loc[stages.index, screen.passed_.index]
rivals = add_rivals(trials, tumours, relieff_genes, wgcna_genes)

# %% tags=["hide-input"]
report.show_comparisons(run, trials, rivals)
typical = spread(trials.true)["combination"].median()
run.finding(
    f"By our reading of the paper's protocol, the best combination has a macro F1 of "
    f"{three.format(**typical)}, as the median of {len(trials.true)} splits. Always naming the "
    f"commonest stage gives {three.format(**always)}."
)

# %% [markdown]
# ## Pathways of the chosen genes
#
# Over-representation is tested against the genes that passed the filter. The chosen genes were
# first picked for differing from normal tissue, so an enriched pathway may speak of tumours in
# general, and not of stage. If `panel` gives the paper's own features, their genes are used.

# %%
chosen = genes_of(study.panel_features) or signature
enriched = pathways.show_kegg(run, chosen, tumours.columns)
pathways.show_ontology(run, chosen, tumours.columns)

# %% [markdown]
# ## The claims
#
# Since the average is not known, each published F1 is held to whichever of our three is kindest to
# the paper. A claim about the search is judged on the median of the splits, and a check that
# shuffled stages often pass gives no verdict. The paper calls its combination *significantly*
# better than the alternatives, and names no test. We take that to mean a lead larger than on 95%
# of the shuffles.

# %% tags=["hide-input"]
claims.judge_counts(run, study, screen)
claims.judge_scores(run, study, trials)
run.claim("pathways", enriched, supplied=bool(panel))

if "edges" in cohort.truth and n_genes >= len(cohort.truth["genes"]) and not panel:
    assert set(cohort.truth["genes"]) <= set(screen.genes_)
    found = {frozenset(pair) for _, *pair in top.importance_.index}
    planted = [{gene} for gene in cohort.truth["nodes"]] + cohort.truth["edges"]
    assert all(frozenset(each) in found for each in planted[:top_features])
run.finish()
