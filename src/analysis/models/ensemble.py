"""The ensemble: a weighted average of other learners."""

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from analysis.models.binary import BinaryClassifier

N_MEMBERS = 3


class Blend(BinaryClassifier):
    """The average of its inputs, each a learner's probability, with the weights that minimise the Brier score.

    Fit it on probabilities for rows that the learners were not trained on. With `StackingClassifier`, it is the
    `final_estimator`.
    """

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        # With weights that sum to 1, the blend's error is the blend of the errors. Non-negative least squares with a
        # row for the sum finds the best direction exactly; only its length is off.
        errors = (X - passed[:, None]) / np.sqrt(len(X))
        weights = optimize.nnls(np.vstack([errors, np.ones(X.shape[1])]), np.append(np.zeros(len(X)), 1.0))[0]
        self.weights_ = weights / weights.sum()

    def _probability(self, X: NDArray) -> NDArray:
        return (X @ self.weights_).clip(0, 1)
