"""The `pc` row, beside a PC-stable whose search and tests are both in C++."""

import numpy as np

from benchmarks.pc import SIZES, WARM_UP, agrees, inputs, ours

__all__ = ["SIZES", "WARM_UP", "agrees", "inputs", "ours"]

PEER = "PyBNesian"
TARGET = 2


def peer(data):
    from pybnesian import PC, LinearCorrelation

    genes = data["x"].columns
    graph = PC().estimate(LinearCorrelation(data["x"].reset_index(drop=True)), alpha=0.05)
    linked = np.zeros((len(genes), len(genes)), bool)
    for pair in [*graph.arcs(), *graph.edges()]:
        linked[tuple(genes.get_indexer(pair))] = True
    return {"skeleton": linked | linked.T}
