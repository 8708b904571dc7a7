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
# A clinic meets a patient whom the model has never seen, and does not know whether they will land
# at one end of survival or in between. Here the paper's method is scored in that way, beside
# stage, chance and random genes. Last, a simulation asks whether two ends really find more true
# genes.

# %% tags=["hide-input"]
from functools import partial
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit import survival
from oncorepro.audit.controls import random_panels, shuffled
from oncorepro.audit.metrics import auc, interval
from oncorepro.audit.panel import MODES, present
from oncorepro.audit.resampling import patient_folds
from oncorepro.errors import InputError
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.papers.gastric_prognosis.power import SCENARIOS, screen_power
from oncorepro.papers.gastric_prognosis.protocol import NAMES, contrast, design, score_calls
from oncorepro.papers.gastric_prognosis.stratification import hits
from oncorepro.papers.gastric_prognosis.within_sample import STAGE_CODES, RelativeCox
from oncorepro.parallel import pmap
from oncorepro.plots.audit import ladder, null_distribution
from oncorepro.plots.survival import calibration_plot, forest, p_text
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

# %%
run = Run("gastric-prognosis", "audit", globals())

# %%
cohorts = {
    c.name: run.count(
        "one tumour a patient, with follow-up", run.count("as read", c).with_survival()
    )
    for c in run.discovery + run.training + run.validation
}
values = {name: cohort.log2() for name, cohort in cohorts.items()}
outcomes = {name: cohort.samples for name, cohort in cohorts.items()}
asked = {"poorest": (poorest_months, poorest_partner), "best": (best_months, best_partner)}
designs = {t: design(t, *asked[t], cohorts, run.discovery, run.training) for t in asked}
first, train = designs["poorest"].first, designs["poorest"].train
cutoffs = {"poorest": poorest_cutoff, "best": best_cutoff}
folds = min(cv_folds, run.effort.folds(cv_folds))

if obstacle := designs["poorest"].obstacle():
    raise InputError(obstacle)
if obstacle := designs["best"].obstacle():
    run.skip("the best prognosis", obstacle)
    del designs["best"]

# %% [markdown]
# ## The paper's method, as one function
#
# The screen, the lasso, the choice of reference genes and the Cox models all learn from the
# patients that `fit` is given, and from the partner cohort. With no gene left, a model gives every
# patient the same score.

# %%
X, y, draws = values[train], outcomes[train], run.effort.bootstraps
lasso = LassoCox(folds, run.effort.repeats(1), seed)
selectors = {t: make_pipeline(plan.screen(candidate_p), lasso) for t, plan in designs.items()}
chosen = {t: clone(s).fit(values[first], outcomes[first]) for t, s in selectors.items()}
kinds = {"genes": ""}
if y.get("stage", pd.Series()).notna().mean() >= 0.5:
    kinds["genes + stage"] = "stage"


def fit(target, selector, X, y):
    """`selector` is None if the genes were chosen on all the data, or on another cohort."""
    genes = (clone(selector).fit(X, y) if selector and first == train else chosen[target])[
        -1
    ].genes_
    references = designs[target].references(X, genes, reference_genes)
    return {kind: RelativeCox(genes, references, stage).fit(X, y) for kind, stage in kinds.items()}


models = {target: fit(target, None, X, y) for target in designs}
signatures = {t: m["genes"].genes for t, m in models.items() if m["genes"].genes}

# %% [markdown]
# ## Every step inside the folds
#
# Each training patient gets a score, and a chance of death by the target's cut-off, from models
# that never saw them.


# %%
def predictions(target, model, terms):
    chance = model.cox_.predict_death(terms, designs[target].ends.months)
    return pd.DataFrame({"risk": np.exp(model.cox_.predict(terms)), "chance": chance}, terms.index)


