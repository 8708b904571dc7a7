"""How often the signature audit certifies noise: `python -m benchmarks.audit_noise`.

Only the test against chance is run, since every other positive answer includes it.
"""

from collections import Counter

import numpy as np
import pandas as pd

from oncorepro import Cohort
from oncorepro.audit.effort import EFFORTS
from oncorepro.audit.external import Transfer
from oncorepro.outcomes import outcomes_of
from oncorepro.parallel import pmap
from oncorepro.signatures.findings import Finding, judge
from oncorepro.signatures.scoring import SCORES, check_signature
from oncorepro.signatures.signature import Signature
from oncorepro.signatures.study import Study

# Score, genes, patients, cohorts, signatures, and the share whose batch goes with their class.
DESIGNS = [(score, genes, 60, 1, 1, 0) for score in SCORES for genes in (5, 50, 500)] + [
    ("published", 10, 24, 1, 1, 0),
    ("published", 10, 40, 5, 1, 0),
    ("refit", 10, 40, 3, 1, 0),
    ("published", 10, 60, 1, 30, 0),
    ("mean", 10, 60, 1, 1, 0.7),
    ("refit", 10, 60, 1, 1, 0.8),
]


def noise(rng, name, patients, genes, batch):
    """Correlated genes, with a survival and a response that have nothing to do with them."""
    loadings = 0.4 * np.random.default_rng(0).normal(size=(3, genes))
    x = rng.normal(size=(patients, genes)) + rng.normal(size=(patients, 3)) @ loadings + 8
    death = rng.exponential(30, patients)
    lost = rng.uniform(5, 80, patients)
    responds = rng.permutation(patients) < 0.4 * patients
    columns = {"os_months": np.minimum(death, lost), "os_event": 1 * (death < lost)}
    columns["response"] = np.where(responds, "yes", "no")
    if batch:
        columns["batch"] = np.where(rng.random(patients) < batch, responds, ~responds)
        x += columns["batch"][:, None]
    samples = pd.DataFrame(columns, [f"{name}{k}" for k in range(patients)])
    return Cohort(name, pd.DataFrame(x, samples.index).add_prefix("G"), samples, "log2")


def answer(seed, score, genes, patients, cohorts, signatures, batch):
    """The kindest answer that any signature gets."""
    rng = np.random.default_rng(seed)
    measured = genes if signatures == 1 else 300
    given = [noise(rng, f"c{k}", patients, measured, batch) for k in range(cohorts)]
    (outcome,) = outcomes_of(given[0], "response" if batch or seed % 2 else "os")
    study = Study(given, [outcome], False, (), EFFORTS["standard"], seed, None, [])
    arms = study.arms(outcome)
    transfers = {arm.name: Transfer(given[0], arm.cohort, outcome) for arm in arms}
    findings = []
    for _ in range(signatures):
        chosen = given[0].expression.columns[rng.choice(measured, genes, replace=False)]
        weights = pd.Series(rng.normal(size=genes) + (1 if batch else 0), chosen)
        signature = Signature("noise", weights, score).spelled({})
        findings.append(Finding(signature, outcome, *check_signature(signature, arms, transfers)))
    judge(findings)
    answers = {finding.works for finding in findings}
    return next((each for each in ("yes", "borderline") if each in answers), "no")


if __name__ == "__main__":
    for design in DESIGNS:
        runs = 100 if design[0] == "refit" or design[4] > 1 else 200
        answers = pmap(lambda seed, design=design: answer(seed, *design), range(runs))
        print(design, dict(Counter(answers)), flush=True)
