from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from oncorepro.errors import InputError
from oncorepro.folds import patient_folds
from oncorepro.methods.edges import EdgeFeatures, genes_of
from oncorepro.papers.lung_staging.combination import Combination
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.protocol import inside_folds
from oncorepro.papers.lung_staging.rivals import ReliefF
from oncorepro.papers.lung_staging.simulate import cohort
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.study import Study, read_panel, stage_labels

MEASURED = pd.Index(["RHEB", "HLA-A", "TOP2A", "EZH2"])


def method(data):
    search = Combination(data.patients, most=6, folds=3)
    return make_pipeline(StageGenes(), TopFeatures(EdgeFeatures(), 5), search)


def study_of(data):
    return Study(data, data.expression, stage_labels(data), *read_panel([], MEASURED))


@pytest.mark.parametrize(("signal", "low", "high"), [(0, 0.1, 0.35), (1, 0.7, 1)])
def test_leak_free_f1_is_at_chance_on_noise_and_high_on_signal(signal, low, high):
    data = cohort("x", seed=5, tumors=150, signal=signal)
    study = study_of(data)
    folds = patient_folds(study.labels, data.patients, 3)
    found = inside_folds(method(data), study, folds)["all four kinds"]
    assert low < found.value < high
    assert (found.estimate.low > found.chance) == bool(signal)


def test_held_out_labels_and_normals_change_no_call():
    data = cohort("x", seed=6)
    study = study_of(data)
    fold = patient_folds(study.labels, data.patients, 3)[0]
    held = study.labels.iloc[fold[1]]
    labels = study.labels.copy()
    labels[held.index] = held.replace({"I": "IV", "II": "I"})
    X = study.X.copy()
    X.loc[held.index[held == "normal"]] = 1
    first, second = (
        inside_folds(method(data), each, [fold])["all four kinds"].table["predicted"]
        for each in (study, replace(study, X=X, labels=labels))
    )
    assert first.equals(second)


def test_the_planted_genes_and_edges_are_found():
    data = cohort("x", seed=7)
    model = method(data).fit(data.expression, stage_labels(data))
    assert set(model[0].genes_) == set(data.truth["genes"])
    residuals = {frozenset(pair) for pair in model[1].importance_["residual"].index}
    assert set(map(frozenset, data.truth["edges"])) <= residuals
    assert set(genes_of(model[2].features_)) & set(data.truth["nodes"])


def test_relieff_gives_the_weights_of_a_case_worked_by_hand():
    X = pd.DataFrame({"a": [0, 1, 5, 6, 9, 10], "flat": 3.0})
    weights = ReliefF(X, neighbours=1).weights(pd.Series(list("xxyyzz")))
    # Each hit is 1 away. The nearest misses average 7, 6, 4, 4, 5.5 and 6.5, on a range of 10.
    assert weights["a"] == pytest.approx((33 / 6 - 1) / 10)
    assert weights["flat"] == 0


def test_relieff_finds_two_genes_that_matter_only_together():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 12)))
    assert set(ReliefF(X).weights(X[3] * X[7] > 0).nlargest(2).index) == {3, 7}


def test_a_panel_reads_the_same_typed_or_from_a_file(tmp_path):
    entries = ["rheb", "EZH2", "TOP2A", "gene:RHEB", "Residual:HLA-A/top2a"]
    path = tmp_path / "panel.txt"
    path.write_text("\r\n".join(entries))
    for panel in (entries, [str(path)]):
        genes, features = read_panel(panel, MEASURED)
        assert genes == ["RHEB", "EZH2", "TOP2A"]
        assert list(features) == [("gene", "RHEB", "RHEB"), ("residual", "HLA-A", "TOP2A")]


@pytest.mark.parametrize(
    ("panel", "message"),
    [
        (["RHEB/EZH2"], "correlation:A/B"),
        (["RHEB", "covariance:EZH2/TOP2A"], "write gene:RHEB"),
        (["RHEB", "ABSENT"], "has ABSENT"),
    ],
)
def test_an_unclear_panel_is_refused(panel, message):
    with pytest.raises(InputError, match=message):
        read_panel(panel, MEASURED)
