"""Find the table in a delimited or Excel file: its separator, its header and its cells."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

import pandas as pd
from charset_normalizer import from_bytes
from xlrd import XLRDError

from oncorepro.errors import InputError

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "'--", ".", "?", "<na>")
EXCEL = (".xlsx", ".xlsm", ".xls")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DAMAGED = (OSError, EOFError, ValueError, KeyError, csv.Error, zlib.error, BadZipFile, XLRDError)


def key(name: object) -> str:
    """A column name without its case, spaces and punctuation: `OS (Months)` is `os_months`."""
    return re.sub(r"[\W_]+", "_", str(name).lower()).strip("_")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a library says of a bad file into one message."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        yield
    except InputError:
        raise
    except DAMAGED as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"Cannot read {path}; is it damaged or misnamed? ({cause})") from error


def open_text(path: Path) -> IO[str]:
    """A text file, gzipped or not, in any encoding that a spreadsheet saves."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        matches = from_bytes(file.read(1 << 22), cp_isolation=ENCODINGS, threshold=1)
    # The library ranks by likeness to a language, which says nothing of a table of numbers.
    found = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if found is None:
        raise InputError(f"{path} is not text that can be read. Save it as 'CSV UTF-8'.")
    encoding = found.encoding.replace("utf_8", "utf_8_sig")
    return opener(path, "rt", encoding=encoding, errors="replace")


def read_lines(path: Path) -> list[str]:
    """The lines of a small text file or workbook that are not empty."""
    with reading(path), open_table(path, []) as file:
        return [line.rstrip() for line in file if line.strip()]


def open_table(path: Path, notes: list[str]) -> IO[str]:
    """The file as delimited text. A workbook gives its first sheet that holds a table."""
    if path.suffix.lower() == ".parquet":
        return io.StringIO(with_index(pd.read_parquet(path)).to_csv(index=False, sep="\t"))
    if path.suffix.lower() not in EXCEL:
        return open_text(path)
    sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=object, na_filter=False)
    name = next((name for name, cells in sheets.items() if min(cells.shape) > 1), [*sheets][0])
    if len(sheets) > 1:
        notes.append(f"Of the {len(sheets)} sheets in {path.name}, '{name}' was read.")
    return io.StringIO(sheets[name].to_csv(index=False, header=False, sep="\t"))


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """A stored frame with its row names, if it has any, as the first column."""
    numbered = frame.index.name is None and frame.index.dtype.kind == "i"
    return frame if numbered else frame.reset_index(allow_duplicates=True)


@dataclass(frozen=True)
class Layout:
    """`names` has one entry for each field of a row, and the data begin after `skip` lines."""

    separator: str
    names: list[str]
    skip: int
    first_rows: list[list[str]]


def split(lines: Any, separator: str) -> Any:
    """A `csv.reader` that lets a space stand before a quoted cell."""
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")


def find_layout(file: IO[str], path: Path) -> Layout:
    """Look at the first lines, then rewind. Titles and comments above the header are skipped."""
    lines = list(islice(file, 50))
    file.seek(0)
    separator = _separator(lines, spaces=path.suffix.lower() not in (".csv", *EXCEL))
    reader = split(lines, separator)
    rows = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    rows = [(cells, end) for cells, end in rows if any(cells)]
    if len(rows) < 2:
        raise InputError(f"{path} holds no table: it needs a header and at least one row.")
    at = _header([cells for cells, _ in rows])
    (names, skip), body = rows[at], [cells for cells, _ in rows[at + 1 :]]
    width = Counter(map(len, body)).most_common(1)[0][0]
    if width == len(names) + 1 and any(len(row) == width and row[-1] for row in body):
        names = ["", *names]  # R leaves out the name of the column of row names.
    return Layout(separator, names + [""] * (width - len(names)), skip, body)


def _separator(lines: list[str], spaces: bool) -> str:
    """The separator that gives the most lines the same number of cells, if more than one."""

    def agreement(separator: str) -> int:
        try:
            widths = Counter(len(row) for row in split(lines, separator) if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max("\t;,|", key=agreement)
    filled = sum(bool(line.strip()) for line in lines)
    return " " if spaces and 2 * agreement(best) < filled <= agreement(" ") + 1 else best


def _header(rows: list[list[str]]) -> int:
    """The first row that is about as full as the fullest."""
    filled = [sum(map(bool, cells)) for cells in rows]
    needed = max(min(2, max(filled)), min(max(filled) - 1, 0.7 * max(filled)))
    full = [k for k, row in enumerate(rows[:-1]) if filled[k] + (not row[0]) >= needed]
    plain = [k for k in full if not rows[k][0].startswith("#")]
    # One commented row is a header, as in `#gene`; cBioPortal puts four above the real one.
    return plain[0] if plain and full.index(plain[0]) > 1 else next(iter(full), 0)


def decimal_mark(cells: list[str], separator: str, where: str) -> str:
    """The mark in these numbers. One that may set off thousands is refused."""
    marked = {
        m: [c for c in cells if re.fullmatch(rf"[-\d.,]*\d\{m}\d[-+\d.,eE]*", c)] for m in ",."
    }
    mark = "," if marked[","] else "."
    grouped = all(re.fullmatch(rf"-?[1-9]\d{{0,2}}(\{mark}\d{{3}})+", c) for c in marked[mark])
    hundreds = any(re.fullmatch(r"\d{3}", cell) for cell in cells)
    doubtful = hundreds or (mark == "," and separator != ";")
    if all(marked.values()) or (marked[mark] and grouped and doubtful):
        raise InputError(
            f"{where}: the '{mark}' in {marked[mark][0]} may mark decimals or thousands. "
            "Save the file with decimal points and no thousands separator."
        )
    return mark


def read_sheet(path: Path, notes: list[str]) -> pd.DataFrame:
    """A small table as stripped text. `attrs["separator"]` tells how its cells were set apart."""
    with reading(path), open_table(path, notes) as file:
        layout = find_layout(file, path)
        reader = split(islice(file, layout.skip, None), layout.separator)
        width, rows = len(layout.names), []
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells[width:]):
                raise InputError(
                    f"{path}, line {layout.skip + reader.line_num}: {len(cells)} cells under a "
                    f"header of {width}. Put quotes around cells that hold '{layout.separator}'."
                )
            if any(cells) and cells != layout.names:
                rows.append((cells + [""] * width)[:width])
    table = pd.DataFrame(rows, columns=layout.names, dtype=object)
    table.attrs["separator"] = layout.separator
    return table
