from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.resampling import stack_folds
from oncorepro.errors import InputError
from oncorepro.folds import over_folds, patient_folds, shuffle_labels
from oncorepro.methods.classification import binary_metrics
from oncorepro.methods.classifiers import bare_classifier
from oncorepro.methods.combat import merge
from oncorepro.methods.limma import limma
from oncorepro.papers.cisplatin_resistance.claims import METRICS, fold_metrics
from oncorepro.papers.cisplatin_resistance.protocol import (
    KNN,
    BestOfTwelve,
    Trial,
    accuracies,
    best_accuracy,
    fold_calls,
    fold_genes,
    recurring,
)
from oncorepro.papers.cisplatin_resistance.simulate import TRUTH, cohorts
from oncorepro.papers.cisplatin_resistance.study import RESISTANCE, Study


def study_of(seed=0, effect=1.6):
    return Study(merge(cohorts(seed, effect)["discovery"]))


@pytest.fixture(scope="module")
def weak():
    study = study_of(effect=0.5)
    chosen = fold_genes(study.X, study.y, study.pairs, 40)
    return study, Trial(study.y, chosen, fold_calls(study.X, study.y, study.pairs, chosen, 5))


@pytest.mark.parametrize("name", ["KNN", "SVM", "Naive Bayes"])
def test_calls_equal_a_plain_scikit_learn_pipeline(weak, name):
    study, trial = weak
    for features, reduce in [("genes", "passthrough"), ("components", PCA(5))]:
        plain = make_pipeline(SelectKBest(k=40), StandardScaler(), reduce, bare_classifier(name))
        folds = {"groups": study.pairs, "cv": LeaveOneGroupOut()}
        expected = cross_val_predict(plain, study.X, study.y, **folds)
        assert trial.calls[features, name].tolist() == expected.tolist()


def test_stopping_the_losers_early_leaves_the_best_accuracy(weak):
    study, trial = weak
    winners = []
    for seed in range(4):
        given = (study.X, shuffle_labels(study.y, seed, study.pairs), study.pairs, trial.chosen, 5)
        every = accuracies(fold_calls(*given, seed), given[1])
        assert best_accuracy(*given, seed) == every.max()
        winners.append(every.argmax())
    assert max(winners) >= 3  # A model that could have been stopped won.


def test_each_folds_metrics_are_those_of_its_two_calls(weak):
    study, trial = weak
    for (*model, pair), found in fold_metrics(trial, study.pairs).iterrows():
        own = study.pairs == pair
        expected = binary_metrics(study.y[own], trial.calls.loc[own, tuple(model)])
        assert found.tolist() == [expected[metric] for metric in METRICS]


def test_replicates_are_averaged_and_directions_are_limmas(weak):
    study, _ = weak
    expected = study.corrected.groupby(study.state_of).mean()
    np.testing.assert_allclose(study.X, expected.loc[study.y.index])
    up = study.directions(study.X.columns, study.y) == "up"
    assert up.equals((limma(study.X, study.y)["log2fc"] > 0).loc[up.index])


def test_the_planted_genes_recur():
    study = study_of()
    found = recurring(fold_genes(study.X, study.y, study.pairs, 100)).index
    assert found.isin(TRUTH["raised"] + TRUTH["lowered"]).sum() >= 18


def test_exactly_half_of_the_folds_is_enough():
    chosen = pd.DataFrame({1: [*"AB"], 2: [*"AB"], 3: [*"AC"], 4: [*"DE"]})
    assert recurring(chosen).to_dict() == {"A": 3, "B": 2}


def test_on_noise_only_pooled_genes_seem_to_predict():
    own = []
    pooled = []
    for seed in range(6):
        study = study_of(seed, effect=0)
        given = (study.X, study.y, study.pairs)
        chosen = fold_genes(*given, 100)
        union = pd.DataFrame(dict.fromkeys(chosen, np.unique(chosen)))
        for results, genes in [(own, chosen), (pooled, union)]:
            results.append(Trial(study.y, genes, fold_calls(*given, genes, models=KNN)).best)
    assert abs(np.mean(own) - 0.5) < 0.12
    assert np.mean(pooled) > 0.75


def test_pairs_of_one_line_on_two_platforms_are_one_line():
    platforms = cohorts(0)["discovery"]
    for k, name in enumerate(["A2780", "a-2780"]):
        samples = platforms[k].samples
        named = samples["patient"].replace(samples["patient"].iloc[0], name)
        platforms[k] = replace(platforms[k], samples=samples.assign(cell_line=named))
    study = Study(merge(platforms))
    assert (study.pairs.nunique(), study.lines.nunique()) == (14, 13)


def test_too_few_pairs_are_refused():
    with pytest.raises(InputError, match="at least 5 .* there are 4"):
        Study(merge(cohorts(0)["discovery"][:1]))


def nested(study):
    def method(train, y, test):
        return {"predicted": BestOfTwelve(repeats=1).fit(train, y, study.lines).predict(test)}

    folds = patient_folds(study.y, study.lines, 14)
    table = stack_folds(study.y, folds, over_folds(method, study.X, study.y, folds))
    return HeldOut(RESISTANCE, study.y, table, folds, study.lines).estimate


@pytest.mark.slow
def test_on_noise_the_nested_choice_of_model_is_at_chance():
    values, lows, highs = np.transpose([nested(study_of(seed, effect=0)) for seed in range(10)])
    assert abs(values.mean() - 0.5) < 0.1
    assert np.mean((lows <= 0.5) & (highs >= 0.5)) >= 0.8
