"""One pass of the signature builder's search: 190 pipelines at 456 settings, fitted and scored.

R gets the same economies: a selector runs once for all learners, a learner fits its settings
along one path, and equal choices of genes share a fit. It also spreads them over both cores.
"""

import sys

import numpy as np
import pandas as pd
from sksurv.metrics import concordance_index_censored

from oncorepro.data.simulate.world import survival

PEER = "glmnet, CoxBoost, randomForestSRC, gbm"
TARGET = 10
SIZES = [(500, 2000)]
WARM_UP = (120, 25)


def inputs(samples, genes):
    """Correlated genes, of which eight carry risk; and as many patients again, to be scored."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2 * samples, genes)) + rng.normal(0, 0.5, (2 * samples, 1))
    x = pd.DataFrame(x).add_prefix("g")
    y = survival(x.iloc[:, :8].sum(axis=1) / 4, rng).set_axis(["time", "event"], axis=1)
    y["time"] += rng.uniform(0, 0.01, len(y))  # The peers differ in how they treat ties.
    return {"x": x[:samples], "y": y[:samples], "new": x[samples:], "truth": y[samples:]}


def held_out(scores, truth):
    """Harrell's C of each column."""
    time, event = truth.T
    columns = scores.reshape(len(time), -1).T
    return np.array([concordance_index_censored(event == 1, time, c)[0] for c in columns])


def ours(data):
    from oncorepro.signatures.build.library import Library

    scores = Library().fit(data["x"], data["y"]).predict(data["new"])
    return {"scores": scores, "truth": data["truth"]}


def agrees(ours, peer):
    """Random draws differ, so each learner's mean held-out C need only be as good, within 0.01."""
    from oncorepro.signatures.build.library import Library

    table = Library().candidates()
    table["ours"] = held_out(ours["scores"], ours["truth"])
    table["peer"] = held_out(peer["scores"], ours["truth"])
    means = table.groupby("learner")[["ours", "peer"]].mean()
    print(means.round(3), file=sys.stderr)
    return (means["ours"] > means["peer"] - 0.01).all()
