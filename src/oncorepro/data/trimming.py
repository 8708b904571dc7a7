"""Cut a matrix of genes by samples down to what is used, without holding it twice."""

import numpy as np
import pandas as pd

from oncorepro.errors import InputError, some


def keep(values: np.ndarray, rows: np.ndarray, columns: np.ndarray | None = None) -> np.ndarray:
    """The marked rows and the listed columns. They overwrite `values`, which is then useless."""
    every = np.arange(values.shape[1])
    columns = every if columns is None else columns
    if not (values.flags.c_contiguous and values.flags.writeable):
        return values[np.ix_(rows, columns)].astype(float, order="C", copy=False)
    if rows.all() and np.array_equal(columns, every):
        return values
    places = np.flatnonzero(rows)
    kept = values.reshape(-1)[: len(places) * len(columns)].reshape(len(places), len(columns))
    for at in range(0, len(places), 256):  # No row moves down, so none is lost before it is read.
        kept[at : at + 256] = values[places[at : at + 256]][:, columns]
    return kept if kept.size > values.size / 2 else kept.copy()


def filled_part(
    numbers: np.ndarray, symbols: pd.Index, kept: list[int], table: pd.DataFrame, notes: list[str]
) -> tuple[np.ndarray, pd.Index, pd.DataFrame]:
    """The kept samples, less the genes with no name or no value and the samples with no value."""
    named = symbols != ""
    used = np.zeros(numbers.shape[1], bool)
    used[kept] = True
    known = ~np.isnan(numbers)
    valued = known.any(axis=1, where=used)
    rows = named & valued
    if len(symbols) >= 100:  # In a small panel, a sample of zeros can be real.
        known &= numbers != 0
    filled = known.any(axis=0, where=rows[:, None])[kept]
    del known
    if not filled.any():
        raise InputError("The matrix has no values for the samples of the sheet.")
    if nameless := (~named & valued).sum():
        notes.append(f"Rows that name no gene were left out: {nameless:,}.")
    if empty := [*symbols[named & ~rows], *table.index[~filled]]:
        notes.append(f"Left out, as they have no values: {some(empty)}.")
    return keep(numbers, rows, np.array(kept)[filled]), symbols[rows], table[filled]


def remarks_on(frame: pd.DataFrame) -> list[str]:
    """What is odd about samples by genes, but was left as it is."""
    values = frame.to_numpy()
    remarks = []
    if (gaps := np.isnan(values)).any():
        remarks.append(f"{gaps.sum():,} values are missing, in {gaps.any(axis=0).sum():,} genes.")
    constant = np.nanmin(values, axis=0) == np.nanmax(values, axis=0)
    if len(frame) > 1 and constant.any():
        remarks.append(f"The same in every sample: {some(frame.columns[constant], 3)}.")
    return remarks
