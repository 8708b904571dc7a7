import networkx as nx
import pandas as pd
import pytest

from oncorepro.errors import InputError
from oncorepro.papers.cisplatin_resistance import regulators

DIRECTIONS = pd.Series({"A": "up", "B": "down", "C": "up"})
TRRUST = pd.DataFrame(
    [
        ("F", "A", "Activation"),
        ("F", "A", "Unknown"),
        ("F", "B", "Activation"),
        ("F", "B", "Repression"),
        ("A", "B", "Repression"),
        ("G", "B", "Unknown"),
        ("G", "OTHER", "Unknown"),
    ],
    columns=["factor", "target", "mode"],
)


def links_of(mirdb, **reports):
    rows = [(name, way) for way, names in reports.items() for name in names]
    return regulators.mirna_links(mirdb, pd.DataFrame(rows, columns=["mirna", "direction"]))


@pytest.mark.parametrize(
    "listed, reported, found",
    [
        ("MIR103A_3P_MIR107", "hsa-mir-107", ["miR-107"]),
        ("MIR103A_3P_MIR107", "hsa-mir-103a-3p", ["miR-103a"]),
        ("MIR103A_3P_MIR107", "hsa-mir-103a-5p", []),
        ("MIR103A_3P_MIR107", "hsa-mir-10", []),
        ("LET_7A_5P_LET_7C_5P", "hsa-let-7c", ["let-7c"]),
        ("MIR16_1_3P", "hsa-mir-16-1-3p", ["miR-16"]),
        ("MIR509_3_5P", "hsa-mir-509-3p", []),
        ("MIR16_5P", "hsa-mir-16-2", ["miR-16"]),
        ("MIR17_5P", "mir-17", ["miR-17"]),
        ("MIR126_3P", "hsa-mir-126*", []),
        ("MIR290_3P", "mmu-mir-290-3p", []),
    ],
)
def test_mirna_names_are_matched_across_the_two_databases(listed, reported, found):
    assert links_of({listed: ["A"]}, up=[reported])["regulator"].tolist() == found


def test_only_mirnas_that_oppose_their_gene_are_linked():
    mirdb = {"MIR1_5P": ["A", "B", "OTHER"], "MIR1_3P": ["B"], "MIR2": ["A", "B"]}
    links = regulators.opposed(links_of(mirdb, up=["hsa-mir-1"], down=["hsa-mir-2"]), DIRECTIONS)
    assert links.to_numpy().tolist() == [["miR-1", "B", "up"], ["miR-2", "A", "down"]]


def test_a_gene_of_no_direction_gets_each_mirna_once():
    links = links_of({"MIR1": ["A"], "MIR2": ["A"]}, up=["mir-1", "mir-2"], down=["mir-2"])
    assert regulators.hubs(links, pd.Series({"A": "no direction"}), 5).to_dict() == {"A": 2}


def test_reports_follow_the_parameter_then_the_tissues_then_the_paper():
    names = ["ovarian cancer", "renal cell carcinoma", "adrenal cortical carcinoma", "glioma"]
    reports, kidney = pd.DataFrame({"cancer": names}), pd.DataFrame({"tissue": ["Kidney", None]})
    cases = [(["Glioma"], kidney, 3), ([], kidney, 1), ([], kidney.replace("Kidney", "x("), 0)]
    for cancers, samples, row in [*cases, ([], pd.DataFrame(), 0)]:
        assert regulators.relevant_reports(reports, cancers, samples).index.tolist() == [row]
    with pytest.raises(InputError, match="no 'ovarain'"):
        regulators.relevant_reports(reports, ["ovarain"], kidney)


def test_the_factor_network_its_centralities_and_its_export(tmp_path):
    links = regulators.factor_links(TRRUST)
    graph = regulators.network(links, DIRECTIONS, "factor")
    nx.write_graphml(graph, tmp_path / "factor.graphml")
    assert nx.get_edge_attributes(nx.read_graphml(tmp_path / "factor.graphml"), "kind") == {
        ("F", "A"): "activation",
        ("F", "B"): "unknown",
        ("A", "B"): "repression",
        ("G", "B"): "unknown",
    }
    table = regulators.centralities(graph)
    assert table.iloc[0].tolist() == ["gene, down", 3, 3, 0, pytest.approx(2 / 3)]
    assert table.loc["A"].tolist() == ["gene, up", 2, 1, 1, 0]
    assert regulators.hubs(links, DIRECTIONS, 5).to_dict() == {"B": 3, "A": 1}
    assert set(regulators.core(graph, genes=1, regulators=2).edges) == {("A", "B"), ("F", "B")}


def test_genes_without_regulators_give_an_empty_network():
    graph = regulators.network(regulators.factor_links(TRRUST), DIRECTIONS[["C"]], "factor")
    assert regulators.centralities(graph).empty and not regulators.core(graph)
