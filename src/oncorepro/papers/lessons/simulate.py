"""Counts in which one module foretells death, so that each of the five methods can find it."""

import numpy as np

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """The module's hubs are raised in tumours, and so are as many genes that foretell nothing."""
    rng = np.random.default_rng(seed)
    module = world.MODULES["module2"]
    samples = world.sample_table("sim-lessons", paired=25, tumors=135)
    tumor = samples["group"] == "tumor"
    values = world.background(samples, rng)
    values.loc[tumor, module[:15] + world.PLANTED["lung-staging"][:15]] += 2.5
    risk = values.loc[tumor, module[:15]].mean(axis=1)
    stage = rng.integers(len(STAGES), size=len(risk))  # It foretells death too, but less well.
    samples.loc[tumor, "stage"] = np.array(STAGES)[stage]
    samples = samples.join(world.survival(1.4 * risk + 0.4 * stage, rng, median=30))
    counts = world.as_counts(values, rng)
    return {"discovery": [world.simulated("sim-lessons", counts, samples, "counts", genes=module)]}
