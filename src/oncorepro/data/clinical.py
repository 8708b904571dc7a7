"""The words of a clinical sheet, brought to one spelling. An unknown word is an error."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.cohort import groups_of
from oncorepro.data.tables import MISSING, decimal_mark
from oncorepro.errors import InputError, some

UNKNOWN = r"\[.*\]|unk(nown)?|missing|not (available|applicable|reported|evaluated|known)|n\.a\.?"
NONE_IS_AN_ANSWER = r"treat|therap|chemo|adjuvant|drug|mutation|smok|invasion|alcohol"
# A class name with one of these in it may mean one of our groups, so it is not passed on unread.
SUGGESTIVE = r"(?i)tumo|cancer|carcinom|malign|normal(?!.?like)|healthy|adjacent|resist|sensitiv"
SUGGESTIVE += r"|^(cases?|controls?|ctrl|nat|benign|[\d.]+|t|true|false|yes)$"
# Patterns for the whole lower-cased cell. The first that fits decides; None stands for no value.
Words = Mapping[str, object]
STAGE = r"([pc]|stage|ajcc|[ :])*({})(\.0)? ?([abc]\d?)?"
STAGES: Words = {
    STAGE.format("i|1"): "I",
    STAGE.format("ii|2"): "II",
    STAGE.format("iii|3"): "III",
    STAGE.format("iv|4"): "IV",
    STAGE.format("0|0?is|tis|x|i/ii nos"): None,
}
VITAL: Words = {
    r"(1 ?: ?)?(dead|deceased|died|death)( with tumou?r| of disease)?": 1,
    r"(0 ?: ?)?(alive|living)": 0,
}
DEATHS: Words = {
    **VITAL,
    r"1([.,]0+)?|true|yes|y": 1,
    r"(0 ?: ?)?censored|0([.,]0+)?|false|no|n": 0,
}
RETURN = r"(event|relapsed?|recurre(d|nce|nt)|progress(ed|ion)|metastasis)"
EVENTS: Words = {
    **DEATHS,
    rf"1 ?:.*|{RETURN}(/{RETURN})?": 1,
    rf"0 ?:.*|(no|non|not)[ -]?{RETURN}|(disease|{RETURN})[ -]?free": 0,
}
SEXES: Words = {"m|male|man": "male", "f|female|woman": "female", ".*": None}


def text(cells: pd.Series) -> pd.Series:
    """Stripped text, with `NA`, `[Not Available]` and their kin as missing values."""
    given = cells.astype("string").fillna("").astype(object)
    plain: dict[str, Any] = {cell: cell.strip() for cell in given.unique()}
    missing = set(MISSING)
    if "+" in plain.values():
        missing.remove("-")
    if re.search(NONE_IS_AN_ANSWER, str(cells.name)):
        missing.remove("none")
    for cell, word in plain.items():
        if word.lower() in missing or re.fullmatch(UNKNOWN, word.lower()):
            plain[cell] = np.nan
    return given.map(plain).astype(object)


def decoded(cells: pd.Series, codes: Mapping[Any, Any]) -> pd.Series:
    """The cells, with the user's meaning in place of each code that has one."""
    said = {str(code).lower(): str(meaning) for code, meaning in codes.items()}
    # YAML reads a bare `yes` or `no` as a truth value.
    for word, truth in (("yes", True), ("no", False)):
        if any(code is truth for code in codes):
            said.setdefault(word, str(codes[truth]))
    plain = cells.fillna("").astype(str).str.lower()
    meant = plain.map(lambda cell: said.get(cell, said.get(cell.removesuffix(".0"))))
    return text(cells.mask(meant.notna(), meant))


def meanings(cells: pd.Series, words: Words) -> dict[str, object]:
    """The meaning of each distinct cell that has one."""
    distinct = pd.Series(text(cells).dropna().unique(), dtype=object)
    plain = distinct.str.normalize("NFKC").str.lower().str.replace("_", " ")
    return {
        cell: meaning
        for cell, spelled in zip(distinct, plain, strict=True)
        for pattern, meaning in reversed(list(words.items()))
        if re.fullmatch(pattern, spelled)
    }


