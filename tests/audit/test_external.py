from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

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


@pytest.mark.parametrize(("shift", "mode"), [(0, "frozen"), (1, "frozen"), (6, "cohort-adapted")])
def test_a_cohort_is_frozen_exactly_when_predict_accepts_it(shift, mode, tmp_path):
    other = cohort(1, shift=shift)
    found = validate(MODEL, TRAINING, other, GROUP, bootstraps=100)
    assert found.mode == mode
    assert (found.table["predicted"] == found.y).mean() > 0.6
    saved = save_model(tmp_path / "m.json", "logistic", TRAINING, pd.Series(1.0, GENES), "risk")
    if mode == "frozen":
        assert len(saved.predict(other)) == len(other)
    else:
        with pytest.raises(InputError, match="scale unlike"):
            saved.predict(other)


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
