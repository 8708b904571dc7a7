import numpy as np
import pandas as pd
import pytest

from oncorepro import Cohort


@pytest.fixture
def make_cohort():
    """Cohorts in which G0 to G3 raise the risk of death and the odds of response by `effect`."""

    def make(name="own", n=80, genes=60, effect=0.0, seed=0):
        rng = np.random.default_rng([seed, *name.encode()])
        index = [f"{name}{k}" for k in range(n)]
        x = pd.DataFrame(rng.normal(8, 1, (n, genes)), index, [f"G{k}" for k in range(genes)])
        risk = effect * (x.iloc[:, :4] - 8).sum(axis=1).to_numpy()
        death = rng.exponential(30 * np.exp(-risk))
        lost = rng.uniform(10, 100, n)
        samples = {"os_months": np.minimum(death, lost), "os_event": 1 * (death < lost)}
        samples["response"] = np.where(risk + rng.logistic(size=n) > 0, "yes", "no")
        return Cohort(name, x, pd.DataFrame(samples, index), "log2")

    return make
