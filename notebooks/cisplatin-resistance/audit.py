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
# # Audit: what a few pairs can show
#
# A study with thousands of genes and a few dozen samples can find a pattern in anything. This page
# runs the paper's method beside controls that hold no signal, then without any leak, and then on
# other cohorts. As before, the cohort is a stand-in for the paper's own.

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy import stats

from oncorepro.audit.controls import Control, random_panels, shuffled
from oncorepro.audit.metrics import accuracy, auc, interval, majority_accuracy
from oncorepro.methods.combat import merge
from oncorepro.methods.enrichment import over_representation
from oncorepro.papers.cisplatin_resistance import regulators
from oncorepro.papers.cisplatin_resistance.pairs import (
    Harmoniser,
    average_replicates,
    complete_pairs,
    with_states,
    without_shared_lines,
)
from oncorepro.papers.cisplatin_resistance.protocol import (
    BestOfTwelve,
    accuracies,
    fold_calls,
    fold_genes,
    leak_free_calls,
    pair_folds,
    recurring,
    score_cohort,
)
from oncorepro.plots.audit import ladder, null_distribution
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
widest_pairs = 14  # Pairs to make from a cohort with a continuous `resistance` (at least 1)
top_genes = 100  # Genes that the Fisher score keeps in each fold (at least 1)
components = 15  # Principal components in each fold (at least 1)
recurrence = 0.5  # Share of the folds that must choose a gene (0 to 1)
hub_genes = 5  # Hubs to name in each network (at least 1)
cancers: list[str] = []  # Cancers whose miRCancer reports count. Empty: those of the tissues.
control_gene = "SLFN11"  # A gene that is known to track the response.

# %%
run = Run("cisplatin-resistance", "audit", globals())
stated = {claim["id"]: claim["published"] for claim in run.chapter.paper["claims"]}
paper = stated["genes-accuracy"]["KNN"]

# %%
cohort = merge([complete_pairs(given, widest_pairs) for given in run.discovery])
corrected = Harmoniser(cohort.samples["batch"]).fit_transform(cohort.expression, cohort.labels)
X, y, pairs = average_replicates(corrected, cohort.samples)
folds = pair_folds(pairs)


def estimate(predicted):
    """The accuracy of these calls, with an interval that resamples pairs."""
    return interval(accuracy, y, predicted, pairs, run.effort.bootstraps, seed)


# %% [markdown]
# ## Two readings of "1400 features"
#
# The paper chooses 100 genes in each of 14 folds, and trains on 1400 features. Each fold may use
# its own 100. Or the genes of all folds may be pooled, and then each test pair has helped to
# choose its own genes. The paper's modest accuracy suggests the first reading, and so do its 210
# components, which are 14 times 15. We take that one as published, and the second is our what-if.
#
# Either way the figure is the best of twelve models. The control swaps the two labels of each pair
# at random, and runs everything again.


# %%
def protocol(labels, pooled=False):
    """The calls of all twelve models, as the paper makes them."""
    chosen = fold_genes(X, labels, folds, top_genes)
    if pooled:
        chosen = [sorted(set().union(*chosen))] * len(folds)
    return fold_calls(X, labels, folds, chosen, components, seed)


def best_and_control(pooled, shuffles):
    def best(labels):
        return accuracies(protocol(labels, pooled), labels).max()

    calls = protocol(y, pooled)
    result = estimate(calls[accuracies(calls, y).idxmax()])
    return accuracies(calls, y), result, shuffled(best, y, result.value, shuffles, seed, pairs)


# %%
many = run.effort.panels // 2
each, published, swapped = best_and_control(pooled=False, shuffles=many)
each_pooled, pooled, swapped_pooled = best_and_control(pooled=True, shuffles=run.effort.shuffles())

