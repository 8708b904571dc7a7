"""Random forests (Breiman 2001), compiled.

The audits fit tens of thousands of small forests, where the cost of calling a tree from Python
exceeds the cost of growing it.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from oncorepro.errors import InputError
from oncorepro.folds import Fold
from oncorepro.methods.cart import (
    MOST_SAMPLES,
    Columns,
    Tree,
    compiled,
    draw,
    grow,
    helper,
    leaf,
    presort,
)

Limits = tuple[int, int, int]  # Features tried at a node, depth, and samples in a leaf.


@compiled
def _bag(rows: np.ndarray, n: int, seed: int) -> np.ndarray:
    """How often a bootstrap sample of `rows` holds each of all `n` rows."""
    state = ~np.uint64(seed)
    bag = np.zeros(n, np.int32)
    for _ in range(len(rows)):
        state, pick = draw(state, len(rows))
        bag[np.uint64(rows[np.uint64(pick)])] += 1
    return bag


@compiled
def _grow_forest(
    columns: Columns, y: np.ndarray, k: int, limits: Limits, seeds: np.ndarray
) -> tuple[Tree, np.ndarray]:
    """All trees end to end, and the root of each (and the end)."""
    rows = np.arange(len(y))
    nobody = np.empty((0, 2), np.int64)
    features = np.arange(len(columns.values))
    room = len(seeds) * 2 * len(y)
    feature = np.empty(room, np.int32)
    left = np.empty(room, np.int32)
    threshold = np.empty(room)
    counts = np.empty((room, k), np.int32)
    roots = np.zeros(len(seeds) + 1, np.int64)
    for t, seed in enumerate(seeds):
        bag = _bag(rows, len(y), seed)
        tree = grow(columns, y, bag, features, k, limits[0], limits[1], limits[2], seed, nobody)
        roots[t + 1] = roots[t] + len(tree.left)
        for i, j in enumerate(range(roots[t], roots[t + 1])):
            feature[j] = tree.feature[i]
            threshold[j] = tree.threshold[i]
            left[j] = tree.left[i] + roots[t]
            for c in range(k):
                counts[j, c] = tree.counts[i, c]
    return Tree(feature, threshold, left, counts), roots


@helper
def _vote(votes: np.ndarray, row: int, counts: np.ndarray, node: int) -> None:
    """Add a leaf's class shares to a row's votes."""
    total = 0
    for c in range(votes.shape[1]):
        total += counts[node, c]
    for c in range(votes.shape[1]):
        votes[row, c] += counts[node, c] / total


@compiled
def _votes(trees: Tree, roots: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Class shares summed over trees."""
    votes = np.zeros((len(x), trees.counts.shape[1]))
    for root in roots:
        for row in range(len(x)):
            _vote(votes, row, trees.counts, leaf(trees, x, row, root))
    return votes


@compiled
def _calls(
    columns: Columns, y: np.ndarray, k: int, limits: Limits, seeds: np.ndarray, fold: Fold
) -> np.ndarray:
    """The class that a forest of a fold's training rows gives each of its test rows."""
    train, test = fold
    features = np.arange(len(columns.values))
    votes = np.zeros((len(y), k))
    asked = np.empty((len(test), 2), np.int64)
    asked[:, 0] = test
    for t, seed in enumerate(seeds):
        asked[:, 1] = 0
        bag = _bag(train, len(y), seed)
        tree = grow(columns, y, bag, features, k, limits[0], limits[1], limits[2], seed, asked)
        undecided = 0
        for i in range(len(asked)):
            row = asked[i, 0]
            _vote(votes, row, tree.counts, asked[i, 1])
            first = second = 0.0
            for c in range(k):
                second = max(second, min(first, votes[row, c]))
                first = max(first, votes[row, c])
            asked[undecided, 0] = row
            undecided += first - second <= len(seeds) - 1 - t
        asked = asked[:undecided]
        if not undecided:
            break
    return votes[test].argmax(axis=1)


