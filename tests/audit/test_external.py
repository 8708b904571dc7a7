from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from oncorepro.audit.external import Transfer, validate
from oncorepro.audit.panel import logistic
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError
from oncorepro.outcomes import Classes
from oncorepro.report.models import save_model

GROUP = Classes("group", ("normal", "tumor"))
GENES = ["G0", "G1", "G2"]


def cohort(seed, tumors=60, normals=60, shift=0.0):
    rng = np.random.default_rng(seed)
    case = np.repeat([1, 0], [tumors, normals])
    values = 8 + rng.normal(size=(len(case), 60)) + np.outer(case, np.arange(60) < 20) * 1.5
    samples = pd.DataFrame({"group": np.take(GROUP.names, case)})
    return Cohort(f"c{seed}", pd.DataFrame(values + shift).add_prefix("G"), samples, "log2")


TRAINING = cohort(0)
MODEL = logistic().fit(TRAINING.expression[GENES], TRAINING.labels)


@pytest.mark.parametrize(
    ("shift", "mode"),
    [(0, "frozen"), (0.4, "frozen"), (1.2, "cohort-adapted"), (6, "cohort-adapted")],
)
def test_a_cohort_is_frozen_exactly_when_a_saved_model_finds_it_on_scale(shift, mode, tmp_path):
    other = cohort(1, shift=np.resize([shift, -shift], 60))
    found = validate(MODEL, TRAINING, other, GROUP, bootstraps=100)
    assert found.mode == mode
    assert (found.table["predicted"] == found.y).mean() > 0.6
    saved = save_model(tmp_path / "m.json", "logistic", TRAINING, pd.Series(1.0, GENES), "risk")
    assert saved.is_shifted(other) == (mode != "frozen")
    if shift < 3:
        assert len(saved.predict(other)) == len(other)
    else:
        with pytest.raises(InputError, match="scale unlike"):
            saved.predict(other)


@pytest.mark.parametrize(("tumors", "normals"), [(1, 1), (3, 3), (9, 1), (5, 95), (95, 5)])
def test_few_samples_or_another_mix_are_no_shift(tumors, normals):
    for seed in range(1, 11):
        assert Transfer(TRAINING, cohort(seed, tumors, normals), GROUP).mode(GENES) == "frozen"


def test_a_panel_of_strong_markers_in_the_opposite_mix_is_no_shift():
    def panel(seed, tumors, normals):
        whole = cohort(seed, tumors, normals)
        return replace(whole, expression=whole.expression[GENES].add(3 * whole.labels, axis=0))

    for seed in range(1, 6):
        assert Transfer(panel(0, 90, 10), panel(seed, 30, 70), GROUP).mode(GENES) == "frozen"


def test_a_model_stored_without_extremes_still_sees_a_shift(tmp_path):
    saved = save_model(tmp_path / "m.json", "logistic", TRAINING, pd.Series(1.0, GENES), "risk")
    earlier = replace(saved, extremes={})
    assert not earlier.is_shifted(cohort(1))
    assert earlier.is_shifted(cohort(1, shift=1.2))


def test_adapting_saves_a_kernel_model_from_genes_that_moved_apart():
    model = SVC(gamma=1).fit(TRAINING.expression[GENES], TRAINING.labels)
    other = cohort(1, shift=np.resize([1.8, -1.8], 60))
    found = validate(model, TRAINING, other, GROUP, bootstraps=20)
    assert found.value > found.estimates["frozen"].value + 0.05


def test_no_validation_label_reaches_a_score():
    other = cohort(1, 80, 20, shift=6)
    turned = replace(other, samples=other.samples[::-1].reset_index(drop=True))
    first, second = (validate(MODEL, TRAINING, c, GROUP, bootstraps=20) for c in (other, turned))
    assert first.scores.equals(second.scores)


@pytest.mark.parametrize("kept", [slice(0, 66), slice(54, 120)], ids=["normals", "tumours"])
def test_an_adapted_value_holds_when_one_class_is_thinned(kept):
    other = cohort(1, shift=6)
    thinned = other.take(other.samples.index[kept])
    whole, part = (
        Transfer(TRAINING, c, GROUP).view(GENES, "cohort-adapted") for c in (other, thinned)
    )
    plain = thinned.expression[GENES] - thinned.expression[GENES].mean() + whole.mean()
    assert (plain - whole).abs().mean(axis=None) > 0.45  # What matching the means outright does.
    assert (part - whole).abs().mean(axis=None) < 0.25


def test_chosen_genes_beat_random_ones_on_the_same_journey():
    transfer = Transfer(TRAINING, cohort(1, shift=6), GROUP)
    found = transfer.score(MODEL, GENES, 50)
    control = transfer.random_genes(found, logistic(), 3, 20)
    assert 0.6 < control.median < found.value
