"""Trimmed mean of M-values (Robinson and Oshlack, 2010)."""

import numpy as np


def tmm_depths(counts: np.ndarray) -> np.ndarray:
    """Each sample's library size times its TMM factor, from counts (samples by genes)."""
    if not (seen := counts.any(axis=0)).all():
        counts = counts.compress(seen, axis=1)
    sizes = counts.sum(axis=1)
    upper = np.array([np.quantile(sample, 0.75) for sample in counts]) / sizes
    typical = np.abs(upper - upper.mean()) if np.median(upper) > 0 else -np.sqrt(counts).sum(axis=1)
    reference = counts[typical.argmin()]
    logs = np.array([_log2_factor(sample, reference) for sample in counts])
    return sizes * 2 ** (logs - logs.mean())


def _log2_factor(sample: np.ndarray, reference: np.ndarray) -> float:
    """The precision-weighted mean log ratio, without the extremes of ratio and of abundance."""
    both = (sample > 0) & (reference > 0)
    if both.sum() < 2:
        return 0.0
    own = sample.compress(both)
    other = reference.compress(both)
    a = own / sample.sum()
    b = other / reference.sum()
    ratio = np.log2(a / b)
    keep = _central(ratio, 0.3) & _central(np.log2(a) + np.log2(b), 0.05)
    weights = keep / np.maximum((1 - a) / own + (1 - b) / other, 1e-300)
    return ratio @ weights / weights.sum() if keep.any() else 0.0


def _central(values: np.ndarray, trim: float) -> np.ndarray:
    """Which values survive trimming at both ends. Ties stay or go together, by mean rank."""
    ordered, cut = np.sort(values), int(len(values) * trim)
    ends = ordered[[cut, -1 - cut]]
    ranks = (ordered.searchsorted(ends, "left") + ordered.searchsorted(ends, "right") - 1) / 2
    stays = (ranks >= cut) & (ranks <= len(values) - 1 - cut)
    above = values >= ends[0] if stays[0] else values > ends[0]
    return above & (values <= ends[1] if stays[1] else values < ends[1])
