"""From a sheet as people keep it to the sample table of a `Cohort`."""

import re
from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from oncorepro.cohort import GROUPS, group_of
from oncorepro.data import clinical
from oncorepro.data.endpoint_names import OURS
from oncorepro.data.endpoints import MONTHS, Reading, read_endpoints
from oncorepro.data.tables import key
from oncorepro.errors import InputError, some

# Other names of each column, as `key` spells them, the clearest first.
NAMES = {
    "sample": [r"sample_?(id|name|barcode)|geo_(id|accession)|gsm(_id)?"],
    "patient": [
        r"(case_)?submitter_id|bcr_patient_barcode",
        r"(patient|case|subject|donor|participant|individual)s?(_?(id|barcode|no|number))?",
        r"pairs?(_?(id|no|number))?",
    ],
    "group": [],
    "stage": [
        r"(ajcc_)?(pathologic(al)?_|p_?)(tumou?r_|tnm_)?stage",
        r"(ajcc|tnm|figo)_(tumou?r_|tnm_)?stage",
        r"tumou?r_stage",
    ],
    "age": [
        r"age_(in_)?(years|yrs|y)|age_at_(surgery|index|initial_pathologic_diagnosis)",
        r"age_at_diagnosis|diagnosis_age",
    ],
    "sex": [r"gender"],
    "batch": [r"batch_(id|number|no)", r"(seq|sequencing|rna_?seq|array|processing)_batch"],
    "tissue": [],
    "resistance": [],
    "library_size": [r"lib_size|total_(reads|counts)"],
}
# These names mean many things, so they count only where the values bear them out.
MAYBE_GROUP = r"(tissue_)?type|tissue|condition|class|label|status|diagnosis|source_name"
WORDS = {"stage": clinical.stages, "sex": clinical.sexes}


def is_ours(name: str) -> bool:
    """Whether the package gives a column of this name a meaning."""
    return name in NAMES or bool(re.fullmatch(OURS, name))


def as_text(sheet: pd.DataFrame) -> pd.DataFrame:
    """The filled columns as text, each under one plain name."""
    names = [key(name) or f"column_{k + 1}" for k, name in enumerate(sheet.columns)]
    columns: dict[str, pd.Series] = {}
    for name, (_, given) in zip(names, sheet.reset_index(drop=True).items(), strict=True):
        cells = clinical.text(given.rename(name))
        if cells.isna().all() or (name in columns and cells.equals(columns[name])):
            continue
        if name in columns and is_ours(name):
            raise InputError(f"The sample sheet has two columns named {name}. Rename one.")
        columns[f"{name}_{len(columns) + 1}" if name in columns else name] = cells
    return pd.DataFrame(columns)


def choices(columns: Mapping[str, Any], present: list[str]) -> dict[str, str]:
    """The user's word on columns, from our name to the sheet's, whichever way it was written."""
    chosen = {}
    for pair in columns.items():
        ours, theirs = map(key, pair)
        if theirs not in present and ours in present and is_ours(theirs):
            theirs, ours = map(key, pair)
        if not is_ours(ours) or theirs not in present:
            raise InputError(
                f"Cannot map {pair[0]} to {pair[1]}. One must be among {', '.join(NAMES)}, or an "
                "endpoint's such as os_event, rfs_days or pfs_months; the other a filled column "
                f"of the sheet: {some(present, 30)}."
            )
        chosen[ours] = theirs
    return chosen


def name_columns(table: pd.DataFrame, stated: Mapping[str, str], notes: list[str]) -> pd.DataFrame:
    """A table of text under the package's column names. `stated` maps those to the sheet's."""
    chosen = {ours: theirs for ours, theirs in stated.items() if theirs in table}
    for ours, patterns in NAMES.items():
        free = [name for name in table if name not in stated.values()]
        fitting = [name for pattern in patterns for name in free if re.fullmatch(pattern, name)]
        if fitting and ours not in chosen and ours not in table:
            chosen[ours] = fitting[0]
    notes += [f"Column `{old}` was read as `{new}`." for new, old in chosen.items() if new != old]
    replaced = [*chosen, *chosen.values()]
    for ours in stated:
        prefix, _, unit = ours.rpartition("_")
        if unit in MONTHS:
            replaced += [f"{prefix}_{other}" for other in MONTHS]
    named = pd.DataFrame({new: table[old] for new, old in chosen.items()}, table.index)
    return pd.concat([named, table.drop(columns=replaced, errors="ignore")], axis=1)


