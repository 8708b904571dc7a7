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
# Can a few genes tell a stomach tumour from the tissue beside it?
# [The paper](https://doi.org/10.3389/fphys.2022.905523) merges five cohorts, and keeps the genes
# that are both hubs of a co-expression module and leaders of a Fisher ranking. It then trains
# seven classifiers on them.
#
# This notebook follows those steps in the paper's order, so batches are corrected and genes are
# chosen before any sample is held out. The [audit](audit.ipynb) measures what that order is worth.

# %% tags=["hide-input"]
from sklearn.base import clone

from oncorepro.methods.hubs import HubGenes
from oncorepro.papers.gastric_diagnosis import claims, elsewhere, protocol, show
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import (
    HubPanel,
    final_panel,
    fisher_folds,
    fit_network,
    hub_sets,
)
from oncorepro.papers.gastric_diagnosis.study import (
    candidates,
    is_papers,
    place,
    read_panel,
    studies,
)
from oncorepro.parallel import pmap
from oncorepro.plots.wgcna import plot_gene_tree, plot_sample_tree, plot_soft_threshold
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
tuning_folds = 10  # Folds that tune the models; at quick effort, up to 5 (at least 2)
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
# Each laboratory and platform shifts and stretches every gene, often by more than the disease
# does. ComBat ([Johnson et al. 2007](https://doi.org/10.1093/biostatistics/kxj037)) estimates both
# for each batch, and removes them. It borrows strength across genes, so that a small batch is not
# corrected by its own noise. It is not told which samples are tumours.
#
# Genes are chosen in the discovery cohorts and models are fitted in the training cohorts. In the
# paper these are the same five series.

# %%
choosing, fitting = studies(run)
show.correction(run, choosing, fitting)

# %% [markdown]
# ## Find co-expression modules
#
# Genes that do one job tend to rise and fall together. WGCNA
# ([Langfelder and Horvath 2008](https://doi.org/10.1186/1471-2105-9-559)) finds such groups, called
# modules, without looking at the labels. It runs on the first discovery cohort. One call does all
# of its steps, and we then look at each in turn.

# %%
wgcna = HubGenes(
    max_genes=network_genes,
    height=cut_height,
    power=power,
    r2=scale_free_fit,
    min_size=min_module,
    merge=merge_height,
    top=hub_share,
    threshold=edge_threshold,
)
first = choosing.sources[0]
network = run.shared(fit_network, wgcna, first)

# %% [markdown]
# One odd sample can make thousands of genes correlate. So WGCNA starts by clustering the samples,
# and drops those that lie far from all others.

# %% tags=["hide-input"]
plot_sample_tree(network.samples_, first.samples["group"])
run.figure("sample-tree", f"The samples of {first.name}, and the cut for outliers.", on=[first])

# %% [markdown]
# The link between two genes is their absolute correlation, raised to a power. A higher power
# silences the weak links. We want the lowest at which a few genes hold most of the links, as in a
# scale-free network. If no power reaches the fit, the customary one is used: 6, or up to 9 for a
# small cohort.

# %% tags=["hide-input"]
plot_soft_threshold(network.soft_threshold_, network.modules_.power, scale_free_fit)
run.figure("soft-threshold", "The scale-free fit and the connectivity at each power.", on=[first])

# %% [markdown]
# Genes that share neighbours have a high *topological overlap*. Clustering by overlap gives a tree,
# and the dynamic hybrid cut turns its branches into modules. A module's *eigengene* is its first
# principal component: one value for each sample that sums the module up. Modules whose eigengenes
# run alike are merged. Only then do the labels come in, to ask which modules follow the tumour.

# %% tags=["hide-input"]
plot_gene_tree(network.modules_)
run.figure("gene-tree", "The tree of genes, with modules before and after merging.", on=[first])
show.modules(run, network, choosing)

# %% [markdown]
# ## Take the hubs
#
# We keep the module that rises most in tumours, and the one that falls most. Their hubs are the
# genes with the most edges. The paper does not say what makes an edge. By default, we join the
# tenth of a module's pairs that have the most overlap.
#
# > The paper's red module correlates *positively* with "sample type", and holds three genes that
# > fall in tumours. So we read its trait as high in normal tissue. Ours is high in tumours, and
# > the claims compare the two with the sign reversed.

# %%
hubs = network.get_feature_names_out()
show.hubs(run, network)

# %% [markdown]
# ## Rank genes by Fisher score
#
# A hub is central, but it need not part the two groups. The Fisher score asks just that: it is the
# spread between the groups over the spread within them. The paper ranks the genes in each of
# several folds, and keeps those that lead in all. The panel is the hubs among them.
#
# A fold could rank on the other folds, as in cross-validation, or on its own samples alone. We run
# both readings, and go on with the first.

# %%
offered = candidates(run, choosing)
ranked = fisher_folds(offered, choosing.y, fisher_splits, fisher_top, seed=seed)
alone = fisher_folds(offered, choosing.y, fisher_splits, fisher_top, alone=True, seed=seed)
found = final_panel(ranked, hubs)
show.ranking(run, ranked, alone, network, found)

# %% [markdown]
# From here on there are two panels: the one *found* above, and the *given* one, which by default is
# the paper's. Each is fitted on the training cohorts if they measure it, and otherwise on the
# discovery cohorts.

# %%
genes = {"found": found, "given": read_panel(run, panel)}
panels = place(run, genes, [fitting, choosing])
show.homes(run, panels)

# %% [markdown]
# ## Check the genes elsewhere
#
# The paper consults two websites and a plug-in. We make like checks on local tables. The first
# compares tumours with normals in RNA-seq. It is an independent check only for genes that were not
# chosen in the same cohort.

