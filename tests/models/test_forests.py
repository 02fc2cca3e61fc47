"""Our trees against scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from analysis.binned_trees import BLANK, ENTROPY, GINI, Limits, binned, find_edges, grow, leaf_shares
from analysis.features.selection import out_of_bag
from analysis.models import forests


def problem(seed, blanks=0.0, n=800):
    """Features with fewer values than there are bins, so that binning loses nothing."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-15, 15, (n, 6)) / 10
    gaps = rng.random(X.shape) < blanks
    passed = X[:, 0] * X[:, 1] + X[:, 2] + gaps[:, 3] + rng.normal(size=n) > 0
    return np.where(gaps, np.nan, X), passed, rng.uniform(0.5, 2, n)


@pytest.mark.parametrize(("criterion", "impurity"), [("gini", GINI), ("entropy", ENTROPY)], ids=["gini", "entropy"])
@pytest.mark.parametrize("blanks", [0, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_a_weighted_tree_is_scikit_learns(criterion, impurity, blanks, seed):
    X, passed, weight = problem(seed, blanks)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=5, min_samples_leaf=20).fit(X, passed, weight)
    edges = find_edges(X)
    ours = grow(binned(X, edges), passed, weight, impurity, Limits(6, 5, 20), np.random.default_rng(0))
    np.testing.assert_allclose(leaf_shares(ours, binned(X, edges)), theirs.predict_proba(X)[:, 1])
    gains = np.bincount(ours.feature, ours.gain, 6)
    np.testing.assert_allclose(gains / gains.sum(), theirs.feature_importances_, atol=0.01)  # small cuts can tie


def test_boosting_is_scikit_learns(monkeypatch):
    monkeypatch.setattr(forests, "BOOSTED_DEPTH", 3)  # deeper down, two cuts tie and either may be taken
    X, passed, _ = problem(0)
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=3, min_samples_leaf=10)
    theirs = AdaBoostClassifier(tree, n_estimators=10, learning_rate=0.2).fit(X, passed)
    ours = forests.BoostedTrees(n_estimators=10, feature_share=1).fit(X, passed)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


def test_the_forest_is_as_near_to_scikit_learns_as_its_own_next_seed():
    X, passed, _ = problem(0, 0.1)
    new = problem(1, 0.1)[0]
    stock = {"min_samples_leaf": 3, "max_samples": 0.6, "max_features": 2}
    first, second, ours = (
        forest.fit(X, passed).predict_proba(new)[:, 1]
        for forest in (*(RandomForestClassifier(150, random_state=s, **stock) for s in (0, 1)), forests.RandomForest(2))
    )
    assert np.abs(ours - first).mean() < 1.2 * np.abs(second - first).mean()


def test_the_selectors_forest_has_scikit_learns_error_and_importances():
    X, passed, _ = problem(0, n=3000)
    theirs = RandomForestClassifier(50, min_samples_leaf=8, max_samples=1000, oob_score=True, random_state=0)
    chances, importance = out_of_bag(binned(X, find_edges(X)), passed, np.random.default_rng(0))
    error = np.mean((theirs.fit(X, passed).oob_decision_function_[:, 1] - passed) ** 2)
    assert np.mean((chances - passed) ** 2) == pytest.approx(error, abs=0.003)
    np.testing.assert_allclose(importance, theirs.feature_importances_, atol=0.03)


@given(st.lists(st.floats(-1e9, 1e9) | st.just(np.nan), min_size=1, max_size=20), st.integers(0, 300))
def test_bins_keep_the_order_and_the_blanks(values, more):
    column = np.append(values, np.random.default_rng(0).normal(size=more))
    (bins,) = binned(column[:, None], find_edges(column[:, None]))
    assert ((bins == BLANK) == np.isnan(column)).all()
    assert (np.diff(bins[np.argsort(column)].astype(int)) >= 0).all()
