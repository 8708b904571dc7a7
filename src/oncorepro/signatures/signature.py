"""A signature as its authors state it, and the files and objects that it is read from."""

import os
from collections.abc import Iterable, Mapping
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
from oncorepro.progress import progress
from oncorepro.signatures import columns

UNNAMED = "signature"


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

    @property
    def has_learned_weights(self) -> bool:
        """Whether its authors' patients gave it the coefficients or signs that it is scored by."""
        return self.score == "published" or (self.score == "mean" and self.weights.nunique() > 1)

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
        `signature`, `intercept` and `cutoff`. A dictionary or Series of coefficients or directions
        by gene. A dictionary of any of these by name, or a list, each a file or a `Signature`.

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
    if isinstance(source, Mapping | pd.Series) and (table := _by_gene(source)) is not None:
        return _read(table, name)
    if isinstance(source, Mapping):
        named = progress(source.items(), "reading signatures")
        return [each for key, item in named for each in _read(item, str(key))]
    if _is_file(source):
        path = Path(source)
        stem = Path(path.name.removesuffix(".gz")).stem
        return _from_file(path, stem if name == UNNAMED else name)
    if not isinstance(source, Iterable):
        return []
    items = [source] if isinstance(source, str) else list(source)
    items = [item for item in items if pd.isna(item) is not True]  # A column's blank cells
    if isinstance(source, set | frozenset):
        items.sort()
    whole = [isinstance(item, Signature) or _is_file(item) for item in items]
    if all(whole):
        return [each for item in items for each in _read(item, name)]
    if not all(isinstance(item, str | int | Path) for item in items):
        raise InputError("Give several signatures as a dictionary, each under its name.")
    genes = read_gene_list(items)
    if any(sign in gene for gene in genes for sign in "*×"):
        raise InputError("Give a formula as a table, with the columns `gene` and `coefficient`.")
    return _from_list(genes, name)


def _by_gene(source: Mapping[Any, Any] | pd.Series) -> pd.DataFrame | None:
    """The table of a mapping from genes to coefficients or to directions, if it is one."""
    table = pd.DataFrame(list(source.items()), columns=["gene", "value"], dtype=object)
    cells = table["value"]
    if table.empty or not all(isinstance(cell, Real | str) for cell in cells):
        return None
    if (
        isinstance(source, pd.Series)
        and source.index.dtype.kind == "i"
        and source.dtype.kind != "f"
    ):
        return None  # A column of names, or of Entrez ids
    if all(isinstance(cell, Real) for cell in cells):
        return table.rename(columns={"value": "coefficient"})
    if columns.signs(cells.astype(str)).notna().all():
        return table.rename(columns={"value": "direction"})
    return None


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
        return _from_list(read_gene_list(path), name)
    if table.shape[1] == 2 and columns.signs(pd.Series(table.columns[1:])).notna().all():
        rows = pd.DataFrame([list(table), *table.to_numpy()], columns=["gene", "direction"])
        if rows["gene"].all() and columns.signs(rows["direction"]).notna().all():  # No header
            return _from_table(rows, name, path.name)
    text = _text(table)
    if table.shape[1] > 1 and (columns.gene_columns(text) or columns.roles(text, path.name)):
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


def _text(table: pd.DataFrame) -> pd.DataFrame:
    """The cells as text. A header that comes again is numbered."""
    names = pd.Series(table.columns, dtype=str)
    repeat = names.groupby(names).cumcount()
    names = names.where(repeat == 0, names + " " + repeat.astype(str))
    text = table.astype(str).map(str.strip).mask(table.isna().to_numpy(), "")
    return text.set_axis(list(names), axis=1).reset_index(drop=True)


def _from_table(table: pd.DataFrame, name: str, where: str) -> list[Signature]:
    text = _text(table)
    roles = columns.roles(text, where)
    separator = table.attrs.get("separator", ",")
    free = text.drop(columns=list(roles.values()))
    labels = columns.gene_columns(free) or columns.first_words(free)
    if not labels:
        raise InputError(f"{where} needs a column called `gene`. It has: {some(table.columns)}.")
    others = [column for column in free if column not in labels]
    unnamed = text[labels[0]].str.lower().isin(tables.MISSING)
    genes = text[labels[0]].mask(unnamed, text[labels[-1]])
    terms = pd.DataFrame({"gene": genes.map(plain_name), "weight": 1.0})
    for role in ("intercept", "cutoff"):
        terms[role] = _numbers(text[roles[role]], separator, where) if role in roles else np.nan
    score = "refit"
    if "coefficient" in roles:
        score = "published"
        terms["weight"] = _numbers(text[roles["coefficient"]], separator, where)
    elif "direction" in roles:
        score = "mean"
        terms["weight"] = columns.signs(text[roles["direction"]])
    names = pd.Series(name, text.index)
    if "signature" in roles:  # A spreadsheet often names each set on its first row only.
        names = text[roles["signature"]].mask(text[roles["signature"]] == "").ffill().fillna(name)
    found = []
    sets_of_rows = terms[terms["gene"] != ""].groupby(names, sort=False)
    for each, rows in progress(sets_of_rows, "reading signatures"):
        rest = text.loc[rows.index, others]
        same = rest.nunique() == 1
        if rows["gene"].duplicated().any() and score != "refit" and (sets := columns.groups(rest)):
            raise InputError(
                f"{where}: genes come more than once, so `{sets[0]}` may name several signatures. "
                "Call that column `signature`, or remove it."
            )
        signature = _from_rows(str(each), rows, score, where)
        notes = signature.notes
        if score == "refit" and (unread := columns.telling(rest.loc[:, ~same])):
            notes += (
                f"{where}: the column `{some(unread)}` is not used. Weights go under the header "
                "`coefficient` or `direction`, and the names of sets under `signature`.",
            )
        found.append(replace(signature, about=rest.loc[:, same].iloc[0].to_dict(), notes=notes))
    return found


def _from_rows(name: str, rows: pd.DataFrame, score: str, where: str) -> Signature:
    constants: dict[str, float | None] = {}
    for role in ("intercept", "cutoff"):
        as_row = rows["gene"].map(tables.key).str.fullmatch(columns.ROLES[role])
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
    rows = rows[rows.groupby("gene")["weight"].transform("sum") != 0]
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
