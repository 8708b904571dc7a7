from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.audit.metrics import auc
from oncorepro.errors import InputError
from oncorepro.methods.combat import merge
from oncorepro.papers.cisplatin_resistance.pairs import Harmoniser, average_replicates, with_states
from oncorepro.papers.cisplatin_resistance.protocol import (
    BestOfTwelve,
    accuracies,
    fold_calls,
    fold_genes,
    leak_free_calls,
    pair_folds,
    recurring,
    score_cohort,
)
from oncorepro.papers.cisplatin_resistance.simulate import TRUTH, cohorts

MODEL = BestOfTwelve(k=30, repeats=1)


def prepared(seed=0, effect=1.6):
    cohort = merge(cohorts(seed, effect)["discovery"])
    corrected = Harmoniser(cohort.samples["batch"]).fit_transform(cohort.expression)
    return average_replicates(corrected, cohort.samples)


def test_calls_equal_a_plain_scikit_learn_pipeline():
    X, y, pairs = prepared(effect=0.5)
    folds = pair_folds(pairs)
    calls = fold_calls(X, y, folds, fold_genes(X, y, folds, 40), components=5)
    for features, reduce in [("genes", "passthrough"), ("components", PCA(5))]:
        plain = make_pipeline(SelectKBest(k=40), StandardScaler(), reduce, KNeighborsClassifier())
        expected = cross_val_predict(plain, X, y, groups=pairs, cv=LeaveOneGroupOut())
        assert calls.loc[y.index, (features, "KNN")].tolist() == expected.tolist()


def test_the_planted_genes_recur():
    X, y, pairs = prepared()
    found = recurring(fold_genes(X, y, pair_folds(pairs), 100)).index
    assert found.isin(TRUTH["raised"] + TRUTH["lowered"]).sum() >= 18


def test_exactly_half_of_the_folds_is_enough():
    assert recurring([["A", "B"], ["A", "B"], ["A", "C"], ["D"]]).to_dict() == {"A": 3, "B": 2}


def test_on_noise_only_pooled_genes_seem_to_predict():
    own, pooled = [], []
    for seed in range(6):
        X, y, pairs = prepared(seed, effect=0)
        folds, svm = pair_folds(pairs), [("genes", "SVM")]
        chosen = fold_genes(X, y, folds, 100)
        for results, genes in [(own, chosen), (pooled, [sorted(set().union(*chosen))] * 14)]:
            results.append(accuracies(fold_calls(X, y, folds, genes, models=svm), y).iloc[0])
    assert abs(np.mean(own) - 0.5) < 0.12
    assert np.mean(pooled) > 0.8


def test_a_held_out_pairs_labels_do_not_change_its_calls():
    cohort = merge(cohorts(0, effect=0)["discovery"][:2])
    own = cohort.patients == cohort.patients.iloc[0]
    samples = cohort.samples.copy()
    samples.loc[own, "group"] = samples.loc[own, "group"].to_numpy()[::-1]
    before, after = (
        leak_free_calls(MODEL, c)[:2] for c in (cohort, replace(cohort, samples=samples))
    )
    assert before["predicted"].tolist() == after["predicted"].tolist()[::-1]
    assert before["model"].tolist() == after["model"].tolist()


def test_another_cohort_is_scored_and_frozen_scores_ignore_its_other_samples():
    roles = cohorts(0)
    cohort, new = merge(roles["discovery"]), roles["validation"][0]
    whole, part = (
        score_cohort(MODEL, cohort, values, cohort.expression.columns)[0]
        for values in (new.expression, new.expression[:5])
    )
    labels = with_states(new).labels
    assert auc(labels, whole.loc[labels.index, "cohort-adapted"]) > 0.8
    pd.testing.assert_series_equal(whole["frozen"][:5], part["frozen"])


def test_too_few_pairs_are_refused():
    with pytest.raises(InputError, match="at least 5 .* there are 4"):
        pair_folds(pd.Series([*"aabbccdd"]))


@pytest.mark.slow
def test_on_noise_the_leak_free_accuracy_is_at_chance():
    noise = [merge(cohorts(seed, effect=0)["discovery"]) for seed in range(10)]
    calls = pd.concat([leak_free_calls(BestOfTwelve(repeats=1), cohort) for cohort in noise])
    assert abs((calls["y"] == calls["predicted"]).mean() - 0.5) < 0.1
