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
# The paper describes its genes on the samples that chose them. That can flatter a signature, so
# we repeat the whole selection inside each training fold, and score patients that it never saw.
# Tumours and normals differ so widely that a second question matters as much: would any genes do?
#
# The paper gives no AUC for its list as a whole. For that we use a plain logistic model with
# nothing to tune, and report its {term}`AUC`.

# %% tags=["hide-input"]
from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from oncorepro.audit.controls import random_panels, shuffled
from oncorepro.audit.metrics import auc, binary_metrics, interval
from oncorepro.audit.panel import MODES, external_scores, logistic, panel_auc, panel_scores
from oncorepro.audit.resampling import out_of_fold, patient_folds, shuffle_labels
from oncorepro.audit.stability import mean_jaccard
from oncorepro.audit.survival import clinical_covariates
from oncorepro.data.genes import read_gene_list, spellings
from oncorepro.methods.clinical import cox_table
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.methods.kaplan_meier import best_cutpoint
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import SignalToNoiseSelector
from oncorepro.papers.colon_signature import protocol as colon
from oncorepro.papers.colon_signature.markers import stage_correlation
from oncorepro.plots.audit import ladder
from oncorepro.plots.lines import lines
from oncorepro.report.claims import FIGURE_MARGIN
from oncorepro.report.models import save_logistic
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
# A fixed list of genes, or a file of them, to carry through beside the signature
panel = ["TOP2A", "UBE2C", "GRIN2D", "KRT80", "SPTBN2", "INHBA", "SALL4", "SERPINB5",
         "TMEM206", "TOMM34", "NOTUM", "WDR43", "TRIB3", "STMN4", "FAM135B"]  # fmt: skip
survival_genes = ["TRIB3", "STMN4", "FAM135B"]  # Genes of the joint Cox model and the curves
clinical_subset = "in_toil"  # A true/false column that picks the tumours for stage and survival
panel_sizes = [1, 2, 3, 5, 10, 15, 38]  # Sizes at which chosen and random genes meet (at least 1)

# %%
run = Run("colon-signature", "audit", globals())

# %%
cohort = run.count("as read", run.discovery[0])
y = cohort.labels
cohort = run.count("tumour or normal", cohort.take(y.index))
raw, patients = colon.complete_values(cohort), cohort.patients
batches = cohort.samples["batch"] if cohort.has("batch") else None
folds = patient_folds(y, patients, run.effort.folds(), seed)
estimate = partial(interval, auc, n=run.effort.bootstraps, seed=seed)

prepare = colon.preparation(cohort.scale, zero_fraction)
select = make_pipeline(
    SignalToNoiseSelector(snr_genes), PPFS(alpha, ppfs_repeats, ppfs_folds, random_state=seed)
)

# %% [markdown]
# ## Choosing outside and inside the folds
#
# The same parts run twice. First the genes are chosen on all samples, and only the logistic model
# is cross-validated. Then the filter, the size factors, the screen and PPFS all move inside the
# training fold. A patient's tumour and normal always stay together.

# %%
X = clone(prepare).fit_transform(raw)
signature = clone(select).fit(X, y)[-1].genes_
as_published = estimate(y, panel_scores(X[signature], y, folds), patients)

method = make_pipeline(prepare, select, logistic())
held_out = out_of_fold(method, raw, y, folds)
leak_free = estimate(y, held_out.table["score"], patients)
calls = binary_metrics(y, held_out.table["predicted"])
run.metric("leak_free_calls", calls)
run.glue(as_published=f"{as_published.value:.3f}", leak_free=f"{leak_free.value:.3f}")
run.glue(missed=calls["fn"], tumours=int(y.sum()), alarms=calls["fp"], normals=int((y == 0).sum()))

# %%
wanted, joint_genes = read_gene_list(panel), survival_genes
if not spellings(wanted, X.columns, run.knowledge.folder) and "panel" in cohort.truth:
    wanted, joint_genes = cohort.truth["panel"], cohort.truth["prognostic"]
