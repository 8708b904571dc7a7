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
# # Audit: does the choice of genes matter?
#
# [The paper](https://doi.org/10.1038/s41598-022-12780-7) describes its genes on the samples that
# chose them. That can flatter a signature, so we repeat the whole selection inside each training
# fold, and score patients that it never saw. Tumours and normals differ so widely that a second
# question matters as much: would any genes do? Last, we look for the links with stage and survival
# in other patients.
#
# As before, the *signature* is what the method chooses here, and the *panel* is a fixed list: by
# default, the 15 of the paper's 38 genes that its text names.

# %% tags=["hide-input"]
from functools import partial

import pandas as pd
from scipy.stats import false_discovery_control
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import Control, drawable, random_panels, shuffles
from oncorepro.audit.covariates import added_value, covariate_table
from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.panel import logistic
from oncorepro.audit.resampling import out_of_fold
from oncorepro.audit.stability import mean_jaccard
from oncorepro.folds import patient_folds
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import SignalToNoiseSelector
from oncorepro.papers.colon_signature import claims, markers, protocol, replication, report
from oncorepro.papers.colon_signature.protocol import SURVIVAL, TUMOUR, panel_auc
from oncorepro.papers.colon_signature.study import begin
from oncorepro.parallel import pmap, workers
from oncorepro.plots.lines import lines
from oncorepro.plots.theme import GREY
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
survival_genes = ["TRIB3", "STMN4", "FAM135B"]  # Genes of the joint Cox model and the curves
clinical_subset = "in_toil"  # A true/false column that picks the tumours for stage and survival
panel_sizes = [1, 2, 3, 5, 10, 15, 38]  # Sizes at which chosen and random genes meet (at least 1)

# %% tags=["hide-input"]
run = Run("colon-signature", "audit", globals())
study = begin(run, zero_fraction, panel, survival_genes, clinical_subset)
cohort = study.cohort
X = study.X
y = study.y
cv = {"folds": run.effort.folds(), "repeats": run.effort.repeats(), **run.cv}

# %% [markdown]
# ## Choosing outside and inside the folds
#
# The paper gives no [AUC](../../book/guide/glossary.md) for its list as a whole, so we add a plain
# logistic model with nothing to tune. The same parts then run twice. First the genes are chosen on
# all samples, and only the model is [cross-validated](../../book/guide/glossary.md). Then the
# filter, the size factors, the screen and PPFS all move inside the training fold. A patient's
# tumour and normal always stay together.

# %%
blanket = PPFS(alpha, ppfs_repeats, ppfs_folds, random_state=seed)
select = make_pipeline(SignalToNoiseSelector(snr_genes), blanket).fit(X, y)
study.signature = blanket.genes_
on_all = cross_validate(logistic(), cohort, TUMOUR, X[study.signature], **cv)

method = make_pipeline(protocol.preparation(cohort, zero_fraction), select, logistic())
with workers(1):  # A fold holds several copies of all the counts, so the folds take turns.
    inside = on_all.rerun(method, protocol.complete_values(cohort))

# %% [markdown]
# Where the classes lie far apart, both ways score near 1 and a leak has no room to show. To see
# it, shuffle the labels, so that there is nothing to find. Whatever the first way still scores
# comes from choosing genes with the test samples in view. The second should fall to chance; it
# is slow, so each shuffle tests it on one fold.


# %%
def chosen_on_all(labels, folds):
    chosen = clone(select).fit(X, labels)
    return panel_auc(chosen.transform(X), labels, folds), (chosen[0].genes_, chosen[1].genes_)


def chosen_inside(labels, folds):
    unseen = out_of_fold(make_pipeline(select, logistic()), X, labels, folds[:1]).table
    return TUMOUR.value(unseen["y"], unseen)


n = run.effort.shuffles()
tasks = []  # One queue for both ways keeps every core busy, even with few shuffles.
for way in (chosen_on_all, chosen_inside):
    for labels in shuffles(y, n, seed, cohort.patients, cohort.samples.get("batch")):
        folds = patient_folds(labels, cohort.patients, cv["folds"], seed)
        tasks.append(partial(way, labels, folds))
found = pmap(lambda task: task(), tasks, "shuffles")
leaky, chosen_on_noise = zip(*found[:n], strict=True)
honest = found[n:]

# %% tags=["hide-input"]
noise = Control(leaky, on_all.value)
honest_noise = Control(honest, inside.value)
run.metric("shuffled", noise)
run.metric("leak_free_shuffled", honest_noise)
run.finding(
    f"With every step inside the folds, the method's AUC is {inside}, against {on_all.value:.3f} "
    f"with genes chosen on all samples. Over {n} shuffles of the labels, the medians are "
    f"{honest_noise.median:.2f} and {noise.median:.2f}."
)

