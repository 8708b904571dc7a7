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
# A cross-validated score is honest only if nothing that was learned has seen the held-out
# patients. Here the paper's method runs with each step inside the folds, beside the protocol as
# we read it and beside controls. Then we ask what else could give a high F1, and what expression
# does say about stage.

# %% tags=["hide-input"]
from functools import partial

import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import Control, random_panels, shuffled
from oncorepro.audit.metrics import auc, f1, interval
from oncorepro.audit.panel import MODES, present
from oncorepro.audit.resampling import out_of_fold, patient_folds, shuffle_labels
from oncorepro.methods.edges import KINDS, EdgeFeatures, GrowingEdgeFeatures, genes_of
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.methods.ranking import FisherSelector
from oncorepro.methods.trees import Forest
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.protocol import (
    AVERAGES,
    Combination,
    averages,
    fitted,
    forest_predictions,
    held_out,
    stage_labels,
)
from oncorepro.papers.lung_staging.stage_genes import NORMAL, StageGenes
from oncorepro.parallel import pmap
from oncorepro.plots.audit import ladder, null_distribution
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.roc import roc_curves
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
early_late_genes = 100  # Genes in the test of early against late stage (at least 1)

# %%
run = Run("lung-staging", "audit", globals())

# %%
cohort = run.count("as read", run.discovery[0])
labels = stage_labels(cohort)
cohort = run.count("normal, or with a stage", cohort.take(labels.index))
X, stages, patients = cohort.expression.dropna(axis=1), labels[labels != NORMAL], cohort.patients
batches = cohort.samples.get("batch")

folds = min(cv_folds, run.effort.folds(cv_folds))
method = make_pipeline(
    StageGenes(cohort.scale, zero_fraction, fdr, log2_fold_change, n_genes, top_features),
    TopFeatures(EdgeFeatures(), top_features, seed),
    Combination(patients, KINDS, max_features, folds, run.effort.repeats(1), seed),
)

# %% [markdown]
# ## The protocol as we read it
#
# The three steps are fitted on all samples, and the score is the cross-validated F1 of the best
# combination. Each result is kept twice: for all four kinds of feature, and for genes alone.

# %%
selector = run.shared(fitted, clone(method[0]), X, labels)
log_genes = selector.transform(X)
top = run.shared(fitted, clone(method[1]), log_genes, labels)
features = top.transform(log_genes.loc[stages.index])
search = run.shared(fitted, clone(method[2]), features, stages)
gene_search = clone(search).set_params(kinds=["gene"]).fit(features, stages)

always = pd.DataFrame({"y": stages, "predicted": stages.mode()[0]})
calls = {
    "Always the commonest stage": [always, always],
    "Chosen on all samples": [search.predictions_, gene_search.predictions_],
}

# %% [markdown]
# ## The same steps, inside the folds
#
# Now the filter, the tests, the normal reference, the elimination and the search see only the
# training patients. A held-out patient's own normal sample is held out with the tumour.

# %%
outer = patient_folds(labels, patients, folds, seed)
results = pmap(partial(held_out, method, X, labels), outer, "folds")
all_kinds, only_genes, references, fold_genes = zip(*results, strict=True)
calls["Chosen inside the folds"] = [pd.concat(all_kinds), pd.concat(only_genes)]

own_normal = patients[stages.index].isin(patients[labels == NORMAL]).sum()
recurrence = pd.Series([gene for genes in fold_genes for gene in genes]).value_counts()
run.glue(own_normal=own_normal, folds=folds, distinct=len(recurrence))
run.glue(recurrent=(recurrence > folds / 2).sum())

# %% [markdown]
# {glue:text}`own_normal` tumours have a normal sample of their own. Over the
# {glue:text}`folds` folds the method chose {glue:text}`distinct` different genes, and
# {glue:text}`recurrent` of them in more than half of the folds.
#
# ## Our what-ifs
#
# :::{important}
# The paper's text mentions no oversampling and no growing reference. These variants are our own.
# They show how a high F1 can arise, and are no statement of what the authors did.
# :::
#
# **Oversampling before the split** evens out the stages with copies of tumours, or with blends of
# neighbours (SMOTE, {cite:alp}`chawla2002`). A held-out tumour then has kin in the training part.


