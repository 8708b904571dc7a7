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
# # Reproduce: the shortest and the longest survival
#
# Two patients with gastric cancer of the same stage can live a few months or many years. Can genes
# tell them apart? [Qiu et al. 2022](https://doi.org/10.1007/s42764-022-00077-y) look for one
# signature of the *poorest* prognosis and one of the *best*. Their idea is to compare only the two
# ends of survival, and to leave out the patients in between.
#
# This notebook follows their steps in order. As in the paper, the training cohort is scored by a
# model that has seen it, so those figures are no estimate for new patients. The
# [audit](audit.ipynb) gives that.

# %% tags=["hide-input"]
import pandas as pd

from oncorepro.papers.gastric_prognosis import claims, pages, scoring
from oncorepro.papers.gastric_prognosis.learners import try_learners
from oncorepro.papers.gastric_prognosis.protocol import lay_out
from oncorepro.papers.gastric_prognosis.screen_claims import enriched, widening
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox
from oncorepro.plots.survival import forest
from oncorepro.report.rows import table_of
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
poorest_months = [12.0, 24.0]  # Death before the first, against survival to the second
best_months = [48.0, 60.0]  # Survival past the second, against death by the first
# Folder name or accession, or none. Empty: TCGA-STAD if given, else the second discovery cohort
poorest_partner = ""
# Folder name or accession, or none. Empty: GSE15459 if given, else the second discovery cohort
best_partner = ""
candidate_p = 0.05  # Uncorrected p-value for a candidate gene (0 to 1)
fdr = 0.05  # False discovery rate for a significant gene (0 to 1)
cv_folds = 10  # Folds that tune the lasso and the classifiers, at most 3 at quick effort (2 to 30)
reference_genes = ["B2M", "EEF1A1", "RPS19"]  # If one is not measured, three others are chosen
poorest_cutoff = 2.0  # pCox calls the poorest prognosis above this relative hazard (at least 0)
best_cutoff = 1.0  # bCox calls the best prognosis below this relative hazard (at least 0)
# The paper's genes: entries such as poorest:SPARC and best:KLF5, or a file with those two sets
panel: list[str] = []
fold_change = 2.0  # Fold change for a strictly significant gene (at least 1)
cell_cohorts: list[str] = []  # Single cells with a `cell_type` column, to rank stable genes in

# %%
run = Run("gastric-prognosis", "reproduce", globals())
designs = lay_out(run, globals())

# %% [markdown]
# ## Who is at each end?
#
# For the poorest prognosis, the paper sets death within a year against survival to two years. For
# the best, it sets survival past five years against death within four. A patient who died a week
# after the cut-off is much like one who died a week before it, so the gap should sharpen the
# contrast. A patient last seen alive before the first cut-off has no known class, and is left out.
#
# A *design* holds one of the two searches. Its genes are chosen in the first cohort together with
# a *partner*. The partner's outcomes help to choose them, so it is never external for that
# signature.

# %%
pages.show_ends(run, designs)

# %% [markdown]
# ## One cut, or two ends?
#
# Each gene is compared between the two groups by limma, or by edgeR for counts. The paper's first
# claim is that two ends give more significant genes than a single cut does.
#
# Read the counts by [FDR](../../book/guide/glossary.md). The uncorrected count is near a twentieth
# of the genes even on noise, and then it rises or falls by luck. The third row of each cohort shows
# what happens if patients who were censored early are counted as short survivors.

# %%
pages.show_hits(run, designs)

# %% [markdown]
# A wider gap makes the groups more unlike, and costs patients. The paper finds that the first
# effect wins.

# %%
gaps = pd.concat({target: widening(d) for target, d in designs.items()}, names=["prognosis"])
run.table("widening", gaps.rename(columns=pages.HITS), "Significant genes as the ends move apart.")

# %% [markdown]
# ## What do the cohorts share?
#
# A true marker should turn up in every cohort. So for each we list the genes that are raised in
# the target group, at an uncorrected p-value. We also ask which Hallmark sets are raised, by
# [GSEA](https://doi.org/10.1073/pnas.0506580102) at its usual FDR of 0.25. GSEA shuffles the
# patients, not the genes, so that a set of correlated genes earns no credit for moving together.

# %%
hallmarks = {} if run.knowledge.why_not("hallmark") else run.knowledge.gene_sets("hallmark")
lists = {}
pathways = {}
for target, design in designs.items():
    tables = {n: design.gsea(n, hallmarks, run.effort.bootstraps) for n in design.comparable}
    pathways |= {(target, name): table for name, table in tables.items() if len(table)}
    lists[f"Genes, {target}"] = {name: design.raised(name) for name in tables}
    lists[f"Sets, {target}"] = {n: enriched(table) for n, table in tables.items() if len(table)}
pages.show_overlaps(run, lists)
pages.show_pathways(run, pathways)

# %% [markdown]
# ## Choosing the genes
#
# The paper finds few hits common to all cohorts, and settles for two. A *candidate* is raised in
# both the first cohort and its partner. Candidates overlap in what they say, and
# [lasso](../../book/guide/glossary.md) Cox regression thins them: it charges for every coefficient,
# and keeps the genes that pay their way under cross-validation.
#
# The paper's text does not list its genes, so these signatures are our own. Whoever has its lists
# can give them as `panel`, and every later step then uses those.

# %%
for design in designs.values():
    X = design.values[design.first]
    y = design.y[design.first]
    candidates = design.screen.fit_transform(X, y)
    design.chosen = design.lasso.fit(candidates, y).genes_
pages.show_signatures(run, designs)
found = {target: design for target, design in designs.items() if design.genes}

