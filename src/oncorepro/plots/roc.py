"""Receiver operating characteristic curves."""

from collections.abc import Mapping
from itertools import cycle, product

import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import auc, roc_curve

from oncorepro.plots.theme import COLORS, axes

MOST_INSIDE = 6  # A longer legend would cover the curves.


def roc_curves(curves: Mapping[str, tuple[ArrayLike, ArrayLike]], ax: Axes | None = None) -> Axes:
    """One curve for each `name: (labels, scores)`, with its AUC in the legend.

    A higher score stands for label 1. Scores in a Series are matched to the labels by sample.
    """
    ax = axes(ax)
    ax.plot([0, 1], [0, 1], color="0.7", linestyle=":", linewidth=1)
    styles = cycle(product(["-", "--", "-."], COLORS))
    for (name, (labels, scores)), (line, color) in zip(curves.items(), styles, strict=False):
        if isinstance(labels, pd.Series) and isinstance(scores, pd.Series):
            scores = scores.loc[labels.index]
        false, true, _ = roc_curve(labels, scores)
        label = f"{name} ({auc(false, true):.3f})"
        ax.plot(false, true, color=color, linestyle=line, linewidth=1.4, label=label)
    ax.set(xlabel="1 − specificity", ylabel="Sensitivity", aspect="equal")
    if len(curves) > MOST_INSIDE:
        ax.legend(title="AUC", loc="upper left", bbox_to_anchor=(1, 1), ncols=1 + len(curves) // 17)
    else:
        ax.legend(title="AUC", loc="lower right", handlelength=1.2, borderaxespad=0)
    return ax
