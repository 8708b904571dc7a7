import numpy as np
import pytest

from oncorepro.audit.metrics import resamples
from oncorepro.methods.concordance import concordance


@pytest.mark.parametrize("seed", range(5))
def test_every_resample_equals_the_count_of_its_pairs(seed):
    rng = np.random.default_rng(seed)
    time, score, strata = rng.integers([[8], [6], [3]], size=(3, 70))
    event = rng.random(70) < 0.6
    weight = event * rng.integers(3, size=70) / 2
    counts = resamples(np.arange(70) // 2, 150, seed)
    earlier = (time[:, None] < time) | ((time[:, None] == time) & ~event)
    pairs = weight[:, None] * earlier * (strata[:, None] == strata)
    right = pairs * (1 + np.sign(score[:, None] - score)) / 2
    expected = [drawn @ right @ drawn / (drawn @ pairs @ drawn) for drawn in counts]
    assert concordance(time, event, weight, score, counts, strata) == pytest.approx(expected)


@pytest.mark.parametrize("patients", [7, 5000])
def test_a_resample_draws_as_many_patients_as_there_are(patients):
    rng = np.random.default_rng(3)
    plain = [np.bincount(rng.integers(patients, size=patients), None, patients) for _ in range(20)]
    units = np.arange(2 * patients) % patients
    np.testing.assert_array_equal(resamples(units, 20, 3), np.tile(plain, 2))
