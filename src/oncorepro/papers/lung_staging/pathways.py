"""Pathways and ontology terms of the chosen genes."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import networkx as nx
import pandas as pd

from oncorepro.methods.enrichment import over_representation
from oncorepro.plots.enrichment import plot_enrichment, set_label
from oncorepro.plots.network import plot_network
from oncorepro.run.notebook import Run

ONTOLOGIES = {"go_bp": "Process", "go_cc": "Component", "go_mf": "Function"}


def show_kegg(run: Run, genes: Sequence[str], background: pd.Index) -> dict[str, int] | None:
    """Show the best KEGG pathways, and count them and their genes."""
    if reason := run.knowledge.why_not("kegg"):
        run.skip("KEGG enrichment", reason)
        return None
    kegg = over_representation(genes, run.knowledge.gene_sets("kegg"), background)
    caption = "KEGG pathways that hold a chosen gene, with the overlap that chance would give."
    run.table("kegg", kegg[kegg["overlap"] > 0], caption, 10)
    hits = kegg[kegg["p"] < 0.05].nsmallest(10, "p")
    members = {name: genes.split(", ") for name, genes in hits["genes"].items()}
    significant = f"Significant after correction: {(kegg['fdr'] < 0.05).sum()}."
    if len(hits) > 1:
        graph = nx.Graph()
        for pathway, own in members.items():
            graph.add_node(set_label(pathway, 30), kind="pathway")
            graph.add_nodes_from(own, kind="gene")
            graph.add_edges_from((set_label(pathway, 30), gene) for gene in own)
        plot_network(graph)
        caption = (
            "Up to ten KEGG pathways with an uncorrected p below 0.05, and their chosen genes."
        )
        run.figure("pathway-network", f"{caption} {significant}")
    else:
        run.say(f"Too few pathways have an uncorrected p below 0.05 for a network. {significant}")
    return {"genes": len(set().union(*members.values())), "pathways": len(hits)}


def show_ontology(run: Run, genes: Sequence[str], background: pd.Index) -> None:
    """Show the best terms of each branch of the Gene Ontology."""
    if reason := run.knowledge.why_not(*ONTOLOGIES):
        run.skip("GO enrichment", reason)
        return
    _, panes = plt.subplots(3, figsize=(7.2, 10))
    for ax, (name, title) in zip(panes, ONTOLOGIES.items(), strict=True):
        terms = over_representation(genes, run.knowledge.gene_sets(name), background)
        run.table(name, terms[terms["overlap"] > 0])
        plot_enrichment(terms, ax=ax).set_title(title)
    run.figure(
        "gene-ontology",
        "The ten best terms of each Gene Ontology branch, with the chosen genes out of each "
        "term's size. Grey bars are not significant after correction.",
    )