fixed = list(dict.fromkeys(spellings(wanted, X.columns, run.knowledge.folder).values()))
lists = {name: own for name, own in {"signature": signature, "panel": fixed}.items() if own}
genes = list(dict.fromkeys(signature + fixed))

# %% [markdown]
# The AUC is {glue:text}`as_published` the first way and {glue:text}`leak_free` the second. At a
# probability of one half, the leak-free model misses {glue:text}`missed` of {glue:text}`tumours`
# tumours and wrongly flags {glue:text}`alarms` of {glue:text}`normals` normals.
#
# ## Shuffled labels
#
# With the labels shuffled there is nothing to find. Whatever the first protocol still scores
# comes from choosing genes with the test samples in view. The leak-free one should fall to
# chance; we run it on one shuffle.


# %%
def chosen_on_all(labels):
    own = clone(select).fit(X, labels)[-1].genes_
    return panel_auc(X[own], labels, patient_folds(labels, patients, len(folds), seed))


n = run.effort.shuffles(slow=len(y) * snr_genes > 250_000)
no_signal = shuffled(chosen_on_all, y, as_published.value, n, seed, patients, batches)

noise = shuffle_labels(y, seed, patients, batches)
on_noise = out_of_fold(method, raw, noise, patient_folds(noise, patients, len(folds), seed))
honest_noise = estimate(noise, on_noise.table["score"], patients)
run.metric("shuffled", no_signal)
run.metric("leak_free_shuffled", honest_noise)
run.glue(no_signal=no_signal.median, honest_noise=str(honest_noise))

# %% [markdown]
# On shuffled labels the first protocol gives a median AUC of {glue:text}`no_signal`, and the
# leak-free one {glue:text}`honest_noise`.
#
# ## Random genes
#
# Panels of each size are drawn by lot from all filtered genes. Beside them stand the best genes by
# signal-to-noise ratio, ranked anew in each training fold.

# %%
sizes = sorted({min(size, X.shape[1]) for size in [*panel_sizes, len(signature)]})
score = partial(panel_auc, y=y, folds=folds)
by_lot = {k: random_panels(score, X, k, leak_free.value, run.effort.panels, seed) for k in sizes}
rankings = [model[1][0].scores_.index.intersection(X.columns) for model in held_out.models]

curve = pd.DataFrame(index=pd.Index(sizes, name="genes"), dtype=float)
for k in sizes:
    parts = [panel_scores(X[r[:k]], y, [fold]) for r, fold in zip(rankings, folds, strict=True)]
    curve.loc[k, "chosen"] = auc(y, pd.concat(parts, axis=1).sum(axis=1))
    spread = np.percentile(by_lot[k].values, [50, 5, 95])
    curve.loc[k, ["random", "random, 5%", "random, 95%"]] = spread
no_choice = by_lot[len(signature)]
run.metric("random_genes", no_choice)
run.metric("auc_by_size", curve[["chosen", "random"]])

# %%
ax = lines(curve[["chosen", "random"]], "Genes in the panel", "AUC", {"chance": 0.5}, log=True)
ax.fill_between(sizes, curve["random, 5%"], curve["random, 95%"], color="C1", alpha=0.15, lw=0)
ax.set_xticks(sizes)
run.figure(
    "auc-by-size",
    "Cross-validated AUC against panel size. The band holds nine in ten random panels, around "
    "their median. Selection matters where the two lines lie apart.",
)
run.table("auc-by-size", curve, "The AUCs of the figure, with the edges of its band.")

# %% [markdown]
# ## Are the same genes chosen each time?
#
# The training folds share most of their patients. The Jaccard index is the share of genes that
# two lists have in common, out of those in either.

# %%
blankets = [model[1][-1].genes_ for model in held_out.models]
screens = [model[1][0].genes_ for model in held_out.models]
stability = {"screen": mean_jaccard(screens), "blanket": mean_jaccard(blankets)}
run.metric("jaccard", stability)
run.glue(screen_jaccard=stability["screen"], blanket_jaccard=stability["blanket"])

recurrence = pd.Series(sum(blankets, []), name="gene").value_counts().to_frame("folds")
recurrence["in the signature"] = recurrence.index.isin(signature)
run.table("recurrence", recurrence, f"In how many of the {len(folds)} folds each gene is chosen.")

