"""One classification tree (Breiman et al. 1984), compiled.

The audits grow millions of small trees, so the inner loops are shaped for the processor. Columns
are ranked once for all trees. A node orders its rows by marking their ranks in a bitmap, and the
counts of up to four classes share one integer, so that all cuts are scored in vector arithmetic.
Indices are unsigned, which spares each of them a test for counting from the end.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy.typing import ArrayLike

compiled = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(cache=True, nogil=True, error_model="numpy", inline="always")
# A helper allocates nothing, and so need not count references to the arrays that it is handed.
helper = njit(error_model="numpy", forceinline=True, _nrt=False)  # type: ignore[call-overload]
NARROW = 15  # Bits for the count of a class. Four such counts fit in an integer,
WIDE = 21  # or three of these, for a larger sample.
MOST_SAMPLES = 2**WIDE - 1
LANES = 4  # Cuts are scored in whole vectors of this length.
uint64: Any = np.uint64
ONE = uint64(1)


class Columns(NamedTuple):
    """Features by samples: the values, the row at each rank, and the rank of each row.

    `tied` marks the features in which a value repeats.
    """

    values: np.ndarray
    order: np.ndarray
    rank: np.ndarray
    tied: np.ndarray


class Tree(NamedTuple):
    """One entry a node. A leaf has feature -1, and a right child follows its `left` sibling."""

    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    counts: np.ndarray


class Work(NamedTuple):
    """What a tree's nodes work with.

    `packed` holds each row's weight, shifted to the `width` bits of its class. `ordered` and
    `scores` have a line for the best feature so far, and one for the feature on trial.
    """

    weight: np.ndarray
    packed: np.ndarray
    width: int
    bitmap: np.ndarray
    running: np.ndarray
    ordered: np.ndarray
    scores: np.ndarray


def presort(x: ArrayLike) -> Columns:
    """Rank each column of a finite samples-by-features matrix, in single precision."""
    values = np.array(np.transpose(x), dtype=np.float32, order="C")
    index = np.uint16 if values.shape[1] < 2**16 else np.uint32  # The smaller suits the cache.
    order = np.argsort(values, axis=1).astype(index)
    return Columns(values, order, *_ranks(values, order))


@compiled
def _ranks(values: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rank = np.empty_like(order)
    tied = np.zeros(len(order), np.bool_)
    for f in range(order.shape[0]):
        last = np.nan
        for r in range(order.shape[1]):
            row = order[f, r]
            rank[f, row] = r
            if values[f, row] == last:
                tied[f] = True
            last = values[f, row]
    return rank, tied


@intrinsic
def _count_bits(_: Any, word: Any) -> Any:
    """The number of ones in an integer, by the processor's own instruction."""
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(*arguments)


@inlined
def draw(state: np.uint64, below: int) -> tuple[np.uint64, int]:
    """The next state of a SplitMix64 generator, and a random integer under `below`."""
    state += uint64(0x9E3779B97F4A7C15)
    z = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, int(np.int64(((z >> uint64(32)) * uint64(below)) >> uint64(32)))


@helper
def _sort(
    rank: np.ndarray, f: int, rows: np.ndarray, start: int, end: int, work: Work, trial: int
) -> None:
    """Order a node's rows by feature `f`. A row's place is the number of marks below its own."""
    bitmap = work.bitmap
    words = uint64(bitmap.shape[1])
    if (end - start) * (end - start) <= words:  # So few rows that comparing all is quicker.
        for i in range(start, end):
            place = uint64(0)
            for j in range(start, end):
                place += uint64(rank[f, rows[j]] < rank[f, rows[i]])
            work.ordered[trial, place] = rows[i]
    else:
        for i in range(start, end):
            r = rank[f, rows[i]]
            bitmap[0, uint64(r >> 6)] |= ONE << uint64(r & 63)
        marks = uint64(0)
        for word in range(words):
            bitmap[1, word] = marks
            marks += _count_bits(bitmap[0, word])  # type: ignore[call-arg]
        for i in range(start, end):
            r = rank[f, rows[i]]
            lower = bitmap[0, uint64(r >> 6)] & ((ONE << uint64(r & 63)) - ONE)
            place = bitmap[1, uint64(r >> 6)] + _count_bits(lower)  # type: ignore[call-arg]
            work.ordered[trial, place] = rows[i]
        for word in range(words):
            bitmap[0, word] = 0