def held_out(task):
    target, (inside, outside) = task
    fitted = fit(target, selectors[target], X.iloc[inside], y.iloc[inside])
    terms = {kind: model.terms(X.iloc[outside], y.get("stage")) for kind, model in fitted.items()}
    tables = {kind: predictions(target, fitted[kind], terms[kind]) for kind in kinds}
    return tables, fitted["genes"].genes, fitted["genes"].terms_.index


outer = patient_folds(y["os_event"], None, run.effort.folds(), seed)
nested = {t: pmap(held_out, [(t, fold) for fold in outer], "folds") for t in designs}

# %%
rows = {}
for target, results in nested.items():
    counts = pd.Series([gene for _, genes, _ in results for gene in genes]).value_counts()
    sizes = [len(genes) for _, genes, _ in results]
    rows[NAMES[target]] = [min(sizes), max(sizes), len(counts), (counts > len(outer) / 2).sum()]
table = pd.DataFrame(rows, ["fewest", "most", "in any fold", "in most folds"]).T
run.table("stability", table.rename_axis("model"), f"How many genes the {len(outer)} folds chose.")

# %% [markdown]
# The other cohorts are scored by the models of the whole training cohort, both {term}`frozen` and
# {term}`cohort-adapted`. Stage alone, from 1 to 4, needs no fitting and no genes.

# %%
scores = {}
for (target, plan), kind in product(designs.items(), kinds):
    model = models[target][kind]
    scores[target, kind, train, "nested"] = pd.concat(t[kind] for t, *_ in nested[target])
    if target not in signatures:
        continue
    scores[target, kind, train, "training data"] = predictions(target, model, model.terms_)
    for name in [name for name in cohorts if name != train and name not in plan.left_out(model)]:
        terms = model.terms(values[name], outcomes[name].get("stage"))
        for mode in MODES:
            seen = terms.assign(**present(terms, model.terms_[model.genes], mode))
            scores[target, kind, name, mode] = predictions(target, model, seen)
for target, name in product(designs, [name for name in cohorts if cohorts[name].has("stage")]):
    stage = outcomes[name]["stage"].map(STAGE_CODES["stage"]).dropna()
    scores[target, "stage alone", name, "no fit"] = stage.astype(float).to_frame("risk")

# %% [markdown]
# ## Ranking all patients
#
# The AUC at the target's cut-off and Uno's {term}`C-index` use every patient, and weight
# for those who were censored.


# %%
def ranking(task):
    ends, y, risk = task
    return {
        "auc": survival.time_auc_interval(y, risk, ends.months, draws, seed),
        "c_index": survival.c_index_interval(y, risk, draws, seed),
    }


patients = {key: outcomes[key[2]].loc[table.index] for key, table in scores.items()}
tasks = [(designs[key[0]].ends, patients[key], table["risk"]) for key, table in scores.items()]
ranked = dict(zip(scores, pmap(ranking, tasks, "intervals"), strict=True))
run.metric("ranking", {" / ".join(key): row for key, row in ranked.items()})
levels = ["prognosis", "model", "cohort", "scored"]
run.table(
    "ranking",
    pd.DataFrame({k: {m: str(e) for m, e in r.items()} for k, r in ranked.items()}).T.rename_axis(
        levels
    ),
)

# %%
for target, plan in designs.items():
    rows = [
        {"section": f"{name} ({plan.role(name)})", "row": f"{kind}, {how}".removesuffix(", no fit")}
        | {"series": {"auc": f"AUC at {plan.ends.months:g} months", "c_index": "C-index"}[metric]}
        | estimate._asdict()
        for name in cohorts
        for (t, kind, cohort, how), row in ranked.items()
        for metric, estimate in row.items()
        if (t, cohort) == (target, name) and how != "cohort-adapted"
    ]
    ladder(
        pd.DataFrame(rows).set_index("row"), f"AUC or C-index, {target} prognosis", {"chance": 0.5}
    )
    run.figure(
        f"{target}-ranking",
        f"How well {NAMES[target]} and stage rank all patients, with 95% intervals. The saved "
        "table adds the cohort-adapted figures.",
    )

