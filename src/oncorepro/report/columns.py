"""A table as a reader sees it: words for headers, and one number format in each column."""

import math
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from oncorepro.report.text import MISSING, is_numbered, words

EMPTY = "–"
SMALLEST_P = 0.001
HEADERS = {
    "p": "p-value",
    "hr": "Hazard ratio",
    "n": "Number",
    "r": "Correlation",
    "sd": "Standard deviation",
    "se": "Standard error",
    "df": "Degrees of freedom",
    "chi2": "Chi-square",
    "es": "Enrichment score",
    "nes": "Normalised enrichment score",
    "log2fc": "log2 fold change",
    "min": "Lowest",
    "max": "Highest",
    "pmid": "PubMed id",
    "logrank": "Log-rank",
    "c_index": "C-index",
    "ph_p": "p-value of proportional hazards",
    "naive_p": "Uncorrected p-value",
    "high_is_worse": "High is worse",
}
INTERVAL = {"low": "Interval from", "high": "Interval to"}
# Short forms that may stand anywhere in a header.
TERMS = {
    "auc": "AUC",
    "f1": "F1",
    "fdr": "FDR",
    "hr": "hazard ratio",
    "mcc": "MCC",
    "p": "p-value",
    "snr": "signal-to-noise",
}
P_VALUE = re.compile(r"\b(p-value|FDR)\b")


@dataclass(frozen=True)
class Column:
    """A header and the text of each cell under it."""

    header: str
    cells: list[str]
    numeric: bool

    @property
    def width(self) -> int:
        """The characters in its longest word, which is as narrow as the column can get."""
        return max(map(len, re.split(r"[ _]", " ".join([self.header, *self.cells]))))


def header(name: Hashable) -> str:
    """A column's name in words. Names of genes and cohorts stay as they are."""
    if isinstance(name, tuple):
        return ", ".join(header(part) for part in name if part != "")
    text = str(name)
    if text in HEADERS:
        return HEADERS[text]
    if re.fullmatch(r"[a-z_]+", text):
        text = text.replace("_", " ").strip()
    text = re.sub(r"(?<![^ ])\w+(?![^ ,])", lambda word: TERMS.get(word[0], word[0]), text)
    if re.match(r"[a-z]{2,}([ ,']|$)", text):
        return text[0].upper() + text[1:]
    return text


def columns(table: pd.DataFrame) -> list[Column]:
    """The columns of a table, led by its index unless that is only row numbers."""
    if _has_interval(table):
        table = table.rename(columns=INTERVAL)
    found = []
    if not is_numbered(table):
        for level, name in enumerate(table.index.names):
            found.append(_column(name or "", list(table.index.get_level_values(level))))
    for name, values in table.items():
        found.append(_column(name, list(values)))
    return found


def _has_interval(table: pd.DataFrame) -> bool:
    """Whether `low` and `high` are the ends of an interval. They may also be two classes."""
    if not table.columns.is_unique or not INTERVAL.keys() <= set(table.columns):
        return False
    low = pd.to_numeric(table["low"], errors="coerce")
    high = pd.to_numeric(table["high"], errors="coerce")
    return not pd.api.types.is_integer_dtype(low) and not (low > high).any()


def _column(name: Hashable, values: list[Any]) -> Column:
    title = header(name)
    numbers = np.array([value for value in values if _is_number(value)], dtype=float)
    write = _number_format(title, numbers)
    cells = []
    for value in values:
        text = write(float(value)) if _is_number(value) else words(value, 3)
        cells.append(EMPTY if text == MISSING else text)
    return Column(title, cells, numeric=0 < len(numbers) == len(cells) - cells.count(EMPTY))


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _number_format(title: str, numbers: np.ndarray) -> Callable[[float], str]:
    sizes = np.abs(numbers)
    largest = sizes.max(initial=0)
    if P_VALUE.search(title) and largest <= 1:
        if 0 < largest < SMALLEST_P and sizes.all():
            return "{:.1e}".format
        return lambda p: f"<{SMALLEST_P}" if 0 <= p < SMALLEST_P else f"{p:.3f}"
    if np.all(numbers == numbers.round()):
        is_label = re.search(r"\b(id|year|seed|pubmed|pmid)$", title, re.IGNORECASE)
        return "{:z.0f}".format if is_label else "{:z,.0f}".format
    if largest < 0.01:
        return "{:.1e}".format
    # The typical value sets the decimals, so that one large value does not blank the rest.
    typical = np.median(sizes)
    decimals = 3 if largest <= 1 else 2 if typical < 10 else 1 if typical < 1000 else 0
    return f"{{:z,.{decimals}f}}".format
