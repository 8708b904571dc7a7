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
# # Audit: what is the stage F1 worth?
#
# A [cross-validated](../../book/guide/glossary.md) score is honest only if nothing that was
# learned has seen the held-out patients. Here the method of
# [the paper](https://doi.org/10.3390/genes16030261) runs with each step inside the folds, beside
# the protocol as we read it and beside controls. Then we ask what else could give a high F1, and
# what expression does say about stage.

# %% tags=["hide-input"]
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import Control, random_panels, shuffled
from oncorepro.audit.held_out import cross_validate
from oncorepro.folds import repeated_folds
from oncorepro.methods.edges import KINDS, EdgeFeatures, genes_of
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.methods.ranking import FisherSelector
from oncorepro.methods.trees import Forest
from oncorepro.papers.lung_staging import external, report
from oncorepro.papers.lung_staging.combination import Combination
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.external import LATE, with_extent
from oncorepro.papers.lung_staging.protocol import inside_folds, repeat, searches, spread
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.study import STAGE, begin
from oncorepro.papers.lung_staging.what_ifs import growing_reference, oversampled
from oncorepro.plots.heatmap import annotated_matrix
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
early_late_genes = 100  # Genes in the test of early against late stage (at least 1)

# %% tags=["hide-input"]
run = Run("lung-staging", "audit", globals())
study = begin(run, panel)

# %% [markdown]
# ## The method, and what it scores on noise
#
# The method has three steps that learn: a screen for genes that differ from normal tissue, an
# elimination down to the top features of each kind, and a search for the best combination. Written
# as one pipeline, it can be refitted wherever we please.

# %%
cohort = study.cohort
folds = min(cv_folds, run.effort.folds(cv_folds))
method = make_pipeline(
    StageGenes(cohort.scale, zero_fraction, fdr, log2_fold_change, n_genes, top_features),
    TopFeatures(EdgeFeatures(), top_features, seed),
    Combination(cohort.patients, KINDS, max_features, folds, random_state=seed),
)

# %% [markdown]
# As we read the paper, all three steps see every sample, and the score is the search's best. The
# quickest test of such a score is to shuffle the stages and run *every* step again. Whatever the
# protocol earns then, it earns by choosing among many features, and not from biology.

# %%
trials = repeat(run, method, study)
as_published = spread(trials.true)["combination", "macro"].median()
noise = Control(list(spread(trials.shuffled)["combination", "macro"]), as_published)

# %% tags=["hide-input"]
run.finding(
    f"The protocol as we read it gives a macro F1 of {as_published:.2f} on the true stages, and "
    f"{noise.median:.2f} on shuffled ones ({min(noise.values):.2f} to {max(noise.values):.2f} "
    f"over {len(noise.values)} shuffles)."
)

# %% [markdown]
# ## Would it work for the next patient?
#
# Now the filter, the tests, the normal reference, the elimination and the search see only the
# training patients. A held-out patient's own normal sample is held out with the tumour, as it
# would otherwise sit in the reference. This run never uses `panel`, which was chosen with all
# patients in view.

# %%
outer = repeated_folds(study.labels, cohort.patients, folds, run.effort.repeats(), seed)
tuned = clone(method).set_params(combination__repeats=run.effort.repeats(1))
inside = inside_folds(tuned, study, outer, **run.cv)
held_out = inside["all four kinds"]

# %% [markdown]
# What would guessing earn? Macro F1 rewards a model just for naming the rare stages now and then,
# so the fair baseline is the model's own calls, dealt to the tumours at random. Dealing them many
# times also gives a p-value. It holds the calls fixed and so errs on the hopeful side, where the
# [interval](../../book/guide/glossary.md) allows for the training patients too.


# %%
def dealt(stages):
    return STAGE.value(stages[held_out.table.index], held_out.table)


observed = dealt(study.stages)
at_random = shuffled(dealt, study.stages, observed, run.effort.bootstraps, seed, cohort.patients)

# %% tags=["hide-input"]
calls = held_out.table
is_trace = at_random.p < 0.05 and held_out.estimate.low <= held_out.chance
trace = " So there may be a trace of signal, which the interval does not confirm."
run.finding(
    f"With every step inside the folds, macro F1 is {held_out}. The same calls dealt at random "
    f"earn {held_out.chance:.3f} (p = {at_random.p:.3f} for the difference)."
    f"{trace if is_trace else ''}"
)
chosen = pd.Series([genes_of(model.features_) for model in held_out.models]).explode()
run.say(
    f"Over {len(outer)} folds the method chose {chosen.nunique()} different genes, and "
    f"{(chosen.value_counts() > len(outer) / 2).sum()} of them in more than half of the folds."
)
shares = pd.crosstab(calls["y"].to_numpy(), calls["predicted"].to_numpy(), normalize="index")
shares = shares.reindex(columns=shares.index, fill_value=0)
annotated_matrix(shares, limits=(0, 1)).set(xlabel="Predicted stage", ylabel="True stage")
run.figure(
    "confusion",
    "The share of each true stage's held-out tumours that got each call. A useful model fills the "
    "diagonal; one with nothing to go on makes every row alike.",
)

