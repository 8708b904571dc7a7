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
# Two patients with gastric cancer of the same stage can live a few months or many years. The
# paper {cite:p}`qiu2022` looks for genes that mark each extreme. Its idea is to compare only the
# two *ends* of survival, and to leave out the patients in between.
#
# This notebook follows its steps in order. As in the paper, the training cohort is scored by a
# model that has seen it, so those figures are no estimate for new patients. The
# [audit](audit.ipynb) gives that.

# %% tags=["hide-input"]
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV

from oncorepro.audit.metrics import auc
from oncorepro.audit.panel import present
from oncorepro.audit.resampling import patient_folds, positive_score
from oncorepro.audit.survival import hazard_per_sd
from oncorepro.errors import InputError
from oncorepro.methods.classifiers import classifier
from oncorepro.methods.gsea import gsea
from oncorepro.methods.kaplan_meier import split, survival_test
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.papers.gastric_prognosis.protocol import NAMES, contrast, design, score_calls
from oncorepro.papers.gastric_prognosis.stratification import hits
from oncorepro.papers.gastric_prognosis.within_sample import (
    STAGE_CODES,
    RelativeCox,
    gene_pairs,
    stable_genes,
)
from oncorepro.parallel import pmap
from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.roc import roc_curves
from oncorepro.plots.survival import forest, p_text, survival_grid
from oncorepro.plots.volcano import volcano
from oncorepro.report.claims import ALPHA, FIGURE_MARGIN, agrees
from oncorepro.report.models import save_model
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
fold_change = 2.0  # Fold change for a strictly significant gene (at least 1)
cell_cohorts: list[str] = []  # Single cells with a `cell_type` column, to rank stable genes in

# %%
run = Run("gastric-prognosis", "reproduce", globals())

# %% [markdown]
# ## Patients, and the part that each cohort plays
#
# Each signature is chosen in the first cohort together with a *partner*. A partner's outcomes help
# to choose the genes, so it is never external for that signature.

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

# %%
rows = {}
for (target, plan), (name, y) in product(designs.items(), outcomes.items()):
    short, counted = plan.ends.labels(y), plan.ends.labels(y, count_censored=True)
    sizes = [
        short.sum(),
        len(short) - short.sum(),
        len(y) - len(counted),
        len(counted) - len(short),
    ]
    rows[target, name] = [plan.role(name), *sizes]
columns = ["role", "short", "long", "in between", "censored too early"]
table = pd.DataFrame(rows, columns).T.rename_axis(["prognosis", "cohort"])
run.table("ends", table, "The patients at each end of survival, and those who are left out.")

y = outcomes[first]
months = [y.loc[y["os_event"] == status, "os_months"] for status in (1, 0)]
_, ax = plt.subplots(figsize=(7, 2.6))
ax.hist(months, bins=40, stacked=True, label=["died", "last seen alive"])
for plan in designs.values():
    ax.axvspan(plan.ends.short, plan.ends.long, color="grey", alpha=0.25)
ax.set(xlabel="Months", ylabel="Patients")
ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
run.figure("follow-up", f"Follow-up in {first}. Each grey band is left out of one comparison.")

# %% [markdown]
# ## One cut, or two ends
#
# Short and long survivors are compared by limma, or by edgeR
# {cite:p}`mccarthy2012` for counts. A patient last seen alive before the first cut-off has no
# known class and is left out. The third reading counts such patients as short survivors.

# %%
tests = {}
for (target, plan), (name, cohort) in product(designs.items(), cohorts.items()):
    if not plan.ends.usable(cohort.samples):
        run.skip(f"the {target} comparison in {name}", "One end has too few patients.")
        continue
    tests[target, name, "one cut"] = contrast(cohort, plan.ends.gap(0))
    tests[target, name, "two ends"] = contrast(cohort, plan.ends)
    tests[target, name, "two ends, censored counted"] = contrast(cohort, plan.ends, True)

found = pd.DataFrame({key: hits(table, fdr, fold_change) for key, table in tests.items()}).T
found = found.rename_axis(["prognosis", "cohort", "stratification"])
caption = "Significant genes: uncorrected (raw), by FDR (relaxed), and by fold change too (strict)."
run.table("hits", found, caption, 30)
run.metric("hits", {" / ".join(key): row for key, row in found.iterrows()})

