"""The figures of a search: its pipelines by cohort, and how steadily it chose its genes."""

from collections.abc import Collection

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from oncorepro.plots.heatmap import annotated_matrix
from oncorepro.plots.theme import BLUE, GREY, axes, legend_above

SHOWN = 20


def pipelines_by_cohort(table: pd.DataFrame, metric: str) -> Axes:
    """The first pipelines with their numbers, beside all of them as thin rows in that order."""
    figure, (first, every) = plt.subplots(1, 2, figsize=(7.4, 6.2), width_ratios=[5, 3])
    limits = (min(0.5, table.min(axis=None)), table.max(axis=None))
    annotated_matrix(table[:SHOWN].rename_axis(None), first, limits=limits)
    first.set_title(f"The first {min(SHOWN, len(table))}")
    image = every.imshow(table, cmap="Blues", clim=limits, aspect="auto", interpolation="nearest")
    every.set(title=f"All {len(table)}", yticks=[])
    every.spines[:].set_visible(False)
    first.set_xticks(first.get_xticks(), table.columns, rotation=90, ha="center")
    every.set_xticks(range(table.shape[1]), table.columns, rotation=90)
    figure.colorbar(image, ax=every, label=metric, aspect=35)
    return first


def gene_frequency(frequency: pd.Series, final: Collection[str]) -> Axes:
    """The share of outer folds that chose each of the commonest genes, and each `final` one."""
    genes = frequency.index[:15].union(list(final)[:SHOWN], sort=False)
    shares = frequency.reindex(genes, fill_value=0)
    colors = {"In the final formula": BLUE, "Not in it": GREY}
    inside, outside = colors
    kinds = [inside if gene in final else outside for gene in genes]
    ax = axes(None, (6, 1.2 + 0.22 * len(genes)))
    sns.barplot(x=shares.to_numpy(), y=genes, hue=kinds, palette=colors, saturation=1, ax=ax)
    ax.set(xlabel="Outer folds whose formula had the gene", ylabel="", xlim=(0, 1))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    legend_above(ax)
    return ax
