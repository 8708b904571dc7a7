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
# # Audit: would it work for the next patient?
#
# A clinic meets a patient whom the model has never seen, and already knows their stage. Here the
# paper's method is scored on such patients, beside stage, chance and random genes. Last, a
# simulation asks whether two ends really find more true genes.

# %% tags=["hide-input"]
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import Control, drawable, random_genes
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.papers.gastric_prognosis import audit, evaluation
from oncorepro.papers.gastric_prognosis.evaluation import refit_in_folds, stage_alone, transfers
from oncorepro.papers.gastric_prognosis.power import mean_power
from oncorepro.papers.gastric_prognosis.protocol import lay_out
from oncorepro.papers.gastric_prognosis.within_sample import RelativeCox
from oncorepro.report.rows import control_table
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

# %%
run = Run("gastric-prognosis", "audit", globals())
designs = lay_out(run, globals())

# %% [markdown]
# ## The paper's method, as one function
#
# The screen, the lasso and the choice of reference genes all learn from patients. To test the
# method, and not one lucky list, we put them in a function that sees only the patients it is
# given, and the partner cohort. Where a separate `training` cohort is given, the genes come from
# the discovery cohort and owe nothing to these patients.


# %%
def method(design, X, y):
    if design.first == design.train:
        genes = clone(make_pipeline(design.screen, design.lasso)).fit(X, y)[-1].genes_
    else:
        genes = design.chosen
    return RelativeCox(genes, design.references(genes, X))


# %% [markdown]
# ## Every step inside the folds
#
# The function is run afresh in each fold of a
# [cross-validation](../../book/guide/glossary.md), and its model scores the patients left out. A
# fold that finds no gene gives them all the same score.
#
# We score the two ends, as the paper appears to. But a clinic does not know who will land in
# between, so the tables also score all patients, with weights for those who were censored. In the
# calls, *majority* is the accuracy of calling everyone the same. The last table shows how much the
# list of genes depends on who happened to be in the fold.

# %%
nested = {target: refit_in_folds(run, design, method) for target, design in designs.items()}
audit.show_held_out(run, designs, nested)

# %% [markdown]
# ## In other cohorts
#
# Now the model of the whole training cohort travels. It is scored
# [frozen](../../book/guide/glossary.md) if the new cohort is on its scale, and cohort-adapted if
# not. A partner is left out, since it helped to choose the genes. A list given as `panel` is scored
# here too, and only here: it was chosen on the paper's training patients, and folds cannot undo
# that.
#
# A score can predict survival and still tell the doctor nothing new. So we also add it to a model
# of stage and age, and ask how much the [C-index](../../book/guide/glossary.md) gains.

# %%
models = {}
external = {}
for target, design in designs.items():
    models[target] = design.model(design.chosen)
    travelling = {design.name: models[target]}
    if design.supplied:
        travelling[f"{design.name}, supplied"] = design.model(design.supplied)
    for label, model in travelling.items():
        for name, transfer in transfers(design, model).items():
            external[label, name] = transfer.score(model.cox_, model.genes, **run.cv)
audit.show_external(run, designs, external)

# %% [markdown]
# ## What does stage alone achieve?
#
# This needs none of the paper's genes. Stage, from 1 to 4, is itself a risk score, and we can give
# it the very patients for whom the paper reports an [AUC](../../book/guide/glossary.md). The paper
# makes a like comparison by accuracy, with stage in two groups. Four groups keep more of what stage
# knows.

# %%
poorest = designs["poorest"]
staged = [name for name in poorest.comparable if poorest.has_stage(name)]
stage = {name: stage_alone(run, poorest, name) for name in staged}
outside = {name: found.estimate for (model, name), found in external.items() if model == "pCox"}
held_out = nested["poorest"]
on_stage = audit.show_stage(run, poorest, stage, {poorest.train: held_out.estimate} | outside)

# %% [markdown]
# The fair question for the genes is whether they add to stage. Both scores are judged on the same
# patients in the same folds, so that the difference has an interval of its own.

# %%
gain = None
if poorest.staged:
    by_stage = evaluation.rescored(held_out, poorest.stages[poorest.train])
    gain = evaluation.with_stage(held_out).minus(by_stage)
    run.metric("gain_over_stage", gain)
    run.say(f"Adding the genes of pCox to stage changes the held-out AUC by {gain}.")

