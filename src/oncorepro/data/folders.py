"""A cohort's folder: its files, and what `cohort.yml` says of them."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from pyarrow import parquet

from oncorepro.cohort import GROUPS, Cohort
from oncorepro.data import tables
from oncorepro.errors import InputError, some

FORMAT = 1
ABOUT = {
    "title": str,
    "accession": str,
    "genes": str,
    "note": str,
    "simulated": bool,
    "truth": dict,
    "notes": list,
    "unmatched": int,
    "partial": bool,
}
HOW = {"scale": str, "columns": dict, "values": dict}
KINDS = {bool: "true or false", list: "a list", dict: "like {a: b}", int: "a whole number"}


def named(folder: Path, stem: str) -> list[Path]:
    """The files of a folder that have this name, with any ending."""
    return sorted(path for path in folder.iterdir() if path.name.lower().startswith(stem + "."))


def only(folder: Path, stem: str) -> Path | None:
    """The one file of this name, if there is one."""
    found = named(folder, stem)
    if len(found) > 1:
        raise InputError(f"{folder} has {some(path.name for path in found)}. Keep only one.")
    return found[0] if found else None


def read_about(path: Path) -> dict[str, Any]:
    """The checked keys of a `cohort.yml`, which need not exist."""
    if not path.exists():
        return {}
    with tables.reading(path), tables.open_text(path) as file:
        try:
            about = yaml.safe_load(file.read()) or {}
        except yaml.YAMLError as error:
            raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(about, dict):
        raise InputError(f"{path} must hold lines such as `scale: log2`.")
    version = str(about.pop("format", None) or FORMAT).strip().removesuffix(".0")
    if version != str(FORMAT):
        raise InputError(
            f"{path} has format {version}; this version reads {FORMAT}. Please upgrade."
        )
    kinds = ABOUT | HOW
    if unknown := [name for name in about if name not in kinds]:
        raise InputError(f"{path}: unknown key {some(unknown)}. The keys are {', '.join(kinds)}.")
    checked = {}
    for name, value in about.items():
        if value is None:
            continue
        if isinstance(value, str) and kinds[name] in (bool, int) and value.isalnum():
            value = yaml.safe_load(value)
        checked[name] = str(value) if kinds[name] is str else value
        if not isinstance(checked[name], kinds[name]):
            raise InputError(f"{path}: `{name}` must be {KINDS[kinds[name]]}.")
    if checked.get("genes", "all") not in ("all", "subset"):
        raise InputError(f"{path}: `genes` must be all or subset.")
    return checked


def write_files(cohort: Cohort, folder: Path) -> None:
    """Write the matrix, the sheet and `cohort.yml` into a folder."""
    about = {"format": FORMAT} | {name: getattr(cohort, name) for name in ("scale", *ABOUT)}
    for name in ("unmatched", "partial"):
        if not about[name]:
            del about[name]
    groups = cohort.samples["group"].dropna().unique() if cohort.has("group") else []
    if own := [str(name) for name in groups if name not in GROUPS]:
        about["values"] = {"group": {name: name for name in own}}
    text = yaml.safe_dump(about, sort_keys=False, allow_unicode=True)
    (folder / "cohort.yml").write_text(text, encoding="utf-8")
    cohort.samples.to_csv(folder / "samples.csv", index_label="sample")
    # Some genes at a time, so that the matrix is never held twice.
    step = max(1, 2**24 // max(1, len(cohort)))
    blocks = (
        pa.Table.from_pandas(cohort.expression.iloc[:, at : at + step].T.rename_axis("gene"))
        for at in range(0, cohort.expression.shape[1], step)
    )
    block = next(blocks)
    options = {"use_dictionary": cohort.scale == "counts", "write_statistics": False}
    with parquet.ParquetWriter(folder / "expression.parquet", block.schema, **options) as writer:
        writer.write_table(block)
        for block in blocks:
            writer.write_table(block)
