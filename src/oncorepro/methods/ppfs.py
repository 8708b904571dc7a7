"""Predictive permutation feature selection (Hassan, Paik, Khare and Hassan, arXiv:2110.10713)."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from oncorepro.errors import InputError
from oncorepro.folds import patient_folds
from oncorepro.methods.features import GeneSelector, learn_features
from oncorepro.methods.permutation_test import PermutationTest
from oncorepro.methods.ranking import signal_to_noise
from oncorepro.parallel import pmap


class PPFS(GeneSelector):
    """Select a Markov blanket of two classes: grow and shrink in each fold, then let folds vote.

    After `fit`, `genes_` is the blanket of the fold whose genes recur most, by falling
    signal-to-noise ratio. It is never empty: if no gene passes alone, the nearest miss stands in.
    `blankets_` has every fold's set, `p_alone_` each gene's p-value alone in each fold, and
    `separators_` the genes that part the classes with no overlap, whether selected or not.

    Parameters
    ----------
    alpha, repeats
        The level of each test, and the random splits behind it.
    folds
        The training folds that vote. One fold means one search on all samples.
    weakest_first
        Whether shrink starts with the largest p-value alone. Ties go by signal-to-noise ratio.
    random_state
        Fixes the folds, the splits and the trees.

    Examples
    --------
    >>> make_pipeline(SignalToNoiseSelector(430), PPFS()).fit(X, y)[-1].genes_
    """

    takes_missing = False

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

    def fit(self, X: Any, y: ArrayLike) -> Self:
        X = learn_features(self, X)
        if self.folds < 1 or not 2.0**-self.repeats < self.alpha < 1:
            raise InputError("PPFS needs a fold or more, and alpha between 1 / 2^repeats and 1.")
        if X.empty or not np.isfinite(X.to_numpy()).all():
            raise InputError("PPFS needs at least one gene, and no missing values (NaN).")
        ratio = signal_to_noise(X, y).sort_index()
        genes = ratio.sort_values(ascending=False, kind="stable").index
        x = np.ascontiguousarray(X[genes], dtype=np.float32)
        labels = np.unique(np.asarray(y), return_inverse=True)[1]
        folds = patient_folds(pd.Series(labels), None, self.folds, self.random_state)

        def search(k: int) -> tuple[np.ndarray, np.ndarray]:
            rows = folds[k][0] if len(folds) > 1 else slice(None)
            test = PermutationTest(x[rows], labels[rows], self.repeats, [self.random_state, k])
            p = np.array([test.alone(gene) for gene in range(len(genes))])
            order = np.argsort(p, kind="stable")[: max(1, (p < self.alpha).sum())]
            return p, np.sort(test.shrink(order[::-1] if self.weakest_first else order, self.alpha))

        alone, blankets = zip(*pmap(search, range(self.folds), "PPFS"), strict=True)
        votes = np.bincount(np.concatenate(blankets))
        self.fold_ = int(np.argmax([votes[blanket].mean() for blanket in blankets]))
        self.blankets_ = [genes[blanket].tolist() for blanket in blankets]
        self.genes_ = self.blankets_[self.fold_]
        self.p_alone_ = pd.DataFrame(np.transpose(alone), genes)
        a = x[labels == 0]
        b = x[labels == 1]
        self.separators_ = genes[(a.max(0) < b.min(0)) | (b.max(0) < a.min(0))].tolist()
        return self

    def summary(self) -> pd.DataFrame:
        """Each fold's counts: genes that pass alone, those tied at the least p, and those kept."""
        p = self.p_alone_
        counts = {"pass alone": (p < self.alpha).sum(), "tied for best": (p == p.min()).sum()}
        table = pd.DataFrame(counts | {"blanket": list(map(len, self.blankets_))})
        return table.assign(chosen=table.index == self.fold_).rename_axis("fold")