# %% [markdown]
# Between two folds the Jaccard index averages {glue:text}`screen_jaccard` for the screen and
# {glue:text}`blanket_jaccard` for the blanket. A low index beside a high AUC means that many
# different lists would serve.
#
# ## Other cohorts
#
# Each list is now fixed, and its model is fitted once, on log2 values that each sample gives by
# itself (counts per million, for counts). It is saved for `oncorepro predict`. Each validation
# cohort is scored {term}`frozen` and {term}`cohort-adapted`. Where a cohort lacks some genes, the
# model is refitted to the rest.

# %%
source = run.training[0].take(run.training[0].labels.index)
known = source.log2().reindex(columns=genes).dropna(axis=1)
for name, own in lists.items():
    if set(own) <= set(known):
        model = logistic().fit(known[own], source.labels)
        save_logistic(run.path(f"models/{name}.json"), model, source, own)
    else:
        run.skip(f"the saved {name} model", f"{source.name} lacks some of its genes.")

# %%
rows = {}
for other in run.validation:
    truth = other.labels
    new = other.log2().reindex(columns=known.columns).dropna(axis=1)
    for name, own in lists.items():
        used = [gene for gene in own if gene in new]
        if absent := [gene for gene in own if gene not in new]:
            run.skip(f"{name} genes in {other.name}", f"No values for {words(absent)}.")
        for mode in MODES if used else []:
            model = logistic().fit(known[used], source.labels)
            scores = external_scores(model, known[used], new, mode)[truth.index]
            called = binary_metrics(truth, scores > 0)
            row = estimate(truth, scores, other.patients)._asdict() | {"genes": len(used)}
            rows[other.name, name, mode] = row | {
                k: called[k] for k in ("sensitivity", "specificity")
            }

# %%
modes = {c.name: "frozen" if c.scale == source.scale else "cohort-adapted" for c in run.validation}
external = {
    c: rows[c, "signature", m]["value"] for c, m in modes.items() if (c, "signature", m) in rows
}
if rows:
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["cohort", "list", "mode"])
    run.metric("external", {" / ".join(key): row for key, row in rows.items()} | {"mode": modes})
    run.table(
        "external",
        table.rename(columns={"value": "auc"}),
        "AUC with its 95% interval in each validation cohort, and the calls at a probability of "
        "one half. A good AUC with poor calls means that the ranking travels and the cut does "
        "not, as when adapting to a cohort with another mix of classes.",
    )
if not external:
    run.skip("external", "No validation cohort measures a gene of the signature.")

# %% tags=["hide-input"]
rungs = {"Chosen on all samples": as_published, "Chosen inside the folds": leak_free}
if fixed:
    rungs["The fixed panel"] = estimate(y, panel_scores(X[fixed], y, folds), patients)
    run.metric("panel_auc", rungs["The fixed panel"])
steps = {name: (*value, cohort.name) for name, value in rungs.items()}
controls = {"Random genes, as many": no_choice, "Shuffled, chosen on all samples": no_signal}
for name, control in controls.items():
    steps[name] = control.median, min(control.values), max(control.values), "Controls"
steps["Shuffled, chosen inside the folds"] = *honest_noise, "Controls"
for (other, name, mode), row in rows.items():
    if mode == modes[other]:
        steps[f"{other}, {name} ({mode})"] = row["value"], row["low"], row["high"], "Validation"
ladder(
    pd.DataFrame(steps, ["value", "low", "high", "section"]).T.infer_objects(),
    "AUC",
    {"chance": 0.5},
)
run.figure(
    "ladder",
    "AUC under each protocol, with 95% intervals; the first two controls show their median and "
    "range. The fixed panel is an independent test only where its genes were chosen elsewhere.",
)

# %% [markdown]
# ## Tumour, or source?
#
# When most normals come from another project than the tumours, a gene may mark the project: how
# tissue was taken, stored and sequenced. Among normals alone, no tumour can explain a difference.

