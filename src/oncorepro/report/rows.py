"""Results by name, as a table for `run.table` or `ladder`."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import pandas as pd

from oncorepro.audit.controls import Control


def table_of(rows: Mapping[Any, Any], *names: str) -> pd.DataFrame:
    """A table with a row for each key.

    Parameters
    ----------
    rows
        A key is a name, or a tuple of names. A dictionary or Series gives its own columns, and a
        number gives `value`. An estimate, or a result that has one, gives `value`, `low` and
        `high`. None gives no row.
    names
        What each part of a key is called.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> rows = {("Ours", "Inside the folds"): held_out, ("Controls", "Random genes"): control}
    >>> ladder(table_of(rows, "section", "protocol"), "AUC")
    """
    cells = {key: _cells(row) for key, row in rows.items() if row is not None}
    if len(names) > 1:
        index: pd.Index = pd.MultiIndex.from_tuples(list(cells), names=names)
    else:
        index = pd.Index(list(cells), name=names[0] if names else None)
    return pd.DataFrame(list(cells.values()), index)


def _cells(row: Any) -> dict[Any, Any]:
    if isinstance(row, Mapping | pd.Series):
        return dict(row)
    if isinstance(row, Real):
        return {"value": row}
    return getattr(row, "estimate", row)._asdict()


def control_table(controls: Mapping[str, Control]) -> pd.DataFrame:
    """The median, range and p-value of each control's runs, beside the figure that it faces."""
    rows = {name: {"ours": each.observed} | each.summary() for name, each in controls.items()}
    return table_of(rows, "control")


def p_words(control: Control) -> str:
    """A control's p-value for a sentence. It says so if more runs could move it across 0.05."""
    doubt = "" if control.settled else ", which is borderline"
    return f"p = {control.p:.2g}{doubt}"
