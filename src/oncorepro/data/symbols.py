"""Gene names: HGNC symbols, Ensembl and Entrez ids, and symbols that Excel turned into dates."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from oncorepro.errors import InputError

Folder = str | Path | None
ENSEMBL = re.compile(r"^(ENSG\d{11})\.\d+(?=(_PAR_Y)?$)", re.IGNORECASE)
# In order of authority: GIF was once the symbol of CBLIF, and is only an alias of MIF.
FIELDS = ("symbol", "ensembl_gene_id", "entrez_id", "prev_symbol", "alias_symbol")
ENTREZ = re.compile(r"(?<=\w)(\|\d+| \(\d+\))$")
DASHES = str.maketrans("‐‑–−", "----")
MONTHS = {
    "MARCH": "03 mar mrz mär",
    "SEPT": "09 sep sept",
    "OCT": "10 oct okt",
    "DEC": "12 dec dez",
}
FAMILIES = {month: family for family, months in MONTHS.items() for month in months.split()}
WORD, DAY = f"(?P<month>{'|'.join(filter(str.isalpha, FAMILIES))})", r"(?P<day>0?[1-9]|1[0-5])"
DATES = (
    re.compile(rf"{DAY}[-./ ]+{WORD}([-./ ]\d+)?", re.IGNORECASE),
    re.compile(rf"{WORD}[-/ ]{DAY}", re.IGNORECASE),
    # Some locales read SEPT2 as September 2002, so the first of a month in those years is unsure.
    re.compile(rf"(?!20(0\d|1[0-5])-..-01)\d{{4}}-(?P<month>03|09|10|12)-{DAY}( 00:00:00)?"),
)
ANY_DATE = re.compile(r"(?i)\d+[-./]\d+[-./][\d: ]+|\d+[-./ ]+m[aärz]{2}.*|m[aärz]{2}[-/ ]\d+")


def current_symbols(genes: Iterable[str], knowledge_folder: Folder) -> list[str]:
    """The current HGNC symbol of each name, or the name itself if there is none or no table.

    A name is kept if it could mean two genes, or if another name in the list has as good a
    claim to the same symbol, so two different names never become one.
    """
    names = list(genes)
    paths = sorted(Path(knowledge_folder).glob("hgnc*")) if knowledge_folder else []
    lookup = _lookup(paths[0].resolve()) if paths else {}
    keys = {name: ENSEMBL.sub(r"\1", name).upper() for name in names}
    found = {name: lookup[key] for name, key in keys.items() if key in lookup}
    claims = Counter(found.values())
    best = {symbol: rank for rank, symbol in sorted(claims, reverse=True)}
    renamed = {
        name: symbol
        for name, (rank, symbol) in found.items()
        if best[symbol] == rank and claims[rank, symbol] == 1
    }
    return [renamed.get(name, name) for name in names]


@cache
def _lookup(path: Path) -> dict[str, tuple[int, str]]:
    """Each upper-cased name that means one gene: the rank of its field, and the gene's symbol."""
    table = pd.read_csv(
        path, sep="\t", dtype=str, na_filter=False, usecols=lambda c: c in (*FIELDS, "status")
    )
    if "symbol" not in table:
        raise InputError(f"{path} has no `symbol` column. Use HGNC's complete set.")
    if "status" in table:
        table = table[table["status"] == "Approved"]
    meanings: dict[str, tuple[int, set[str]]] = {}
    for rank, field in enumerate(FIELDS):
        for symbol, names in zip(table["symbol"], table.get(field, ()), strict=False):
            for name in filter(None, names.upper().split("|")):
                first, symbols = meanings.setdefault(name, (rank, set()))
                if first == rank:
                    symbols.add(symbol)
    return {name: (rank, min(s)) for name, (rank, s) in meanings.items() if len(s) == 1}


def plain_name(name: str) -> str:
    """A name without an Ensembl version or a trailing Entrez id, and turned back from a date.

    Ziemann et al., Genome Biol 17:177 (2016). `1-Mar` and `2-Mar` stay as they are: Excel makes
    them of MARC1 and MARC2 as well as of MARCH1 and MARCH2.
    """
    name = name.strip(' \t\xa0"').translate(DASHES)
    if date := next((found for form in DATES if (found := form.fullmatch(name))), None):
        family, day = FAMILIES[date["month"].lower()], int(date["day"])
        symbol = "SEP15" if (family, day) == ("SEPT", 15) else f"{family}{day}"
        return name if symbol in ("MARCH1", "MARCH2") else symbol
    if name[:4].upper() == "ENSG":
        return ENSEMBL.sub(r"\1", name).upper()
    return ENTREZ.sub("", name)


def is_date(name: str) -> bool:
    """Whether a name still looks like a date."""
    return bool(ANY_DATE.fullmatch(name))


def usual_case(name: str) -> str:
    """A human symbol in capitals, except for the `orf` of `C1orf43`."""
    symbol = re.fullmatch(r"[A-Za-z][A-Za-z\d.-]*", name) and not name.lower().startswith("hsa-")
    return re.sub(r"^(C[\dXY]+)ORF", r"\1orf", name.upper()) if symbol else name
