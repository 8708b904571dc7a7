"""Read a cohort from a folder, from files or from tables in memory, and write one."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data import folders, genes, matching, portals, sheets
from oncorepro.data.depth import settle_depth
from oncorepro.data.layout import arrange
from oncorepro.data.matrix import Matrix, read_matrix
from oncorepro.data.samples import interpret
from oncorepro.data.scales import settle_scale, without_codes
from oncorepro.data.sheets import Sheet
from oncorepro.data.symbols import Folder
from oncorepro.data.tables import key
from oncorepro.data.trimming import filled_part, remarks_on
from oncorepro.errors import InputError

if TYPE_CHECKING:
    from anndata import AnnData


def parts(entry: str | Path) -> list[Path]:
    """The paths in `FOLDER`, `TABLE` or `MATRIX,SHEET`. A path that exists may hold commas."""
    if os.path.exists(entry):
        return [Path(entry)]
    return [Path(part.strip()).expanduser() for part in str(entry).split(",") if part.strip()]


def read_any(entry: str | Path, knowledge: Folder = None, **how: Any) -> Cohort:
    """Read a cohort as the command line names it.

    Parameters
    ----------
    entry
        A folder, a lone table or h5ad file, or a matrix and its sheets joined by commas.
    knowledge, **how
        As for `read_files`.

    Returns
    -------
    Cohort
    """
    first, *beside = parts(entry) or [Path(entry)]
    beside += how.pop("samples", None) or []
    if first.is_dir():
        return read_cohort(first, knowledge, samples=beside, **how)
    return read_files(first, beside, knowledge, **how)


def read_cohort(path: str | Path, knowledge: Folder = None, **how: Any) -> Cohort:
    """Read a cohort's folder.

    Parameters
    ----------
    path
        A folder with `expression.*`, `samples.*` and, optionally, `cohort.yml`. A cBioPortal
        study, or the GDC's STAR files with their sample sheet, serves too.
    knowledge
        A folder with HGNC's table, by which genes get their current symbols.
    **how
        Options of `read_files`, which override those in `cohort.yml`. Any `samples` are read
        beside the folder's own sheet.

    Returns
    -------
    Cohort
        Named after the folder.

    Examples
    --------
    >>> cohort = read_cohort("sim/cohorts/sim-lung")
    >>> cohort.notes
    """
    folder = Path(path)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. A cohort holds expression.* and samples.*.")
    about = folders.read_about(folder / "cohort.yml")
    given = _listed(how.pop("samples", None))
    options = {name: about.pop(name) for name in folders.HOW if name in about}
    options["name"] = folder.resolve().name
    for name, value in how.items():
        if isinstance(value, dict):
            options[name] = options.get(name, {}) | value
        elif value:
            options[name] = value
    expression = folders.only(folder, "expression")
    if expression and (sheet := folders.only(folder, "samples")):
        given.insert(0, sheet)
    # `write_cohort` always gives these keys. What it stored as a gene is one, whatever its name.
    stored = {"simulated", "truth", "notes"} <= set(about) and str(expression).endswith("parquet")
    cohort = _read(expression or folder, given, knowledge, stored=stored, **options)
    if not given and cohort.samples.columns.empty and not how.get("expected_genes"):
        raise InputError(f"{folder} has no sample sheet. Name it samples.csv or samples.xlsx.")
    about["notes"] = tuple(dict.fromkeys([*map(str, about.get("notes", [])), *cohort.notes]))
    about["unmatched"] = about.get("unmatched", 0) + cohort.unmatched
    return settle_depth(replace(cohort, **about), said_whole=about.get("genes") == "all")


def read_files(
    expression: "str | Path | pd.DataFrame | AnnData",
    samples: Sheet | Sequence[Sheet] | None = None,
    knowledge: Folder = None,
    scale: str | None = None,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Mapping[Any, Any]] | None = None,
    expected_genes: Collection[str] = (),
    expected_scale: str | None = None,
    name: str | None = None,
) -> Cohort:
    """Read a matrix and its sample sheets, from files or from memory.

    Parameters
    ----------
    expression
        A file, a DataFrame with the samples in rows or in columns, an AnnData, or a portal's
        folder. It may hold the outcome beside the genes.
    samples
        A file or a DataFrame, or several, which are joined by sample or by patient.
    knowledge
        A folder with HGNC's table, by which genes get their current symbols.
    scale
        `counts`, `linear`, `log2`, `log10`, `z` or `ct`. By default the values tell.
    columns
        From our column names to the sheet's, as in `{"rfs_days": "time"}`.
    values
        What the sheet's codes mean, as in `{"os_event": {1: "alive", 2: "dead"}}`.
    expected_genes, expected_scale
        What a model expects. They serve only to settle doubts.
    name
        What reports call the cohort. By default, its file or folder does.

    Returns
    -------
    Cohort
        Its `notes` tell what was renamed, guessed or left out.

    Examples
    --------
    >>> cohort = read_files("counts.tsv", "clinical.xlsx", columns={"os_days": "time"})
    >>> cohort = read_files(adata, name="trial")
    """
    how = (scale, columns, values, expected_genes, expected_scale, name)
    return settle_depth(_read(expression, _listed(samples), knowledge, *how))


def _listed(samples: Any) -> list[Sheet]:
    if isinstance(samples, pd.Series):
        return [samples.to_frame("group" if samples.name is None else samples.name)]
    if isinstance(samples, pd.DataFrame):
        return [samples]
    if not samples:
        return []
    return [samples] if isinstance(samples, str | os.PathLike) else list(samples)


def _read(
    source: Any,
    given: list[Sheet],
    knowledge: Folder,
    scale: str | None = None,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Mapping[Any, Any]] | None = None,
    expected_genes: Collection[str] = (),
    expected_scale: str | None = None,
    name: str | None = None,
    stored: bool = False,
) -> Cohort:
    if knowledge and not Path(knowledge).is_dir():
        raise InputError(f"The knowledge folder {knowledge} does not exist.")
    notes: list[str] = []
    codes = dict(values or {})
    if isinstance(source, str | os.PathLike):
        source = Path(source)
        name = name or _name(source)
        # One table may be given as both the matrix and the sheet.
        given = [s for s in given if isinstance(s, pd.DataFrame) or Path(s) != source]
        if source.is_dir():
            source, given = portals.read_folder(source, given, notes)
    matrix = source if isinstance(source, Matrix) else read_matrix(source, knowledge, notes, scale)
    in_rows = isinstance(source, pd.DataFrame)
    if in_rows and matrix.labels.shape[1] == 1:
        given = [_by_row_number(sheet, source) for sheet in given]
    scale = matrix.scale or scale
    del source
    if not given and matrix.sheet is not None:
        given = [matrix.sheet]
    matrix = replace(matrix, scale=scale)
    matrix, sheet, column = arrange(
        matrix, given, columns or {}, expected_genes, in_rows, notes, stored
    )
    separator = sheet.attrs["separator"]
    sheet = sheets.for_samples(sheet, column, matrix.columns, notes)
    kept, table, unmatched = matching.join(matrix.columns, sheet, column, notes)
    by_patient = bool(sheet[column].str.fullmatch("(?i)TCGA.{8}").any())
    missing = codes.pop("expression", {})
    table = interpret(table, codes, separator, notes, stored)
    table = matching.add_barcode_facts(table, by_patient, notes)
    symbols = genes.name_genes(matrix.labels, knowledge, notes)
    numbers = without_codes(matrix.values, missing, notes)
    del matrix
    numbers, symbols, table = filled_part(numbers, symbols, kept, table, notes)
    numbers, settled = settle_scale(numbers, scale, expected_scale, notes, symbols, table.index)
    frame = genes.merge_rows(numbers, symbols, settled, notes)
    frame.index = table.index
    notes += remarks_on(frame)
    said = tuple(dict.fromkeys(notes))
    return Cohort(name or "cohort", frame, table, settled, notes=said, unmatched=unmatched)


def _by_row_number(sheet: Sheet, matrix: pd.DataFrame) -> Sheet:
    """Two DataFrames with one index of numbers, and no other names, are paired by that index."""
    if not isinstance(sheet, pd.DataFrame) or not sheet.index.equals(matrix.index):
        return sheet
    bare = matrix.select_dtypes("number").shape == matrix.shape and "sample" not in sheet
    return sheet.rename_axis("sample") if bare and sheet.index.dtype.kind == "i" else sheet


def _name(path: Path) -> str:
    """A file's name, or its folder's where the file is called only `expression` or the like."""
    path = path.resolve()
    stem = path.name if path.is_dir() else path.name.lstrip(".").split(".")[0]
    folder = "" if path.parent == Path.home() else path.parent.name
    for name in (stem, folder):
        if key(name) not in ("", "expression", "expr", "matrix", "counts", "data"):
            return name
    return "cohort"


def write_cohort(cohort: Cohort, folder: str | Path) -> Path:
    """Write a folder that `read_cohort` reads back as the same cohort.

    Parameters
    ----------
    cohort
        What to store.
    folder
        Where. Its files are replaced only once all the new ones are written.

    Returns
    -------
    pathlib.Path
        The folder.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        folders.write_files(cohort, Path(scratch))
        for path in sorted(Path(scratch).iterdir()):
            path.replace(folder / path.name)
    return folder
