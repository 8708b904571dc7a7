"""Four genes that set the risk of death, among hundreds that do not, in three cohorts."""

import numpy as np

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world

CARRIERS = world.GENES[400:404]
EFFECTS = [0.7, 0.7, -0.7, -0.7]


def _cohort(name: str, tumors: int, rng: np.random.Generator, platform: float = 0) -> Cohort:
    samples = world.sample_table(name, tumors=tumors)
    values = world.background(samples, rng)
    stage = rng.integers(4, size=tumors)
    clinical = world.survival(values[CARRIERS] @ EFFECTS + 0.5 * stage, rng)
    clinical = clinical.assign(stage=np.take(STAGES, stage), age=rng.integers(40, 90, tumors))
    values = world.batch_effect(values, rng, platform)
    if platform:
        values += 4
    return world.simulated(name, values, samples.join(clinical), "log2", carriers=CARRIERS)


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """A cohort to build on, one like it, and one from another platform."""
    rng = np.random.default_rng(seed)
    first = _cohort("sim-build", 240, rng)
    others = [_cohort("sim-build-alike", 90, rng), _cohort("sim-build-array", 90, rng, platform=1)]
    return {"discovery": [first], "validation": others}
