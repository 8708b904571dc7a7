"""Which columns of a sheet record an endpoint. Names are as `tables.key` spells them."""

import re
from collections.abc import Iterable

import pandas as pd

from oncorepro.data import clinical
from oncorepro.errors import InputError, some

UNITS = {"months": "months?|mos?|m", "days": "days?|d", "years": "years?|yrs?|y", "weeks": "weeks?"}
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
    "os": r"vital_status|dea(d|th)|died|deceased|death_(event|status)"
    r"|(death|outcome|status)_1_(yes|dead)(_0_(no|alive))?",
    "rfs": "relapsed?|recurrence|recurred",
    "pfs": "progression|progressed",
}
FOLLOWED = r"follow_?up|time|fu"
VAGUE_EVENT = r"event|status|fustat"
OTHER = rf"(.*_)?({'|'.join([*SPELLED][1:])}|relapse|recur\w*|progression)(_.*)?"
VITAL = r"(.*_)?(dea(d|th)|died|alive|vital|censor\w*|mortality)(_.*)?"
DATES = {
    "start_date": r"(os_)?start|(initial_)?diagnosis|dx|surgery|operation|resection"
    r"|randomi[sz]ation|enroll?ment|entry|baseline|treatment_start",
    "contact_date": r"(death_or_)?(last_)?(follow_?up|fu|contact|seen|visit|known_alive)"
    r"(_or_death)?|(os_)?end",
    "os_date": "death",
    "rfs_date": "relapse|recurrence",
    "pfs_date": "progression",
}
OURS = rf"\w+_(event|date|{'|'.join(UNITS)})"


def own_prefixes(columns: Iterable[str]) -> list[str]:
    """The endpoints that a table names as the package does: `X_event`, beside its time."""
    names = [str(name) for name in columns]
    stems = [name.removesuffix("_event") for name in names if name.endswith("_event")]
    return [stem for stem in stems if any(f"{stem}_{unit}" in names for unit in [*UNITS, "date"])]


def is_outcome(name: str) -> bool:
    """Whether a column's name speaks of an endpoint."""
    words = "|".join([*SPELLED.values(), *HAPPENED.values(), FOLLOWED, VAGUE_EVENT])
    return bool(re.fullmatch(rf"(days_to_(last_)?)?({words})(_.*)?", name))


def _named(table: pd.DataFrame, *patterns: str) -> list[str]:
    """The columns that fit, those of the first pattern first."""
    found = [name for pattern in patterns for name in table if re.fullmatch(pattern, name)]
    return list(dict.fromkeys(found))


def _stems(prefix: str) -> list[str]:
    return [SPELLED["os"], FOLLOWED] if prefix == "os" else [SPELLED.get(prefix, prefix)]


def time_column(table: pd.DataFrame, prefix: str) -> tuple[str, str] | None:
    """The column of an endpoint's times, and their unit."""
    for unit in UNITS:
        if f"{prefix}_{unit}" in table:
            return f"{prefix}_{unit}", unit
    for stem in _stems(prefix):
        for unit, spelled in UNITS.items():
            after = rf"({stem})(_?time)?_(in_)?({spelled})"
            if found := _named(table, after, rf"{unit}_(to_)?({stem})"):
                return found[0], unit
    return None


def unitless(table: pd.DataFrame, prefix: str) -> list[str]:
    """The columns that hold an endpoint's times, but do not say in what."""
    stem = "|".join(_stems(prefix))
    bare = [name for name in _named(table, stem) if name == "time" or table[name].nunique() > 2]
    bare = [name for name in bare if not _holds_dates(table[name])]
    return _named(table, rf"({stem})_?time") + bare


def event_column(table: pd.DataFrame, prefix: str) -> str | None:
    """The column whose name says that it tells whether the event was seen."""
    if f"{prefix}_event" in table:
        return f"{prefix}_event"
    stem = SPELLED.get(prefix, prefix)
    found = _named(table, f"({stem})_(event|status|ind)", f"(event|e)_({stem})")
    found += [name for name in _named(table, prefix) if table[name].nunique() <= 2]
    found += [n for n in _named(table, HAPPENED.get(prefix, "")) if not _holds_dates(table[n])]
    if prefix == "os" and found:
        for other in [*found[1:], *_worded_deaths(table)]:
            if (_leniently(table[found[0]]) - _leniently(table[other])).abs().mean() > 0.1:
                raise InputError(
                    f"Columns `{found[0]}` and `{other}` disagree on who died. Name the right "
                    f"one, as in --column os_event={other}."
                )
    return found[0] if found else None


def _leniently(cells: pd.Series) -> pd.Series:
    return cells.map(clinical.meanings(cells, clinical.EVENTS)).astype(float)


def _worded_deaths(table: pd.DataFrame) -> list[str]:
    """The columns that hold only such words as `Dead` and `Alive`."""
    found = []
    for name in table:
        words = table[name].nunique()
        fits = 0 < words <= 6 and not re.fullmatch(OTHER, name)
        if fits and len(clinical.meanings(table[name], clinical.VITAL)) == words:
            found.append(name)
    return found


def contradictions(table: pd.DataFrame, events: pd.Series) -> dict[str, pd.Index]:
    """The samples whose `os_event` another column gainsays in words, by that column."""
    found = {}
    for name in _worded_deaths(table):
        differs = (_leniently(table[name]) - events).abs() > 0
        if differs.any():
            found[name] = table.index[differs]
    return found


def death_column(table: pd.DataFrame, whole: pd.DataFrame) -> str | None:
    """The column of deaths, where none is named so. `whole` has the other endpoints' too."""
    if worded := _worded_deaths(table):
        return worded[0]
    vague = _named(table, VAGUE_EVENT)
    rivals = [name for name in _named(whole, OTHER, VITAL) if not re.search("days_to|date", name)]
    if vague and (rivals := vague[1:] + rivals):
        raise InputError(
            f"Beside {some(rivals)}, column `{vague[0]}` need not mean death. Name the column "
            f"that does, as in --column os_event={vague[0]}, or under `columns:` in cohort.yml."
        )
    return vague[0] if vague else None


def has_only_dates(table: pd.DataFrame) -> bool:
    """Whether nothing but dates could give the time of overall survival."""
    counted = _named(table, "days_to_death", "days_(to_)?last_follow_?up")
    timed = counted or time_column(table, "os") or unitless(table, "os")
    return bool(_dated(table, "start_date")) and not timed


def _dated(table: pd.DataFrame, ours: str) -> list[str]:
    if ours in table:
        return [ours]
    what = DATES.get(ours, "")
    bare = [name for name in _named(table, what) if _holds_dates(table[name])]
    return _named(table, rf"date_(of_)?({what})|({what})_date") + bare if what else []


def _holds_dates(cells: pd.Series) -> bool:
    return bool(cells.dropna().str.match(r"\w{1,9}[-/. ]+\w{1,9}[-/., ]+\d{2}").mean() > 0.5)


def span_columns(table: pd.DataFrame, prefix: str) -> dict[str, str]:
    """The columns from which a time follows: `event`, `death`, `contact`, and a date's `start`."""
    found = {
        "event": _named(table, "days_to_death"),
        "contact": _named(table, "days_(to_)?last_follow_?up")[:1],
    }
    if prefix != "os" or not any(found.values()):
        found = {
            "event": _dated(table, f"{prefix}_date"),
            "death": [] if prefix == "os" else _dated(table, "os_date"),
            "contact": _dated(table, "contact_date"),
            "start": _dated(table, "start_date"),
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
