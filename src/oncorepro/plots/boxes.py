"""Values by group, as boxes over the samples themselves."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oncorepro.plots.groups import palette
from oncorepro.plots.theme import INK, axes


def boxes(values: pd.Series, groups: pd.Series, ax: Axes | None = None) -> Axes:
    """A box and a strip of points for each group. The name of `values` is the title."""
    ax = axes(ax)
    values = values.dropna()
    groups = groups.reindex(values.index)
    colors = palette(groups)
    position = groups.map({name: k for k, name in enumerate(colors)}).astype(float)
    # seaborn's own jitter takes no seed, and a figure must be the same on every run.
    jitter = np.random.default_rng(0).uniform(-0.22, 0.22, len(values))
    dots = {"s": 7, "alpha": 0.5, "linewidth": 0, "legend": False}
    hues = {"hue": groups, "hue_order": list(colors), "palette": colors}
    sns.scatterplot(x=position + jitter, y=values, ax=ax, **hues, **dots)
    # seaborn 0.13's boxplot passes an argument that matplotlib is removing.
    by_group = [values[position == k] for k in range(len(colors))]
    outline: dict[str, Any] = {"widths": 0.6, "showfliers": False, "medianprops": {"color": INK}}
    ax.boxplot(by_group, positions=range(len(colors)), **outline)
    ax.set_xticks(range(len(colors)), [str(name) for name in colors])
    ax.set(xlabel="", ylabel="", xlim=(-0.5, len(colors) - 0.5))
    ax.set_title("" if values.name is None else str(values.name), fontsize="medium")
    return ax


def box_grid(
    values: pd.DataFrame, groups: pd.Series, ylabel: str = "log2 expression", columns: int = 4
) -> Figure:
    """One panel of `boxes` for each column of `values`."""
    columns = min(columns, values.shape[1])
    rows = math.ceil(values.shape[1] / columns)
    figure = plt.figure(
        figsize=(min(0.4 + 2 * columns, 7.4), 0.4 + 1.9 * rows), layout="constrained"
    )
    for position, (_, column) in enumerate(values.items(), start=1):
        boxes(column, groups, figure.add_subplot(rows, columns, position))
    figure.supylabel(ylabel, fontsize="medium")
    return figure
