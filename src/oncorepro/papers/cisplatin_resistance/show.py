"""The tables and figures of the reproduction."""

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd
from sklearn.manifold import TSNE

from oncorepro.methods.enrichment import over_representation
from oncorepro.papers.cisplatin_resistance import regulators
from oncorepro.papers.cisplatin_resistance.claims import METRICS, fold_metrics, readings
from oncorepro.papers.cisplatin_resistance.protocol import CLASSIFIERS, Trial
from oncorepro.papers.cisplatin_resistance.study import UNKNOWN, Study
from oncorepro.plots.boxes import boxes
from oncorepro.plots.embedding import embedding
from oncorepro.plots.enrichment import plot_enrichment
from oncorepro.plots.network import plot_network
from oncorepro.plots.theme import BLUE, GREY, INK, VERMILION
from oncorepro.report.columns import header
from oncorepro.run.notebook import Run

NODES = {"gene, down": BLUE, "gene, up": VERMILION, f"gene, {UNKNOWN}": INK}
NODES |= {"miRNA": GREY, "factor": GREY}


def pairs(run: Run, study: Study) -> None:
    """The design, and the samples before and after correction."""
    samples = study.cohort.samples
    design = pd.crosstab([study.batches, _short(samples["patient"])], samples["group"])
    caption = f"The samples of each state in each pair. All measure {study.X.shape[1]:,} genes."
    run.table("pairs", design.reset_index(), caption)
    tsne = TSNE(perplexity=min(30, (len(samples) - 1) / 3), random_state=run.cv["seed"])
    rows = 2 if study.batches.nunique() > 1 else 1
    _, panels = plt.subplots(rows, 2, figsize=(7.4, 3.4 * rows), squeeze=False)
    marks = {"state": samples["group"], "batch": study.batches}
    stages = {"Before": study.cohort.expression, "After": study.corrected}
    for (stage, values), column in zip(stages.items(), panels.T, strict=True):
        places = pd.DataFrame(tsne.fit_transform(values), values.index, ["t-SNE 1", "t-SNE 2"])
        for by, panel in zip(marks, column, strict=False):
            embedding(places, marks[by], panel).set_title(f"{stage}, by {by}")
    run.figure("tsne", "Each point is a sample, before and after correction (the paper's Fig. 1).")


def _short(pairs: pd.Series) -> pd.Series:
    """The names of pairs without their cohort's."""
    return pairs.str.partition("/")[2].rename("pair")


def models(run: Run, study: Study, trial: Trial) -> None:
    """What each fold selects, and how each model fares."""
    best = trial.chosen.head(5).agg(", ".join).rename("best five genes")
    held_out = best.set_axis(_short(best.index.to_series())).rename_axis("held out")
    run.table("folds", held_out, "What each fold selects (the paper's Table 2).")
    run.table("fold-genes", trial.chosen)
    averaged, whole = readings(trial, study.pairs)
    run.table("metrics", averaged.reset_index(), "Means over the folds. Guessing is right in half.")
    at_once = whole[["precision", "mcc", "f1"]].reset_index()
    run.table("metrics-all-calls", at_once, "The metrics that differ when taken over all calls.")
    run.metric("accuracy", {f"{n} on {on}": v for (on, n), v in averaged["accuracy"].items()})
    by_fold = fold_metrics(trial, study.pairs)
    for features, number in {"components": 2, "genes": 3}.items():
        own = by_fold.xs(features).reset_index()
        names = own["classifier"].astype(pd.CategoricalDtype(CLASSIFIERS))
        figure, panels = plt.subplots(2, 3, figsize=(7.4, 5), sharex=True)
        figure.suptitle(f"Models on the {features}")
        for metric, panel in zip(METRICS, panels.flat, strict=True):
            boxes(own[metric].rename(header(metric)), names, panel)
            panel.plot(averaged.xs(features)[metric].to_numpy(), "kD")
            plt.setp(panel.get_xticklabels(), rotation=45, ha="right")
        run.figure(
            f"metrics-{features}",
            f"Models on the {features} (the paper's Fig. {number}). A point is a fold, and a "
            "diamond is the mean. With two test samples, a fold can give only two or three values.",
        )


def signature(run: Run, study: Study, times: pd.Series, tests: pd.DataFrame) -> None:
    """The recurring genes, with their directions."""
    table = tests.loc[times.index, ["log2fc", "p", "fdr"]].rename_axis("gene")
    table = table.assign(folds=times, direction=study.directions(times.index, study.y))
    caption = (
        f"The {len(times)} recurring genes, and the folds that choose each. Up means higher in "
        f"resistant samples. Of all genes, {(tests['fdr'] < 0.05).sum()} pass an FDR of 0.05."
    )
    run.table("signature", table, caption, 10)


def network(run: Run, kind: str, graph: nx.DiGraph, hubs: pd.Series) -> None:
    """A network's best connected part, its centralities, and the whole of it as GraphML."""
    name = kind.lower()
    shown = regulators.core(graph)
    nx.write_graphml(graph, run.path(f"networks/{name}.graphml"))
    run.table(f"{name}-links", nx.to_pandas_edgelist(graph))
    shown.graph["colors"] = NODES
    plot_network(shown)
    run.figure(
        f"{name}-network",
        f"The {kind} network: {len(shown)} of its {len(graph)} nodes and {shown.size()} of its "
        f"{graph.size()} links. An arrow points from a regulator to its target.",
    )
    caption = (
        f"The best connected nodes of the whole {kind} network. Betweenness is the share of "
        f"shortest paths through a node. The hub genes: {', '.join(hubs.index) or 'none'}."
    )
    words = {"in_degree": "regulators", "out_degree": "targets"}
    table = regulators.centralities(graph).rename(columns=words)
    run.table(f"{name}-centrality", table, caption, 10)
    run.genes(f"{name}_hubs", hubs.index)


def pathways(run: Run, study: Study, genes: pd.Series, links: dict[str, pd.DataFrame]) -> None:
    """The KEGG pathways of the genes, of their miRNAs' targets, and of their factors."""
    if reason := run.knowledge.why_not("kegg"):
        return run.skip("the pathways", reason)
    kegg = run.knowledge.gene_sets("kegg")
    measured = study.X.columns
    found = {("gene", "the genes"): over_representation(genes.index, kegg, measured)}
    if (mirnas := links.get("miRNA")) is not None:
        listed = set(measured) & set().union(*run.knowledge.gene_sets("mirdb").values())
        for way, own in regulators.opposed(mirnas, genes).groupby("direction"):
            reached = mirnas.loc[mirnas["regulator"].isin(own["regulator"]), "target"]
            whose = f"the targets of miRNAs that are {way}"
            # So many targets would list most of KEGG, which may not be passed on.
            table = over_representation(reached, kegg, listed)
            found[f"mirna-{way}", whose] = table.drop(columns="genes")
    if "factor" in links:
        table = regulators.factor_pathways(links["factor"], genes.index, kegg, measured)
        found["factor", "the transcription factors"] = table
    for (name, whose), table in found.items():
        run.table(f"{name}-pathways", table)
        plot_enrichment(table)
        run.figure(
            f"{name}-pathways",
            f"The best KEGG pathways of {whose}, with the genes found out of each pathway's size. "
            f"Passing an FDR of 0.05: {(table['fdr'] < 0.05).sum()}.",
        )


def literature(run: Run, genes: pd.Series) -> None:
    """Which genes are on the curated list."""
    if reason := run.knowledge.why_not("platinum"):
        return run.skip("the literature step", reason)
    curated = run.knowledge.platinum.drop_duplicates("gene").set_index("gene")
    table = genes.to_frame("direction").join(curated, how="inner").rename_axis("gene")
    caption = "The genes that are on the list, with their direction here and in its reports."
    run.table("known-genes", table, caption)
    run.genes("not_known", genes.index.drop(table.index))


def paper_hubs(run: Run, tests: pd.DataFrame, chosen: pd.DataFrame) -> None:
    """The paper's seven hubs in these samples."""
    seven = tests.reindex(run.published("hubs"))[["log2fc", "p"]].rename_axis("gene")
    seven["Bonferroni p"] = (seven["p"] * seven["p"].count()).clip(upper=1)
    seven["rank"] = tests["p"].rank().round().astype("Int64")
    seven["folds"] = [chosen.eq(gene).any().sum() for gene in seven.index]
    caption = (
        "The paper's hubs, resistant against sensitive: their rank among all genes by p-value, "
        "and the folds that chose them. A gene with no values is not measured here."
    )
    run.table("paper-hubs", seven, caption)
