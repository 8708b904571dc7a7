"""An expression file as numbers, with the text beside them. Which way it lies is settled later."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv, parquet

from oncorepro.data import probes, tables
from oncorepro.data.geo import read_series_matrix
from oncorepro.data.symbols import Folder
from oncorepro.data.tables import MISSING, Layout, key
from oncorepro.errors import InputError, some
from oncorepro.progress import progress

# Numeric columns that describe a gene or a patient, and so are not expression.
ANNOTATION = re.compile(
    r"|(entrez|ncbi)(_?gene)?(_?id)?|gene_?id|(gene_)?(length|start|end)(_position)?"
    r"|eff(ective)?_?length|chr|chrom\w*|strand|description|(gene_)?(symbol|name)|unnamed_0"
    r"|base_?mean|ave_?expr|log_?2?_?(fc|fold_?change|cpm)|lfcse|p_?val(ue)?|p_?adj|adj_p_val|fdr"
    r"|id|index|sample(_id)?|patient(_id)?|group|label|class|stage|grade|age|batch|resistance"
    r"|mean|average|total|sum|response|subtype|outcome"
    r"|status|event|time|os(_(days|months|years|time|event|status))?"
)
# The columns of one sample's file from STAR, RSEM, Salmon or kallisto: its counts, and the rest.
COUNTED = ("unstranded", "expected_count", "numreads", "est_counts", "raw_count")
DERIVED = re.compile(
    r"stranded_\w+|(tpm|fpkm|rpkm)(_uq)?(_unstranded)?|isopct|scaled_estimate|coverage"
)
NUMBER = r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?"
MOST_VALUES = 2_500_000_000  # 20 GB; 20,000 samples by 100,000 features are within it.


@dataclass(frozen=True)
class Matrix:
    """`values` has a row for each row of `labels`. Some formats bring a `sheet` or a `scale`."""

    values: np.ndarray
    labels: pd.DataFrame
    columns: list[str]
    sheet: pd.DataFrame | None = None
    scale: str | None = None


def read_matrix(
    source: Any, knowledge: Folder, notes: list[str], scale: str | None = None
) -> Matrix:
    """Read a DataFrame, an AnnData, or the path of text, Excel, GCT, Parquet, h5ad or a series."""
    name = str(source) if isinstance(source, Path) else "The table"
    if isinstance(source, pd.DataFrame):
        matrix = _from_frame(_with_numbers(source.infer_objects(), name))
    elif hasattr(source, "obs_names"):
        matrix = _from_anndata(source, name, notes)
    elif isinstance(source, Path):
        with tables.reading(source):
            matrix = _from_file(source, knowledge, scale, notes)
    else:
        raise InputError(f"Expression is a file, a DataFrame or an AnnData, not {type(source)}.")
    if not matrix.values.size:
        raise InputError(f"{name} holds no numbers. It needs a header, then a row for each gene.")
    return matrix


def _from_file(path: Path, knowledge: Folder, scale: str | None, notes: list[str]) -> Matrix:
    if path.suffix.lower() == ".parquet":
        return _from_parquet(path)
    if path.suffix.lower() != ".h5ad":
        return _one_sample(_from_text(path, knowledge, scale, notes), path, notes)
    import anndata

    try:
        data = anndata.read_h5ad(path)
    except TypeError as error:
        raise InputError(f"{path} is an HDF5 file, but not one that AnnData wrote.") from error
    return _from_anndata(data, str(path), notes)


def _one_sample(matrix: Matrix, path: Path, notes: list[str]) -> Matrix:
    """A quantifier's columns are several measures of one sample, not several samples."""
    names = [key(name) for name in matrix.columns[:20]]
    best = next((names.index(name) for name in (*COUNTED, "tpm") if name in names), None)
    if best is None or not all(name in COUNTED or DERIVED.fullmatch(name) for name in names):
        return matrix
    notes.append(f"The file holds one sample, whose values are `{matrix.columns[best]}`.")
    sample = path.name.split(".")[0]
    if sample in ("quant", "abundance"):
        sample = path.resolve().parent.name
    scale = "counts" if names[best] in COUNTED else "linear"
    return Matrix(matrix.values[:, [best]], matrix.labels, [sample], scale=scale)


