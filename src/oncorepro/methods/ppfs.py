"""Predictive permutation feature selection (Hassan, Paik, Khare and Hassan, arXiv:2110.10713).

A gene matters, given others, if shuffling it in held-out samples raises a decision tree's loss.
"""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr
from sklearn.base import BaseEstimator, TransformerMixin

from oncorepro.errors import InputError
from oncorepro.folds import patient_folds
from oncorepro.methods.ranking import signal_to_noise
from oncorepro.methods.trees import Tree, compiled, grow, leaf, presort
from oncorepro.parallel import pmap

TEST_SHARE = 0.2
EPSILON = float(np.finfo(float).eps)


class PPFS(TransformerMixin, BaseEstimator):
    """Select a Markov blanket of two classes: grow and shrink in each fold, then let folds vote.

    Shrink takes the genes in the order of their p-values alone, and breaks ties by signal-to-noise.
    One fold means one search on all samples.

    After `fit`, `genes_` is the blanket of the fold whose genes recur most, by falling
    signal-to-noise ratio. It is never empty: if no gene passes alone, the nearest miss stands in.
    `blankets_` has every fold's set, `p_alone_` each gene's p-value alone in each fold, and
    `separators_` the genes that part the classes with no overlap, whether selected or not.
    """

    def __init__(
        self,
        alpha: float = 0.05,
        repeats: int = 30,
        folds: int = 5,
        weakest_first: bool = True,
        random_state: int = 0,
    ) -> None:
        self.alpha = alpha
        self.repeats = repeats
        self.folds = folds
        self.weakest_first = weakest_first
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        if self.folds < 1 or not 2.0**-self.repeats < self.alpha < 1:
            raise InputError("PPFS needs a fold or more, and alpha between 1 / 2^repeats and 1.")
        if X.empty or not np.isfinite(X.to_numpy()).all():
            raise InputError("PPFS needs at least one gene, and no missing values.")
        ratio = signal_to_noise(X, y).sort_index().sort_values(ascending=False, kind="stable")
        genes, x = ratio.index, np.ascontiguousarray(X[ratio.index], dtype=np.float32)
        labels = np.unique(y, return_inverse=True)[1]
        folds = patient_folds(pd.Series(labels), None, self.folds, self.random_state)
        alpha, repeats, seed = self.alpha, self.repeats, self.random_state
        step = -1 if self.weakest_first else 1

        def search(k: int) -> tuple[np.ndarray, np.ndarray]:
            train = folds[k][0] if len(folds) > 1 else slice(None)
            test = PermutationTest(x[train], labels[train], repeats, [seed, k])
            p = np.array([test.alone(gene) for gene in range(x.shape[1])])
            order = np.argsort(p, kind="stable")[: max(1, (p < alpha).sum())]
            return p, np.sort(test.shrink(order[::step], alpha))

        alone, blankets = zip(*pmap(search, range(self.folds), "PPFS"), strict=True)
        votes = np.bincount(np.concatenate(blankets))
        self.fold_ = int(np.argmax([votes[blanket].mean() for blanket in blankets]))
        self.blankets_ = [genes[blanket].tolist() for blanket in blankets]
        self.genes_ = self.blankets_[self.fold_]
        self.p_alone_ = pd.DataFrame(np.transpose(alone), genes)
        a, b = x[labels == 0], x[labels == 1]
        self.separators_ = genes[(a.max(0) < b.min(0)) | (b.max(0) < a.min(0))].tolist()
        return self

    def summary(self) -> pd.DataFrame:
        """Each fold's counts: genes that pass alone, those tied at the least p, and those kept."""
        p = self.p_alone_
        counts = {"pass alone": (p < self.alpha).sum(), "tied for best": (p == p.min()).sum()}
        table = pd.DataFrame(counts | {"blanket": list(map(len, self.blankets_))})
        return table.assign(chosen=table.index == self.fold_).rename_axis("fold")

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.genes_]

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        return np.asarray(self.genes_, dtype=object)


