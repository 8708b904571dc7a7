"""The volcano plot of a test of differential expression."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from oncorepro.plots.theme import BLUE, GREY, VERMILION, axes

FLOOR = 1e-300


def volcano(
    table: pd.DataFrame,
    alpha: float = 0.05,
    min_log2fc: float = 0.0,
    column: str = "fdr",
    label: Iterable[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Fold change against `column` (`p` or `fdr`), with the hits in colour and `label` named."""
    ax = axes(ax, (5, 4))
    table = table.dropna(subset=["log2fc", column])
    x, y = table["log2fc"], -np.log10(table[column].clip(lower=FLOOR))
    hit = (table[column] < alpha) & (x.abs() >= min_log2fc)
    up, down = hit & (x > 0), hit & (x < 0)
    kinds = [("Other", ~(up | down), GREY), ("Down", down, BLUE), ("Up", up, VERMILION)]
    for name, rows, color in kinds:
        text = f"{name} ({rows.sum():,})"
        ax.scatter(x[rows], y[rows], s=7, color=color, alpha=0.6, lw=0, label=text, rasterized=True)
    line = ax.axhline(-np.log10(alpha), color=GREY, ls=":", lw=1)
    ax.update_datalim([(0, 0)])
    line.sticky_edges.y.append(0)  # A fixed limit would cut off the panels that share this axis.
    for edge in (-min_log2fc, min_log2fc) if min_log2fc else ():
        ax.axvline(edge, color=GREY, ls=":", lw=1)
    for gene in table.index.intersection(list(label)):
        ax.annotate(gene, (x[gene], y[gene]), (3, 2), textcoords="offset points", fontsize=9)
    cap = ", capped at 300" if (table[column] < FLOOR).any() else ""
    name = "FDR" if column == "fdr" else column
    ax.set(xlabel="log₂ fold change", ylabel=f"−log₁₀ {name}{cap}", ymargin=0.3)
    ax.locator_params(axis="x", nbins=5)
    ax.legend(loc="upper center", ncols=3, markerscale=2, handletextpad=0, columnspacing=0.4)
    return ax
