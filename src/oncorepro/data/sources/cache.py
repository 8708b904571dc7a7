"""From the catalogue to checked cohort folders in the cache."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import yaml
from filelock import FileLock

from oncorepro.cohort import Cohort
from oncorepro.data.read import write_cohort
from oncorepro.data.sources.download import cache_folder, setting_aside
from oncorepro.data.sources.nci60 import load_nci60
from oncorepro.data.sources.series import load_series
from oncorepro.data.sources.side_tables import SIDE_TABLES
from oncorepro.data.sources.xena import load_gdc, load_toil
from oncorepro.errors import InputError

CATALOGUE = Path(__file__).with_name("catalogue.yml")
LOADERS = {"geo": load_series, "gdc": load_gdc, "toil": load_toil, "nci60": load_nci60}
LEEWAY = 0.1  # The share by which a count may differ from the catalogue's.
DIFFERS = "It counts as a part, since its counts are not the catalogue's:"


def catalogue() -> dict[str, Any]:
    """The package's catalogue, or the edited copy that `ONCOREPRO_CATALOGUE` names."""
    path = Path(os.environ.get("ONCOREPRO_CATALOGUE") or CATALOGUE)
    try:
        content = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        return {part: dict(content[part]) for part in ("cohorts", "knowledge", "chapters")}
    except (OSError, ValueError, TypeError, KeyError, yaml.YAMLError) as error:
        raise InputError(f"{path} is not a catalogue like {CATALOGUE}: {error}") from error


def entry_for(accession: str) -> dict[str, Any]:
    """The catalogue's entry, or a bare one for any other GEO series or TCGA project."""
    if entry := catalogue()["cohorts"].get(accession):
        return entry
    if re.fullmatch(r"GSE\d+|TCGA-[A-Z]+", accession):
        return {"source": "geo" if accession.startswith("GSE") else "gdc"}
    raise InputError(
        f"{accession} is not a GEO series (GSE15709), a TCGA project (TCGA-LUAD) or a name that "
        "`oncorepro data` lists."
    )


def cohort_folder(accession: str) -> Path:
    """Where the cache keeps this cohort."""
    return cache_folder() / "cohorts" / accession.lower()


def load(accession: str, entry: dict[str, Any]) -> Cohort:
    """Download and read a cohort. If its counts are not quite the entry's, it is `partial`."""
    cohort = LOADERS[entry["source"]](accession, entry)
    notes = [entry.get("note", ""), cohort.note]
    for kind in entry.get("without", []):
        notes.append(f"Its table of {SIDE_TABLES[kind]} could not be fetched.")
    if differences := _differences(accession, counts(cohort), entry):
        notes.append(f"{DIFFERS} {'; '.join(differences)}.")
    title = entry.get("title", cohort.title)
    note = " ".join(filter(None, notes))
    return replace(cohort, title=title, note=note, partial=bool(differences))


def _differences(accession: str, found: dict[str, int], entry: dict[str, Any]) -> list[str]:
    """Each count that is not the catalogue's, in words. A count that is far off is refused."""
    differences = []
    far = False
    for rule, word in (("expect", "not"), ("at_least", "under")):
        for name, wanted in entry.get(rule, {}).items():
            if name == "deaths" and "without" in entry:
                continue
            count = found.get(name, 0)
            if count < wanted or (count > wanted and rule == "expect"):
                differences.append(f"{name} {count}, {word} {wanted}")
                far = far or abs(count - wanted) > max(1, LEEWAY * wanted)
    if far:
        raise InputError(
            f"{accession} has other counts than the catalogue: {'; '.join(differences)}. If its "
            f"maker changed it, correct a copy of {CATALOGUE} and name that in ONCOREPRO_CATALOGUE."
        )
    return differences


def counts(cohort: Cohort) -> dict[str, int]:
    """The samples, those of each group, the patients with two groups, and the deaths."""
    table = cohort.samples.reindex(columns=["group", "os_event"])
    pairs = table["group"].groupby(cohort.patients).nunique() == 2
    deaths = (pd.to_numeric(table["os_event"], errors="coerce") == 1).groupby(cohort.patients).any()
    totals = {"samples": len(cohort), "pairs": int(pairs.sum()), "deaths": int(deaths.sum())}
    return totals | table["group"].value_counts().to_dict()


def require_new(folder: Path) -> None:
    """Refuse a place that already holds something."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Name a new folder, or remove this one.")


def save(cohort: Cohort, folder: Path, recipe: str = "") -> Path:
    """Write a cohort to a new or empty folder, all at once."""
    require_new(folder)
    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=folder.absolute().parent) as scratch:
        draft = write_cohort(cohort, Path(scratch) / "cohort")
        if recipe:
            (draft / "recipe.yml").write_text(recipe, encoding="utf-8")
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    return folder


def fetch_cohort(accession: str, without: Sequence[str] = ()) -> Path:
    """The cohort's folder in the cache. It is made again when its entry or the package changes.

    One that is made `without` some side tables is kept apart, and never passes for the whole.
    """
    entry = entry_for(accession)
    folder = cohort_folder(accession)
    if without:
        entry = entry | {"without": sorted(without)}
        folder = folder.parent / "-".join(["without", *sorted(without)]) / folder.name
    recipe = yaml.safe_dump({"oncorepro": version("oncorepro"), "entry": entry})
    stored = folder / "recipe.yml"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if stored.exists() and stored.read_text(encoding="utf-8") == recipe:
            return folder
        with setting_aside() if "title" in entry else nullcontext():
            cohort = load(accession, entry)
        if stored.exists():
            shutil.rmtree(folder)
        return save(cohort, folder, recipe)
