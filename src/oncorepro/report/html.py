"""HTML, all of it from the templates beside this file, which escape whatever comes in."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from oncorepro.report.claims import TOLERANCES, VERDICTS
from oncorepro.report.columns import columns, header
from oncorepro.report.text import words

Row = Mapping[str, Any]


def _prose(text: str) -> Markup:
    """Escaped text, with each name in backticks set as code."""
    return Markup(re.sub(r"`([\w .=/-]+)`", r"<code>\1</code>", str(escape(text))))


def _breakable(text: str) -> Markup:
    """Escaped text, in which a name such as KEGG_CELL_CYCLE may wrap at its underscores."""
    return escape(text).replace("_", Markup("_<wbr>"))


def setting(value: Any) -> str:
    """A parameter's value as it is typed on the command line."""
    if value is None or value == "" or value == []:
        return "none"
    if isinstance(value, list):
        return ", ".join(setting(item) for item in value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _tally(claims: Iterable[Row]) -> dict[str, int]:
    counts = Counter(claim["verdict"] for claim in claims)
    order = dict.fromkeys([*VERDICTS, *counts])
    return {verdict: counts[verdict] for verdict in order if counts[verdict]}


TEMPLATES = Environment(
    loader=PackageLoader("oncorepro.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    words=words, header=header, prose=_prose, breakable=_breakable, tally=_tally, setting=setting
)
TEMPLATES.tests["transcribed"] = lambda cohort: "model-transcribed" in cohort["note"].lower()
TEMPLATES.globals.update(TOLERANCES=TOLERANCES)


def render(macro: str, *args: Any, **kwargs: Any) -> str:
    """The HTML that a macro gives. `parts.table` is the macro `table` of templates/parts.html."""
    template, name = macro.split(".")
    module = TEMPLATES.get_template(f"{template}.html").module
    return str(getattr(module, name)(*args, **kwargs))


def paragraph(text: str, kind: str = "note") -> str:
    """A paragraph. A `finding`, `conclusion`, `skipped` or `simulated` one is set apart."""
    return render("parts.paragraph", text, kind)


def bullets(items: Iterable[str]) -> str:
    """A list."""
    return render("parts.bullets", list(items))


def dropdown(title: str, items: Sequence[str]) -> str:
    """A list that is folded away under its title; nothing if it is empty."""
    return render("parts.dropdown", title, items)


def frame(
    table: pd.DataFrame, caption: str = "", rows: int = 20, label: str = "", anchor: str = ""
) -> str:
    """The first `rows` rows of a table, under its `label` ("Table 2") and caption."""
    if table.empty:
        caption += " There is nothing to list."
    elif len(table) > rows:
        caption += f" The first {rows} of {len(table):,} rows are shown."
    shown = [] if table.empty else columns(table.head(rows))
    return render("parts.frame", shown, caption.strip(), label, anchor)


def claims_table(claims: Sequence[Row]) -> str:
    """Each claim, what the paper and we found, and the verdict with its reason."""
    return render("claims.table", claims)


def cohorts_table(cohorts: Iterable[Row]) -> str:
    """The cohorts of a run, each with its caveat."""
    return render("parts.cohorts", list(cohorts))
