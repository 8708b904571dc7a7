"""What a result would be with no signal (shuffled labels) or no selection (random genes)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from oncorepro.audit.resampling import shuffle_labels
from oncorepro.parallel import pmap


@dataclass(frozen=True)
class Control:
    """The values of a control, beside the value that was observed."""

    values: Sequence[float]
    observed: float

    @property
    def median(self) -> float:
        return float(np.nanmedian(self.values))

    @property
    def p(self) -> float:
        """How often the control does as well as the observed value (Phipson and Smyth 2010)."""
        values = pd.Series(self.values).dropna()
        return float((1 + (values >= self.observed - 1e-12).sum()) / (1 + len(values)))

    def summary(self) -> dict[str, float]:
        """What results.json keeps of a control."""
        low, high = float(np.nanmin(self.values)), float(np.nanmax(self.values))
        return {"median": self.median, "min": low, "max": high, "n": len(self.values), "p": self.p}


def shuffled(
    protocol: Callable[[pd.Series], float],
    y: pd.Series,
    observed: float,
    n: int,
    seed: int = 0,
    patients: pd.Series | None = None,
    batches: pd.Series | None = None,
) -> Control:
    """Run the whole `protocol(labels)` on `n` shuffles of `y`."""
    seeds = np.random.SeedSequence(seed).generate_state(n)
    labels = [shuffle_labels(y, int(each), patients, batches) for each in seeds]
    return Control(pmap(protocol, labels, "shuffled labels"), observed)


def random_panels(
    score: Callable[[pd.DataFrame], float],
    X: pd.DataFrame,
    size: int,
    observed: float,
    n: int,
    seed: int = 0,
) -> Control:
    """`score` of `n` panels of `size` columns drawn from `X`. Only a panel goes to a worker."""
    rng = np.random.default_rng(seed)
    panels = [X.iloc[:, rng.choice(X.shape[1], size, replace=False)] for _ in range(n)]
    return Control(pmap(score, panels, "random panels"), observed)
