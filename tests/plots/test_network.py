from itertools import combinations

import networkx as nx
import pytest
from matplotlib.figure import Figure

from oncorepro.plots.network import plot_network


def draw(graph, **options):
    return plot_network(graph, ax=Figure(figsize=(9, 7)).subplots(), **options)


def places(ax):
    return {text.get_text(): tuple(text.xy) for text in ax.texts}


EDGES = [(f"GENE{u}", f"GENE{v}") for u, v in nx.barabasi_albert_graph(45, 1, seed=0).edges]


def test_the_order_of_edges_does_not_move_a_node():
    assert places(draw(nx.Graph(EDGES))) == places(draw(nx.Graph(EDGES[::-1])))


def test_no_two_names_overlap():
    boxes = [text.get_window_extent() for text in draw(nx.Graph([*EDGES, ("A", "B")])).texts]
    assert len(boxes) == 47
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_only_oriented_edges_get_arrows():
    graph = nx.DiGraph([("A", "B"), ("B", "C", {"directed": False, "weight": 0.3})])
    assert len(draw(graph).patches) == 1


def test_the_best_connected_nodes_are_named():
    assert list(places(draw(nx.star_graph(["HUB", "A", "B"]), labels=1))) == ["HUB"]


@pytest.mark.parametrize("nodes", [[], ["A"], ["A", r"$\nosuch$"]])
def test_graphs_without_edges_are_drawn(nodes):
    ax = draw(nx.empty_graph(nodes))
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.texts] == (sorted(nodes) or ["The network is empty"])


@pytest.mark.parametrize("directed", [True, False])
def test_the_strongest_edge_is_as_thick_alone_as_among_others(directed):
    def widest(graph):
        ax = draw(graph)
        return max([p.get_linewidth() for p in ax.patches] or ax.collections[-1].get_linewidths())

    strong = ("A", "B", {"weight": 1.0, "directed": directed})
    weak = ("B", "C", {"weight": 0.1, "directed": directed})
    assert widest(nx.DiGraph([strong])) == widest(nx.DiGraph([strong, weak])) > 2