# %% [markdown]
# ## Would any genes do as well?
#
# [Random genes](../../book/guide/glossary.md), as many as the chosen combination has, go to the
# same forest. Nothing is selected for them, so they stand beside the leak-free score. A forest
# with nothing to learn mostly names the commonest stage, which macro F1 punishes, while the search
# favours models that spread their calls. Beating random genes is therefore no proof of a signal.

# %%
genes = trials.true[0].genes
search = trials.true[0].search
tumours = cohort.log2().loc[study.stages.index, study.X.columns]
pool = ZeroFilter(zero_fraction).fit_transform(tumours)
size = len(genes_of(search.features_))
random = random_panels(
    lambda X: search.f1(X)["macro"], pool, size, held_out.value, run.effort.panels, seed
)

# %% tags=["hide-input"]
report.show_controls(run, noise, at_random, random)

# %% [markdown]
# ## How could a high F1 arise?
#
# > The paper's text mentions no oversampling and no growing reference. These variants are our own.
# > They show how a high F1 can arise, and are no statement of what the authors did.
#
# **Oversampling before the split** evens out the stages with copies of tumours, or with blends of
# neighbours ([SMOTE](https://doi.org/10.1613/jair.953)). A held-out tumour then has kin in the
# training part, and the forest need only recognise it.

# %%
top = clone(method[1]).fit(genes, study.labels)
features = top.transform(genes)
fitted = searches(search, features, study.stages)
what_ifs = {
    "SMOTE before the split": oversampled(SMOTE(random_state=seed), fitted, features),
    "Copies before the split": oversampled(RandomOverSampler(random_state=seed), fitted, features),
}

# %% [markdown]
# **A growing reference** arises if each tumour stays among the normals once it is added. An edge
# feature then drifts with the tumour's place in the file, and a file sorted by stage gives the
# stage away, even a shuffled one. The drift is steadiest if changes are still measured from the
# normals alone; we also let that baseline move with the reference.
#
# The paper reports a high F1 for genes alone too. A growing reference could not give that, since
# it does not touch a gene's own value, so each row below also shows genes alone.

# %%
mixed = trials.shuffled[0].search.stages_
what_ifs["Growing reference, in stage order"] = growing_reference(method, genes, study.stages)
what_ifs["Growing reference, shuffled stages"] = growing_reference(method, genes, mixed)
what_ifs["Growing reference, moving baseline"] = growing_reference(
    method, genes, study.stages, moving_baseline=True
)
report.show_ladder(run, trials, inside, random, what_ifs)

# %% [markdown]
# ## Other cohorts
#
# The chosen features and their forest are fixed, and score each validation cohort that measures
# all their genes: [frozen](../../book/guide/glossary.md) if it is on the training scale, and
# [cohort-adapted](../../book/guide/glossary.md) if not. A `training` cohort, if given, refits the
# forest.

# %%
external.four_stages(run, top.edges_, search.features_)

# %% [markdown]
# ## What does expression say about stage?
#
# Four stages are a hard target. An easier question is early (I or II) against late (III or IV),
# and we put it to one plain model with nothing tuned: the best genes by Fisher score, and a
# forest. It is judged by [AUC](../../book/guide/glossary.md), first inside the folds and then on
# each validation cohort. Other platforms measure other genes, so for each the model is refitted on
# the genes that the two cohorts share, and set beside random genes that make the same journey.

# %%
plain = make_pipeline(
    ZeroFilter(zero_fraction), FisherSelector(early_late_genes), Forest(random_state=seed)
)
late = with_extent(cohort)
if LATE.size(LATE.y(late)) < 2:
    run.skip("early against late", "The cohort has only early, or only late, tumours.")
else:
    own = cross_validate(
        plain, late, LATE, tumours, folds=folds, repeats=run.effort.rounds, **run.cv
    )
    external.show_early_late(run, plain, own)

# %% [markdown]
# ## What to take away
#
# A high cross-validated score can come from the bookkeeping around a method as well as from the
# method. Shuffled labels tell the two apart, provided that they go through every step.

# %% tags=["hide-input"]
report.conclude(run, trials, held_out, noise, random)
if "edges" in cohort.truth and n_genes >= len(cohort.truth["genes"]):
    assert held_out.estimate.low > max(held_out.chance, random.median)  # The planted signal.
    assert as_published > max(noise.values) or panel
run.finish()