# %%
def oversampled(sampler, chosen):
    values, y = map(
        pd.DataFrame, sampler.fit_resample(features[chosen].to_numpy(), stages.to_numpy())
    )
    return forest_predictions(values, y[0], patient_folds(y[0], None, folds, seed), seed)


for name, sampler in {"SMOTE": SMOTE, "Random oversampling": RandomOverSampler}.items():
    calls[f"{name} before the split"] = [
        oversampled(sampler(random_state=seed), each.features_) for each in (search, gene_search)
    ]

# %% [markdown]
# **A growing reference** arises if each tumour stays among the normals once it is added. An edge
# feature then drifts with the tumour's place in the file, and a file sorted by stage gives the
# stage away, even a shuffled one. The drift is steadiest if changes are still measured from the
# normals alone; we also let that baseline move with the reference.


# %%
def growing_reference(variant):
    y, moving_baseline = variant
    y = pd.concat([labels[labels == NORMAL], y.sort_values(kind="stable")])
    steps = clone(method[1:]).set_params(topfeatures__edges=GrowingEdgeFeatures(moving_baseline))
    tumors = y[y != NORMAL]
    values = steps[0].fit(log_genes.loc[y.index], y).transform(log_genes.loc[tumors.index])
    searches = [steps[1], clone(steps[1]).set_params(kinds=["gene"])]
    return [each.fit(values, tumors).predictions_ for each in searches]


mixed = shuffle_labels(stages, seed, patients, batches)
variants = {
    "Growing reference, in stage order": (stages, False),
    "The same, on shuffled stages": (mixed, False),
    "Growing reference, moving baseline": (stages, True),
}
names = list(variants)
calls |= zip(names, pmap(growing_reference, variants.values(), "what-ifs"), strict=True)

# %% [markdown]
# ## The ladder

# %%
what_ifs, rows = list(calls)[3:], []
for name, tables in calls.items():
    section = (
        "Our what-ifs: not in the paper"
        if name in what_ifs
        else "The paper's method, as we read it"
    )
    for series, table in zip(["all four kinds", "genes alone"], tables, strict=True):
        units = None if "before the split" in name else patients  # A blend has no patient.
        _, low, high = interval(
            f1, table["y"], table["predicted"].to_numpy(), units, run.effort.bootstraps, seed
        )
        row = {"protocol": name, "series": series, "section": section, **averages(table)}
        rows.append(row | {"low": low, "high": high})
rungs = pd.DataFrame(rows).set_index("protocol")

paper, chance = run.published("f1-combined"), 1 / stages.nunique()
marks = {"guessing": chance} | ({} if run.simulated else {"the paper": paper})
ladder(rungs.rename(columns={"macro": "value"}), "Macro F1", marks).set_xlim(0, 1.02)
run.figure(
    "ladder",
    "Macro F1 under each protocol, with 95% intervals. The top block is the paper's method and "
    "its baseline; the shaded block holds our own what-ifs, which the paper does not describe. "
    "A row whose interval covers the line for guessing is not shown to beat it. "
    "Copies and blends count as patients in their rows, so those intervals are too narrow.",
)

# %%
table = rungs.drop(columns="section").rename(columns={"series": "features"})
caption = "F1 by all three averages. Low and high bound the 95% interval of macro F1."
run.table("ladder", table, caption)
combined, alone = (rungs[rungs["series"] == s] for s in ("all four kinds", "genes alone"))
run.metric("ladder", combined["macro"])
run.metric("ladder_genes_alone", alone["macro"])
as_published, honest = (
    combined.loc["Chosen on all samples"],
    combined.loc["Chosen inside the folds"],
)
run.metric("as_published", as_published[["macro", "weighted", "micro"]])
run.metric("leak_free", honest[["macro", "weighted", "micro"]])
run.glue(as_published=as_published["macro"], honest=honest["macro"], chance=chance)
run.glue(growing_genes=alone.loc[names[0], "macro"], copies_genes=alone.loc[what_ifs[1], "macro"])

