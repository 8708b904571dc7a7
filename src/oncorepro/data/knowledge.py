"""A folder of knowledge bases, each read when it is first asked for."""

import csv
import hashlib
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from oncorepro.data.symbols import current_symbols
from oncorepro.errors import InputError

PATTERNS = {
    "hallmark": "h.all.*symbols.gmt",
    "kegg": "c2.cp.kegg_legacy.*symbols.gmt",
    "reactome": "c2.cp.reactome.*symbols.gmt",
    "go_bp": "c5*.bp.*symbols.gmt",
    "go_cc": "c5*.cc.*symbols.gmt",
    "go_mf": "c5*.mf.*symbols.gmt",
    "mirdb": "c3.mir.mirdb.*symbols.gmt",
    "gtrd": "c3.tft.gtrd.*symbols.gmt",
    "motif": "c3.tft.tft_legacy.*symbols.gmt",
    "trrust": "trrust_rawdata.human*.tsv",
    "mircancer": "miRCancer*.txt",
    "string": "string_edges*.tsv*",
    "hpa_normal": "hpa_normal*.tsv*",
    "hpa_cancer": "hpa_*cancer*.tsv*",
    "platinum": "platinum_resistance_genes*.tsv",
    "stable_genes": "stable_genes*.tsv",
}


class Knowledge:
    """Gene sets and tables from one folder, under the same gene symbols as the cohorts.

    Any file may be absent, and so may the folder: ask `has` first, and report `why_not`.
    Of several releases of one file, the one with the highest version number is read.

    Parameters
    ----------
    folder
        Where the files are, or None.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = None if folder is None else Path(folder)
        if self.folder and not self.folder.is_dir():
            raise InputError(f"The knowledge folder {folder} does not exist. Check its path.")
        self._sets: dict[str, dict[str, list[str]]] = {}

    def has(self, *kinds: str) -> bool:
        """Whether the folder holds each of these kinds, which are the keys of `PATTERNS`."""
        return not self.why_not(*kinds)

    def why_not(self, *kinds: str) -> str:
        """The reason to skip a step that needs these kinds, or nothing if all are there."""
        absent = [f"`{PATTERNS[kind]}`" for kind in kinds if not self._files(kind)]
        if absent and self.folder is None:
            return "No knowledge folder was given."
        return f"The knowledge folder has no {' and no '.join(absent)}." if absent else ""

    def digest(self) -> str:
        """A hash of the names and sizes of the files, to tell one folder of them from another."""
        files = [(p.name, p.stat().st_size) for kind in PATTERNS for p in self._files(kind)]
        return hashlib.sha256(repr(sorted(files)).encode()).hexdigest()[:16]

    def path(self, kind: str) -> Path:
        """The file that is read for this kind."""
        if reason := self.why_not(kind):
            raise InputError(f"{reason} `oncorepro data` downloads the knowledge bases.")
        return max(self._files(kind), key=lambda p: [*map(int, re.findall(r"\d+", p.name))])

    def gene_sets(self, name: str) -> dict[str, list[str]]:
        """The sorted genes of each set in one MSigDB collection, such as `kegg` or `go_bp`."""
        if name not in self._sets:
            lines = self.path(name).read_text(encoding="utf-8-sig").splitlines()
            rows = [line.split("\t") for line in lines if line.strip()]
            new = self._renamed({gene for row in rows for gene in row[2:] if gene})
            self._sets[name] = {row[0]: sorted({new[g] for g in row[2:] if g}) for row in rows}
        return self._sets[name]

    @cached_property
    def trrust(self) -> pd.DataFrame:
        """`factor`, `target` and `mode` (Activation, Repression or Unknown), from TRRUST."""
        columns = {0: "factor", 1: "target", 2: "mode"}
        return self._table("trrust", columns, ["factor", "target"], header=None)

    @cached_property
    def mircancer(self) -> pd.DataFrame:
        """`mirna`, `cancer` and `direction` (up or down), without the rows that give none."""
        columns = {"mirId": "mirna", "Cancer": "cancer", "Profile": "direction"}
        table = self._table("mircancer", columns, [], encoding="latin-1", quoting=csv.QUOTE_NONE)
        direction = table["direction"].str.extract("^(up|down)", expand=False)
        return table.assign(direction=direction).dropna().drop_duplicates(ignore_index=True)

    @cached_property
    def string(self) -> pd.DataFrame:
        """`gene1`, `gene2` and `combined_score` (0 to 1000), from STRING."""
        columns = {name: name for name in ("gene1", "gene2", "combined_score")}
        return self._table("string", columns, ["gene1", "gene2"])

    @cached_property
    def hpa_normal(self) -> pd.DataFrame:
        """`gene`, `tissue`, `cell_type`, `level` and `reliability` of staining in normal tissue."""
        return self._staining("hpa_normal", "Tissue", "Cell type", "Level", "Reliability")

    @cached_property
    def hpa_cancer(self) -> pd.DataFrame:
        """`gene`, `cancer`, and the tumours stained `high`, `medium`, `low` or `not_detected`."""
        return self._staining("hpa_cancer", "Cancer", "High", "Medium", "Low", "Not detected")

    @cached_property
    def platinum(self) -> pd.DataFrame:
        """`gene`, `in_resistant_cells` and `pmid` of the curated platinum-resistance genes."""
        columns = {name: name for name in ("gene", "in_resistant_cells", "pmid")}
        return self._table("platinum", columns, ["gene"], dtype=str)

    @cached_property
    def stable_genes(self) -> list[str]:
        """Genes whose expression is stable across single cells."""
        return self._table("stable_genes", {"gene": "gene"}, ["gene"])["gene"].tolist()

    def _files(self, kind: str) -> list[Path]:
        pattern = PATTERNS[kind]
        return sorted(self.folder.glob(pattern)) if self.folder else []

    def _renamed(self, genes: set[str]) -> dict[str, str]:
        old = sorted(genes)
        return dict(zip(old, current_symbols(old, self.folder), strict=True))

    def _staining(self, kind: str, *names: str) -> pd.DataFrame:
        columns = {name: name.lower().replace(" ", "_") for name in names}
        return self._table(kind, {"Gene name": "gene", **columns}, ["gene"])

    def _table(self, kind: str, columns: dict, genes: list[str], **options: Any) -> pd.DataFrame:
        path = self.path(kind)
        try:
            table = pd.read_csv(path, sep="\t", usecols=list(columns), **options)
        except (ValueError, OSError, EOFError) as error:
            raise InputError(f"{path.name} cannot be read ({error}). Get it again.") from error
        table = table.rename(columns=columns).dropna(subset=genes)
        new = self._renamed({gene for column in genes for gene in table[column]})
        table = table.assign(**{column: table[column].map(new) for column in genes})
        return table.drop_duplicates(ignore_index=True)
