"""Pair the samples of a matrix with the rows of a sheet, however each spells them."""

import re
from collections import Counter
from collections.abc import Sequence
from unicodedata import normalize

import pandas as pd

from oncorepro.errors import InputError, some

BARCODE = re.compile(r"(?i)TCGA[-._]\w\w[-._]\w{4}([-._]\d\d.*)?")

# What aligners and scanners add to a sample's name.
FILE_ENDING = re.compile(
    r"(?i)([._]?Aligned|[._](sorted\w*|sort|out|dedup|markdup|htseq|counts?|genes))*"
    r"\.(bam|sam|cram|cel|counts?|txt|tsv|tab|sf|results|fastq|fq)(\.gz)?$"
)


def barcode(name: str) -> str:
    """A TCGA barcode in its own spelling; any other name as it is."""
    return re.sub("[._]", "-", name).upper() if BARCODE.fullmatch(name) else name


def _loose(name: str) -> str:
    """What is left of a name after R's `make.names`, or a spreadsheet's way with zeros."""
    plain = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", normalize("NFKC", name).lower()))
    return plain.lstrip("0") if plain.isdigit() else plain


def _stems(name: str) -> list[str]:
    """The names that a sample may have, if this is the path of its file: `aln/S1.bam` is `S1`."""
    if not FILE_ENDING.search(name):
        return []
    path = FILE_ENDING.sub("", name)
    steps = re.split(r"[/\\]", path)
    if len(steps) > 1:
        return steps[:-3:-1]
    # R writes dots for slashes, and GEO puts its accession before a file's own name.
    return [path, *re.findall(r"^GSM\d+|(?<=\.)[^.]+$", path)]


def id_columns(sheet: pd.DataFrame) -> list[str]:
    """The columns that may name the samples. Beside `sample`, a column of numbers is not one."""
    varied = [name for name in sheet if sheet[name].nunique() > sheet[name].count() / 2]
    worded = [name for name in varied if sheet[name].str.contains("[A-Za-z]").any()]
    named = [name for name in ("sample", "patient") if name in sheet]
    return list(dict.fromkeys([*named, *worded, *([] if named else varied[:1])]))[:8]


def match(names: Sequence[str], ids: Sequence[str]) -> dict[str, str]:
    """The id of each name that has exactly one. A barcode also fits its sample or its patient."""
    exact, index = set(ids), dict[str, set[str]]()
    for each in exact:
        index.setdefault(_loose(each), set()).add(each)
    for each in filter(BARCODE.fullmatch, exact - {""}):
        for length in (15, 16):
            index.setdefault("longer " + _loose(each)[:length], set()).add(each)
    spellings, pairs = Counter(map(_loose, set(names))), {}
    for name in filter(None, names):
        loose = _loose(name)
        keys = [loose] if spellings[loose] == 1 else []
        if BARCODE.fullmatch(name):
            keys += [loose[:16], loose[:15], "longer " + loose, loose[:12]]
        keys += map(_loose, _stems(name))
        found = {name} if name in exact else next((index[k] for k in keys if k in index), set())
        if len(found) == 1:
            pairs[name] = min(found)
    return pairs


def join(
    names: list[str], sheet: pd.DataFrame, column: str, notes: list[str]
) -> tuple[list[int], pd.DataFrame, int]:
    """The samples in both files: their places in the matrix, and their rows in the sheet's order.

    The number of samples that are in only one file comes last.
    """
    pairs = match(names, list(sheet[column]))
    used = sheet[sheet[column].isin(list(pairs.values()))].set_index(column, drop=False)
    if twice := [name for name, n in Counter(names).items() if n > 1 and name in pairs]:
        raise InputError(f"The matrix lists {some(twice)} twice. Remove or rename one.")
    extra = [name for name in names if name not in pairs]
    absent = list(sheet.loc[~sheet[column].isin(used.index), column])
    for place, left in {"sheet": extra, "matrix": absent}.items():
        if left:
            notes.append(f"{len(left):,} left out, as they are not in the {place}: {some(left)}.")
    rank = {each: k for k, each in enumerate(used.index)}
    kept = [k for k, name in enumerate(names) if name in pairs]
    kept.sort(key=lambda k: rank[pairs[names[k]]])
    table = used.loc[[pairs[names[k]] for k in kept]]
    table.index = pd.Index([_spelling(names[k], pairs[names[k]]) for k in kept], name="sample")
    if table.index.has_duplicates:
        raise InputError(f"The matrix lists {some(table.index[table.index.duplicated()])} twice.")
    if column != "patient":
        table = table.drop(columns=column)
    return kept, table, len(extra) + len(absent)


def _spelling(name: str, in_sheet: str) -> str:
    """The sheet's spelling, unless it is the one that R or a spreadsheet has changed."""
    changed = (re.sub(r"^(?=\d)", "X", re.sub(r"\W", ".", name)), name.lstrip("0"), name.lower())
    return barcode(name if BARCODE.fullmatch(name) or in_sheet in changed else in_sheet)


def add_barcode_facts(table: pd.DataFrame, by_patient: bool, notes: list[str]) -> pd.DataFrame:
    """A barcode names the patient, and its type code is 01 to 09 for a tumour, 10 up for a normal.

    A sheet of patients describes their tumours, so its stage and outcomes do not go to a normal.
    """
    codes = table.index.to_series()
    coded = codes.str.fullmatch(r"TCGA-\w\w-\w{4}-[01]\d.*")
    if not coded.any():
        return table
    normal, table = coded & (codes.str[13:14] == "1"), table.copy()
    given = table.reindex(columns=["patient"])["patient"].astype(object)
    # A column of patients may hold the barcodes of samples, which would part each pair.
    derived = coded & given.fillna("TCGA").str.match("(?i)TCGA") & (given != codes.str[:12])
    if derived.any():
        table["patient"] = given.mask(derived, codes.str[:12])
        notes.append("`patient` comes from the TCGA barcodes.")
    if "group" not in table:
        table["group"] = normal.map({True: "normal", False: "tumor"}).where(coded)
        notes.append("`group` comes from the TCGA barcodes.")
    elif by_patient and table["group"].dropna().isin(["tumor", "normal"]).all():
        table["group"] = table["group"].mask(normal, "normal")
    elif by_patient:
        table["group"] = table["group"].mask(normal)
    elif table["group"].dropna().isin(["tumor", "normal"]).all():
        table["group"] = table["group"].mask(normal & table["group"].isna(), "normal")
    if by_patient and normal.any():
        for name in table.filter(regex="^stage$|_(event|months)$"):
            table[name] = table[name].mask(normal)
    return table
