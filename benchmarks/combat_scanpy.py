"""The `combat` row, beside the fastest ComBat in Python."""

import numpy as np

from benchmarks.combat import SIZES, WARM_UP, inputs, ours

__all__ = ["SIZES", "WARM_UP", "inputs", "ours"]

PEER = "scanpy"
TARGET = 2


def peer(data):
    import scanpy

    batches = data["batch"].astype("category").to_frame("batch").rename(str)
    cohort = scanpy.AnnData(data["x"].to_numpy(), batches)
    return {"corrected": scanpy.pp.combat(cohort, inplace=False)}


def agrees(ours, peer):
    """Ours follows sva. scanpy's priors differ from sva's by a degree of freedom."""
    return np.allclose(ours["corrected"], peer["corrected"], rtol=0, atol=1e-3)