# %%
shown = [
    (t, name) for t, name, how in tests if how == "one cut" and (name == first or t == "poorest")
]
_, panes = plt.subplots(len(shown), 2, figsize=(8.5, 2.3 * len(shown)), sharey="row", squeeze=False)
for (target, name), pair in zip(shown, panes, strict=True):
    ends = designs[target].ends
    for ax, (how, cut) in zip(
        pair, {"one cut": ends.gap(0), "two ends": ends}.items(), strict=True
    ):
        volcano(tests[target, name, how], fdr, ax=ax).set_title(f"{name}: {cut}", fontsize=9)
run.figure(
    "volcanoes",
    "One cut (left) and two ends (right). Coloured genes pass the FDR, and those marked up are "
    "higher in the short survivors.",
)

# %% [markdown]
# A wider gap can sharpen the contrast, and costs patients.

# %%
rows = {}
for (target, plan), steps in product(designs.items(), [0, 0.5, 1, 2, 3]):
    width = steps * (plan.ends.long - plan.ends.short)
    room = target == "poorest" or width < plan.ends.long
    if room and (ends := plan.ends.gap(width)).usable(outcomes[first]):
        counts = hits(contrast(cohorts[first], ends), fdr, fold_change)
        rows[target, width] = {"patients": len(ends.labels(outcomes[first]))} | counts
widening = pd.DataFrame(rows).T.rename_axis(["prognosis", "gap in months"])
run.table("widening", widening, f"Significant genes in {first} as the ends move apart.")

# %% [markdown]
# ## What the cohorts share
#
# For each cohort we list the genes that are raised in the target group at an uncorrected p-value,
# and the Hallmark sets that GSEA {cite:p}`subramanian2005` finds raised at its usual FDR of 0.25.

# %%
raised, enriched, tables = {t: {} for t in designs}, {t: {} for t in designs}, {}
if no_sets := run.knowledge.why_not("hallmark"):
    run.skip("GSEA", no_sets)
hallmarks = {} if no_sets else run.knowledge.gene_sets("hallmark")
for target, name in [key[:2] for key in tests if key[2] == "two ends"]:
    ends, table = designs[target].ends, tests[target, name, "two ends"]
    raised[target][name] = set(ends.raised(table, candidate_p))
    short = ends.labels(outcomes[name])
    in_target = short if target == "poorest" else 1 - short
    sets = gsea(values[name][table.index], in_target, hallmarks, run.effort.bootstraps, seed)
    if len(sets):
        tables[target, name] = sets
        enriched[target][name] = set(sets.index[(sets["fdr"] < 0.25) & (sets["nes"] > 0)])
if tables:
    sets = pd.concat(tables, names=["prognosis", "cohort", "set"])
    best_first = sets.sort_values("nes", ascending=False)
    caption = (
        "The Hallmark sets that are most raised in a target group, by their enrichment score (es) "
        "once normalised (nes)."
    )
    run.table("gsea", best_first, caption, 8)

