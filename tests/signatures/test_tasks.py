import json
from dataclasses import replace

import numpy as np
import pytest

from oncorepro.audit.controls import Control
from oncorepro.audit.metrics import Estimate
from oncorepro.data.read import write_cohort
from oncorepro.errors import InputError, RunError
from oncorepro.papers.signature_audit.simulate import CARRIERS, IDLE, cohorts
from oncorepro.run.report import run_chapter
from oncorepro.signatures.tasks import Groups, Survival, gene_table, measured
from oncorepro.signatures.verdict import Check, remark, verdict

(OWN,), (SECOND, OTHER) = cohorts().values()


def setting(kind, cohort=OWN, genes=CARRIERS + IDLE):
    task = kind.of(cohort, cohort.expression[genes])
    return task, cohort.expression.loc[task.y.index, genes]


def check(cohort, low, independent=True, random=None):
    task, X = setting(Groups, cohort)
    control = random and Control([random] * 50, 0.8)
    return Check(task, X, "frozen", X.iloc[:, 0], Estimate(0.8, low, 0.9), independent, control)


@pytest.mark.parametrize("kind", [Groups, Survival])
def test_planted_genes_carry_the_signal_and_shuffles_have_none(kind):
    task, X = setting(kind)
    assert set(gene_table(task, X, task.folds(3, 0)).index[-2:]) == set(IDLE)
    assert task.shuffled(X, 1, 3, 9, 0).median == pytest.approx(0.5, abs=0.06)


def test_only_working_genes_add_to_stage_and_age():
    task, X = setting(Survival)
    assert task.added(X[CARRIERS], 3, 20, 0)["p"] < 1e-6
    assert task.added(X[IDLE], 3, 20, 0)["p"] > 0.05


def test_stage_does_not_give_away_which_samples_are_tumours():
    samples = OWN.samples.assign(age=OWN.samples.groupby("patient")["age"].transform("max"))
    task, X = setting(Groups, replace(OWN, samples=samples))
    added = task.added(X, 3, 50, 0)
    assert added["clinical"] == pytest.approx(0.5, abs=0.1) and added["low"] > 0.2


def test_gaps_drop_samples_or_genes_and_are_never_filled():
    values = OWN.expression.copy()
    values.iloc[0, 0], values.iloc[:100, 1], values.iloc[:, 2] = np.nan, np.nan, 7
    X = measured(replace(OWN, expression=values))
    assert list(values.columns.difference(X.columns)) == list(values.columns[1:3])
    assert list(Groups.of(OWN, X).y.index) == list(values.index[1:])


def test_the_cohort_that_chose_the_genes_is_no_evidence():
    chosen = check(OWN, 0.7, independent=False)
    assert "cannot show that the signature works" in verdict([chosen])
    assert "no clear evidence" in verdict([chosen, check(SECOND, 0.45)])
    assert "in 1 of the 2 cohorts" in verdict([chosen, check(SECOND, 0.45), check(OTHER, 0.6)])
    assert "better than chance in the one cohort" in verdict([check(OWN, 0.7)])


def test_the_verdict_says_whether_random_genes_do_as_well():
    assert "It beats them in sim-own" in verdict([check(OWN, 0.7, random=0.6)])
    assert "does not clearly beat" in verdict([check(OWN, 0.7, random=0.85)])


def test_remark_has_its_twenty_items():
    table = remark({"group": [check(OWN, 0.7)]}, ["GONE"], 3)
    assert list(table.index) == list(range(1, 21))
    assert "Left out: GONE" in table.loc[1, "this run"]


def audit(folder, cohort, genes, **given):
    given |= {"discovery": [write_cohort(cohort, folder / "own")], "genes": genes, "jobs": 1}
    run_chapter("signature-audit", given, folder / "out", html=False)
    return json.loads((folder / "out/results.json").read_text())


@pytest.mark.slow
def test_noise_in_a_bare_cohort_is_a_finding_and_not_a_failure(tmp_path):
    cohort = OWN.tumors()
    bare = replace(cohort, samples=cohort.samples[["os_months", "os_event"]])
    bare = replace(bare, expression=bare.expression[IDLE])
    results = audit(tmp_path, bare, [IDLE[0], "GONE"], chosen_here=False)
    assert "no clear evidence" in results["findings"][0]
    assert results["genes"] == {"signature": IDLE[:1], "absent": ["GONE"]}
    assert results["headline"]["interval"][0] < 0.5


@pytest.mark.slow
def test_validation_labels_change_no_model(tmp_path):
    swapped = SECOND.samples["group"].map({"tumor": "normal", "normal": "tumor"})
    flipped = replace(SECOND, samples=SECOND.samples.assign(group=swapped))
    aucs = []
    for name, other in {"true": SECOND, "flipped": flipped}.items():
        folder = write_cohort(other, tmp_path / name / "other")
        results = audit(tmp_path / name, OWN, CARRIERS, validation=[folder], outcome="group")
        aucs.append(results["headline"]["external"]["other"])
    assert sum(aucs) == pytest.approx(1, abs=1e-5) and aucs[0] > 0.8


@pytest.mark.slow
def test_unknown_genes_are_refused(tmp_path):
    with pytest.raises((InputError, RunError), match="measures none of GONE"):
        audit(tmp_path, OWN, ["GONE"])
