"""The knowledge folder, made from each maker's own files."""

import csv
import gzip
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from filelock import FileLock

from oncorepro.data.knowledge import PATTERNS, Knowledge
from oncorepro.data.sources.download import blaming, cache_folder, download, setting_aside
from oncorepro.errors import InputError

MEDIUM_CONFIDENCE = 400
HGNC_COLUMNS = ["symbol", "status", "prev_symbol", "alias_symbol", "ensembl_gene_id"]


def knowledge_folder() -> Path:
    """Where the cache keeps the knowledge bases. Files that the user put there stay."""
    folder = cache_folder() / "knowledge"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fetch_base(name: str, entry: dict[str, Any]) -> Path:
    """One file of the knowledge folder. It goes in only if the chapters' reader can read it."""
    folder = knowledge_folder()
    with FileLock(f"{folder}.lock"):
        if not (folder / name).exists():
            sources = [download(url) for url in entry["urls"]]
            with TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
                draft = Path(scratch, name)
                with setting_aside(), blaming(sources[0]):
                    CONVERTERS[entry.get("convert", "copy")](*sources, draft)
                    _read_back(Knowledge(draft.parent))
                draft.replace(folder / name)
    return folder / name


def _read_back(knowledge: Knowledge) -> None:
    for kind in filter(knowledge.has, PATTERNS):
        is_table = hasattr(Knowledge, kind)
        content = getattr(knowledge, kind) if is_table else knowledge.gene_sets(kind)
        if len(content) == 0:
            raise InputError("It has none of the rows that are needed.")


def _hgnc(source: Path, target: Path) -> None:
    pd.read_csv(source, sep="\t", usecols=HGNC_COLUMNS, nrows=1)
    target.write_bytes(gzip.compress(source.read_bytes(), mtime=0))


def _string(links: Path, info: Path, target: Path) -> None:
    """Each link of at least medium confidence, once, by symbol."""
    with blaming(info):
        proteins = pd.read_csv(info, sep="\t", index_col=0, quoting=csv.QUOTE_NONE)
        symbols = proteins["preferred_name"]
    with pd.read_csv(links, sep=" ", chunksize=1_000_000) as chunks:
        edges = pd.concat(c[c["combined_score"] >= MEDIUM_CONFIDENCE] for c in chunks)
    edges = edges[edges["protein1"] < edges["protein2"]]
    edges = edges.assign(gene1=edges["protein1"].map(symbols), gene2=edges["protein2"].map(symbols))
    edges[["gene1", "gene2", "combined_score"]].dropna().to_csv(target, sep="\t", index=False)


def _hpa(source: Path, target: Path) -> None:
    """The stomach rows of the normal or the cancer table."""
    table = pd.read_csv(source, sep="\t", dtype=str)
    site = "Tissue" if "Tissue" in table else "Cancer"
    table[site] = table.pop("IHC tissue name") if "IHC tissue name" in table else table[site]
    table[site] = table[site].str.lower()
    table[table[site].str.startswith("stomach", na=False)].to_csv(target, sep="\t", index=False)


CONVERTERS: dict[str, Callable[..., object]] = {
    "copy": shutil.copyfile,
    "hgnc": _hgnc,
    "string": _string,
    "hpa": _hpa,
}
