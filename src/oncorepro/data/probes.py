"""From an array's deposited values to log2 expression by gene."""

import csv
import re
from pathlib import Path

import pandas as pd

from oncorepro.cohort import log2
from oncorepro.data.scales import possible_scales, settle_scale
from oncorepro.data.tables import open_text
from oncorepro.errors import InputError

SYMBOL_COLUMNS = ("gene symbol", "gene_symbol", "genesymbol", "symbol", "gene_assignment")
SCALES = ("linear", "log2", "log10")
# Loci that annotations list beside the gene in which they lie, or of which they are a prediction.
MINOR = re.compile(r"LOC\d+|MIR\d+[A-Z]?\d?(-\d+)?|MIRLET7\w+|(SNOR[AD]|SCARNA)\d[\w-]*|OTTHUMG\d+")


def read_platform(path: Path) -> pd.Series:
    """The symbols of each probe, joined by `///`, from a GPL table or a `.annot` file.

    Of the transcripts in `gene_assignment`, the first gives the symbol.
    """
    with open_text(path) as file:
        header = next((line for line in file if line.startswith("ID\t")), "")
        names = header.rstrip("\n").lower().split("\t")
        column = next((name for name in SYMBOL_COLUMNS if name in names), None)
        if column is None:
            raise InputError(
                f"{path} has no table with `ID` and one of {', '.join(SYMBOL_COLUMNS)}. "
                "Replace it with a tab-separated table of `ID` and `Gene Symbol`."
            )
        at = names.index(column)
        rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        symbols = pd.Series({row[0]: row[at] for row in rows if len(row) > at}, dtype=str)
    if column == "gene_assignment":
        symbols = symbols.str.extract(r"^[^/]* // ([^/]*)", expand=False).fillna("")
    return symbols


def genes_of(named: str) -> set[str]:
    """The genes of `A /// B`. Beside a real gene, a `LOC`, `MIR` or `SNOR` locus is not counted."""
    names = {name.strip() for name in named.split("///")} - {"", "---"}
    return {name for name in names if not MINOR.fullmatch(name)} or names


def to_genes(values: pd.DataFrame, symbols: pd.Series) -> tuple[pd.DataFrame, str]:
    """Average the probes (rows, on a log scale) of each gene, and say what was dropped.

    A probe with no gene is dropped. So is one that names several, as `A /// B` does: its signal
    cannot be given to either.
    """
    genes = symbols.reindex(values.index).fillna("").map(genes_of)
    count = genes.map(len)
    if not (count == 1).any():
        raise InputError("No probe has a gene in the platform table. Is it the right platform?")
    table = values[count == 1].groupby(genes[count == 1].map(min).to_numpy()).mean()
    return table, (
        f"Of {len(values):,} probes, {(count == 0).sum():,} name no gene and "
        f"{(count > 1).sum():,} name several; the rest were averaged into {len(table):,} genes."
    )


def to_log2(values: pd.DataFrame, scale: str | None = None) -> tuple[pd.DataFrame, str]:
    """Bring linear, log2 or log10 intensities to log2, and say what was done.

    The scale is told as for any matrix, but a `scale` that the values contradict is refused.
    """
    numbers = values.to_numpy()
    possible = possible_scales(numbers)
    if scale == "linear" and possible == ["log2"]:
        found = f"{values.min(axis=None):.4g} to {values.max(axis=None):.4g}"
        raise InputError(f"The values run from {found}, so they are not linear.")
    # Intensities are not counts even when they are whole, and may lie below their background.
    if scale is None and (possible == ["counts"] or values.quantile(0.9).median() > 100):
        scale = "linear"
    notes: list[str] = []
    numbers, settled = settle_scale(numbers, scale, None, notes, values.index, values.columns)
    if settled != "log2":
        notes.append("Linear values were taken to log2(x + 1).")
    logs = log2(pd.DataFrame(numbers, values.index, values.columns), settled)
    return logs, " ".join(notes) or "The values were already log2."
