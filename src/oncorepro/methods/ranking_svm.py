"""A linear support vector machine that learns to order pairs of patients.

The squared hinge loss and Newton's method are as in Pölsterl, Navab and Katouzian (ECML PKDD
2015). A sample of the pairs keeps the cost in proportion to the number of patients.
"""

from collections.abc import Sequence

import numpy as np

from oncorepro.methods.losses import Loss


def ordered_pairs(loss: Loss, most: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows with an event, and rows that outlast them: all such pairs, or `most` drawn at random."""
    outlasting = np.searchsorted(-loss.time, -loss.time) * loss.event.astype(int)
    ends = outlasting.cumsum()
    if ends[-1] <= most:
        pairs = np.arange(ends[-1])
    else:
        pairs = np.random.default_rng(seed).integers(ends[-1], size=most)
        pairs.sort()
    worse = np.searchsorted(ends, pairs, side="right")
    return worse, pairs - (ends - outlasting)[worse]


def ranking_svm(differences: np.ndarray, penalties: Sequence[float]) -> np.ndarray:
    """Coefficients, penalties by genes, from each pair's worse patient less its better one.

    They minimise the mean of `max(0, 1 - differences @ beta) ** 2` plus `penalty * beta @ beta`.
    """
    pairs, genes = differences.shape
    beta = np.zeros(genes)
    path = []
    for penalty in penalties:
        ridge = penalty * pairs * np.eye(genes)
        for _ in range(50):
            inside = differences.compress(differences @ beta < 1, axis=0)
            before = beta
            beta = np.linalg.solve(inside.T @ inside + ridge, np.ones(len(inside)) @ inside)
            if np.abs(beta - before).max() < 1e-3:
                break
        path.append(beta)
    return np.array(path)
