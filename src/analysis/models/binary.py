"""What our two-class estimators share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """Checks input as scikit-learn expects. A subclass supplies `_fit` and `_probability`."""

    takes_blanks = False

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        raise NotImplementedError

    def _probability(self, X: NDArray) -> NDArray:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> BinaryClassifier:
        matrix, labels = validate_data(self, X, y, dtype=float, ensure_all_finite=self._finite)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(self.classes_)} class(es).")
        self._fit(matrix, codes == 1)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray:
        check_is_fitted(self)
        probability = self._probability(
            validate_data(self, X, dtype=float, reset=False, ensure_all_finite=self._finite)
        )
        return np.column_stack([1 - probability, probability])

    def predict(self, X: ArrayLike) -> NDArray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    @property
    def _finite(self) -> bool | str:
        return "allow-nan" if self.takes_blanks else True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = self.takes_blanks
        return tags
