"""The figures of an audit that are not plain survival or ROC curves."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import leaves_list, linkage

from oncorepro.plots.audit import ladder
from oncorepro.plots.survival import calibration_plot
from oncorepro.plots.theme import BLUE, COLORS, DIVERGING, GREEN, GREY, INK, ORANGE, SKY, axes
from oncorepro.signatures.findings import YES, Finding, pooled
from oncorepro.signatures.verdict import rival_name

MOST_NAMED = 50  # Signatures that a figure can name.
ANSWERS = {True: ("Better than chance", BLUE), False: ("Not clearly so", SKY)}
RIVALS = {"clinical": "Covariates", "proliferation": "Proliferation"}
SERIES = {"Signature": BLUE, "Random genes": GREY, "Covariates": ORANGE, "Proliferation": GREEN}


def is_estimable(row: pd.Series) -> bool:
    """False where a group has no event, so that its ratio runs off, or none to compare with."""
    return bool(0.001 < row["hr"] < 1000 and row["low"] >= 0)


def ratio_text(row: pd.Series) -> str:
    """A hazard ratio with its interval."""
    if not is_estimable(row):
        return "Hazard ratio not estimable"
    return f"Hazard ratio {row['hr']:.2f} ({row['low']:.2f} to {row['high']:.2f})"


def beside_rivals(finding: Finding) -> Axes:
    """The signature and its rivals in each cohort."""
    rows = []
    for check in finding.checks:
        label = check.arm.name if check.arm.evidence else f"{check.arm.name} (no evidence)"
        found = {"Signature": check.estimate}
        if check.random:
            found["Random genes"] = check.random.estimate
        for name, rival in check.rivals.items():
            found[RIVALS[name]] = rival.estimate
        rows += [(label, series, *estimate) for series, estimate in found.items()]
    if len(finding.tested) > 1:
        rows.append(("All evidence", "Signature", *finding.estimate))
        if finding.random:
            rows.append(("All evidence", "Random genes", *finding.random.estimate))
        for name, series in RIVALS.items():
            having = [check for check in finding.tested if name in check.rivals]
            if having:
                estimates = [check.rivals[name].estimate for check in having]
                together = pooled(estimates, [check.scored.size for check in having])
                rows.append(("All evidence", series, *together))
    table = pd.DataFrame(rows, columns=["row", "series", "value", "low", "high"]).set_index("row")
    ax = axes(None, (6.5, 1.7 + 0.62 * table.index.nunique()))
    label = f"{finding.outcome.metric} for {finding.outcome.question}"
    ladder(table, label, None, ax, SERIES)
    ax.axvline(0.5, color=INK, linestyle=":", linewidth=1)
    return ax


def ranked(findings: Sequence[Finding], named: bool = True) -> Axes:
    """Every signature with its interval, best first, beside the rivals' medians."""
    named = named and len(findings) <= MOST_NAMED
    ax = axes(None, (7.2, 1.6 + 0.19 * len(findings) if named else 5))
    table = pd.DataFrame([finding.estimate for finding in findings], range(1, len(findings) + 1))
    works = np.array([finding.works == YES for finding in findings])
    for does, (label, color) in ANSWERS.items():
        rows = table[works == does]
        if len(rows):
            ax.hlines(rows.index, rows["low"], rows["high"], color=color, linewidth=1)
            ax.plot(rows["value"], rows.index, "o", color=color, markersize=3.5, label=label)
    ax.axvline(0.5, color=INK, linestyle=":", linewidth=1, label="Chance")
    rivals = {
        "random": ([f.random.median for f in findings if f.random], GREY, "-"),
        "clinical": ([r[0] for f in findings if (r := f.rival("clinical"))], ORANGE, "--"),
        "proliferation": ([r[0] for f in findings if (r := f.rival("proliferation"))], GREEN, "-."),
    }
    for name, (values, color, style) in rivals.items():
        if values:
            label = rival_name(name, findings).removeprefix("a ").capitalize()
            ax.axvline(np.median(values), color=color, linestyle=style, label=label)
    ax.locator_params(axis="y", integer=True)
    if named:
        ax.set_yticks(table.index, _short([f.signature.name for f in findings]), fontsize=9)
    outcome = findings[0].outcome
    ax.set(xlabel=f"{outcome.metric} for {outcome.question}", ylim=(len(table) + 0.9, 0.1))
    ax.set_ylabel("" if named else "Signatures, by rank")
    ax.get_figure(root=True).legend(loc="outside upper right", ncols=3)  # type: ignore[union-attr]
    return ax


def _short(names: Sequence[str]) -> list[str]:
    """Names as words, without a first word that they all share, and cut to fit."""
    split = [name.split("_") for name in names]
    if len({parts[0] for parts in split}) == 1 and min(map(len, split)) > 1:
        split = [parts[1:] for parts in split]
    texts = [" ".join(parts) for parts in split]
    return [text if len(text) <= 34 else text[:33] + "…" for text in texts]


def alike(similarity: pd.DataFrame, named: bool = True) -> Axes:
    """The correlations of the signatures' scores, with like ones side by side."""
    order = leaves_list(linkage(similarity.fillna(0).to_numpy(), "average"))
    table = similarity.iloc[order, order]
    named = named and len(table) <= 30
    ax = axes(None, (7.2, 2 + 0.15 * len(table)) if named else (5.5, 4.5))
    image = ax.imshow(table, cmap=DIVERGING, vmin=-1, vmax=1, interpolation="nearest")
    plt.colorbar(image, ax=ax, label="Spearman's correlation", shrink=0.7)
    ax.set(xticks=[], yticks=[], xlabel="The same signatures, in the same order")
    if named:
        ax.set_yticks(range(len(table)), _short(list(table.index)), fontsize=9)
    else:
        ax.set_ylabel(f"{len(table)} signatures")
    return ax


def genes(table: pd.DataFrame, finding: Finding) -> Axes:
    """The best genes alone, beside all of them together."""
    shown = table.head(20).rename(columns={"alone": "value"})[["value"]]
    marks = {"All genes": finding.checks[0].estimate.value, "Chance": 0.5}
    ax = axes(None, (6, 1.2 + 0.2 * len(shown)))
    return ladder(shown, f"{finding.outcome.metric} of the gene alone", marks, ax)


def chances(
    bins: Mapping[str, pd.DataFrame], benefits: Mapping[str, pd.DataFrame], event: str
) -> Figure:
    """Calibration beside the decision curve, with a colour for each cohort."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.4, 3.9), layout="constrained")
    calibration_plot(bins, left)
    left.get_legend().remove()
    left.set(title="Calibration", xlabel="Predicted chance")
    for table, color in zip(benefits.values(), cycle(COLORS), strict=False):
        right.plot(table["signature"], color=color)
        right.plot(table["everyone"], color=color, linestyle="--", linewidth=0.8)
    right.axhline(0, color=GREY, linewidth=0.8)
    top = max(0.05, pd.concat(benefits.values()).max(axis=None))
    right.set(title="Decision curve", xlabel="Threshold", ylabel="Net benefit")
    right.set_ylim(-0.15 * top, 1.08 * top)
    figure.suptitle(f"The chance of {event}", x=0.01, ha="left", fontsize=11)
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
