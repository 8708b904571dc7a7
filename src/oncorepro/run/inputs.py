"""Load a chapter's cohorts, and refuse those that its methods cannot work on."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from oncorepro.audit.independence import independent, with_replicates
from oncorepro.cohort import Cohort
from oncorepro.data.knowledge import Knowledge
from oncorepro.data.read import parts, read_any
from oncorepro.data.simulate.knowledge import write_knowledge
from oncorepro.errors import InputError
from oncorepro.run.chapters import ROLES, Chapter, names_cohorts


def simulated_cohorts(chapter: Chapter, seed: int = 0) -> dict[str, list[Cohort]]:
    """The chapter's simulated cohorts, by parameter."""
    return import_module(f"oncorepro.papers.{chapter.simulator}.simulate").cohorts(seed)


def load(chapter: Chapter, values: Mapping[str, Any]) -> dict[str, list[Cohort]]:
    """The cohorts of each parameter that names some; simulated ones if `discovery` is empty."""
    symbols = Path(values["knowledge"]) if values["knowledge"] else None
    preset = {} if values["discovery"] else simulated_cohorts(chapter)
    read: dict[tuple[Path, ...], Cohort] = {}

    def one(entry: str) -> Cohort:
        path = tuple(part.resolve() for part in parts(entry))
        if path not in read:
            cohort = read_any(entry, symbols)
            cohort.check_counts()
            taken = sum(other.name.partition(" (")[0] == cohort.name for other in read.values())
            if taken:
                cohort = replace(cohort, name=f"{cohort.name} ({taken + 1})")
            read[path] = with_replicates(cohort)
        return read[path]

    cohorts = {
        name: [one(folder) for folder in folders] or preset.get(name, [])
        for name, folders in values.items()
        if names_cohorts(name)
    }
    if values["discovery"]:
        _keep_apart(cohorts)
    for role, given in cohorts.items():
        _check_needs(role, given, chapter.needs.get(role, {}))
    return cohorts


def knowledge(values: Mapping[str, Any], simulated: bool, scratch: Path) -> Knowledge:
    """The knowledge folder that was named, or for simulated cohorts a simulated one."""
    if values["knowledge"]:
        return Knowledge(Path(values["knowledge"]))
    if not simulated:
        return Knowledge(None)
    write_knowledge(scratch / "knowledge", 0)
    return Knowledge(scratch / "knowledge")


def _keep_apart(cohorts: dict[str, list[Cohort]]) -> None:
    """Count each patient once within a role, and in validation only if nothing else has them."""
    fitted = [*cohorts["discovery"], *cohorts.get("training", [])]
    for role in ROLES:
        kept: list[Cohort] = []
        for cohort in cohorts.get(role, []):
            used = fitted + kept if role == "validation" else kept
            kept.append(independent(cohort, *used))
        if kept:
            cohorts[role] = kept


def _check_needs(role: str, cohorts: list[Cohort], needs: Mapping[str, Any]) -> None:
    """`needs` may have `most` cohorts, and `any`: alternatives, of which a cohort meets one."""
    if len(cohorts) > needs.get("most", len(cohorts)):
        raise InputError(f"This chapter takes at most {needs['most']} `{role}` cohort(s).")
    for cohort in cohorts:
        gaps = [_gap(cohort, option) for option in needs.get("any", [])]
        if gaps and all(gaps):
            raise InputError(f"{cohort.name} cannot serve as `{role}`: {'; or else '.join(gaps)}.")


def _gap(cohort: Cohort, option: Mapping[str, Any]) -> str:
    """What a cohort lacks of `{column: minimum}` or `{column: {value: minimum}}`.

    The value `each` stands for every value that occurs. Only `group` counts the normals.
    """
    for column, wanted in option.items():
        if not cohort.has(column):
            return f"it needs a `{column}` column"
        counts = (cohort if column == "group" else cohort.tumors()).samples[column].value_counts()
        if not isinstance(wanted, dict):
            wanted, counts = {"any value": wanted}, pd.Series({"any value": counts.sum()})
        for value, minimum in wanted.items():
            for name in counts.index if value == "each" else [value]:
                if (count := counts.get(name, 0)) < minimum:
                    return f"it needs {minimum} samples with `{column}` = {name}, and has {count}"
    return ""
