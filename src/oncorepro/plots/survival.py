"""Kaplan-Meier curves with numbers at risk, forest plots, and calibration."""

import math
from collections.abc import Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from oncorepro.methods.kaplan_meier import kaplan_meier
from oncorepro.methods.outcome import outcome
from oncorepro.plots.groups import palette
from oncorepro.plots.theme import BLUE, COLORS, GREY, VERMILION, axes, legend_below, log_axis


def p_text(p: float) -> str:
    """A p-value as a figure shows it."""
    return "no test" if np.isnan(p) else "p < 0.0001" if p < 1e-4 else f"p = {p:.2g}"


def survival_curves(
    y: pd.DataFrame,
    groups: pd.Series,
    p: float | None = None,
    ax: Axes | None = None,
    label: str = "Survival",
) -> Axes:
    """A curve for each group with its 95% band and censoring marks, over the numbers at risk.

    `y` is any survival table, and `label` names its endpoint on the vertical axis.
    """
    ax = axes(ax, (4.5, 3.8))
    groups = groups.reindex(y.index)
    colors = palette(groups)
    if set(colors) <= {"low", "high"}:
        colors = {name: {"low": BLUE, "high": VERMILION}[str(name)] for name in colors}
    time = outcome(y)[0]
    last = time.max()
    ticks = np.arange(0, last, 12 * math.ceil(last / 60) if last > 24 else math.ceil(last / 4))
    for row, (name, color) in enumerate(colors.items()):
        member = groups.isin([name]).to_numpy()
        curve = kaplan_meier(y[member])
        ax.step(curve.index, curve["survival"], where="post", color=color, label=str(name))
        band = curve.index, curve["low"], curve["high"]
        ax.fill_between(*band, step="post", color=color, alpha=0.12, linewidth=0)
        ax.plot(curve.loc[curve["censored"] > 0, "survival"], "|", color=color, markersize=4)
        for tick in ticks:
            at_risk = str(np.sum(time[member] >= tick))
            ax.text(tick, -0.12 - 0.1 * row, at_risk, color=color, fontsize=9, ha="center")
    ax.axhline(0, color=GREY, linewidth=0.5)
    ax.set(xticks=ticks, yticks=[0, 0.5, 1], ylim=(-0.06 - 0.1 * len(colors), 1.03))
    ax.set(xlabel="Months (numbers at risk above)", ylabel=label, xlim=(-0.07 * last, 1.03 * last))
    legend = ax.legend(title=None if p is None else p_text(p), fontsize=9, title_fontsize=9)
    legend.set_bbox_to_anchor((0, 0, last, 1.03), ax.transData)  # Clear of the numbers at risk.
    return ax


def survival_grid(
    panels: Mapping[str, tuple[pd.DataFrame, pd.Series, float | None]],
    columns: int = 2,
    label: str = "Survival",
) -> Figure:
    """One panel of `survival_curves` for each `title: (y, groups, p)`."""
    columns = 2 if len(panels) == 4 else min(columns, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = plt.figure(figsize=(4.5 if columns == 1 else 7.5, 3 * rows), layout="constrained")
    for position, (title, (y, groups, p)) in enumerate(panels.items(), start=1):
        ax = survival_curves(y, groups, p, figure.add_subplot(rows, columns, position), label)
        ax.set_title(title, fontsize=10)
    return figure


def forest(table: pd.DataFrame, label: str = "Hazard ratio", ax: Axes | None = None) -> Axes:
    """Each row's `hr` with `low` and `high` on a log scale, and the numbers with `p` beside it."""
    ax = axes(ax, (7.5, 1 + 0.3 * len(table)))
    rows, shown = np.arange(len(table)), table[["hr", "low", "high"]].astype(float).clip(0.01, 100)
    ax.axvline(1, color=GREY, linestyle=":")
    ax.hlines(rows, shown["low"], shown["high"], color=BLUE)
    ax.plot(shown["hr"], rows, "s", color=BLUE, markersize=5)
    log_axis(ax)
    low, high = ax.get_xlim()
    steps = [0.5, 0.7, 1, 1.5, 2, 3] if high / low < 8 else [0.01, 0.1, 0.3, 1, 3, 10, 100]
    ax.set_xticks([step for step in steps if low <= step <= high])
    ax.set_yticks(rows, table.index.map(str))
    ax.set(xlabel=f"{label} (95% interval)", ylim=(len(table) - 0.5, -0.5))
    text = [f"{r.hr:.3g} ({r.low:.3g} to {r.high:.3g}), {p_text(r.p)}" for r in table.itertuples()]
    numbers = ax.secondary_yaxis("right")
    numbers.set_yticks(rows, text, fontsize=9)
    numbers.tick_params(length=0)
    numbers.spines["right"].set_visible(False)
    return ax


def calibration_plot(
    tables: Mapping[str, pd.DataFrame], ax: Axes | None = None, event: str = "death"
) -> Axes:
    """Observed against predicted chances of `event`, from `audit.survival.calibration`."""
    ax = axes(ax, (4.5, 4.5))
    ax.axline((0, 0), (0.1, 0.1), color=GREY, linestyle=":")
    for (name, table), color in zip(tables.items(), cycle(COLORS), strict=False):
        ax.vlines(table["predicted"], table["low"], table["high"], color=color, alpha=0.4)
        ax.plot(table["predicted"], table["observed"], "o-", color=color, markersize=4, label=name)
    ax.set(xlabel=f"Predicted chance of {event}", ylabel="Observed share")
    legend_below(ax)
    return ax
