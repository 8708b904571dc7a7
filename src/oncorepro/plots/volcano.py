"""The volcano plot of a test of differential expression."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from oncorepro.plots.theme import BLUE, GREY, VERMILION, axes

FLOOR = 1e-300


def volcano(table: pd.DataFrame, alpha: float = 0.05, ax: Axes | None = None) -> Axes:
    """`log2fc` against `fdr`, with the genes under `alpha` in colour."""
    ax = axes(ax, (5, 4))
    table = table.dropna(subset=["log2fc", "fdr"])
    x = table["log2fc"]
    y = -np.log10(table["fdr"].clip(lower=FLOOR))
    up = (table["fdr"] < alpha) & (x > 0)
    down = (table["fdr"] < alpha) & (x < 0)
    kinds = [("Other", ~(up | down), GREY), ("Down", down, BLUE), ("Up", up, VERMILION)]
    for name, rows, color in kinds:
        text = f"{name} ({rows.sum():,})"
        ax.scatter(x[rows], y[rows], s=7, color=color, alpha=0.6, lw=0, label=text, rasterized=True)
    line = ax.axhline(-np.log10(alpha), color=GREY, ls=":", lw=1)
    ax.update_datalim([(0, 0)])
    line.sticky_edges.y.append(0)  # A fixed limit would cut off the panels that share this axis.
    cap = ", capped at 300" if (table["fdr"] < FLOOR).any() else ""
    ax.set(xlabel="log₂ fold change", ylabel=f"−log₁₀ FDR{cap}", ymargin=0.3)
    ax.locator_params(axis="x", nbins=5)
    ax.legend(loc="upper center", ncols=3, markerscale=2, handletextpad=0, columnspacing=0.4)
    return ax
