"""Twenty forests of 100 trees with their importances, as recursive elimination fits them."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from oncorepro.methods.trees import Forest

PEER = "ranger"
TARGET = 2
SIZES = [(450, 20)]
WARM_UP = (40, 4)


def inputs(samples, genes):
    rng = np.random.default_rng(0)
    y = rng.choice(4, 2 * samples, p=[0.54, 0.24, 0.17, 0.05])
    x = rng.normal(size=(2 * samples, genes)) + np.outer(y, 0.7 ** np.arange(genes))
    return {"x": pd.DataFrame(x), "y": pd.Series(y)}


def ours(data):
    """Both sides use two threads. Half of the rows are held out."""
    x = data["x"].to_numpy()
    y = data["y"].to_numpy()

    def fit(seed):
        forest = Forest(random_state=seed).fit(x[::2], y[::2])
        return forest.feature_importances_, forest.predict_proba(x[1::2])

    fits = Parallel(2, prefer="threads")(delayed(fit)(seed) for seed in range(20))
    importances, proba = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
    return {"importances": importances, "proba": proba}


def agrees(ours, peer):
    """The random draws differ, so the means over all fits agree only up to sampling error."""
    return (
        np.abs(ours["importances"] - peer["importances"]).max() < 0.01
        and np.abs(ours["proba"] - peer["proba"]).mean() < 0.02
    )
