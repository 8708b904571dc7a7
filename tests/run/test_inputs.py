from dataclasses import replace

import pytest

from oncorepro.data.read import write_cohort
from oncorepro.errors import InputError
from oncorepro.papers.lung_staging.simulate import cohort
from oncorepro.papers.lung_staging.study import begin
from oncorepro.run.chapters import Chapter
from oncorepro.run.inputs import load
from oncorepro.run.notebook import Run
from oncorepro.run.parameters import declared

WHOLE = cohort("x", 0)


def loaded(tmp_path, **roles):
    folders = {role: [write_cohort(data, tmp_path / role / "x")] for role, data in roles.items()}
    return load(Chapter("lung-staging"), {"knowledge": ""} | folders)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (WHOLE.take(WHOLE.samples.index[52:]), "10 samples with `group` = normal, and has 4"),
        (replace(WHOLE, samples=WHOLE.samples.drop(columns="stage")), "a `stage` column"),
        (
            WHOLE.take(
                WHOLE.samples.index.difference(WHOLE.samples.query("stage == 'IV'").index[2:])
            ),
            "6 samples with `stage` = IV, and has 2",
        ),
    ],
)
def test_too_few_samples_names_the_class_and_the_minimum(tmp_path, data, message):
    with pytest.raises(InputError, match=message):
        loaded(tmp_path, discovery=data)


def test_training_samples_cannot_validate(tmp_path):
    with pytest.raises(InputError, match="same samples"):
        loaded(tmp_path, discovery=WHOLE, validation=WHOLE.take(WHOLE.samples.index[:70]))


def test_two_cohorts_that_only_share_names_stay_apart(tmp_path):
    cohorts = loaded(tmp_path, discovery=WHOLE, validation=cohort("x", 1))
    assert [cohorts[role][0].name for role in cohorts] == ["x", "x (2)"]


@pytest.mark.parametrize(
    ("batch", "opening"),
    [
        (lambda stage, odd: stage, "In x, stage (I, II, III, IV) cannot be told from the batch"),
        (lambda stage, odd: odd | (stage == "I"), "In x, stage (I, II, III, IV) differs between"),
        (lambda stage, odd: odd, "It works."),
    ],
)
def test_a_conclusion_opens_with_a_batch_that_could_explain_it(tmp_path, batch, opening):
    stage = WHOLE.samples["stage"].fillna("none")
    odd = stage.groupby(stage).cumcount() % 2 == 1
    table = WHOLE.samples.assign(batch=batch(stage, odd))
    folder = write_cohort(replace(WHOLE, samples=table), tmp_path / "x")
    chapter = Chapter("lung-staging")
    values = {name: each.default for name, each in declared(chapter.notebooks).items()}
    run = Run(chapter.name, "audit", values | {"discovery": [str(folder)], "jobs": 1})
    begin(run)
    run.conclude("It works.")
    assert run.results["conclusion"].startswith(opening)
