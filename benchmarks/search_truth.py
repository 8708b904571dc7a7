"""The nested score where the truth is known: `python -m benchmarks.search_truth [RUNS]`.

On noise it should be at chance. On planted signal it should be near the best single pipeline,
which is picked with hindsight from the same outer folds.
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncorepro.audit.effort import EFFORTS
from oncorepro.data.simulate.world import survival
from oncorepro.folds import over_folds, patient_folds
from oncorepro.outcomes import TimeToEvent
from oncorepro.signatures.build.library import Library
from oncorepro.signatures.build.nested import nested_search
from oncorepro.signatures.build.search import SignatureSearch, merits

SEARCH = SignatureSearch(TimeToEvent(), Library(), folds=3, repeats=1)
RISKS = {
    "linear": lambda X: 0.5 * X.iloc[:, :4].sum(axis=1),
    "U-shaped": lambda X: 1.2 * X.iloc[:, :2].abs().sum(axis=1),
    "two genes high together": lambda X: 2.0 * (X.iloc[:, :2] > 0).all(axis=1),
}


def cohort(risk, patients, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(patients, 200))).add_prefix("g")
    return X, survival(risk(X), rng).set_axis(["time", "event"], axis=1)


def on_noise(seed):
    X, y = cohort(lambda X: 0 * X["g0"], 100, seed)
    nested = nested_search(SEARCH, X, y, EFFORTS["quick"])
    row = {}
    for held_out in (nested.best, nested.formula):
        value, low, high = held_out.estimate
        row[held_out.name] = value
        row[f"{held_out.name}: covers 0.5"] = low <= 0.5 <= high
        row[f"{held_out.name}: above 0.5"] = low > 0.5
    return row


def tuned_scores(search, X, y, new):
    fitted = clone(search).fit(X, y)
    rows = fitted.pipelines_.index
    return fitted.scores(new, rows), fitted.pipelines_["pipeline"]


def on_signal(risk, seed):
    """The held-out C of each pipeline, and of the one that the inner folds put first."""
    X, y = cohort(risk, 300, seed)
    folds = patient_folds(y, None, 5, seed)
    found = over_folds(partial(tuned_scores, SEARCH), X, y, folds)
    rows = []
    for (_, held_out), (scores, names) in zip(folds, found, strict=True):
        values = pd.Series(merits(SEARCH.outcome, y, scores, held_out), names)
        rows.append({"nested": values.iloc[0], **values})
    return pd.DataFrame(rows).mean()


def main(runs=40):
    print(f"Noise, {runs} cohorts:", pd.DataFrame(map(on_noise, range(runs))).mean(), sep="\n")
    for name, risk in RISKS.items():
        means = pd.DataFrame([on_signal(risk, seed) for seed in range(max(runs // 8, 1))]).mean()
        single = means.drop("nested")
        print(f"{name}: nested {means['nested']:.3f}; {single.idxmax()} {single.max():.3f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