class PermutationTest:
    """The test of one column given others, on random splits that all tests share."""

    def __init__(self, x: np.ndarray, y: np.ndarray, repeats: int, seed: list[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.x, self.y, self.columns = x, y, presort(x)
        size = int(np.ceil(TEST_SHARE * len(y)))
        self.held = np.array([self.rng.permutation(len(y))[:size] for _ in range(repeats)])
        self.donors = self.rng.permuted(self.held, axis=1)
        self.training = np.ones((repeats, len(y)), np.int32)
        np.put_along_axis(self.training, self.held, 0, axis=1)

    def alone(self, gene: int) -> float:
        """The p-value of a column given no other."""
        order, splits = self.columns.order[gene], (self.training, self.held, self.donors)
        return signed_rank_p(_rises_alone(self.x[:, gene], order, self.y, *splits))

    def shrink(self, order: np.ndarray, alpha: float) -> np.ndarray:
        """One pass that drops each column at once if it adds nothing to those still kept.

        A column that a tree does not use changes neither its loss nor, once dropped, the tree.
        So each split keeps its tree until one of its columns goes, and grows the next only while
        the test in hand can still pass.
        """
        repeats, kept = len(self.held), order
        needed = sum(signed_rank_p(1.0 * (np.arange(repeats) < k)) > alpha for k in range(repeats))
        trees: dict[int, Tree] = {}
        for gene in order:
            if len(kept) == 1:
                break
            rises, hopeful, users = np.zeros(repeats), repeats, []
            for k in [*trees, *(k for k in range(repeats) if k not in trees)]:
                if k not in trees:
                    if hopeful < needed:
                        continue
                    trees[k] = self._tree(k, kept)
                if gene in trees[k].feature:
                    users.append(k)
                    rises[k] = _rise(trees[k], self.x, self.y, self.held[k], self.donors[k], gene)
                hopeful -= int(rises[k] <= 0)
            if hopeful < needed or signed_rank_p(rises) > alpha:
                kept = kept[kept != gene]
                trees = {k: tree for k, tree in trees.items() if k not in users}
        return kept

    def _tree(self, split: int, genes: np.ndarray) -> Tree:
        limits, seed = (len(genes), len(self.y), 1), int(self.rng.integers(2**62))
        return grow(self.columns, self.y, self.training[split], genes, 2, *limits, seed)


def signed_rank_p(rises: np.ndarray) -> float:
    """Wilcoxon's one-sided test that the values are positive, with the ranks of zeros split.

    If all are positive the p-value is exact, so all such genes tie. Otherwise it is the normal
    approximation, corrected for tied values.
    """
    n = len(rises)
    if (rises > 1e-9).all():
        return 2.0**-n
    _, group, ties = np.unique(np.abs(rises).round(9), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[group]
    return float(ndtr(-(ranks @ np.sign(rises.round(9))) / np.sqrt(ranks @ ranks)))


@compiled
def _loss(counts: np.ndarray, label: int) -> float:
    return -np.log(max(counts[label] / (counts[0] + counts[1]), EPSILON))


@compiled
def _rise(
    tree: Tree, x: np.ndarray, y: np.ndarray, held: np.ndarray, donors: np.ndarray, gene: int
) -> float:
    """The rise in mean log-loss when each held-out row takes `gene` from its donor."""
    used, total = tree.feature[tree.feature >= 0], 0.0
    changed = np.empty((1, x.shape[1]), np.float32)
    for row, donor in zip(held, donors):  # noqa: B905 (numba's zip has no `strict`)
        for column in used:
            changed[0, column] = x[donor if column == gene else row, column]
        own, given = tree.counts[leaf(tree, x, row, 0)], tree.counts[leaf(tree, changed, 0, 0)]
        total += _loss(given, y[row]) - _loss(own, y[row])
    return total / len(held)


@compiled
def _rises_alone(
    values: np.ndarray,
    order: np.ndarray,
    y: np.ndarray,
    training: np.ndarray,
    held: np.ndarray,
    donors: np.ndarray,
) -> np.ndarray:
    """`_rise` in each split. An unpruned tree of one gene answers as its nearest training value."""
    rises, nearest = np.zeros(len(held)), np.empty(len(y), np.int64)
    for k in range(len(held)):
        levels, counts, last = np.empty(len(y)), np.zeros((len(y), 2)), -1
        for row in order:
            if training[k, row]:
                last += last < 0 or values[row] > levels[last]
                levels[last] = values[row]
                counts[last, y[row]] += 1
        middles = (levels[:last] + levels[1 : last + 1]) / 2
        for row in held[k]:
            nearest[row] = np.searchsorted(middles, values[row])
        for i, row in enumerate(held[k]):
            own, given = counts[nearest[row]], counts[nearest[donors[k, i]]]
            rises[k] += _loss(given, y[row]) - _loss(own, y[row])
    return rises / held.shape[1]
