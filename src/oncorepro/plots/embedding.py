"""Samples on two components, marked by group."""

from itertools import cycle

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from oncorepro.plots.groups import palette
from oncorepro.plots.theme import MARKERS, axes, legend_below


def embedding(scores: pd.DataFrame, groups: pd.Series, ax: Axes | None = None) -> Axes:
    """The first two columns of `scores`, whose names label the axes.

    Samples with no group are left out. Small groups are drawn last, so that they stay visible.
    A single column is spread upwards at random.
    """
    ax = axes(ax)
    groups = groups.reindex(scores.index)
    if scores.shape[1] == 1:
        scores = scores.assign(**{"Random spread": np.random.default_rng(0).random(len(scores))})
        ax.set_yticks([])
    for (name, color), marker in zip(palette(groups).items(), cycle(MARKERS), strict=False):
        points = scores[groups.isin([name])]
        sns.scatterplot(
            x=points.iloc[:, 0],
            y=points.iloc[:, 1],
            ax=ax,
            s=16,
            color=color,
            marker=marker,
            alpha=0.75,
            linewidth=0,
            zorder=3 - len(points) / len(scores),
            label=f"{name} ({len(points)})",
        )
    ax.set(xlabel=scores.columns[0], ylabel=scores.columns[1])
    legend_below(ax)
    return ax
