from dataclasses import replace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.panel import logistic
from oncorepro.errors import InputError
from oncorepro.folds import patient_folds, repeated_folds, shuffle_labels
from oncorepro.methods.ranking import FisherSelector
from oncorepro.papers.lessons.protocol import Choice, Comparison, choose, choose_in_folds, together
from oncorepro.papers.lessons.report import overlap
from oncorepro.papers.lessons.simulate import cohorts
from oncorepro.papers.lessons.task import DEATH, STAGE, Task

COHORT = cohorts()["discovery"][0]
TASK = Task.of(COHORT, 24)
FOLDS = repeated_folds(TASK.y, TASK.cohort.patients, 3, 2)
PLANTED = COHORT.truth["genes"]


def top_fisher(task):
    ranking = FisherSelector().fit(TASK.X.loc[task.y.index], task.y).scores_.index
    return ranking[:3], ranking


def witness(task):
    return task.cohort.samples.index, []


def with_stage(stage):
    return Task.of(replace(COHORT, samples=COHORT.samples.assign(stage=stage)), 24)


def test_a_patient_censored_early_has_no_class():
    table = COHORT.tumors().samples
    unknown = (table["os_months"] < 24) & (table["os_event"] == 0)
    assert unknown.any()
    assert set(TASK.y.index) == set(table.index[~unknown])


def test_a_method_sees_every_sample_but_those_of_the_held_out_patients():
    patients = TASK.cohort.patients
    seen = choose_in_folds({"witness": witness}, TASK, 10, FOLDS)["witness"]
    for choice, (_, test) in zip(seen, FOLDS, strict=True):
        gone = patients.isin(patients[TASK.y.index[test]])
        assert gone.sum() > len(test)  # Some normals go too.
        assert choice.own == list(patients.index[~gone])


def test_the_comparison_equals_the_cross_validation_of_a_pipeline():
    chosen = choose_in_folds({"fisher": top_fisher}, TASK, 10, FOLDS)["fisher"]
    assert [choice.panel[:3] for choice in chosen] == [choice.own for choice in chosen]
    ours = Comparison(TASK, FOLDS).score([choice.panel for choice in chosen])
    samples = TASK.cohort.samples.assign(died=TASK.y.map({0: "lived", 1: "died"}))
    model = make_pipeline(FisherSelector(10), logistic())
    theirs = cross_validate(model, replace(TASK.cohort, samples=samples), DEATH, folds=FOLDS)
    assert ours.estimate == pytest.approx(theirs.estimate)


def test_the_mean_lies_between_planted_genes_and_none():
    comparison = Comparison(TASK, FOLDS)
    planted = comparison.fixed(PLANTED[:5])
    empty = comparison.fixed([])
    assert planted.value > 0.75
    assert empty.value == 0.5
    assert together([planted, empty]).value == pytest.approx((planted.value + 0.5) / 2)


def test_stage_is_scored_on_every_patient_though_some_lack_it():
    stage = TASK.y.map({0: "I", 1: "III"}).iloc[10:]
    held_out = Comparison(with_stage(stage), FOLDS).fixed([STAGE])
    assert held_out.y.equals(TASK.y)
    assert 0.9 < held_out.value < 1


@pytest.mark.parametrize("stage", [np.nan, "I", TASK.y.map({0: "I", 1: "III"}).iloc[:30]])
def test_a_stage_that_is_constant_or_mostly_unknown_is_no_yardstick(stage):
    assert with_stage(stage).stage().empty


def test_noise_scores_high_only_if_the_genes_are_chosen_before_the_folds():
    methods = {"fisher": top_fisher}
    honest = []
    leaky = []
    for seed in range(5):
        task = replace(TASK, outcomes=shuffle_labels(TASK.outcomes, seed))
        comparison = Comparison(task, patient_folds(task.y, None, 3))
        chosen = choose_in_folds(methods, task, 10, comparison.folds)["fisher"]
        honest.append(comparison.score([choice.panel for choice in chosen]).value)
        leaky.append(comparison.fixed(choose(methods, task, 10)["fisher"].panel).value)
    assert np.median(leaky) > 0.65
    assert np.mean(honest) == pytest.approx(0.5, abs=0.08)


def test_overlap_is_the_mean_over_pairs():
    choices = [Choice(list(genes), []) for genes in ("ab", "ac", "de")]
    assert overlap(choices) == pytest.approx(1 / 6)


def test_too_few_deaths_or_genes_are_refused():
    with pytest.raises(InputError, match="Change `months`"):
        Task.of(COHORT, 1)
    with pytest.raises(InputError, match="only 5 genes"):
        choose({}, replace(TASK, cohort=TASK.cohort.select(PLANTED[:5])), 10)
