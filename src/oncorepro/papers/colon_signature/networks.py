"""The Bayesian network of a list of genes, and what is known of the genes that it links."""

from itertools import combinations

import networkx as nx
import pandas as pd
from scipy.stats import hypergeom

from oncorepro.plots.theme import BLUE, INK, VERMILION

LABEL = "tumour status"
COLORS = {"up in tumours": VERMILION, "down in tumours": BLUE, "the label": INK}


def graph_of(edges: pd.DataFrame, frequency: pd.DataFrame, directions: pd.Series) -> nx.DiGraph:
    """`edges` weighted by their `frequency`, between genes that are marked as up or down."""
    graph = nx.DiGraph(colors=COLORS)
    graph.add_node(LABEL, kind="the label")
    for gene in frequency.columns.drop(LABEL):
        graph.add_node(gene, kind=f"{directions[gene]} in tumours")
    for source, target, directed in edges.itertuples(index=False):
        graph.add_edge(source, target, directed=directed, weight=frequency.at[source, target])
    return graph


def among_genes(graph: nx.DiGraph) -> nx.Graph:
    """The network without its label and its arrows."""
    genes = nx.Graph(graph)
    genes.remove_node(LABEL)
    return genes


def string_overlap(graph: nx.DiGraph, string: nx.Graph) -> dict[str, float]:
    """How many pairs of genes STRING links, how many the network does, and how many both do."""
    genes = among_genes(graph)
    pairs = [string.has_edge(*pair) for pair in combinations(genes, 2)]
    edges = [string.has_edge(*pair) for pair in genes.edges]
    p = hypergeom.sf(sum(edges) - 1, len(pairs), sum(pairs), len(edges)) if any(edges) else 1.0
    counts = {"pairs": len(pairs), "in STRING": sum(pairs), "edges": len(edges)}
    return counts | {"both": sum(edges), "p": p}


def modules(graphs: dict[str, nx.DiGraph]) -> dict[str, list[str]]:
    """The groups of two genes or more into which modularity divides each network."""
    found = {}
    for name, graph in graphs.items():
        parts = nx.community.greedy_modularity_communities(among_genes(graph))
        for k, part in enumerate(sorted(sorted(part) for part in parts if len(part) > 1)):
            found[f"{name} {k + 1}"] = part
    return found
