"""Times to an event, however a sheet records them, as `PREFIX_event` and `PREFIX_months`."""

import re
from collections.abc import Iterable

import pandas as pd

from oncorepro.data import clinical
from oncorepro.data.dates import as_days
from oncorepro.errors import InputError, some

MONTHS = {"months": 1, "days": 12 / 365.25, "years": 12, "weeks": 84 / 365.25}
UNITS = {"months": "months?|mos?|m", "days": "days?|d", "years": "years?|yrs?|y", "weeks": "weeks?"}
# The names of each common endpoint, and of its event, as `tables.key` spells them.
SPELLED = {
    "os": "os|(overall_)?survival",
    "rfs": "rfs|(relapse|recurrence)_free(_survival)?|(time_to_)?(relapse|recurrence)",
    "pfs": "pfs|progression_free(_survival)?",
    "dfs": "dfs|disease_free(_survival)?",
    "dss": "dss|disease_specific_survival",
    "efs": "efs|event_free_survival",
    "dmfs": "dmfs|distant_metastasis_free_survival",
    **{name: name for name in ("pfi", "dfi", "mfs", "drfs", "css", "ttp", "ttr", "bcr")},
}
HAPPENED = {
    "os": r"vital_status|dea(d|th)|died|deceased"
    r"|(death|outcome|status)_1_(yes|dead)(_0_(no|alive))?",
    "rfs": "relapsed?|recurrence|recurred",
    "pfs": "progression|progressed",
}
FOLLOWED = r"follow_?up|time|fu"
VAGUE_EVENT = r"event|status|fustat"
# Beside a column with one of these words in its name, a bare `status` need not mean death.
RIVAL = rf"(.*_)?({'|'.join([*SPELLED][1:])}|relapse|recur\w*|progression|dea(d|th)|died|alive"
RIVAL += r"|vital|censor\w*|mortality)(_.*)?"
CONTACT = r"(death_or_)?(last_)?(follow_?up|fu|contact|seen|visit|known_alive)(_or_death)?|end"
DATES = {
    "start_date": r"start|(initial_)?diagnosis|dx|surgery|operation|resection|randomi[sz]ation"
    r"|enroll?ment|entry|baseline|treatment_start",
    "contact_date": CONTACT,
    "os_date": "death",
    "rfs_date": "relapse|recurrence",
    "pfs_date": "progression",
}
OURS = rf"(?P<prefix>\w+)_(event|date|{'|'.join(MONTHS)})"


def prefixes(columns: Iterable[str]) -> list[str]:
    """The endpoints of a sample table: each has an event column and a time."""
    names = [str(name) for name in columns]
    stems = [name.removesuffix("_event") for name in names if name.endswith("_event")]
    return [stem for stem in stems if any(f"{stem}_{unit}" in names for unit in MONTHS)]


def is_outcome(name: str) -> bool:
    """Whether a column's name speaks of an endpoint."""
    words = "|".join([*SPELLED.values(), *HAPPENED.values(), FOLLOWED, VAGUE_EVENT])
    return bool(re.fullmatch(rf"(days_to_(last_)?)?({words})(_.*)?", name))


def _named(table: pd.DataFrame, *patterns: str) -> list[str]:
    """The columns that fit, those of the first pattern first."""
    found = [name for pattern in patterns for name in table if re.fullmatch(pattern, name)]
    return list(dict.fromkeys(found))


def _time(table: pd.DataFrame, prefix: str) -> tuple[str, str] | None:
    """The column of an endpoint's times, and their unit."""
    for unit in MONTHS:
        if f"{prefix}_{unit}" in table:
            return f"{prefix}_{unit}", unit
    for stem in [SPELLED.get(prefix, prefix), *([FOLLOWED] if prefix == "os" else [])]:
        for unit, spelled in UNITS.items():
            after = rf"({stem})(_?time)?_(in_)?({spelled})"
            if found := _named(table, after, rf"{unit}_(to_)?({stem})"):
                return found[0], unit
    return None


def _event(table: pd.DataFrame, prefix: str) -> str | None:
    """The column that says whether the event was seen, by its name or else by its words."""
    stem = SPELLED.get(prefix, prefix)
    found = _named(table, f"{prefix}_event", f"({stem})_(event|status|ind)", f"(event|e)_({stem})")
    found += [name for name in _named(table, prefix) if table[name].nunique() <= 2]
    found += _named(table, HAPPENED.get(prefix, ""))
    if prefix == "os" and len(found) > 1 and found[0] != "os_event":
        first, second = (_read_leniently(table[name]) for name in found[:2])
        if (first - second).abs().mean() > 0.1:
            raise InputError(
                f"Columns {some(found[:2])} disagree on who died. Name the right one, as in "
                f"--column os_event={found[1]}."
            )
    return found[0] if found else None


