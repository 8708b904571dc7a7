"""Cohorts from whatever form the Python API was given them in."""

import os
from collections import Counter
from dataclasses import replace
from typing import Any

import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data.read import read_any, read_files
from oncorepro.data.symbols import Folder


def as_cohorts(given: Any, role: str, knowledge: Folder = None) -> list[Cohort]:
    """Cohorts from one or several of: a Cohort, a folder, AnnData, or a matrix with its sheet."""
    if isinstance(given, dict):
        return [replace(_as_cohort(v, role, knowledge), name=str(k)) for k, v in given.items()]
    # Only `validation` takes several cohorts, so only there can a list of two tables be two.
    is_one = _is_pair(given) and (isinstance(given, tuple) or role != "validation")
    if isinstance(given, list | tuple) and not is_one:
        return [cohort for item in given for cohort in as_cohorts(item, role, knowledge)]
    return [] if given is None else [_as_cohort(given, role, knowledge)]


def _is_pair(given: Any) -> bool:
    return (
        isinstance(given, list | tuple) and len(given) == 2 and isinstance(given[1], pd.DataFrame)
    )


def _as_cohort(given: Any, role: str, knowledge: Folder) -> Cohort:
    if isinstance(given, Cohort):
        return given
    if isinstance(given, str | os.PathLike):
        return read_any(os.fspath(given), knowledge)
    matrix, sheet = given if _is_pair(given) else (given, None)
    return read_files(matrix, sheet, knowledge, name=role)


def named_apart(cohorts: list[Cohort]) -> list[Cohort]:
    """The cohorts, with a number after any name that comes again."""
    seen: Counter[str] = Counter()
    named = []
    for cohort in cohorts:
        seen[cohort.name] += 1
        number = seen[cohort.name]
        named.append(cohort if number == 1 else replace(cohort, name=f"{cohort.name} ({number})"))
    return named
