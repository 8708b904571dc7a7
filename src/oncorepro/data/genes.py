"""The gene side of a matrix, and lists of genes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from oncorepro.cohort import Scale
from oncorepro.data import gene_lists, symbols, tables
from oncorepro.data.probes import genes_of
from oncorepro.data.symbols import Folder
from oncorepro.data.trimming import keep
from oncorepro.errors import InputError, some

ENTREZ = r"(entrez|ncbi)(_?gene)?(_?ids?)?|gene_?ids?"
HEADERS = (
    r"(gene|hgnc|hugo|approved|official(_gene)?)?_?symbols?|(external_)?gene_?names?|feature_name",
    rf"genes?|ensembl(_gene)?(_ids?)?|{ENTREZ}",
)
# Text beside a gene that does not name it.
ABOUT = r"chr|chrom\w*|strand|start|end|(gene_)?(bio)?type"
TALLIES = (
    r"(?i)__.*|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual"
    r"|not_aligned|alignment_not_unique|totals?|sum|mean|average|median|sd|std|stdev"
)


def _name_column(labels: pd.DataFrame) -> pd.Series:
    """The column of symbols, or else of ids. A row with no symbol keeps its id."""
    columns = [labels.iloc[:, k].str.strip() for k in range(labels.shape[1])]
    columns = [cells.mask(cells.str.lower().isin([*tables.MISSING, "---"])) for cells in columns]
    filled = [c for c in columns if c.notna().any() and not re.fullmatch(ABOUT, tables.key(c.name))]
    worded = [cells for cells in filled if cells.fillna("").str.contains("[A-Za-z]").any()]
    named = [c for form in HEADERS for c in worded if re.fullmatch(form, tables.key(c.name))]
    terse = [cells for cells in worded if cells.fillna("").str.contains(" ").mean() < 0.5]
    numbered = [cells for cells in filled if re.fullmatch(HEADERS[1], tables.key(cells.name))]
    ids = [*terse, *numbered, *worded, *columns][0]
    best = [*named, ids][0]
    if best.fillna("").str.match(r"ENSG|\d+_\w*at$|ILMN_").mean() > 0.5:
        described = [c for c in worded if tables.key(c.name) in ("description", "name")]
        best = next((c for c in described if c.str.fullmatch(r"(?!ENSG)\S+").mean() > 0.5), best)
    return best.where(best.notna(), ids).fillna("")


def gene_names(labels: pd.DataFrame) -> list[str]:
    """The name of each row, from the column of symbols or else of ids."""
    return list(_name_column(labels))


def _are_entrez(ids: pd.Series, header: str, knowledge: Folder) -> bool:
    """Whether numbers are Entrez ids, and not those of rows or probes."""
    if len(ids) > 3 and (ids.astype(float).diff() == 1).mean() > 0.7 and ids.iloc[0] in "01":
        return False
    known = ids != symbols.current_symbols(ids, knowledge)
    said = re.fullmatch(ENTREZ, header)
    return bool(said or (known.mean() > 0.8 and not re.search("probe|id_ref", header)))


def name_genes(labels: pd.DataFrame, knowledge: Folder, notes: list[str]) -> pd.Index:
    """Current symbols for the rows of a matrix. A row that is no gene gets an empty name."""
    column = _name_column(labels)
    names = list(column)
    genes = pd.Series([symbols.plain_name(name) for name in names], dtype=object)
    if (tally := genes.str.fullmatch(TALLIES)).any():
        notes.append(f"Left out, as they are tallies and not genes: {some(genes[tally])}.")
    if (dated := genes.map(symbols.is_date)).any():
        notes.append(f"Excel made dates of {some(genes[dated])}; each may be one of two genes.")
        genes[dated] += [f" (row {k + 1})" for k in genes.index[dated]]
    if genes.str.contains("[a-z]").mean() > 0.5:
        genes = genes.map(symbols.usual_case)
    for k in genes.index[genes.str.contains("///")]:
        if len(real := genes_of(genes[k])) == 1:
            genes[k] = real.pop()
    genes = genes.mask(tally, "")
    numbered = genes.str.fullmatch("[0-9]+")
    current = pd.Series(symbols.current_symbols(genes, knowledge), dtype=object)
    if numbered.any() and not _are_entrez(genes[numbered], tables.key(column.name), knowledge):
        current = current.mask(numbered, genes)
    genes = pd.Index(current, dtype=object)
    if renamed := [f"{a} to {b}" for a, b in zip(names, genes, strict=True) if b and a != b]:
        notes.append(f"{len(renamed):,} genes were renamed: {some(renamed, 3)}.")
    if not knowledge and genes.str.match(r"ENSG|\d+$").mean() > 0.5:
        notes.append("Genes keep their ids. For symbols, give HGNC's table by --knowledge.")
    return genes


def merge_rows(values: np.ndarray, genes: pd.Index, scale: Scale, notes: list[str]) -> pd.DataFrame:
    """Samples by genes, with the rows of one gene summed if they are counts, or else averaged."""
    if genes.has_duplicates:
        repeated = genes.duplicated(keep=False)
        first = ~genes.duplicated()
        rows = pd.DataFrame(values[repeated], genes[repeated]).groupby(level=0, sort=False)
        merged = rows.sum(min_count=1) if scale == "counts" else rows.mean()
        values = keep(values, first)
        genes = genes[first]
        values[genes.get_indexer(merged.index)] = merged.to_numpy()
        verb = "summed" if scale == "counts" else "averaged"
        notes.append(f"The rows of duplicated genes were {verb}: {some(merged.index)}.")
    return pd.DataFrame(np.require(values, requirements=["C", "W"]).T, columns=genes, copy=False)


def read_gene_list(genes: str | Path | Iterable[str]) -> list[str]:
    """Read a plain list of genes. A file with coefficients or with several sets is refused.

    Parameters
    ----------
    genes
        Names, text such as `A, B, C`, or a file: plain, or a table with a column of genes.

    Returns
    -------
    list of str
        The distinct names, in their order.
    """
    suffixes = (".txt", ".csv", ".tsv", ".gz", ".grp", ".gmt", *tables.EXCEL)
    names: list[str] = []
    for item in map(str, [genes] if isinstance(genes, str | Path) else genes):
        # A gene is never taken for a file that happens to have its name.
        is_file = item.lower().endswith(suffixes) or (os.sep in item and os.path.isfile(item))
        listed = _listed(Path(item)) if is_file else re.split(r"[,;\s]+", item)
        if not listed:
            raise InputError(f"{item} lists no genes.")
        names += listed
    plain = (symbols.plain_name(name.strip("[]'‘’“”`\u200b\0")) for name in names)
    return list(dict.fromkeys(name for name in plain if name.lower() not in tables.MISSING))


def _listed(path: Path) -> list[str]:
    lines = [line for line in tables.read_lines(path) if not re.match(r"\s*[#>]|sep=.$", line)]
    for k, line in enumerate(lines[:5]):
        cells = [cell for cell in map(tables.key, re.split("[,;\t|]", line)) if cell]
        if len(cells) == 1 and line.count(" ") and re.search(gene_lists.WEIGHTS + "$", cells[0]):
            cells = [tables.key(cell) for cell in line.split()]
        if not any(re.fullmatch(form, cell) for form in HEADERS for cell in cells):
            continue
        if len(cells) == 1:
            lines = lines[k + 1 :]
            break
        if k + 1 < len(lines):
            table = tables.read_sheet(path, [])
            gene_lists.check_table(path, table)
            names = [name for cell in gene_names(table) for name in re.split(r"[,;]\s*", cell)]
            return [n for n in names if not re.fullmatch(rf"{TALLIES}|genes?|-?\d*\.\d+", n)]
        if not re.search(r"[,;\t]\s*[A-Z\d-]+$", line):  # Or else the genes follow on its line.
            return []
    return gene_lists.loose_names(path, lines)


def spellings(wanted: Iterable[str], measured: pd.Index, knowledge: Folder) -> dict[str, str]:
    """The matrix's name for each wanted gene that it has: as given, by HGNC, or in another case."""
    upper = measured.str.upper()
    single = ~upper.duplicated(keep=False)
    spelled, found = dict(zip(upper[single], measured[single], strict=True)), {}
    for name in wanted:
        current = name if name in measured else symbols.current_symbols([name], knowledge)[0]
        if match := current if current in measured else spelled.get(current.upper()):
            found[name] = match
    return found


def locate_genes(
    wanted: list[str], measured: pd.Index, knowledge: Folder = None
) -> tuple[list[str], list[str]]:
    """The wanted genes as a matrix spells them, and those that it lacks."""
    found = spellings(wanted, measured, knowledge)
    return list(dict.fromkeys(found.values())), [name for name in wanted if name not in found]
