"""GEO series matrices: a `!`-prefixed header, then a table of probes by samples."""

import gzip
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pandas as pd

from oncorepro.data.tables import open_text
from oncorepro.errors import InputError

TABLE_END = "!series_matrix_table_end"
FIELDS = {"title": "title", "source_name_ch1": "source_name", "description": "description"}


@dataclass(frozen=True)
class SeriesMatrix:
    """The values as deposited (probes by samples), and a row of text for each sample."""

    accession: str
    title: str
    platform: str
    values: pd.DataFrame
    samples: pd.DataFrame


def read_series_matrix(path: Path) -> SeriesMatrix:
    """Read `GSE…_series_matrix.txt[.gz]`, and refuse a file that is cut off.

    The sample table has `title`, `source_name`, `description`, and a column for each key of the
    characteristics, in lower case. Characteristics with no key go in `characteristics`.
    """
    try:
        with open_text(path) as file:
            header = _header(file, path)
            values = pd.read_csv(file, sep="\t", index_col=0, dtype={0: str}, na_values=["Null"])
    except (EOFError, zlib.error, gzip.BadGzipFile, pd.errors.ParserError) as error:
        raise InputError(f"{path} is damaged ({error}). Download it again.") from error
    except pd.errors.EmptyDataError:
        values = pd.DataFrame()
    if TABLE_END not in values.index[-1:]:
        raise InputError(f"{path} is cut off: it lacks `{TABLE_END}`. Download it again.")
    if len(values) == 1:
        raise InputError(
            f"{path} holds no values, as is usual for sequencing. Take the count matrix from "
            "the series' supplementary files."
        )
    try:
        values = values.iloc[:-1].astype(float)
    except ValueError as error:
        raise InputError(f"{path} has a value that is not a number ({error}).") from error
    samples = _samples(header)
    if list(samples.index) != list(values.columns):
        raise InputError(f"{path}: the header and the table list other samples. Download it again.")
    first = {row[0]: row[1] for row in reversed(header)}
    names = ("!Series_geo_accession", "!Series_title", "!Sample_platform_id")
    accession, title, platform = (first.get(name, "") for name in names)
    return SeriesMatrix(accession, title, platform, values, samples)


def _header(file: IO[str], path: Path) -> list[list[str]]:
    rows: list[list[str]] = []
    for line in file:
        if line.startswith("!series_matrix_table_begin"):
            return [row for row in rows if len(row) > 1]
        rows.append([cell.strip('"') for cell in line.rstrip("\n").split("\t")])
    raise InputError(f"{path} is not a GEO series matrix: it lacks `!series_matrix_table_begin`.")


def _samples(header: list[list[str]]) -> pd.DataFrame:
    """Read each cell by its own key: a sample that lacks one shifts the rest up a line."""
    names = next((row[1:] for row in header if row[0] == "!Sample_geo_accession"), [])
    records: list[dict[str, str]] = [{} for _ in names]
    for line, *cells in header:
        for record, cell in zip(records, cells, strict=False):
            key, value = _field(line.removeprefix("!Sample_"), cell.strip())
            if key and value:
                record[key] = f"{record[key]}; {value}" if key in record else value
    return pd.DataFrame(records, index=pd.Index(names, name="sample"))


def _field(line: str, cell: str) -> tuple[str, str]:
    if not line.startswith("characteristics_ch"):
        return FIELDS.get(line, ""), cell
    key, colon, value = cell.partition(":")
    key, value = (key.strip().lower(), value.strip()) if colon else ("characteristics", cell)
    if line != "characteristics_ch1" or key in ("sample", *FIELDS.values()):
        key = f"{key}_{line[-3:]}"
    return key, value
