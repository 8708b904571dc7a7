"""The survival outcome `y`, a row a patient, in any of the forms that estimators are given."""

from typing import Any

import numpy as np
import pandas as pd

from oncorepro.errors import InputError

MONTHS = {"months": 1.0, "days": 12 / 365.25, "years": 12.0}


def endpoints(table: pd.DataFrame) -> list[str]:
    """The prefixes, such as `os` and `rfs`, for which a table has an event and a time."""
    prefixes = [name[:-6] for name in map(str, table.columns) if name.endswith("_event")]
    return [p for p in prefixes if any(f"{p}_{unit}" in table for unit in MONTHS)]


def endpoint_table(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """One endpoint of a sample table as `time`, in months, and `event`."""
    unit = next(unit for unit in MONTHS if f"{prefix}_{unit}" in table)
    months = table[f"{prefix}_{unit}"].astype(float) * MONTHS[unit]
    return pd.DataFrame({"time": months, "event": table[f"{prefix}_event"].astype(float)})


def outcome(y: Any, beside: object = None) -> tuple[np.ndarray, np.ndarray]:
    """Follow-up times and whether each ends in the event, checked against the rows of `beside`.

    `y` is a table with `time` and `event`; a sample table, of which overall survival or the only
    endpoint is taken; or scikit-survival's array of records.
    """
    table = _table(y)
    if isinstance(y, pd.DataFrame) and isinstance(beside, pd.DataFrame | pd.Series):
        _check_rows(y, beside)
    time = table["time"].to_numpy(dtype=float, na_value=np.nan)
    event = table["event"].to_numpy(dtype=float, na_value=np.nan)
    if not (np.all(time >= 0) and np.all((event == 0) | (event == 1))):
        raise InputError(
            "Each patient needs a time of zero or more and an event of 0 or 1. "
            "`Cohort.with_survival()` keeps those who have both."
        )
    return time, event == 1


def _table(y: Any) -> pd.DataFrame:
    if isinstance(y, np.ndarray) and len(y.dtype.names or ()) == 2:
        return pd.DataFrame(y).set_axis(["event", "time"], axis=1)
    if isinstance(y, pd.DataFrame):
        if list(y.columns) == ["time", "event"]:
            return y
        found = endpoints(y)
        if "os" in found or len(found) == 1:
            return endpoint_table(y, "os" if "os" in found else found[0])
        if "time" in y and "event" in y:
            return y
    raise InputError(
        "Survival needs a table with the columns `time` and `event`, or `os_months` and `os_event`."
    )


def _check_rows(y: pd.DataFrame, beside: pd.DataFrame | pd.Series) -> None:
    if not beside.index.equals(y.index):
        raise InputError("The survival table lists other samples than the data. Align the rows.")


def event_table(time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each patient's place among the distinct times, and those at risk and the events at each."""
    _, place, leaving = np.unique(time, return_inverse=True, return_counts=True)
    return place, leaving[::-1].cumsum()[::-1], np.bincount(place, weights=event)


def survival_before(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The Kaplan-Meier estimate just before each patient's own time."""
    place, at_risk, deaths = event_table(time, event)
    return np.append(1, np.cumprod(1 - deaths / at_risk))[place]


def followed_before(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """The chance of being uncensored just before each patient's own time. Events go first."""
    place, at_risk, _ = event_table(time, event)
    return at_risk[place] / len(time) / survival_before(time, event)
