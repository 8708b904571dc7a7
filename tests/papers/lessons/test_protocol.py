import numpy as np
import pytest

from oncorepro.audit.metrics import auc
from oncorepro.audit.resampling import patient_folds
from oncorepro.errors import InputError
from oncorepro.papers.lessons.protocol import Task, choose, held_out, overlap
from oncorepro.papers.lessons.simulate import cohorts

COHORT = cohorts()["discovery"][0]
TASK = Task.of(COHORT, 24)


def test_a_patient_censored_early_has_no_class():
    table = COHORT.tumors().samples
    unknown = (table["os_months"] < 24) & (table["os_event"] == 0)
    assert unknown.any()
    assert set(TASK.y.index) == set(table.index[~unknown])


def test_a_held_out_patient_takes_their_normal_along():
    rest = TASK.without(np.array([0]))
    assert len(TASK.cohort) - len(rest.cohort) == 2
    assert list(rest.X.index) == list(rest.y.index) == list(TASK.y.index[1:])


def test_a_shuffle_moves_class_and_follow_up_together():
    noise = TASK.shuffled(1)
    assert 0.3 < (noise.y == TASK.y).mean() < 0.7
    assert Task.of(noise.cohort, 24).y.equals(noise.y)
    assert Task.of(TASK.cohort, 24).y.equals(TASK.y)


def test_panels_are_cut_or_filled_to_one_size():
    methods = {"few": lambda _: ("c", "acbd"), "many": lambda _: ("dcba", "abcd")}
    chosen = choose(methods, 3, TASK)
    assert [choice.panel for choice in chosen.values()] == [list("cab"), list("dcb")]


def test_each_fold_is_scored_by_its_own_genes():
    folds = patient_folds(TASK.y, None, 2)
    scores = held_out(TASK.X, TASK.y, folds, [COHORT.truth["genes"][:5], []])
    first, second = (test for _, test in folds)
    assert auc(TASK.y.iloc[first], scores.iloc[first]) > 0.7
    assert scores.iloc[second].nunique() == 1


def test_overlap_is_the_mean_over_pairs():
    assert overlap([list("ab"), list("ac"), list("de")]) == pytest.approx(1 / 6)


def test_too_few_deaths_are_refused():
    with pytest.raises(InputError, match="Change `months`"):
        Task.of(COHORT, 1)
