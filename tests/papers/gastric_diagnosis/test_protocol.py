from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from oncorepro.audit.resampling import patient_folds, shuffle_labels
from oncorepro.errors import InputError
from oncorepro.methods.combat import merge
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.ranking import fisher_score
from oncorepro.papers.gastric_diagnosis import leaks
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel, final_panel, fisher_folds
from oncorepro.papers.gastric_diagnosis.protocol import correct, fold_auc, homes, metric_table
from oncorepro.papers.gastric_diagnosis.simulate import DECOYS, PANEL, cohorts

COHORTS = cohorts()
STUDY = correct(merge(COHORTS["discovery"]))


def selector(study, **network):
    return HubPanel(study.merged.samples["cohort"], HubGenes(**network))


@pytest.mark.parametrize("seed", range(3))
def test_the_planted_panel_is_found_and_the_decoys_are_not(seed):
    study = correct(merge(cohorts(seed)["discovery"]))
    fitted = selector(study).fit(study.X, study.y)
    assert sorted(fitted.genes_) == PANEL
    assert set(fisher_folds(study.X, study.y).dropna().index) & set(DECOYS)
    assert fitted.hubs(study.y) == set(fitted.network_.get_feature_names_out())


@pytest.mark.parametrize("alone", [False, True])
def test_each_fold_ranks_on_its_own_part(alone):
    rows = patient_folds(STUDY.y, None, 5)[2][alone]
    expected = fisher_score(STUDY.X.iloc[rows], STUDY.y.iloc[rows]).nlargest(10)
    ranked = fisher_folds(STUDY.X, STUDY.y, alone=alone)["fold 3"].dropna()
    assert ranked.to_dict() == pytest.approx(expected.to_dict())


def test_an_empty_intersection_falls_back_on_the_fisher_genes():
    ranked = pd.DataFrame([[1, 1, 1], [1, 1, 1], [1, 1, None], [None, None, 1]], list("ABCD"))
    assert final_panel(ranked, ["B", "C"]) == ["B"]
    assert final_panel(ranked, ["C"]) == ["A", "B"]
    assert final_panel(ranked[2:], []) == ["C"]


def test_validation_labels_change_nothing_that_a_model_sees():
    [cohort] = COHORTS["validation"]
    flipped = replace(
        cohort, samples=cohort.samples.assign(group=cohort.samples["group"].values[::-1])
    )
    views, again = (STUDY.external(PANEL, [each]) for each in (cohort, flipped))
    assert len(views) == 2
    for key, (X, y) in views.items():
        assert_frame_equal(X, again[key][0])
        assert not y.equals(again[key][1])
    assert not STUDY.external(PANEL, [replace(cohort, expression=cohort.expression[PANEL[:2]])])


def test_a_left_out_cohort_is_scored_without_its_labels():
    samples = STUDY.merged.samples
    last = samples["cohort"] == samples["cohort"].iloc[-1]
    swapped = samples["group"].mask(
        last, samples["group"].map({"tumor": "normal", "normal": "tumor"})
    )
    other = correct(replace(STUDY.merged, samples=samples.assign(group=swapped)))
    scores, again = (leaks.leave_cohorts_out(s, selector(s, max_genes=200)) for s in (STUDY, other))
    assert_frame_equal(scores[last], again[last])
    assert not scores[~last].equals(again[~last])


def test_choosing_genes_early_lifts_noise_and_the_leak_free_protocol_does_not():
    study = correct(merge(COHORTS["discovery"][1:]))
    noise = [shuffle_labels(study.y, s, None, study.combat.batches) for s in range(6)]
    areas = leaks.leak_ladder(study, selector(study, max_genes=200), noise, 3).mean(axis=1)
    assert areas[leaks.NONE] == pytest.approx(0.5, abs=0.08)
    assert areas[leaks.GENES] > areas[leaks.NONE] + 0.1


def test_a_panel_at_home_in_the_training_cohorts_comes_first():
    narrow = replace(STUDY, X=STUDY.X[PANEL])
    found = homes({"found": DECOYS, "given": PANEL, "absent": ["X"], "none": []}, [narrow, STUDY])
    assert list(found.items()) == [("given", narrow), ("found", STUDY)]


def test_metrics_leave_out_samples_with_no_score():
    table = metric_table(pd.Series([0, 0, 1, 1]), pd.DataFrame({"m": [0.1, 0.6, 0.9, np.nan]}))
    assert table.loc["m", ["tp", "tn", "fp", "fn", "auc"]].tolist() == [1, 1, 1, 0, 1]


def test_fold_auc_ignores_the_scale_of_each_fold():
    assert fold_auc([0, 1, 0, 1, 1], [[1, 0], [2, 0], [30, 1], [40, 1], [0, 2]]) == 1


def test_too_few_normals_are_refused():
    cohort = COHORTS["discovery"][0]
    with pytest.raises(InputError, match="12 normal samples, not 10"):
        correct(merge([cohort.take(cohort.samples.index[:20])]))
