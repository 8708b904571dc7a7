"""Five hundred steps of componentwise Cox boosting."""

import numpy as np

from benchmarks.search import inputs  # noqa: F401
from oncorepro.methods.boosting import componentwise_boosting
from oncorepro.methods.losses import sorted_loss

PEER = "CoxBoost"
TARGET = 2
SIZES = [(500, 100)]
WARM_UP = (60, 10)


def ours(data):
    loss, rows = sorted_loss(data["y"]["event"], data["y"]["time"])
    return {"coef": componentwise_boosting(data["x"].to_numpy()[rows], loss, 500)[-1]}


def agrees(ours, peer):
    return np.allclose(ours["coef"], peer["coef"], atol=1e-6)