# %%
sources, by_source, further = colon.normal_sources(cohort), {}, []
if sources.nunique() < 2:
    run.skip("normals by source", "The normals of this cohort do not come from two sources.")
    run.untestable("sources", "The normals of this cohort do not come from two sources.")
else:
    largest = sources.value_counts().index[0]
    origin = (sources == largest).astype(int)
    splits = patient_folds(origin, patients, min(len(folds), 5), seed)
    for name, own in lists.items():
        by_source[name] = estimate(origin, panel_scores(X[own], origin, splits), patients)
    run.metric("source_auc", by_source)
    caption = f"Held-out AUC for telling the normals of {largest} from the other normals."
    run.table("sources", pd.DataFrame(by_source.values(), list(by_source)), caption)
    name, told = list(by_source.items())[-1]
    note = f"Their AUC is {told}; we ask for 0.9."
    run.claim("sources", told.value >= 0.9, departure=f"Checked on the {name}.", note=note)
    further.append(
        f"Among normals alone, the {name} tells the sources apart with an AUC of {told}."
    )

# %% [markdown]
# ## Stage, allowing for the number of tests
#
# The {term}`FDR` is taken over the genes of both lists. The paper tested 38 genes, and our
# default panel holds mainly those that passed, so for that panel this correction is too mild.
# Tumours outside the clinical subset give a second test, on other patients.

# %%
tumors, others = colon.clinical_tumors(cohort, clinical_subset)
if staged := colon.has_stages(tumors):
    stage = stage_correlation(X[genes], tumors.samples).sort_values("p")
    if colon.has_stages(others):
        stage = stage.join(stage_correlation(X[genes], others.samples).add_prefix("others' "))
    everywhere = stage_correlation(X, tumors.samples).dropna()
    caption = "Pearson's r with stage, in the clinical subset and in any other tumours."
    run.table("stage-corrected", stage.rename_axis("gene"), caption, 60)

# %% tags=["hide-input"]
if staged:
    rises = stage[(stage["r"] > 0) & (stage["p"] < 0.05)]
    share = ((everywhere["r"] > 0) & (everywhere["p"] < 0.05)).mean()
    passing = {"p": len(rises), "fdr": (rises["fdr"] < 0.05).sum(), "share_of_all_genes": share}
    text = (
        f"A rise with stage at p < 0.05 is seen for {len(rises)} of the {len(genes)} genes in the "
        f"signature or the panel, and for {share:.0%} of all genes. At an FDR of 0.05 the count is "
        f"{passing['fdr']} (the least FDR is {stage['fdr'].min():.2g})."
    )
    if "others' p" in stage and len(rises):
        again = rises.loc[rises["others' r"] > 0, "others' p"]
        passing |= {"same_way": len(again), "again": (again < 0.05).sum()}
        text += f" In {others.samples['stage'].count()} other tumours, the direction holds for "
        text += f"{len(again)} of the {len(rises)}; the count at p < 0.05 is {passing['again']}."
    run.metric("stage", passing)
    further.append(text)

# %% [markdown]
# ## Survival, allowing for the number of tests and for the search
#
# A gene is independently prognostic if it adds to what a doctor already knows, so we also adjust
# each one for stage and age. A cut-point that was searched for gets a p-value that repeats the
# search on shuffled patients.

# %%
if followed := colon.has_deaths(tumors):
    outcome = tumors.with_survival().samples
    three = spellings(joint_genes, X.columns, run.knowledge.folder).values()
    values = X.loc[outcome.index, list(dict.fromkeys([*genes, *three]))]
    hazard = cox_screen(values, outcome)[["hr", "p", "fdr"]].sort_values("p")
    if len((clinical := clinical_covariates(outcome)).columns):
        fits = {g: cox_table(clinical.join(values[g]), outcome).loc[g] for g in values}
        hazard = hazard.join(pd.DataFrame(fits).T[["hr", "p", "ph_p"]].add_prefix("adjusted "))
    if colon.has_deaths(others):
        rest = others.with_survival().samples
        again = cox_screen(X.loc[rest.index, values.columns], rest)
        hazard = hazard.join(again[["hr", "p"]].add_prefix("others' "))
    caption = (
        "Hazard ratio (hr) for a doubling: alone, adjusted for stage and age, and in any other "
        "tumours. A small ph_p speaks against proportional hazards."
    )
    run.table("cox-corrected", hazard.rename_axis("gene"), caption, 60)

