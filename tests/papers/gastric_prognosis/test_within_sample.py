import numpy as np
import pandas as pd
import pytest

from oncorepro.cohort import stage_number
from oncorepro.papers.gastric_prognosis.simulate import TRUTH, cohort
from oncorepro.papers.gastric_prognosis.within_sample import (
    RelativeCox,
    gene_pairs,
    reference_genes,
    stable_genes,
)

DATA = cohort("c", 150, np.random.default_rng(0))
X, Y = DATA.expression, DATA.samples


def test_references_are_the_wanted_ones_or_the_planted_stable_ones():
    assert reference_genes(X, ["SIM0001"], TRUTH["poorest"]) == ["SIM0001"]
    assert sorted(reference_genes(X, ["B2M"], TRUTH["poorest"])) == TRUTH["reference"]
    elsewhere = list(X.columns.drop(TRUTH["reference"][0]))
    assert set(reference_genes(X, ["B2M"], [], elsewhere)) <= set(elsewhere)


def test_a_marker_of_a_rare_cell_type_is_not_stable():
    types = pd.Series(["common"] * 198 + ["rare"] * 2)
    cells = pd.DataFrame(np.random.default_rng(0).normal(9, [0.1, 0.3, 0.35, 0.4], (200, 4)))
    cells.loc[types == "rare", 0] += 2
    assert stable_genes(cells, top=1).index[0] == 0 != stable_genes(cells, types, top=1).index[0]


def test_risk_ignores_a_samples_overall_level_and_the_other_samples():
    stage = stage_number(Y)
    model = RelativeCox(TRUTH["poorest"], TRUTH["reference"], "stage").fit(X, Y, stage)
    shifted = X.add(np.arange(len(X)), axis=0)[:5]
    assert np.allclose(model.predict(shifted, stage), model.predict(X, stage)[:5])


def test_nothing_is_filled_in():
    model = RelativeCox(TRUTH["poorest"], TRUTH["reference"]).fit(X, Y)
    gap = X.copy()
    gap.loc[X.index[0], TRUTH["reference"][0]] = np.nan
    assert model.predict(gap).index.equals(X.index[1:])
    with pytest.raises(KeyError, match=TRUTH["poorest"][0]):
        model.predict(X.drop(columns=TRUTH["poorest"][0]))


def test_gene_pairs():
    pairs = gene_pairs(pd.DataFrame({"A": [1, 3], "B": [1, 2], "C": [0, 4]}))
    assert pairs.to_dict("list") == {"A ≤ B": [1, 0], "A ≤ C": [0, 1], "B ≤ C": [0, 1]}
