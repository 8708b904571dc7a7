"""Which way a matrix lies, and which of its rows or columns are not genes."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from oncorepro.data import genes, matching, sheets
from oncorepro.data.endpoint_names import is_outcome
from oncorepro.data.matrix import Matrix
from oncorepro.data.scales import HIGHEST_LOG
from oncorepro.data.sheets import Sheet
from oncorepro.data.tables import key
from oncorepro.data.trimming import keep
from oncorepro.errors import InputError, some

# Words that are in no gene's name. EFS, BCR and TTR are genes, so they are not here.
CLINICAL = re.compile(
    r"(?!os_9$)(.*_)?(os|rfs|pfs|dfs|dss|dmfs|pfi|dfi|survival|fu(time|stat)|follow_?up"
    r"|time|days|weeks|weight|height|kps"
    r"|months|years|event|status|censor(ed)?|dea(d|th)|died|alive|relapsed?|recurrence|progression"
    r"|outcome|response|responder|recist|pcr|age|gender|race|bmi|smok(er|ing)|stage|grade|subtype"
    r"|histology|group|label|class|cluster|batch|purity|msi|tmb|ecog|treatment|therapy|resistance"
    r"|ic50|risk|score|size|tumou?r|patient|mutation|mutated|metastasis)(_.*)?|sex|.+_mut"
)
PATIENTS = ("group", "class", "label", "response", "subtype", "stage", "grade", "age", "sex")
SAMPLE = re.compile(
    r"(?i)TCGA[-._]|GSM\d|GTEX[-.]|[SED]RR\d|(sample|patient|case|pt)[-_. ]?\d|[SP]\d+$"
)
GENE = re.compile(
    r"(?i)ENS[A-Z]*G\d|ILMN_|\d+_\w*at$|(TP53|MYC|EGFR|KRAS|ACTB|GAPDH|ESR1|ERBB2|MKI67|CDH1|VIM)$"
)


def arrange(
    matrix: Matrix,
    given: list[Sheet],
    columns: Mapping[str, str],
    expected: Collection[str],
    in_rows: bool,
    notes: list[str],
    only_genes: bool = False,
) -> tuple[Matrix, pd.DataFrame, str]:
    """The matrix as genes by samples, the sheet as text, and its column of sample names."""
    stated = [key(name) for name in columns.values()]
    column = "sample"
    scale = matrix.scale
    _check_wide(matrix)
    if given:
        sheet = sheets.load(given, columns, notes)
        side, column = _find_samples(matrix, sheet, notes)
    else:
        side = _guess_samples(matrix, expected, stated, in_rows)
    inside = pd.DataFrame()
    if side is not None:
        notes.append("The matrix has a row for each sample.")
        inside = matrix.labels.iloc[:, np.arange(matrix.labels.shape[1]) != side]
        labels = pd.DataFrame({"": matrix.columns}, dtype=object)
        matrix = Matrix(matrix.values.T, labels, _label_column(matrix, side))
    names = genes.gene_names(matrix.labels)
    clinical = _clinical_rows(
        names, matrix.values, [] if given else stated, side is not None, scale
    )
    if clinical.any() and not only_genes:
        found = pd.DataFrame(matrix.values[clinical].T, columns=np.array(names)[clinical])
        inside = pd.concat([inside, found.map(lambda value: f"{value:.15g}")], axis=1)
        matrix = Matrix(keep(matrix.values, ~clinical), matrix.labels[~clinical], matrix.columns)
    if named := [name for name in inside.columns if name]:
        fate = "Left out of the matrix" if given else "Read as the sample sheet"
        notes.append(f"{fate}, as they are not genes: {some(named, 12)}.")
    if not given:
        inside = inside.rename(columns=lambda name: "sample_2" if key(name) == "sample" else name)
        inside = pd.concat([pd.DataFrame({"sample": matrix.columns}), inside], axis=1)
        sheet = sheets.load([inside], columns, notes)
    return matrix, sheet, column


def _find_samples(matrix: Matrix, sheet: pd.DataFrame, notes: list[str]) -> tuple[int | None, str]:
    """The matrix's text column that names the samples (None for its header), and the sheet's."""
    sides: dict[int | None, list[str]] = {None: matrix.columns}
    for k in range(min(matrix.labels.shape[1], 30)):
        sides[k] = _label_column(matrix, k)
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
            f"rows {some(_label_column(matrix, 0), 3)}; the sheet begins with "
            f"{some(sheet.iloc[:3, :1].stack(), 3)}."
        )
    side, column = max(fits, key=fits.__getitem__)
    if side is None and matching.match(list(matrix.labels.columns), ids[column]):
        raise InputError("The matrix has no column of gene names. Put one before the samples.")
    if column not in ("sample", "patient"):
        notes.append(f"Column `{column}` names the samples.")
    return side, column


def _guess_samples(
    matrix: Matrix, expected: Collection[str], stated: Collection[str], in_rows: bool
) -> int | None:
    """With no sheet to match: the text column that names the samples, or None for the header.

    `stated` names clinical columns, and `in_rows` is the answer where nothing tells.
    """
    _check_header(matrix)
    wanted = {gene.upper() for gene in expected}
    headers = [key(name) for name in matrix.labels.columns]
    columns = [_label_column(matrix, k) for k in range(min(len(headers), 30))]

    def genes_in(names: list[str]) -> int:
        return sum(name.upper() in wanted or bool(GENE.match(name)) for name in names)

    def samples(names: list[str]) -> int:
        return sum(bool(SAMPLE.match(name)) for name in names)

    across = [*headers, *map(key, matrix.columns[:100] + matrix.columns[-100:])]
    plain = [name for name in across if not re.search(r"\d|_.$", name)]
    clinical = any(name in stated or is_outcome(name) or name in PATIENTS for name in plain)
    headed = [k for k, name in enumerate(headers) if name.startswith(("sample", "patient"))]
    # Each clue counts for samples in rows if it is positive. The first that speaks decides.
    clues = (
        genes_in(matrix.columns) - max(map(genes_in, columns)),
        max(map(samples, columns)) - samples(matrix.columns),
        len(headed) - sum(bool(re.match("gene|symbol|probe|hugo", name)) for name in headers),
        clinical,
        in_rows,
    )
    if next((clue for clue in clues if clue), 0) <= 0:
        return None
    distinct = [k for k, names in enumerate(columns) if len(set(names)) == len(names)]
    worded = [k for k in distinct if not _counts_up(columns[k])]
    return [*(k for k in headed if k in distinct), *worded, 0][0]


def _check_header(matrix: Matrix) -> None:
    first = str(matrix.labels.columns[0])
    numbers = all(re.fullmatch(r"-?[\d.]+", name) for name in matrix.columns)
    if numbers and (GENE.match(first) or re.fullmatch(r"N_unmapped|[A-Z]+\d\w*", first)):
        raise InputError(f"The matrix begins with {first}. It needs a header of sample names.")


def _check_wide(matrix: Matrix) -> None:
    """Refuse a table with a row for each pair of a gene and a sample."""
    repeats = [cells for _, cells in matrix.labels.items() if 1 < cells.nunique() <= len(cells) / 2]
    named = any(key(cells.name).startswith(("sample", "patient")) for cells in repeats)
    if len(matrix.columns) <= 2 and len(repeats) > 1 and named:
        raise InputError(
            "The table has a row for each gene in each sample. Pivot it, so that each sample has "
            "a column."
        )


def _label_column(matrix: Matrix, k: int) -> list[str]:
    """One of the text columns of a matrix."""
    return [cell.strip() for cell in matrix.labels.iloc[:, k]]


def _counts_up(names: list[str]) -> bool:
    return names[:3] in (["0", "1", "2"], ["1", "2", "3"])


def _clinical_rows(
    names: list[str],
    values: np.ndarray,
    stated: Collection[str],
    were_columns: bool,
    scale: str | None,
) -> np.ndarray:
    """Which rows of a matrix of genes by samples describe the patients instead."""
    given = pd.Series(names, dtype=object)
    keys = given.str.replace(r"(?<=[a-z]{2})(?=[A-Z])", "_", regex=True).map(key)
    found = keys.str.fullmatch(CLINICAL) & (given != "SEX")
    # Tallies have their own note, and a probe's name or a gene's description may hold any word.
    found &= ~given.str.contains(r"^(?:__|N_|AFFX)|_at$")
    if not were_columns and given.str.contains(" ").mean() > 0.5:
        found[:] = False
    if were_columns and given.str.isupper().mean() > 0.6:
        found |= given.str.fullmatch(r"[a-z]{3,}([_ .]\w+)*|[A-Z][a-z]{3,}([_ .][a-z]+)*")
    found |= given.map(key).isin(list(stated))
    return found.to_numpy() if scale in ("counts", "linear") else found.to_numpy() | _coded(values)


def _coded(values: np.ndarray) -> np.ndarray:
    """Rows of whole numbers that cannot be logarithms as the rest are: labels, ages and the like.

    A weakly expressed gene can have only 0 and 1 too, but then other genes have zeros.
    """
    top = np.nan_to_num(values[:, :200])
    whole = (top == np.floor(top)).all(axis=1)
    rest = top[~whole]
    if top.shape[1] < 6 or whole.mean() > 0.5 or rest.max() > HIGHEST_LOG:
        return np.zeros(len(values), bool)
    highest = top.max(axis=1)
    label = (highest == 1) & (top.min(axis=1) == 0) & (values[:, :200] == 0).any(axis=1)
    if (values[:, :200][~whole] == 0).any():
        label[:] = False
    return whole & (label | (highest > HIGHEST_LOG))
