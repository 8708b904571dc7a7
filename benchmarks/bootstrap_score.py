"""The `bootstrap` row, beside the quickest way to such an interval: a formula, with no resample."""

from benchmarks.bootstrap import SIZES, WARM_UP, agrees, inputs, ours

__all__ = ["SIZES", "WARM_UP", "agrees", "inputs", "ours"]

PEER = "riskRegression::Score"
TARGET = 2