def interpret(
    table: pd.DataFrame,
    values: Mapping[str, Any],
    separator: str,
    notes: list[str],
    stored: bool = False,
) -> pd.DataFrame:
    """Give each column its type. `values` says, by column, what the sheet's own codes mean."""
    if not all(isinstance(codes, Mapping) for codes in values.values()):
        raise InputError("`values` gives codes for each column, as in os_event: {1: alive}.")
    codes = {key(name): meanings for name, meanings in values.items()}
    order = codes.pop("dates", {}).get("order")
    table = table.copy()
    if "column_1" in table and table["column_1"].fillna("").str.isdigit().all():
        del table["column_1"]  # The row numbers that R and pandas write.
    for name in codes.keys() & set(table.columns):
        table[name] = clinical.decoded(table[name], codes[name])
    unused = codes.keys() - set(table.columns)
    table = _find_group(table, codes, notes)
    if "group" in unused and "group" in table:
        table["group"] = clinical.decoded(table["group"], codes["group"])
    table, timed = read_endpoints(table, Reading(separator, codes, order, stored), notes)
    endpoints = {name.rpartition("_")[0] for name in timed}
    if any(name not in table and name.rpartition("_")[0] not in endpoints for name in unused):
        names = some([*table, *timed], 30)
        raise InputError(f"`values` needs codes for one of these columns: {names}.")
    typed = {}
    for name in table:
        if name == "group":
            typed[name] = _groups(table[name], codes.get("group", {}), notes)
        else:
            typed[name] = _typed(table[name], separator, notes)
    return pd.DataFrame(typed | timed, table.index)


def _find_group(table: pd.DataFrame, coded: Container[str], notes: list[str]) -> pd.DataFrame:
    """Find the group under a vague name."""
    vague = [name for name in table if re.fullmatch(MAYBE_GROUP, name)]
    for name in table.columns.intersection(["sample_type"]).tolist() + vague:
        meant = [group_of(cell) for cell in table[name].dropna().unique()]
        if "group" in table:
            own = not any(map(group_of, table["group"].dropna().unique()))
            if own and {"tumor", "normal"} <= set(meant) and "group" not in coded:
                raise InputError(
                    f"`{name}` tells tumours from normals, and `group` holds other classes. Say "
                    f"--column group={name}, or give `group` another name in the sheet."
                )
            continue
        if any(meant) if name == "sample_type" else all(meant) and len(meant) > 1:
            # The GDC's "FFPE Scrolls" tells how a sample was kept, and not what it is.
            table = table.copy().assign(group=table[name].mask(table[name] == "FFPE Scrolls"))
            table = table if name == "tissue" else table.drop(columns=name)
            notes.append(f"Column `{name}` was read as `group`.")
    return table


def _groups(cells: pd.Series, codes: Mapping[Any, Any], notes: list[str]) -> pd.Series:
    groups = clinical.groups(cells, [str(meaning) for meaning in codes.values()])
    if not cells.dropna().eq(groups.dropna()).all():
        notes.append(
            f"In `group`, these were read: {some((cells + ' as ' + groups).dropna(), 12)}."
        )
    if own := [name for name in groups.dropna() if name not in GROUPS]:
        notes.append(f"The groups {some(own)} keep their names, and are not taken for normals.")
    return groups


def _typed(cells: pd.Series, separator: str, notes: list[str]) -> pd.Series:
    name = str(cells.name)
    if name in ("patient", "batch"):
        _check_merged(cells)
    if name in ("patient", "batch", "tissue"):
        # `P1` and `p1` are one patient, who must not end up on both sides of a split.
        return clinical.one_spelling(cells)
    if name == "resistance":
        return clinical.measured(cells, separator)
    if name in WORDS:
        typed = WORDS[name](cells)
    elif name == "age":
        typed = clinical.numbers(cells, separator)
        if typed.count() and typed.median() > 150:
            notes.append("`age` was taken to be in days, as the GDC gives it.")
            typed = typed / 365.25
        typed = typed.where(typed.between(0, 125))
    else:
        return _as_given(cells, separator, notes)
    if lost := list(cells[typed.isna()].dropna()):
        notes.append(f"In `{name}`, {some(lost)} became missing ({len(lost)} samples).")
    return typed


def _check_merged(cells: pd.Series) -> None:
    """Refuse names that each stand once for a set of rows, as merged cells are saved."""
    filled = cells.count()
    if 1 < filled == cells.nunique() < len(cells) and len(cells) % filled == 0 and len(cells) > 4:
        raise InputError(
            f"`{cells.name}` is filled for only {filled} of {len(cells)} samples, and no name "
            "occurs twice. If its cells were merged, write the name in every row."
        )


def _as_given(cells: pd.Series, separator: str, notes: list[str]) -> pd.Series:
    """Numbers as numbers, truth values as such, and other words as they are."""
    with suppress(InputError):
        numbers = clinical.numbers(cells, separator)
        if numbers.count() == cells.count():
            return numbers
        if numbers.count() > 0.8 * cells.count() and numbers.nunique() > 5:
            odd = some(cells[numbers.isna()].dropna(), 3)
            notes.append(f"`{cells.name}` is read as words, not numbers, since it holds {odd}.")
    flags = cells.fillna("").str.lower().map({"true": True, "false": False})
    if flags.count() == cells.count():
        return flags
    words = clinical.one_spelling(cells)
    if words.nunique() < cells.nunique():
        notes.append(f"In `{cells.name}`, spellings of one word were taken together.")
    return words
