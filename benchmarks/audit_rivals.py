"""How often a signature that works gets credit that it has not earned.

    python -m benchmarks.audit_rivals [RUNS]

Each design has a real signal, which is no more than one rival's. The audit should then say that the
signature beats that rival, or adds to it, in about 5% of the cohorts at most.
"""

import sys
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from oncorepro import Cohort, audit_signatures
from oncorepro.cohort import STAGES
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.outcomes import outcomes_of
from oncorepro.parallel import pmap, workers

GENES = pd.Index([f"G{k}" for k in range(300)])
OWN = list(GENES[:11])
GROWTH = list(GENES[11:22])
PATIENTS = 150
# The question, the score, and how many times our patients the signature's authors had.
DESIGNS = [
    ("random", "published", 1),
    ("random", "published", 4),
    ("random", "mean", 1),
    ("random", "refit", 0),
    ("clinical", "published", 0),
    ("clinical", "refit", 0),
    ("adds", "published", 0),
    ("adds", "refit", 0),
    ("adds, in batches", "published", 0),
    ("proliferation", "published", 0),
    ("proliferation", "refit", 0),
]


def cohort(rng, question, patients):
    """One hidden risk decides the outcome. The question says what else follows it."""
    sheet = pd.DataFrame({"age": rng.normal(60, 10, patients)}).rename(index="P{}".format)
    stage = rng.integers(4, size=patients)
    sheet["stage"] = np.array(STAGES)[stage]
    values = pd.DataFrame(rng.normal(8, 1, (patients, len(GENES))), sheet.index, GENES)
    risk = rng.normal(size=patients)
    if question == "random":
        values += np.outer(risk, np.random.default_rng(0).normal(0, 0.3, len(GENES)))
    elif question == "proliferation":
        values[OWN + GROWTH] += 0.5 * risk[:, None]
    else:
        risk = 0.06 * (sheet["age"].to_numpy() - 60) + 0.7 * (stage - 1.5)
        values[OWN] += (5 if question == "clinical" else 0.5) * risk[:, None]
    if "batches" in question:
        sheet["batch"] = rng.integers(5, size=patients)
        shift = rng.normal(0, 0.7, 5)[sheet["batch"]]
        values[OWN] += 0.5 * shift[:, None]
        risk = risk + shift
    death = rng.exponential(30 * np.exp(-0.8 * risk))
    lost = rng.uniform(5, 100, patients)
    sheet["os_months"] = np.minimum(death, lost)
    sheet["os_event"] = 1 * (death < lost)
    sheet["response"] = np.where(1.5 * risk + rng.logistic(size=patients) > 0, "yes", "no")
    return Cohort("made", values, sheet, "log2")


def answer(question, score, authors, seed):
    rng = np.random.default_rng(seed)
    outcome = "response" if seed % 2 else "survival"
    weights = pd.Series(1.0, rng.choice(GENES, 11, replace=False) if question == "random" else OWN)
    if authors:
        theirs = cohort(rng, question, authors * PATIENTS)
        y = outcomes_of(theirs, outcome)[0].y(theirs)
        weights = TunedRidge().fit(theirs.expression[weights.index], y).coef_[0]
    settings = {"outcome": outcome, "score": score, "proliferation": GROWTH, "seed": seed}
    ours = cohort(rng, question, PATIENTS)
    (finding,) = audit_signatures(weights, ours, chosen_here=False, jobs=1, **settings).findings
    return finding.works, finding.adds if "adds" in question else finding.beats(question)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    with workers(-1):
        for design in DESIGNS:
            works, credits = zip(*pmap(partial(answer, *design), range(runs)), strict=True)
            print(design, f"works in {works.count('yes')};", dict(Counter(credits)), flush=True)