# %% [markdown]
# Choosing on all samples gives {glue:text}`as_published`, and choosing inside the folds gives
# {glue:text}`honest`. Macro F1 rewards a model just for naming the rare stages now and then:
# guessing each stage at its own frequency earns {glue:text}`chance`, with no genes at all.
#
# The paper also reports 0.912 to 0.955 for each single kind of feature, genes included. A growing
# reference could not give that, since it does not touch a gene's own value: genes alone score
# {glue:text}`growing_genes` under it. With random oversampling before the split, also our own
# what-if, they score {glue:text}`copies_genes`.

# %%
inside = calls["Chosen inside the folds"][0]
confusion = pd.crosstab(inside["y"], inside["predicted"]).reindex(columns=sorted(set(stages)))
annotated_matrix(confusion.fillna(0), fmt=".0f").set(xlabel="Predicted stage", ylabel="True stage")
run.figure(
    "confusion",
    "Held-out tumours of the leak-free run, by true and predicted stage. Correct calls lie on "
    "the diagonal.",
)

# %% [markdown]
# ## Controls
#
# The protocol as we read it runs again on shuffled stages, from the differential tests onwards.
# Random panels have as many genes as the chosen combination, and go to the same forest. Nothing
# is selected for them, so they stand beside the leak-free score. A forest with nothing to learn
# mostly names the commonest stage, and so falls below guessing in macro F1. Beating random panels
# is therefore no proof of a signal by itself.


# %%
def published_protocol(y):
    model = clone(method).fit(X, y.combine_first(labels)[labels.index])
    return model[-1].path_["macro"].max()


def panel_f1(panel):
    return averages(forest_predictions(panel, stages, splits, seed))["macro"]


n = run.effort.shuffles(slow=len(stages) * len(selector.genes_) ** 2 > 2e6)
no_signal = shuffled(published_protocol, stages, as_published["macro"], n, seed, patients, batches)
tumors, splits = (
    cohort.log2().loc[stages.index, selector.passed_.index],
    search.splits(stages)[:folds],
)
signature = genes_of(search.features_)
no_choice = random_panels(
    panel_f1, tumors, len(signature), honest["macro"], run.effort.panels, seed
)

# %%
controls: dict[str, Control] = {"shuffled": no_signal, "random_genes": no_choice}
for name, control in controls.items():
    run.metric(name, control)
summary = pd.DataFrame(
    [control.summary() for control in controls.values()], ["Shuffled stages", "Random genes"]
)
run.table(
    "controls",
    summary,
    "Macro F1 of the controls over n runs. The p-value sets shuffled stages against the score "
    "chosen on all samples, and random genes against the leak-free score. It cannot fall below "
    "1/(n + 1).",
)
null_distribution(no_choice.values, honest["macro"], "Macro F1", "random genes")
run.figure(
    "random-genes",
    "Macro F1 of random gene panels. The line is the leak-free score of the paper's method. To "
    f"show a signal it must clear both the bars and {chance:.2f}, which guessing earns.",
)

# %% [markdown]
# ## Other cohorts
#
# The chosen features and their forest are fixed, and each validation cohort is scored in both
# {term}`modes <cohort-adapted>`. A `training` cohort, if given, refits the forest.

# %%
external, by_mode, source = {}, {}, run.training[0].tumors()
known = stage_labels(source)
reference = source.log2().loc[known.index].reindex(columns=signature)
for other in run.validation:
    y = stage_labels(other.tumors())
    new = other.log2().loc[y.index].reindex(columns=signature)
    if absent := list(new.columns[new.isna().any() | reference.isna().any()]):
        run.skip(f"validation on {other.name}", f"Values are missing for {', '.join(absent)}.")
        continue
    describe = partial(top.edges_.transform, features=search.features_)
    forest = Forest(random_state=seed).fit(describe(reference).to_numpy(), known)
    predicted = {
        mode: forest.predict(describe(present(new, reference, mode)).to_numpy()) for mode in MODES
    }
    by_mode[other.name] = {mode: f1(y, predicted[mode]) for mode in MODES}
    adapted = predicted["cohort-adapted"]
    _, low, high = interval(f1, y, adapted, other.patients, run.effort.bootstraps, seed)
    by_mode[other.name] |= {"adapted, low": low, "adapted, high": high, "guessing": 1 / y.nunique()}
    by_mode[other.name]["commonest stage"] = f1(y, [y.mode()[0]] * len(y))
    external[other.name] = by_mode[other.name]["cohort-adapted"]

