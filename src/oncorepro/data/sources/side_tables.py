"""The tables beside a matrix, which some chapters can do without."""

from collections.abc import Iterator
from contextlib import contextmanager

from oncorepro.data.sources.download import setting_aside
from oncorepro.errors import InputError

SIDE_TABLES = {"clinical": "clinical data", "survival": "survival", "body_size": "body sizes"}


class SideTableError(InputError):
    """A cohort's side table of this `kind` cannot be had."""

    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(cause)
        self.kind = kind


@contextmanager
def side_table(kind: str) -> Iterator[None]:
    """Mark a failure as one that costs only this table."""
    try:
        with setting_aside():
            yield
    except InputError as error:
        raise SideTableError(kind, str(error)) from error
