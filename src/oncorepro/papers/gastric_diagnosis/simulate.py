"""Four platforms of tumours and normals, where only the planted genes are both hubs and markers."""

from dataclasses import replace

import numpy as np

from oncorepro.cohort import Cohort
from oncorepro.data.simulate import world

PANEL = world.PLANTED["gastric-diagnosis"]
DECOYS = world.GENES[400:408]  # good markers that are no hubs


def _cohort(name: str, rng: np.random.Generator, paired: int, tumors: int = 0) -> Cohort:
    samples = world.sample_table(name, paired, tumors)
    tumor, values = (samples["group"] == "tumor").to_numpy(), world.background(samples, rng)
    lost, gained = world.MODULES["module1"], world.MODULES["module2"]
    core = 1.3 * (values[lost] - world.BASELINE[lost]).mean(axis=1).to_numpy()[:, None]
    noise = rng.normal(scale=0.2, size=(len(samples), len(PANEL)))
    values[PANEL] = world.BASELINE[PANEL].to_numpy() + core + noise
    values.loc[tumor, lost] -= 0.7
    values.loc[tumor, gained] += 0.6
    values.loc[tumor, PANEL] -= 0.9
    values.loc[tumor, DECOYS] += 1.3 * (-1) ** np.arange(len(DECOYS))
    samples = samples.join(world.survival(0 * values.loc[tumor, PANEL[0]], rng))
    return world.simulated(name, world.batch_effect(values, rng), samples, signature=PANEL)


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """Three discovery cohorts, one of them mostly tumours; one to validate; one of counts."""
    rng = np.random.default_rng(seed)
    sizes = {"sim-stomach-1": (60, 0), "sim-stomach-2": (15, 30), "sim-stomach-3": (20, 0)}
    found = {
        "discovery": [_cohort(name, rng, *size) for name, size in sizes.items()],
        "validation": [_cohort("sim-stomach-4", rng, 25)],
    }
    levels = _cohort("sim-stomach-rnaseq", rng, 15, 15)
    counts = replace(levels, expression=world.as_counts(levels.expression, rng), scale="counts")
    return found | {"rnaseq_cohorts": [counts]}
