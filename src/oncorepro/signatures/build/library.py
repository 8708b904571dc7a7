"""One pass of the search: every selector once, then every learner on each choice of genes."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from threadpoolctl import ThreadpoolController

from oncorepro.errors import InputError
from oncorepro.methods.losses import Loss, sorted_loss
from oncorepro.signatures.build.learners import LEARNERS, Learner
from oncorepro.signatures.build.selectors import SELECTORS, Selector, screen

SCREENED = 100
BENT = 20
MOST_GENES = 200
WHOLE_SCREEN = "screen only"
# A pass is thousands of small matrix products, which threads would only slow down.
THREADS = ThreadpoolController()


class Failure(NamedTuple):
    """A pipeline that gave no model in one fit."""

    pipeline: str
    error: str


def loss_of(y: pd.DataFrame | pd.Series) -> tuple[Loss, np.ndarray]:
    """The loss of a table of `time` and `event`, or of labels 0 and 1, and its order of rows."""
    if isinstance(y, pd.DataFrame):
        return sorted_loss(y["event"].to_numpy(), y["time"].to_numpy())
    return sorted_loss(y.to_numpy())


def sizes(max_genes: int) -> list[int]:
    """The lengths to which each selector's list is cut."""
    if not isinstance(max_genes, int | np.integer) or not 1 <= max_genes <= MOST_GENES:
        raise InputError(f"max_genes is {max_genes!r}; give a whole number from 1 to {MOST_GENES}.")
    steps = [size for size in (5, 10, 20, 50, 100) if size < max_genes]
    if not steps and max_genes > 1:
        steps = [max_genes // 2]
    return [*steps, max_genes]


class Library(BaseEstimator):
    """Every pipeline of the search, fitted at every setting. Nothing is tuned or chosen here.

    After `fit`, `genes_` are those that passed the screen, `coefficients_` has a row for each of
    the `candidates()` (for one standard deviation of each gene; zero where it is not linear),
    `sizes_` counts the genes that each uses, and `failures_` names the pipelines that gave no
    model.
    """

    def __init__(
        self,
        max_genes: int = 20,
        seed: int = 0,
        selectors: Mapping[str, Selector] | None = None,
        learners: Mapping[str, Learner] | None = None,
    ) -> None:
        self.max_genes = max_genes
        self.seed = seed
        self.selectors = selectors
        self.learners = learners

    def candidates(self) -> pd.DataFrame:
        """A row for each pipeline and setting, in the order of the columns of `predict`."""
        rows = []
        for selection in self._selections():
            for name, learner in (self.learners or LEARNERS).items():
                for setting in learner.settings:
                    rows.append((f"{selection} + {name}", selection, name, setting, learner.linear))
        return pd.DataFrame(rows, columns=["pipeline", "selection", "learner", "setting", "linear"])

    @THREADS.wrap(limits=1)
    def fit(self, X: pd.DataFrame, y: pd.DataFrame | pd.Series) -> Self:
        loss, rows = loss_of(y)
        values = X.to_numpy()
        kept = screen(values, loss, rows, max(SCREENED, self.max_genes), BENT)
        if not len(kept):
            raise InputError("No gene varies with the outcome in these samples.")
        x = np.ascontiguousarray(values[:, kept][rows], dtype=float)
        self.genes_ = X.columns[kept]
        self.mean_ = x.mean(axis=0)
        self.scale_ = x.std(axis=0)
        self._fit_all((x - self.mean_) / self.scale_, loss)
        return self

    @THREADS.wrap(limits=1)
    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Scores, samples by candidates. A candidate that failed has missing values."""
        x = (X[self.genes_].to_numpy(dtype=float) - self.mean_) / self.scale_
        scores = x @ self.coefficients_.T
        for places, genes, scorer in self.scorers_:
            scores[:, places] = scorer(x.take(genes, axis=1)).reshape(len(x), -1)
        return scores

    def _selections(self) -> dict[str, tuple[str, int | None]]:
        """Each way to choose genes, as a selector and a length."""
        selections: dict[str, tuple[str, int | None]] = {}
        for name in self.selectors or SELECTORS:
            for size in sizes(self.max_genes):
                selections[f"{name} {size}"] = (name, size)
        return selections | {WHOLE_SCREEN: (WHOLE_SCREEN, None)}

    def _rank(self, x: np.ndarray, loss: Loss) -> dict[str, np.ndarray | Exception]:
        rankings: dict[str, np.ndarray | Exception] = {WHOLE_SCREEN: np.arange(x.shape[1])}
        for name, selector in (self.selectors or SELECTORS).items():
            try:
                ranking = selector(x, loss, self.max_genes, self.seed)
                rankings[name] = ranking if len(ranking) else ValueError("no gene was chosen")
            except Exception as error:  # Whatever it was, the other pipelines go on.
                rankings[name] = error
        return rankings

    def _fit_all(self, x: np.ndarray, loss: Loss) -> None:
        rankings = self._rank(x, loss)
        fitted: dict[tuple[str, bytes], Any] = {}  # Selectors often agree, and then share a fit.
        blocks = []
        filled = 0
        self.scorers_ = []
        self.failures_ = []
        for selection, (selector, size) in self._selections().items():
            ranking = rankings[selector]
            for name, learner in (self.learners or LEARNERS).items():
                block = np.zeros((len(learner.settings), x.shape[1]))
                try:
                    if isinstance(ranking, Exception):
                        raise ranking
                    genes = np.sort(ranking[:size])
                    key = (name, genes.tobytes())
                    if key not in fitted:
                        fitted[key] = self._learn(learner, x.take(genes, axis=1), loss)
                    if learner.linear:
                        block[:, genes] = fitted[key]
                    else:
                        places = slice(filled, filled + len(block))
                        self.scorers_.append((places, genes, fitted[key]))
                except Exception as error:  # Whatever it was, the other pipelines go on.
                    block[:] = np.nan
                    reason = f"{type(error).__name__}: {error}".splitlines()[0]
                    self.failures_.append(Failure(f"{selection} + {name}", reason))
                blocks.append(block)
                filled += len(block)
        self.coefficients_ = np.vstack(blocks)
        self.sizes_ = np.count_nonzero(np.nan_to_num(self.coefficients_), axis=1)
        for places, genes, _ in self.scorers_:
            self.sizes_[places] = len(genes)

    def _learn(self, learner: Learner, x: np.ndarray, loss: Loss) -> Any:
        model = learner.fit(x, loss, np.array(learner.settings), self.seed)
        if learner.linear and not np.isfinite(model).all():
            raise ValueError("a coefficient is not finite")
        return model
