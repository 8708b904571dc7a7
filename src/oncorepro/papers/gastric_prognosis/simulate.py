"""Survival cohorts with planted harmful, protective and stable genes."""

from dataclasses import replace

import numpy as np

from oncorepro.cohort import STAGES, Cohort, Scale
from oncorepro.data.simulate import world

TRUTH = {name: world.PLANTED[f"{name}-prognosis"] for name in ("poorest", "best")}
TRUTH["reference"] = world.PLANTED["reference"]


def cohort(
    name: str, patients: int, rng: np.random.Generator, scale: Scale = "log2", effect: float = 1
) -> Cohort:
    """Hazard follows the planted genes and, apart from them, stage. `effect=0` is pure noise."""
    samples = world.sample_table(name, tumors=patients)
    values = world.background(samples, rng)
    stage = rng.integers(4, size=patients)
    values[TRUTH["poorest"]] += 0.6 * rng.normal(size=(patients, 1))
    values[TRUTH["best"]] += 0.6 * rng.normal(size=(patients, 1))
    risk = values[TRUTH["poorest"]].mean(axis=1) - values[TRUTH["best"]].mean(axis=1) + 0.4 * stage
    values[TRUTH["reference"]] = rng.normal(12, 0.15, (patients, 3))
    values = world.batch_effect(values, rng, 0.2) + rng.normal(rng.normal(), 0.2, (patients, 1))
    samples = samples.assign(stage=np.array(STAGES)[stage], age=rng.integers(40, 85, patients))
    samples = samples.join(world.survival(effect * risk, rng))
    values = world.as_counts(values, rng) if scale == "counts" else values
    return world.simulated(name, values, samples, scale, **(TRUTH if effect else {}))


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """Arrays to train on, counts as their partner, and two more, one without the harmful genes."""
    rng = np.random.default_rng(seed)
    discovery = [cohort("sim-array", 300, rng), cohort("sim-counts", 200, rng, "counts")]
    whole = cohort("sim-external", 150, rng)
    other = cohort("sim-panel", 120, rng)
    other = replace(other, expression=other.expression.drop(columns=TRUTH["poorest"]))
    return {"discovery": discovery, "validation": [whole, replace(other, genes="subset")]}
