"""The standard error of the time-dependent AUC, which `concordance.time_auc` defines."""

import numpy as np

from oncorepro.methods.outcome import event_table, followed_before


def auc_influence(
    time: np.ndarray, event: np.ndarray, score: np.ndarray, months: float
) -> np.ndarray:
    """How fast the AUC by `months` moves with each patient's weight.

    The squares add up to its variance (Blanche, Stat Med 32:5381, 2013). There must be a case and
    a control.
    """
    case = event & (time <= months)
    control = time > months
    weight = 1 / followed_before(time, event)[case]
    weight /= weight.sum()
    even = np.full(control.sum(), 1 / control.sum())
    as_case = _share_below(score[case], score[control], even)
    as_control = 1 - _share_below(score[control], score[case], weight)
    auc = weight @ as_case
    influence = np.zeros(len(time))
    influence[case] = weight * (as_case - auc)
    influence += _through_censoring(time, event, influence)
    influence[control] += even * (as_control - auc)
    return influence


def _share_below(values: np.ndarray, others: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each value, the `shares` of the `others` below it, and half of those level with it."""
    order = np.argsort(others)
    ranked = others[order]
    total = np.append(0, shares[order].cumsum())
    return (total[ranked.searchsorted(values)] + total[ranked.searchsorted(values, "right")]) / 2


def _through_censoring(time: np.ndarray, event: np.ndarray, direct: np.ndarray) -> np.ndarray:
    """What each patient does to the weights of the cases, whose own influence is `direct`.

    To be censored raises the weight of every later case, and to stay in follow-up lowers it.
    """
    place, at_risk, deaths = event_table(time, event)
    censored = np.bincount(place, weights=~event)
    exposed = np.maximum(at_risk - deaths, 1)  # Events go first.
    staying = np.maximum(exposed - censored, 1)
    later = direct.sum() - np.bincount(place, weights=direct).cumsum()
    raised = later / exposed
    lowered = raised * censored / staying
    before = lowered.cumsum() - lowered
    return ~event * raised[place] - before[place]