# %% [markdown]
# Could one gene do the work alone? Each splits each cohort at its median. The two survival curves
# are compared by the paper's Gehan-Breslow-Wilcoxon test, which weights early deaths most. A small
# p-value in the first cohort is no news, since the gene was chosen for it. So we take the gene
# that looks best in the training cohort, and follow it into the others.

# %%
for target, design in found.items():
    table = scoring.single_genes(design, design.genes).sort_values(design.train)
    caption = f"Gehan's p-value for each gene of the {target} prognosis, alone."
    run.table(f"{target}-single-genes", table.add_suffix(" p"), caption, 12)
    gene = table.index[0]
    levels = {name: design.values[name][gene].dropna() for name in table.loc[gene].dropna().index}
    pages.show_halves(run, design, levels, f"{target}-one-gene", gene)

# %% [markdown]
# ## One score from many genes
#
# A Cox model weights the genes of a signature and adds them up. It is fitted once, on the training
# cohort. Each cohort is then split at its own median score, and a cohort that lacks a gene is left
# out. Look first at the external cohorts: the curves of the training cohort are bound to part.

# %%
for target, design in found.items():
    model = design.fit(RelativeCox(design.genes))
    pages.show_split(run, design, model, f"{target}-split", f"the {target}-prognosis score")

# %% [markdown]
# ## Scoring one patient
#
# A median needs a whole cohort, and a clinic has one patient. So the paper divides each gene by
# three *reference* genes that are high and steady in every kind of stomach cell. On the log scale
# that is a subtraction, and it removes whatever lifts or lowers a whole sample.
#
# Where the paper's three are not measured, we rank the training cohort's highly expressed genes by
# their spread, and take three steady ones.

# %%
references = {target: design.references(design.genes) for target, design in found.items()}
pages.show_references(run, designs["poorest"], references)

# %% [markdown]
# The Cox models of these ratios are the paper's **pCox** and **bCox**. Each is also fitted with
# stage. The text does not say how stage is coded, so we try 1 to 4, and late (III or IV) against
# early. The models are saved, for `oncorepro predict`.

# %%
models = {}
for target, design in found.items():
    models[target] = design.models(design.genes)
    pages.save_models(run, design, models[target])
    hazards = models[target]["genes"].cox_.summary().rename_axis("gene")
    run.table(f"{target}-model", hazards)
    forest(hazards, "Hazard ratio for a doubling")
    run.figure(f"{target}-model", f"The genes of {design.name}. The intervals ignore selection.")

# %% [markdown]
# Does the median split survive the change of scale? The paper finds that it does on the arrays. In
# TCGA, the one cohort that was sequenced, its models point the wrong way, short of significance.
# So it refits the genes of pCox there, and we do so in the partner. A refitted model is scored on
# its own training data.

# %%
for target, design in found.items():
    model = models[target]["genes"]
    pages.show_split(run, design, model, f"{target}-normalised", design.name)
    if risks := scoring.refitted(design, model):
        pages.show_halves(run, design, risks, "refitted", "pCox, refitted on these patients")
    tests = table_of(scoring.split_tests(design, model), "genes", "cohort")
    run.table(f"{target}-splits", tests, f"Every median split of the {target}-prognosis genes.")

# %% [markdown]
# ## Fixed cut-offs, and stage
#
# A score is a hazard relative to the average training patient. pCox calls the poorest prognosis
# above its cut-off, and bCox the best below its own. Stage alone calls stages III and IV short
# survivors. Only the patients at the two ends are scored, and no model is adapted to a new cohort.
#
# Read each accuracy beside *majority*, which is what calling everyone the same would earn. Where
# early deaths are rare, that is hard to beat.
#
# > Substitute reference genes may sit at another level on another platform, and the cut-off may
# > then call a whole cohort one way. That says nothing about the paper's reference genes.

# %%
for target, design in designs.items():
    table = scoring.performance(design, models.get(target, {}))
    run.table(f"{target}-performance", table, f"Calls of the {target} prognosis.", 25)
    run.metric(f"{target}-performance", table.T)
pages.show_roc(run, found)

# %% [markdown]
# ## Would another learner do better?
#
# Naive Bayes, a random forest and SVMs with four kernels learn the two ends from the same genes.
# They see either expression, [cohort-adapted](../../book/guide/glossary.md) where the platforms
# differ, or only which gene of each pair is the higher. Pairs need no reference genes, but they
# throw away the size of each difference.
#
# *Tuning* is the best cross-validated AUC in the training cohort. It picks the learner that faces
# Cox, so that no other cohort has a say in the choice.

# %%
learners = {}
for target, design in found.items():
    table, learners[target] = try_learners(design, design.genes)
    run.table(f"{target}-learners", table, f"AUCs for the {target} prognosis.")

# %% [markdown]
# ## The claims
#
# Other folds of the lasso can give other genes. So a claim about a model is judged on the median
# of many deals of the folds, which can differ from the one run above. Each check is also run on
# shuffled outcomes, and one that noise often passes gives no verdict.
#
# A count over a whole genome cannot be checked on a subset of it. Nor can the paper's models, when
# the screen had only a subset to choose from or no partner: those rows show what our own signature
# gave. Whether stage helps, or another learner does better, can be asked of any signature.

# %% tags=["hide-input"]
claims.judge(run, designs, learners, hallmarks)

# %% [markdown]
# ## What to take away
#
# More hits are not the same as more true genes, and a split of the training cohort is bound to
# look good. The external cohorts, and the audit, carry the weight.

# %% tags=["hide-input"]
if not discovery and (poorest_months, poorest_partner, candidate_p) == ([12, 24], "", 0.05):
    truth = run.discovery[0].truth
    assert len(set(designs["poorest"].chosen) & set(truth["poorest"])) >= len(truth["poorest"]) / 2
    assert set(references["poorest"]) in (set(reference_genes), set(truth["reference"]))
run.finish()
