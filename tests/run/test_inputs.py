from dataclasses import replace

import pytest

from oncorepro.data.read import write_cohort
from oncorepro.errors import InputError
from oncorepro.papers.lung_staging.simulate import cohort
from oncorepro.run.chapters import Chapter
from oncorepro.run.inputs import load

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