# %%
if followed:
    varied = [g for g in values if values[g].value_counts(normalize=True).iloc[0] <= 0.8]
    found = [best_cutpoint(values[gene], outcome, seed=seed) for gene in varied]
    cuts = pd.DataFrame(found, varied, ["cut", "p", "naive_p", "high_is_worse"]).sort_values("p")
    cuts["fdr"] = false_discovery_control(cuts["p"].astype(float))
    cuts = cuts[["high_is_worse", "naive_p", "p", "fdr"]].rename_axis("gene")
    caption = (
        "Each gene's best cut: whether high expression goes with earlier death, the plain p-value "
        "(naive_p), the one that allows for the search (p), and for the number of genes too (fdr)."
    )
    run.table("cut-points", cuts, caption, 60)

# %% tags=["hide-input"]
if followed:
    left = (cuts[["naive_p", "p", "fdr"]] < 0.05).sum()
    cox = (hazard[["p", "fdr"]] < 0.05).sum()
    run.metric("survival_tests", {"cox": cox, "best_cut": left})
    further.append(
        f"Cox regression links {cox['p']} of the {len(hazard)} genes to survival at p < 0.05, "
        f"and {cox['fdr']} at an FDR of 0.05. Split at each gene's best cut-point, the count is "
        f"{left['naive_p']}: {left['p']} after correcting for that search, and {left['fdr']} after "
        f"correcting for the number of genes too. These {len(outcome)} patients include "
        f"{outcome['os_event'].sum():.0f} deaths, so a modest effect could be missed."
    )

# %% [markdown]
# ## What to take away
#
# Set a high AUC beside random genes before crediting it to the selection. Where the classes differ
# in thousands of genes, an honest test can confirm that a list works without showing that these
# genes are special.

# %% tags=["hide-input"]
run.skip("paper", "The paper gives AUCs of single genes (0.954 to 0.998), and none for the list.")
run.headline(metric="AUC, tumour against normal", paper=None, as_published=as_published.value)
run.headline(leak_free=leak_free.value, interval=[leak_free.low, leak_free.high], baseline=0.5)
run.headline(shuffled=no_signal.median, random_genes=no_choice.median, external=external or None)
run.finding(
    f"With every step inside the folds, the AUC is {leak_free.value:.3f} (95% interval "
    f"{leak_free.low:.3f} to {leak_free.high:.3f}), against {as_published.value:.3f} with genes "
    f"chosen on all samples. Random panels give a median of {no_choice.median:.3f} at the "
    f"signature's size of {len(signature)}, and {curve['random'].iloc[-1]:.3f} at {sizes[-1]} "
    f"genes. The folds' signatures overlap by a mean Jaccard index of {stability['blanket']:.2f}, "
    "where 1 means the same genes."
)
if rows:
    kept = {
        f"{c}, {n} ({m})": f"{r['value']:.3f}" for (c, n, m), r in rows.items() if m == modes[c]
    }
    run.finding(f"AUC in other cohorts: {words(kept)}.")
for sentence in further:
    run.finding(sentence)

works = leak_free.low > 0.5
text = f"Leak-free, the method {'tells' if works else 'does not clearly tell'} tumour from normal"
if works and curve["random"].iloc[-1] >= leak_free.value - FIGURE_MARGIN:
    text += f"; so do {sizes[-1]} random genes"
if followed:
    text += (
        f". After correction, {cox['fdr'] or 'none'} of {len(hazard)} genes showed a survival link"
    )
run.conclude(f"{text}.")

# %%
for train, test in folds:
    assert not patients.iloc[test].isin(patients.iloc[train]).any()
assert held_out.table["score"].notna().sum() == len(y)
if "linked" in cohort.truth and batches is None:
    assert leak_free.low > no_choice.median  # The planted markers survive an honest test,
    assert abs(honest_noise.value - 0.5) < 0.2  # and noise does not.
run.finish()
