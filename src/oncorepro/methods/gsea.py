"""Gene set enrichment analysis with shuffled patients (Subramanian, PNAS 102:15545, 2005).

Shuffling patients keeps the correlation between genes. Shuffling genes does not, and calls far
too many sets enriched.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

AT_ONCE = 40  # Labellings in one matrix product. Each takes about ten rows of memory.


def gsea(
    X: pd.DataFrame,
    labels: pd.Series,
    sets: Mapping[str, Iterable[str]],
    shuffles: int = 1000,
    seed: int = 0,
    sizes: tuple[int, int] = (15, 500),
) -> pd.DataFrame:
    """`size`, `es`, `nes`, `p` and `fdr` by set. A positive score means raised in class 1.

    Genes are ranked by signal to noise. Those with missing values or no spread are left out.

    Parameters
    ----------
    X, labels
        Samples by genes, and the class of each sample as 0 or 1.
    sets
        The genes of each set, by its name.
    shuffles, seed
        The shuffles of the labels behind the p-values, and their seed.
    sizes
        The fewest and the most measured genes that a set may have.

    Returns
    -------
    DataFrame
    """
    X = X.loc[labels.index]
    X = X.loc[:, X.std(skipna=False) > 0]
    members = {name: X.columns.get_indexer(pd.Index(set(genes))) for name, genes in sets.items()}
    members = {name: at[at >= 0] for name, at in members.items()}
    members = {name: at for name, at in members.items() if sizes[0] <= len(at) <= sizes[1]}
    if not members:
        return pd.DataFrame(columns=["size", "es", "nes", "p", "fdr"], dtype=float)
    rng = np.random.default_rng(seed)
    X = X - X.mean()
    classes = np.array([labels, *(rng.permutation(labels) for _ in range(shuffles))], dtype=float)
    parts = np.array_split(classes, 1 + shuffles // AT_ONCE)
    blocks = (_signal_to_noise(X.to_numpy(), part) for part in parts)
    es = np.vstack([enrichment_scores(block, members.values()) for block in blocks])
    alike = [(es[1:] * sign > 0) for sign in (1, -1)]
    up, down = ((np.abs(es[1:]) * side).sum(0) / side.sum(0).clip(1) for side in alike)
    nes = es / np.where(es > 0, up, down).clip(1e-9)
    rows = [_significance(nes, k) for k in range(len(members))]
    table = pd.DataFrame(rows, index=list(members), columns=["nes", "p", "fdr"])
    table.insert(0, "es", es[0])
    table.insert(0, "size", [len(at) for at in members.values()])
    return table.sort_values("nes", ascending=False)


def enrichment_scores(metric: np.ndarray, sets: Iterable[np.ndarray]) -> np.ndarray:
    """The peak of the weighted running sum, for each row of gene scores and each set of columns."""
    order = np.argsort(-metric, axis=1)
    rank = np.empty_like(order)
    np.put_along_axis(rank, order, np.arange(metric.shape[1]), axis=1)
    weights, scores = np.abs(np.take_along_axis(metric, order, axis=1)), []
    for columns in sets:
        hits = np.sort(rank[:, columns], axis=1)
        step = np.take_along_axis(weights, hits, axis=1)
        step /= step.sum(axis=1, keepdims=True)
        misses = (hits - np.arange(len(columns))) / max(metric.shape[1] - len(columns), 1)
        running = step.cumsum(axis=1) - misses
        high, low = running.max(axis=1), (running - step).min(axis=1)
        scores.append(np.where(high > -low, high, low))
    return np.column_stack(scores)


def _signal_to_noise(x: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """All labellings at once, as matrix products."""
    moments, squares = [], x**2
    for side in (classes, 1 - classes):
        n = side.sum(axis=1, keepdims=True)
        mean = side @ x / n
        moments.append((mean, np.sqrt(((side @ squares - n * mean**2) / (n - 1)).clip(1e-12))))
    (mean1, sd1), (mean0, sd0) = moments
    return (mean1 - mean0) / (sd1 + sd0)


def _significance(nes: np.ndarray, k: int) -> tuple[float, float, float]:
    """Set `k` against the null scores of its own sign: its own for p, all sets' for the FDR."""
    signed, size = nes * np.sign(nes[0, k]), abs(nes[0, k])

    def beyond(scores: np.ndarray) -> float:
        return float(np.sum(scores >= size) / np.sum(scores >= 0))

    return nes[0, k], beyond(signed[:, k]), min(beyond(signed) / beyond(signed[0]), 1)
