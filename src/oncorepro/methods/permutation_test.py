"""The test behind PPFS: does shuffling a gene in held-out samples raise a decision tree's loss?"""

import numpy as np
from scipy.special import ndtr

from oncorepro.methods.cart import Columns, Tree, compiled, grow, inlined, leaf, presort

TEST_SHARE = 0.2
MOST_LOSS = -float(np.log(np.finfo(float).eps))


class PermutationTest:
    """The test of one column given others, on random splits that all tests share."""

    def __init__(self, x: np.ndarray, y: np.ndarray, repeats: int, seed: list[int]) -> None:
        self.rng = np.random.default_rng(seed)
        self.y = y
        self.columns = presort(x)
        self.x = self.columns.values.T  # By column, so the few that trees use stay in the cache.
        size = int(np.ceil(TEST_SHARE * len(y)))
        self.held = np.array([self.rng.permutation(len(y))[:size] for _ in range(repeats)])
        self.donors = self.rng.permuted(self.held, axis=1)
        self.training = np.ones((repeats, len(y)), np.int32)
        np.put_along_axis(self.training, self.held, 0, axis=1)

    def alone(self, gene: int) -> float:
        """The p-value of a column given no other."""
        column = (self.columns.values[gene], self.columns.order[gene])
        return signed_rank_p(_rises_alone(*column, self.y, self.training, self.held, self.donors))

    def shrink(self, order: np.ndarray, alpha: float) -> np.ndarray:
        """One pass that drops each column at once if it adds nothing to those still kept.

        Dropping a column changes no cut that another column had won. So each split keeps its tree,
        and regrows only the branches under a dropped column, while the test in hand can still pass.
        """
        repeats = len(self.held)
        needed = sum(signed_rank_p(1.0 * (np.arange(repeats) < k)) > alpha for k in range(repeats))
        kept = np.zeros(self.x.shape[1], bool)
        kept[order] = True
        trees: dict[int, Tree] = {}
        fresh: list[int] = []  # The splits whose trees use no dropped column.
        for gene in order:
            if kept.sum() == 1:
                break
            rises = np.zeros(repeats)
            hopeful = repeats
            users = []
            for k in dict.fromkeys([*fresh, *range(repeats)]):
                if k not in fresh:
                    if hopeful < needed:
                        break
                    trees[k] = self.tree(k, kept, trees.get(k))
                    fresh.append(k)
                if gene in trees[k].feature:
                    users.append(k)
                    rises[k] = _rise(trees[k], self.x, self.y, self.held[k], self.donors[k], gene)
                hopeful -= int(rises[k] <= 0)
            if hopeful < needed or signed_rank_p(rises) > alpha:
                kept[gene] = False
                fresh = [k for k in fresh if k not in users]
        return order[kept[order]]

    def tree(self, split: int, kept: np.ndarray, old: Tree | None = None) -> Tree:
        """A split's tree on the columns that `kept` marks, from an `old` one on more columns."""
        seed = int(self.rng.integers(2**62))
        if old is None:  # A root that is cut by no kept column.
            root = np.full(1, len(kept), np.int32)
            old = Tree(root, np.zeros(1), root, np.zeros((1, 2), np.int32))
        marks = np.append(kept, False)
        return _regrown(old, marks, self.x, self.columns, self.y, self.training[split], seed)


def signed_rank_p(rises: np.ndarray) -> float:
    """Wilcoxon's one-sided test that the values are positive, with the ranks of zeros split.

    If all are positive the p-value is exact, so all such genes tie. Otherwise it is the normal
    approximation, corrected for tied values.
    """
    if (rises > 1e-9).all():
        return 2.0 ** -len(rises)
    rises = rises.round(9)
    sizes = np.abs(rises)
    ordered = np.sort(sizes)
    ranks = (ordered.searchsorted(sizes) + ordered.searchsorted(sizes, "right") + 1) / 2
    return float(ndtr(-(ranks @ np.sign(rises)) / np.sqrt(ranks @ ranks)))


