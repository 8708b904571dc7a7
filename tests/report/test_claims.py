from dataclasses import replace

import pandas as pd
import pytest

from oncorepro.cohort import Cohort
from oncorepro.report.claims import Observation, agrees, judge

CLAIM = {"id": "a", "published": 0.9, "tolerance": "figure", "cohorts": ["GSE1"]}
PAPER = {"cohorts": {"GSE1": 100}}
OWN = Cohort(
    "one", pd.DataFrame({"G": range(100)}), pd.DataFrame(index=range(100)), "log2", "", "GSE1"
)


@pytest.mark.parametrize(
    ("tolerance", "published", "inside", "outside"),
    [
        ("figure", 0.9, 0.85, 0.849),
        ("figure", [0.5, 0.9], [0.55, 0.9], [0.55, 0.8]),
        ("performance", 0.8, 0.99, 0.749),
        ("count", 12, 8, 7),
        ("count", {"a": 10, "b": 2}, {"a": 15, "b": 2}, {"a": 16, "b": 2}),
        ("genes", list("ABCD"), list("ABX"), list("AXYZ")),
        ("test", {"p": 0.72}, {"p": 0.06}, {"p": 0.04}),
        (
            "test",
            {"significant": True, "direction": "up"},
            {"p": 0.01, "direction": "up"},
            {"p": 0.01, "direction": "down"},
        ),
        ("statement", True, True, False),
    ],
)
def test_tolerances(tolerance, published, inside, outside):
    assert agrees(tolerance, published, inside)
    assert not agrees(tolerance, published, outside)


@pytest.mark.parametrize(
    ("cohort", "departure", "verdicts"),
    [
        (OWN, "", ["reproduced", "not reproduced"]),
        (OWN, "Run with a changed fdr.", ["consistent", "inconsistent"]),
        (OWN.take(range(80)), "", ["consistent", "inconsistent"]),
        (replace(OWN, genes="subset"), "", ["consistent", "inconsistent"]),
        (replace(OWN, partial=True), "", ["consistent", "inconsistent"]),
        (replace(OWN, accession="GSE2"), "", ["consistent", "inconsistent"]),
        (replace(OWN, simulated=True), "", ["not testable", "not testable"]),
    ],
)
def test_only_the_papers_own_cohort_and_settings_can_refute_it(cohort, departure, verdicts):
    rows = [
        judge(CLAIM, Observation(seen, departure=departure), [cohort], PAPER) for seen in (0.9, 0.2)
    ]
    assert [row["verdict"] for row in rows] == verdicts
    assert bool(rows[1]["reason"]) == (verdicts[0] != "reproduced")


def test_no_observation_is_no_verdict():
    assert judge(CLAIM, Observation(), [OWN], PAPER)["verdict"] == "not testable"


@pytest.mark.parametrize(
    ("holding", "verdict"), [(19, "reproduced"), (11, "borderline"), (4, "not reproduced")]
)
def test_random_splits_are_judged_on_their_median(holding, verdict):
    splits = [0.7] * (20 - holding) + [0.9] * holding
    row = judge(CLAIM, Observation(0.7, splits), [OWN], PAPER)
    assert row["verdict"] == verdict
    assert f"holds in {holding}" in row["reason"]


@pytest.mark.parametrize(("passing", "verdict"), [(1, "reproduced"), (9, "not testable")])
def test_a_check_that_noise_passes_is_no_test(passing, verdict):
    shuffles = [0.9] * passing + [0.5] * (20 - passing)
    row = judge(CLAIM, Observation(0.9, shuffled=shuffles), [OWN], PAPER)
    assert (row["verdict"], row["noise"]) == (verdict, passing / 20)


def test_other_samples_cannot_contradict_the_papers_own_genes():
    claim = CLAIM | {"own_samples": True}
    other = replace(OWN, accession="GSE2")
    assert judge(claim, Observation(0.2), [other], PAPER)["verdict"] == "not testable"
    assert judge(claim, Observation(0.2), [OWN], PAPER)["verdict"] == "not reproduced"


def test_a_supplied_list_unlocks_a_claim():
    claim = CLAIM | {"untestable": "No genes.", "unlock": "The genes"}
    assert judge(claim, Observation(0.9), [OWN], PAPER)["unlock"] == "The genes"
    row = judge(claim, Observation(0.9, supplied=True), [OWN], PAPER)
    assert (row["verdict"], row["supplied"], row["unlock"]) == ("reproduced", True, "")