# %% [markdown]
# ## From the paper's figure to ours
#
# Two things change between the paper's protocol and the leak-free one: who is scored, and whether
# the model has seen them. The ladder changes one at a time.

# %%
ends, rungs = designs["poorest"].ends, {}
short = ends.labels(y)
for how in ("training data", "nested"):
    if (key := ("poorest", "genes", train, how)) in scores:
        rungs[f"{how}, two ends"] = interval(auc, short, scores[key]["risk"], None, draws, seed)
        rungs[f"{how}, all patients"] = ranked[key]["auc"]
honest, published = rungs["nested, all patients"], rungs.get("training data, two ends")
paper = run.published("poorest-auc-acrg")
run.metric("ladder", rungs)
table = pd.DataFrame(list(rungs.values()), list(rungs))
ladder(
    table,
    f"AUC of pCox for death within {ends.months:g} months",
    {"the paper": paper, "chance": 0.5},
)
caption = f"Our pCox in {train}, with 95% intervals. The last row is the leak-free figure."
run.figure("ladder", f"{caption} {designs['poorest'].caveat()}".strip())

# %% [markdown]
# ## Accuracy beside its baseline
#
# Where few patients are in the target group, calling nobody is already accurate. *All* means every
# patient whose class at the target's own cut-off is known. *Nested* scores come from the folds.
# Substitute reference genes can make the cut-off call a whole cohort of another platform one way,
# which says nothing about the paper's reference genes.

# %%
rows = {}
for key, table in scores.items():
    target, kind, *_ = key
    cutoff, both = 2.5 if kind == "stage alone" else cutoffs[target], designs[target].ends
    for who, cut in {"two ends": both, "all": both.gap(0)}.items():
        if row := score_calls(cut, patients[key], table["risk"], cutoff, draws, seed):
            rows[*key, who] = row
calls = pd.DataFrame(rows).T.rename_axis([*levels, "population"]).astype({"patients": int})
run.table("accuracy", calls.sort_index())
run.metric("accuracy", {" / ".join(key): row for key, row in rows.items()})
for target in designs:
    table = calls.xs(target).drop(columns="auc").query("scored != 'cohort-adapted'")
    table = table.query("cohort == @train or population == 'all'").sort_index(level=[1, 0])
    caption = (
        f"Calls of the {target} prognosis. Low and high bound the accuracy; majority is what "
        "calling everyone the same earns."
    )
    run.table(f"{target}-accuracy", table, caption, 30)

# %% [markdown]
# ## Calibration and proportional hazards
#
# A model can rank patients well and still give them the wrong chances. And a Cox model assumes
# that a gene matters as much late as early, which a small p-value below puts in doubt.

# %%
_, panes = plt.subplots(1, len(designs), figsize=(4.4 * len(designs), 4), squeeze=False)
for ax, (target, plan) in zip(panes[0], designs.items(), strict=True):
    tables = {
        f"{key[2]}, {key[3]}": survival.calibration(
            patients[key], table["chance"], plan.ends.months
        )
        for key, table in scores.items()
        if key[:2] == (target, "genes") and key[3] != "training data"
    }
    run.table(f"{target}-calibration", pd.concat(tables, names=["cohort", "quarter"]))
    shown = {name: table for name, table in tables.items() if not name.endswith("adapted")}
    calibration_plot(shown, ax).set_title(f"{NAMES[target]}, {plan.ends.months:g} months")
run.figure(
    "calibration",
    "Predicted and observed deaths in each quarter of risk, with 95% intervals. A calibrated model "
    "follows the diagonal.",
)
drift = {
    (NAMES[t], k): models[t][k].cox_.proportional_hazards().loc["GLOBAL"]
    for t in signatures
    for k in kinds
}
if drift:
    table = pd.DataFrame(drift).T.rename_axis(["model", "inputs"]).astype({"df": int})
    run.table("proportional-hazards", table, f"Tests of proportional hazards in {train}.")

