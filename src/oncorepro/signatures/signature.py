"""A signature as its authors state it, and the files and objects that it is read from."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from oncorepro.data import tables
from oncorepro.data.clinical import numbers
from oncorepro.data.genes import read_gene_list
from oncorepro.data.symbols import plain_name
from oncorepro.errors import InputError, some

UNNAMED = "signature"
COLUMNS = {
    "symbol": r"(gene|hgnc|hugo)?_?symbols?|(external_)?gene_?names?",
    "gene": r"genes?(_?ids?)?|target",
    "coefficient": r"(\w+_)?(coef+s?|coefficients?|betas?|weights?)(_beta|_β)?|β|log_?hr|ln_?hr",
    "direction": r"direction|sign|regulation",
    "signature": r"(signature|(gene_?)?set|model|gs|list|panel)s?(_?name|_?id)?|pathway",
    "cutoff": r"cut_?(off|point)|threshold",
    "intercept": r"intercept|constant",
}
SIGNS = {"up": 1, "+": 1, "1": 1, "+1": 1, "down": -1, "-": -1, "-1": -1}


@dataclass(frozen=True, eq=False)
class Signature:
    """A list of genes, or a formula.

    Parameters
    ----------
    name
        What reports call it.
    weights
        A number for each gene: its coefficient, or its direction as 1 or -1.
    score
        How it is scored unless the audit is told otherwise: `published` where the weights are
        coefficients, `mean` where they are directions, and `refit` for a bare list.
    intercept, cutoff
        As published, if they were. A score above the cut-off is high.
    about
        Whatever else its table says of the whole signature, such as a PubMed id.
    notes
        What reading did to it.
    """

    name: str
    weights: pd.Series
    score: str = "refit"
    intercept: float | None = None
    cutoff: float | None = None
    about: Mapping[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"Signature({self.name}: {some(self.genes)})"

    @property
    def genes(self) -> list[str]:
        return list(self.weights.index)

    def spelled(self, names: Mapping[str, str]) -> Self:
        """The signature under other names for its genes. A gene's coefficients add up."""
        terms = self.weights.rename(names).groupby(level=0, sort=False).sum()
        return replace(self, weights=terms if self.score == "published" else np.sign(terms))


def read_signatures(source: Any) -> dict[str, Signature]:
    """Read one signature or many.

    Parameters
    ----------
    source
        Genes, as a list, as `"A,B,C"` or in a file. A GMT file. A table, as a file or a
        DataFrame, with a `gene` column and any of `coefficient`, `direction` (up or down),
        `signature`, `intercept` and `cutoff`. A dictionary or Series of coefficients by gene. A
        dictionary of any of these by name, or a list, each a file or a `Signature`.

    Returns
    -------
    dict
        Each `Signature` under its name, in the order given.

    Examples
    --------
    >>> read_signatures({"cycle": ["MKI67", "TOP2A"], "risk": {"SPP1": 0.4, "CD8A": -0.2}})
    """
    found = _read(source, UNNAMED)
    if not found:
        raise InputError("Name the signature with `genes`: a list such as A,B,C, or a file.")
    names = pd.Index([signature.name for signature in found])
    if names.has_duplicates:
        raise InputError(f"Two signatures are called {some(names[names.duplicated()])}.")
    return dict(zip(names, found, strict=True))


def _read(source: Any, name: str) -> list[Signature]:
    if isinstance(source, Signature):
        return [source if name == UNNAMED else replace(source, name=name)]
    if isinstance(source, pd.DataFrame):
        return _from_table(tables.with_index(source), name, "The table")
    if isinstance(source, Mapping) and all(isinstance(v, Real) for v in source.values()):
        source = pd.Series(source, dtype=float)
    if isinstance(source, pd.Series) and pd.api.types.is_float_dtype(source):
        return _read(pd.DataFrame({"gene": source.index, "coefficient": source.to_numpy()}), name)
    if isinstance(source, pd.Series) and source.dtype.kind == "i" and source.index.dtype == object:
        return _read(source.astype(float), name)
    if isinstance(source, Mapping):
        return [each for key, item in source.items() for each in _read(item, str(key))]
    if _is_file(source):
        return _from_file(
            Path(source), Path(source).name.split(".")[0] if name == UNNAMED else name
        )
    items = [source] if isinstance(source, str) else list(source)
    if isinstance(source, set | frozenset):
        items.sort()
    whole = [isinstance(item, Signature) or _is_file(item) for item in items]
    if all(whole):
        return [each for item in items for each in _read(item, name)]
    if not all(isinstance(item, str | int | Path) for item in items):
        raise InputError("Give several signatures as a dictionary, each under its name.")
    return _from_list(read_gene_list(items), name)


