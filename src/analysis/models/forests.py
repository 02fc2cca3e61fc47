"""The paper's two ensembles of trees. Both take missing values, and try them on each side of a split."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from analysis.binned_trees import ENTROPY, Limits, bagged, binned, find_edges, grow, leaf_shares
from analysis.models.binary import BinaryClassifier

FOREST_TREES, FOREST_LEAF_ROWS, BOOTSTRAP_SHARE = 150, 3, 0.6
BOOSTED_DEPTH, BOOSTED_LEAF_ROWS, LEARNING_RATE = 8, 10, 0.2


class RandomForest(BinaryClassifier):
    """Breiman's forest: the mean of deep trees, each on a bootstrap sample, trying `max_features` at each split."""

    takes_blanks = True

    def __init__(self, max_features: int = 6, random_state: int = 0) -> None:
        self.max_features = max_features
        self.random_state = random_state

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        self.edges_, rng = find_edges(X), np.random.default_rng(self.random_state)
        bins, limits = binned(X, self.edges_), Limits(self.max_features, len(X), FOREST_LEAF_ROWS)
        grown = bagged(bins, passed, FOREST_TREES, round(BOOTSTRAP_SHARE * len(X)), limits, rng)
        self.trees_ = [tree for tree, _ in grown]

    def _probability(self, X: NDArray) -> NDArray:
        bins = binned(X, self.edges_)
        return sum((leaf_shares(tree, bins) for tree in self.trees_), np.zeros(len(X))) / len(self.trees_)


class BoostedTrees(BinaryClassifier):
    """AdaBoost on entropy trees, as in C5.0: each tree gives more weight to the rows that the last one got wrong."""

    takes_blanks = True

    def __init__(self, n_estimators: int = 50, feature_share: float = 0.3, random_state: int = 0) -> None:
        self.n_estimators = n_estimators
        self.feature_share = feature_share
        self.random_state = random_state

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        self.edges_, rng = find_edges(X), np.random.default_rng(self.random_state)
        limits = Limits(max(int(self.feature_share * X.shape[1]), 1), BOOSTED_DEPTH, BOOSTED_LEAF_ROWS)
        bins, weight = binned(X, self.edges_), np.ones(len(X))
        self.trees_, self.votes_ = [], []
        for _ in range(self.n_estimators):
            tree = grow(bins, passed, weight, ENTROPY, limits, rng)
            wrong = (leaf_shares(tree, bins) > 0.5) != passed
            error = np.average(wrong, weights=weight)
            informative = 0 < error < 0.5
            self.trees_.append(tree)
            self.votes_.append(LEARNING_RATE * special.logit(1 - error) if informative else float(error == 0))
            if not informative:  # it is perfect, or no better than chance, and no later tree would differ
                break
            weight = weight * np.exp(self.votes_[-1] * wrong)

    def _probability(self, X: NDArray) -> NDArray:
        bins = binned(X, self.edges_)
        calls = [np.where(leaf_shares(tree, bins) > 0.5, 1, -1) for tree in self.trees_]
        return special.expit(2 * np.dot(self.votes_, calls) / (sum(self.votes_) or 1))