# %% [markdown]
# ## What the genes add to stage and age
#
# Only scores from unseen patients count here: nested ones in the training cohort, and frozen ones
# in the external cohorts. A nested score gets no test and no interval: each patient's outcome
# has shaped the other folds' scores, so the usual ones are too confident, even on pure noise.

# %%
unseen = {
    (target, name): np.log(table["risk"])
    for (target, kind, name, how), table in scores.items()
    if kind == "genes"
    and (how == "nested" or (how, designs[target].role(name)) == ("frozen", "external"))
}
added = {}
for (target, name), score in unseen.items():
    own = outcomes[name].loc[score.index]
    if survival.clinical_covariates(own).empty:
        run.skip(f"what {NAMES[target]} adds in {name}", "It has neither stage nor age.")
        continue
    cv = patient_folds(own["os_event"], None, run.effort.folds(), seed)
    added[NAMES[target], name] = survival.added_value(score.to_frame(), own, cv, draws, seed)
    if name == train:
        added[NAMES[target], name][["low", "high", "p"]] = np.nan
if added:
    table = pd.DataFrame(added).T.rename_axis(["model", "cohort"]).astype({"patients": int})
    run.metric("added_value", {" / ".join(key): row for key, row in added.items()})
    caption = (
        "The C-index of stage and age, where known, alone (clinical) and with the score "
        "(combined). Low and high bound the gain; p tests the score's coefficient, not the gain."
    )
    run.table("added-value", table, caption)

# %%
hazards = {}
for target in signatures:
    own = {name: score for (t, name), score in unseen.items() if t == target and name != train}
    rows = {name: survival.hazard_per_sd(outcomes[name].loc[s.index], s) for name, s in own.items()}
    outside = pd.DataFrame(rows).T.dropna()
    if len(outside) >= 2:
        rows["external cohorts, pooled"] = survival.pooled_hazard(outside)
    else:
        run.skip(
            f"the pooled hazard ratio of {NAMES[target]}",
            "It needs two external cohorts with the genes.",
        )
    hazards |= {f"{NAMES[target]}: {name}": row for name, row in rows.items()}
if hazards:
    run.metric("hazard_ratios", hazards)
    forest(pd.DataFrame(hazards).T, "Hazard ratio for one standard deviation")
    run.figure(
        "hazard-ratios",
        "The hazard of death for one standard deviation of a log score, externally.",
    )

# %% [markdown]
# ## Controls
#
# First the paper's protocol runs on training patients who have traded outcomes. The partner's list
# of genes stays as it is, and a run that finds no gene scores one half.


# %%
def published_protocol(order):
    traded = y.iloc[order.to_numpy()].set_axis(y.index)
    risk = fit("poorest", selector, X, traded)["genes"].predict(X)
    labels = ends.labels(traded)
    return auc(labels, risk[labels.index])


screen, selector = chosen["poorest"][0], clone(selectors["poorest"])
if not screen.alone_:
    selector.set_params(biendscreen__fallback=[])
slow = screen.counts is not None or (screen.alone_ and len(screen.fallback) > 2000)
order, observed = pd.Series(range(len(y)), y.index), published.value if published else 0.5
no_signal = shuffled(
    published_protocol, order, observed, run.effort.shuffles(slow), seed, None, y.get("batch")
)
controls = {"pCox: shuffled outcomes": no_signal}

# %% [markdown]
# Then random signatures of the same size, normalised by the same references, take the place of the
# chosen genes: in the same folds of the training cohort, and in each external cohort.


# %%
def panel_auc(panel, months, name):
    if name == train:
        return survival.time_auc(y, survival.panel_risks(panel.loc[train], y, outer), months)
    risk = CoxModel().fit(panel.loc[train], y).predict(panel.loc[name])
    return survival.time_auc(follow_up[name].loc[panel.loc[name].index], risk, months)


