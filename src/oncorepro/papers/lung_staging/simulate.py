"""Counts in which two genes and two gene pairs, among thirty tumour genes, carry the stage."""

import numpy as np

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world


def cohort(name: str, seed: int, tumors: int = 110, signal: float = 1) -> Cohort:
    """With `signal` at 0, tumours still differ from normals, and stage is pure noise."""
    rng, planted = np.random.default_rng(seed), world.PLANTED["lung-staging"]
    samples = world.sample_table(name, paired=30, tumors=tumors - 30)
    tumor = (samples["group"] == "tumor").to_numpy()
    stage = np.zeros(len(samples), dtype=int)
    stage[tumor] = rng.permutation(np.resize([0, 0, 0, 0, 1, 1, 1, 2, 2, 3], tumors))
    samples["stage"] = np.where(tumor, np.array(STAGES)[stage], np.array(None))

    values = world.background(samples, rng)
    nodes, edges = planted[:2], [planted[2:4], planted[4:6]]
    values[nodes] += 0.9 * signal * stage[:, None]
    for gene, partner in edges:  # The two rise and fall together; only their gap tells the stage.
        gap = rng.normal(0.5 * signal * stage, 0.2)
        values[partner] = values[gene] - world.BASELINE[gene] + world.BASELINE[partner] + gap
    values.loc[tumor, planted] += 2.5
    truth = {"genes": planted, "nodes": nodes, "edges": edges} if signal else {"genes": planted}
    return world.simulated(name, world.as_counts(values, rng), samples, "counts", **truth)


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """The chapter's cohorts, by role."""
    return {"discovery": [cohort("sim-lung", seed)], "validation": [cohort("sim-lung-b", seed + 1)]}
