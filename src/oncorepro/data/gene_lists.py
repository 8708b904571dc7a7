"""The names in a file that lists genes."""

import re
from pathlib import Path

import pandas as pd

from oncorepro.data import tables
from oncorepro.errors import InputError, some

TITLE = (
    r"((my|our|the|top|signature|hub|panel|candidate|marker|\d+)_)*"
    r"(genes?|symbols?|(bio)?markers?|features?|targets?|probes?|mrnas?|ids?|names?|x|v1|0"
    r"|degs?|signature|panel)"
    r"(_?(list|set|panel|signature|names?|symbols?|ids?))?(_\d+)?"
)
WEIGHTS = r"(.*_)?(coef\w*|weights?|betas?|estimate|loading|sign|direction|hr|hazard_ratio)(_.*)?"
SETS = r"signatures?|(gene_?)?sets?(_name)?|gs_name|model|panel|pathway|term|module|list"
SEPARATOR = r"[,;\t，、；]|\|(?=\D)| and | & "
NUMBER = r"[-+−]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?"


def _refuse(path: Path, what: str) -> InputError:
    return InputError(
        f"{path} holds {what}, and here a plain list of genes is needed. Keep only the names of "
        "one set, or give the file as `genes` to signature-audit, which uses all of it."
    )


def check_table(path: Path, table: pd.DataFrame) -> None:
    """Refuse a table that says more than a list can: coefficients, or which set a gene is in."""
    for name, cells in table.items():
        if re.fullmatch(WEIGHTS, tables.key(name)):
            raise _refuse(path, f"coefficients (`{name}`)")
        if re.fullmatch(SETS, tables.key(name)) and cells[cells != ""].nunique() > 1:
            raise _refuse(path, f"several sets ({some(cells, 3)})")


def loose_names(path: Path, lines: list[str]) -> list[str]:
    """The names in lines that are no table: one to a line, or set apart by commas or spaces."""
    if ".gmt" in path.name.lower() or any(re.match(r"[^\t]+\t(https?:|na\t)", s) for s in lines):
        if len(lines) > 1:
            raise _refuse(path, f"{len(lines):,} sets")
        return [name for line in lines for name in line.split("\t")[2:]]
    # Bullets, ranks and remarks in brackets or after a hash are no names.
    plain = [
        re.sub(r"^\s*([-*•]|\d+[.)])\s+|\s+(\(.*\)|#.*)$|^c\(|[.)]$", "", line) for line in lines
    ]
    rows = [[cell.strip(" \"'") for cell in re.split(SEPARATOR, line)] for line in plain]
    rows = [[cell for cell in row if cell] for row in rows]
    rows = [row for row in rows if row]
    if len(rows) > 1 and all(len(row) > 2 and re.fullmatch(r"\w+_\D\w*", row[0]) for row in rows):
        raise _refuse(path, f"several sets ({some([row[0] for row in rows], 3)})")
    if len(rows) > 1 and all(row[0].isupper() for row in rows):
        described = [re.search("[a-z]{3}.*[ -]|[ -].*[a-z]{3}", " ".join(row[1:2])) for row in rows]
        if sum(map(bool, described)) >= len(rows) / 2:
            rows = [[row[0], *filter(re.compile(NUMBER).fullmatch, row[1:])] for row in rows]
    capitals = sum(row[-1].isupper() for row in rows) >= max(1, len(rows) / 3)

    def is_title(cell: str) -> bool:
        worded = capitals and re.search(
            r"[a-z]{2}.*[ _]|[ _].*[a-z]{2}|^(?i:up|down)([-_ ]?regulated)?$", cell
        )
        return bool(worded or cell.endswith(":") or re.fullmatch(TITLE, tables.key(cell)))

    titles = []
    for row in rows:
        label, colon, first = row[0].partition(":")
        if colon and first.strip() and not first[0].isdigit():
            titles.append(label)
            row[0] = first
        elif is_title(row[0]) and not (row[0] == "0" and len(row) > 1):
            # Titles above the first name are one title; several side by side head several sets.
            heads = [cell for cell in row if is_title(cell)]
            started = any(rows[k] for k in range(rows.index(row)))
            titles = [*titles, *heads] if started else heads
            row[:] = [cell for cell in row if cell not in heads]
    if len(titles) > 1:
        raise _refuse(path, f"several sets ({some(titles, 3)})")
    words = [[word.strip('"') for cell in row for word in cell.split()] for row in rows if row]
    ranks = [row[0] for row in words if len(row) > 1]
    if any(ranks == [str(k + start) for k in range(len(words))] for start in (0, 1)):
        words = [row[1:] for row in words]  # The row numbers that R and pandas write.
    names = [word for row in words for word in row]
    numbers = [name for name in names if re.fullmatch(rf"{NUMBER}|.*[*×].*", name)]
    if numbers and not all(name.isdigit() for name in names):
        raise InputError(
            f"{path} is a table, with numbers such as {numbers[0]} that may be coefficients. Name "
            "its columns in a header, as in `gene,coefficient`."
        )
    return names