follow_up = {name: table[["os_months", "os_event"]] for name, table in outcomes.items()}
for target, name in [key for key in unseen if key[0] in signatures]:
    references, months = models[target]["genes"].references, designs[target].ends.months
    both = pd.concat({train: X, name: values[name].loc[unseen[target, name].index]}, join="inner")
    if name == train:
        both = pd.concat({train: X})
    ratios = both.dropna(axis=1).drop(columns=references).sub(both[references].mean(axis=1), axis=0)
    own = ranked[target, "genes", name, "nested" if name == train else "frozen"]["auc"].value
    if not np.isnan(own):
        score, size = partial(panel_auc, months=months, name=name), len(signatures[target])
        control = random_panels(score, ratios, size, own, run.effort.panels, seed)
        controls[f"{NAMES[target]}: random genes in {name}"] = control

# %%
table = pd.DataFrame(
    [{"observed": c.observed} | c.summary() for c in controls.values()], list(controls)
)
run.table(
    "controls",
    table,
    "Our model's AUC (observed), and the median and range of n runs of each control. "
    "The p-value cannot fall below 1/(n + 1).",
)
run.metric("controls", controls)
run.metric("shuffled", no_signal)
if no_choice := controls.get(f"pCox: random genes in {train}"):
    run.metric("random_genes", no_choice)
    null_distribution(no_choice.values, honest.value, "AUC, all patients", "random genes")
    subset = cohorts[train].genes == "subset"
    run.figure(
        "random-genes",
        f"Random signatures in {train}, beside the leak-free AUC of pCox."
        + subset
        * " They come from a subset of genes, which may be richer in signal than a genome.",
    )

# %% [markdown]
# ## Are two ends more powerful?
#
# On real data nobody knows which hits are true. So we simulate cohorts of this size, in which 100
# of 1,000 genes follow a hidden risk. That risk lasts, as Cox regression assumes, or ends at
# one of the two cut-offs. *Power* is the share of the true genes found at the nominal FDR,
# *false* is the share of hits that are wrong, and *matched* is the power when each screen is
# stopped at the same true share of false hits.

# %%
size, repeats = len(outcomes[first]), run.effort.panels // 5
tasks = list(product(SCENARIOS, range(seed, seed + repeats)))
runs = pmap(lambda task: screen_power(ends, size, *task, fdr), tasks, "simulations")
runs = pd.concat(runs, keys=tasks, names=["scenario", "run"]).groupby(
    ["scenario", "screen"], sort=False
)
power = runs.mean().assign(standard_error=runs["matched"].sem())
run.table(
    "power", power, f"Means over {repeats} simulated cohorts, with the error of matched power."
)
run.metric("power", {" / ".join(key): row for key, row in power.iterrows()})

real = {"one cut": ends.gap(0), "two ends": ends}
real = {name: hits(contrast(cohorts[first], cut), fdr)["relaxed"] for name, cut in real.items()}
real["Cox"] = (cox_screen(values[first], outcomes[first])["fdr"] < fdr).sum()
run.metric("screen_hits", real)

# %% [markdown]
# ## What to take away
#
# Ask of any prognostic accuracy who was scored, whether the model had seen them, and what calling
# everyone the same would have earned.

# %% tags=["hide-input"]
tested = {}
for name in [name for name in cohorts if designs["poorest"].role(name) == "external"]:
    row = ranked.get(("poorest", "genes", name, "frozen"))
    if row and not np.isnan(row["auc"].value):
        tested[name] = row["auc"]
    elif published:
        reason = designs["poorest"].left_out(models["poorest"]["genes"]).get(name)
        run.skip(f"pCox in {name}", reason or "Nobody dies before the cut-off, or lives past it.")
run.metric("external", tested | {"mode": "frozen"})
if not tested:
    run.skip("external", "No external cohort can be scored by pCox.")