# %% [markdown]
# ## Are the same genes chosen each time?
#
# PPFS draws random splits, so we run it again on the same samples with other seeds. The training
# folds above also change a few of the patients. The Jaccard index is the share of genes that two
# lists have in common, out of those in either. A low index beside a high AUC means that many
# different lists would serve.

# %%
screened = select[0].transform(X)
again = [clone(blanket).set_params(random_state=seed + k) for k in range(run.effort.splits)]
by_seed = pmap(lambda model: model.fit(screened, y).genes_, again, "seeds")
by_fold = [model[1][-1].genes_ for model in inside.models]

# %% tags=["hide-input"]
table = pd.DataFrame(index=sorted(set(study.genes).union(*by_seed, *by_fold))).rename_axis("gene")
for name, lists in {"share of seeds": by_seed, "share of folds": by_fold}.items():
    table[name] = pd.Series(lists).explode().value_counts() / len(lists)
table = table.fillna(0).sort_values(list(table), ascending=False)
table["passes the screen"] = table.index.isin(screened.columns)
caption = (
    f"How often PPFS keeps each gene, of the {screened.shape[1]} that pass the screen. Over "
    f"{len(by_seed)} seeds it keeps {min(map(len, by_seed))} to {max(map(len, by_seed))} genes."
)
run.table("recurrence", table, caption)
overlap = {"screen": mean_jaccard([model[1][0].genes_ for model in inside.models])}
overlap["blanket"] = mean_jaccard(by_fold)
run.metric("jaccard", overlap)
run.say(
    f"Between two folds, the Jaccard index averages {overlap['screen']:.2f} for the screen and "
    f"{overlap['blanket']:.2f} for the blanket."
)
claims.on_selection(run, study, [(select[0].genes_, own) for own in by_seed], chosen_on_noise)

# %% [markdown]
# ## Would any genes do?
#
# [Random genes](../../book/guide/glossary.md) are drawn by lot from those that most samples
# express, and go to the same model. Beside them stand the best genes by signal-to-noise ratio,
# ranked anew in each training fold. Selection matters where the two lie apart.

# %%
pool = drawable(X)
score = partial(panel_auc, y=y, folds=inside.folds[: cv["folds"]])
fixed = on_all.rerun(logistic(), X[study.panel]) if study.panel else inside
by_lot = {}
for size in sorted({*panel_sizes, *map(len, study.lists.values())}):
    drawn = min(size, pool.shape[1])
    by_lot[size] = random_panels(score, pool, drawn, fixed.value, run.effort.panels, seed)

# %% tags=["hide-input"]
curve = table_of(by_lot, "genes").rename(columns={"value": "random"}).assign(chosen=0.0)
for model, fold in zip(inside.models, inside.folds, strict=True):
    ranking = model[1][0].scores_.index.intersection(X.columns, sort=False)
    curve["chosen"] += [panel_auc(X[ranking[:size]], y, [fold]) for size in by_lot]
curve["chosen"] /= len(inside.folds)
ax = lines(curve[["chosen"]], "Genes in the panel", "AUC", {"chance": 0.5}, log=True)
ax.plot(curve["random"], "s-", color=GREY, markersize=5, label="random")
ax.fill_between(curve.index, curve["low"], curve["high"], color=GREY, alpha=0.2, lw=0)
ax.set_xticks(curve.index)
ax.legend()
run.figure("auc-by-size", "Held-out AUC by panel size. The band holds 95% of the random panels.")
run.table("auc-by-size-values", curve)
run.metric("auc_by_size", curve[["chosen", "random"]])
random = Control(by_lot[len(study.signature)].values, inside.value)
run.metric("random_genes", random)
run.metric(f"{study.judged}_auc", fixed)

# %% [markdown]
# ## Other cohorts
#
# An easy cohort hides the difference between chosen and random genes, and another platform can
# bring it out. Each list is now fixed, and its model is fitted once and saved for
# `oncorepro predict`. A validation cohort is scored [frozen](../../book/guide/glossary.md) if it
# is on the training scale, and [cohort-adapted](../../book/guide/glossary.md) if not. Random genes
# make the same journey.

# %%
replication.save_models(run, study)
trials = replication.trials(run, study)

# %% [markdown]
# ## Tumour, or source?
#
# When most normals come from another project than the tumours, a gene may mark the project: how
# tissue was taken, stored and sequenced. Among normals alone, no tumour can explain a difference.

# %% tags=["hide-input"]
sources = protocol.normal_sources(cohort)
if sources.nunique() > 1:
    claims.on_sources(run, study, sources)
else:
    run.skip("normals by source", "The normals of this cohort do not come from two sources.")

