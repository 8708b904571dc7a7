"""The claims that need no signature: counts of genes, overlaps, reference genes and stage."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oncorepro.papers.gastric_prognosis.protocol import Design
from oncorepro.papers.gastric_prognosis.scoring import LATE
from oncorepro.papers.gastric_prognosis.within_sample import stable_genes
from oncorepro.report.claims import agrees
from oncorepro.report.rows import table_of
from oncorepro.report.text import words
from oncorepro.run.notebook import Run

REFERENCES = ["B2M", "EEF1A1", "RPS19"]
OVERLAPS = {
    "poorest": ("strict-shared", "shared-three", "shared-four", "poorest-pathways"),
    "best": ("best-shared", "best-pathways"),
}
GSEA_FDR = 0.25
SEVERAL = 3  # Fewer cohorts can contradict a claim about each cohort, but not bear it out.
Stated = Mapping[str, Mapping[str, Any]]
Sets = Mapping[str, Iterable[str]]


class Seen(NamedTuple):
    """An observation, the names of the cohorts behind it, and a note."""

    value: Any
    on: Sequence[str]
    note: str = ""


def by_readings(claim: Mapping[str, Any], readings: Mapping[str, Any], on: list[str]) -> Seen:
    """The first reading that fits the paper, or else the first, with a note that gives them all."""
    fits = [v for v in readings.values() if agrees(claim["tolerance"], claim["published"], v)]
    shown = {how: v["p"] if isinstance(v, dict) else v for how, v in readings.items()}
    return Seen([*fits, *readings.values()][0], on, f"By each reading: {words(shown, 3)}.")


def widening(design: Design) -> pd.DataFrame:
    """The hits in the first cohort as the ends move apart."""
    ends = design.ends
    y = design.y[design.first]
    rows = {}
    for width in np.array([0, 0.5, 1, 2, 3]) * (ends.long - ends.short):
        if (ends.target == "poorest" or width < ends.long) and ends.gap(width).usable(y):
            patients = {"patients": len(ends.gap(width).labels(y))}
            rows[width] = patients | design.hits(design.first, width)
    return table_of(rows, "gap in months")


def enriched(table: pd.DataFrame) -> list[str]:
    """The sets of a GSEA table that are raised in the target."""
    return list(table.index[(table["fdr"] < GSEA_FDR) & (table["nes"] > 0)])


def _more_hits(design: Design, names: list[str]) -> Seen:
    """By FDR. Raw p-values rise on noise half of the time, so they count only in three cohorts."""
    one = pd.DataFrame([design.hits(name, 0) for name in names], names)
    two = pd.DataFrame([design.hits(name) for name in names], names)
    more = (two > one).all()
    steps = {name: f"{one.loc[name, 'relaxed']} to {two.loc[name, 'relaxed']}" for name in names}
    held = more["relaxed"] or (more["raw"] and len(names) >= SEVERAL)
    return Seen(bool(held), names, f"Genes by FDR in {words(steps)}.")


def _more_hits_elsewhere(design: Design) -> Seen | None:
    """Beside the first cohort. Only those with every gene are judged, and the rest are quoted."""
    others = [name for name in design.comparable if name != design.first]
    whole = [name for name in others if name in design.whole]
    if not whole:
        return None
    held = _more_hits(design, whole).value
    note = _more_hits(design, others).note
    if held and len(whole) < SEVERAL:
        few = f"It holds in {words(whole)}, but too few cohorts have every gene to bear it out."
        return Seen(None, whole, f"{few} {note}")
    return Seen(held, whole, note)


def _overlap(design: Design, claim: Mapping[str, Any], sets: Sets, shuffles: int) -> Seen | None:
    names = design.needed(claim, design.comparable)
    if sum(name in design.whole for name in names) < len(claim["cohorts"]):
        return None
    lists = []
    for name in names:
        table = design.compare(name)
        if claim["id"].endswith("pathways"):
            lists.append(set(enriched(design.gsea(name, sets, shuffles))))
        elif claim["id"] == "strict-shared":
            large = table["log2fc"] >= np.log2(design.settings["fold_change"])
            lists.append(set(table.index[large & (table["fdr"] < design.settings["fdr"])]))
        else:
            lists.append(set(design.raised(name)))
    common = len(set.intersection(*lists))
    anywhere = len(set.union(*lists))
    value = common if claim["tolerance"] == "count" else common < anywhere / 10
    return Seen(value, names, f"{common} in all cohorts, {anywhere} in at least one.")


def _stage_alone(design: Design, claim: Mapping[str, Any], name: str) -> Seen | None:
    late = design.stages[name] > LATE
    y = design.y[name].loc[late.index]
    if not design.ends.usable(y):
        return None
    readings = {}
    for how, ends in {"two ends": design.ends, "one cut": design.ends.gap(0)}.items():
        for who, censored in {how: False, f"{how}, censored as short survivors": True}.items():
            short = ends.labels(y, censored)
            readings[who] = (short == late[short.index]).mean()
    return by_readings(claim, readings, [name])


def observe_screens(stated: Stated, sets: Sets, shuffles: int, design: Design) -> dict[str, Any]:
    """What the design's outcomes, true or shuffled, say of each claim."""
    target = design.target
    seen: dict[str, Seen | None] = {}
    for key, name in design.known_as.items():
        if (claim := f"{target}-stage-{key}") in stated:
            seen[claim] = _stage_alone(design, stated[claim], name)
    for claim in OVERLAPS[target]:
        if sets or not claim.endswith("pathways"):
            seen[claim] = _overlap(design, stated[claim], sets, shuffles)
    first = design.first
    seen[f"{target}-more-hits"] = _more_hits(design, [first])
    if target == "poorest":
        seen["others-more-hits"] = _more_hits_elsewhere(design)
        for claim, width in {"hits-single": 0, "hits-bi-end": None}.items():
            counts = design.hits(first, width)
            del counts["raw"]
            seen[claim] = Seen(counts, [first]) if first in design.whole else None
        trend = widening(design)["relaxed"]
        rising = np.sum((trend - trend.mean()) * trend.index) > 0
        seen["widening"] = Seen(bool(rising), [first], f"By FDR: {words(trend)} genes.")
    return {claim: each for claim, each in seen.items() if each}