@compiled
def _regrown(
    old: Tree,
    kept: np.ndarray,
    x: np.ndarray,
    columns: Columns,
    y: np.ndarray,
    training: np.ndarray,
    seed: int,
) -> Tree:
    """Copy `old` down to its cuts by dropped columns, and grow a new branch at each of those."""
    room = 2 * len(y)
    new = Tree(
        np.full(room, -1, np.int32),
        np.zeros(room),
        np.zeros(room, np.int32),
        np.zeros((room, 2), np.int32),
    )
    stumps, size = _graft(new, 0, 1, old, kept)
    place = _leaves(new, x, np.flatnonzero(training))
    genes = np.flatnonzero(kept)
    weight = np.empty_like(training)
    for stump in stumps:
        for row in range(len(y)):
            weight[row] = place[row] == stump
        branch = grow(columns, y, weight, genes, 2, len(genes), len(y), 1, seed + stump)
        size = _graft(new, stump, size, branch, kept)[1]
    return Tree(new.feature[:size], new.threshold[:size], new.left[:size], new.counts[:size])


@compiled
def _leaves(tree: Tree, x: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The leaf of each of `rows`, which it uses up, and -1 for the other rows of `x`.

    All rows step down together, so that the processor need not wait for one step to take the next.
    """
    feature, threshold, left, _ = tree
    place = np.full(len(x), -1)
    place[rows] = 0
    moving = len(rows) if feature[0] >= 0 else 0
    while moving:
        still = 0
        for i in range(moving):
            row = np.uint64(rows[i])
            node = np.uint64(place[row])
            place[row] = left[node] + (x[row, np.uint64(feature[node])] > threshold[node])
            rows[np.uint64(still)] = row
            still += feature[np.uint64(place[row])] >= 0
        moving = still
    return place


@compiled
def _graft(tree: Tree, at: int, size: int, branch: Tree, kept: np.ndarray) -> tuple[list, int]:
    """Copy `branch` to node `at`. Gives the nodes that a dropped column cut, and the new size."""
    stumps = []
    place = np.full(len(branch.feature), -1)
    place[0] = at
    for node, target in enumerate(place):  # A child comes after its parent.
        if target < 0:
            continue
        tree.counts[target, 0] = branch.counts[node, 0]
        tree.counts[target, 1] = branch.counts[node, 1]
        column = branch.feature[node]
        if column >= 0 and not kept[column]:
            stumps.append(target)
        elif column >= 0:
            tree.feature[target] = column
            tree.threshold[target] = branch.threshold[node]
            tree.left[target] = size
            place[branch.left[node]] = size
            place[branch.left[node] + 1] = size + 1
            size += 2
    return stumps, size


@inlined
def _loss(counts: np.ndarray, node: int, label: int) -> float:
    """The log-loss of a leaf. Most leaves are pure, and need no logarithm."""
    right = counts[node, label]
    wrong = counts[node, 1 - label]
    if right * wrong == 0:
        return MOST_LOSS * (right == 0)
    return np.log1p(wrong / right)


@compiled
def _rise(
    tree: Tree, x: np.ndarray, y: np.ndarray, held: np.ndarray, donors: np.ndarray, gene: int
) -> float:
    """The rise in mean log-loss when each held-out row takes `gene` from its donor."""
    feature, threshold, left, counts = tree
    total = 0.0
    for i, row in enumerate(held):
        node = 0
        fork = -1  # Up to the first cut by `gene`, both paths are the same.
        while feature[node] >= 0:
            source = row
            if feature[node] == gene:
                source = donors[i]
                fork = node if fork < 0 else fork
            node = left[node] + (x[source, feature[node]] > threshold[node])
        if fork >= 0:
            total += _loss(counts, node, y[row]) - _loss(counts, leaf(tree, x, row, fork), y[row])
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
    rises = np.zeros(len(held))
    nearest = np.empty(len(y), np.int64)
    levels = np.empty(len(y) + 2)  # The distinct training values, between two infinities.
    counts = np.empty((len(y) + 2, 2), np.int32)
    levels[0] = -np.inf
    for k in range(len(held)):
        counts.fill(0)
        last = 0
        for row in order:  # Free of branches, which a random split would make hard to predict.
            used = training[k, row]
            levels[last + 1] = values[row]
            last += used & (values[row] > levels[last])
            counts[last, y[row]] += used
            nearest[row] = last
        levels[last + 1] = np.inf
        for row in held[k]:
            below = nearest[row]
            nearest[row] += values[row] > (levels[below] + levels[below + 1]) / 2
        for i, row in enumerate(held[k]):
            given = _loss(counts, nearest[donors[k, i]], y[row])
            rises[k] += given - _loss(counts, int(nearest[row]), y[row])
    return rises / held.shape[1]
