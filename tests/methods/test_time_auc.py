import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.survival import time_auc_interval
from oncorepro.data.simulate.world import survival
from oncorepro.methods.concordance import auc_by, time_auc
from oncorepro.methods.time_auc import auc_influence


@pytest.mark.parametrize("seed", range(3))
def test_influence_is_the_slope_of_the_plain_auc_with_ties(seed):
    rng = np.random.default_rng(seed)
    time, score = rng.integers(1, 12, (2, 30)).astype(float)
    event = rng.random(30) < 0.6

    def auc(counts):
        return auc_by(*(np.repeat(each, counts) for each in (time, event, score)), 8)

    slopes = [(auc(101 + one) - auc(101 - one)) * 101 / 2 for one in np.eye(30, dtype=int)]
    assert auc_influence(time, event, score, 8) == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize(("patients", "effect", "months"), [(40, 0, 36), (100, 0.7, 12)])
def test_the_interval_covers(patients, effect, months):
    rng = np.random.default_rng(0)
    score = pd.Series(rng.normal(size=400 * patients))
    y = survival(effect * score, rng)
    truth = time_auc(y, score, months)
    covered = []
    for _, part in y.groupby(y.index // patients):
        found = time_auc_interval(part, score, months)
        covered.append(found.low <= truth <= found.high)
    assert 0.92 <= np.mean(covered) <= 0.98