def _read_leniently(cells: pd.Series) -> pd.Series:
    return cells.map(clinical.meanings(cells, clinical.EVENTS)).astype(float)


def _death(table: pd.DataFrame) -> str | None:
    """The column of deaths, where none is named so."""
    for name in table:
        words = table[name].dropna().unique()
        own = not re.fullmatch(rf"(.*_)?({'|'.join([*SPELLED][1:])})(_.*)?", name)
        vital = own and 0 < len(words) <= 6 and clinical.meanings(table[name], clinical.VITAL)
        if vital and len(vital) == len(words):
            return name
    vague = _named(table, VAGUE_EVENT)
    if vague and (rivals := vague[1:] + _named(table, RIVAL)):
        rivals = [name for name in rivals if not name.startswith("days_to") and "date" not in name]
        if rivals:
            raise InputError(
                f"Beside {some(rivals)}, column `{vague[0]}` need not mean death. Name the column "
                f"that does, as in --column os_event={vague[0]}, or under `columns:` in cohort.yml."
            )
    return vague[0] if vague else None


def _unitless(table: pd.DataFrame, prefix: str) -> list[str]:
    stem = SPELLED.get(prefix, prefix) + (f"|{FOLLOWED}" if prefix == "os" else "")
    timed = _named(table, rf"({stem})_?time")
    return timed + [n for n in _named(table, stem) if n == "time" or table[n].nunique() > 2]


def _dated(table: pd.DataFrame, ours: str) -> list[str]:
    if ours in table:
        return [ours]
    what = DATES.get(ours, "")
    return _named(table, rf"date_(of_)?({what})|({what})_date") if what else []


def _spans(table: pd.DataFrame, prefix: str) -> dict[str, str]:
    """The columns from which a time follows: `event` and `contact`, and for dates a `start`."""
    death = _named(table, "days_to_death")
    contact = _named(table, "days_(to_)?last_follow_?up")
    if prefix == "os" and (death or contact):
        found = {"event": death, "contact": contact}
    else:
        found = {
            "event": _dated(table, f"{prefix}_date"),
            "contact": _dated(table, "contact_date"),
            "start": _dated(table, "start_date"),
            "death": [] if prefix == "os" else _dated(table, "os_date"),
        }
        if not found["start"] or not (found["event"] or (prefix == "os" and found["contact"])):
            return {}
    for role in ("start", "contact"):
        if len(found.get(role, [])) > 1:
            raise InputError(
                f"Times may be counted by {some(found[role])}. Choose one, as in "
                f"--column {role}_date={found[role][0]}."
            )
    return {role: names[0] for role, names in found.items() if names}


