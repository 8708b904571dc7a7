"""A score against a size, for several methods."""

from collections.abc import Mapping
from itertools import cycle

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from oncorepro.plots.theme import DASHES, INK, MARKERS, axes, log_axis


def lines(
    table: pd.DataFrame,
    xlabel: str,
    ylabel: str,
    marks: Mapping[str, float] | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """One line for each column, against the index. `marks` are horizontal lines."""
    ax = axes(ax)
    for (name, column), marker in zip(table.items(), cycle(MARKERS), strict=False):
        sns.lineplot(column, marker=marker, markersize=5, estimator=None, label=name, ax=ax)
    for (name, value), dashes in zip((marks or {}).items(), cycle(DASHES), strict=False):
        ax.axhline(value, color=INK, linestyle=dashes, linewidth=1, label=name)
    if log:
        log_axis(ax)
    else:
        ax.locator_params(axis="x", integer=True)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax
