"""Heat maps: expression clustered both ways, and a small matrix with its numbers."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from scipy.cluster import hierarchy

from oncorepro.plots.groups import palette
from oncorepro.plots.theme import axes

MAX_NAMED_GENES = 60


def clustered_heatmap(expression: pd.DataFrame, groups: pd.Series, ax: Axes | None = None) -> Axes:
    """Each gene's z-scores (samples by genes in, genes in rows out), under a bar of the groups.

    Both ways are clustered by complete linkage of Euclidean distances, the defaults of pheatmap.
    """
    ax = axes(ax)
    scaled = ((expression - expression.mean()) / expression.std()).fillna(0)
    samples = _tree(scaled, ax.inset_axes((0.08, 0.88, 0.92, 0.12)), "top")
    genes = _tree(scaled.T, ax.inset_axes((0, 0, 0.08, 0.83)), "left")
    body = ax.inset_axes((0.08, 0, 0.92, 0.83))
    image = body.imshow(
        scaled.iloc[samples, genes].T,
        cmap="RdBu_r",
        vmin=-3,
        vmax=3,
        aspect="auto",
        origin="lower",
        interpolation="nearest",
    )
    names = scaled.columns[genes] if len(genes) <= MAX_NAMED_GENES else []
    body.set_yticks(range(len(names)), names, fontsize=min(9, 260 / len(genes)))
    body.tick_params(left=False, labelleft=False, labelright=True)
    body.set_xticks([])
    body.grid(False)
    _group_bar(groups.reindex(scaled.index[samples]), ax)
    scale = ax.inset_axes((0.78, -0.06, 0.22, 0.025))
    ax.figure.colorbar(image, cax=scale, orientation="horizontal", label="z-score")
    ax.set_axis_off()
    return ax


def annotated_matrix(
    table: pd.DataFrame,
    ax: Axes | None = None,
    fmt: str = ".2f",
    limits: tuple[float, float] | None = None,
    cmap: str = "Blues",
) -> Axes:
    """A table as coloured cells that show their numbers. Missing values stay blank."""
    ax = axes(ax)
    low, high = limits or (None, None)
    numbers = {"annot": table.to_numpy(dtype=object), "fmt": fmt, "annot_kws": {"fontsize": 9}}
    colours = {"cmap": cmap, "vmin": low, "vmax": high, "cbar": False}
    sns.heatmap(
        table.astype(float), xticklabels=False, yticklabels=False, ax=ax, **numbers, **colours
    )
    names = table.columns.map(str)
    angle, side = (40, "right") if sum(map(len, names)) > 36 else (0, "center")
    ax.set_xticks(np.arange(len(names)) + 0.5, names, rotation=angle, ha=side)
    ax.set_yticks(np.arange(len(table)) + 0.5, table.index.map(str))
    ax.set(xlabel=table.columns.name, ylabel=table.index.name)
    ax.grid(False)
    return ax


def shared_members(lists: Mapping[str, Iterable[str]], ax: Axes | None = None) -> Axes:
    """How many members each pair of lists has in common. The diagonal has a list's own count."""
    sets = {name: set(members) for name, members in lists.items()}
    shared = {name: [len(own & other) for other in sets.values()] for name, own in sets.items()}
    return annotated_matrix(pd.DataFrame(shared, list(sets)), ax, ".0f")


def _tree(rows: pd.DataFrame, ax: Axes, side: str) -> list[int]:
    """Draw the dendrogram of the rows, and return their order in it."""
    ax.set_axis_off()
    if len(rows) < 2:
        return [0]
    merges = hierarchy.linkage(rows, "complete")
    drawn = hierarchy.dendrogram(
        merges, ax=ax, orientation=side, no_labels=True, link_color_func=lambda _: "0.3"
    )
    ax.collections[0].set_linewidth(0.5)
    return drawn["leaves"]


def _group_bar(groups: pd.Series, ax: Axes) -> None:
    colors = palette(groups)
    bar = ax.inset_axes((0.08, 0.84, 0.92, 0.035))
    cells = [to_rgb(colors.get(name, "white")) for name in groups]
    bar.imshow([cells], aspect="auto", interpolation="nearest")
    bar.set_axis_off()
    keys = [Patch(color=color, label=str(name)) for name, color in colors.items()]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(0.06, 0), ncols=2)
