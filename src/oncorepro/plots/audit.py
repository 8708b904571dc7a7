"""Estimates beside their controls."""

import textwrap
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from oncorepro.plots.theme import BLUE, COLORS, DASHES, GREY, INK, MARKERS, axes, legend_above

LABEL_WIDTH = 36  # Characters. A longer name of a row wraps.


def ladder(
    table: pd.DataFrame,
    label: str,
    marks: Mapping[str, float] | None = None,
    ax: Axes | None = None,
    colors: Mapping[str, str] | None = None,
) -> Axes:
    """One row for each protocol, top down, as a dot with its interval.

    The index names the rows. Columns: `value`; optionally `low` and `high`; `series`, to compare
    several dots in a row; and `section`, to set runs of rows apart under a heading. The last
    two may also be levels of the index. `marks` are vertical lines, such as the paper's figure.
    `colors` are by the name of a series or of a row.
    """
    table = table.reset_index([name for name in ("section", "series") if name in table.index.names])
    names = [_wrapped(name) for name in table.index]
    table = table.assign(row=names, name=list(table.index)).reset_index(drop=True)
    for column, blank in {"low": np.nan, "high": np.nan, "series": "", "section": ""}.items():
        if column not in table:
            table[column] = blank
    rows = table[["section", "row"]].drop_duplicates()
    headed = (rows["section"] != rows["section"].shift()) & (rows["section"] != "")
    rows["y"] = np.arange(len(rows)) + 0.8 * headed.cumsum()
    if rows.empty:
        return axes(ax)
    ax = axes(ax, (7.2, 1.2 + 0.38 * (rows["y"].max() + 1)))

    colors = colors or {}
    series = table.merge(rows, on=["section", "row"]).groupby("series", sort=False)
    styles = zip(series, cycle(COLORS), cycle(MARKERS), strict=False)
    for k, ((name, dots), fallback, marker) in enumerate(styles):
        y = dots["y"] + 0.7 * ((k + 0.5) / len(series) - 0.5)
        color = colors.get(name, fallback)
        own = [colors.get(row, color) for row in dots["name"]]
        ax.hlines(y, dots["low"], dots["high"], colors=own, linewidth=1.5)
        ax.scatter(dots["value"], y, s=28, c=own, marker=marker, zorder=3, label=name or None)
    for (name, value), dashes in zip((marks or {}).items(), cycle(DASHES), strict=False):
        ax.axvline(value, color=INK, linestyle=dashes, linewidth=1, label=name)
    _draw_sections(rows[rows["section"] != ""], ax)
    if len(series) > 1:
        for y in rows["y"].iloc[1:][~headed.iloc[1:]]:
            ax.axhline(y - 0.5, color="0.85", linewidth=0.6)
    ax.set_yticks(rows["y"], rows["row"])
    ax.set(xlabel=label, ylim=(rows["y"].max() + 0.5, -0.5))
    legend_above(ax)
    return ax


def _wrapped(name: Any) -> str:
    return "\n".join(textwrap.fill(line, LABEL_WIDTH) for line in str(name).splitlines())


def _draw_sections(rows: pd.DataFrame, ax: Axes) -> None:
    style: dict[str, Any] = {"fontweight": "bold", "fontsize": 9, "va": "center"}
    for k, (section, block) in enumerate(rows.groupby("section", sort=False)):
        top = block["y"].min() - 1.3
        ground = "0.935" if k % 2 else "white"
        ax.axhspan(top, block["y"].max() + 0.5, color=ground, linewidth=0, zorder=0)
        box = {"facecolor": ground, "linewidth": 0, "pad": 1}  # Hides the marks behind it.
        ax.text(0.01, top + 0.45, section, transform=ax.get_yaxis_transform(), bbox=box, **style)


def null_distribution(
    values: pd.Series | np.ndarray | list[float],
    observed: float,
    label: str,
    control: str,
    ax: Axes | None = None,
) -> Axes:
    """A histogram of a control's values, named by `control`, with the observed one as a line."""
    ax = axes(ax, (6, 3))
    kept = pd.Series(values, dtype=float).dropna()
    span = pd.Series([*kept, observed])
    pad = max(0.03 * (span.max() - span.min()), 0.005)
    limits = (span.min() - pad, span.max() + pad)
    sns.histplot(x=kept.to_numpy(), bins=30, binrange=limits, color=GREY, linewidth=0, ax=ax)
    for bars in ax.containers[-1:]:
        bars.set_label(control)
    ax.axvline(observed, color=BLUE, linewidth=2, label="observed")
    ax.set(xlabel=label, ylabel="Runs")
    ax.locator_params(axis="y", integer=True)
    legend_above(ax)
    return ax
