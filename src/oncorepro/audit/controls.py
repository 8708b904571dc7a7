"""What a result would be with no signal (shuffled labels) or no selection (random genes)."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr, bdtrc

from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate, percentiles
from oncorepro.audit.resampling import out_of_fold
from oncorepro.folds import patient_folds, shuffle_labels
from oncorepro.parallel import pmap

ALPHA = 0.05


@dataclass(frozen=True)
class Control:
    """The values of a control, beside the value that was observed."""

    values: Sequence[float]
    observed: float
    name: str = "Control"

    @property
    def median(self) -> float:
        return float(pd.Series(self.values, dtype=float).median())

    @property
    def estimate(self) -> Estimate:
        """The median and the middle 95% of the runs."""
        return percentiles(self.median, np.asarray(self.values, dtype=float))

    @property
    def p(self) -> float:
        """How often the control does as well as the observed value (Phipson and Smyth 2010)."""
        as_good, runs = self._tally()
        return (1 + as_good) / (1 + runs) if runs else float("nan")

    @property
    def settled(self) -> bool:
        """Whether the runs show, at 95% confidence, on which side of 0.05 the true p lies."""
        as_good, runs = self._tally()
        if not runs:
            return True
        return bool(min(bdtr(as_good, runs, ALPHA), bdtrc(as_good - 1, runs, ALPHA)) < 0.025)

    def _tally(self) -> tuple[int, int]:
        if np.isnan(self.observed):
            return 0, 0
        values = pd.Series(self.values, dtype=float).dropna()
        return int((values >= self.observed - 1e-12).sum()), len(values)

    def summary(self) -> dict[str, float]:
        """What results.json keeps of a control."""
        values = pd.Series(self.values, dtype=float)
        spread = {"median": self.median, "min": values.min(), "max": values.max()}
        return spread | {"n": len(values), "p": self.p}


def _control(
    run: Callable[[Any], float], draws: Iterator[Any], observed: float, n: int, most: int, name: str
) -> Control:
    """`n` runs, then twice as many again and again, until the p-value is settled or at `most`."""
    values: list[float] = []
    while True:
        values += pmap(run, islice(draws, n), name.lower(), total=n)
        control = Control(values, observed, name)
        n = min(len(values), most - len(values))
        if n <= 0 or control.settled:
            return control


def shuffles(
    y: Any,
    n: int,
    seed: int = 0,
    patients: pd.Series | None = None,
    batches: pd.Series | None = None,
) -> Iterator[Any]:
    """`n` shuffles of `y`, for a protocol that gives more than one number."""
    for each in np.random.SeedSequence(seed).generate_state(n):
        yield shuffle_labels(y, int(each), patients, batches)


def shuffled(
    protocol: Callable[[Any], float],
    y: Any,
    observed: float,
    n: int,
    seed: int = 0,
    patients: pd.Series | None = None,
    batches: pd.Series | None = None,
    most: int = 0,
) -> Control:
    """Run a whole protocol on outcomes that carry no signal.

    Parameters
    ----------
    protocol
        Takes an outcome like `y`, and gives the figure.
    y, observed
        The true outcome (classes or a survival table), and the figure that it gave.
    n, most
        The number of shuffles. While the p-value is unsettled, more are drawn, up to `most`.
    seed, patients, batches
        As for `shuffle_labels`.

    Returns
    -------
    Control
    """
    draws = shuffles(y, max(n, most), seed, patients, batches)
    return _control(protocol, draws, observed, n, most, "Shuffled labels")


def random_panels(
    score: Callable[[pd.DataFrame], float],
    X: pd.DataFrame,
    size: int,
    observed: float,
    n: int,
    seed: int = 0,
    most: int = 0,
) -> Control:
    """Score panels of genes that nobody chose.

    Parameters
    ----------
    score
        Takes some columns of `X`, and gives the figure.
    X, size
        The genes to draw from, and how many make a panel.
    observed
        The figure of the chosen genes.
    n, seed, most
        As for `shuffled`.

    Returns
    -------
    Control
    """
    rng = np.random.default_rng(seed)
    panels = (X.iloc[:, rng.choice(X.shape[1], size, replace=False)] for _ in count())
    return _control(score, panels, observed, n, most, "Random genes")


def drawable(X: pd.DataFrame) -> pd.DataFrame:
    """Genes fit for a random panel. Those that are mostly at their floor are too easy to beat."""
    values = X.to_numpy()
    return X.loc[:, (values > values.min(axis=0)).mean(axis=0) > 0.5]


def _one_round(held_out: HeldOut, model: Any) -> Callable[[pd.DataFrame, Any], float]:
    """The metric of one round of folds. It varies more than a mean of several: the safe side."""
    outcome = held_out.outcome
    patients = held_out.patients
    seed = held_out.seed
    n = held_out.folds_per_round

    def value(X: pd.DataFrame, y: Any) -> float:
        folds = patient_folds(y, patients, n, seed)
        return outcome.value(y, out_of_fold(model, X, y, folds, outcome).table)

    return value


def random_genes(
    held_out: HeldOut, model: Any, pool: pd.DataFrame, size: int, n: int, most: int = 0
) -> Control:
    """`model` cross-validated on random panels from `pool`, beside `held_out`."""
    value = _one_round(held_out, model)
    y = held_out.y
    genes = pool.loc[y.index]
    return random_panels(lambda X: value(X, y), genes, size, held_out.value, n, held_out.seed, most)


def shuffled_outcome(
    held_out: HeldOut,
    model: Any,
    X: pd.DataFrame,
    n: int,
    batches: pd.Series | None = None,
    most: int = 0,
) -> Control:
    """`model` cross-validated on shuffled outcomes, beside `held_out`."""
    value = _one_round(held_out, model)
    rows = X.loc[held_out.y.index]
    settings = (held_out.value, n, held_out.seed, held_out.patients, batches, most)
    return shuffled(lambda y: value(rows, y), held_out.y, *settings)
