"""The AUC at 1, 3 and 5 years with its interval, on both sides from the influence function."""

import numpy as np
import pandas as pd

from oncorepro.audit.survival import time_auc_interval
from oncorepro.data.simulate.world import survival

PEER = "riskRegression::Score"
TARGET = 2
SIZES = [(500, 1), (5_000, 1)]
WARM_UP = (100, 1)


def inputs(samples, genes):
    """A score that carries risk, and times in whole months."""
    rng = np.random.default_rng(0)
    score = pd.Series(rng.normal(size=samples))
    return {"score": score, "y": np.ceil(survival(0.7 * score, rng))}


def ours(data):
    found = np.array([time_auc_interval(data["y"], data["score"], at) for at in (12, 36, 60)])
    return {"auc": found[:, 0], "interval": found[:, 1:]}


def agrees(ours, peer):
    same = np.allclose(ours["auc"], peer["auc"], atol=1e-8)
    return same and np.allclose(ours["interval"], peer["interval"], atol=0.01)
