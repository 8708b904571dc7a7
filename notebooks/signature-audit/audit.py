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
# # Is this signature any good?
#
# A signature is a list of genes, or a formula over them, that is said to predict something about a
# patient. It deserves belief if it passes three tests, each harder than the last. It must predict
# for patients who had no part in making it. It must do so better than genes that nobody chose. And
# it must tell a doctor something that the pathology report does not.

# %% tags=["hide-input"]
from oncorepro import audit_signatures, read_signatures
from oncorepro.run.notebook import Run
from oncorepro.signatures.record import record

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
genes: list[str] = []  # A list of genes, or a file: a list, a table of coefficients, or GMT
score = ""  # How genes become a score: published, mean or refit. By default, as the file allows
cutoff: float | None = None  # The published score above which a patient is high
chosen_here = True  # Whether the discovery cohort helped to choose the genes or their weights
outcome = "both"  # A column of classes, an endpoint such as rfs, group, survival, or both of those
positive = ""  # The class that a high score stands for, where the words do not say
covariates = ["stage", "age"]  # The columns of the sheet that the signature should add to
years: list[float] = [1, 3, 5]  # When the AUC of survival is taken
proliferation: list[str] = []  # Other genes for the proliferation score than the 11 of PAM50

# %% tags=["hide-input"]
run = Run("signature-audit", "audit", globals())
planted = run.discovery[0].truth  # Only a simulated cohort has one.
genes = genes or planted.get("genes", [])
proliferation = proliferation or planted.get("proliferation", [])

# %% [markdown]
# ## From genes to a score
#
# Each patient needs one number, and there are three ways to get it. A formula with coefficients is
# used *as published*: nothing is fitted, so one with the wrong signs scores below chance. A list
# with directions can be a *signed mean* of its standardised genes. A bare list is *refitted*: a
# ridge regression gives the genes their weights, and tunes its own penalty on its training
# patients.
#
# One call does the whole audit. The rest of this page reads its result.

# %%
signatures = read_signatures(genes)
audit = audit_signatures(
    signatures,
    run.discovery,
    run.validation,
    training=run.training if training else (),
    outcome=outcome,
    positive=positive,
    covariates=covariates,
    score=score,
    cutoff=cutoff,
    chosen_here=chosen_here,
    years=years,
    proliferation=proliferation,
    effort=run.effort,
    seed=seed,
    jobs=jobs,
    knowledge=run.knowledge.folder,
)
for sentence in audit.verdicts + audit.notes:
    run.finding(sentence)

# %% [markdown]
# A gene is left out where a cohort lacks it, where it never varies, or where over a fifth of its
# values are missing. Nothing is filled in. With under half of its genes, or of their weight, what
# is left is no longer the signature, and that cohort gives no score.

# %%
audit.show(run, "gaps", otherwise="Every gene could be used in every cohort.")

# %% [markdown]
# ## Does it predict for new patients?
#
# Classes are judged by the [AUC](../../book/guide/glossary.md), and a time to an event by the
# [C-index](../../book/guide/glossary.md). Either is the share of pairs of patients that the score
# puts in the right order, so a coin gets 0.5.
#
# A refitted list is scored by [cross-validation](../../book/guide/glossary.md) in the first cohort:
# each patient by a model that never saw them. That cannot undo the choice of the genes. If the same
# patients helped to choose them, even pure noise looks good, so such a cohort is shown but is *no
# evidence*. The other cohorts are scored [frozen](../../book/guide/glossary.md) if they are on the
# scale of the first, and [cohort-adapted](../../book/guide/glossary.md) if not.
#
# The verdict pools the cohorts that are evidence. To take the best of several would give noise
# several tries.

# %%
audit.show(run, "summary", "ranking", rows=25)

# %% [markdown]
# ## Does it beat its rivals?
#
# Better than chance is a low bar. In many cancers most genes go with the outcome, often because
# they go with how fast the cells divide
# ([Venet et al. 2011](https://doi.org/10.1371/journal.pcbi.1002240)). So the signature meets three
# rivals, on the same patients:
#
# - **Random genes**, as many as it has, and treated as it was. A formula's weights were fitted on
#   its authors' patients, and fitting alone can make any genes predict. So the random genes get
#   weights too, learned on other patients than those that they score.
# - **The covariates**, such as stage and age, in a cross-validated model of their own.
# - **Proliferation**: the mean of genes of cell division, in the direction that suits it.
#
# Several signatures are each other's rivals too. Two with no gene in common may still put the
# patients in the same order.

# %%
audit.show(run, "ladder", "rivals", "differences", "similarity", rows=25)

# %% [markdown]
# ## What a manuscript shows
#
# Curves for high and low scores are the usual picture. They look their best when the cut was
# searched for, so here it is the published one or the median. The
# [hazard ratio](../../book/guide/glossary.md) for one standard deviation needs no cut at all, and
# can be pooled over cohorts.

# %%
alone = "This part is for one signature at a time, and for survival or two classes."
audit.show(run, "roc", "calls", "survival", "risk-groups", otherwise=alone)
audit.show(run, "forest", "hazards", "concordance", "time-auc")

# %% [markdown]
# ## Does it add to what the clinic knows?
#
# A signature need not beat stage to be of use. It is enough that it parts patients whom stage
# leaves together. So the score goes into one model with the covariates, and must keep its effect
# there. Tumour against normal gets no such test, since nearly anything would pass it.

# %%
alone = "This part is for one signature at a time, in cohorts that have the covariates."
audit.show(run, "multivariable", "added-value", rows=40, otherwise=alone)
audit.show(run, "correlations")

# %% [markdown]
# ## Can its probabilities be trusted?
#
# A score can put patients in the right order and still tell each the wrong risk. *Calibration* asks
# whether a predicted 30% comes true three times in ten. *Net benefit* asks whether acting on the
# prediction beats acting on everyone, or on no one
# ([Vickers and Elkin 2006](https://doi.org/10.1177/0272989X06295361)).

# %%
alone = (
    "Only a single refitted list, or a logistic formula with its intercept, gives probabilities."
)
audit.show(run, "calibration", otherwise=alone)

# %% [markdown]
# ## Which genes carry the signal?
#
# A gene that does well alone, but whose removal costs nothing, repeats what the others say. These
# figures only describe one cohort. To drop genes by them is a new choice, which needs new patients
# to test it.

# %%
audit.show(run, "genes", otherwise="This part is for one signature at a time.")

# %% [markdown]
# ## What a paper should report
#
# REMARK ([McShane et al. 2005](https://doi.org/10.1038/sj.bjc.6602678)) lists 20 things that a
# study of a prognostic marker should state. Here is what this run knows of them.

# %%
audit.show(run, "patients", "remark")

# %% [markdown]
# **The lesson.** A signature's figure means little until you know which patients it came from, and
# what random genes and the pathology report would have scored on them.

# %% tags=["hide-input"]
record(run, audit)
if planted and genes == planted.get("genes") and outcome == "both":
    for finding in audit.findings:
        own = finding.checks[0]
        assert own.estimate.low > 0.5 and own.random.p <= 0.05
run.finish()
