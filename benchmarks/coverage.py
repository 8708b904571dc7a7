"""How often the 95% interval of `cross_validate` covers: python -m benchmarks.coverage [RUNS].

The truth is what the model fitted on all samples scores on many new ones, which on noise is 0.5.
"""

import sys
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from oncorepro.audit.held_out import HeldOut, cross_validate
from oncorepro.cohort import Cohort
from oncorepro.methods.outcome import event_table, outcome
from oncorepro.outcomes import Classes, Outcome, TimeToEvent
from oncorepro.parallel import pmap, use_workers


class Design(NamedTuple):
    """`effect` is the shift, or the log hazard, of each of the first ten genes."""

    samples: int
    cases: int
    offered: int
    kept: int
    effect: float = 0


DESIGNS = [
    Design(300, 48, 4, 4),
    Design(100, 50, 500, 10),
    Design(30, 15, 200, 10),
    Design(200, 60, 500, 10, 0.3),
    Design(100, 50, 10, 10, 0.5),
]
OUTCOMES = [Classes("group", ("normal", "tumor")), TimeToEvent()]


class Screened(BaseEstimator):
    """Keeps the `k` genes that follow the outcome best, and weights them by least squares."""

    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        if isinstance(y, pd.DataFrame):
            time, event = outcome(y)
            place, at_risk, events = event_table(time, event)
            y = event - np.cumsum(events / at_risk)[place]
        target = np.asarray(y) - np.mean(y)
        values = X.to_numpy() - X.to_numpy().mean(axis=0)
        self.kept_ = np.argsort(-np.abs(target @ values) / values.std(axis=0))[: self.k]
        kept = values[:, self.kept_]
        self.coef_ = np.linalg.solve(kept.T @ kept + np.eye(self.k), target @ kept)
        return self

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        return X.to_numpy()[:, self.kept_] @ self.coef_

    predict = decision_function


def draw(design: Design, kind: Outcome, rng: np.random.Generator, times: int = 1) -> Cohort:
    """A cohort of the design, or one that is so many `times` its size."""
    n = design.samples * times
    share = design.cases / design.samples
    values = rng.standard_normal((n, design.offered), dtype=np.float32)
    if isinstance(kind, Classes):
        case = np.arange(n) < design.cases * times
        values[case, :10] += design.effect
        samples = pd.DataFrame({"group": np.where(case, "tumor", "normal")})
    else:
        due = rng.exponential(np.exp(-design.effect * 0.7 * values[:, :10].sum(axis=1)))
        lost = rng.exponential(share / (1 - share), n)
        samples = pd.DataFrame({"os_months": np.minimum(due, lost), "os_event": 1 * (due < lost)})
    return Cohort("drawn", pd.DataFrame(values), samples, "log2")


def trial(design: Design, kind: Outcome, repeats: int, seed: int) -> tuple[HeldOut, float]:
    """One cohort's cross-validation, and the truth that its interval should hold."""
    rng = np.random.default_rng([seed, design.samples, design.offered])
    cohort = draw(design, kind, rng)
    model = Screened(design.kept)
    held_out = cross_validate(model, cohort, kind, repeats=repeats, bootstraps=200, seed=seed)
    if not design.effect:
        return held_out, 0.5
    new = draw(design, kind, rng, times=20)
    model.fit(cohort.expression, held_out.y)
    return held_out, kind.value(kind.y(new), model.predict(new.expression))


def judged(design: Design, kind: Outcome, repeats: int, seed: int) -> dict[str, float]:
    """Whether one interval covers, whether it lies above the truth, and its width."""
    held_out, truth = trial(design, kind, repeats, seed)
    _, low, high = held_out.estimate
    return {"covers": low <= truth <= high, "too high": low > truth, "width": high - low}


def main(runs: int) -> None:
    use_workers(-1)
    rows = {}
    for design in DESIGNS:
        for kind in OUTCOMES:
            for repeats in (1, 3, 5):
                found = pmap(partial(judged, design, kind, repeats), range(runs), "runs")
                rows[str(tuple(design)), kind.metric, repeats] = pd.DataFrame(found).mean()
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
