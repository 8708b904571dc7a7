"""A survival forest of 1,000 trees, fitted, and scored on as many new patients."""

import sys

from benchmarks.search import held_out, inputs  # noqa: F401
from oncorepro.methods.losses import sorted_loss
from oncorepro.methods.risk_forest import RiskForest

PEER = "randomForestSRC"
TARGET = 2
SIZES = [(500, 100)]
WARM_UP = (60, 10)


def ours(data):
    loss, rows = sorted_loss(data["y"]["event"], data["y"]["time"])
    forest = RiskForest(data["x"].to_numpy()[rows], loss, trees=1000, seed=0)
    return {"scores": forest.predict(data["new"].to_numpy()), "truth": data["truth"]}


def agrees(ours, peer):
    """The rules of splitting differ, so the held-out C need only be as good, within 0.01."""
    own, other = (held_out(side["scores"], ours["truth"]).item() for side in (ours, peer))
    print(f"Held-out C: ours {own:.3f}, the peer's {other:.3f}", file=sys.stderr)
    return own > other - 0.01
