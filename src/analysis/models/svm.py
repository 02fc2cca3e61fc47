"""The support vector machine, with probabilities."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics import pairwise_kernels
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils import gen_batches

from analysis.models.binary import BinaryClassifier

MAX_EXACT_ROWS = 3_000  # an exact kernel costs the square of the rows; above this it is approximated
N_LANDMARKS = 400
SMALL_ROWS = 1_000
_BLOCK = 1024  # rows predicted at a time
_SOLVER = {"ftol": 1e-6, "maxcor": 30}


class KernelSvm(BinaryClassifier):
    """An SVM on scaled features, whose margins Platt's method turns into probabilities on held-out training rows."""

    def __init__(self, kernel: str = "rbf", max_exact_rows: int = MAX_EXACT_ROWS, random_state: int = 0) -> None:
        self.kernel = kernel
        self.max_exact_rows = max_exact_rows
        self.random_state = random_state

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        # A fifth of a small table is too little to calibrate on, and there several fits cost next to nothing.
        n_splits = min(5, passed.sum(), (~passed).sum()) if len(X) < SMALL_ROWS else 1
        splits = StratifiedShuffleSplit(n_splits, test_size=0.2, random_state=self.random_state)
        self.model_ = CalibratedClassifierCV(self._machine(*X.shape), cv=splits, ensemble=True).fit(X, passed)

    def _probability(self, X: NDArray) -> NDArray:
        return np.concatenate([self.model_.predict_proba(X[block])[:, 1] for block in gen_batches(len(X), _BLOCK)])

    def _machine(self, n_rows: int, n_features: int) -> BaseEstimator:
        # Balanced weights: with one outcome in the majority everywhere, an unweighted margin ranks at random.
        linear = LinearSvm()
        kernel = {"gamma": 1 / n_features, "degree": 2, "coef0": 1}
        if self.kernel == "linear":
            return linear
        if n_rows <= self.max_exact_rows:
            # All pairs at once, as one matrix product, take a fraction of the time that libsvm needs for some.
            pairs = partial(pairwise_kernels, metric=self.kernel, filter_params=True, **kernel)
            return SVC(class_weight="balanced", kernel=pairs)
        landmarks = Nystroem(
            self.kernel, n_components=min(N_LANDMARKS, n_rows // 2), random_state=self.random_state, **kernel
        )
        return make_pipeline(landmarks, linear)


class LinearSvm(BinaryClassifier):
    """scikit-learn's `LinearSVC` with balanced weights, whose solver is made for sparse rows and slow on dense ones."""

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        signed = np.column_stack([X, np.ones(len(X))])
        signed[~passed] *= -1
        weight = 1 / np.where(passed, passed.mean(), 1 - passed.mean())

        def squared_hinge(slopes: NDArray) -> tuple[float, NDArray]:
            shortfall = np.maximum(1 - signed @ slopes, 0)
            return (slopes @ slopes + weight @ shortfall**2) / 2, slopes - (weight * shortfall) @ signed

        start = np.zeros(signed.shape[1])
        self.slopes_ = optimize.minimize(squared_hinge, start, jac=True, method="L-BFGS-B", options=_SOLVER).x

    def decision_function(self, X: NDArray) -> NDArray:
        return X @ self.slopes_[:-1] + self.slopes_[-1]

    def _probability(self, X: NDArray) -> NDArray:
        return special.expit(self.decision_function(X))