def _is_file(item: Any) -> bool:
    """A gene is never taken for a file that happens to have its name."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    endings = (".txt", ".csv", ".tsv", ".gz", ".grp", ".gmt", *tables.EXCEL)
    return item.lower().endswith(endings) or (os.sep in item and os.path.isfile(item))


def _from_list(genes: list[str], name: str) -> list[Signature]:
    return [Signature(name, pd.Series(1.0, list(dict.fromkeys(genes))))] if genes else []


def _from_file(path: Path, name: str) -> list[Signature]:
    if ".gmt" in map(str.lower, path.suffixes):
        return _from_gmt(path)
    try:
        table = tables.read_sheet(path, [])
    except InputError:  # A plain list need not be a table. A damaged file is refused below.
        table = pd.DataFrame()
    if table.shape[1] > 1 and _roles(table, path.name):
        return _from_table(table, name, path.name)
    is_wide = table.shape[1] > 1 and len(table) > 1 and all(map(str.isupper, table.iloc[0]))
    if is_wide and not all(name.isupper() for name in table.columns if name):
        raise InputError(
            f"{path.name} seems to hold a set in each column ({some(table.columns)}). Give a row "
            "for each gene, under the headers `signature` and `gene`."
        )
    return _from_list(read_gene_list(path), name)


def _from_gmt(path: Path) -> list[Signature]:
    found = []
    for line in tables.read_lines(path):
        name, *cells = line.split("\t")
        genes = [plain_name(cell) for cell in cells[1:] if cell.strip()]
        if not genes:
            raise InputError(
                f"{path.name}: {some([name])} has no genes. A line of a GMT file holds a name, a "
                "description and the genes, with tabs between them."
            )
        found += _from_list(genes, name.strip())
    return found


def _roles(table: pd.DataFrame, where: str) -> dict[str, Any]:
    """The column that plays each part of `COLUMNS`."""
    roles = {}
    for role, form in COLUMNS.items():
        matches = [name for name in table.columns if re.fullmatch(form, tables.key(name))]
        exact = [name for name in matches if tables.key(name) == role]
        if len(exact or matches) > 1 and role not in ("symbol", "gene"):
            raise InputError(f"{where}: {some(matches)} could each be the {role}. Keep one.")
        if matches:
            roles[role] = (exact or matches)[0]
    return roles


def _from_table(table: pd.DataFrame, name: str, where: str) -> list[Signature]:
    roles = _roles(table, where)
    separator = table.attrs.get("separator", ",")
    text = table.astype(str).map(str.strip).mask(table.isna(), "").reset_index(drop=True)
    others = [column for column in text if column not in roles.values()]
    labels = [roles[role] for role in ("symbol", "gene") if role in roles]
    if not labels and len(others) != 1:
        raise InputError(f"{where} needs a column called `gene`. It has: {some(table.columns)}.")
    labels = labels or [others.pop()]
    genes = text[labels[0]].where(text[labels[0]] != "", text[labels[-1]])
    terms = pd.DataFrame({"gene": genes.map(plain_name), "weight": 1.0})
    for role in ("intercept", "cutoff"):
        terms[role] = _numbers(text[roles[role]], separator, where) if role in roles else np.nan
    score = "refit"
    if "coefficient" in roles:
        score = "published"
        terms["weight"] = _numbers(text[roles["coefficient"]], separator, where)
    elif "direction" in roles:
        score = "mean"
        terms["weight"] = text[roles["direction"]].str.lower().map(SIGNS).astype(float)
    names = pd.Series(name, text.index)
    if "signature" in roles:  # A spreadsheet often names each set on its first row only.
        names = text[roles["signature"]].mask(text[roles["signature"]] == "").ffill().fillna(name)
    found = []
    for each, rows in terms[terms["gene"] != ""].groupby(names, sort=False):
        rest = text.loc[rows.index, others]
        same = rest.nunique() == 1
        signature = _from_rows(str(each), rows, score, where)
        notes = signature.notes
        if score == "refit" and (unread := _telling(rest.loc[:, ~same])):
            notes += (
                f"{where}: the column `{some(unread)}` is not used. Weights go under the header "
                "`coefficient` or `direction`, and the names of sets under `signature`.",
            )
        found.append(replace(signature, about=rest.loc[:, same].iloc[0].to_dict(), notes=notes))
    return found


def _from_rows(name: str, rows: pd.DataFrame, score: str, where: str) -> Signature:
    constants: dict[str, float | None] = {}
    for role in ("intercept", "cutoff"):
        as_row = rows["gene"].map(tables.key).str.fullmatch(COLUMNS[role])
        stated = pd.concat([rows[role], rows.loc[as_row, "weight"]]).dropna().unique()
        if len(stated) > 1:
            raise InputError(f"{where}: {name} has more than one {role}: {some(stated)}.")
        constants[role] = float(stated[0]) if len(stated) else None
        rows = rows[~as_row]
    if rows["weight"].isna().all() and score == "published":
        return Signature(name, pd.Series(1.0, rows["gene"].unique()))
    if len(lacking := rows.loc[rows["weight"].isna(), "gene"]):
        needed = "a coefficient" if score == "published" else "a direction, up or down"
        raise InputError(f"{where}: in {name}, {some(lacking)} needs {needed}.")
    rows = rows[rows["weight"] != 0].drop_duplicates(["gene", "weight"])
    if rows.empty:
        raise InputError(f"{where}: {name} has no gene with a coefficient other than zero.")
    notes: tuple[str, ...] = ()
    if len(twice := rows.loc[rows["gene"].duplicated(), "gene"]):
        notes = (f"{name} lists {some(twice)} more than once; the weights were added.",)
    weights = pd.Series(rows["weight"].to_numpy(), rows["gene"].to_numpy())
    signature = Signature(name, weights, score, constants["intercept"], constants["cutoff"])
    return replace(signature.spelled({}), notes=notes)


def _numbers(cells: pd.Series, separator: str, where: str) -> pd.Series:
    """Numbers as papers print them, with a typeset minus or a decimal comma."""
    values = numbers(cells.str.replace(r"^[–‐‑−-]\s*(?=[\d.])", "-", regex=True), separator)
    wrong = values.isna() & ~cells.str.lower().isin(tables.MISSING)
    if wrong.any():
        raise InputError(f"{where}: `{cells.name}` must be numbers, not {some(cells[wrong])}.")
    return values.astype(float)


def _telling(text: pd.DataFrame) -> list[Any]:
    """The columns that may hold weights, or the names of sets."""
    decimal = text.map(lambda cell: bool(re.fullmatch(r".?\d*[.,]\d\S*", cell))).any()
    return list(text.columns[decimal | (text.nunique() <= len(text) / 2)])
