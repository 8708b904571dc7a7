from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from oncorepro.errors import InputError
from oncorepro.folds import patient_folds
from oncorepro.methods.classification import auc
from oncorepro.methods.hubs import HubGenes, trait_hubs
from oncorepro.methods.ranking import fisher_score
from oncorepro.papers.gastric_diagnosis import audit, hub_panel, leaks, protocol
from oncorepro.papers.gastric_diagnosis.grid import smote_pipeline
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel, final_panel, fisher_folds
from oncorepro.papers.gastric_diagnosis.simulate import DECOYS, PANEL, cohorts
from oncorepro.papers.gastric_diagnosis.study import TUMOUR, caveat, correct, place

COHORTS = cohorts()
STUDY = correct(COHORTS["discovery"])


def selector(study, **network):
    return HubPanel(study.cohort.samples["cohort"], HubGenes(**network))


def placed(validation, study=STUDY, genes=PANEL):
    return place(SimpleNamespace(validation=validation), {"given": genes}, [study])[0]


def swapped(cohort):
    groups = cohort.samples["group"].map({"tumor": "normal", "normal": "tumor"})
    return replace(cohort, samples=cohort.samples.assign(group=groups))


@pytest.mark.parametrize("seed", range(3))
def test_the_planted_panel_is_found_and_the_decoys_are_not(seed):
    study = correct(cohorts(seed)["discovery"])
    assert sorted(selector(study).fit(study.X, study.y).genes_) == PANEL
    assert set(fisher_folds(study.X, study.y).dropna().index) & set(DECOYS)


def test_many_labelings_at_once_give_what_each_gives_alone(monkeypatch):
    monkeypatch.setattr(hub_panel, "AT_ONCE", 2)
    fitted = selector(STUDY).fit(STUDY.X, STUDY.y)
    labelings = STUDY.shuffles(5, seed=0)
    hubs = hub_panel.hub_sets(fitted.network_, STUDY.X, labelings)
    panels = fitted.choose(STUDY.X, labelings, hubs)
    for k, y in labelings.items():
        modules = trait_hubs(STUDY.X, fitted.network_.modules_, y)
        assert hubs[k] == {gene for module in modules for gene in module.genes}
        assert panels[k] == final_panel(fisher_folds(STUDY.X, y), hubs[k])


@pytest.mark.parametrize("alone", [False, True])
def test_each_fold_ranks_on_its_own_part(alone):
    train, test = patient_folds(STUDY.y, None, 5)[2]
    rows = test if alone else train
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
    cohort = replace(cohort, expression=cohort.expression + 20)
    outside = placed([cohort]).outside()
    again = placed([swapped(cohort)]).outside()
    assert_frame_equal(outside.expression, again.expression)
    assert list(outside.expression) == PANEL
    assert outside.expression.mean().to_numpy() == pytest.approx(STUDY.X[PANEL].mean(), abs=0.3)
    assert placed([replace(cohort, expression=cohort.expression[PANEL[:2]])]).outside() is None


@pytest.mark.parametrize("thinned", ["tumor", "normal"])
@pytest.mark.parametrize("seed", range(3))
def test_a_radial_svm_holds_up_when_one_class_is_thinned(thinned, seed):
    """With nine tumours in ten, plain matching would put every new sample among the tumours."""
    rng = np.random.default_rng(seed)
    genes = [f"G{k}" for k in range(6)]

    def cohort(name, tumours, normals, shift):
        groups = pd.Series(["tumor"] * tumours + ["normal"] * normals).rename(str)
        values = rng.normal(size=(len(groups), 6)) + 5 * groups.eq("normal").to_numpy()[:, None]
        values = pd.DataFrame(values + shift, groups.index, genes)
        return replace(STUDY.cohort, name=name, expression=values, samples=groups.to_frame("group"))

    study = correct([cohort("training", 270, 30, 0)])
    svm = smote_pipeline("SVM", C=0.1, gamma=0.1).fit(study.X, study.y)
    whole = cohort("new", 30, 30, 20)
    groups = whole.samples["group"]
    part = whole.take(groups.index.drop(groups.index[groups == thinned][6:]))
    for each in (whole, part):
        outside = placed([each], study, genes).outside()
        y = TUMOUR.y(outside)
        assert auc(y, svm.decision_function(outside.expression)) > 0.99
        assert (svm.predict(outside.expression) == y).all()


def test_a_left_out_cohort_is_scored_without_its_labels():
    *rest, last = COHORTS["discovery"]
    results = []
    for study in (STUDY, correct([*rest, swapped(last)])):
        results.append(audit.leave_cohorts_out(study, selector(study, max_genes=200), bootstraps=9))
    true, false = results
    assert true[-1].scores.equals(false[-1].scores)
    assert not true[0].scores.equals(false[0].scores)


def test_choosing_genes_early_lifts_noise_and_the_leak_free_protocol_does_not():
    study = correct(COHORTS["discovery"][1:])
    areas = leaks.leak_ladder(study, selector(study, max_genes=200), shuffles=6, folds=3)
    noise = areas.drop(columns=0).mean(axis=1)
    assert areas.loc[leaks.NONE, 0] > 0.7
    assert noise[leaks.NONE] == pytest.approx(0.5, abs=0.08)
    assert noise[leaks.GENES] > noise[leaks.NONE] + 0.1


def test_a_noise_task_leaves_no_true_label_outside():
    panel = placed(COHORTS["validation"])
    y = STUDY.shuffles(1, seed=0)[0]
    outside = protocol.noise_task(panel, y, PANEL, seed=0).outside
    assert 0.3 < (TUMOUR.y(outside) == TUMOUR.y(panel.outside())).mean() < 0.7


def test_a_panel_at_home_in_the_training_cohorts_comes_first():
    narrow = replace(STUDY, cohort=replace(STUDY.cohort, expression=STUDY.X[PANEL]))
    genes = {"found": DECOYS, "given": PANEL, "absent": ["X"], "none": []}
    panels = place(SimpleNamespace(validation=[]), genes, [narrow, STUDY])
    assert [(each.name, each.study) for each in panels] == [("given", narrow), ("found", STUDY)]


def test_metrics_leave_out_samples_with_no_score():
    scores = pd.DataFrame({"m": [0.1, 0.6, 0.9, np.nan]})
    table = protocol.metric_table(pd.Series([0, 0, 1, 1]), scores)
    assert table.loc["m", ["tp", "tn", "fp", "fn", "auc"]].tolist() == [1, 1, 1, 0, 1]


def test_the_caveat_names_only_transcribed_cohorts():
    first, second, _ = COHORTS["discovery"]
    text = caveat([first, replace(second, note="The values are model-transcribed.")])
    assert second.name in text and first.name not in text
    assert caveat([first]) == ""


def test_too_few_normals_are_refused():
    cohort = COHORTS["discovery"][0]
    with pytest.raises(InputError, match="12 normal samples, not 10"):
        correct([cohort.take(cohort.samples.index[:20])])
