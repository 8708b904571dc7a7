"""Times to an event, however a sheet records them, as `PREFIX_event` and `PREFIX_months`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncorepro.data import clinical
from oncorepro.data import endpoint_names as names
from oncorepro.data.dates import as_days
from oncorepro.errors import InputError, some

MONTHS = {"months": 1, "days": 12 / 365.25, "years": 12, "weeks": 84 / 365.25}


@dataclass(frozen=True)
class Reading:
    """How the cells were set apart, and the user's word on codes and on the order of dates.

    A sheet that `write_cohort` has `stored` was understood once, and is not doubted again.
    """

    separator: str
    codes: Mapping[str, Mapping[Any, Any]]
    order: str | None
    stored: bool = False


def read_endpoints(
    table: pd.DataFrame, how: Reading, notes: list[str]
) -> tuple[pd.DataFrame, dict[str, pd.Series]]:
    """The other columns of a table of text, and the events and months of each endpoint.

    Beside a sound overall survival or a group, a fault in another endpoint costs only that one.
    Beside a group, so does a fault in dates, which a sheet may hold for other ends.
    """
    survival = rf"{names.SPELLED['os']}|{names.FOLLOWED}"
    own = [prefix for prefix in names.own_prefixes(table) if not re.fullmatch(survival, prefix)]
    rest = table
    found: dict[str, pd.Series] = {}
    faults: dict[str, InputError] = {}
    for prefix in dict.fromkeys([*own, *names.SPELLED]):
        said: list[str] = []
        try:
            used, columns = _read_one(rest, table, prefix, how, said)
        except InputError as error:
            if prefix == "os" and not ("group" in table and names.has_only_dates(table)):
                raise
            faults[prefix] = error
            continue
        notes += said
        rest = rest.drop(columns=used)
        found |= columns
    for prefix, fault in faults.items():
        if "group" not in table and not {"os_months", "os_event"} <= set(found):
            raise fault
        notes.append(f"{_title(prefix)} is not used. {fault}")
        # Under its own name, the column would pass for a checked one.
        rest = rest.rename(columns={f"{prefix}_event": f"{prefix}_event_as_given"})
    return rest, found


def _read_one(
    table: pd.DataFrame, whole: pd.DataFrame, prefix: str, how: Reading, notes: list[str]
) -> tuple[list[str], dict[str, pd.Series]]:
    """The columns that one endpoint replaces, and its own."""
    time = names.time_column(table, prefix)
    spans = {} if time else names.span_columns(table, prefix)
    vague = [] if time or spans else names.unitless(table, prefix)
    event = names.event_column(table, prefix)
    if prefix == "os" and not event and (time or spans or vague):
        event = names.death_column(table, whole)
    if vague and (event or (prefix == "os" and vague != ["time"])):
        problem = (
            f"The times in column `{vague[0]}` have no unit. Name it, as in --column "
            f"{prefix}_days={vague[0]} (or {prefix}_months, {prefix}_years), or under `columns:` "
            "in cohort.yml."
        )
        if prefix == "os":
            raise InputError(problem)
        notes.append(f"`{prefix}` is not used. {problem}")
        return [], {}
    if prefix != "os" and not (spans or (time and event)):
        if time:
            notes.append(_lacks(prefix, "event"))
        return [], {}
    used = []
    events = months = None
    if event:
        cells = table[event].rename(f"{prefix}_event")
        coded = how.codes.get(f"{prefix}_event", {}) if event != cells.name else {}
        cells = clinical.decoded(cells, coded)
        events = clinical.events(cells)
        if event != cells.name:
            _check_meaning(event, cells, events)
        used.append(event)
        if event != cells.name:
            notes.append(f"Column `{event}` was read as `{cells.name}`.")
    if prefix == "os" and events is not None:
        for name, who in names.contradictions(table, events).items():
            notes.append(f"`{name}` contradicts `{event}`, which was used, for {some(who)}.")
    if time:
        source, unit = time
        cells = table[source]
        if source != f"{prefix}_{unit}":
            notes.append(f"Column `{source}` was read as `{prefix}_{unit}`.")
            cells = clinical.decoded(cells, how.codes.get(f"{prefix}_{unit}", {}))
        months = _without_code(clinical.measured(cells, how.separator)) * MONTHS[unit]
        used.append(source)
        for unit, length in MONTHS.items():
            if (other := f"{prefix}_{unit}") in table and other != source:
                gap = (clinical.numbers(table[other], how.separator) * length - months).abs()
                if (gap > length + 1 + 0.05 * months).mean() > 0.1:
                    raise InputError(
                        f"`{source}` and `{other}` give different times. Choose one, as in "
                        f"--column {other}={other}."
                    )
                used.append(other)
    elif spans and (event or {"event", "contact"} <= set(spans)):
        source = spans.get("contact") or spans["event"]
        events, months = _from_spans(table, prefix, spans, events, how, notes)
    if months is not None:
        from_portal = bool(spans) and "start" not in spans
        negative = _check_times(months, prefix, source, from_portal, how.stored, notes)
        months = months.mask(negative)
        events = None if events is None else events.mask(negative)
    if (months is None) != (events is None):
        notes.append(_lacks(prefix, "event" if events is None else "months"))
    columns = {f"{prefix}_event": events, f"{prefix}_months": months}
    return used, {name: cells for name, cells in columns.items() if cells is not None}


def _check_meaning(source: str, cells: pd.Series, events: pd.Series) -> None:
    """Refuse a column of another name than ours whose cells can be read in two ways."""
    answers = cells.str.fullmatch("(?i)y(es)?|true").eq(True)
    if answers.any() and re.search("(survival|vital|free|^os)(_status)?$", source):
        raise InputError(
            f"In `{source}`, {cells[answers].iloc[0]} may mean that the patient is well, or the "
            f"opposite. Say what each value means, as in --value {cells.name}:yes=0,no=1."
        )
    if events.count() and events.min() == 1 and events.isna().mean() > 0.2:
        raise InputError(
            f"`{source}` marks only events, and is empty for the rest. Write 0 for those who had "
            f"none, or if that is unknown, say --column {cells.name}={source}."
        )


def _without_code(times: pd.Series) -> pd.Series:
    """Refuse a row of nines that lies far beyond every other time."""
    top = times.max()
    codes = (9999, 99999) if "day" in str(times.name) else (999, 9999)
    if top in codes and times[times < top].max() < top / 3:
        raise InputError(
            f"In `{times.name}`, {top:g} lies far from the rest. If it stands for a missing time, "
            f"say --value {times.name}:{top:g}=NA."
        )
    return times


def _lacks(prefix: str, part: str) -> str:
    return (
        f"{_title(prefix)} is not used: no `{prefix}_{part}` was found. "
        f"If the sheet has it, name it, as in --column {prefix}_{part}=NAME."
    )


def _from_spans(
    table: pd.DataFrame,
    prefix: str,
    spans: dict[str, str],
    events: pd.Series | None,
    how: Reading,
    notes: list[str],
) -> tuple[pd.Series, pd.Series]:
    """Events and months, from the day of the event or else that of the last contact."""
    cells = table[list(dict.fromkeys(spans.values()))]
    if "start" in spans:
        days = as_days(cells, how.order)
        days = days.sub(days[spans["start"]], axis=0)
    else:
        days = cells.apply(clinical.measured, separator=how.separator)
    ends = pd.DataFrame({role: days[name] for role, name in spans.items()})
    ends = ends.reindex(columns=["event", "death", "contact"])
    dated = ends["event"].notna()
    last = ends["death"].fillna(ends["contact"])
    if events is None:
        events = dated.astype(float).where(dated | last.notna())
    # One column of dates may serve for everyone, unless it is named after the event.
    if "start" in spans and "event" not in spans:
        time = last
    elif spans.get("event") == f"{prefix}_date" and "contact" not in spans:
        time = ends["event"]
    else:
        time = ends["event"].where(events == 1, last)
        if (clash := (events == 0) & dated).any():
            notes.append(
                f"{_title(prefix)} is missing for {some(table.index[clash])}: the sheet says "
                f"{'alive' if prefix == 'os' else 'no event'}, yet gives a `{spans['event']}`."
            )
            time = time.mask(clash)
            events = events.mask(clash)
        for event, role in ((1, "event"), (0, "contact")):
            if role not in spans and (events == event).any() and not (event == 0 and last.count()):
                # With the times of only the dead, or only the living, every figure would be wrong.
                notes.append(f"{_title(prefix)} is not used: the sheet has no day of {role}.")
                return events, pd.Series(float("nan"), table.index)
    if (untimed := events.notna() & time.isna()).any():
        notes.append(f"{_title(prefix)} has no time for {some(table.index[untimed])}.")
    until = " or else ".join(f"`{name}`" for role, name in spans.items() if role != "start")
    since = f" from `{spans['start']}`" if "start" in spans else ""
    notes.append(f"`{prefix}_months` is the time{since} to {until}.")
    return events, time * MONTHS["days"]


def _title(prefix: str) -> str:
    return "Survival" if prefix == "os" else f"`{prefix}`"


def _check_times(
    months: pd.Series, prefix: str, source: str, from_portal: bool, stored: bool, notes: list[str]
) -> pd.Series:
    """Refuse times that no patient has. The GDC's own negative ones are only marked."""
    known = months.dropna()
    if not stored and (known.max() > 12 * 80 or known.median() > 12 * 25):
        raise InputError(
            f"`{source}` reaches {known.max() / 12:.0f} years, and its median is "
            f"{known.median() / 12:.0f}. If it holds ages or has another unit, name the right "
            f"column and unit, as in --column {prefix}_days=NAME; write NA for an unknown time."
        )
    negative = months < 0
    who = months.index[negative]
    if negative.any() and not (from_portal or who.str.startswith("TCGA-").all()):
        raise InputError(
            f"The time by `{source}` is negative for {some(who)}. Correct it, or write NA."
        )
    if negative.any():
        notes.append(f"{_title(prefix)} is missing for {some(who)}: the time is negative.")
    return negative
