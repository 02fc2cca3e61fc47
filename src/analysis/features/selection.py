"""The paper's three feature selectors. Each takes a matrix without gaps and keeps at least one column."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from sklearn.utils.validation import validate_data

from analysis.bart import BartClassifier
from analysis.binned_trees import Limits, bagged, binned, find_edges, leaf_shares
from analysis.features.scaling import make_scaler

N_TREES, LEAF_ROWS, MAX_BAG_ROWS = 50, 8, 1_000  # of RF_SE's forests


class Selector(SelectorMixin, BaseEstimator):
    """Keeps the columns to which `_merit` gives a positive value, or else the best one."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def _merit(self, X: NDArray, y: NDArray) -> NDArray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        matrix, labels = validate_data(self, X, y)
        merit = self._merit(matrix, np.unique(labels, return_inverse=True)[1])
        self.support_ = merit > 0
        self.support_[merit.argmax()] = True
        return self

    def _get_support_mask(self) -> NDArray:
        return self.support_


class LassoSelector(Selector):
    """LASSO: the columns that keep a coefficient under the penalty that 5-fold cross-validation picks."""

    def _merit(self, X: NDArray, y: NDArray) -> NDArray:
        folds = KFold(5, shuffle=True, random_state=self.random_state)
        lasso = LassoCV(alphas=20, eps=0.01, cv=folds, tol=1e-3, max_iter=5000, precompute=True)
        return np.abs(lasso.fit(make_scaler().fit_transform(X), y).coef_)


class ForestSelector(Selector):
    """RF_SE: drop the least important third again and again; keep the smallest set within one SE of the best.

    The error is the out-of-bag Brier score. Misclassification would not tell sets apart where one outcome dominates.
    """

    def _merit(self, X: NDArray, y: NDArray) -> NDArray:
        columns, bins, rng = np.arange(X.shape[1]), binned(X, find_edges(X)), np.random.default_rng(self.random_state)
        sets: list[NDArray] = []
        errors = []
        while not sets or len(columns) >= 2:
            chances, importance = out_of_bag(bins[columns], y == 1, rng)
            sets.append(columns)
            errors.append((chances - y) ** 2)
            columns = columns[np.argsort(-importance, kind="stable")[: 2 * len(columns) // 3]]
        means = np.mean(errors, axis=1)
        limit = means.min() + errors[means.argmin()].std() / np.sqrt(len(y))
        return np.isin(np.arange(X.shape[1]), sets[np.flatnonzero(means <= limit)[-1]]).astype(float)


def out_of_bag(bins: NDArray, passed: NDArray, rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    """A forest's chance for each row from the trees that never drew it, and each feature's share of the gain."""
    limits = Limits(int(np.sqrt(len(bins))), len(passed), LEAF_ROWS)
    chances, votes, importance = np.zeros(len(passed)), np.zeros(len(passed)), np.zeros(len(bins))
    for tree, drawn in bagged(bins, passed, N_TREES, min(len(passed) // 2, MAX_BAG_ROWS), limits, rng):
        chances += leaf_shares(tree, bins) * (drawn == 0)
        votes += drawn == 0
        importance += np.bincount(tree.feature, tree.gain, len(bins)) / (tree.gain.sum() or 1)
    return chances / votes.clip(1), importance / N_TREES


class BartSelector(Selector):
    """BART_IP: the columns that a small BART uses more than it does for 19 permutations of the labels.

    Beating all 19 is a permutation test at 5%: the local threshold of Bleich et al. (2014). It always runs on the numba
    sampler, whose twenty fits take less time than PyMC-BART needs to start.
    """

    def _merit(self, X: NDArray, y: NDArray) -> NDArray:
        rng = np.random.default_rng(self.random_state)

        def inclusion(labels: NDArray) -> NDArray:
            bart = BartClassifier(n_trees=20, n_burn=100, n_draws=200, random_state=int(rng.integers(2**31)))
            return bart.fit(X, labels).inclusion_proportions_

        return inclusion(y) - np.max([inclusion(rng.permutation(y)) for _ in range(19)], axis=0)


SELECTORS: dict[str, type[Selector]] = {"LASSO": LassoSelector, "RF_SE": ForestSelector, "BART_IP": BartSelector}
