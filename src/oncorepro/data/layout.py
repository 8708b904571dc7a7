"""Which way a matrix lies, and which of its rows or columns are not genes."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from oncorepro.data import matching
from oncorepro.data.matrix import Matrix
from oncorepro.data.tables import key
from oncorepro.errors import InputError, some

# Words that are in no gene's name. EFS, BCR and TTR are genes, so they are not here.
CLINICAL = re.compile(
    r"(?!os_9$)(.*_)?(os|rfs|pfs|dfs|dss|dmfs|pfi|dfi|survival|fu(time|stat)|follow_?up|time|days|weeks"
    r"|months|years|event|status|censor(ed)?|dea(d|th)|died|alive|relapsed?|recurrence|progression"
    r"|outcome|response|responder|recist|pcr|age|gender|race|bmi|smok(er|ing)|stage|grade|subtype"
    r"|histology|group|label|class|cluster|batch|purity|msi|tmb|ecog|treatment|therapy|resistance"
    r"|ic50|risk|score|size|tumou?r|patient|mutation|mutated|metastasis)(_.*)?|sex|.+_mut"
)
SAMPLE = re.compile(r"(?i)TCGA[-._]|GSM\d|GTEX[-.]|[SED]RR\d|(sample|patient|case|pt)[-_. ]?\d")
GENE = re.compile(
    r"(?i)ENS[A-Z]*G\d|ILMN_|\d+_\w*at$|(TP53|MYC|EGFR|KRAS|ACTB|GAPDH|ESR1|ERBB2|MKI67|CDH1|VIM)$"
)


def find_samples(matrix: Matrix, sheet: pd.DataFrame, notes: list[str]) -> tuple[int | None, str]:
    """The matrix's text column that names the samples (None for its header), and the sheet's."""
    sides: dict[int | None, list[str]] = {None: matrix.columns}
    for k in range(min(matrix.labels.shape[1], 30)):
        sides[k] = label_column(matrix, k)
    ids = {name: list(sheet[name].dropna()) for name in matching.id_columns(sheet)}
    fits = {}
    for side, names in sides.items():
        for column in ids:
            fit = float(len(matching.match(names, ids[column])))
            # Row numbers fit any sheet whose samples are numbered, so they are a last resort.
            if _counts_up(names):
                fit *= 1e-9
            fits[side, column] = 10 * fit if column == "sample" else fit
        if side is None and len(names) > 20 and fits.get((None, "sample")) == 10 * len(names):
            break  # Every column is a sample, so the genes need not be tried.
    if not any(fits.values()):
        raise InputError(
            f"No sample is in both files. The matrix has columns {some(matrix.columns, 3)} and "
            f"rows {some(label_column(matrix, 0), 3)}; the sheet begins with "
            f"{some(sheet.iloc[:3, :1].stack(), 3)}."
        )
    side, column = max(fits, key=fits.__getitem__)
    if side is None and matching.match(list(matrix.labels.columns), ids[column]):
        raise InputError("The matrix has no column of gene names. Put one before the samples.")
    if column not in ("sample", "patient"):
        notes.append(f"Column `{column}` names the samples.")
    return side, column


def guess_samples(
    matrix: Matrix, expected: Collection[str], stated: Collection[str], in_rows: bool
) -> int | None:
    """With no sheet to match: the text column that names the samples, or None for the header.

    `stated` names clinical columns, and `in_rows` is the answer where nothing tells.
    """
    wanted = {gene.upper() for gene in expected}
    headers = [key(name) for name in matrix.labels.columns]
    columns = [label_column(matrix, k) for k in range(min(len(headers), 30))]

    def genes(names: list[str]) -> int:
        return sum(name.upper() in wanted or bool(GENE.match(name)) for name in names)

    def samples(names: list[str]) -> int:
        return sum(bool(SAMPLE.match(name)) for name in names)

    across = [key(name) for name in [*matrix.labels.columns, *matrix.columns]]
    plain = [name for name in across if not re.search(r"\d", name)]
    clinical = sum(name in stated or bool(CLINICAL.fullmatch(name)) for name in plain)
    headed = [k for k, name in enumerate(headers) if name.startswith(("sample", "patient"))]
    # Each clue counts for samples in rows if it is positive. The first that speaks decides.
    clues = (
        genes(matrix.columns) - max(map(genes, columns)),
        max(map(samples, columns)) - samples(matrix.columns),
        len(headed) - sum(bool(re.match("gene|symbol|probe|hugo", name)) for name in headers),
        0 < clinical < len(matrix.columns),
        in_rows,
    )
    if next((clue for clue in clues if clue), 0) <= 0:
        return None
    distinct = [k for k, names in enumerate(columns) if len(set(names)) == len(names)]
    worded = [k for k in distinct if not _counts_up(columns[k])]
    return [*(k for k in headed if k in distinct), *worded, 0][0]


def label_column(matrix: Matrix, k: int) -> list[str]:
    """One of the text columns of a matrix."""
    return [cell.strip() for cell in matrix.labels.iloc[:, k]]


def _counts_up(names: list[str]) -> bool:
    return names[:3] in (["0", "1", "2"], ["1", "2", "3"])


def clinical_rows(
    names: list[str], values: np.ndarray, stated: Collection[str], were_columns: bool
) -> np.ndarray:
    """Which rows of a matrix of genes by samples describe the patients instead."""
    given = pd.Series(names, dtype=object)
    keys = given.map(key)
    found = (keys.str.fullmatch(CLINICAL) & (given != "SEX")) | keys.isin(list(stated))
    # Tallies have their own note, and a gene's long description may hold any word.
    found &= ~given.str.startswith(("__", "N_")) & (
        given.str.count(" ").mean() < 0.5 or were_columns
    )
    found &= ~given.str.contains(r"_at$|^AFFX")
    if were_columns and given.str.isupper().mean() > 0.6:
        found |= given.str.fullmatch(r"[a-z]{3,}([_ .]\w+)*|[A-Z][a-z]{2,}([_ .][a-z]+)+")
    if were_columns:
        # Noughts and ones, in a matrix that has no other zeros, are a label.
        top = values[:, :50]
        binary = ((top == 0) | (top == 1) | np.isnan(top)).all(axis=1) & (top == 1).any(axis=1)
        if not binary.all() and not (top[~binary] == 0).any():
            found |= binary & (top == 0).any(axis=1)
    return found.to_numpy()
