from dataclasses import replace

import pandas as pd
import pytest

from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.panel import logistic
from oncorepro.papers.colon_signature import protocol as colon
from oncorepro.papers.colon_signature.simulate import cohorts

COHORT = cohorts(0)["discovery"][0]


def test_the_marked_tumours_and_the_rest_share_no_patient():
    marked, rest = colon.clinical_tumors(COHORT, "in_toil")
    assert (len(marked), len(rest)) == (135, 45)
    assert not marked.patients.isin(rest.patients).any()


def test_without_the_column_each_patient_gives_one_tumour():
    twice = replace(
        COHORT.tumors(),
        samples=COHORT.tumors().samples.assign(patient=list(map(str, range(90))) * 2),
    )
    assert [len(part) for part in colon.clinical_tumors(twice, "absent")] == [90, 0]


def test_only_normals_have_a_source():
    assert colon.normal_sources(COHORT).value_counts().to_dict() == {"donors": 40, "patients": 30}


def test_a_prepared_sample_does_not_depend_on_its_fellows():
    counts = colon.complete_values(COHORT)
    prepare = colon.preparation(COHORT, 2 / 3).fit(counts[:100])
    alone, among = prepare.transform(counts[-1:]), prepare.transform(counts)[-1:]
    pd.testing.assert_frame_equal(alone, among)


def test_log_values_are_only_filtered():
    values = pd.DataFrame({"kept": [0, 0, 2.5], "zero": 0.0})
    prepare = colon.preparation(replace(COHORT, scale="log2"), 0.6667).fit(values)
    pd.testing.assert_frame_equal(prepare.transform(values), values[["kept"]])


@pytest.mark.parametrize("genes", [slice(0, 1), slice(0, 38), slice(325, 332)])
def test_the_quick_auc_is_that_of_the_logistic_model(genes):
    X = COHORT.log2().iloc[:, genes].assign(flat=1.0)
    expected = cross_validate(logistic(), COHORT, colon.TUMOUR, X, repeats=1)
    found = colon.panel_auc(X, expected.y, expected.folds)
    assert found == pytest.approx(expected.value, abs=1e-3)


def test_counts_of_chosen_genes_keep_their_rise():
    raised = COHORT.select(COHORT.truth["panel"][:13])
    X = colon.preparation(raised, 1).fit_transform(colon.complete_values(raised))
    assert (X.groupby(COHORT.labels).mean().diff().iloc[1] > 1).all()
