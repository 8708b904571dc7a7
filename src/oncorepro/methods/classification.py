"""Metrics of calls and scores against known classes, quick enough to bootstrap."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from oncorepro.errors import InputError, some

# The class that a high score stands for, and its opposite, in the words that sheets use.
OPPOSITES = (
    ({"tumor", "tumour", "cancer", "case", "disease"}, {"normal", "control", "healthy"}),
    ({"resistant"}, {"sensitive"}),
    ({"responder", "response", "r"}, {"nonresponder", "nonresponse", "noresponse", "nr"}),
    ({"msi", "msih"}, {"mss"}),
    ({"yes", "true", "y", "1"}, {"no", "false", "n", "0"}),
    ({"positive", "pos"}, {"negative", "neg"}),
    ({"mutant", "mutated", "mut"}, {"wildtype", "wt"}),
    ({"high"}, {"low"}),
    ({"late"}, {"early"}),
    ({"dead"}, {"alive"}),
)


def positive_class(labels: Iterable[Any]) -> Any:
    """Of two labels, the larger number, or the word that names the finding. Else None."""
    first, second = sorted(labels)
    if not isinstance(second, str):
        return second
    for high, low in ((first, second), (second, first)):
        for findings, opposites in OPPOSITES:
            if _bare(high) in findings and _bare(low) in opposites:
                return high
    return None


def _bare(word: str) -> str:
    return re.sub(r"[\W_]", "", word).lower()


def accuracy(y: ArrayLike, predicted: ArrayLike) -> float:
    """The share of correct predictions."""
    return float(np.mean(np.asarray(y) == np.asarray(predicted)))


def majority_accuracy(y: ArrayLike) -> float:
    """The accuracy of always answering with the commonest class."""
    counts = np.unique(y, return_counts=True)[1]
    return float(counts.max() / counts.sum())


def auc(y: ArrayLike, score: ArrayLike, positive: Any = None) -> float:
    """The chance that a sample of the positive class outscores one of the other.

    Parameters
    ----------
    y
        Two classes, as numbers or words.
    score
        A number for each sample.
    positive
        The class that a high score stands for. By default the larger number, or a word such as
        `tumor` beside `normal`. Other words need it.

    Returns
    -------
    float
        NaN if a class is absent or a score is missing.
    """
    labels = np.asarray(y)
    values = np.asarray(score, dtype=float)
    names = np.unique(labels).tolist()
    if len(names) > 2:
        raise InputError(f"An AUC needs two classes, not {some(names)}.")
    if len(names) < 2 or np.isnan(values).any():
        return float("nan")
    if positive is None:
        positive = positive_class(names)
    if positive not in names:
        raise InputError(f"Say which of {some(names)} a high score stands for, with `positive`.")
    cases = values[labels == positive]
    controls = np.sort(values[labels != positive])
    below = np.searchsorted(controls, cases, "left") + np.searchsorted(controls, cases, "right")
    return float(below.sum() / (2 * len(cases) * len(controls)))


def f1(y: ArrayLike, predicted: ArrayLike, average: str = "macro") -> float:
    """F1 over any number of classes; `average` is `macro`, `weighted` or `micro`."""
    truth, guess = np.unique([y, predicted], return_inverse=True)[1].reshape(2, -1)
    classes = max(truth.max(), guess.max()) + 1
    hits, sizes, calls = (
        np.bincount(codes, minlength=classes) for codes in (truth[truth == guess], truth, guess)
    )
    weights = {"macro": np.ones(classes), "weighted": sizes, "micro": sizes + calls}[average]
    return float(np.average(2 * hits / (sizes + calls), weights=weights))


def binary_metrics(y: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Six metrics and the confusion counts of 0/1 labels. An empty ratio counts as 0."""
    if not np.isin(np.append(y, predicted), (0, 1)).all():
        raise InputError("These metrics need labels and calls of 0 and 1.")
    cells = 2 * np.asarray(y, dtype=int) + np.asarray(predicted, dtype=int)
    tn, fp, fn, tp = map(int, np.bincount(cells, minlength=4))
    ratios = {
        "accuracy": (tp + tn, tp + tn + fp + fn),
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "precision": (tp, tp + fp),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "mcc": (tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5),
    }
    metrics = {name: top / bottom if bottom else 0.0 for name, (top, bottom) in ratios.items()}
    return metrics | {"tp": tp, "tn": tn, "fp": fp, "fn": fn}
