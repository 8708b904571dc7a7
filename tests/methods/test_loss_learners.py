"""The learners that serve both survival and two classes, against R and the libraries."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sksurv.svm import FastSurvivalSVM
from sksurv.util import Surv

from oncorepro.methods.boosting import componentwise_boosting
from oncorepro.methods.elastic_net import elastic_net, largest_penalty
from oncorepro.methods.losses import sorted_loss
from oncorepro.methods.ranking_svm import ordered_pairs, ranking_svm
from oncorepro.methods.risk_forest import RiskForest

REFERENCE = Path(__file__).parents[1] / "reference"
R = json.loads((REFERENCE / "learners/answers.json").read_text())
PATIENTS = pd.read_csv(REFERENCE / "survival/patients.csv")


def prepared(family, delay=0):
    time = PATIENTS["os_months"] + delay if family == "cox" else None
    loss, rows = sorted_loss(PATIENTS["os_event"], time)
    x = PATIENTS.filter(regex=r"^g\d").to_numpy()[rows]
    return (x - x.mean(axis=0)) / x.std(axis=0), loss


@pytest.mark.parametrize("family", ["cox", "binomial"])
@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_elastic_net_equals_glmnet(family, l1_ratio):
    path = elastic_net(*prepared(family), R["penalties"], l1_ratio)
    assert_allclose(path, R[f"{family} {l1_ratio}"], atol=2e-4)


@pytest.mark.parametrize("family", ["cox", "binomial"])
def test_the_first_gene_enters_at_the_largest_penalty(family):
    x, loss = prepared(family)
    path = elastic_net(x, loss, largest_penalty(x, loss) * np.array([1.001, 0.999]), 1)
    assert np.count_nonzero(path, axis=1).tolist() == [0, 1]


def test_elastic_net_survives_classes_that_one_gene_parts():
    rng = np.random.default_rng(0)
    loss, _ = sorted_loss(np.arange(60) % 2)
    x = rng.normal(size=(60, 4)) + 8 * np.outer(loss.event, [1, 0, 0, 0])
    expected = LogisticRegression(C=1 / (60 * 1e-3), tol=1e-10).fit(x, loss.event).coef_
    assert_allclose(elastic_net(x, loss, [1e-3], 0), expected, atol=1e-3)


def test_boosting_equals_coxboost():
    x, loss = prepared("cox", delay=np.arange(len(PATIENTS)) / 1000)
    assert_allclose(componentwise_boosting(x, loss, 50)[-1], R["boosting"], atol=1e-6)


def test_boosting_of_classes_ends_at_the_logistic_fit():
    x, loss = prepared("binomial")
    expected = LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, :3], loss.event).coef_[0]
    assert_allclose(componentwise_boosting(x[:, :3], loss, 1500)[-1], expected, atol=1e-3)


def test_ranking_svm_on_all_pairs_equals_scikit_survival():
    x, tied = prepared("cox")
    loss = tied._replace(time=np.arange(len(x), 0, -1.0))
    worse, better = ordered_pairs(loss, 10**6, seed=0)
    ours = ranking_svm(x[worse] - x[better], [0.3])[0]
    theirs = FastSurvivalSVM(alpha=1 / (0.3 * len(worse)), tol=1e-10, max_iter=200)
    theirs.fit(x, Surv.from_arrays(loss.event, loss.time))
    assert_allclose(ours, -theirs.coef_, atol=1e-3)  # Theirs rise with the time of survival.


@pytest.mark.parametrize("family", ["cox", "binomial"])
def test_pairs_are_exactly_those_with_a_known_order(family):
    _, loss = prepared(family)
    known = (loss.event[:, None] == 1) & (loss.time[:, None] < loss.time)
    assert np.array_equal(ordered_pairs(loss, 10**6, seed=0), known.nonzero())
    assert known[ordered_pairs(loss, 100, seed=0)].sum() == 100


@pytest.mark.parametrize("survival", [True, False])
def test_forest_finds_a_u_shaped_effect(survival):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(800, 9))
    extreme = np.abs(x[:, 4]) > 0.7
    time = rng.exponential(np.where(extreme, 0.2, 1.0))
    loss, rows = sorted_loss(time[:400] < 0.5, np.minimum(time[:400], 0.5) if survival else None)
    forest = RiskForest(x[rows], loss, trees=100, seed=0)
    assert forest.importance.argmax() == 4
    assert roc_auc_score(extreme[400:], forest.predict(x[400:])) > 0.95
