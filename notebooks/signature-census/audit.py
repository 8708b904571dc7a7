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
# # A census of published signatures
#
# One audit tells you about one paper. To learn about a field, take all of its formulas, score each
# exactly as it was published, and hold them to the same tests on the same patients. How many
# predict at all? How many beat what was known before them?

# %% tags=["hide-input"]
import numpy as np

from oncorepro import audit_signatures, read_signatures
from oncorepro.papers.signature_census import census, simulate
from oncorepro.run.notebook import Run
from oncorepro.signatures.figures import alike, ranked
from oncorepro.signatures.record import record
from oncorepro.signatures.verdict import tally

# %% tags=["parameters", "hide-input"]
discovery: list[str] = []
validation: list[str] = []
knowledge = ""
effort = ""
seed = 0
jobs = -1
scheduler = ""
out = ""
genes: list[str] = []  # A table with the columns signature, gene and coefficient
outcome = "survival"  # An endpoint such as rfs, or a column of two classes
positive = ""  # The class that a high score stands for, where the words do not say
covariates = ["age", "grade"]  # The columns of the sheet that the signatures should beat
kind = "cancer"  # A column of the table that says what each signature was made for
proliferation: list[str] = []  # Other genes for the proliferation score than the 11 of PAM50

# %% tags=["hide-input"]
run = Run("signature-census", "audit", globals())
field = simulate.formulas() if run.simulated and not genes else genes
proliferation = proliferation or run.discovery[0].truth.get("proliferation", [])

# %% [markdown]
# ## Score every formula as published
#
# A published model is a sum: each gene's log2 value times its coefficient. Nothing is fitted here,
# so no cohort is spent on training, and all of them are tests. A gene that a cohort lacks adds
# nothing to the sum. Where that takes over half of the genes or of their weight, the cohort does
# not score the model. A gene that is listed twice gets the sum of its coefficients.

# %%
signatures = read_signatures(field)
audit = audit_signatures(
    signatures,
    run.discovery,
    run.validation,
    outcome=outcome,
    positive=positive,
    covariates=covariates,
    chosen_here=False,
    proliferation=proliferation,
    effort=run.effort,
    seed=seed,
    jobs=jobs,
    knowledge=run.knowledge.folder,
)
findings = census.tested(audit.findings)
metric = findings[0].outcome.metric
cohorts = run.discovery + run.validation

# %% tags=["hide-input"]
papers = {signature.about.get("pmid") for signature in signatures.values()} - {None}
source = f", from {len(papers)} papers" if papers else ""
whole = (audit.performance["weight missing"] == 0).mean()
run.say(
    f"There are {len(signatures)} formulas{source}, and {len(findings)} can be scored in at least "
    f"one cohort. In {whole:.0%} of those scores, every gene is measured."
)
particular = [note for signature in signatures.values() for note in signature.notes]
run.metric("notes on the formulas", particular)
for note in audit.notes:
    if note not in particular:
        run.say(note)

# %% [markdown]
# ## How many predict at all?
#
# Each formula's [C-index](../../book/guide/glossary.md) is pooled over the cohorts, since one
# small cohort can hardly tell 0.6 from 0.5. Among many formulas a few would pass a test by luck,
# so they are held to a false discovery rate of 5%.

# %%
ranked(findings, named=False)
run.figure(
    "census",
    f"Each formula's {metric} over the cohorts, with its 95% interval. The lines are the rivals' "
    "medians: a formula to the left of one does worse than that rival.",
    lead=True,
    on=cohorts,
)
middle = np.median([finding.estimate.value for finding in findings])
working = sum(finding.works == "yes" for finding in findings)
predicts = (
    f"Of {len(findings)} published formulas, {working} do better than chance. The median "
    f"{metric} is {middle:.2f}."
)
run.finding(predicts)

# %% tags=["hide-input"]
ratios = [finding.hazard for finding in findings if finding.hazard is not None]
if ratios:
    raised = sum(row["hr"] > 1 and row["p"] < 0.05 for row in ratios)
    lowered = sum(row["hr"] < 1 and row["p"] < 0.05 for row in ratios)
    run.say(
        f"By the test that papers use, {raised} have a pooled hazard ratio above 1 at p < 0.05, "
        f"and {lowered} have one below 1. Luck would give about {0.025 * len(ratios):.0f} of each."
    )
    run.metric("hazard ratios", {"above 1": raised, "below 1": lowered})