if external:
    run.metric("external", by_mode | {"mode": "cohort-adapted"})
    run.table("external", pd.DataFrame(by_mode).T, "Macro F1 by cohort, with a 95% interval.")
else:
    run.skip("external", "No validation cohort with stages and these genes was given.")

# %% [markdown]
# ## What expression does say about stage
#
# Four stages are a hard target. An easier question is early (I or II) against late (III or IV).
# One plain model, with nothing tuned, answers it inside the folds: the best genes by Fisher
# score, and a forest.

# %%
late = stages.isin(["III", "IV"]).astype(int)
simple = make_pipeline(
    ZeroFilter(zero_fraction), FisherSelector(early_late_genes), Forest(random_state=seed)
)
values = cohort.log2().loc[stages.index, X.columns]
early_late = None
if late.nunique() < 2:
    run.skip("early against late", "The cohort has only early, or only late, tumours.")
else:
    late_folds = patient_folds(late, patients, folds, seed)
    scores = out_of_fold(simple, values, late, late_folds).table["score"]
    early_late = interval(auc, late, scores, patients, run.effort.bootstraps, seed)
    run.metric("early_late_auc", early_late)
    roc_curves({"late against early": (late, scores)})
    run.figure(
        "early-late",
        "The held-out ROC curve for late against early stage. The diagonal is chance.",
    )

# %% [markdown]
# ## What to take away
#
# A high cross-validated score can come from the bookkeeping around a method as well as from the
# method. Shuffled labels tell the two apart, provided that they go through every step.

# %% tags=["hide-input"]
baseline = combined.loc["Always the commonest stage", "macro"]
run.headline(metric="Macro F1 over the stages", paper=paper, as_published=as_published["macro"])
run.headline(leak_free=honest["macro"], interval=[honest["low"], honest["high"]])
run.headline(baseline=baseline, shuffled=no_signal.median, random_genes=no_choice.median)
run.headline(external=external or None)
run.metric("guessing", chance)
verdict = "better than" if honest["low"] > chance else "not shown to be better than"
run.finding(
    f"With every step inside the folds, macro F1 is {honest['macro']:.2f} (95% interval "
    f"{honest['low']:.2f} to {honest['high']:.2f}): {verdict} guessing each stage at its own "
    f"frequency, which gives {chance:.2f}. Random genes give {no_choice.median:.2f}. "
    "The protocol as we read it gives "
    f"{as_published['macro']:.2f} on the true stages and {no_signal.median:.2f} on shuffled ones."
)
best = as_published[list(AVERAGES)].max()
reached = "reaches" if best >= paper - FIGURE_MARGIN else "does not reach"
run.conclude(
    f"Our reading of the method {reached} the reported F1. Leak-free, it is {verdict} guessing."
)
ours = combined.loc[what_ifs, "macro"]
run.finding(
    f"Our own what-ifs, which the paper does not describe, give {ours.min():.2f} to "
    f"{ours.max():.2f} with all four kinds of feature; one of them gives {ours[names[1]]:.2f} on "
    "shuffled stages. They show how a high figure can arise, not what the authors did."
)
if early_late:
    reading = "some signal" if early_late.low > 0.5 else "no clear signal"
    run.finding(f"For early against late stage there is {reading}: an AUC of {early_late}.")

# %%
# Each tumour is held out once, and never meets its own normal in the reference.
assert sorted(inside.index) == sorted(stages.index)
for table, normals in zip(all_kinds, references, strict=True):
    assert not patients[table.index].isin(patients[normals]).any()
if "edges" in cohort.truth and n_genes >= len(cohort.truth["genes"]):
    assert honest["low"] > no_choice.median  # The planted signal survives an honest test.
run.finish()