def judge_references(run: Run, design: Design) -> None:
    """Judge the claims on the reference genes, and report TCGA's follow-up."""
    names = design.needed(run.stated["references-measured"], design.whole)
    measured = all(set(REFERENCES) <= set(design.values[name]) for name in names)
    if len(names) >= SEVERAL or not measured:
        run.claim("references-measured", measured, design.named(*names))
    if tcga := design.known_as.get("tcga"):
        run.claim("tcga-follow-up", (design.y[tcga]["time"] > 60).sum(), design.named(tcga))
    cells = [c for c in run.cohorts["cell_cohorts"] if set(REFERENCES) <= set(c.expression)]
    if not cells:
        return run.untestable("references-stable", "It needs single cells with all three genes.")
    note = "Held to the most stable tenth of the highly expressed genes."
    if untyped := [cohort.name for cohort in cells if not cohort.has("cell_type")]:
        note += f" Across cells only in {words(untyped)}, with no `cell_type`."
    held = all((stability(cohort, REFERENCES) <= 0.1).all() for cohort in cells)
    run.claim("references-stable", held, cells, note=note)


def stability(cohort: Any, genes: list[str]) -> pd.Series:
    """Each gene's place among a cohort's highly expressed ones, from 0 (most stable) to 1."""
    types = cohort.samples["cell_type"] if cohort.has("cell_type") else None
    ranks = stable_genes(cohort.log2().dropna(how="all"), types)["rank"]
    return ranks.reindex(genes) / len(ranks)
