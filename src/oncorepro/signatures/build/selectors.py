"""Ways to choose genes. Each takes standardised genes and returns its choices, the best first.

The genes arrive in the order of the screen, so that order settles every tie.
"""

from collections.abc import Callable

import numpy as np

from oncorepro.methods.boosting import componentwise_boosting
from oncorepro.methods.elastic_net import elastic_net, largest_penalty
from oncorepro.methods.losses import Loss, derivatives, null_working
from oncorepro.methods.risk_forest import RiskForest

Selector = Callable[[np.ndarray, Loss, int, int], np.ndarray]
"""`selector(x, loss, most, seed)` gives column numbers; only the first `most` are used."""

HALF_SAMPLES = 30
BLOCK = 512  # Genes screened at once, so that the work stays in the processor's cache.


def screen(x: np.ndarray, loss: Loss, rows: np.ndarray, straight: int, bent: int) -> np.ndarray:
    """The `straight` genes that best follow the outcome, then `bent` more whose extremes do.

    `rows` puts `x` in the order of `loss`. The second kind lets a U-shaped effect reach the trees.
    A gene that does not vary is never kept.
    """
    residual = np.empty(len(x))
    residual[rows] = null_working(loss)[0]
    trend = np.empty(x.shape[1])
    bend = np.empty(x.shape[1])
    for start in range(0, x.shape[1], BLOCK):
        genes = slice(start, start + BLOCK)
        block = np.subtract(x[:, genes], x[0, genes], dtype=float)  # A constant gene becomes 0.
        trend[genes] = _score_test(block, residual)
        bend[genes] = _score_test(np.abs(block, out=block), residual)
    first = _best_first(trend)[:straight]
    bend[first] = 0
    return np.concatenate([first, _best_first(bend)[:bent]])


def _score_test(x: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """Chi-squares with a sandwich variance, which one outlier cannot win. Centres `x` in place."""
    x -= x.mean(axis=0)
    variance = residual**2 @ np.square(x)
    return (residual @ x) ** 2 / np.where(variance > 0, variance, np.inf)


def _best_first(merit: np.ndarray) -> np.ndarray:
    """The positions with any merit."""
    order = np.argsort(-merit, kind="stable")
    return order[merit[order] > 0]


def univariate(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """The order of the screen."""
    return np.arange(x.shape[1])


def lasso(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """The order in which genes enter the lasso as its penalty falls."""
    penalties = largest_penalty(x, loss) * np.geomspace(0.9, 0.03, 25)
    path = elastic_net(x, loss, penalties, l1_ratio=1, enough=most)
    size = np.abs(path[-1])
    return _best_first(np.count_nonzero(path, axis=0) * (size > 0) + size / (1 + size))


def stability(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """How often the lasso keeps a gene in random halves (Meinshausen and Bühlmann 2010)."""
    rng = np.random.default_rng(seed)
    kept = np.zeros(x.shape[1])
    for _ in range(HALF_SAMPLES):
        # Every second patient, once shuffled within events and non-events.
        rows = np.sort(np.lexsort((rng.random(len(x)), loss.event))[::2])
        half = x[rows]
        outcomes = loss.take(rows)
        penalties = largest_penalty(half, outcomes) * np.array([0.7, 0.5, 0.35])
        path = elastic_net(half, outcomes, penalties, l1_ratio=1, enough=most)
        kept += path[-1] != 0
    return _best_first(kept)


def boosting(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """The size of each coefficient after componentwise boosting."""
    return _best_first(np.abs(componentwise_boosting(x, loss, max(100, 2 * most))[-1]))


def forest(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """What each gene's splits gain in a random forest."""
    return _best_first(RiskForest(x, loss, 200, seed).importance)


def stepwise(x: np.ndarray, loss: Loss, most: int, seed: int) -> np.ndarray:
    """Add the gene with the best score test, for as long as that promises a lower AIC."""
    chosen: list[int] = []
    eta = np.zeros(len(x))
    while len(chosen) < min(most, x.shape[1]):
        residual, weight, means, own = derivatives(loss, x, eta)
        cross = (x[:, chosen].T * weight) @ x - means[:, chosen].T @ means
        explained = np.linalg.solve(cross[:, chosen] + 1e-6 * np.eye(len(chosen)), cross)
        left = own - (cross * explained).sum(axis=0)
        gradient = residual @ x
        chi2 = (gradient - gradient[chosen] @ explained) ** 2 / np.maximum(left, 1e-6)
        chi2[chosen] = 0
        if chosen and chi2.max() < 2:
            break
        chosen.append(int(chi2.argmax()))
        # A trace of ridge keeps the fit finite where the genes part the classes perfectly.
        eta = x[:, chosen] @ elastic_net(x[:, chosen], loss, np.array([1e-4]), l1_ratio=0)[0]
    return np.array(chosen)


SELECTORS: dict[str, Selector] = {
    "univariate": univariate,
    "lasso": lasso,
    "stability": stability,
    "boosting": boosting,
    "forest": forest,
    "stepwise": stepwise,
}
