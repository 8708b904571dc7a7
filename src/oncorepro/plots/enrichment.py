"""The bar chart of an over-representation table."""

import re
import textwrap

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from oncorepro.plots.theme import BLUE, axes, legend_above

ACRONYMS = r"\b(dna|rna|atp|gtp|ecm|mapk|mtor|tgf|erbb|vegf|jak|stat|g[12])\b"


def set_label(name: str, width: int = 45) -> str:
    """An MSigDB name for reading: `KEGG_CELL_CYCLE` becomes `Cell cycle`."""
    words = re.sub("^(KEGG|REACTOME|HALLMARK|GO(BP|CC|MF)?)_", "", name).replace("_", " ")
    words = re.sub(ACRONYMS, lambda found: found[0].upper(), words.capitalize(), flags=re.I)
    return textwrap.shorten(words, width, placeholder="…")


def plot_enrichment(
    table: pd.DataFrame, top: int = 10, fdr: float = 0.05, ax: Axes | None = None
) -> Axes:
    """The best sets by p-value, each with its overlap. Only those under `fdr` get a colour."""
    ax = axes(ax)
    best = table[table["overlap"] > 0].nsmallest(top, "p")
    if best.empty:
        ax.text(0.5, 0.5, "No set holds any of these genes", ha="center", transform=ax.transAxes)
        ax.set_axis_off()
        return ax
    significant = f"FDR < {fdr:g}"
    key = {significant: BLUE, "not significant": "0.72"}
    length = -np.log10(best["p"].clip(lower=1e-300).to_numpy())
    kind = np.where(best["fdr"] < fdr, significant, "not significant")
    rows = list(range(len(best)))
    sns.barplot(x=length, y=rows, hue=kind, palette=key, saturation=1, orient="y", ax=ax)
    for row, end, overlap, size in zip(rows, length, best["overlap"], best["size"], strict=True):
        ax.text(end, row, f" {overlap} of {size}", va="center", fontsize=9)
    ax.set_yticks(range(len(best)), map(set_label, best.index), parse_math=False)
    ax.set_xlabel("−log10 p")
    ax.margins(x=0.2)
    legend_above(ax)
    return ax
