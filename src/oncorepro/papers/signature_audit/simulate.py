"""A signature of six working genes and two idle ones, with two validation cohorts."""

import numpy as np

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world

CARRIERS, IDLE = world.PLANTED["colon-signature"][:6], world.GENES[-2:]


def _cohort(name: str, tumors: int, rng: np.random.Generator, platform: float = 0) -> Cohort:
    samples = world.sample_table(name, paired=tumors // 3, tumors=tumors - tumors // 3)
    values, tumor = world.background(samples, rng), samples["group"] == "tumor"
    values.loc[tumor, CARRIERS] += 0.9
    stage = rng.integers(4, size=tumors)
    clinical = world.survival(0.4 * values.loc[tumor, CARRIERS].sum(axis=1) + 0.4 * stage, rng)
    clinical = clinical.assign(stage=np.take(STAGES, stage), age=rng.integers(40, 90, tumors))
    values = world.batch_effect(values, rng, platform)
    growth = world.MODULES["module2"][:11]
    truth = {"genes": CARRIERS + IDLE, "carriers": CARRIERS, "proliferation": growth}
    return world.simulated(name, values, samples.join(clinical), "log2", **truth)


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """The genes mark tumours and predict death. The last cohort is from another platform."""
    rng = np.random.default_rng(seed)
    first = _cohort("sim-own", 180, rng)
    others = [_cohort("sim-second", 90, rng), _cohort("sim-other-platform", 90, rng, platform=2)]
    return {"discovery": [first], "validation": others}
