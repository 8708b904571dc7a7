"""A cohort from a GEO series, by the rules of its catalogue entry."""

import re
from pathlib import Path
from typing import Any

import pandas as pd
import requests

from oncorepro.cohort import Cohort
from oncorepro.data.geo import TABLE_END, SeriesMatrix, read_series_matrix
from oncorepro.data.probes import read_platform, to_genes, to_log2
from oncorepro.data.sources.download import NotFound, blaming, download
from oncorepro.data.sources.network import request
from oncorepro.data.sources.platforms import FTP, fetch_platform
from oncorepro.data.sources.side_tables import side_table
from oncorepro.errors import InputError, some


def fetch_matrix(accession: str, platform: str = "") -> tuple[SeriesMatrix, Path]:
    """The series matrix and its file. A series has one for each of its platforms."""
    if not re.fullmatch(r"GSE\d+", accession) or not re.fullmatch(r"(GPL\d+)?", platform):
        raise InputError("A series is named like GSE15709, and a platform like GPL570.")
    folder = f"{FTP}/series/GSE{accession[3:-3]}nnn/{accession}/matrix/"
    stem = f"{accession}-{platform}" if platform else accession
    try:
        path = download(f"{folder}{stem}_series_matrix.txt.gz", end=TABLE_END)
    except NotFound:
        page = _listing(folder)
        platforms = sorted(set(re.findall(r"-(GPL\d+)_series_matrix", page)))
        if platforms and platform not in platforms:
            raise InputError(
                f"{accession} is on the platforms {', '.join(platforms)}. "
                "Name one with `--platform`."
            ) from None
        if not platform or f"{accession}_series_matrix" not in page:
            raise
        path = download(f"{folder}{accession}_series_matrix.txt.gz", end=TABLE_END)
    with blaming(path):
        series = read_series_matrix(path)
    if platform and series.platform != platform:
        raise InputError(f"{accession} is on {series.platform}, not {platform}.")
    return series, path


def _listing(folder: str) -> str:
    try:
        with request(folder) as listing:
            return listing.text
    except requests.RequestException:
        return ""


def load_series(accession: str, entry: dict[str, Any]) -> Cohort:
    """The labelled samples of a series, in log2 by gene."""
    series, path = fetch_matrix(accession, entry.get("platform", ""))
    with blaming(path):
        samples = _samples(series.samples, entry)
    if "clinical" in entry and "clinical" not in entry.get("without", []):
        with side_table("clinical"):
            samples = _join_clinical(samples, entry["clinical"])
    with blaming(path):
        values, scaled = to_log2(series.values[samples.index], entry.get("scale"))
    if "annotation" in entry:
        symbols = read_platform(Path(entry["annotation"]))
        table = Path(entry["annotation"]).name
    else:
        symbols, table = fetch_platform(series.platform, values.index)
    genes, mapped = to_genes(values, symbols)
    kept = f"{len(samples)} of the {len(series.samples)} deposited samples, on {series.platform}."
    note = f"{kept} {scaled} The symbols are from {table}. {mapped}"
    return Cohort(accession, genes.T, samples, "log2", series.title, accession, note=note)


def _samples(fields: pd.DataFrame, entry: dict[str, Any]) -> pd.DataFrame:
    """The sample table. A series with no rules keeps all its fields, for the user to edit."""
    fields = fields.assign(sample=fields.index)
    samples = fields.drop(columns="sample") if "group" not in entry else fields[["title"]]
    named = {name: _column(fields, key) for name, key in entry.get("columns", {}).items()}
    samples = samples.assign(**named, **entry.get("constants", {}))
    for name, meanings in entry.get("codes", {}).items():
        samples[name] = _decode(samples[name], meanings)
    if "patient" in entry:
        samples["patient"] = _patients(fields, entry["patient"])
    if "group" in entry:
        samples["group"] = _groups(fields, entry["group"])
        samples = samples.dropna(subset="group")
    if entry.get("paired"):
        samples = samples[samples.groupby("patient")["group"].transform("nunique") == 2]
    return samples


def _decode(words: pd.Series, meanings: dict[str, Any]) -> pd.Series:
    stated = words.mask(words == "NA")
    unknown = stated.dropna()[lambda each: ~each.isin(list(meanings))]
    if len(unknown):
        raise InputError(f"`{words.name}` should be {' or '.join(meanings)}, not {some(unknown)}.")
    return stated.map(meanings)


def _column(table: pd.DataFrame, key: str) -> pd.Series:
    names = {str(name).strip().lower(): name for name in table}
    if key.lower() not in names:
        raise InputError(f"There is no field `{key}`. The fields are: {', '.join(names)}.")
    return table[names[key.lower()]]


def _groups(fields: pd.DataFrame, rule: dict[str, str]) -> pd.Series:
    text = _column(fields, rule["from"]).fillna("")
    groups = pd.Series(None, text.index, dtype=object)
    for group in (name for name in rule if name != "from"):
        matches = text.str.fullmatch(rule[group], case=False) & groups.isna()
        if not matches.any():
            found = "; ".join(text.unique()[:8])
            raise InputError(f"No sample is {group} by its `{rule['from']}`, which has: {found}.")
        groups[matches] = group
    return groups


def _patients(fields: pd.DataFrame, rule: Any) -> pd.Series:
    if rule == "neighbours":
        number = fields["sample"].str[3:].astype(int)
        return "GSM" + (number - (number - number.min()) % 2).astype(str)
    found = _column(fields, rule["from"]).str.extract(f"({rule['pattern']})")[0]
    if found.isna().all():
        raise InputError(f"No `{rule['from']}` names a patient as `{rule['pattern']}` does.")
    return found.str.replace(rule.get("remove", ""), "", regex=True)


def _join_clinical(samples: pd.DataFrame, rule: dict[str, Any]) -> pd.DataFrame:
    """Add the sheet's columns. A normal sample takes its patient's values, except the stage."""
    path = download(rule["url"], rule.get("sha256", ""))
    own = samples.index.to_series()
    keys = own if rule["join"] == "sample" else samples[rule["join"]]
    with blaming(path):
        table = _clinical_table(path, rule)
        if not keys.isin(table.index).any():
            raise InputError(f"It lists {some(table.index, 3)}, and none of {some(keys, 3)}.")
    patients = samples["patient"].fillna(own) if "patient" in samples else own
    rows = keys.where(keys.isin(table.index)).groupby(patients).transform("first").dropna()
    joined = samples.loc[rows.index].join(table.loc[rows].set_index(rows.index))
    return joined.assign(stage=joined["stage"].where(joined["group"] == "tumor"))


def _clinical_table(path: Path, rule: dict[str, Any]) -> pd.DataFrame:
    sheets = pd.read_excel(path, sheet_name=None)
    name = rule.get("sheet", next(iter(sheets)))
    if name not in sheets:
        raise InputError(f"It has no sheet {name}, only {', '.join(sheets)}.")
    sheet = sheets[name]
    key = _column(sheet, rule["key"]) if "key" in rule else sheet.iloc[:, 0]
    table = pd.DataFrame({new: _column(sheet, old) for new, old in rule["columns"].items()})
    table = table.set_index(key.astype(str).str.strip())[key.notna().to_numpy()]
    if table.index.has_duplicates:
        raise InputError(f"It lists {table.index[table.index.duplicated()][0]} twice.")
    return table
