import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from oncorepro.audit.metrics import f1
from oncorepro.audit.resampling import patient_folds
from oncorepro.methods.edges import EdgeFeatures, genes_of
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.protocol import Combination, held_out, stage_labels
from oncorepro.papers.lung_staging.simulate import cohort
from oncorepro.papers.lung_staging.stage_genes import StageGenes


def method(data):
    search = Combination(data.patients, most=6, folds=3)
    return make_pipeline(StageGenes(), TopFeatures(EdgeFeatures(), 5), search)


@pytest.mark.parametrize(("signal", "low", "high"), [(0, 0.1, 0.35), (1, 0.7, 1)])
def test_leak_free_f1_is_at_chance_on_noise_and_high_on_signal(signal, low, high):
    data = cohort("x", seed=5, tumors=150, signal=signal)
    y = stage_labels(data)
    folds = patient_folds(y, data.patients, 3)
    calls = pd.concat(held_out(method(data), data.expression, y, fold).calls for fold in folds)
    assert low < f1(calls["y"], calls["predicted"]) < high


def test_held_out_labels_change_no_prediction():
    data = cohort("x", seed=6)
    y = stage_labels(data)
    fold = patient_folds(y, data.patients, 3)[0]
    changed = y.copy()
    changed.iloc[fold[1]] = y.iloc[fold[1]].replace({"I": "IV", "II": "I"})
    first, second = (held_out(method(data), data.expression, each, fold) for each in (y, changed))
    assert first.calls["predicted"].equals(second.calls["predicted"])


def test_the_planted_genes_and_edges_are_found():
    data = cohort("x", seed=7)
    model = method(data).fit(data.expression, stage_labels(data))
    assert set(model[0].genes_) == set(data.truth["genes"])
    residuals = {frozenset(pair) for pair in model[1].importance_["residual"].index}
    assert set(map(frozenset, data.truth["edges"])) <= residuals
    assert set(genes_of(model[2].features_)) & set(data.truth["nodes"])