@inlined
def _squares(counts: int, width: int) -> float:
    """The sum of the squares of the class counts that one integer holds."""
    total = 0.0
    for place in range(4):
        count = float((counts >> (place * width)) & ((1 << width) - 1))
        total += count * count
    return total


@helper
def _score(columns: Columns, f: int, m: int, min_leaf: int, work: Work, trial: int) -> float:
    """Fill `scores` with the purity of a cut after each row, or 0 if barred, and give the best.

    Purity is the sum, over both sides, of the squared class counts divided by the side's size.
    """
    weight, packed, width, _, running, ordered, scores = work
    values = columns.values
    cuts = m - min_leaf
    best = np.int64(0)
    for group in range(uint64(len(packed))):
        counts = total = 0
        for i in range(uint64(m)):
            counts += packed[group, ordered[trial, i]]
            total += weight[ordered[trial, i]]
            running[0, i] = counts
            running[1, i] = total
        if columns.tied[f] or min_leaf > 1:
            for i in range(uint64(cuts)):
                if (
                    i + 1 < min_leaf
                    or values[f, ordered[trial, i]] == values[f, ordered[trial, i + ONE]]
                ):
                    running[1, i] = 0
        for i in range((cuts + LANES - 1) // LANES * LANES):
            n_left = float(running[1, i])
            n_right = total - n_left
            on_left = _squares(running[0, i], width) * n_right
            on_right = _squares(counts - running[0, i], width) * n_left
            score = (on_left + on_right) / (n_left * n_right) + (scores[trial, i] if group else 0.0)
            score = score if (i < cuts) & (n_left > 0) else 0.0
            scores[trial, i] = score
            best = max(best, np.float64(score).view(np.int64))  # As integers, so it vectorises.
    return np.int64(best).view(np.float64)


@compiled
def _prepare(rows: np.ndarray, label: np.ndarray, weight: np.ndarray, n_classes: int) -> Work:
    width = NARROW if weight.sum() < 2**NARROW else WIDE
    together = 63 // width
    groups = np.arange(n_classes) // together
    places = np.arange(n_classes) % together * width
    packed = np.zeros((groups[-1] + 1, len(label)), np.int64)
    for row in rows:
        packed[uint64(groups[label[row]]), row] = np.int64(weight[row]) << places[label[row]]
    bitmap = np.zeros((2, len(label) // 64 + 1), np.uint64)
    running = np.zeros((2, len(rows) + LANES), np.int64)
    ordered = np.empty((2, len(rows)), np.uint32)
    scores = np.zeros((2, len(rows) + LANES))
    return Work(weight, packed, width, bitmap, running, ordered, scores)


@compiled
def grow(
    columns: Columns,
    y: np.ndarray,
    weight: np.ndarray,
    features: np.ndarray,
    n_classes: int,
    max_features: int,
    max_depth: int,
    min_leaf: int,
    seed: int,
    asked: np.ndarray | None = None,
) -> Tree:
    """Grow a tree with Gini splits at midpoints, on the given columns and weighted rows.

    `y` holds class numbers and `weight` how often each row is in the sample (0 leaves it out).
    A node tries `max_features` features in random order, and more while all were constant. The
    first best split wins, so ties between features break at random.

    `asked` has a pair (row, 0) for each row whose leaf is wanted. Then only the branches that they
    take are grown, and each pair is left as a row and its leaf, in another order. With no pairs
    the whole tree is grown.
    """
    values, _, rank, tied = columns
    rows = np.flatnonzero(weight).astype(np.uint32)
    pool = features.copy()
    state = uint64(seed)
    room = 2 * len(rows) + 1
    feature = np.full(room, -1, np.int32)
    left = np.zeros(room, np.int32)
    threshold = np.zeros(room)
    counts = np.zeros((room, n_classes), np.int32)
    span = np.zeros((room, 5), np.uint32)  # A node's part of `rows`, of `asked`, and its depth.
    wanted = 0 if asked is None else len(asked)
    _place(span, 0, 0, len(rows), 0, wanted, 0)

    label = y.astype(np.uint32)
    for row in rows:
        counts[0, label[row]] += weight[row]
    work = _prepare(rows, label, weight, n_classes)
    ordered = work.ordered
    scores = work.scores

    node = -1
    size = 1
    while node + 1 < size:
        node += 1
        start = uint64(span[node, 0])
        end = uint64(span[node, 1])
        first = uint64(span[node, 2])
        last = uint64(span[node, 3])
        depth = span[node, 4]
        m = np.int64(end - start)
        total = commonest = 0
        for c in range(n_classes):
            total += counts[node, c]
            commonest = max(commonest, counts[node, c])
        if (
            (commonest == total)
            | ((wanted > 0) & (first == last))
            | (depth >= max_depth)
            | (m < 2 * min_leaf)
        ):
            continue
        best = 0.0
        chosen = -1
        varied = False
        trial = uint64(0)
        for tried in range(len(pool)):
            if (tried >= max_features and varied) or best == total:
                break
            state, pick = draw(state, len(pool) - tried)
            f = uint64(pool[tried + pick])
            pool[tried + pick] = pool[tried]
            pool[tried] = f
            _sort(rank, f, rows, start, end, work, trial)
            score = _score(columns, f, m, min_leaf, work, trial)
            varied |= not tied[f] or values[f, ordered[trial, 0]] < values[f, ordered[trial, m - 1]]
            better = score > best
            best = max(best, score)
            chosen = pool[tried] if better else chosen
            trial ^= uint64(better)
        if chosen < 0:
            continue

        kept = trial ^ ONE
        cut = uint64(0)
        while True:
            row = ordered[kept, cut]
            counts[uint64(size), label[row]] += weight[row]
            if scores[kept, cut] == best:
                break
            cut += ONE
        for c in range(n_classes):
            counts[size + 1, c] = counts[node, c] - counts[size, c]
        for i in range(uint64(m)):
            rows[start + i] = ordered[kept, i]
        middle = start + cut + ONE
        feature[node] = chosen
        left[node] = size
        low = np.float64(values[chosen, rows[middle - ONE]])
        threshold[node] = (low + values[chosen, rows[middle]]) / 2
        between = first
        if asked is not None:
            between = _route(asked, first, last, values, uint64(chosen), threshold[node], size)
        _place(span, size, start, middle, first, between, depth + 1)
        _place(span, size + 1, middle, end, between, last, depth + 1)
        size += 2
    return Tree(feature[:size], threshold[:size], left[:size], counts[:size])


@helper
def _place(
    span: np.ndarray, node: int, start: int, end: int, first: int, last: int, depth: int
) -> None:
    span[node, 0] = start
    span[node, 1] = end
    span[node, 2] = first
    span[node, 3] = last
    span[node, 4] = depth


@helper
def _route(
    asked: np.ndarray,
    first: int,
    last: int,
    values: np.ndarray,
    f: int,
    threshold: float,
    child: int,
) -> int:
    """Send a node's asked rows to its children, the left one's first, and say where they part."""
    between = uint64(first)
    for i in range(uint64(first), uint64(last)):
        row = asked[i, 0]
        goes_left = values[f, uint64(row)] <= threshold
        asked[i, 0] = asked[between, 0]
        asked[i, 1] = child + 1
        asked[between, 0] = row
        asked[between, 1] = child + 1 - goes_left
        between += uint64(goes_left)
    return between


@inlined
def leaf(tree: Tree, x: np.ndarray, row: int, node: int) -> int:
    """The leaf that a row of the float32 matrix `x` reaches from `node` (0 is the root)."""
    while tree.feature[node] >= 0:
        node = tree.left[node] + (x[row, tree.feature[node]] > tree.threshold[node])
    return node
