"""What a run writes: the head of its results, and its folder."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from shutil import copytree
from typing import Any

from oncorepro.cohort import Cohort
from oncorepro.report.results import FORMAT, Results, merge, read_results, same_run, write_results
from oncorepro.run.chapters import Chapter
from oncorepro.run.parameters import portable
from oncorepro.run.publish import STATE, staged

LIBRARIES = ("oncorepro", "numpy", "pandas", "scipy", "scikit-learn", "numba")


def blank_results(
    chapter: Chapter,
    cohorts: Mapping[str, list[Cohort]],
    knowledge: str | None,
    values: Mapping[str, Any],
) -> Results:
    """Results that say what ran, and hold nothing yet. `knowledge` is that folder's digest."""
    versions = {name: version(name) for name in LIBRARIES}
    return {
        "format": FORMAT,
        "chapter": chapter.name,
        "cohorts": [_described(c, role) for role, given in cohorts.items() for c in given],
        "knowledge": knowledge,
        "parameters": portable(values),
        "versions": versions | {"platform": f"{platform.system()} {platform.machine()}"},
        "genes": {},
        "metrics": {},
        "claims": [],
        "skipped": [],
        "findings": [],
        "headline": {},
        "conclusion": "",
        "lead": "",
        "next": [],
    }


def _described(cohort: Cohort, role: str) -> dict[str, Any]:
    return {
        "name": cohort.name,
        "role": role,
        "accession": cohort.accession,
        "samples": len(cohort),
        "genes": cohort.expression.shape[1],
        "all_genes": cohort.genes == "all",
        "partial": cohort.partial,
        "unmatched": cohort.unmatched,
        "digest": cohort.digest,
        "simulated": cohort.simulated,
        "title": cohort.title,
        "note": cohort.note,
        "notes": list(cohort.notes),
    }


def write_output(chapter: Chapter, notebook: str, results: Results, files: Path, out: Path) -> None:
    """Move a notebook's `files` into `out`, with a results.json for the whole chapter.

    That joins these `results` with those that the other notebook left there for the same inputs.
    """
    parts = []
    for name in (source.stem for source in chapter.notebooks):
        path = out / STATE / f"{name}.json"
        if name == notebook:
            parts.append(results)
        elif path.exists() and same_run(results, read_results(path)):
            parts.append(read_results(path))
    with staged(out, notebook) as stage:
        copytree(files, stage, dirs_exist_ok=True)
        write_results(results, stage / STATE / f"{notebook}.json")
        write_results(merge(parts, chapter.paper.get("claims", [])), stage / "results.json")