class Forest(ClassifierMixin, BaseEstimator):
    """A random forest, with the parameters and conventions of scikit-learn's.

    With a fixed `random_state`, its first k trees are the forest of k trees. It takes up to two
    million samples.

    Parameters
    ----------
    n_estimators
        The number of trees.
    max_features
        Features tried at each split: a number, a share, `sqrt`, `log2`, or None for all.
    max_depth, min_samples_leaf
        Limits on a tree. By default it grows until each leaf holds one class.
    random_state
        Fixes the bootstrap samples and the features tried.

    Examples
    --------
    >>> cross_validate(Forest(), cohort, Classes.of(cohort, "stage", metric="macro F1"))
    """

    def __init__(
        self,
        n_estimators: int = 100,
        max_features: str | float | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        x, y = validate_data(self, X, y, dtype=np.float32)
        return self.fit_columns(presort(x), y)

    def fit_columns(self, columns: Columns, y: ArrayLike) -> Self:
        """`fit` on what `presort` gives, so that forests on parts of one table sort it once."""
        self.n_features_in_, n_samples = columns.values.shape
        self.classes_, codes = np.unique(y, return_inverse=True)
        if self.classes_.dtype.kind == "f" and (self.classes_ % 1).any():
            raise InputError("A forest needs classes, but these labels are continuous.")
        limits = self._limits(n_samples, self.n_features_in_)
        trees, roots = _grow_forest(columns, codes, len(self.classes_), limits, self._seeds())
        self.trees_ = Tree(*(part[: roots[-1]].copy() for part in trees))
        self.roots_ = roots[:-1]
        return self

    def fold_calls(self, X: ArrayLike, y: ArrayLike, folds: Sequence[Fold]) -> np.ndarray:
        """The calls for each fold's test rows, from a forest of its training rows.

        It is as if a forest were fitted in each fold, with other random draws and in less
        time: it grows no branch that no test row takes, and stops asking about a row whose
        vote can no longer turn.

        Parameters
        ----------
        X, y
            Samples by features, and their classes.
        folds
            Training and test positions, as `patient_folds` gives them.

        Returns
        -------
        ndarray
            The calls of the folds, end to end.
        """
        x = np.asarray(X, dtype=np.float32)
        if not np.isfinite(x).all():
            raise InputError("A forest cannot take missing or infinite values.")
        classes, codes = np.unique(y, return_inverse=True)
        given = (presort(x), codes, len(classes), self._limits(*x.shape), self._seeds())
        return classes[np.concatenate([_calls(*given, fold) for fold in folds])]

    def _seeds(self) -> np.ndarray:
        return check_random_state(self.random_state).randint(2**62, size=self.n_estimators)

    def _limits(self, n: int, p: int) -> Limits:
        if n > MOST_SAMPLES:
            raise InputError(f"A forest takes up to {MOST_SAMPLES:,} samples, not {n:,}.")
        named = {"sqrt": max(1, int(p**0.5)), "log2": max(1, int(np.log2(p))), None: p}
        tried = named.get(self.max_features, self.max_features)  # type: ignore[arg-type]
        if isinstance(tried, float) and 0 < tried <= 1:
            tried = max(1, int(tried * p))
        depth = n if self.max_depth is None else self.max_depth
        given = {"max_features": tried, "max_depth": depth, "n_estimators": self.n_estimators}
        for name, value in (given | {"min_samples_leaf": self.min_samples_leaf}).items():
            if not isinstance(value, int | np.integer) or value < 1:
                raise InputError(f"{name} is {value!r}; give a whole number of 1 or more.")
        return int(tried or p), int(depth), int(self.min_samples_leaf)

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of a tree's fall in Gini impurity, averaged over the trees."""
        feature, _, left, counts = self.trees_
        purity = np.square(counts, dtype=float).sum(axis=1) / counts.sum(axis=1)
        split = np.flatnonzero(feature >= 0)
        gain = np.maximum(purity[left[split]] + purity[left[split] + 1] - purity[split], 0)
        tree = np.searchsorted(self.roots_, split, side="right")
        share = gain / np.maximum(np.bincount(tree, gain)[tree], 1e-12)
        return np.bincount(feature[split], share, self.n_features_in_) / (share.sum() or 1)

    def staged_proba(self, X: ArrayLike, sizes: Sequence[int]) -> np.ndarray:
        """Probabilities (sizes by samples by classes) from the first `sizes` trees."""
        check_is_fitted(self, "trees_")
        if not 1 <= min(sizes) <= max(sizes) <= len(self.roots_):
            raise InputError(f"Tree counts must lie between 1 and {len(self.roots_)}.")
        x = validate_data(self, X, dtype=np.float32, order="C", reset=False)
        return np.stack([_votes(self.trees_, self.roots_[:k], x) / k for k in sizes])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        return self.staged_proba(X, [self.n_estimators])[0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
