import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from oncorepro.errors import InputError
from oncorepro.folds import patient_folds
from oncorepro.methods.cart import grow, leaf, presort
from oncorepro.methods.trees import Forest


def one_tree(x, y, weight=None, depth=999, min_leaf=1, seed=0, features=None):
    weight = np.ones(len(y)) if weight is None else weight
    features = np.arange(x.shape[1]) if features is None else np.array(features)
    limits = len(features), depth, min_leaf
    return grow(presort(x), y, weight.astype(np.int32), features, int(y.max()) + 1, *limits, seed)


def shares(tree, x):
    counts = tree.counts[[leaf(tree, x, row, 0) for row in range(len(x))]]
    return counts / counts.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def data():
    x, y = make_classification(900, 8, n_informative=4, n_classes=3, flip_y=0.2, random_state=0)
    return x[:400].astype(np.float32), y[:400], x[400:].astype(np.float32), y[400:]


@pytest.mark.parametrize(("depth", "min_leaf", "decimals"), [(3, 1, 6), (4, 20, 6), (3, 10, 0)])
def test_a_tree_without_ties_is_scikit_learns(data, depth, min_leaf, decimals):
    x, y, new, _ = data
    x, weight = x.round(decimals), np.random.default_rng(0).poisson(2, len(y))
    peer = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf, random_state=0)
    peer.fit(x, y, sample_weight=weight)
    tree = one_tree(x, y, weight, depth, min_leaf)
    np.testing.assert_allclose(shares(tree, new), peer.predict_proba(new))


def test_an_unpruned_tree_on_one_feature_is_scikit_learns(data):
    x, y, new, _ = data
    peer = DecisionTreeClassifier().fit(x[:, [2]], y)
    tree = one_tree(x, y, features=[2])
    np.testing.assert_allclose(shares(tree, new), peer.predict_proba(new[:, [2]]))


def test_ties_between_features_break_evenly(data):
    x, y = np.tile(data[0][:, :1], 3), data[1]
    roots = [one_tree(x, y, depth=1, seed=seed).feature[0] for seed in range(600)]
    np.testing.assert_allclose(np.bincount(roots), 200, atol=40)


def test_the_forest_matches_scikit_learns(data):
    x, y, new, truth = data
    ours = Forest(300).fit(x, y)
    peer = RandomForestClassifier(300, random_state=0).fit(x, y)
    assert ours.score(new, truth) == pytest.approx(peer.score(new, truth), abs=0.025)
    np.testing.assert_allclose(ours.feature_importances_, peer.feature_importances_, atol=0.01)
    assert np.abs(ours.predict_proba(new) - peer.predict_proba(new)).mean() < 0.03


def test_the_first_trees_are_the_smaller_forest(data):
    x, y, new, _ = data
    staged = Forest(30).fit(x, y).staged_proba(new, [30, 7])
    for size, proba in zip([30, 7], staged, strict=True):
        np.testing.assert_array_equal(proba, Forest(size).fit(x, y).predict_proba(new))


def test_names_string_labels_and_constant_features():
    x = pd.DataFrame(0.0, range(40), list("abcdefghi")).assign(e=np.arange(40.0))
    y = np.repeat(["II", "I"], 20)
    forest = Forest().fit(x, y)
    assert list(forest.predict(x)) == list(y)
    assert forest.feature_importances_[list(forest.feature_names_in_).index("e")] == pytest.approx(
        1
    )
    assert not Forest().fit(x, ["I"] * 40).feature_importances_.any()


@pytest.mark.parametrize("bad", [{"max_features": "half"}, {"n_estimators": 0}, {"max_depth": 0}])
def test_bad_parameters_are_named(data, bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        Forest(**bad).fit(data[0], data[1])


@pytest.mark.parametrize(("classes", "scale"), [(2, 1), (4, 1), (9, 1), (4, 1000), (7, 1000)])
def test_any_number_of_classes_and_any_weight_split_as_scikit_learn_does(data, classes, scale):
    x, _, new, _ = data
    rng = np.random.default_rng(classes)
    y = (2 * x[:, 0] + rng.normal(size=len(x))).astype(int) % classes
    weight = rng.integers(1, 5 * scale, len(y))
    peer = DecisionTreeClassifier(max_depth=3, min_samples_leaf=8).fit(x, y, sample_weight=weight)
    tree = one_tree(x, y, weight, 3, 8)
    np.testing.assert_allclose(shares(tree, new), peer.predict_proba(new))


def test_a_tree_grown_for_some_rows_gives_them_the_whole_trees_leaves(data):
    x, y, _, _ = data
    weight = (np.arange(len(y)) >= 20).astype(np.int32)
    whole = one_tree(x, y, weight, features=[2])
    asked = np.c_[np.arange(20), np.zeros(20, int)]
    part = grow(presort(x), y, weight, np.array([2]), 3, 1, 999, 1, 0, asked)
    assert len(part.left) < len(whole.left)
    assert sorted(asked[:, 0]) == list(range(20))
    for row, node in asked:
        assert list(part.counts[node]) == list(whole.counts[leaf(whole, x, row, 0)])


def test_fold_calls_are_those_of_a_forest_fitted_in_each_fold(data):
    x, y, _, _ = data
    folds = patient_folds(pd.Series(y), None, 5)

    def both(x, forest):
        fitted = [forest.fit(x[train], y[train]).predict(x[test]) for train, test in folds]
        return forest.fold_calls(x, y, folds) == np.concatenate(fitted)

    assert both(x[:, [2]], Forest(25)).all()  # One feature leaves nothing to draw.
    assert both(x, Forest()).mean() > 0.92


def test_fold_calls_never_read_a_test_label(data):
    x, y, _, _ = data
    fold = patient_folds(pd.Series(y), None, 5)[0]
    changed = y.copy()
    changed[fold[1]] = 0
    first, second = (Forest().fold_calls(x, each, [fold]) for each in (y, changed))
    assert list(first) == list(second)