readings = pd.DataFrame({"each fold's own genes": each, "all folds' genes pooled": each_pooled})
run.table("readings", readings.reset_index(), "The accuracy of each model under each reading.")
run.metric("as_published", published)
run.metric("shuffled", swapped)
run.metric("pooled", pooled)
run.metric("pooled_shuffled", swapped_pooled)
run.finding(
    "On these stand-in data, with each fold's own genes, the best of twelve models has an accuracy "
    f"of {published}, and swapped labels give a median of {swapped.median:.2f} "
    f"(p = {swapped.p:.2g}). Pooling the folds' genes, our what-if, gives {pooled.value:.2f}, and "
    f"{swapped_pooled.median:.2f} on swapped labels."
)

# %% [markdown]
# ## What 28 samples can tell
#
# The paper's best accuracy is nearest to 19 right calls in 28. The exact binomial interval treats
# these calls as independent, and takes no account of the choice among twelve models.

# %%
tested = 2 * stated["pairs"]
exact = stats.binomtest(round(paper * tested), tested).proportion_ci()
reached = np.mean(np.array(swapped.values) >= paper)
run.metric("paper_interval", exact)
run.metric("shuffles_that_reach_the_paper", reached)
run.glue(low=exact.low, high=exact.high, reached=f"{reached:.0%}", many=many, pairs=len(folds))

null_distribution(swapped.values, published.value, "Best accuracy of twelve", "swapped labels")
run.figure(
    "best-of-twelve",
    "The bars are the best of twelve models when the labels mean nothing, and the line is the "
    "result on the true labels. A signal would put the line to the right of the bars.",
)

# %% [markdown]
# The 95% interval of the paper's figure runs from {glue:text}`low` to {glue:text}`high`. On the
# {glue:text}`pairs` pairs here, the best of twelve reaches that figure in {glue:text}`reached` of
# {glue:text}`many` runs with swapped labels. A study of the paper's size can hardly tell a modest
# signal from none.
#
# ## Without leaks
#
# Normalisation, ComBat and the choice of the best model now happen inside each fold too. The last
# control replaces the Fisher score with genes drawn at random. It uses KNN, the paper's best
# model.
#
# An interval from one cross-validation tends to be too narrow. So we call the result better than
# guessing only if its interval clears 0.5 and the method also beats swapped labels.

# %%
model = BestOfTwelve(top_genes, components, run.effort.repeats(), seed)
honest = leak_free_calls(model, cohort)
leak_free = estimate(honest["predicted"])
run.table("models-chosen", honest["model"].groupby(pairs).first().rename_axis("held out"))


def knn_accuracy(panel):
    genes = [list(panel)] * len(folds)
    return accuracies(fold_calls(panel, y, folds, genes, models=[("genes", "KNN")]), y).iloc[0]


size = min(top_genes, X.shape[1])
random = random_panels(knn_accuracy, X, size, each["genes", "KNN"], run.effort.panels, seed)


# %% tags=["hide-input"]
def spread(control):
    return control.median, *np.percentile(control.values, [2.5, 97.5])


method, what_if = "The paper's method on a stand-in, and controls", "Our what-if"
rows = {
    "Best of twelve, as we read it": (*published, method),
    "The same, labels swapped": (*spread(swapped), method),
    "Every step inside the folds": (*leak_free, method),
    "KNN on random genes": (*spread(random), method),
    "Genes of all folds pooled": (*pooled, what_if),
    "Pooled, labels swapped": (*spread(swapped_pooled), what_if),
}
columns = ["value", "low", "high", "section"]
steps = pd.DataFrame(rows.values(), pd.Index(list(rows), name="protocol"), columns)
ladder(steps, "Accuracy", {"the paper, on its own data": paper, "guessing": majority_accuracy(y)})
run.figure(
    "ladder",
    "Accuracy under each protocol. Lines are 95% intervals over pairs or, for a control, 95% of "
    "its runs. A row shows a signal only if it lies to the right of its swapped labels. The "
    "shaded block is our own what-if, and the paper's figure comes from other samples.",
)
run.table("ladder", steps)

