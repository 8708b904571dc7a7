"""What frozen scoring loses to a shift, and when the rule adapts: python -m benchmarks.scale_rule.

Each gene of a new cohort is moved by a normal draw with a spread of `shift` standard deviations,
and stretched by a factor whose log has a quarter of that spread. Arguments: [RUNS] [SEED].
"""

import sys
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from oncorepro.audit.external import MODES, Transfer
from oncorepro.audit.panel import logistic, plain_model
from oncorepro.cohort import Cohort
from oncorepro.data.simulate.world import survival
from oncorepro.outcomes import Classes, TimeToEvent

GROUP = Classes("kind", ("a", "b"))
SHIFTS = [0, 0.25, 0.5, 1, 2]
SIZES = [10, 30, 100]
MIXES = [0.5, 0.1, 0.9]


class Design(NamedTuple):
    """The model takes the `markers`, each of which parts the classes by `effect` spreads."""

    genes: int
    markers: int
    effect: float


DESIGNS = [
    Design(3, 3, 1),
    Design(3, 3, 3),
    Design(10, 10, 0.7),
    Design(500, 10, 0.7),
    Design(500, 10, 3),
]


class World:
    """Genes with their own levels and spreads, which share three programmes."""

    def __init__(self, design, rng):
        self.rng = rng
        self.level = rng.uniform(4, 12, design.genes)
        self.spread = rng.uniform(0.3, 1.5, design.genes)
        self.loadings = rng.normal(0, 0.3, (3, design.genes))
        self.effect = rng.normal(0, design.effect / 5, design.genes)
        self.effect[: design.markers] = design.effect * rng.choice([-1, 1], design.markers)
        self.markers = [f"G{k}" for k in range(design.markers)]

    def cohort(self, n, mix, shift=0):
        rng = self.rng
        case = np.arange(n) < round(mix * n)
        genes = len(self.level)
        z = rng.normal(size=(n, 3)) @ self.loadings + rng.normal(0, 0.85, (n, genes))
        z += np.outer(case - 0.5, self.effect)
        moved = z * rng.lognormal(0, shift / 4, genes)
        moved += rng.normal(0, shift, genes) * np.sqrt(1 + self.effect**2 / 4)
        values = pd.DataFrame(self.level + self.spread * moved).add_prefix("G")
        risk = z[:, : len(self.markers)] @ np.sign(self.effect[: len(self.markers)])
        samples = survival(pd.Series(risk / len(self.markers)), rng)
        samples["kind"] = np.where(case, "b", "a")
        return Cohort("simulated", values, samples, "log2")


def fitted(training, genes):
    """Each model with its outcome."""
    models = {
        "logistic": (logistic(), GROUP),
        "SVM": (make_pipeline(StandardScaler(), SVC()), GROUP),
        "forest": (RandomForestClassifier(30, random_state=0), GROUP),
        "Cox": (plain_model(TimeToEvent()), TimeToEvent()),
    }
    for model, outcome in models.values():
        model.fit(training.expression[genes], outcome.y(training))
    return models


def trial(training, cohort, genes, models):
    """Whether the rule adapts, and what each model gains by it."""
    transfers = {outcome: Transfer(training, cohort, outcome) for _, outcome in models.values()}
    row = {"adapted": transfers[GROUP].mode(genes) != "frozen"}
    for name, (model, outcome) in models.items():
        way = transfers[outcome]
        said = [outcome.predict(model, way.view(genes, mode)) for mode in MODES]
        row[name] = outcome.value(way.y, said[1]) - outcome.value(way.y, said[0])
        if name == "logistic":
            right = [np.mean(each["predicted"] == way.y) for each in said]
            row["logistic calls"] = right[1] - right[0]
    return row


def trials(runs, seed):
    rng = np.random.default_rng(seed)
    for design, run in product(DESIGNS, range(runs)):
        world = World(design, rng)
        trained_mix = 0.9 if run % 2 else 0.5
        training = world.cohort(100, trained_mix)
        models = fitted(training, world.markers)
        for shift, n, mix in product(SHIFTS, SIZES, MIXES):
            row = trial(training, world.cohort(n, mix, shift), world.markers, models)
            row |= {"shift": shift, "n": n, "other mix": mix != trained_mix}
            yield design._asdict() | row | {"trained mix": trained_mix}
        print(".", end="", file=sys.stderr, flush=True)


def main(runs=10, seed=1):
    table = pd.DataFrame(trials(runs, seed))
    gains = ["logistic", "Cox", "SVM", "forest", "logistic calls"]
    print("\nThe share adapted, and what frozen scoring loses")
    print(table.groupby("shift")[["adapted", *gains]].mean().round(3))
    print("What is still lost by the cohorts that stay frozen, as a mean over all")
    lost = table[gains].mask(table["adapted"], 0, axis=0)
    print(lost.groupby(table["shift"]).mean().round(3))
    same = table[table["shift"] == 0]
    print("The share adapted with no shift")
    print(same.pivot_table("adapted", list(Design._fields), ["other mix", "trained mix"]).round(3))
    print(same.groupby("other mix")["adapted"].agg(["sum", "size"]))
    print(same.groupby("n")["adapted"].mean().round(3))
    print("What those cohorts gain by it")
    print(same.loc[same["adapted"], gains].mean().round(3))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
