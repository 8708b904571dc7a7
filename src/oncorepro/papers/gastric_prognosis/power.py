"""A simulation of how many truly prognostic genes each kind of screen finds."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from oncorepro.data.simulate.world import survival
from oncorepro.methods.cox_screen import cox_screen
from oncorepro.papers.gastric_prognosis.stratification import Ends, compare_ends
from oncorepro.parallel import pmap

GENES = 1000
TRUE = 100
CORRELATION = 0.3
SCENARIOS = ("lasting", "until the second cut-off", "until the first cut-off")


def screen_power(
    ends: Ends, patients: int, scenario: str, seed: int, fdr: float = 0.05
) -> pd.DataFrame:
    """`power` and the share of `false` hits at a nominal FDR, by screen, in one made-up cohort.

    A tenth of the genes correlate with a hidden log hazard of unit spread, which acts for as long
    as the `scenario` says. `matched` is the power of the longest list whose true share of false
    hits is within `fdr`.
    """
    rng = np.random.default_rng(seed)
    risk = pd.Series(rng.normal(size=patients))
    y = survival(risk, rng, median=4 * ends.short)
    until = dict(zip(SCENARIOS, (np.inf, ends.long, ends.short), strict=True))[scenario]
    later = survival(0 * risk, rng, median=4 * ends.short) + [until, 0]
    y = y.where(y["os_months"] < until, later, axis=0)
    loading = CORRELATION * (np.arange(GENES) < TRUE)
    noise = rng.normal(size=(patients, GENES)) * np.sqrt(1 - loading**2)
    X = pd.DataFrame(np.outer(risk, loading) + noise)
    cuts = {"one cut": ends.gap(0), "two ends": ends}
    tables = {name: compare_ends(X, cut.labels(y)) for name, cut in cuts.items() if cut.usable(y)}
    rows = {}
    for name, table in (tables | {"Cox": cox_screen(X, y)}).items():
        true = (table.sort_values("p").index < TRUE).cumsum()
        within = true[1 - true / np.arange(1, len(true) + 1) <= fdr]
        called = table.index[table["fdr"] < fdr] < TRUE
        rows[name] = [called.sum() / TRUE, (~called).sum() / max(len(called), 1)]
        rows[name].append(within.max(initial=0) / TRUE)
    return pd.DataFrame(rows, index=["power", "false", "matched"]).T.rename_axis("screen")


def mean_power(ends: Ends, patients: int, seeds: Sequence[int], fdr: float) -> pd.DataFrame:
    """`screen_power` by scenario, as the mean over `seeds`, with the error of matched power."""
    tasks = list(product(SCENARIOS, seeds))
    runs = pmap(lambda task: screen_power(ends, patients, *task, fdr), tasks, "simulations")
    table = pd.concat(runs, keys=tasks, names=["scenario", "run"])
    groups = table.groupby(["scenario", "screen"], sort=False)
    return groups.mean().assign(standard_error=groups["matched"].sem())