# %%
both = list(dict.fromkeys(genes["given"] + found))
changes = elsewhere.in_rnaseq(run, both, min_log2fc, max_p)

# %% [markdown]
# Less RNA need not mean less protein. The Human Protein Atlas grades the staining of each protein.
# We count the grades from 0 (not detected) to 3 (high), and average them in normal tissue and in
# tumours.

# %%
staining = elsewhere.in_atlas(run, both, tissue)

# %% [markdown]
# Last, we rank the target sets of transcription factors, from motifs and from ChIP experiments, by
# how much of a panel they hold. With so few genes this suggests factors, and establishes none.

# %%
elsewhere.in_target_sets(run, genes)

# %% [markdown]
# ## Tune six classifiers
#
# The samples are split at random into a training and a test set. On the training set, repeated
# [cross-validation](../../book/guide/glossary.md) scores every setting by the Matthews
# correlation coefficient (MCC), which a model cannot raise by always naming the larger class.
# Within each fold, SMOTE ([Chawla et al. 2002](https://doi.org/10.1613/jair.953)) fills up the
# rarer class with points between its members and their k nearest neighbours. The paper's text does
# not list its grids, so these are ours.

# %% tags=["hide-input"]
show.grids(run)

# %% [markdown]
# The tuned models then score the test set and each validation cohort. Such a cohort comes from
# another platform, and the paper does not say how its own was brought to the training scale. If
# the values are on that scale, we take them as they are: *frozen*. If not, each gene is given its
# training mean and spread, without labels: *cohort-adapted*. The figures show the mode that counts,
# and the saved table has both.

# %%
inner = min(tuning_folds, 5) if run.effort.name == "quick" else tuning_folds
grid = ModelGrid(smote_k=smote_k, folds=inner, repeats=run.effort.repeats(), seed=seed)
judged = protocol.to_judge(panels)
fits = {}
for each in panels:
    train, test = protocol.split(each.study.y, test_share, seed)
    repeats = run.effort.repeats(100) if each.name == judged.name else grid.repeats
    tuned = clone(grid).set_params(repeats=repeats).fit(each.X.loc[train], each.study.y[train])
    fits[each] = tuned, test
show.models(run, fits)

# %% [markdown]
# ## One split is luck
#
# Those figures rest on one split, as the paper's do. With a small test set, a few hard samples
# move them a long way. So we split again and again, tune afresh each time, and judge the medians.
#
# This is done for the paper's own genes, in cohorts of the stomach. On other data there is no claim
# to judge, and the SVM of the first panel is enough.

# %%
grid = grid if is_papers(judged) else grid.only_svm()
task = protocol.task_of(judged)
splits = protocol.trials([task] * run.effort.splits, grid, test_share, seed)

# %% [markdown]
# What would the same protocol report if there were nothing to find? We shuffle the labels and run
# it again. Where the genes could have been chosen on these samples, each shuffle chooses its own,
# before its split. An [AUC](../../book/guide/glossary.md) well above one half then comes from the
# protocol. A claim that such runs often pass is no test, and gets no verdict.

# %%
labelings = judged.study.shuffles(run.effort.shuffles(), seed)
chosen = [judged.genes] * labelings.shape[1]
if judged.study is choosing and choosing.offers_choice:
    selector = HubPanel(choosing.cohort.samples["cohort"], wgcna, fisher_splits, fisher_top, seed)
    own = labelings[choosing.cohort.samples["cohort"] == first.name].set_axis(first.samples.index)
    chosen = selector.choose(offered, labelings, hub_sets(network, first.log2(), own))

noise_tasks = [protocol.noise_task(judged, labelings[k], chosen[k], seed + k) for k in labelings]
noise = protocol.trials(noise_tasks, grid, test_share, seed)
control = show.splits(run, judged, splits, noise)

# %% [markdown]
# ## Spread a few labels
#
# Labels can cost more than measurements. Label spreading (Zhou et al. 2003) joins similar samples
# in a graph, and lets the few known labels flow along its edges. We hide a share of the labels many
# times, and score the hidden samples and the validation cohorts. If the groups form two clear
# clouds, hiding more labels costs little.

# %%
spread = {}
for each in [judged, *(other for other in panels if other.name != judged.name)]:
    spread[each] = protocol.spread(protocol.task_of(each), unlabelled, permutations, seed)
show.spreading(run, spread)

# %% [markdown]
# ## The paper's claims
#
# A claim about the paper's network describes one cohort, and no other could bear it out. So does a
# figure for its external cohort, GSE33335. A claim about its test set is judged with its three
# genes, on any cohorts of the stomach. A figure that comes out better than the paper's is not
# counted against it.
#
# The lesson of this notebook is in the order of its steps. Every test sample helped to correct the
# batches and, if it is in a discovery cohort, to choose the found panel. A given panel may have
# been chosen on some of these samples too. The validation cohorts are the real test.

# %% tags=["hide-input"]
claims.on_network(run, choosing, network)
claims.on_genes(run, network, ranked, alone, offered.columns)
claims.on_other_evidence(run, changes, staining, tissue)
claims.on_models(run, judged, splits, noise)
spread_noise = pmap(lambda each: protocol.spread(each, [0.5, 0.9], 10, seed), noise_tasks)
claims.on_spreading(run, judged, spread[judged], spread_noise)

if planted := first.truth.get("signature"):
    assert set(found) == set(planted), f"found {found}, planted {planted}"
    assert control.observed > max(0.7, control.median)
run.finish()
