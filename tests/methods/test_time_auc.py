import numpy as np
import pytest

from oncorepro.audit.metrics import resamples
from oncorepro.methods.concordance import auc_by
from oncorepro.methods.time_auc import resampled_time_auc


@pytest.mark.parametrize("seed", range(3))
def test_each_resample_equals_the_plain_auc_with_ties(seed):
    rng = np.random.default_rng(seed)
    time, score = rng.integers(1, 12, (2, 40)).astype(float)
    event = rng.random(40) < 0.6
    counts = resamples(np.arange(40), 10, seed)
    months = np.array([0.5, 3, 8, 20])
    for row, ours in zip(
        counts, resampled_time_auc(time, event, score, months, counts), strict=True
    ):
        drawn = [np.repeat(each, row) for each in (time, event, score)]
        assert ours == pytest.approx([auc_by(*drawn, m) for m in months], abs=1e-6, nan_ok=True)