# %% [markdown]
# ## Two controls
#
# What would the paper's protocol report if there were nothing to find? We let the training
# patients trade outcomes, choose genes, and score the same patients, as the paper does. The
# partner's list stays as it is, and a run that finds no gene scores one half.


# %%
def as_published(design):
    risk = design.model(design.chosen).predict(design.values[design.train])
    return held_out.outcome.value(design.y[design.train], risk)


on_noise = poorest.on_shuffles(as_published, run.effort.shuffles())
controls = {"pCox: shuffled outcomes": Control(on_noise, as_published(poorest))}

# %% [markdown]
# And does the choice of genes matter? Much of a tumour's expression follows a few broad programmes,
# so genes drawn at random often predict survival too. Random signatures of the same size, with the
# same references, take the place of ours: in the training folds, and in each external cohort. A
# subset of genes that was picked for its link to cancer is a harder rival than a whole genome.

# %%
for target, model in models.items():
    design = designs[target]
    draws = {"size": len(model.genes), "n": run.effort.panels, "most": 4 * run.effort.panels}
    if model.genes:
        pool = drawable(
            evaluation.normalised(design, model, design.train).expression.dropna(axis=1)
        )
        control = random_genes(nested[target], CoxModel(), pool, **draws)
        controls[f"{design.name}: random genes in {design.train}"] = control
    for name, transfer in transfers(design, model).items():
        control = transfer.random_genes(external[design.name, name], CoxModel(), seed=seed, **draws)
        controls[f"{design.name}: random genes in {name}"] = control
run.metric("controls", controls)
run.table(
    "controls",
    control_table(controls),
    "AUCs at the two ends: our model's, and the median and range of each control's runs. The "
    "p-value cannot fall below one over the number of runs plus one.",
)

# %% [markdown]
# ## Are the chances right?
#
# A model can rank patients well and still give them the wrong chance of death. That is what
# calibration shows. A Cox model also assumes that a gene matters as much late as early, and a small
# p-value in the table puts that in doubt.

# %%
audit.show_calibration(run, designs, nested, models)

# %% [markdown]
# ## Are two ends more powerful?
#
# The paper sets two ends against one cut. Both turn a time into two classes. The usual alternative
# keeps the time: one Cox model for each gene, on all the patients.

# %%
by_cox = cox_screen(poorest.values[poorest.first], poorest.y[poorest.first])
on_screens = audit.compare_screens(run, designs, int((by_cox["fdr"] < fdr).sum()))

# %% [markdown]
# On real data nobody knows which hits are true. So we simulate cohorts of this size, in which a
# tenth of the genes follow a hidden risk. That risk lasts, as Cox regression assumes, or ends at
# one of the two cut-offs. *Power* is the share of the true genes found at the nominal FDR, *false*
# is the share of hits that are wrong, and *matched* is the power when each screen is stopped at the
# same true share of false hits.
#
# No screen wins everywhere. Cox regression suits a gene that matters throughout, and a cut suits
# one that matters only early, which is the kind that the paper seeks.

# %%
repeats = run.effort.panels // 5
power = mean_power(poorest.ends, len(poorest.y[poorest.first]), range(seed, seed + repeats), fdr)
run.table("power", power, f"Means over {repeats} simulated cohorts, with matched power's error.")
run.metric("power", power.T)

# %% [markdown]
# ## What to take away
#
# Ask of any prognostic accuracy who was scored, whether the model had seen them, and what stage, or
# calling everyone the same, would have earned on the same patients.

# %% tags=["hide-input"]
on_model = audit.sum_up(run, poorest, held_out, stage, outside, controls, gain)
run.conclude(" ".join(filter(None, [on_stage, on_screens, on_model])))
if not discovery and (poorest_months, poorest_partner, candidate_p) == ([12, 24], "", 0.05):
    # The planted signal survives an honest test, and shuffling destroys it.
    assert held_out.estimate.low > controls[f"pCox: random genes in {poorest.train}"].median
    assert held_out.value > controls["pCox: shuffled outcomes"].median
    assert all(estimate.low > 0.5 for estimate in outside.values())
run.finish()
