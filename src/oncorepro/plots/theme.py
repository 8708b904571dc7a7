"""The one look of every figure. The colours are Okabe and Ito's, safe for colour-blind readers."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.transforms import offset_copy

BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#8C8C8C", "#222222"
COLORS = [BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, INK, GREY]
GROUP_COLORS = {"normal": BLUE, "tumor": VERMILION, "sensitive": BLUE, "resistant": VERMILION}
MARKERS = "osD^vP"
DASHES = ["--", ":", "-."]
DIVERGING = "RdBu_r"
SEQUENTIAL = "viridis"


def use_theme() -> None:
    """Apply the theme to all later figures."""
    plt.rc("figure", figsize=(7, 4), dpi=110, facecolor="white")
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("font", size=10)
    plt.rc("text", parse_math=False)  # A `$` in a user's gene or sample name is not maths.
    plt.rc("axes", prop_cycle=plt.cycler(color=COLORS), titlesize=11, titlelocation="left")
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("axes.formatter", use_mathtext=False)
    plt.rc("xtick", labelsize=9)
    plt.rc("ytick", labelsize=9)
    plt.rc("legend", frameon=False, fontsize=9, title_fontsize=9)
    plt.rc("image", cmap=SEQUENTIAL)


def axes(ax: Axes | None = None, size: tuple[float, float] | None = None) -> Axes:
    """The given axes, or those of a new figure of `size` inches."""
    return plt.subplots(figsize=size)[1] if ax is None else ax


def legend_above(ax: Axes) -> None:
    """Put the legend, if there is one, over the axes, in as many columns as fit."""
    labels = ax.get_legend_handles_labels()[1]
    if labels:
        columns = max(1, 64 // (max(map(len, labels)) + 5))
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1)}
        ax.legend(ncols=columns, borderaxespad=0.2, columnspacing=1, handletextpad=0.4, **place)


def legend_below(ax: Axes) -> None:
    """Put the legend under the axis label, where it hides no data."""
    below = offset_copy(ax.transAxes, ax.get_figure(root=True), y=-32, units="points")
    place: dict[str, Any] = {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, 0),
        "bbox_transform": below,
    }
    ax.legend(ncols=2, columnspacing=0.8, handletextpad=0.3, **place)


def log_axis(ax: Axes, which: str = "x") -> None:
    """Put one axis on a log scale, with plain numbers as its labels."""
    ax.set(**{f"{which}scale": "log"})
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_major_formatter("{x:,g}")
    axis.set_minor_formatter("")