# %% [markdown]
# ## How many beat what was known?
#
# A formula that predicts has yet to show that its genes matter. Its rivals are random genes, a
# plain proliferation score, and the covariates that every pathology report has. The formula's
# weights were fitted to an outcome, so those of the random genes are too, on all the patients here
# outside the fold that they score. That gives them an edge, since those patients are of the very
# kind that tests them. To *beat* a rival is to put the same patients in a clearly better order. To
# *add* to the covariates is less: the score need only keep an effect in a model beside them.

# %%
hurdles = census.hurdles(findings)
run.table(
    "hurdles",
    hurdles,
    "How many formulas pass each test. Each test includes the first.",
    on=cohorts,
)
run.table(
    "cohorts",
    census.by_cohort(audit.performance),
    f"The {metric} in each cohort, of the median formula and of its rivals.",
)

# %% tags=["hide-input"]
beats = tally(findings)
rivals = audit.tables["verdicts"][["random", "proliferation", "clinical"]].median().dropna()
names = {"random": "fitted random genes", "clinical": "the covariates"}
levels = "; ".join(f"{names.get(name, name)}, {value:.2f}" for name, value in rivals.items())
if levels:
    run.finding(f"{beats} The rivals' {metric} is: {levels}.".strip())
run.metric("hurdles", hurdles.to_dict("index"))

# %% [markdown]
# ## Are they different signatures?
#
# Two formulas with no gene in common can put patients in the same order, if both follow one
# process in the tumour. So we compare their scores, with each other and with proliferation.

# %%
similarity = next(table for name, table in audit.tables.items() if name.endswith("similarity"))
alike(similarity, named=False)
run.figure(
    "alike",
    "The correlation of each pair of scores. A red block is a group that agrees.",
    on=cohorts,
)

# %%
likeness = census.likeness(findings)
if len(likeness) > 2:
    census.plot_likeness(likeness, metric)
    run.figure(
        "proliferation", f"Each formula's {metric}, by its likeness to proliferation.", on=cohorts
    )
    r = likeness["r"].corr(likeness["value"], method="spearman")
    run.finding(
        f"Across the formulas, the {metric} has a rank correlation of {r:.2f} with how closely the "
        "score follows proliferation."
    )
    run.metric("likeness to proliferation", r)

# %% [markdown]
# ## Is this fair to the formulas?
#
# It can err both ways. A formula made for one kind of tumour may fail in another through no fault
# of its own, so we count each kind apart.

# %%
kinds = census.by_kind(findings, kind)
if len(kinds):
    run.table(
        "kinds",
        kinds,
        f"The formulas by what they were made for, with the median {metric}.",
        on=cohorts,
    )

# %% [markdown]
# A formula may also have been trained on one of these very cohorts, which would flatter it. We
# cannot tell which, so we assume the worst: each formula loses the cohort in which it does best.
# That is too harsh for an honest formula, and so gives a floor.

# %%
floor = census.without_best_cohort(findings)
if floor:
    still = sum(finding.works == "yes" for finding in floor)
    lower = np.median([finding.estimate.value for finding in floor])
    run.finding(
        f"Without its best cohort, the median formula falls to {lower:.2f}, and {still} of "
        f"{len(floor)} still do better than chance."
    )
    run.metric("without the best cohort", {"median": lower, "better than chance": still})

# %% [markdown]
# Last, a coefficient belongs to the platform that it was fitted on, and one copied from a paper
# may be miscopied. A low figure here is thus no verdict on a paper, and this page names none. The
# saved tables have every row, for authors who want to check their own.
#
# **The lesson.** "Significant in an independent cohort" is a bar that many formulas clear. Ask
# what proliferation and the pathology report score on the same patients.

# %% tags=["hide-input"]
audit.advice = ["To examine one formula, with its curves and hazard ratios, run `signature-audit`."]
record(run, audit, f"{predicts} {beats}".strip())
if run.simulated and not genes and outcome == "survival":
    answers = {finding.signature.name: finding.works for finding in findings}
    assert all(answers[name] == "yes" for name in answers if name.startswith("new"))
    assert sum(answers[name] == "yes" for name in answers if name.startswith("idle")) <= 1
run.finish()
