"""Folders as the GDC and cBioPortal hand them out."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from oncorepro.data import tables
from oncorepro.data.matrix import Matrix, read_matrix
from oncorepro.data.sheets import Sheet
from oncorepro.errors import InputError, some
from oncorepro.progress import progress

STAR = "*star_gene_counts.tsv*"


def read_folder(
    folder: Path, sheets: Sequence[Sheet], notes: list[str]
) -> tuple[Path | Matrix, list[Sheet]]:
    """The expression of a portal's folder and its sheets, with those given beside it."""
    files = [path for path in [*folder.glob(STAR), *folder.glob(f"*/{STAR}")] if _is_table(path)]
    files = files or [path for path in folder.glob(f"*/*/{STAR}") if _is_table(path)]
    if files:
        return _gdc(folder, files, sheets, notes)
    if clinical := sorted(folder.glob("data_clinical*.txt")):
        own = [path for path in clinical if "supp" not in path.name]
        return _study_matrix(folder, own, notes), _with(own, sheets)
    raise InputError(
        f"{folder} has no expression file. Name the matrix expression.csv or so, or give a "
        "cBioPortal study or a folder of the GDC's STAR counts."
    )


def _is_table(path: Path) -> bool:
    return path.name.endswith((".tsv", ".tsv.gz"))


def _with(own: list[Path], given: Sequence[Sheet]) -> list[Sheet]:
    paths = [Path(sheet).resolve() for sheet in given if not isinstance(sheet, pd.DataFrame)]
    return [*(path for path in own if path.resolve() not in paths), *given]


def _study_matrix(folder: Path, clinical: list[Path], notes: list[str]) -> Path:
    """A study's matrix of mRNA. Z-scores serve only where there is nothing else."""
    named = r"(?i)data_(mrna|expression|rna_seq).*\.txt(\.gz)?"
    found = sorted(path for path in folder.iterdir() if re.fullmatch(named, path.name))
    found = [path for path in found if "normal_samples." not in path.name] or found
    found = [path for path in found if "zscore" not in path.name.lower()] or found
    if not found:
        raise InputError(f"The study {folder} has no matrix of mRNA, such as data_mrna_seq.txt.")
    if len(found) > 1:
        sheets = "".join(f" --samples {path}" for path in clinical)
        raise InputError(
            f"The study {folder} has {some(path.name for path in found)}. Choose one, as in "
            f"--expression {found[0]}{sheets}."
        )
    notes.append(f"The study's matrix is {found[0].name}.")
    return found[0]


def _gdc(
    folder: Path, files: list[Path], given: Sequence[Sheet], notes: list[str]
) -> tuple[Matrix, list[Sheet]]:
    """The unstranded counts of each file, under the name that the sample sheet gives it."""
    own = [*folder.glob("gdc_sample_sheet*.tsv"), *folder.glob("clinical.tsv*")]
    own += folder.glob("clinical*/clinical.tsv*")
    sheets = [
        sheet if isinstance(sheet, pd.DataFrame) else tables.read_sheet(Path(sheet), notes)
        for sheet in _with(sorted(own), given)
    ]
    lists = [sheet for sheet in sheets if {"File Name", "Sample ID"} <= set(sheet.columns)]
    if not lists:
        raise InputError(
            f"The STAR files in {folder} do not name their samples. Download the cart's sample "
            "sheet, and put it in the folder or give it with --samples."
        )
    listed = pd.concat(lists).drop_duplicates("File Name").set_index("File Name")
    listed = listed[listed.index.str.contains("star_gene_counts")]
    # A file of pooled portions lists its case and its type once for each.
    listed = listed.apply(lambda cells: cells.str.partition(", ")[0])
    paths = {path.name.removesuffix(".gz"): path for path in sorted(files)}
    if unlisted := [name for name in paths if name not in listed.index]:
        notes.append(f"{len(unlisted):,} files are not in the sample sheet: {some(unlisted, 2)}.")
    counts: dict[str, np.ndarray] = {}
    labels = None
    for name, sample in progress(list(listed["Sample ID"].items()), "STAR files"):
        if name not in paths:
            continue
        matrix = read_matrix(paths[name], None, [])
        labels = matrix.labels if labels is None else labels
        if not matrix.labels.iloc[:, 0].equals(labels.iloc[:, 0]):
            raise InputError(f"{paths[name]} lists other genes than the rest. Download it again.")
        values = matrix.values[:, 0]
        if sample in counts:
            notes.append(f"{sample} has several files; the one with the most reads was kept.")
            values = max(values, counts[sample], key=lambda reads: reads[4:].sum())
        counts[sample] = values
    if labels is None:
        raise InputError(f"The sample sheet lists none of the STAR files in {folder}.")
    notes.append(f"The unstranded counts of {len(counts):,} STAR files were read.")
    table = listed.drop(columns="File ID", errors="ignore").drop_duplicates("Sample ID")
    others = [sheet for sheet in sheets if not any(sheet is each for each in lists)]
    matrix = Matrix(np.column_stack(list(counts.values())), labels, list(counts))
    return matrix, [table.reset_index(drop=True), *others]
