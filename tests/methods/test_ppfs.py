import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from oncorepro.errors import InputError
from oncorepro.methods.cart import leaf
from oncorepro.methods.permutation_test import PermutationTest, _rise, signed_rank_p
from oncorepro.methods.ppfs import PPFS


def planted(seed, n=400):
    """Three parents of the label, a noisy copy of each, and noise."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 15)), columns=[*"ABC", *(f"N{k}" for k in range(12))])
    y = 1 * ((X[list("ABC")] > 0).sum(axis=1) >= 2)
    return X.assign(**{f"copy{g}": X[g] + rng.normal(size=n) for g in "ABC"}), y


@pytest.mark.parametrize("seed", range(3))
def test_finds_a_planted_blanket_and_drops_its_copies(seed):
    assert set(PPFS(random_state=seed).fit(*planted(seed)).genes_) == set("ABC")


def test_p_value_equals_scipy():
    rng = np.random.default_rng(0)
    for share in np.linspace(0, 1, 30):
        rises = rng.integers(-2, 5, 30) * (rng.random(30) < share) / 7
        expected = wilcoxon(rises, alternative="greater", zero_method="zsplit", method="approx")
        assert signed_rank_p(rises) == pytest.approx(expected.pvalue)
    rises = rng.random(30)
    assert signed_rank_p(rises) == pytest.approx(wilcoxon(rises, alternative="greater").pvalue)


def test_a_gene_alone_equals_the_test_written_with_scikit_learn():
    X, y = planted(0, 120)
    x, y = np.ascontiguousarray(X.round(1), np.float32), y.to_numpy()
    test, rises = PermutationTest(x, y, 30, [0]), []
    for train, held, donors in zip(test.training == 1, test.held, test.donors, strict=True):
        tree = DecisionTreeClassifier().fit(x[train, 4:5], y[train])
        before, after = (log_loss(y[held], tree.predict_proba(x[r, 4:5])) for r in (held, donors))
        rises.append(after - before)
    expected = wilcoxon(np.round(rises, 9), alternative="greater", zero_method="zsplit")
    assert test.alone(4) == pytest.approx(expected.pvalue)


def test_separators_are_listed_apart_and_tie():
    X, y = planted(1, 100)
    model = PPFS().fit(X.assign(up=X["N0"] + 40 * y, down=X["N1"] - 20 * y), y)
    assert model.separators_ == ["up", "down"]
    assert set(model.genes_) <= {"up", "down"}
    assert (model.p_alone_.loc["up"] == model.p_alone_.loc["down"]).all()
    assert (model.summary()["tied for best"] >= 2).all()


@pytest.mark.parametrize("weakest_first", [True, False])
def test_among_equal_genes_the_last_tested_stay(weakest_first):
    y = np.arange(100) % 2
    noise = np.random.default_rng(0).normal(size=100)
    X = pd.DataFrame({k: noise + (20 + k) * y for k in range(40)})
    genes = PPFS(weakest_first=weakest_first).fit(X, y).genes_
    assert (np.median(genes) > 20) == weakest_first


def test_the_blanket_is_never_empty():
    model = PPFS().fit(pd.DataFrame(1.0, range(40), ["B", "A"]), [0, 1] * 20)
    assert model.blankets_ == [["A"]] * 5
    assert not model.summary()["pass alone"].any()


def test_column_order_does_not_matter():
    X, y = planted(2, 80)
    assert PPFS().fit(X, y).blankets_ == PPFS().fit(X.iloc[:, ::-1], y).blankets_


def test_refuses_bad_input():
    X, y = planted(0, 40)
    with pytest.raises(InputError, match="missing"):
        PPFS().fit(X.assign(A=np.nan), y)
    with pytest.raises(InputError, match="two classes"):
        PPFS().fit(X, y * 0)
    with pytest.raises(InputError, match="alpha"):
        PPFS(repeats=3).fit(X, y)


def reached(tree, x):
    return np.array([leaf(tree, x, row, 0) for row in range(len(x))])


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_regrown_down_to_one_gene_equals_that_of_scikit_learn(seed):
    X, y = planted(seed, 150)
    x = np.ascontiguousarray(X.round(1), np.float32)
    test = PermutationTest(x, y.to_numpy(), 1, [seed])
    train = test.training[0] == 1
    kept = np.ones(x.shape[1], bool)
    tree = test.tree(0, kept)
    for gene in range(x.shape[1] - 1):
        kept[gene] = False
        tree = test.tree(0, kept, tree)
        assert kept[tree.feature[tree.feature >= 0]].all()
        leaves = tree.feature < 0
        sizes = np.bincount(reached(tree, x[train]), minlength=len(leaves))
        assert np.array_equal(sizes[leaves], tree.counts[leaves].sum(axis=1))
    counts = tree.counts[reached(tree, x)]
    expected = DecisionTreeClassifier().fit(x[train, -1:], y[train]).predict_proba(x[:, -1:])
    assert counts / counts.sum(axis=1, keepdims=True) == pytest.approx(expected)


def test_the_rise_is_that_of_the_log_loss_on_a_shuffled_copy():
    X, y = planted(3, 200)
    x = np.ascontiguousarray(X[["copyA", "copyB", "N0"]].round(), np.float32)
    test = PermutationTest(x, y.to_numpy(), 1, [0])
    tree = test.tree(0, np.ones(3, bool))
    held = test.held[0]
    shares = tree.counts / tree.counts.sum(axis=1, keepdims=True)
    changed = x[held]
    changed[:, 1] = x[test.donors[0], 1]
    before, after = (log_loss(y[held], shares[reached(tree, rows)]) for rows in (x[held], changed))
    assert _rise(tree, x, test.y, held, test.donors[0], 1) == pytest.approx(after - before)


def test_works_after_a_scaler():
    X, y = planted(0)
    pipeline = make_pipeline(StandardScaler(), PPFS()).fit(X, y)
    assert set(pipeline.get_feature_names_out()) == set("ABC")
    assert pipeline.transform(X).shape == (len(X), 3)
