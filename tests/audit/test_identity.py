import os
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.identity import Y_GENES, replicates, shared_samples
from oncorepro.audit.independence import independent, overlap, with_replicates
from oncorepro.cohort import Cohort
from oncorepro.data.read import read_cohort
from oncorepro.errors import InputError


def cohort(seed, n=60, genes=400):
    """Two tissues and five shared programmes, so that unrelated samples correlate."""
    rng = np.random.default_rng(seed)
    loadings = np.random.default_rng(0).normal(size=(6, genes))
    factors = np.column_stack([3 * (np.arange(n) < 0.8 * n), rng.normal(0, 0.5, (n, 5))])
    names = [f"c{seed}-{k}" for k in range(n)]
    values = pd.DataFrame(12 + factors @ loadings / 2 + rng.normal(size=(n, genes)), names)
    samples = {
        "os_months": rng.integers(1, 3000, n) / 30,
        "os_event": rng.integers(2, size=n),
        "age": rng.integers(40, 85, n),
        "sex": rng.choice(["female", "male"], n),
    }
    return Cohort(f"c{seed}", values.add_prefix("G"), pd.DataFrame(samples, names), "log2")


def renamed(source, values, scale="log2"):
    names = [f"new-{name}" for name in values.index]
    return Cohort("copy", values.set_axis(names), pd.DataFrame(index=names), scale)


CHANGES = {
    "rounded": lambda X: (X.round(1), "log2"),
    "linear": lambda X: (2**X, "linear"),
    "z-scores": lambda X: ((X - X.mean()) / X.std(), "log2"),
    "log10": lambda X: (X * np.log10(2), "log2"),
    "few samples": lambda X: (X.iloc[:8].round(2), "log2"),
    "twelve genes": lambda X: (X.iloc[::-1, :12].round(2), "log2"),
    "four genes": lambda X: (X.iloc[:, :4].round(2), "log2"),
    "measured again": lambda X: (X + np.random.default_rng(1).normal(0, 0.4, X.shape), "log2"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_copy_is_known_however_it_was_changed(change):
    first = cohort(1)
    copy = renamed(first, *CHANGES[change](first.expression))
    assert set(shared_samples(copy, first)) == {(name, name[4:]) for name in copy.samples.index}


@pytest.mark.parametrize("genes", [2, 3, 10, 30, 400])
def test_unrelated_cohorts_raise_no_alarm(genes):
    cohorts = [cohort(seed, n, genes) for seed, n in enumerate([15, 60, 60, 200])]
    assert not any(shared_samples(*pair) for pair in combinations(cohorts, 2))
    assert not any(map(replicates, cohorts))


def test_patients_are_known_by_their_clinical_rows_on_another_platform():
    first, other = cohort(1), cohort(2)
    sheet = pd.concat([first.samples[:20], other.samples[20:]]).set_axis(other.samples.index)
    assert overlap(replace(other, samples=sheet), first) == 20


def test_repeats_leave_a_validation_cohort_and_a_mere_copy_is_refused():
    first, other = cohort(1), cohort(2)
    mixed = renamed(first, pd.concat([first.expression[:25].round(2), other.expression]))
    rest = independent(mixed, first)
    assert list(rest.samples.index) == [f"new-{name}" for name in other.samples.index]
    assert "25 of its 85 samples are also in c1" in rest.notes[-1]
    assert independent(other, first) is other
    with pytest.raises(InputError, match="same samples as c1"):
        independent(renamed(first, first.expression.round(2)), first)


@pytest.mark.parametrize(("copies", "genes"), [(2, 400), (3, 400), (4, 400), (2, 30), (2, 5)])
def test_replicates_get_one_patient(copies, genes):
    values = pd.concat([cohort(1, 25, genes).expression] * copies, ignore_index=True)
    values += np.random.default_rng(0).normal(0, 0.3 if genes > 100 else 0.02, values.shape)
    found = with_replicates(renamed(None, values))
    assert (found.patients.groupby(values.index % 25).nunique() == 1).all()
    assert found.patients.nunique() == 25
    assert "replicates" in found.notes[-1]


def with_a_close_pair(seed, xist, y, error=0.5):
    """Men and women, and two samples that share a programme of their own, with these markers."""
    rng = np.random.default_rng(seed)
    values = cohort(seed).expression.copy()
    values.iloc[:2] = values.iloc[0].to_numpy() + rng.normal(0, 1, 400)
    values.iloc[:2] += rng.normal(0, error, (2, 400))
    male = rng.integers(2, size=60)
    values["XIST"] = 4 + 6 * np.r_[xist, 1 - male[2:]] + rng.normal(0, error, 60)
    for gene in Y_GENES:
        values[gene] = 4 + 5 * np.r_[y, male[2:]] + rng.normal(0, error, 60)
    return renamed(None, values)


@pytest.mark.parametrize(
    ("xist", "y", "joined"),
    [
        ([1, 0], [0, 1], False),
        ([1, 1], [0, 0], True),
        ([0, 0], [1, 1], True),
        ([1, 0], [0, 0], True),
        ([0, 0], [1, 0], True),
    ],
    ids=["a woman and a man", "a woman twice", "a man twice", "XIST lost", "Y lost"],
)
def test_a_close_pair_is_parted_only_by_the_markers_of_both_sexes(xist, y, joined):
    for seed in range(10):
        assert len(replicates(with_a_close_pair(seed, xist, y))) == joined


def test_the_note_does_not_call_a_close_pair_one_sample():
    note = with_replicates(with_a_close_pair(0, [1, 1], [0, 0])).notes[-1]
    assert "may be replicates or close relatives" in note
    assert "new-c0-0 with new-c0-1" in note


@pytest.mark.slow
@pytest.mark.skipif("ONCOREPRO_TEST_DATA" not in os.environ, reason="needs the real cohorts")
def test_of_the_real_cohorts_only_two_panels_of_cell_lines_share_samples():
    folders = sorted(Path(os.environ["ONCOREPRO_TEST_DATA"], "cohorts").iterdir())
    cohorts = {folder.name: read_cohort(folder) for folder in folders}
    sharing = [(a, b) for a, b in combinations(cohorts, 2) if overlap(cohorts[a], cohorts[b])]
    assert sharing == [("gdsc", "nci60")]
    assert len(replicates(cohorts["glioma-gse4412"])) >= 4
    one_donor = [("SNB_19", "U251"), ("MDA_MB_435", "MDA_N"), ("OVCAR_8", "NCI_ADR_RES")]
    assert replicates(cohorts["nci60"]) == one_donor