# %%
lists = {f"Genes, {t}": raised[t] for t in designs} | {f"Sets, {t}": enriched[t] for t in designs}
lists = {title: members for title, members in lists.items() if members}
figure = plt.figure(figsize=(8.5, 3.2 * ((len(lists) + 1) // 2)))
for position, (title, members) in enumerate(lists.items(), start=1):
    shared = pd.DataFrame({a: {b: len(members[a] & members[b]) for b in members} for a in members})
    ax = annotated_matrix(shared, figure.add_subplot((len(lists) + 1) // 2, 2, position), ".0f")
    ax.set_title(f"{title}: {len(set.intersection(*members.values()))} in all")
run.figure(
    "overlaps",
    "Raised genes and enriched sets that two cohorts share; the diagonal has a cohort's own count. "
    "A cohort with few measured genes can share few.",
)

# %% [markdown]
# ## The two signatures
#
# Candidates are raised in both the first cohort and the partner. Lasso Cox regression
# {cite:p}`tibshirani1997` then keeps those that earn a coefficient under cross-validation.

# %%
signatures, departures, rows = {}, {}, {}
for target, plan in designs.items():
    screen = plan.screen(candidate_p)
    candidates = screen.fit_transform(values[first], outcomes[first])
    genes = LassoCox(folds, run.effort.repeats(1), seed).fit(candidates, outcomes[first]).genes_
    source = first if screen.alone_ else f"{first} and {plan.partner}"
    rows[target] = {"from": source, "candidates": candidates.shape[1], "signature": words(genes)}
    run.genes("signature" if target == "poorest" else "best_signature", genes)
    run.genes(f"{target}_candidates", screen.genes_)
    if screen.alone_:
        why = (
            f"Among its {values[plan.partner].shape[1]:,} genes, {plan.partner} shares no candidate"
            if plan.partner
            else "There is no partner"
        )
        departures[target] = f"{why}, so the {target}-prognosis genes come from {first} alone."
        run.say(f"A departure from the paper: {departures[target]}")
    if genes:
        signatures[target] = genes
    else:
        run.finding(f"We found no signature of the {target} prognosis.")
run.table("signatures", pd.DataFrame(rows).T.rename_axis("prognosis"), "The genes chosen.")

# %% [markdown]
# Each gene alone splits each cohort at its median. Curves are compared by the paper's
# Gehan-Breslow-Wilcoxon test, which weights early deaths most.


# %%
def median_split(name, score):
    y, groups = outcomes[name].loc[score.index], split(score)
    return y, groups, survival_test(y, groups, "gehan")


single = {}
for target, genes in signatures.items():
    panels = {
        (gene, name): median_split(name, X[gene].dropna())
        for gene, (name, X) in product(genes, values.items())
        if gene in X and X[gene].notna().any()
    }
    single[target] = pd.Series({key: p for key, (*_, p) in panels.items()}).unstack()
    run.table(f"{target}-single-genes", single[target], f"Gehan p-values, {target} prognosis.", 12)
    survival_grid({gene: panels[gene, train] for gene in genes[:12]})
    caption = f"Survival in {train} by each {target}-prognosis gene (at most twelve)."
    run.figure(f"{target}-single-genes", f"{caption} The genes were chosen for this difference.")

# %% [markdown]
# ## Cox models across cohorts
#
# One Cox model joins the genes of a signature. It is fitted on the training cohort, and each
# cohort is split at its own median score. A cohort that lacks a gene is left out.


# %%
def risks_of(target, model):
    left_out = designs[target].left_out(model)
    scored = [name for name in cohorts if name not in left_out]
    return {name: model.predict(values[name], outcomes[name].get("stage")) for name in scored}


def split_test(name, risk):
    y, groups, p = median_split(name, risk)
    sooner = hazard_per_sd(y, groups == "high")["coef"] > 0
    others = {test: survival_test(y, groups, test) for test in ("logrank", "peto")}
    return {
        "p": p,
        "direction": f"high risk {'dies sooner' if sooner else 'lives longer'}",
    } | others


# %%
models, risks, splits = {}, {}, {}
for target, genes in signatures.items():
    models[target, "plain"] = RelativeCox(genes).fit(values[train], outcomes[train])
    risks[target, "plain"] = scores = risks_of(target, models[target, "plain"])
    splits[target, "plain"] = {name: split_test(name, risk) for name, risk in scores.items()}
    for name, reason in designs[target].left_out(models[target, "plain"]).items():
        run.skip(f"the {target}-prognosis genes in {name}", reason)
    role = designs[target].role
    survival_grid({f"{n} ({role(n)})": median_split(n, risk) for n, risk in scores.items()})
    run.figure(
        f"{target}-split",
        f"Survival above and below the median Cox score of the {target}-prognosis genes. Only an "
        "external cohort is evidence.",
    )

# %% [markdown]
# ## Reference genes
#
# A median needs a whole cohort. To score one patient, the paper divides each gene by three genes
# that are high and steady in every kind of stomach cell. Where those are not measured, we rank the
# training cohort's highly expressed genes by their spread and take three steady ones.

# %%
references = {
    t: designs[t].references(values[train], g, reference_genes) for t, g in signatures.items()
}
stability = {name: stable_genes(X) for name, X in values.items()}
for cells in run.cohorts["cell_cohorts"]:
    types = cells.samples["cell_type"] if cells.has("cell_type") else None
    stability[cells.name] = stable_genes(cells.log2().dropna(how="all"), types)
for target, genes in references.items():
    run.genes(f"{target}_references", genes)
    run.say(f"{NAMES[target]} is normalised by {words(genes)}.")

listed = list(dict.fromkeys(sum(references.values(), reference_genes)))
ranks = pd.DataFrame({name: t["rank"].reindex(listed) / len(t) for name, t in stability.items()})
run.table("stable-genes", pd.concat(stability, names=["cohort", "gene"]).groupby("cohort").head(50))
run.table(
    "references",
    ranks.rename_axis("gene"),
    "Each gene's place among a cohort's highly expressed genes, from 0 (most stable) to 1. It has "
    "none where it is not measured, or is not in the top quarter by expression.",
)

# %% [markdown]
# ## pCox and bCox
#
# These are the Cox models of the normalised genes, for the poorest and the best prognosis. Each is
# also fitted with stage. The text does not say how stage is coded, so we try 1 to 4, and late
# (III or IV) against early.

# %%
kinds = {"genes": "", "genes + stage": "stage", "genes + late stage": "late stage"}
if not outcomes[train].get("stage", pd.Series()).notna().mean() >= 0.5:
    kinds = {"genes": ""}
    run.skip("the models with stage", f"{train} has no stage for most patients.")
for (target, genes), (kind, stage) in product(signatures.items(), kinds.items()):
    model = RelativeCox(genes, references[target], stage).fit(values[train], outcomes[train])
    models[target, kind], risks[target, kind] = model, risks_of(target, model)
    if stage != "late stage":
        calls = ("poorest", "not poorest") if target == "poorest" else ("not best", "best")
        path = run.path(f"models/{NAMES[target].lower()}{'-stage' * bool(stage)}.json")
        seen, cox = cohorts[train].take(model.terms_.index), model.cox_
        settings = {"reference_genes": model.references, "cutoff": (cutoffs[target], *calls)}
        saved = save_model(
            path, "cox", seen, cox.coef_, "the hazard of death", center=cox.mean_, **settings
        )
        assert np.allclose(saved.predict(seen)["score"], risks[target, kind][train])

# %%
for target in signatures:
    model, scores = models[target, "genes"], risks[target, "genes"]
    run.table(f"{target}-model", model.cox_.summary().rename_axis("gene"))
    forest(model.cox_.summary(), "Hazard ratio for a doubling")
    caption = f"The genes of {NAMES[target]}. The intervals ignore that the genes were selected."
    run.figure(f"{target}-model", caption)
    for name in risks[target, "plain"].keys() - scores.keys():
        run.skip(f"{NAMES[target]} in {name}", designs[target].left_out(model)[name])
    splits[target, "genes"] = {name: split_test(name, risk) for name, risk in scores.items()}
    survival_grid({name: median_split(name, risk) for name, risk in scores.items()})
    run.figure(f"{target}-normalised", f"Survival above and below the median of {NAMES[target]}.")

# %% [markdown]
# In TCGA, the partner for the poorest prognosis, the paper reports that its models point the wrong
# way, short of significance, and refits the genes of pCox there. A refitted model is scored on
# its own training data.

# %%
partner = designs["poorest"].partner
if partner in risks.get(("poorest", "genes"), {}):
    refit = RelativeCox(signatures["poorest"], references["poorest"])
    risk = refit.fit(values[partner], outcomes[partner]).predict(values[partner])
    splits["poorest", "refitted"] = {partner: split_test(partner, risk)}
    survival_grid({f"{partner}, refitted": median_split(partner, risk)})
    run.figure("refitted", f"The genes of pCox, fitted to {partner} and split at the median.")
else:
    run.skip("the refitted model", "It needs pCox, and a partner with its genes.")
if splits:
    table = pd.concat({key: pd.DataFrame(tested).T for key, tested in splits.items()})
    table = table.rename_axis(["prognosis", "model", "cohort"]).rename(columns={"p": "gehan"})
    caption = (
        "The p-value of every median split, by Gehan's, the log-rank and Peto's test. The plain "
        "model takes the genes as measured; the others normalise them by the reference genes."
    )
    run.table("splits", table.infer_objects(), caption, 30)

# %% [markdown]
# ## Fixed cut-offs, and stage
#
# A score is a hazard relative to the average training patient. pCox calls the poorest prognosis
# above its cut-off, and bCox the best below its own. Stage alone calls stages III and IV short
# survivors. Only the patients at the two ends are scored here, and every model is {term}`frozen`.
#
# Substitute reference genes may sit at another level on another platform, and the cut-off may then
# call a whole cohort one way. That says nothing about the paper's reference genes.

# %%
stages = {
    n: c.samples["stage"].map(STAGE_CODES["stage"]).dropna()
    for n, c in cohorts.items()
    if c.has("stage")
}
risks |= {(target, "stage alone"): stages for target in designs}
performance = {}
for (target, kind), scores in risks.items():
    cutoff, ends = 2.5 if kind == "stage alone" else cutoffs[target], designs[target].ends
    for name, risk in scores.items() if kind != "plain" else []:
        if row := score_calls(ends, outcomes[name], risk, cutoff, run.effort.bootstraps, seed):
            performance[target, kind, name] = row
if performance:
    table = pd.DataFrame(performance).T.rename_axis(["prognosis", "model", "cohort"]).sort_index()
    caption = "At the two ends. Low and high bound the accuracy; majority is its baseline."
    run.table("performance", table.astype({"patients": int}), caption, 40)
    run.metric("performance", {" / ".join(key): row for key, row in performance.items()})

# %%
if signatures:
    _, panes = plt.subplots(1, len(signatures), figsize=(4.4 * len(signatures), 4.4), squeeze=False)
    for ax, target in zip(panes[0], signatures, strict=True):
        curves = {}
        for _, kind, name in [key for key in performance if key[0] == target]:
            if kind in ("genes", "genes + stage"):
                risk = risks[target, kind][name]
                short = designs[target].ends.labels(outcomes[name].loc[risk.index])
                curves[f"{name}, {kind}"] = (
                    (short, risk) if target == "poorest" else (1 - short, -risk)
                )
        roc_curves(curves, ax).set_title(NAMES[target])
    run.figure("roc", f"ROC curves at the two ends. Those of {train} are on training data.")

# %% [markdown]
# ## Other learners, and gene pairs
#
# Naive Bayes, a random forest and SVMs with four kernels learn the two ends from the same genes.
# They see either expression, which is {term}`cohort-adapted` for another platform, or only which
# gene of each pair is the higher.

# %%
costs, repeats = {"model__C": [0.1, 1, 10]}, run.effort.repeats(1)
learners = {name: (classifier(name, seed), {}) for name in ("Naive Bayes", "Random forest")}
for kernel in ("linear", "rbf", "sigmoid", "poly"):
    grid = costs if kernel == "linear" else costs | {"model__gamma": [0.01, 0.1]}
    learners[f"SVM, {kernel}"] = classifier("SVM", seed, kernel=kernel), grid


def tuned_aucs(task):
    (model, grid), features, labels = task
    n = min(folds, labels[train].value_counts().min())
    cv = [fold for r in range(repeats) for fold in patient_folds(labels[train], None, n, seed + r)]
    search = GridSearchCV(model, grid, scoring=lambda m, X, y: auc(y, positive_score(m, X)), cv=cv)
    search.fit(features[train], labels[train].to_numpy())
    others = {
        n: auc(labels[n], positive_score(search, X)) for n, X in features.items() if n != train
    }
    return {"tuning": search.best_score_} | others


# %%
tasks = {}
for target, genes in signatures.items():
    able = [name for t, kind, name in performance if (t, kind) == (target, "genes")]
    X = {name: values[name].loc[risks[target, "genes"][name].index, genes] for name in able}
    labels = {name: designs[target].ends.labels(outcomes[name].loc[X[name].index]) for name in able}
    views = {"expression": {n: present(X[n], X[train], "cohort-adapted") for n in able}}
    views["gene pairs"] = {n: gene_pairs(X[n]) for n in able}
    for (view, tables), learner in product(views.items(), learners):
        features = {name: tables[name].loc[labels[name].index].to_numpy() for name in able}
        if features[train].std(axis=0).any():
            tasks[target, view, learner] = learners[learner], features, labels
learned = pd.DataFrame(pmap(tuned_aucs, tasks.values(), "learners"))
if tasks:
    learned.index = pd.MultiIndex.from_tuples(tasks, names=["prognosis", "features", "learner"])
    caption = "AUC at the two ends. Tuning is the best cross-validated AUC in the training cohort."
    run.table("learners", learned, caption, 24)

# %% [markdown]
# ## The claims
#
# A count over a whole genome cannot be checked on a subset of it. Nor can the paper's models when
# the screen had only a subset to choose from, or had to go on without a partner: their rows show
# what our own signature gave, and no verdict either way. The cut-offs cannot be checked when other
# reference genes stand in. Where the text has several readings, a claim holds if one of them fits.
# The opening page adds the claims that no run can test.

# %% tags=["hide-input"]
ACCESSIONS = {"tcga": "TCGA-STAD", "gse": "GSE15459", "kucm": "GSE26901", "yush": "GSE13861"}
TESTS = {"Gehan's test": "p", "Peto's test": "peto"}
known = {
    key: name for key, a in ACCESSIONS.items() for name in cohorts if cohorts[name].accession == a
}
known["acrg"] = train
stated = {claim["id"]: claim for claim in run.chapter.paper["claims"]}
whole = [name for name, cohort in cohorts.items() if cohort.genes == "all"]


def judge(claim, observed, names, reason="", departure="", note=""):
    if reason or not names:
        run.untestable(
            claim, f"{reason or 'No cohort of this run suits it.'} {note}".strip(), observed
        )
    else:
        run.claim(claim, observed, [cohorts[n] for n in dict.fromkeys(names)], departure, note)


def needed(claim, available):
    """Those of the available cohorts that are the claim's own."""
    return [n for n in available if n == first or cohorts[n].accession in stated[claim]["cohorts"]]


def not_whole(claim, names):
    enough = len(set(names) & set(whole)) == len(stated[claim]["cohorts"])
    return "" if enough else f"It needs every gene of {words(stated[claim]['cohorts'])}."


def by_readings(claim, readings):
    """The first reading that fits the paper, or else the first, and a note that gives them all."""
    tolerance, published = stated[claim]["tolerance"], stated[claim]["published"]
    fits = [how for how, value in readings.items() if agrees(tolerance, published, value)]
    shown = {how: value["p"] if tolerance == "test" else value for how, value in readings.items()}
    note = f"By each reading: {words(shown, 3)}. "
    note += f"Readings that fit the paper: {len(fits)} of {len(readings)}."
    return readings[(fits or list(readings))[0]], note


def more_hits(target, names):
    """By FDR or by raw p, since the text names the first and a figure legend neither."""
    one, two = (
        found.loc[[(target, n, how) for n in names]].droplevel([0, 2])
        for how in ("one cut", "two ends")
    )
    note = " ".join(
        f"{n}: {one.loc[n, 'relaxed']} to {two.loc[n, 'relaxed']} by FDR, {one.loc[n, 'raw']} to "
        f"{two.loc[n, 'raw']} by raw p."
        for n in names
    )
    return bool((two > one)[["relaxed", "raw"]].all().any()), note


for claim, how in {"hits-single": "one cut", "hits-bi-end": "two ends"}.items():
    counts = hits(tests["poorest", first, how], fdr, fold_change)
    judge(claim, {k: counts[k] for k in ("relaxed", "strict")}, [first], not_whole(claim, [first]))
for target in designs:
    held, note = more_hits(target, [first])
    judge(f"{target}-more-hits", held, [first], note=note)
others = [name for name in raised["poorest"] if name != first and name in whole]
held, note = more_hits("poorest", others) if others else (None, "")
if partial := [name for name in raised["poorest"] if name != first and name not in whole]:
    note += f" Not judged, as gene subsets: {more_hits('poorest', partial)[1]}"
judge("others-more-hits", held, others, note=note.strip())
trend = widening.loc["poorest", "relaxed"]
rising = np.sum((trend - trend.mean()) * trend.index) > 0
judge("widening", rising, [first], note=f"By FDR: {words(trend)} genes.")

strict = {
    name: set(table.index[(table["fdr"] < fdr) & (table["log2fc"] >= np.log2(fold_change))])
    for (target, name, how), table in tests.items()
    if (target, how) == ("poorest", "two ends")
}
overlaps = {"strict-shared": strict, "best-shared": raised.get("best", {})}
overlaps |= {"shared-three": raised["poorest"], "shared-four": raised["poorest"]}
for claim, members in (overlaps | {f"{t}-pathways": enriched[t] for t in designs}).items():
    names = needed(claim, members)
    lists = [members[name] for name in names] or [set()]
    common, anywhere = len(set.intersection(*lists)), len(set.union(*lists))
    observed = common if stated[claim]["tolerance"] == "count" else common < anywhere / 10
    if reason := no_sets * claim.endswith("pathways") or not_whole(claim, names):
        judge(claim, None, names, reason)
    else:
        judge(claim, observed, names, note=f"{common} in all cohorts, {anywhere} in at least one.")

wanted = ["B2M", "EEF1A1", "RPS19"]
names = needed("references-measured", whole)
judge("references-measured", all(gene in values[n] for n in names for gene in wanted), names)
if cells := [c for c in run.cohorts["cell_cohorts"] if set(wanted) <= set(c.expression)]:
    places = [stability[c.name]["rank"].reindex(wanted) / len(stability[c.name]) for c in cells]
    note = "Held to the most stable tenth of the highly expressed genes."
    if untyped := [c.name for c in cells if not c.has("cell_type")]:
        note += f" Across cells only in {words(untyped)}, with no `cell_type`."
    run.claim("references-stable", all((p <= 0.1).all() for p in places), cells, note=note)
else:
    reason = "It needs single cells that measure all three genes; give them as `cell_cohorts`."
    run.untestable("references-stable", reason)
if "tcga" in known:
    run.claim("tcga-follow-up", (outcomes[known["tcga"]]["os_months"] > 60).sum())


# %% tags=["hide-input"]
def model_claim(claim, target, what, key, name):
    """The observation, the cohorts behind it and a note, for one claim about a model."""
    scored = needed(claim, [n for t, kind, n in performance if (t, kind) == (target, "genes")])
    if what == "size":
        return (
            len(signatures[target]),
            [],
            "A like count does not mean like genes, and it varies with the folds.",
        )
    if what == "single-genes":
        table = single[target][needed(claim, single[target])].dropna(axis=1)
        always = list(table.index[(table < ALPHA).all(axis=1)])
        open_ended = always and table.shape[1] < len(stated[claim]["cohorts"])
        subject = f"{words(always)} {'are' if always[1:] else 'is'}" if always else "No gene is"
        note = f"{subject} significant in every cohort tested ({words(table.columns)})."
        note += " Its other cohorts could still bear the paper out." * bool(open_ended)
        return None if open_ended else not always, list(table), note
    if what in ("split", "reversed", "refit"):
        kind = {"split": "plain", "reversed": "genes", "refit": "refitted"}[what]
        if not (test := splits.get((target, kind), {}).get(name)):
            return None, [name], ""
        readings = {how: {"p": test[p], "direction": test["direction"]} for how, p in TESTS.items()}
        observed, note = by_readings(claim, readings)
        return observed, [name], note
    if what == "normalised-split":
        arrays = [n for n in needed(claim, splits[target, "genes"]) if n != known.get("tcga")]
        tested = {n: splits[target, "genes"][n] for n in arrays}
        readings = {
            how: all(t[p] < ALPHA and "sooner" in t["direction"] for t in tested.values())
            for how, p in TESTS.items()
        }
        held, note = by_readings(claim, readings)
        return held, arrays, f"{note} Gehan's p: {words({n: t['p'] for n, t in tested.items()})}."
    if what in ("auc", "accuracy", "combined"):
        row = performance.get((target, "genes + stage" if what == "combined" else "genes", name))
        if what == "auc" or not row:
            return row and row["auc"], [name], ""
        return row["accuracy"], [name], f"The majority class alone gives {row['majority']:.3f}."
    scored = [n for n in scored if n != known.get("tcga")]
    if what in ("learners", "pairs"):
        view, outside = (
            "gene pairs" if what == "pairs" else "expression",
            [n for n in scored if n != train],
        )
        if not outside or (target, view, "Naive Bayes") not in tasks:
            return None, [], "It needs these features in a cohort beside the training one."
        table = learned.xs((target, view), level=[0, 1])
        ours = table.loc[table["tuning"].idxmax(), outside].mean()
        cox = np.mean([performance[target, "genes", n]["auc"] for n in outside])
        note = (
            f"Mean AUC outside training: {ours:.3f} for the best-tuned learner, {cox:.3f} for Cox."
        )
        note += f" To outperform is to gain {FIGURE_MARGIN}." * (what == "learners")
        return ours < cox + FIGURE_MARGIN * (what == "learners"), outside, note
    scored = [n for n in scored if (target, "genes + stage", n) in performance]
    if not scored:
        return None, [], "It needs stage."
    metric, rivals = (
        ("auc", ["genes"]) if what == "stage-raises-auc" else ("accuracy", ["genes", "stage alone"])
    )
    table = (
        pd.Series({key: row[metric] for key, row in performance.items()})[target]
        .unstack()
        .loc[:, scored]
    )
    return bool((table.loc["genes + stage"] > table.loc[rivals].max()).all()), scored, ""


def stage_claim(claim, target, name):
    ends, y = designs[target].ends, outcomes[name]
    if not (row := performance.get((target, "stage alone", name))):
        return run.untestable(claim, f"{name} has too few patients with a stage at one end.")
    y = y.loc[stages[name].index]
    populations = {
        "two ends": ends.labels(y),
        "two ends, censored as short survivors": ends.labels(y, count_censored=True),
        "one cut": ends.gap(0).labels(y),
        "one cut, censored as short survivors": ends.gap(0).labels(y, count_censored=True),
    }
    late = stages[name] > 2
    readings = {who: (short == late[short.index]).mean() for who, short in populations.items()}
    observed, note = by_readings(claim, readings)
    note += f" At the two ends, the majority class gives {row['majority']:.3f}."
    if target == "best":
        listed = [run.published(f"best-stage-{key}") for key in ("acrg", "gse", "yush", "kucm")]
        met = [v for v in listed if any(agrees("figure", v, ours) for ours in readings.values())]
        fitting = f"our readings fit {words(met, 3)}" if met else "our readings fit none"
        note += f" Of the paper's four values, in any order, {fitting}."
    inferred = "Our copy lacks the figure, so we infer this value's cohort from the text's order."
    judge(claim, observed, [name], departure=inferred * (target == "best"), note=note)


done = {row["id"] for row in run.results["claims"]}
for claim in [c for c in stated if c.startswith(tuple(asked)) and c not in done]:
    target, _, what = claim.partition("-")
    key = what.rpartition("-")[2]
    by_cohort = key in (*ACCESSIONS, "acrg")
    what, name = what.removesuffix(f"-{key}" * by_cohort), known.get(key)
    if target not in designs:
        run.untestable(claim, obstacle)
    elif by_cohort and not name:
        run.untestable(claim, f"{ACCESSIONS[key]} is not among the cohorts of this run.")
    elif what == "stage":
        stage_claim(claim, target, name)
    elif target not in signatures:
        run.untestable(claim, "No signature was found.")
    else:
        observed, names, note = model_claim(claim, target, what, key, name)
        plan, departure = designs[target], ""
        reason = departures.get(target) or plan.caveat()
        if references[target] != wanted and what not in ("size", "single-genes", "split"):
            departure = f"Normalised by {words(references[target])}."
            if what in ("accuracy", "combined", "combined-wins"):
                reason += " The cut-off belongs to the paper's reference genes."
        reason = reason and f"{reason} {departure}".strip()
        if observed is None and by_cohort:
            reason = plan.left_out(models[target, "plain" if what == "split" else "genes"]).get(
                name, reason
            )
        names += [] if what == "single-genes" else [first, train, plan.partner]
        judge(claim, observed, list(filter(None, names)), reason, departure, note)

# %% [markdown]
# ## What to take away
#
# More hits are not the same as more true genes, and a split of the training cohort is bound to
# look good. The external cohorts, and the audit, carry the weight. Other folds of the lasso can
# give other genes, and other p-values.

# %% tags=["hide-input"]
for target, genes in signatures.items():
    size = f"{len(genes)} gene{'s' * (len(genes) > 1)}"
    text = f"Our signature of the {target} prognosis has {size}"
    text += f", chosen in {first} alone." if target in departures else "."
    outside = [
        f"{name} ({test['direction']}, {p_text(test['p'])})"
        for name, test in splits[target, "plain"].items()
        if designs[target].role(name) == "external"
    ]
    tested = f"Its median split is tested externally in {words(outside)}."
    run.finding(f"{text} {tested if outside else 'No external cohort can test it.'}")

# %%
truth = cohorts[first].truth
for target, genes in signatures.items():
    assert set(genes) <= raised[target][first]
    assert target in departures or set(genes) <= raised[target][designs[target].partner]
    assert not set(references[target]) & set(genes) or references[target] == reference_genes
if not discovery and (poorest_months, poorest_partner, candidate_p) == ([12, 24], "", 0.05):
    assert len(set(signatures["poorest"]) & set(truth["poorest"])) >= len(truth["poorest"]) / 2
    assert references["poorest"] == reference_genes or set(references["poorest"]) == set(
        truth["reference"]
    )
run.finish()
