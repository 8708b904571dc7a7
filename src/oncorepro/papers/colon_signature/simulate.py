"""Tumour markers among counts, with normals from two sources, stage and survival."""

import numpy as np
import pandas as pd

from oncorepro.cohort import STAGES, Cohort
from oncorepro.data.simulate import world

MARKERS = world.PLANTED["colon-signature"]
EFFECT = pd.Series([*np.linspace(2.8, 1.8, 13), -2.2, -2.2], MARKERS)
LINKED, STAGED, PROGNOSTIC = MARKERS[:4], MARKERS[4:8], MARKERS[-3:]


def _draw(samples: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    values = world.background(samples, rng)
    for parent, child in zip(LINKED, LINKED[1:], strict=False):
        values[child] += 0.6 * (values[parent] - world.BASELINE[parent])
    values.loc[samples["group"] == "tumor", MARKERS] += EFFECT
    return values


def _clinical(values: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    n, centred = len(values), values - values.mean()
    stage = pd.qcut(centred[STAGED].sum(axis=1) + rng.normal(0, 1.5, n), 4, labels=False)
    table = world.survival(0.5 * stage + centred[PROGNOSTIC] @ [0.3, 0.6, -0.6], rng)
    return table.assign(
        stage=np.take(STAGES, stage),
        age=rng.integers(40, 90, n),
        sex=rng.choice(["female", "male"], n),
        race=rng.choice(["group A", "group B"], n, p=[0.7, 0.3]),
        bmi=rng.normal(27, 4, n).round(1),
        in_toil=np.arange(n) < 0.75 * n,
    )


def cohorts(seed: int = 0) -> dict[str, list[Cohort]]:
    """A discovery cohort, a second of counts, one of arrays, and one of tumours alone."""
    rng = np.random.default_rng(seed)
    samples = world.sample_table("colon", paired=30, tumors=150, normals=40)
    values, tumor = _draw(samples, rng), samples["group"] == "tumor"
    donors = ~samples["patient"].isin(samples.loc[tumor, "patient"])
    values[donors] += rng.normal(scale=0.4, size=values.shape[1])
    samples["source"] = np.where(donors, "donors", "patients")
    samples = samples.join(_clinical(values[tumor], rng))
    truth = {"panel": MARKERS, "linked": LINKED, "staged": STAGED, "prognostic": PROGNOSTIC}
    first = world.simulated("sim-colon", world.as_counts(values, rng), samples, "counts", **truth)
    counted, arrayed = (world.sample_table(name, paired=20) for name in ("rectum", "array"))
    others = [
        world.simulated("sim-rectum", world.as_counts(_draw(counted, rng), rng), counted, "counts"),
        world.simulated("sim-array", world.batch_effect(_draw(arrayed, rng), rng), arrayed),
    ]
    followed = world.sample_table("followed", tumors=100)
    values = world.batch_effect(_draw(followed, rng), rng)
    others.append(world.simulated("sim-followed", values, followed.join(_clinical(values, rng))))
    return {"discovery": [first], "validation": others}