# %% tags=["hide-input"]
run.metric("leak_free", leak_free)
run.metric("random_genes", random)
run.headline(metric="Best accuracy", paper=paper, as_published=published.value)
run.headline(leak_free=leak_free.value, interval=leak_free[1:], baseline=majority_accuracy(y))
run.headline(shuffled=swapped.median, random_genes=random.median)
shown = leak_free.low > 0.5 and swapped.p < 0.05
verdict = "better than guessing" if shown else "not shown to be better than guessing"
run.conclude(
    f"Our copy of the paper does not name its samples. On {len(y) // 2} stand-in pairs, its "
    f"method is {verdict}."
)
run.finding(
    f"With every step inside the folds, the accuracy is {leak_free}: {verdict}. KNN scores "
    f"{random.observed:.2f} on the chosen genes, and a median of {random.median:.2f} on random "
    f"ones (p = {random.p:.2g})."
)

# %% [markdown]
# ## Do recurring genes mean stable genes?
#
# Any two folds share all but one of their training pairs. They therefore choose much the same
# genes, whether or not the labels mean anything.


# %%
def recurring_genes(labels):
    return recurring(fold_genes(X, labels, folds, top_genes), recurrence).index


signature = recurring_genes(y)
counts = shuffled(lambda labels: len(recurring_genes(labels)), y, len(signature), many, seed, pairs)
null_distribution(counts.values, len(signature), "Recurring genes", "swapped labels")
run.figure("recurring", "The number of recurring genes, beside the numbers from swapped labels.")
run.metric("recurring_shuffled", counts)
run.finding(
    f"{len(signature)} genes recur across the folds. Swapped labels give {min(counts.values)} to "
    f"{max(counts.values)}, with a median of {counts.median:g} (p = {counts.p:.2g})."
)

# %% [markdown]
# ## Are the hubs more than well-annotated genes?
#
# A gene's number of regulators comes from the databases, so any list has hubs. We draw random
# lists of the same size, with as many genes up and down, and compare the mean degree of their
# hubs.

# %%
gap = X.loc[y == 1, signature].mean() - X.loc[y == 0, signature].mean()
directions = (gap > 0).map({True: "up", False: "down"})
links = {}
if run.knowledge.has("mirdb", "mircancer"):
    reports = regulators.relevant_reports(run.knowledge.mircancer, cancers, cohort.samples)
    links["miRNA"] = regulators.mirna_links(run.knowledge.gene_sets("mirdb"), reports)
if run.knowledge.has("trrust"):
    links["factor"] = regulators.factor_links(run.knowledge.trrust)
if reason := run.knowledge.why_not("mirdb", "mircancer", "trrust"):
    run.skip("the controls of a network", reason)


def hub_degree(kind, genes):
    own = links[kind][links[kind]["target"].isin(genes)]
    own = regulators.opposed(own, directions.set_axis(genes)) if kind == "miRNA" else own
    return regulators.hubs(own, genes, hub_genes).sum() / hub_genes


# %%
rng = np.random.default_rng(seed)
lists = [rng.choice(X.columns, len(signature), replace=False) for _ in range(run.effort.panels)]
sentences = []
for kind in links:
    control = Control([hub_degree(kind, genes) for genes in lists], hub_degree(kind, signature))
    null_distribution(control.values, control.observed, "Regulators per hub", "random genes")
    caption = f"The hubs of the {kind} network (the line), beside those of random lists (the bars)."
    run.figure(f"{kind.lower()}-hubs", caption)
    run.metric(f"{kind.lower()}_hub_degree", control)
    sentences.append(
        f"The hubs of the {kind} network have {control.observed:.1f} regulators on average, and "
        f"those of random lists have a median of {control.median:.1f} (p = {control.p:.2g})."
    )
if sentences:
    run.finding(" ".join(sentences))

# %% [markdown]
# A sharper question is whether any one regulator has more of its targets in the list than its
# number of targets would lead us to expect.

