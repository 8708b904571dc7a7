"""How much a gene list or a network changes when the patients do."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from oncorepro.folds import patient_codes
from oncorepro.methods.pc import skeleton
from oncorepro.parallel import pmap


def mean_jaccard(lists: Sequence[Collection[str]]) -> float:
    """Over all pairs of lists, the genes in both as a share of the genes in either."""
    pairs = combinations(map(set, lists), 2)
    return float(np.mean([len(a & b) / max(len(a | b), 1) for a, b in pairs]))


def edge_frequency(
    X: pd.DataFrame, patients: pd.Series, alpha: float = 0.05, n: int = 1000, seed: int = 0
) -> pd.DataFrame:
    """The share of `n` bootstrap samples of patients in which PC-stable links two columns."""
    values = X.to_numpy(dtype=float)
    units = patient_codes(X, patients)

    def linked(draw: int) -> np.ndarray:
        count = units.max() + 1
        drawn = np.random.default_rng([seed, draw]).integers(count, size=count)
        return skeleton(values.repeat(np.bincount(drawn, minlength=count)[units], axis=0), alpha)[0]

    return pd.DataFrame(np.mean(pmap(linked, range(n), "networks"), axis=0), X.columns, X.columns)
