"""Pairs with replicates on five platforms, a panel with a continuous response, and one line."""

import numpy as np
import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.data.simulate.knowledge import LOWERED, MIRNAS, RAISED
from oncorepro.data.simulate.world import GENES, PLANTED, background, batch_effect, simulated

TRUTH = {
    "raised": RAISED,
    "lowered": LOWERED,
    "factors": PLANTED["regulators"][:3],
    "mirnas": [f"miR-{number}" for number in MIRNAS],
}


def cohorts(seed: int = 0, effect: float = 1.6) -> dict[str, list[Cohort]]:
    """The cohorts by role. With no `effect` they are pure noise, and carry no truth."""
    rng = np.random.default_rng(seed)
    platforms = [_pairs(f"platform{k}", n, effect, rng) for k, n in enumerate([4, 3, 3, 3, 1], 1)]
    others = [_panel("line-panel", effect, rng), _pairs("one-line", 1, effect, rng, replicates=5)]
    return {"discovery": platforms, "validation": others}


def _pairs(
    name: str, n: int, effect: float, rng: np.random.Generator, replicates: int = 3
) -> Cohort:
    rows = [(f"{name}-{k}", group) for k in range(n) for group in ("sensitive", "resistant")]
    states = pd.DataFrame(rows, columns=["patient", "group"]).assign(tissue="ovary")
    values = _planted(states, effect * ((states["group"] == "resistant") - 0.5), rng)
    copies = states.index.repeat(replicates)
    noisy = values.loc[copies] + rng.normal(scale=0.3, size=(len(copies), len(GENES)))
    return _measured(name, noisy, states.loc[copies], effect, rng)


def _panel(name: str, effect: float, rng: np.random.Generator) -> Cohort:
    table = pd.DataFrame({"tissue": ["ovary", "lung", "pancreas"] * 20})
    table["resistance"] = rng.normal(size=len(table)).round(3)
    values = _planted(table.assign(patient=table.index), effect / 2 * table["resistance"], rng)
    return _measured(name, values, table, effect, rng)


def _planted(samples: pd.DataFrame, shift: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    values = background(samples, rng)
    sign = values.columns.isin(RAISED).astype(int) - values.columns.isin(LOWERED)
    return values + np.outer(shift, sign)


def _measured(
    name: str, values: pd.DataFrame, samples: pd.DataFrame, effect: float, rng: np.random.Generator
) -> Cohort:
    """Each platform has its own bias, and lacks some of the genes that carry no signal."""
    index = pd.Index([f"{name}-s{k:02d}" for k in range(len(samples))], name="sample")
    seen = batch_effect(values.set_axis(index), rng)
    seen = seen.drop(columns=rng.choice(GENES[400:], 10, replace=False))
    return simulated(name, seen, samples.set_axis(index), "log2", **(TRUTH if effect else {}))