def _check_size(rows: int, columns: int, path: Path | str) -> None:
    if rows * columns > MOST_VALUES:
        raise InputError(
            f"{path} has at least {rows:,} by {columns:,} values, and the limit is "
            f"{MOST_VALUES:,} in all. Keep fewer samples or genes."
        )


def _numeric(names: Sequence[object], numbers: Sequence[bool]) -> np.ndarray:
    return np.array(numbers, bool) & [not ANNOTATION.fullmatch(key(name)) for name in names]


def _as_labels(frame: pd.DataFrame) -> pd.DataFrame:
    labels = frame.astype("string").fillna("").astype(object)
    return labels.set_axis([str(name) for name in labels.columns], axis=1)


def _spelled(frame: pd.DataFrame, named: bool, beside_numbers: bool) -> list[int]:
    """The columns of text that hold values, as one stray word makes a whole column text.

    The first column is ids unless the rows are `named` otherwise. Beside columns of numbers, text
    that has few levels is a code, and text that is all digits is ids.
    """
    found = []
    few = max(10, len(frame) // 100)  # Such as grades, or the chromosomes of a whole genome.
    for place, dtype in enumerate(frame.dtypes):
        if dtype.kind != "O" or not (place or named):
            continue
        cells = frame.iloc[:, place].dropna().astype(str)
        if beside_numbers and (cells.nunique() <= few or cells.str.isdecimal().all()):
            continue
        known = (cell.strip() for cell in cells if cell.lower() not in MISSING)
        if _holds_values(frame.columns[place], known):
            found.append(place)
    return found


def _with_numbers(frame: pd.DataFrame, source: Path | str) -> pd.DataFrame:
    """The frame with its `_spelled` columns read as those of a text file are."""
    has_numbers = any(dtype.kind in "iuf" for dtype in frame.dtypes)
    places = _spelled(frame, frame.index.dtype.kind != "i", has_numbers)
    if not places:
        return frame
    columns = [column for _, column in frame.items()]
    for place in places:
        column = columns[place]
        cells = _tidy(pa.array(column.astype("string"), pa.string()))
        if (wrong := _wrong(cells)).any():
            row = int(wrong.argmax())
            raise _not_a_number(source, cells[row], frame.index[row], column.name)
        values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        columns[place] = pd.Series(values, frame.index, name=column.name)
    return pd.concat(columns, axis=1)


def _from_frame(frame: pd.DataFrame, sheet: pd.DataFrame | None = None) -> Matrix:
    _check_size(len(frame), frame.shape[1], "The table")
    numeric = _numeric(frame.columns, [dtype.kind in "iuf" for dtype in frame.dtypes])
    labels = tables.with_index(frame.loc[:, ~numeric])
    if labels.columns.empty:
        labels = labels.reset_index()
    numbers = frame if numeric.all() else frame.loc[:, numeric]
    values = numbers.to_numpy(float, na_value=np.nan, copy=True)
    names = [str(name).strip() for name in numbers.columns]
    return Matrix(values, _as_labels(labels.reset_index(drop=True)), names, sheet)


def _from_parquet(path: Path) -> Matrix:
    """Some columns at a time, so that the matrix is never held twice."""
    with parquet.ParquetFile(path) as file:
        _check_size(file.metadata.num_rows, file.metadata.num_columns, path)
        schema = file.schema_arrow
        names = np.array(schema.names, dtype=object)
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        index = [name for name in index if isinstance(name, str)]
        numbers = [pa.types.is_floating(kind) or pa.types.is_integer(kind) for kind in schema.types]
        numeric = _numeric(schema.names, numbers) & ~np.isin(names, index)
        numeric[0] &= not numeric.all()
        text = list(dict.fromkeys([*index, *names[~numeric]]))
        labels = file.read(text).to_pandas(ignore_metadata=True)
        if _spelled(labels.drop(columns=index), bool(index), numeric.any()):
            return _from_frame(_with_numbers(file.read().to_pandas(), path))
        columns = list(names[numeric])
        values = np.empty((len(labels), len(columns)))
        step = max(1, 2**21 // max(1, len(labels)))
        for at in range(0, len(columns), step):
            block = file.read(columns[at : at + step], use_threads=False)
            values[:, at : at + step] = np.array([cells.to_numpy() for cells in block.columns]).T
    labels = labels.rename(columns={"__index_level_0__": ""})
    return Matrix(values, _as_labels(labels), [name.strip() for name in columns])


def _from_anndata(data: Any, name: str, notes: list[str]) -> Matrix:
    if data.X is None:
        raise InputError(f"{name} has no matrix `X`. Copy one of its layers there.")
    _check_size(data.n_obs, data.n_vars, name)  # Before a sparse matrix is filled in.
    notes.append("The values are the AnnData's `X`.")
    labels = _as_labels(data.var.reset_index(names=""))
    sheet = data.obs.reset_index(names="obs" if "sample" in data.obs else "sample")
    values = np.array(data.to_df().to_numpy().T, float, order="C")
    return Matrix(values, labels, list(data.obs_names), sheet)


def _from_series(path: Path, knowledge: Folder, scale: str | None, notes: list[str]) -> Matrix:
    """Probes get their genes from the platform's table, if it lies beside the file."""
    series = read_series_matrix(path)
    sheet = series.samples.reset_index()
    folders = [path.parent, *([Path(knowledge)] if knowledge else [])]
    names = [f"{series.platform}[.-]*", f"{series.platform}_family*"]
    table = next((p for f in folders for name in names for p in sorted(f.glob(name))), None)
    if not (table and series.platform):
        notes.append(f"Rows keep GEO's ids. For genes, put {series.platform}.annot.gz beside it.")
        return _from_frame(series.values, sheet)
    values, scaled = probes.to_log2(series.values, scale)
    values, mapped = probes.to_genes(values, probes.read_platform(table))
    notes += [scaled, f"Probes were named by {table.name}. {mapped}"]
    return replace(_from_frame(values.rename_axis("gene"), sheet), scale="log2")


def _from_text(path: Path, knowledge: Folder, scale: str | None, notes: list[str]) -> Matrix:
    with tables.open_table(path, notes) as file:
        top = list(islice(file, 3))
        if top and top[0].lower().startswith("!series_"):
            return _from_series(path, knowledge, scale, notes)
        file.seek(0)
        gct = len(top) == 3 and top[0].strip() in ("#1.2", "#1.3")
        layout, text = _gct_layout(top) if gct else (tables.find_layout(file, path), 0)
        numeric = np.array([k >= text and _is_numeric(layout, k) for k in range(len(layout.names))])
        # Numbers in the first column are ids, unless the names stand alone in the last one.
        numeric[0] &= numeric[:-1].all() and not numeric[-1] and bool(layout.names[-1])
        seen = np.flatnonzero(numeric)[:200]
        cells = [row[k] for row in layout.first_rows for k in seen if k < len(row)]
        mark = tables.decimal_mark(cells, layout.separator, str(path))
        values = np.empty((0, numeric.sum()))
        texts = []
        for _ in islice(file, layout.skip):
            pass
        # Blocks of many rows keep the cost for each column small, however wide the file is.
        blocks = iter(lambda: file.readlines(max(1 << 23, 1500 * len(numeric))), [])
        for lines in progress(blocks, path.name, unit=" blocks"):
            block, words = _block("".join(lines), layout, numeric, mark, path, notes)
            start = len(values)
            _check_size(start + len(block), len(numeric), path)
            values.resize((start + len(block), numeric.sum()), refcheck=False)  # Without a copy.
            values[start:] = block
            texts.append(words)
    names = np.array(layout.names, dtype=object)
    labels = pd.DataFrame(np.vstack(texts), columns=names[~numeric])
    return Matrix(values, labels, list(names[numeric]))


def _gct_layout(top: list[str]) -> tuple[Layout, int]:
    """The layout, and the number of text columns. Version 1.3 gives both counts of metadata."""
    _, _, columns, rows = [*map(int, top[1].split()), 1, 0][:4]
    return Layout("\t", top[2].rstrip("\n").split("\t"), 3 + rows, []), 1 + columns


def _is_numeric(layout: Layout, column: int) -> bool:
    cells = (row[column] for row in layout.first_rows if column < len(row))
    known = (cell for cell in cells if cell.lower() not in MISSING)
    return _holds_values(layout.names[column], known)


def _holds_values(name: object, known: Iterable[str]) -> bool:
    first = list(islice(known, 9))
    numbers = not first or any(re.fullmatch(NUMBER, cell) for cell in first)
    return numbers and not ANNOTATION.fullmatch(key(name))


def _block(
    text: str, layout: Layout, numeric: np.ndarray, mark: str, path: Path, notes: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers and the text of some rows. Empty rows and one-cell footnotes are skipped."""
    ragged, names = [], [str(k) for k in range(len(numeric))]

    def skip(row: csv.InvalidRow) -> str:
        cells: list[str] = next(tables.split([row.text], layout.separator), [])
        if any(cell.strip() for cell in cells[1:]):
            ragged.append(f"the row of {some(cells[:1])} has {len(cells)} cells, not {len(names)}")
        return "skip"

    data = text.encode()
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False),
        csv.ParseOptions(delimiter=layout.separator, invalid_row_handler=skip),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), strings_can_be_null=True,
            null_values=["", "NA"], check_utf8=False,
        ),
    )  # fmt: skip
    if ragged:
        raise InputError(f"{path}: {ragged[0]}. Is the file cut off, or a separator unquoted?")
    labels = np.array(
        [table[str(k)].fill_null("").to_pylist() for k in np.flatnonzero(~numeric)], "O"
    ).T
    parts = [chunk for k in np.flatnonzero(numeric) for chunk in table[str(k)].chunks]
    cells = pa.chunked_array(parts, pa.string()).combine_chunks()
    if mark == ",":
        cells = compute.replace_substring(cells, ",", ".")
    try:
        values = cells.cast(pa.float64())
    except pa.ArrowInvalid:
        cells = _tidy(cells)
        wrong = _wrong(cells).reshape(-1, len(table))
        worded = wrong.mean(axis=0) > 0.9 if len(wrong) > 2 else np.zeros(len(table), bool)
        if worded.any():
            notes.append(f"Left out, as they hold words: the rows {some(labels[worded, 0])}.")
            cells = cells.filter(np.tile(~worded, len(wrong)))
            labels = labels[~worded]
            wrong = wrong[:, ~worded]
        if wrong.any():
            at = int(wrong.argmax())
            column, row = divmod(at, len(labels))
            name = layout.names[np.flatnonzero(numeric)[column]]
            raise _not_a_number(path, cells[at], some(labels[row, :1]), name) from None
        values = cells.cast(pa.float64())
    return values.to_numpy(zero_copy_only=False).reshape(numeric.sum(), len(labels)).T, labels


def _wrong(cells: pa.Array) -> np.ndarray:
    valid = compute.match_substring_regex(cells, r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)$")
    return ~valid.fill_null(True).to_numpy(zero_copy_only=False)


def _not_a_number(source: Path | str, cell: object, row: object, column: object) -> InputError:
    return InputError(
        f"{source}: '{some([cell])}' in row {row}, column {column} is not a number. Correct it, or "
        "write NA."
    )


def _tidy(cells: pa.Array) -> pa.Array:
    cells = compute.replace_substring(compute.utf8_trim(cells, ' \t\xa0"'), "−", "-")
    words = pa.array([*MISSING, "[not available]", "undetermined"])
    return compute.if_else(compute.is_in(compute.utf8_lower(cells), words), None, cells)
