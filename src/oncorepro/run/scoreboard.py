"""The figure of the front page and the README: each paper's headline, and what we found."""

import textwrap
from collections.abc import Iterable

import matplotlib.pyplot as plt
import pandas as pd

from oncorepro.plots.audit import ladder
from oncorepro.plots.export import Picture, export
from oncorepro.plots.theme import BLUE, GREY, INK, VERMILION, use_theme
from oncorepro.report.exhibits import Exhibit
from oncorepro.report.summary import LABELS, data_kind
from oncorepro.run.stored import Stored

COLORS = {"paper": INK, "as_published": VERMILION, "leak_free": BLUE, "baseline": GREY}
CAPTION = (
    "Each paper's headline metric, so compare within a row. A leak-free figure has every learned "
    "step inside the folds, and must beat the baseline. A mark is left out where we have no "
    "figure that compares like with like; the reasons are below."
)
EXHIBIT = Exhibit("", "figure", "scoreboard", "", CAPTION, [], width=700)


def scoreboard_picture(runs: Iterable[Stored], narrow: bool = False) -> Picture:
    """One row for each run of a paper's chapter. A `narrow` picture fits a phone."""
    rows = []
    for run in runs:
        if not run.chapter.paper:
            continue
        headline = run.results["headline"]
        kind = data_kind(run.results, run.chapter.paper)
        lines = [run.chapter.paper["name"], str(headline["metric"]), f"on {kind}"]
        label = "\n".join(textwrap.fill(line, 24 if narrow else 36) for line in lines)
        for key in COLORS:
            row = {"row": label, "series": LABELS[key], "value": headline[key]}
            if key == "leak_free" and headline["interval"]:
                row["low"], row["high"] = headline["interval"]
            rows.append(row)
    table = pd.DataFrame(rows, columns=["row", "series", "value", "low", "high"]).set_index("row")
    table = table.astype(dict.fromkeys(["value", "low", "high"], float))
    use_theme()
    figure, ax = plt.subplots(figsize=(4.3, 6.6) if narrow else (7.2, 5))
    colors = {LABELS[key]: color for key, color in COLORS.items()}
    ladder(table, "Score (1 is faultless)", ax=ax, colors=colors)
    if legend := ax.get_legend():
        legend.remove()
        figure.legend(loc="outside upper right", ncols=2, columnspacing=0.6)
    ax.set_xlim(0, 1.02)
    ax.tick_params(axis="y", labelsize=9, length=0)
    picture = export(figure)
    plt.close(figure)
    return picture
