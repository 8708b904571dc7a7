"""A random forest for a `Loss`, compiled, on genes cut into bins.

Its trees fit the residuals of the model with no gene by least squares. For survival that is the
log-rank score rule (Hothorn and Lausen, Comput Stat Data Anal 43:121, 2003), and for two classes
it is Gini's.
"""

from typing import NamedTuple

import numpy as np

from oncorepro.methods.losses import Loss, compiled, null_working

BINS = 16
DEEPEST = 8
STRIDE = 7  # A split tries every seventh edge, from a random start, which smooths the forest.
SMALLEST_LEAF = 4


class Nodes(NamedTuple):
    """Trees by nodes. A leaf has gene -1, and a right child follows its `left` sibling."""

    gene: np.ndarray
    cut: np.ndarray
    left: np.ndarray
    value: np.ndarray


class RiskForest:
    """Trees on bootstrap samples. A split chooses among the root of the number of genes.

    `importance` has what each gene's splits gained. A node is split if it has 30 patients, or
    fewer in a cohort of under 180.
    """

    def __init__(self, x: np.ndarray, loss: Loss, trees: int, seed: int) -> None:
        patients, genes = x.shape
        ordered = np.sort(x.T)
        below = np.arange(1, BINS) * (patients - 1) // BINS
        self.edges = np.ascontiguousarray((ordered[:, below] + ordered[:, below + 1]) / 2)
        smallest = int(np.clip(patients // 6, 2 * SMALLEST_LEAF, 30))
        leaves = int(np.clip(patients // SMALLEST_LEAF, 1, 2**DEEPEST))
        shape = (trees, 2 * leaves)
        self.nodes = Nodes(
            gene=np.full(shape, -1, np.int16),
            cut=np.zeros(shape, np.uint8),
            left=np.zeros(shape, np.uint16),
            value=np.zeros(shape, np.float32),
        )
        self.importance = np.zeros(genes)
        residual, _ = null_working(loss)
        tried = int(np.ceil(np.sqrt(genes)))
        rng = np.random.default_rng(seed)
        bags = rng.integers(patients, size=(trees, patients), dtype=np.uint32)
        draws = rng.random((*shape, tried), dtype=np.float32)
        _grow(self._bins(x), residual, bags, draws, smallest, self.nodes, self.importance)

    def predict(self, x: np.ndarray) -> np.ndarray:
        """The mean residual in each sample's leaves: higher means a higher risk."""
        return _mean_leaf(self.nodes, self._bins(x))

    def _bins(self, x: np.ndarray) -> np.ndarray:
        return _binned(np.ascontiguousarray(x, dtype=float), self.edges)


@compiled
def _binned(x: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Genes by samples: how many edges lie under each value."""
    bins = np.empty((x.shape[1], len(x)), np.uint8)
    for gene in range(x.shape[1]):
        for row in range(len(x)):
            passed = 0
            for k in range(BINS - 1):
                passed += x[row, gene] > edges[gene, k]
            bins[gene, row] = passed
    return bins


@compiled
def _best_split(
    bins: np.ndarray,
    residual: np.ndarray,
    rows: np.ndarray,
    total: float,
    genes: np.ndarray,
    starts: np.ndarray,
) -> tuple[int, int, float]:
    """The gene (or -1) and the bin at which to part these rows, and the fall in squared error."""
    n = len(rows)
    sums = np.empty(BINS)
    counts = np.empty(BINS, np.int64)
    gain = 1e-12
    chosen = cut = -1
    for place, gene in enumerate(genes):
        for k in range(BINS):
            sums[k] = counts[k] = 0
        column = bins[gene]
        for row in rows:
            sums[column[row]] += residual[row]
            counts[column[row]] += 1
        below = 0.0
        m = 0
        for k in range(BINS - 1):
            below += sums[k]
            m += counts[k]
            if k % STRIDE != starts[place] or min(m, n - m) < SMALLEST_LEAF:
                continue
            excess = (below * n - total * m) ** 2
            spread = n * m * (n - m)
            if excess > gain * spread:
                gain = excess / spread
                chosen = gene
                cut = k
    return chosen, cut, gain


@compiled
def _grow(
    bins: np.ndarray,
    residual: np.ndarray,
    bags: np.ndarray,
    draws: np.ndarray,
    smallest: int,
    nodes: Nodes,
    importance: np.ndarray,
) -> None:
    """Fill in `nodes` and `importance`. `draws` has a random number for each gene to try."""
    tried = draws.shape[2]
    genes = np.arange(len(bins))
    starts = np.empty(tried, np.int64)
    spans = np.zeros((nodes.gene.shape[1], 3), np.int64)  # First row, end of rows, depth.
    spans[0, 1] = len(residual)
    for tree in range(len(bags)):
        node = -1
        size = 1
        while node + 1 < size:
            node += 1
            rows = bags[tree, spans[node, 0] : spans[node, 1]]
            total = 0.0
            for row in rows:
                total += residual[row]
            nodes.value[tree, node] = total / len(rows)
            if spans[node, 2] == DEEPEST or len(rows) < smallest:
                continue
            for k in range(tried):
                choice = int(draws[tree, node, k] * STRIDE * (len(genes) - k))
                starts[k] = choice % STRIDE
                pick = k + choice // STRIDE
                genes[k], genes[pick] = genes[pick], genes[k]
            gene, cut, gain = _best_split(bins, residual, rows, total, genes[:tried], starts)
            if gene < 0:
                continue
            importance[gene] += gain
            nodes.gene[tree, node] = gene
            nodes.cut[tree, node] = cut
            nodes.left[tree, node] = size
            on_left = 0
            for i in range(len(rows)):
                row = rows[i]
                rows[i] = rows[on_left]
                rows[on_left] = row
                on_left += bins[gene, row] <= cut
            spans[size, 0] = spans[node, 0]
            spans[size, 1] = spans[size + 1, 0] = spans[node, 0] + on_left
            spans[size + 1, 1] = spans[node, 1]
            spans[size, 2] = spans[size + 1, 2] = spans[node, 2] + 1
            size += 2


@compiled
def _mean_leaf(nodes: Nodes, bins: np.ndarray) -> np.ndarray:
    sums = np.zeros(bins.shape[1])
    for tree in range(len(nodes.gene)):
        gene = nodes.gene[tree]
        cut = nodes.cut[tree]
        left = nodes.left[tree]
        for row in range(len(sums)):
            node = 0
            while gene[node] >= 0:
                node = left[node] + (bins[gene[node], row] > cut[node])
            sums[row] += nodes.value[tree, node]
    return sums / len(nodes.gene)
