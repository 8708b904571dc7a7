"""Networks of the miRNAs and transcription factors that regulate a list of genes."""

import re
from collections.abc import Iterable, Mapping, Sequence

import networkx as nx
import pandas as pd

from oncorepro.errors import InputError
from oncorepro.methods.enrichment import over_representation

PAPER_CANCERS = ["ovarian", "pancreatic", "non-small cell lung"]
# A tissue, and the further words by which miRCancer names its cancers.
SYNONYMS = {
    "central nervous system": ["glioma", "glioblastoma"],
    "colon": ["colorectal"],
    "kidney": ["renal"],
    "liver": ["hepatocellular"],
    "nsclc": ["non-small cell lung"],
    "ovary": ["ovarian"],
    "pancreas": ["pancreatic"],
    "skin": ["melanoma"],
    "stomach": ["gastric"],
}
MIRDB = re.compile(r"(MIR|LET)_?(\d+[A-Z]*)(?:_\d(?!P))?(?:_([35]P))?")
MIRCANCER = r"^(?:hsa-)?(mir|let)-(\d+[a-z]*)(?:-\d)?(?:-([35]p))?$"


def relevant_reports(
    reports: pd.DataFrame, cancers: Sequence[str], samples: pd.DataFrame
) -> pd.DataFrame:
    """The miRCancer rows for `cancers`; if none are given, for the tissues of the samples.

    Samples whose tissue is unknown to miRCancer get the paper's three cancers.
    """

    def about(names: Iterable[str]) -> pd.DataFrame:
        own = {word for name in names for word in str(name).lower().split("_")}
        words = [re.escape(word) for name in own for word in [name, *SYNONYMS.get(name, [])]]
        return reports[reports["cancer"].str.contains(rf"\b(?:{'|'.join(words)})\b", case=False)]

    for name in cancers:
        if about([name]).empty:
            raise InputError(f"miRCancer has no {name!r}. Give `cancers` such as ovarian or lung.")
    names = list(cancers) or list(samples.reindex(columns=["tissue"])["tissue"].dropna())
    return about(names if names and len(about(names)) else PAPER_CANCERS)


def mirna_links(mirdb: Mapping[str, list[str]], reports: pd.DataFrame) -> pd.DataFrame:
    """`regulator`, `target` and the miRNA's `direction`, for each miRDB target of a reported miRNA.

    The loci and arms of one miRNA make one regulator. A report that names an arm holds for that
    arm alone, and one that names none holds for both. Starred names give no arm and are dropped.
    """
    named = reports["mirna"].str.lower().str.extract(MIRCANCER).fillna({2: ""})
    reported = set(named.assign(direction=reports["direction"]).dropna().itertuples(index=False))
    links = {
        (f"{family.replace('mir', 'miR')}-{number}", gene, direction)
        for name, genes in mirdb.items()
        for family, number, arm in (map(str.lower, parts) for parts in MIRDB.findall(name))
        for direction in ("up", "down")
        if reported & {(family, number, arm, direction), (family, number, "", direction)}
        for gene in genes
    }
    return pd.DataFrame(sorted(links), columns=["regulator", "target", "direction"])


def opposed(links: pd.DataFrame, directions: pd.Series) -> pd.DataFrame:
    """The links to the genes in `directions`, less those of a miRNA that goes its gene's way."""
    own = links[links["target"].isin(directions.index)]
    if "direction" not in own:
        return own
    own = own[own["direction"] != own["target"].map(directions)]
    return own.drop_duplicates(["regulator", "target"])


def factor_links(trrust: pd.DataFrame) -> pd.DataFrame:
    """`regulator`, `target` and `kind`, once a link. A mode on which reports differ is unknown."""
    known = trrust[trrust["mode"] != "Unknown"].groupby(["factor", "target"])["mode"]
    modes = known.first()[known.nunique() == 1].str.lower().rename("kind")
    links = trrust[["factor", "target"]].drop_duplicates().join(modes, on=["factor", "target"])
    return links.fillna({"kind": "unknown"}).rename(columns={"factor": "regulator"})


def network(links: pd.DataFrame, directions: pd.Series, kind: str) -> nx.DiGraph:
    """Arrows from each regulator, a node of this `kind`, to the genes in `directions`."""
    own = opposed(links, directions)
    graph = nx.from_pandas_edgelist(own, "regulator", "target", True, nx.DiGraph)
    kinds = ("gene, " + directions).reindex(list(graph), fill_value=kind)
    nx.set_node_attributes(graph, kinds.to_dict(), "kind")
    return graph


def centralities(graph: nx.DiGraph) -> pd.DataFrame:
    """Degrees and betweenness (Freeman 1977) of each node, best connected first.

    Betweenness ignores the arrows: with them, it is zero for every node that only regulates or
    is only regulated.
    """
    columns = {
        "kind": dict(graph.nodes(data="kind")),
        "degree": dict(graph.degree),
        "in_degree": dict(graph.in_degree),
        "out_degree": dict(graph.out_degree),
        "betweenness": nx.betweenness_centrality(graph.to_undirected()),
    }
    return (
        pd.DataFrame(columns)
        .rename_axis("node")
        .sort_values(["degree", "node"], ascending=[False, True])
    )


def hubs(links: pd.DataFrame, directions: pd.Series, n: int) -> pd.Series:
    """The number of regulators of the `n` genes that have most. Ties go by name."""
    counts = opposed(links, directions)["target"].value_counts()
    return counts.sort_index().sort_values(ascending=False, kind="stable").head(n)


def all_hubs(links: Mapping[str, pd.DataFrame], directions: pd.Series, n: int) -> list[str]:
    """The genes that are hubs of either network."""
    return sorted({gene for table in links.values() for gene in hubs(table, directions, n).index})


def core(graph: nx.DiGraph, genes: int = 20, regulators: int = 35) -> nx.DiGraph:
    """A part small enough to read: the most regulated genes, and their busiest regulators."""

    def top(counts: Iterable[tuple[str, int]], n: int) -> list[str]:
        return [node for node, count in sorted(counts, key=lambda c: (-c[1], c[0]))[:n] if count]

    kept = top(graph.in_degree, genes)
    part = nx.DiGraph(list(graph.in_edges(kept)))
    sources = top(part.out_degree, regulators)
    return graph.edge_subgraph(part.out_edges(sources)).copy()


def factor_pathways(
    links: pd.DataFrame, genes: pd.Index, kegg: Mapping[str, list[str]], background: Iterable[str]
) -> pd.DataFrame:
    """The over-representation of the transcription factors of these genes."""
    factors = links.loc[links["target"].isin(genes), "regulator"]
    return over_representation(factors, kegg, background)
