"""One drawing for every network in the book."""

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.patheffects import withStroke

from oncorepro.plots.theme import COLORS, axes

MARKERS = "osD^vPX"
LINES = ("solid", "dashed", "dotted", "dashdot")
FONT = 9


def plot_network(graph: nx.Graph, labels: int = 130, ax: Axes | None = None) -> Axes:
    """Draw a graph, the same way whatever the order in which it was built.

    A node's `kind` sets its shape and, unless the graph's `colors` name it, its colour. Its degree
    sets its size, and the `labels` nodes of highest degree are named. An edge's `weight` sets its
    width, as a share of the largest, and its `kind` its dashes.
    In a directed graph, an edge with `directed=False` has no arrow.
    """
    height = float(np.clip(1.1 * np.sqrt(len(graph)), 2.5, 9))
    ax = axes(ax, (7.5, height))
    ax.set_axis_off()
    if not len(graph):
        ax.text(0.5, 0.5, "The network is empty", ha="center", transform=ax.transAxes)
        return ax
    nodes = sorted(graph, key=lambda node: (-graph.degree[node], str(node)))
    names = [str(node) if rank < labels else "" for rank, node in enumerate(nodes)]
    page = np.array(ax.bbox.size) * 72 / ax.figure.dpi
    places = dict(zip(nodes, _spread(_layout(graph, nodes) * page, names, page), strict=True))
    areas = {n: 45 + 130 * graph.degree[n] / max(graph.degree[nodes[0]], 4) for n in nodes}
    handles = _draw_nodes(graph, places, areas, ax) + _draw_edges(graph, places, areas, ax)
    halo = [withStroke(linewidth=2.5, foreground="white")]
    style: dict = {"ha": "center", "va": "top", "size": FONT, "parse_math": False}
    for node, name in zip(nodes[:labels], names, strict=False):
        below = (0, -np.sqrt(areas[node]) / 2 - 2)
        ax.annotate(
            name, places[node], below, textcoords="offset points", path_effects=halo, **style
        )
    ax.set(xlim=(0, page[0]), ylim=(0, page[1]))
    if len(handles) > 1:
        ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4)
    return ax


def _layout(graph: nx.Graph, nodes: list) -> np.ndarray:
    """Kamada and Kawai's (1989) layout in the unit square, with unconnected parts kept near."""
    steps = nx.floyd_warshall_numpy(graph.to_undirected(), nodes, weight=None)
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() * 0.6 + 1.5
    distances = {i: dict(enumerate(row)) for i, row in enumerate(steps)}
    points = np.array([*nx.kamada_kawai_layout(nx.empty_graph(len(nodes)), distances).values()])
    centred = points - (points.max(axis=0) + points.min(axis=0)) / 2
    return 0.5 + 0.86 * centred / np.maximum(np.ptp(points, axis=0), 1)


def _spread(points: np.ndarray, names: list[str], page: np.ndarray) -> np.ndarray:
    """Push nodes apart until the boxes around each node and its name no longer overlap."""
    half = np.array([(4 + 0.36 * FONT * len(n), 15) if n else (6, 6) for n in names])
    needed = half[:, None] + half[None]
    order = np.arange(len(points))
    points = points + 0.01 * np.c_[np.cos(order), np.sin(order)]
    for _ in range(300):
        gap = points[:, None] - points[None]
        overlap = (needed - np.abs(gap)).clip(0)
        push = np.sign(gap) * overlap * (overlap == overlap.min(axis=2, keepdims=True))
        points = (points + 0.4 * push.sum(axis=1)).clip(half + (0, 4), page - half)
        if np.abs(push).max() < 0.5:
            break
    return points


def _draw_nodes(graph: nx.Graph, places: dict, areas: dict, ax: Axes) -> list:
    kinds = dict(graph.nodes(data="kind", default="gene"))
    handles = []
    # Genes come first, so that they look the same in every network.
    ordered = sorted(set(kinds.values()), key=lambda kind: (not kind.startswith("gene"), kind))
    for i, kind in enumerate(ordered):
        members = [node for node in places if kinds[node] == kind]
        x, y = np.transpose([places[node] for node in members])
        color = graph.graph.get("colors", {}).get(kind, COLORS[i % len(COLORS)])
        marker = MARKERS[i % len(MARKERS)]
        sizes = [areas[node] for node in members]
        ax.scatter(x, y, sizes, color=color, marker=marker, edgecolors="white", zorder=2)
        handles.append(Line2D([], [], color=color, marker=marker, linestyle="", label=kind))
    return handles


def _draw_edges(graph: nx.Graph, places: dict, areas: dict, ax: Axes) -> list:
    edges = [edge for edge in graph.edges(data=True) if edge[0] != edge[1]]
    edges.sort(key=lambda edge: (str(edge[0]), str(edge[1])))
    kinds = sorted({data.get("kind", "") for *_, data in edges})
    dashes = {kind: LINES[i % len(LINES)] for i, kind in enumerate(kinds)}
    weights = np.abs([data.get("weight", 1) for *_, data in edges])
    widths = np.full(len(edges), 0.9)
    if any(data.get("weight") for *_, data in edges):
        widths = 0.4 + 2.2 * weights / weights.max()
    plain = []
    for (u, v, data), width in zip(edges, widths, strict=True):
        dash = dashes[data.get("kind", "")]
        if graph.is_directed() and data.get("directed", True):
            ends = {"shrinkB": np.sqrt(areas[v]) / 2 + 1, "arrowstyle": "-|>", "mutation_scale": 12}
            arrow = FancyArrowPatch(places[u], places[v], color="0.5", lw=width, ls=dash, **ends)
            ax.add_artist(arrow)
        else:
            plain.append(((places[u], places[v]), width, dash))
    if plain:
        lines, thick, styles = map(list, zip(*plain, strict=True))
        alpha = float(np.clip(150 / len(plain), 0.12, 0.9))
        ax.add_collection(
            LineCollection(lines, lw=thick, linestyles=styles, color="0.5", alpha=alpha, zorder=1)
        )
    return [Line2D([], [], color="0.5", ls=dashes[kind], label=kind) for kind in kinds if kind]