# %%
enriched = {}
for kind, table in links.items():
    sets = regulators.targets(table)
    tests = over_representation(signature, sets, X.columns, max_size=X.shape[1])
    enriched[kind] = tests.index[tests["fdr"] < 0.05]
    run.genes(f"enriched_{kind.lower()}s", enriched[kind])
    caption = (
        f"An FDR of 0.05 is passed by {len(enriched[kind])} of {len(tests)} {kind}s. Size counts a "
        "regulator's targets, overlap those in the list, and fold is overlap over expected."
    )
    run.table(f"{kind.lower()}-enrichment", tests.rename_axis(kind), caption, 5)

# %% [markdown]
# The factors' pathways need the same care. TRRUST is compiled from papers, and its factors may sit
# in many pathways whatever they regulate. So we count the pathways that random gene lists lead to.

# %%
if reason := run.knowledge.why_not("trrust", "kegg"):
    run.skip("the control of the factors' pathways", reason)
else:
    kegg, background = run.knowledge.gene_sets("kegg"), set(X.columns)

    def factor_pathways(genes):
        factors = links["factor"].loc[links["factor"]["target"].isin(genes), "regulator"]
        return (over_representation(factors, kegg, background)["fdr"] < 0.05).sum()

    control = Control([factor_pathways(genes) for genes in lists], factor_pathways(signature))
    run.metric("factor_pathways", control)
    run.say(
        f"The number of KEGG pathways enriched in the factors is {control.observed}. Random gene "
        f"lists give a median of {control.median:g} (p = {control.p:.2g})."
    )

# %%
if links and (measured := X.columns.intersection(stated["hubs"]).tolist()):
    annotated = {}
    for kind, table in links.items():
        degree = table.groupby("target")["regulator"].nunique().reindex(X.columns, fill_value=0)
        annotated[f"{kind}s"] = degree[measured]
        annotated[f"share of genes with fewer {kind}s"] = (
            degree.rank(method="min")[measured] - 1
        ) / len(degree)
    run.table(
        "paper-hubs-annotation",
        pd.DataFrame(annotated).rename_axis("gene"),
        "The regulators that the databases list for the paper's hubs, before any expression data.",
    )
    least = pd.DataFrame(annotated).filter(like="share").max(axis=1).min()
    run.say(
        f"Each of the paper's {len(measured)} hubs measured here has, in one of the databases, "
        f"more regulators than {np.floor(100 * least):.0f}% of all genes. That makes it a "
        "likelier hub of any list that holds it, and says nothing for or against a role in "
        "resistance."
        if least > 0.5
        else "Not all of the paper's hubs have more regulators than the median gene."
    )

# %% [markdown]
# ## Other cohorts
#
# For each cohort, the genes and the model are chosen again from the discovery pairs, among the
# genes that both measure. Cell lines that the two share are dropped. A continuous `resistance` is
# paired within each tissue, and all pairs are kept. *Frozen* scores each sample alone.
# *Cohort-adapted* rescales each gene by the cohort's own values, without labels, as another
# platform requires.
#
# A `training` cohort, if given, fits the model instead, on the recurring genes.


# %%
def judged(scores, states):
    """Accuracy and AUC. The replicates of one line give no interval."""
    labels, units = states.labels, states.patients
    row = {"samples": len(labels), "baseline": majority_accuracy(labels)}
    for name, metric, values in [("accuracy", accuracy, 1 * (scores > 0)), ("AUC", auc, scores)]:
        row[name] = metric(labels, values[labels.index])
        if units.nunique() > 1:
            bounds = interval(metric, labels, values, units, run.effort.bootstraps, seed)
            row |= {f"{name}, low": bounds.low, f"{name}, high": bounds.high}
    return row


