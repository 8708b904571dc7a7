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
# # Try a hundred models, and report one honest number
#
# A popular way to build a signature is to screen the genes, fit a hundred combinations of
# learners, and keep the one that scores best over all the cohorts at hand. Trying many models does
# no harm. The harm is in reporting the score by which the winner was picked.
#
# Here we run such a search, and ask what its result would be worth for the next patient. It is for
# research, and not for clinical use.

# %% tags=["hide-input"]
from oncorepro.papers.signature_builder.record import record
from oncorepro.run.notebook import Run
from oncorepro.signatures.build import wording
from oncorepro.signatures.build.built import Built
from oncorepro.signatures.build.customary import customary_score
from oncorepro.signatures.build.formula import formulas
from oncorepro.signatures.build.nested import nested_search
from oncorepro.signatures.build.problem import Problem
from oncorepro.signatures.build.validation import able_to_test, audit_formula

# %% tags=["parameters", "hide-input"]
discovery: list[str] = []
validation: list[str] = []
knowledge = ""
effort = ""
seed = 0
jobs = -1
scheduler = ""
out = ""
outcome = ""  # A column of classes, or an endpoint such as rfs; by default survival, or else group
positive = ""  # The class that a high score stands for, where the words do not say
covariates: list[str] = ["stage", "age"]  # Columns that the signature should beat, and add to
genes: list[str] = []  # The candidates: a list of genes, or a file of them; by default, all
max_genes = 20  # The most genes that the formula may have

# %% tags=["hide-input"]
run = Run("signature-builder", "audit", globals())

# %% [markdown]
# ## Which genes may be chosen?
#
# A formula is of no use in a cohort that lacks its genes. So the candidates are the genes that
# every cohort measures in every sample. That is all we take from the validation cohorts for now:
# their outcomes stay unread until the formula is final.

# %%
problem = Problem.of(
    run.discovery,
    run.validation,
    outcome=outcome,
    positive=positive,
    covariates=covariates,
    genes=genes,
    max_genes=max_genes,
    effort=run.effort,
    seed=seed,
    knowledge=run.knowledge.folder,
)
built = Built(problem)
run.say(f"{wording.of_problem(problem)} {built.new_notes()}")

# %% [markdown]
# ## The search
#
# A *pipeline* has three steps. A screen keeps the genes that follow the outcome best, one at a
# time. A *selector* ranks those, and its list is cut to a length. A *learner* turns the genes that
# are left into a score. So "lasso 10 + forest" is a random forest on the first ten genes to enter
# the lasso.
#
# - **Selectors:** the screen's own order, the lasso, stability selection, boosting, forest
#   importance, stepwise regression, or none ("screen only").
# - **Linear learners:** ridge, lasso, elastic net, componentwise boosting, principal components,
#   partial least squares, a support vector machine (SVM), and the signed mean.
# - **Non-linear learners:** boosted trees and a random forest.
#
# Most learners also have a setting, such as a penalty. One inner
# [cross-validation](../../book/guide/glossary.md), which repeats the screen in each fold, both
# tunes the pipelines and ranks them.

# %%
search = problem.search()
search.fit(problem.X, problem.y)

run.say(built.add_search(search))
built.show(run, "inner", rows=8)

# %% [markdown]
# ## What is the search worth?
#
# Each inner score is fair taken alone, but the highest of hundreds owes something to luck. Choosing
# is a way of learning, and it needs a test like any other. So we treat the whole search as one
# model: set some patients aside, run everything on the rest, and let the winner score those who
# were set aside. This is *nested* cross-validation. The winner may differ from fold to fold, since
# what is being tested is the way of choosing.

# %%
nested = nested_search(search, problem.X, problem.y, run.effort)

run.say(built.add_nested(nested))
built.show(run, "failures")

# %% [markdown]
# ## A formula that fits on a line
#
# A forest cannot be printed in a paper or checked by hand. We want a short linear formula, and many
# of those score within noise of each other. The rule is to take the one with the fewest genes whose
# inner score is within one standard error of the best. The same rule ran in every outer fold, so it
# has a nested score of its own.
#
# The folds also show how far to trust the names of the genes. Where many genes carry the same
# signal, the score can be steady while the list changes.

# %%
chosen = formulas(search, built.nested.formula, problem.arm.cohort)

run.say(built.add_formulas(chosen))
built.show(run, "formula", "frequency")

# %% [markdown]
# ## The customary score
#
# The formula is final, so we may now read the validation outcomes. First we do what is customary:
# score every pipeline in every cohort, the training one included, and report the best mean. That
# figure is flattered twice. The training column rewards a model for memorising its patients, and
# the other cohorts cannot test a winner that they helped to pick.
#
# To see how much that is worth, we do it all again on
# [shuffled labels](../../book/guide/glossary.md), where there is nothing to find.

# %%
others = able_to_test(problem.study, search.outcome)
customary = customary_score(search, problem.X, problem.arm.cohort, others, run.effort.shuffles())

run.say(built.add_customary(customary))
built.show(run, "pipelines")

# %% [markdown]
# ## Does the formula hold in other cohorts?
#
# Our formula owes nothing to that heat map, so for it the validation cohorts are still a test. It
# gets the checks of the [signature audit](../../book/signature-audit.md): it must beat chance,
# random genes, the clinical covariates and a proliferation score. A cohort on the training scale is
# scored [frozen](../../book/guide/glossary.md), and any other
# [cohort-adapted](../../book/guide/glossary.md).

# %%
for formula in chosen:
    audit = audit_formula(formula, problem.study)
    run.say(built.add_audit(formula, audit))
if notes := built.new_notes():
    run.say(notes, "skipped")

built.show(run, "ladder", "rivals", "survival", "roc", "multivariable", "calibration")

# %% [markdown]
# ## The scores side by side
#
# A score means little until it stands beside what it must beat on the same patients: genes that
# nobody chose, and what the clinic knows already.

# %%
run.say(built.conclude())
built.show(run, "scores", "honest")

# %% [markdown]
# ## The lesson
#
# Search as widely as you like, but put the search inside the folds, and spend a validation cohort
# on one finished model. A score by which a winner was picked says little until you know what the
# same search scores on shuffled outcomes.

# %% tags=["hide-input"]
record(run, built)
run.finish()
