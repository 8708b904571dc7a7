"""The trees and the soft threshold of WGCNA."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CSS4_COLORS, to_rgb
from scipy.cluster.hierarchy import leaves_list

from oncorepro.methods.outliers import SampleTree
from oncorepro.methods.wgcna import Modules
from oncorepro.plots.theme import BLUE, COLORS, GREY, GROUP_COLORS, INK, axes, log_axis


def _dendrogram(tree: np.ndarray, ax: Axes, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Draw a tree as a single line. Gives the place and the height at which each leaf hangs."""
    n, children, heights = len(tree) + 1, tree[:, :2].astype(int), tree[:, 2]
    x, y = np.zeros(2 * n - 1), np.r_[np.zeros(n), heights]
    x[leaves_list(tree)] = np.arange(n)
    for node, (a, b) in enumerate(children, start=n):
        x[node] = (x[a] + x[b]) / 2
    step, side = np.nonzero(children < n)
    y[children[step, side]] = heights[step] - 0.04 * np.ptp(heights)
    (a, b), gap = children.T, np.full(n - 1, np.nan)
    xs, ys = np.c_[x[a], x[a], x[b], x[b], gap], np.c_[y[a], heights, heights, y[b], gap]
    ax.plot(xs.ravel(), ys.ravel(), color=INK, linewidth=width)
    ax.set(xticks=[], xlim=(-0.5, n - 0.5))
    ax.spines["bottom"].set_visible(False)
    return x[:n], y[:n]


def plot_sample_tree(
    tree: SampleTree, groups: pd.Series | None = None, ax: Axes | None = None
) -> Axes:
    """The tree of samples, coloured by group, with the cut and a cross on each outlier."""
    ax = axes(ax, (7.5, 3.6))
    x, y = _dendrogram(tree.linkage, ax, 0.5)
    if groups is not None:
        groups = groups.reindex(tree.kept.index)
        for k, name in enumerate(sorted(groups.dropna().unique())):
            color = GROUP_COLORS.get(name, COLORS[k % len(COLORS)])
            chosen = groups.isin([name])
            label = str(name).replace("tumor", "tumour")
            ax.plot(x[chosen], y[chosen], "o", color=color, markersize=3, label=label)
    out = ~tree.kept.to_numpy()
    ax.plot(x[out], y[out], "x", color=INK, clip_on=False, label=f"outliers ({out.sum()})")
    ax.axhline(tree.height, color=GREY, linestyle="--", label=f"cut at {tree.height:.4g}")
    ax.set(xlabel=f"{len(x):,} samples", ylabel="Euclidean distance")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0.2)
    return ax


def plot_soft_threshold(
    table: pd.DataFrame, power: float, r2: float = 0.85, axes: Sequence[Axes] | None = None
) -> Sequence[Axes]:
    """Two panels against the power: the scale-free fit, and the mean connectivity."""
    fit, mean = plt.subplots(1, 2, figsize=(7.5, 3.2))[1] if axes is None else axes
    fit.axhline(r2, color=GREY, linestyle="--", label=f"R² = {r2:g}")
    for ax, column in (fit, "fit"), (mean, "mean_k"):
        ax.plot(table[column], "o-", color=BLUE, markersize=4)
        ax.axvline(power, color=INK, linestyle=":", label=f"power used: {power:g}")
        ax.set(xlabel="Soft power", xticks=table.index[1::2])
    fit.set(title="Is it scale-free?", ylabel="Scale-free fit (signed R²)")
    fit.legend(loc="lower right")
    mean.set(title="How many links are left?", ylabel="Mean connectivity")
    log_axis(mean, "y")
    return fit, mean


def _paint(module: str) -> tuple[float, float, float]:
    """The colour that a module is named after. Those that have only a number take turns."""
    if module.startswith("module"):
        return plt.get_cmap("tab20b")(int(module.removeprefix("module")) % 20)[:3]
    return to_rgb({"grey": "0.8", "grey60": "0.6"}.get(module) or CSS4_COLORS[module])


def plot_gene_tree(modules: Modules, ax: Axes | None = None) -> Axes:
    """The tree of genes above two bars: each gene's module before and after merging."""
    ax, n = axes(ax, (7.5, 4.2)), len(modules.colors)
    _dendrogram(modules.linkage, ax, 0.3)
    ax.set(ylabel="1 − topological overlap")
    names = np.array([modules.unmerged, modules.colors], str)[:, leaves_list(modules.linkage)]
    distinct, codes = np.unique(names, return_inverse=True)
    bars = ax.inset_axes((0, -0.2, 1, 0.18))
    bars.imshow(np.array([*map(_paint, distinct)])[codes], aspect="auto", interpolation="nearest")
    bars.axhline(0.5, color="white", linewidth=2)
    bars.set(xticks=[], xlabel=f"{n:,} genes; grey ones are in no module")
    bars.set_yticks([0, 1], ["Tree cut", "Merged"])
    bars.spines[:].set_visible(False)
    return ax
