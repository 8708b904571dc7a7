"""Whether a matrix holds counts, linear values or logarithms. Where two fit, the user is asked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oncorepro.cohort import Scale
from oncorepro.data.tables import MISSING
from oncorepro.errors import InputError

SCALES: dict[str, Scale] = {
    "counts": "counts",
    "linear": "linear",
    "log2": "log2",
    "log10": "log2",
    "z": "log2",
    "ct": "log2",
}
FIX = "with --scale, or `scale:` in cohort.yml"
HIGHEST_LOG = 32
LAST_CYCLE = 40
MANY_GENES = 2_000  # Among so many, some are strongly expressed.
CODES = (99, 999, 9999, 99999, 999999, 99.9, 99.99, 999.9, 999.99)


def without_codes(values: np.ndarray, codes: Mapping[Any, Any], notes: list[str]) -> np.ndarray:
    """The values, with the numbers that the user calls missing as such."""
    for code, meaning in codes.items():
        if (
            str(meaning).lower() not in MISSING
            or not str(code).strip("-").replace(".", "").isdigit()
        ):
            raise InputError("A number in the matrix can only mean NA: --value expression:999=NA.")
        coded = values == float(code)
        values = np.where(coded, np.nan, values)
        notes.append(f"{coded.sum():,} values of {code} were taken as missing.")
    return values


def settle_scale(
    values: np.ndarray,
    stated: str | None,
    expected: str | None,
    notes: list[str],
    genes: Sequence[str],
    samples: Sequence[str],
) -> tuple[np.ndarray, Scale]:
    """Check a `stated` scale against genes by samples, or infer one. `expected` settles a doubt."""
    low = np.nanmin(values)
    high = np.nanmax(values)
    if np.isinf([low, high]).any():
        raise InputError("The matrix has infinite values. Take log2(x + 1), not log2(x).")
    scale = None if stated is None else stated.strip().lower()
    scale = "z" if scale in ("zscore", "z-score", "zscores", "z-scores") else scale
    if scale and scale not in SCALES:
        raise InputError(f"The scale must be one of {', '.join(SCALES)}, not '{stated}'.")
    possible = possible_scales(values)
    if (stray := _stray(values, low, high, scale, possible)) is not None:
        row, column = np.argwhere(values == stray)[0]
        raise InputError(
            f"The value {stray:g} of {genes[row]} in {samples[column]} lies far from the rest. If "
            f"it stands for a missing value, say --value expression:{stray:g}=NA. If it is real, "
            f"name the scale (linear or z) {FIX}."
        )
    found = f"The values run from {low:.4g} to {high:.4g}"
    if not scale:
        if expected and possible == ["z"]:
            possible = ["z", "log2", "log10"]
        # A model's scale says nothing of the base of a logarithm, or of which way it runs.
        settled = expected in possible and not {"log10", "ct"} & set(possible)
        if len(possible) > 1 and not settled:
            raise InputError(f"{found}, which fits {' or '.join(possible)}. Say which {FIX}.")
        scale = str(expected) if settled else possible[0]
        taken = "z-scores or log ratios, as they are" if scale == "z" else scale
        notes.append(f"{found}, and were taken as {taken}. If they are not, say so {FIX}.")
    contradicted = {
        "counts": low < 0 or (high < HIGHEST_LOG and "counts" not in possible),
        "linear": possible == ["z"],
        "log2": high > 100 and possible != ["z"],
        "log10": high > 12,
        "z": low >= 0 and high > HIGHEST_LOG,
        "ct": high > 60,
    }
    if contradicted[scale]:
        raise InputError(f"{found}, so they are not {scale}. Correct the scale {FIX}.")
    if scale == "log10":
        notes.append("Log10 values were taken to log2.")
        values = values * np.log2(10)
    if scale == "ct":
        notes.append(f"Ct values fall as expression rises, so each became {LAST_CYCLE} - Ct.")
        values = LAST_CYCLE - values
    if scale == "linear" and low < 0:
        notes.append(f"{(values < 0).sum():,} linear values below zero were set to zero.")
        values = values.clip(min=0)
    return values, SCALES[scale]


def possible_scales(values: np.ndarray) -> list[str]:
    """The scales that a matrix of genes by samples can be on."""
    low = np.nanmin(values)
    high = np.nanmax(values)
    part = _part(values)
    lower, middle, upper = np.nanpercentile(part, [10, 50, 90])
    if low < 0:
        if lower < 0 < upper < 5 and abs(middle) < 1:
            centred = np.median(np.abs(np.nanmean(part, axis=1)) - np.nanstd(part, axis=1)) < 0
            if centred or high >= 6:
                return ["z"]
        if high < 6:
            return ["log2", "log10"]
        return ["log2"] if high <= HIGHEST_LOG else ["log2", "linear"]
    cycles = ["ct"] if lower >= 12 and middle >= 17 and high <= 50 else []
    if not any((block > np.floor(block)).any() for block in np.array_split(values, 64)):
        return ["counts", *cycles] if high > HIGHEST_LOG else ["counts", "log2", *cycles]
    if high > 50:
        return ["linear"]
    if high < 6:
        return ["log2", "log10", "linear"]
    few = len(values) < MANY_GENES
    if high > HIGHEST_LOG or cycles or (few and (high > 22 or _multiplicative(part))):
        return ["log2", "linear", *cycles]
    return ["log2"]


def _part(values: np.ndarray) -> np.ndarray:
    """Evenly spaced genes and samples, enough to judge the whole by."""
    part = values[:: 1 + len(values) // 2000, :: 1 + values.shape[1] // 200]
    part = part[~np.isnan(part).all(axis=1)]
    return part if part.size else values[~np.isnan(values).all(axis=1)]


def _multiplicative(values: np.ndarray) -> bool:
    """Whether the stronger genes vary as unlogged values do: widely, and with a long upper tail."""
    means = np.nanmean(values, axis=1)
    spreads = np.nanstd(values, axis=1)
    strong = (means >= np.median(means)) & (spreads > 0)
    if not strong.any():
        return False
    variation = np.median(spreads[strong] / means[strong])
    skew = np.nanmean(((values[strong] - means[strong, None]) / spreads[strong, None]) ** 3)
    if values.shape[1] < 6:  # Too few samples for any analysis: they are only scored.
        return bool(variation > 0.4 or (variation > 0.2 and skew > 0.3))
    # Few values can hide a tail, or some of their spread, so each gets the benefit of its error.
    count = np.isfinite(values[strong]).sum()
    skew += 2 * np.sqrt(6 / count)
    widest = variation * (1 + 2 / np.sqrt(2 * count))
    return bool(variation > 0.4 or (widest > 0.2 and skew > 0.4))


def _stray(
    values: np.ndarray, low: float, high: float, scale: str | None, possible: list[str]
) -> float | None:
    """A value that is a code for "missing", or that alone would decide the scale."""
    if -low in CODES and not (values[values > low] < low / 3).any():
        return low
    if high <= HIGHEST_LOG or scale in ("linear", "counts", "z"):
        return None
    if high in CODES and not (values[values < high] > high / 3).any():
        return high
    part = _part(values)
    if possible == ["z"] or (part > HIGHEST_LOG).mean() > 0.4:
        return None
    large = values > HIGHEST_LOG
    rest = np.max(values, where=values <= HIGHEST_LOG, initial=0)
    return high if values[large].min() > 3 * rest else None
