"""One table of text from one sheet or several, as people and the portals write them."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from oncorepro.data import matching, samples, tables
from oncorepro.data.endpoint_names import is_outcome
from oncorepro.errors import InputError, some

Sheet: TypeAlias = str | Path | pd.DataFrame
# The GDC puts the name of a field's table before it, and Xena after it.
GDC_TABLE = r"^(cases|demographic|diagnoses|samples)\.|\.(demographic|diagnoses|samples)$"
GDC_IDS = {"cases.submitter_id": "case_submitter_id", "submitter_id.samples": "sample"}


def load(sheets: Sequence[Sheet], columns: Mapping[str, Any], notes: list[str]) -> pd.DataFrame:
    """The sheets side by side. `attrs["separator"]` tells how the cells were set apart."""
    given = [_frame(sheet, notes) for sheet in sheets]
    texts = [_primary(samples.as_text(_plain_names(sheet, notes)), notes) for sheet in given]
    stated = samples.choices(
        {ours: _plain_name(str(theirs)) for ours, theirs in columns.items()},
        [name for table in texts for name in table],
    )
    named = [samples.name_columns(table, stated, notes) for table in texts]
    table, *others = sorted(named, key=lambda table: "sample" not in table)
    for other in others:
        table = _merged(table, other, notes)
    separators = [sheet.attrs.get("separator", ",") for sheet in given]
    table.attrs["separator"] = ";" if ";" in separators else separators[0]
    return table


def _frame(sheet: Sheet, notes: list[str]) -> pd.DataFrame:
    if isinstance(sheet, pd.DataFrame):
        return tables.with_index(sheet)
    return tables.read_sheet(Path(sheet), notes)


def _plain_name(name: str) -> str:
    if "submitter_id" in name or name == "sample_id.samples":
        return GDC_IDS.get(name, name)
    return re.sub(GDC_TABLE, "", name)


def _plain_names(sheet: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The portals' column names as anyone else would write them."""
    given = [str(name) for name in sheet.columns]
    names = [name if _plain_name(name) in given else _plain_name(name) for name in given]
    if "_PATIENT" in given or "bcr_patient_barcode" in given:
        for k, name in enumerate(given):
            timed = name.endswith(".time") and name.removesuffix(".time") in given
            days = pd.to_numeric(sheet.iloc[:, k], errors="coerce").dropna() if timed else None
            if days is not None and (days % 1 == 0).all():
                names[k] = name.replace(".time", "_days")
                notes.append(f"`{name}` was taken to be in days, as Xena and TCGA give it.")
    return sheet.set_axis(names, axis=1)


def _primary(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The GDC has rows for each of a patient's diagnoses. The primary one is the study's."""
    flags = {"diagnosis_is_primary_disease": "true", "classification_of_tumor": "primary"}
    for name, word in flags.items():
        if name in table and "case_submitter_id" in table:
            primary = table[name].fillna("").str.lower() == word
            other = ~primary & primary.groupby(table["case_submitter_id"]).transform("any")
            if other.any():
                notes.append(
                    f"{other.sum():,} rows of other than the primary diagnosis are unused."
                )
                table = table[~other]
    return table


def _merged(table: pd.DataFrame, other: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """`other` joined on by sample or by patient. Where both have a value, they must agree."""
    links = {}
    for left, right in product(matching.id_columns(table), matching.id_columns(other)):
        links[left, right] = matching.match(list(table[left].dropna()), list(other[right].dropna()))
    if "sample" in table and "sample" in other:
        link = ("sample", "sample")
    elif any(links.values()):
        link = max(links, key=lambda link: table[link[0]].isin(list(links[link])).sum())
    else:
        raise InputError(
            f"The sheets share no sample or patient: one begins with {some(table.iloc[:3, 0])}, "
            f"another with {some(other.iloc[:3, 0])}."
        )
    left, right = link
    other = _one_row_each(other, right, notes).set_index(right)
    ids = table[left].map(links[link])
    beside = other.reindex(ids).set_axis(table.index)
    table = table.copy()
    for name in beside.columns.intersection(table.columns):
        differs = _comparable(table[name]) != _comparable(beside[name])
        clash = differs & table[name].notna() & beside[name].notna()
        if clash.any() and name != "patient":
            raise InputError(
                f"The sheets disagree on `{name}` for {some(table.loc[clash, left])}. Keep that "
                "column in one of them."
            )
        table[name] = table[name].where(table[name].notna(), beside.pop(name))
    table = pd.concat([table, beside], axis=1)
    if left != right or (left == "patient" and "sample" in table):
        return table
    return pd.concat([table, other[~other.index.isin(ids)].reset_index()], ignore_index=True)


def _comparable(cells: pd.Series) -> pd.Series:
    return cells.astype("string").fillna("").str.lower().str.removesuffix(".0")


def for_samples(
    sheet: pd.DataFrame, column: str, names: list[str], notes: list[str]
) -> pd.DataFrame:
    """One row for each entry of `column`. Only those among the matrix's `names` need make sense."""
    if nameless := sheet[column].isna().sum():
        notes.append(f"Rows of the sheet that name no sample were left out: {nameless:,}.")
    sheet = sheet.dropna(subset=column)
    matched = sheet[column].isin(list(matching.match(names, list(sheet[column])).values()))
    rest = sheet[~matched].drop_duplicates(column)
    return pd.concat([_one_row_each(sheet[matched], column, notes), rest])


def _one_row_each(table: pd.DataFrame, column: str, notes: list[str]) -> pd.DataFrame:
    """One row for each name, where a sheet has a row for each treatment or the like.

    The rows must agree on what the package reads. Any other value that differs becomes missing.
    """
    table = table.dropna(subset=column).drop_duplicates()
    if not table[column].duplicated().any():
        return table
    rows = table.groupby(column, sort=False)
    varies = rows.nunique() > 1
    differing = list(varies.columns[varies.any()])
    for name in differing:
        if samples.is_ours(name) or is_outcome(name):
            raise InputError(
                f"The sheet lists {some(varies.index[varies[name]])} twice, with different "
                f"`{name}`. Remove or rename one."
            )
    notes.append(
        f"The sheet's rows for one `{column}` were taken together"
        + (f", without the values that differ, in {some(differing)}." if differing else ".")
    )
    return rows.first().mask(varies).reset_index()