# %% [markdown]
# ## Stage, in other patients
#
# Among many genes, some rise with stage by chance, and they will not do so again. So we count in
# each further set of tumours: those outside the clinical subset, and each validation cohort. The
# genes are those that the paper names as rising, or the whole list where it holds too few of them.

# %%
sets = replication.tumour_sets(run, study)
named = list(claims.most_of(run, study, "stage-genes"))
stage = replication.stage_counts(sets, named or study.lists[study.judged])

# %% tags=["hide-input"]
if len(stage):
    run.metric("stage", stage.T)
    caption = "How many of the genes lean upward with stage, and how many rise at p < 0.05."
    run.table("stage-elsewhere", stage, caption)

# %% [markdown]
# ## Survival, in other patients
#
# The joint Cox model is refitted in each set of tumours. Platforms differ in scale, so each
# [hazard ratio](../../book/guide/glossary.md) is for one standard deviation of the gene.

# %%
hazards = replication.hazards(sets, study.joint)

# %% tags=["hide-input"]
if len(hazards):
    run.metric("hazards", hazards.set_axis(hazards.index.map(" in ".join)).T)
    run.table("hazards", hazards, "The joint Cox model in each set of tumours.", 40)
if cohort.scale == "counts" and study.joint:
    reads = cohort.expression.loc[study.tumors.samples.index, study.joint].median()
    run.metric("median_reads", reads)
    counted = [f"{n:,.0f} for {gene}" for gene, n in reads.items()]
    text = f"In {cohort.name}, the median tumour's count of reads is {words(counted)}."
    if reads.min() < 10:
        text += " A count so low is mostly noise, and depends on how the reads were mapped."
    run.finding(text)

# %% [markdown]
# A gene is independently prognostic if it adds to what a doctor already knows. So we compare stage
# and age alone with stage, age and the genes, on held-out patients. This favours the genes where
# they were chosen on the same patients.

# %%
survival = protocol.deaths(study.tumors)
known = covariate_table(cohort.samples.loc[survival.index], ["stage", "age"])
if study.joint and known.size and survival["event"][known.index].sum() >= 10:
    cv["repeats"] = run.effort.rounds
    genes = X.loc[survival.index, study.joint]
    gain = added_value(genes, study.tumors, SURVIVAL, ["stage", "age"], **cv)
    run.metric("added_value", gain)
    run.finding(
        f"For survival in {cohort.name}, the clinical variables alone have a C-index of "
        f"{gain.clinical.value:.2f}. Adding {words(study.joint)} changes it by {gain.gain}."
    )

# %% [markdown]
# A cut-point that was searched for gets a p-value that repeats the search on shuffled patients.

# %%
if len(survival):
    cuts = markers.cut_points(X[study.genes], survival, 10 * run.effort.bootstraps - 1, seed)
    cuts["fdr"] = false_discovery_control(cuts["p"].astype(float))

# %% tags=["hide-input"]
if len(survival):
    cuts = cuts.sort_values("p")[["high_is_worse", "naive_p", "p", "fdr"]].rename_axis("gene")
    left = (cuts[["naive_p", "p", "fdr"]] < 0.05).sum()
    run.metric("best_cut", left)
    run.table("cut-points", cuts, "Each gene's best cut, with its p-value corrected twice.", 60)
    run.finding(
        f"Split at its best cut-point, {left['naive_p']} of {len(cuts)} genes seem linked to "
        f"survival. Allowing for that search leaves {left['p']}, and for the number of genes too, "
        f"{left['fdr']}."
    )

# %% [markdown]
# ## What to take away
#
# Set a high AUC beside random genes before crediting it to the selection. Where the classes differ
# in thousands of genes, an honest test can confirm that a list works without showing that these
# genes are special. And a gene that marks a tumour need not say how that tumour will behave.

# %% tags=["hide-input"]
run.headline(metric="AUC of the method, tumour against normal", baseline=inside.chance)
run.headline(paper="The paper gives AUCs of single genes (0.954 to 0.998), and none for a list.")
run.headline(as_published=on_all, leak_free=inside, shuffled=noise)
report.headline(run, study, random, trials["signature"])
judged = {cohort.name: (fixed, by_lot[study.values.shape[1]])} | trials[study.judged]
report.lead_figure(run, study, judged, hazards)
sentences = [report.on_tumours(run, study, judged), report.on_stage(stage)]
run.conclude(" ".join(filter(None, [*sentences, report.on_survival(study, hazards)])))

# %% tags=["hide-input"]
if "linked" in cohort.truth and not cohort.has("batch"):
    assert inside.estimate.low > random.median  # The planted markers survive,
    assert abs(honest_noise.median - 0.5) < 0.2  # and noise does not.
claims.close(run)
run.finish()
