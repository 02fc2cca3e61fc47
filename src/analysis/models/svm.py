"""The support vector machine, with probabilities."""

from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.kernel_approximation import Nystroem
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from analysis.models.binary import BinaryClassifier

MAX_EXACT_ROWS = 3_000  # an exact kernel costs the square of the rows; above this it is approximated
N_LANDMARKS = 400
SMALL_ROWS = 1_000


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
        return self.model_.predict_proba(X)[:, 1]

    def _machine(self, n_rows: int, n_features: int) -> BaseEstimator:
        # Balanced weights: with one outcome in the majority everywhere, an unweighted margin ranks at random.
        linear = LinearSVC(class_weight="balanced", dual=False, tol=1e-3)
        kernel = {"kernel": self.kernel, "gamma": 1 / n_features, "degree": 2, "coef0": 1}
        if self.kernel == "linear":
            return linear
        if n_rows <= self.max_exact_rows:
            return SVC(class_weight="balanced", **kernel)
        landmarks = Nystroem(n_components=min(N_LANDMARKS, n_rows // 2), random_state=self.random_state, **kernel)
        return make_pipeline(landmarks, linear)