def _unclear(cells: pd.Series, unknown: list[str], choices: str) -> InputError:
    example = f"{cells.name}:{some(unknown[:1])}={choices.split(',')[0]}"
    return InputError(
        f"Column `{cells.name}` holds {some(cells.dropna(), 8)}, and the meaning of "
        f"{some(unknown)} is not clear. Say what each value means ({choices} or NA), as in "
        f"--value '{example}', or under `values:` in cohort.yml."
    )


def _translate(cells: pd.Series, words: Words, choices: str) -> pd.Series:
    cells = text(cells)
    known = meanings(cells, words)
    if unknown := [cell for cell in cells.dropna().unique() if cell not in known]:
        raise _unclear(cells, unknown, choices)
    return cells.map({cell: meaning for cell, meaning in known.items() if meaning is not None})


def one_spelling(cells: pd.Series) -> pd.Series:
    """Cells that differ only in case or by a full stop, spelled as the first of them."""
    plain = cells.fillna("").str.normalize("NFKC").str.lower().str.rstrip(".\0")
    return cells.groupby(plain).transform("first").where(cells.notna())


def groups(cells: pd.Series, stated: Collection[str] = ()) -> pd.Series:
    """`tumor` and `normal`, `resistant` and `sensitive`, or classes that are plainly others.

    The `stated` names are classes by the user's word.
    """
    cells = text(cells)
    meant = groups_of(cells.dropna().unique())
    unknown = [cell for cell, group in meant.items() if group is None]
    doubtful = [cell for cell in unknown if cell not in stated]
    if unknown and not any(re.search(SUGGESTIVE, cell) for cell in meant if cell not in stated):
        return one_spelling(cells)
    if doubtful:
        raise _unclear(cells, doubtful, "tumor, normal, resistant, sensitive, a name of your own")
    found = cells.map({cell: group or cell for cell, group in meant.items()})
    if found.isin(["tumor", "normal"]).any() and found.isin(["resistant", "sensitive"]).any():
        raise InputError(
            f"Column `{cells.name}` mixes {some(found.dropna())}. Keep to tumor and normal, or to "
            "resistant and sensitive."
        )
    return found


def stages(cells: pd.Series) -> pd.Series:
    """`I` to `IV`. Stage 0 and stage X have no value."""
    return _translate(cells, STAGES, "I, II, III, IV")


def events(cells: pd.Series) -> pd.Series:
    """1 for an event, 0 for a patient last seen without it. Codes of 1 and 2 are refused."""
    if cells.name == "os_event":
        return pd.to_numeric(_translate(cells, DEATHS, "dead, alive"))
    return pd.to_numeric(_translate(cells, EVENTS, "event, censored"))


def sexes(cells: pd.Series) -> pd.Series:
    """`male` or `female`; any other word or code stays as it is."""
    return _translate(cells, SEXES, "").astype(object).combine_first(text(cells))


def numbers(cells: pd.Series, separator: str = ",") -> pd.Series:
    """The cells that are finite numbers, with either decimal mark; the rest are missing."""
    plain = text(cells).fillna("").str.replace("−", "-")
    if decimal_mark(list(plain.unique()), separator, f"Column `{cells.name}`") == ",":
        plain = plain.str.replace(",", ".")
    values = pd.to_numeric(plain, errors="coerce")
    return values.where(values.abs() != float("inf"))


def measured(cells: pd.Series, separator: str) -> pd.Series:
    """A column that must hold numbers."""
    values = numbers(cells, separator)
    if (wrong := values.isna() & cells.notna()).any():
        raise InputError(
            f"`{cells.name}` is not a number for {some(cells.index[wrong])}: "
            f"{some(cells[wrong])}. Correct it, or write NA."
        )
    return values
