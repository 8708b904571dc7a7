"""Which column of a signature's table holds the genes, their weights and the names of sets."""

import re
from typing import Any

import pandas as pd

from oncorepro.data import tables
from oncorepro.data.gene_lists import NUMBER
from oncorepro.errors import InputError, some

# What a model's printout puts beside a coefficient, under a name that ends like its own.
DERIVED = r"(?!(\w+_)?(exp|se|err|error|sd|abs|p|molecular)_)"
ROLES = {
    "coefficient": DERIVED
    + r"((\w+_)?(coef+s?|coefficients?|betas?|weights?|β)(_values?)?|(log|ln)_?(hr|or))",
    "direction": r"direction|sign|regulation",
    "signature": r"(signature|(gene_?)?set|model|gs|list|panel)s?(_?name|_?id)?|pathway",
    "cutoff": r"cut_?(off|point)|threshold",
    "intercept": r"intercept|const(ant)?",
}
GENES = (r"(\w+_)?(gene_?)?symbols?", r"(external_)?gene_?names?", r"genes?(_?ids?)?|target")
SIGNS = {1: r"up([-_ ]?regulated)?|\+|\+?1(\.0)?", -1: r"down([-_ ]?regulated)?|[-−](1(\.0)?)?"}


def signs(cells: pd.Series) -> pd.Series:
    """Directions as 1 and -1. Anything else is missing."""
    found = pd.Series(float("nan"), cells.index)
    for sign, form in SIGNS.items():
        found[cells.str.fullmatch(form, case=False)] = sign
    return found


def _called(text: pd.DataFrame, form: str) -> list[Any]:
    return [name for name in text if re.fullmatch(form, tables.key(name))]


def _is_numeric(cells: pd.Series) -> bool:
    return bool(cells.str.fullmatch(NUMBER).mean() > 0.5)


def gene_columns(text: pd.DataFrame) -> list[Any]:
    """The columns whose headers say that they name genes, symbols first. Full names are none."""
    named = [name for form in GENES for name in _called(text, form)]
    return [name for name in named if text[name].str.contains(" ").mean() <= 0.5] or named


def first_words(text: pd.DataFrame) -> list[Any]:
    """The first column that is not numbers, where a model's printout has its terms."""
    return [name for name in text if not _is_numeric(text[name])][:1]


def roles(text: pd.DataFrame, where: str) -> dict[str, Any]:
    """The column that plays each part of `ROLES`, if one does."""
    found = {}
    for role, form in ROLES.items():
        matches = _called(text, role) or _called(text, form)
        if len(matches) > 1:
            raise InputError(f"{where}: {some(matches)} could each be the {role}. Keep one.")
        if matches:
            found[role] = matches[0]
    if "coefficient" not in found and (printed := _printed_coefficient(text, where)):
        found["coefficient"] = printed[0]
    # The long tables of decoupler and of clusterProfiler.
    sets = _called(text, "source" if _called(text, "target") else "term")
    if "signature" not in found and sets and gene_columns(text):
        found["signature"] = sets[0]
    if "coefficient" in found and tables.key(found.get("signature")) == "pathway":
        raise InputError(
            f"{where}: `{found['signature']}` may name several formulas, or only describe the "
            "genes of one. Call that column `signature`, or remove it."
        )
    return found


def _printed_coefficient(text: pd.DataFrame, where: str) -> list[Any]:
    """The column that SPSS, glmnet, glm or broom fills with coefficients, under its own name."""
    if _called(text, "exp_b"):
        return _called(text, "b")
    if fitted := _called(text, r"s\d+|lambda_(min|1se)")[:1]:
        return fitted if len(text.columns) == 2 and _is_numeric(text[fitted[0]]) else []
    estimates = _called(text, "estimate")
    if estimates and text[estimates[0]].str.match("[-−]").any():
        return estimates
    # These may be ratios or their logarithms, and to ignore them would refit a formula.
    doubtful = _called(text, r"estimate|(\w+_)?coef\w*")
    if doubtful:
        raise InputError(
            f"{where}: `{doubtful[0]}` may not hold the coefficients themselves. Give those, as "
            "log ratios, under the header `coefficient`, or remove the column."
        )
    return []


def groups(text: pd.DataFrame) -> list[Any]:
    """The columns that sort the rows into a few groups, and so may name sets."""
    return [name for name in text if 1 < text[name].nunique() <= len(text) / 2]


def telling(text: pd.DataFrame) -> list[Any]:
    """The columns that may hold weights, or the names of sets."""
    decimal = text.map(lambda cell: bool(re.fullmatch(r".?\d*[.,]\d\S*", cell))).any()
    return [name for name in text if decimal[name] or name in groups(text)]