if not published:
    for key in ("as_published", "random_genes"):
        run.skip(key, "No signature was found.")

run.headline(metric=f"AUC for death within {ends.months:g} months", paper=paper, baseline=0.5)
run.headline(as_published=published and published.value, shuffled=no_signal.median)
run.headline(leak_free=honest.value, interval=[honest.low, honest.high])
run.headline(random_genes=no_choice and no_choice.median)
run.headline(external={name: estimate.value for name, estimate in tested.items()} or None)

# %% tags=["hide-input"]
text = f"On patients that it has not seen, our pCox has an AUC of {honest}"
text += "." if honest.low > 0.5 else ", not clearly above chance."
if published:
    text += f" Random genes give {no_choice.median:.2f} ({p_text(no_choice.p)})."
    text += " No partner cohort helped to choose its genes." * screen.alone_
if not screen.alone_ and (caveat := designs["poorest"].caveat()):
    text += f" {caveat} So this says little about the paper's own genes."
run.finding(text)
if tested:
    each = [f"{value} in {name}" for name, value in tested.items()]
    run.say(f"In the external cohorts, with all patients scored, its AUC is {words(each)}.")

fullest = list(kinds)[-1]
if (key := ("poorest", fullest, train, "nested", "all")) in calls.index:
    row = calls.loc[key]
    run.finding(
        f"At the fixed cut-off, our pCox{' with stage' * (fullest != 'genes')} finds "
        f"{row['sensitivity']:.0%} of the deaths within {ends.months:g} months. It is right in "
        f"{row['accuracy']:.0%} of unseen patients ({row['low']:.0%} to {row['high']:.0%}); "
        f"calling everyone the same is right in {row['majority']:.0%}."
    )

if added:
    gains = pd.Series([row["gain"] for row in added.values()])
    span = " to ".join(dict.fromkeys(f"{gain:+.3f}" for gain in (gains.min(), gains.max())))
    text = f"Added to stage and age, where known, our scores change the C-index by {span}."
    adjusted = [
        f"{model} has {p_text(row['p'])} in {name}"
        for (model, name), row in added.items()
        if name != train
    ]
    run.finding(text + f" Adjusted for them, {words(adjusted)}." * bool(adjusted))

shares = power["matched"].map("{:.0%}".format).to_dict()
lasting, early = (
    words([shares.get((scenario, name), "an unknown share") for name in real])
    for scenario in SCENARIOS[:2]
)
run.finding(
    f"One cut, two ends and Cox regression find {words([int(n) for n in real.values()])} genes in "
    f"{first}. In simulation, at an equal share of false hits, they find {lasting} of the true "
    f"genes, or {early} if the genes stop mattering at {ends.long:g} months."
)

# %% tags=["hide-input"]
if not published:
    model = "no signature was found"
elif honest.low <= 0.5:
    model = "our model of early death did not clearly beat chance"
else:
    model = "our model of early death beat chance "
    model += f"{'and' if no_choice.p < 0.05 else 'but not'} random genes"
more = "more" if real["two ends"] > real["one cut"] else "no more"
scope = "On gene subsets, " + model if designs["poorest"].caveat() else model[0].upper() + model[1:]
run.conclude(f"Comparing the two ends of survival found {more} genes than one cut. {scope}.")

# %%
# Each patient is held out once, and by a model that was not fitted on them.
for target, results in nested.items():
    assert sorted(scores[target, "genes", train, "nested"].index) == sorted(y.index)
    assert not any(tables["genes"].index.isin(seen).any() for tables, _, seen in results)
    assert (target, designs[target].partner) not in unseen
if not discovery and (poorest_months, poorest_partner, candidate_p) == ([12, 24], "", 0.05):
    assert honest.low > no_choice.median  # The planted signal survives an honest test.
    assert all(estimate.low > 0.5 for estimate in tested.values())
run.finish()