# %%
source = merge([complete_pairs(given, widest_pairs) for given in run.training])
candidates = signature if training else X.columns
rows = {}
for given in run.validation:
    other = without_shared_lines(run.count("read", given), run.discovery + run.training)
    states = with_states(run.count("not a line seen before", other))
    new = other.log2().dropna(axis=1)
    shared = candidates.intersection(new.columns).intersection(source.expression.columns)
    if run.count("sensitive or resistant", states).samples["group"].nunique() < 2:
        run.skip(given.name, "Without the lines shared with discovery, it lacks one of the states.")
    elif len(shared) < 2:
        run.skip(given.name, "It shares fewer than two genes with the discovery cohorts.")
    else:
        scores, fitted = score_cohort(model, source, new, candidates)
        run.say(
            f"{given.name} measures {signature.isin(shared).sum()} of the {len(signature)} "
            f"recurring genes. Its model is refitted on the {len(shared):,} shared genes."
        )
        about = {"model": fitted, "shared genes": len(shared)}
        rows |= {(given.name, mode): about | judged(scores[mode], states) for mode in scores}

# %% tags=["hide-input"]
external = {name: row for (name, mode), row in rows.items() if mode == "cohort-adapted"}
if rows:
    table = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows, names=["cohort", "mode"]))
    caption = (
        "Refitted models, with 95% intervals over pairs. A single tree gives no graded score, so "
        "its AUC adds little to its accuracy."
    )
    run.table("external", table.reset_index(), caption)
    run.headline(external={name: row["accuracy"] for name, row in external.items()})
    run.metric(
        "external", {name: row | {"mode": "cohort-adapted"} for name, row in external.items()}
    )
else:
    run.skip("external", "No validation cohort could be scored.")
sentences = []
for name, row in external.items():
    bounds = "one line, so no interval"
    if "accuracy, low" in row:
        bounds = f"95% interval {row['accuracy, low']:.2f} to {row['accuracy, high']:.2f}"
    sentences.append(
        f"On {name}, cohort-adapted and refitted on the {row['shared genes']:,} shared genes, the "
        f"accuracy is {row['accuracy']:.2f} ({bounds}) against a baseline of {row['baseline']:.2f}."
    )
if sentences:
    run.finding(" ".join(sentences))

# %% [markdown]
# ## A positive control
#
# A weak result could mean that the data are broken. High SLFN11 is known to go with sensitivity to
# drugs that damage DNA, so we correlate every gene with the response, over all lines and not only
# the paired ones.

# %%
usable = [c for c in run.discovery if c.has("resistance") and control_gene in c.expression]
for given in usable:
    response = given.samples["resistance"].dropna()
    values = given.log2().loc[response.index]
    r = values.loc[:, values.std() > 0].corrwith(response).sort_values(key=abs, ascending=False)
    own, rank = r.get(control_gene, np.nan), r.abs().rank(ascending=False).get(control_gene, np.nan)
    caption = "The genes that correlate most strongly with resistance, by Pearson's r."
    run.table(f"control-{usable.index(given) + 1}", r.head(20).rename("r"), caption, 5)
    run.metric(f"control_gene, {given.name}", {"r": own, "rank": rank})
    run.say(
        f"Over all {len(response)} lines of {given.name}, {control_gene} correlates with "
        f"resistance at r = {own:.2f}, which is rank {rank:,.0f} of {len(r):,} genes. It is "
        f"{'among' if control_gene in signature else 'not among'} the recurring genes."
    )
if not usable:
    run.skip("the positive control", f"No discovery cohort has `resistance` and {control_gene}.")

# %% [markdown]
# ## The lesson
#
# Recurring genes, hubs and enriched pathways appear with or without a signal. Each becomes
# evidence only beside the same analysis of swapped labels or random genes.

# %%
assert honest["y"].sort_index().equals(y.sort_index()), "each sample must be tested exactly once"
if "raised" in cohort.truth and top_genes == 100 and not knowledge:
    assert leak_free.low > 0.5, "the planted signal was not found"
    assert set(cohort.truth["factors"]) <= set(enriched["factor"]), "a planted factor was missed"
    assert set(cohort.truth["mirnas"]) <= set(enriched["miRNA"]), "a planted miRNA was missed"
run.finish()
