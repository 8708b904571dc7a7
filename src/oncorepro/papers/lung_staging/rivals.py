"""The paper's two other ways to choose genes, ReliefF and WGCNA."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from oncorepro.methods.hubs import HubGenes, trait_hubs
from oncorepro.papers.lung_staging.protocol import Trials
from oncorepro.parallel import pmap


class ReliefF:
    """Kononenko's (1994) weights of genes. Distances are found once, and serve any labels."""

    def __init__(self, X: pd.DataFrame, neighbours: int = 10) -> None:
        self.genes = X.columns
        self.neighbours = neighbours
        self.values = np.ascontiguousarray(X / (X.max() - X.min()).replace(0, 1), np.float32)
        self.distance = squareform(pdist(self.values, "cityblock"))
        np.fill_diagonal(self.distance, np.inf)

    def weights(self, y: pd.Series) -> pd.Series:
        """How much more a gene differs from near samples of other classes than of its own."""
        shares = y.value_counts(normalize=True)
        total = np.zeros(len(self.genes))
        for name, share in shares.items():
            members = np.flatnonzero(y == name)
            for row, own in enumerate(y):
                count = min(self.neighbours, len(members) - (own == name))
                near = members[self.distance[row, members].argsort()[:count]]
                gap = np.abs(self.values[near] - self.values[row]).mean(axis=0)
                total += -gap if own == name else gap * (share / (1 - shares[own]))
        return pd.Series(total / len(y), self.genes)


def add_rivals(trials: Trials, tumours: pd.DataFrame, relieff: int, wgcna: int) -> pd.Series:
    """Score both methods in each trial, and give the numbers of genes that they chose.

    WGCNA's modules are found once, and each shuffle picks its own two of them.
    """
    stages = trials.true[0].search.stages_
    relief = ReliefF(tumours)
    modules = HubGenes(max_genes=wgcna).fit(tumours, stages).modules_

    def choose(y: pd.Series) -> dict[str, list[str]]:
        hubs = [gene for each in trait_hubs(tumours, modules, y) for gene in each.genes]
        return {"ReliefF": list(relief.weights(y).nlargest(relieff).index), "WGCNA": hubs}

    labels = [stages] + [trial.search.stages_ for trial in trials.shuffled]
    true, *shuffled = pmap(choose, labels, "ReliefF and WGCNA")
    chosen = [true] * len(trials.true) + shuffled
    every = [*trials.true, *trials.shuffled]
    jobs = []
    for trial, panels in zip(every, chosen, strict=True):
        jobs.append((trial.search, {name: tumours[g] for name, g in panels.items() if g}))
    scores = pmap(lambda job: {name: job[0].f1(X) for name, X in job[1].items()}, jobs, "forests")
    for trial, more in zip(every, scores, strict=True):
        trial.scores.update(more)
    return pd.Series(true).map(len)
