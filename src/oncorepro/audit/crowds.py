"""Repeats that no single sample gives away, but a crowd of them does.

With a few genes, or coarse values, any one close match may be luck. Many at once are not. All
arrays here hold log values, as samples by genes, and a pair is two row numbers.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import pdtrc

from oncorepro.methods.adaptation import standard

Pairs = set[tuple[int, int]]
LARGEST_SET = 8  # Replicates of one patient.
FEWEST_SETS = 8  # Fewer tight sets may be tissues or subtypes.


def beyond_chance(found: int, chance: float, level: float) -> bool:
    """Whether so many matches are unlikely by chance, and most of them must be real."""
    expected = chance + 1 / 8  # Eight shifts that found none do not show that there are none.
    return found >= 4 * expected and pdtrc(found - 1, expected) < level


def is_crowd(pairs: Pairs) -> bool:
    """Whether the pairs hold enough different samples, on both sides, to be more than strays."""
    return min(len({i for i, _ in pairs}), len({j for _, j in pairs})) >= 5


def blocks(n: int) -> list[np.ndarray]:
    return np.array_split(np.arange(n), n // 1000 + 1)


def _step(values: np.ndarray) -> float:
    """The unit to which the values were rounded."""
    return float(np.diff(np.unique(values)).min(initial=1))


def equal_but_for_rounding(left: np.ndarray, right: np.ndarray) -> Pairs:
    """Samples that round to the same values, if far more do so than after a small shift."""
    step = max(_step(left), _step(right))
    tree = KDTree(right)

    reach = 0.501 * step

    def matches(shift: np.ndarray | float) -> Pairs:
        distances, nearest = tree.query(left + shift, p=np.inf, distance_upper_bound=reach)
        return {(int(i), int(nearest[i])) for i in np.flatnonzero(np.isfinite(distances))}

    def count(shift: np.ndarray | float) -> int:
        """A heap of equal samples, such as those with nothing but zeros, counts once."""
        return len({j for _, j in matches(shift)})

    # One gene is moved, or all at once, since genes that run alike allow only that.
    singly = step * np.eye(left.shape[1])[:4]
    by_one = np.mean([count(move) for move in (*singly, *-singly)])
    by_all = np.mean([count(step), count(-step)])
    return matches(0) if beyond_chance(count(0), float(max(by_one, by_all)), 1e-6) else set()


def borne_out(left: np.ndarray, right: np.ndarray, proposed: list[tuple[int, int]]) -> Pairs:
    """The pairs that names or row order propose, if the values single out the same partners.

    Classes listed in one order make two cohorts alike, but do not tell a sample from its class.
    """
    if len(proposed) < 8:
        return set()
    rows, others = np.array(proposed).T
    own = standard(left[rows])
    theirs = standard(right[others])
    nearest = KDTree(theirs).query(own)[1]
    hits = int((nearest == np.arange(len(rows))).sum())
    # By chance there is one hit for each class, and a close partner is rare.
    is_close = np.median(np.abs(own - theirs)) < 0.35
    return set(proposed) if is_close and beyond_chance(hits, 2, 1e-4) else set()


def aligned(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both standardised, and each gene of `left` then fitted to `right` on the clearest matches.

    A rescaled copy of a part of a cohort has other means and spreads than the whole.
    """
    left = standard(left)
    right = standard(right)
    clearest = max(8, min(len(left), len(right)) // 8)
    if min(len(left), len(right)) < 2 * clearest:
        return left, right
    tree = KDTree(right)
    moved = left
    for _ in range(12):
        distances, nearest = tree.query(moved, k=2)
        rows = np.argsort((distances[:, 0] + 1e-9) / (distances[:, 1] + 1e-9), kind="stable")
        # One match for each sample, or all of `left` could be drawn onto one outlier.
        first = np.unique(nearest[rows, 0], return_index=True)[1]
        rows = rows[np.sort(first)[:clearest]]
        own = left[rows]
        theirs = right[nearest[rows, 0]]
        slope = (theirs.std(axis=0) + 1e-6) / (own.std(axis=0) + 1e-6)
        moved = (left - own.mean(axis=0)) * slope.clip(0.5, 2) + theirs.mean(axis=0)
    return moved, right


def completed(left: np.ndarray, right: np.ndarray, known: Pairs) -> Pairs:
    """With the `known` repeats, those that lie about as close once the scales are matched."""
    if not is_crowd(known):
        return known
    rows, others = np.array(sorted(known)).T
    own = (left - left[rows].mean(axis=0)) / (left[rows].std(axis=0) + 1e-6)
    theirs = (right - right[others].mean(axis=0)) / (right[others].std(axis=0) + 1e-6)
    reach = 2 * np.median(np.linalg.norm(own[rows] - theirs[others], axis=1))
    distances, nearest = KDTree(theirs).query(own)
    back = KDTree(own).query(theirs)[1]
    close = (distances <= reach) & (back[nearest] == np.arange(len(own)))
    return known | {(int(i), int(nearest[i])) for i in np.flatnonzero(close)}


def in_tight_sets(values: np.ndarray) -> Pairs:
    """Replicates, in a cohort that is mostly made of small tight sets of samples."""
    most = min(LARGEST_SET - 1, len(values) // FEWEST_SETS)
    if most < 1 or values.shape[1] < 2:
        return set()
    distances, nearest = _neighbours(values, most + 1)
    gaps = np.diff(np.unique(values[:, 0]))  # Coarse values coincide by chance.
    distances = distances.clip(min=np.median(gaps) * np.sqrt(values.shape[1]))
    ratios = distances[:, :-1] / distances[:, 1:]
    mates = ratios.argmin(axis=1) + 1
    # In d dimensions, a ratio to the power d is at least uniform by chance. Correlated genes span
    # fewer dimensions than their number.
    spreads = np.linalg.eigvalsh(np.cov(values, rowvar=False))
    p = ratios.min(axis=1) ** min(spreads.sum() ** 2 / (spreads**2).sum(), 12)
    named = {(i, int(j)) for i in range(len(values)) for j in nearest[i, : mates[i]]}
    mutual = {(i, j) for i, j in named if (j, i) in named}
    tight = [i for i in {i for i, _ in mutual} if p[i] < 0.1]
    if len(tight) < len(values) / 2 or np.sum(1 / (mates[tight] + 1)) < FEWEST_SETS - 0.5:
        return set()
    return mutual


def _neighbours(values: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances to each sample's `k` nearest others, and their rows."""
    centred = values - values.mean(axis=0, dtype=float)
    lengths = (centred**2).sum(axis=1)
    distances = np.zeros((len(values), k))
    nearest = np.zeros((len(values), k), dtype=int)
    for rows in blocks(len(values)):
        squares = lengths[rows, None] + lengths - 2 * centred[rows] @ centred.T
        squares[np.arange(len(rows)), rows] = np.inf
        nearest[rows] = np.argpartition(squares, np.arange(k), axis=1)[:, :k]
        distances[rows] = np.sqrt(np.take_along_axis(squares, nearest[rows], axis=1).clip(0))
    return distances, nearest
