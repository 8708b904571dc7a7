"""The dates of a sheet. Whether the day or the month comes first is never guessed."""

import re
from contextlib import suppress
from datetime import datetime

import pandas as pd

from oncorepro.errors import InputError, some

ORDERS = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
UNMISTAKABLE = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d%b%Y")
EXCEL_ZERO = datetime(1899, 12, 30)


def as_days(dates: pd.DataFrame, order: str | None = None) -> pd.DataFrame:
    """Columns of dates as numbers of days. One `order` (dmy, mdy or ymd) holds for them all."""
    if order is not None and order not in ORDERS:
        raise InputError(f"The order of dates is one of {', '.join(ORDERS)}, not '{order}'.")
    cells = list(dates.stack().dropna().unique())
    readings = {}
    for name in [order] if order else ORDERS:
        readings[name] = {cell: _day(cell, ORDERS[name]) for cell in cells}
    whole = {name: days for name, days in readings.items() if None not in days.values()}
    if not whole:
        best = min(readings.values(), key=lambda days: list(days.values()).count(None))
        raise InputError(
            f"In {some(dates.columns)}, {some(cell for cell in cells if best[cell] is None)} "
            "cannot be read as the other dates are. Write dates as 2021-03-25, or NA."
        )
    days, *others = whole.values()
    if doubtful := [cell for cell in cells if any(other[cell] != days[cell] for other in others)]:
        raise InputError(
            f"The date {doubtful[0]} in {some(dates.columns)} may be {' or '.join(whole)} (day, "
            f"month, year). Say which, as in --value dates:order={next(iter(whole))}."
        )
    return dates.apply(lambda column: column.map(days)).astype(float)


def _day(cell: str, formats: tuple[str, ...]) -> int | None:
    if re.fullmatch(r"[2-6]\d{4}(\.0)?", cell):  # A date that Excel shows as a number.
        return EXCEL_ZERO.toordinal() + int(float(cell))
    plain = re.sub(r"[ T]\d\d?:\d\d.*", "", cell)
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0)?$", r"\1 \2 \3", plain)
    plain = re.sub(r"[-/., ]+", " ", plain)
    for form in (*UNMISTAKABLE, *formats):
        with suppress(ValueError):
            return datetime.strptime(plain, form).toordinal()
    return None
