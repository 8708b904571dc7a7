"""A fixed score's AUC with the interval that an audit gives it, from 1,000 resamples."""

import numpy as np
import pandas as pd
from scipy.special import expit

from oncorepro.audit.metrics import estimate
from oncorepro.outcomes import Classes

PEER = "pROC::ci.auc"
TARGET = 2
SIZES = [(500, 1), (5_000, 1)]
WARM_UP = (100, 1)


def inputs(samples, genes):
    """A score, and a class whose log odds it is."""
    rng = np.random.default_rng(0)
    score = pd.Series(rng.normal(size=samples))
    return {"score": score, "y": pd.Series(rng.binomial(1, expit(score)))}


def ours(data):
    found = estimate(Classes("group", ("normal", "tumor")), data["y"], data["score"], n=1000)
    return {"auc": found.value, "interval": [found.low, found.high]}


def agrees(ours, peer):
    same = np.allclose(ours["auc"], peer["auc"], atol=1e-8)
    return same and np.allclose(ours["interval"], peer["interval"], atol=0.01)