def name_endpoints(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Give the event and the time of each endpoint the package's names for them."""
    for prefix in dict.fromkeys([*SPELLED, *prefixes(table)]):
        time = _time(table, prefix)
        unitless = _unitless(table, prefix)
        if not (time or unitless or _spans(table, prefix) or prefix == "os"):
            continue
        event = _event(table, prefix)
        if prefix == "os" and not event and (time or unitless or _spans(table, prefix)):
            event = _death(table)
        if unitless and not time and not _spans(table, prefix):
            problem = (
                f"The times in column `{unitless[0]}` have no unit. Name it, as in --column "
                f"{prefix}_days={unitless[0]} (or {prefix}_months, {prefix}_years), or under "
                "`columns:` in cohort.yml."
            )
            if prefix == "os" and (event or unitless != ["time"]):
                raise InputError(problem)
            if event:
                notes.append(f"`{prefix}` is not used. {problem}")
            continue
        names = {event: f"{prefix}_event"} if event else {}
        if time and (event or prefix == "os"):
            names[time[0]] = f"{prefix}_{time[1]}"
        for old, new in names.items():
            if old != new:
                notes.append(f"Column `{old}` was read as `{new}`.")
        table = table.rename(columns=names)
    return table


def read_endpoints(
    table: pd.DataFrame, separator: str, order: str | None, notes: list[str]
) -> dict[str, pd.Series]:
    """The columns `PREFIX_event` and `PREFIX_months` of a table whose endpoints are named."""
    dated = [name.removesuffix("_date") for name in _named(table, r"\w+_date")]
    dated = [prefix for prefix in dated if f"{prefix}_event" in table]
    found = {}
    for prefix in dict.fromkeys([*SPELLED, *prefixes(table), *dated]):
        event = f"{prefix}_event"
        events = clinical.events(table[event]) if event in table else None
        units = [unit for unit in MONTHS if f"{prefix}_{unit}" in table]
        spans = {} if units else _spans(table, prefix)
        months = None
        if units:
            source = f"{prefix}_{units[0]}"
            months = clinical.measured(table[source], separator) * MONTHS[units[0]]
        elif spans and (events is not None or {"event", "contact"} <= set(spans)):
            source = spans.get("contact") or spans["event"]
            events, months = _from_spans(table, prefix, spans, events, separator, order, notes)
        if months is not None:
            from_portal = "start" not in spans and bool(spans)
            negative = _check_times(months, prefix, source, from_portal, notes)
            found[f"{prefix}_months"] = months.mask(negative)
            events = None if events is None else events.mask(negative)
        if events is not None:
            found[event] = events
        if (months is None) != (events is None):
            lacking = event if events is None else f"{prefix}_months"
            notes.append(
                f"{'Survival' if prefix == 'os' else f'`{prefix}`'} is not used: no `{lacking}` "
                f"was found. If the sheet has it, name it, as in --column {lacking}=NAME."
            )
    return found


def _from_spans(
    table: pd.DataFrame,
    prefix: str,
    spans: dict[str, str],
    events: pd.Series | None,
    separator: str,
    order: str | None,
    notes: list[str],
) -> tuple[pd.Series, pd.Series]:
    """Events and months, from the day of the event or else that of the last contact."""
    cells = table[list(dict.fromkeys(spans.values()))]
    if "start" in spans:
        days = as_days(cells, order)
        days = days.sub(days[spans["start"]], axis=0)
    else:
        days = cells.apply(clinical.measured, separator=separator)
    ends = pd.DataFrame({role: days[name] for role, name in spans.items()})
    ends = ends.reindex(columns=["event", "contact", "death"])
    last = ends["death"].fillna(ends["contact"])
    if events is None:
        events = ends["event"].notna().astype(float).where(ends["event"].notna() | last.notna())
    # One column of dates may serve for everyone. Beside a second, it must be the event's own.
    shared = "start" in spans and not {"event", "contact"} <= set(spans)
    shared &= not re.search("death|relapse|recurrence|progression", spans.get("event", ""))
    if shared:
        time = ends["event"].fillna(last)
    else:
        time = ends["event"].where(events == 1, last)
        if (clash := (events == 0) & ends["event"].notna()).any():
            notes.append(
                f"`{prefix}` is missing for {some(table.index[clash])}: the sheet says "
                f"{'alive' if prefix == 'os' else 'no event'}, yet gives a `{spans['event']}`."
            )
            time = time.mask(clash)
            events = events.mask(clash)
    if (untimed := events.notna() & time.isna()).any():
        notes.append(f"`{prefix}` has no time for {some(table.index[untimed])}.")
    until = " or else ".join(
        f"`{spans[role]}`" for role in ("event", "death", "contact") if role in spans
    )
    since = f" from `{spans['start']}`" if "start" in spans else ""
    notes.append(f"`{prefix}_months` is the time{since} to {until}.")
    return events, time * MONTHS["days"]


def _check_times(
    months: pd.Series, prefix: str, source: str, from_portal: bool, notes: list[str]
) -> pd.Series:
    """Refuse times that no patient has. The GDC's own negative ones are only marked."""
    known = months.dropna()
    if len(known) and (known.max() > 12 * 80 or known.median() > 12 * 25):
        raise InputError(
            f"`{source}` reaches {known.max() / 12:.0f} years, and its median is "
            f"{known.median() / 12:.0f}. If it holds ages or has another unit, name the right "
            f"column and unit, as in --column {prefix}_days=NAME; write NA for an unknown time."
        )
    negative = months < 0
    names = months.index[negative]
    if negative.any() and not (from_portal or names.str.startswith("TCGA-").all()):
        raise InputError(f"`{source}` is negative for {some(names)}. Correct it, or write NA.")
    if negative.any():
        notes.append(f"Survival (`{prefix}`) is missing for {some(names)}: the time is negative.")
    return negative
