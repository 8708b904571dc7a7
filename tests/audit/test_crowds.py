"""Repeats among a few genes, where only their number gives them away."""

import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.identity import replicates, shared_samples
from oncorepro.audit.independence import with_replicates
from oncorepro.cohort import Cohort


def cohort(values, prefix):
    names = [f"{prefix}{k}" for k in range(len(values))]
    table = pd.DataFrame(values, names).add_prefix("G")
    return Cohort(prefix, table, pd.DataFrame(index=names), "log2")


def draw(samples, genes, seed=0):
    return np.random.default_rng(seed).normal(8, 1, (samples, genes))


@pytest.mark.parametrize(
    ("genes", "change"),
    [
        (3, lambda values: values.round(1)),
        (5, lambda values: values * np.log(2)),
        (5, lambda values: (values - values.mean(axis=0)) / values.std(axis=0)),
    ],
)
def test_a_partial_copy_of_a_few_genes_is_found(genes, change):
    values = draw(120, genes)
    order = np.random.default_rng(1).permutation(np.arange(60, 120))
    pairs = shared_samples(cohort(change(values[order]), "B"), cohort(values[:80], "A"))
    found = {order[int(own[1:])] for own, _ in pairs}
    assert found >= set(range(60, 80))
    assert len(found) <= 23


def test_names_and_order_give_away_a_copy_that_was_normalised_afresh():
    values = draw(60, 4)
    ranks = pd.DataFrame(values).rank(pct=True).to_numpy()
    assert len(shared_samples(cohort(ranks, "B"), cohort(values, "A"))) == 60


@pytest.mark.parametrize(("genes", "copies", "error"), [(8, 3, 0.1), (30, 4, 0.3), (200, 8, 0.3)])
def test_sets_of_replicates_count_as_one_patient(genes, copies, error):
    values = draw(24, genes).repeat(copies, axis=0)
    values += np.random.default_rng(1).normal(0, error, values.shape)
    patients = with_replicates(cohort(values, "A")).patients.to_numpy().reshape(24, copies)
    assert (patients == patients[:, :1]).all()
    assert len(set(patients[:, 0])) >= 22


@pytest.mark.parametrize("digits", [0, 1, 6])
@pytest.mark.parametrize("genes", [2, 3, 5, 30])
def test_one_design_under_the_same_names_is_no_repeat(genes, digits):
    classes = 5 * (np.arange(40) % 2)[:, None]
    for seed in range(5):
        first = cohort((draw(40, genes, seed) + classes).round(digits), "S")
        second = cohort((draw(40, genes, seed + 9) + classes).round(digits), "S")
        assert not shared_samples(first, second)
        assert not replicates(first)


def test_a_heap_of_zeros_beside_an_outlier_is_no_repeat():
    for seed in range(10):
        heaped = (draw(120, 3, seed) - 8.3).clip(min=0)
        other = draw(30, 3, seed + 10)
        other[0] = 2
        assert not shared_samples(cohort(heaped, "A"), cohort(other, "B"))
