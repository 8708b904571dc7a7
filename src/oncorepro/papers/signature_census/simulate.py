"""A small field of formulas: a few find something new, some retell proliferation, most nothing."""

import numpy as np
import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data.simulate import world

GROWTH = world.MODULES["module2"]
NEW = world.PLANTED["poorest-prognosis"]
IDLE = world.GENES[400:]
KINDS = {"new": 3, "growth": 6, "idle": 11}


def _cohort(name: str, patients: int, rng: np.random.Generator) -> Cohort:
    samples = world.sample_table(name, tumors=patients)
    values = world.background(samples, rng)
    growth = values[GROWTH].mean(axis=1) - world.BASELINE[GROWTH].mean()
    is_high = growth + rng.normal(size=patients) > 0
    age = rng.integers(25, 80, patients)
    risk = 0.6 * growth + 0.7 * is_high + 0.02 * age + 0.3 * values[NEW].sum(axis=1)
    clinical = world.survival(risk, rng, median=24)
    clinical = clinical.assign(age=age, grade=np.where(is_high, "IV", "III"))
    values = world.batch_effect(values, rng)
    return world.simulated(name, values, samples.join(clinical), proliferation=GROWTH[:11])


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """Three cohorts on three platforms, in which age, grade, growth and six genes predict death."""
    rng = np.random.default_rng(seed)
    first, *others = (_cohort(f"sim-census-{letter}", 90, rng) for letter in "abc")
    return {"discovery": [first], "validation": others}


def formulas(seed: int = 0) -> pd.DataFrame:
    """A table of coefficients. Each formula's name begins with its kind."""
    rng = np.random.default_rng(seed)
    pools = {"new": NEW, "growth": GROWTH[11:], "idle": IDLE}
    rows = []
    for kind, count in KINDS.items():
        for number in range(1, count + 1):
            made_for = "high grade" if number % 2 else "low grade"
            for gene in rng.choice(pools[kind], 5, replace=False):
                rows.append((f"{kind} {number}", made_for, gene, rng.uniform(0.1, 0.4)))
    return pd.DataFrame(rows, columns=["signature", "cancer", "gene", "coefficient"])
