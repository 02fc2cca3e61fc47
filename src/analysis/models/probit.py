"""Probit regression (PROBIT), and its stepwise version (DISCR).

Stepwise selection needs hundreds of warm-started fits a split, and must pass through collinear and separating columns
without failing, so the search has a Newton loop of its own. What is reported comes from statsmodels.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, special

from analysis.models.binary import BinaryClassifier

if TYPE_CHECKING:
    from statsmodels.discrete.discrete_model import ProbitResults

# Too faint to move an estimate, but it keeps one finite where a column separates the outcomes.
RIDGE = 1e-6
# With a larger standard error, a standardised column separates the outcomes: the data set no bound on its effect.
SEPARATED_ERROR = 30
# A Wald or score statistic is trusted to be within this factor of the likelihood ratio that it approximates.
SCREENING_SLACK = 1.5


@dataclass(frozen=True)
class _Fit:
    """A probit fit on some columns of a matrix whose column 0 is the intercept."""

    columns: list[int]
    coefficients: NDArray
    covariance: NDArray
    deviance: float
    residuals: NDArray  # (rows,) slope of the log likelihood in the linear predictor
    weights: NDArray  # (rows,) its curvature

    @property
    def bic(self) -> float:
        return self.deviance + len(self.columns) * float(np.log(len(self.weights)))


class Probit(BinaryClassifier):
    """Probit regression by maximum likelihood. Constant and collinear columns are left out."""

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        matrix = np.asfortranarray(np.column_stack([np.ones(len(X)), X]))
        fit = self._choose(matrix, np.where(passed, 1.0, -1.0), _independent_columns(matrix))
        self.columns_, self.coefficients_ = np.array(fit.columns), fit.coefficients

    def _choose(self, matrix: NDArray, signs: NDArray, usable: list[int]) -> _Fit:
        return _newton(matrix, signs, usable, np.zeros(len(usable)))

    def _probability(self, X: NDArray) -> NDArray:
        return special.ndtr(self.coefficients_[0] + X[:, self.columns_[1:] - 1] @ self.coefficients_[1:])

    def to_statsmodels(self, X: pd.DataFrame, y: NDArray) -> ProbitResults:
        """The same model, on the rows that it was fitted on, as statsmodels estimates it."""
        from statsmodels.discrete import discrete_model  # slow to import
        from statsmodels.tools.sm_exceptions import ModelWarning

        terms = X.iloc[:, self.columns_[1:] - 1]
        terms.insert(0, "intercept", 1.0, allow_duplicates=True)
        with warnings.catch_warnings():
            # A separating term never converges. `coefficients` marks it, and a few steps settle all others.
            warnings.simplefilter("ignore", ModelWarning)
            return discrete_model.Probit(np.asarray(y, dtype=int), terms).fit(self.coefficients_, maxiter=4, disp=False)


def coefficients(fit: ProbitResults) -> pd.DataFrame:
    """Each term's coefficient, standard error and p-value. A separating term has no valid error or p-value."""
    terms = pd.DataFrame({"coefficient": fit.params, "standard_error": fit.bse, "p_value": fit.pvalues})
    separates = ~(terms["standard_error"] < SEPARATED_ERROR)
    terms.loc[separates, ["standard_error", "p_value"]] = np.nan
    return terms.assign(separates=separates).reset_index(names="feature")


class StepwiseProbit(Probit):
    """From the full model, drop or add one column at a time while that lowers the BIC, like R's `step`."""

    def _choose(self, matrix: NDArray, signs: NDArray, usable: list[int]) -> _Fit:
        fit = super()._choose(matrix, signs, usable)
        if fit.deviance < 1:  # the full model fits perfectly, so it says nothing about which column to drop
            fit = _newton(matrix, signs, [0], np.zeros(1))
        while True:
            best = fit
            # Only a move that might beat the best one so far is worth an exact fit.
            for hoped, columns, start in sorted(_moves(matrix, fit, usable), key=lambda move: move[0]):
                if hoped < best.bic:
                    best = min(best, _newton(matrix, signs, columns, start), key=lambda trial: trial.bic)
            if best is fit:
                return fit
            fit = best


def _moves(matrix: NDArray, fit: _Fit, usable: list[int]) -> Iterator[tuple[float, list[int], NDArray]]:
    """Each neighbouring model: the lowest BIC to hope for, its columns, and coefficients to start from."""
    penalty = np.log(len(matrix))
    variances = np.diag(fit.covariance)
    for k in range(1, len(fit.columns)):
        wald = fit.coefficients[k] ** 2 / variances[k]
        start = fit.coefficients - fit.covariance[k] * fit.coefficients[k] / variances[k]
        yield fit.bic - penalty + wald / SCREENING_SLACK, fit.columns[:k] + fit.columns[k + 1 :], np.delete(start, k)

    outside = [column for column in usable if column not in fit.columns]
    new = matrix[:, outside]
    shared = (matrix[:, fit.columns].T * fit.weights) @ new
    information = fit.weights @ new**2 - (shared * (fit.covariance @ shared)).sum(axis=0)
    scores = (fit.residuals @ new) ** 2 / np.maximum(information, RIDGE)
    for column, score in zip(outside, scores, strict=True):
        yield fit.bic + penalty - score * SCREENING_SLACK, [*fit.columns, column], np.append(fit.coefficients, 0.0)


def _newton(matrix: NDArray, signs: NDArray, columns: list[int], start: NDArray) -> _Fit:
    X = matrix[:, columns]

    def loss(coefficients: NDArray) -> tuple[float, NDArray, NDArray]:
        margins = signs * (X @ coefficients)
        logs = special.log_ndtr(margins)
        return RIDGE / 2 * coefficients @ coefficients - logs.sum(), margins, logs

    beta = start
    current, margins, logs = loss(beta)
    for _ in range(200):
        mills = np.exp(-(margins**2) / 2 - logs) / np.sqrt(2 * np.pi)
        weights = mills * (mills + margins)
        covariance = np.linalg.inv((X.T * weights) @ X + RIDGE * np.eye(len(beta)))
        gradient = X.T @ (signs * mills) - RIDGE * beta
        step = covariance @ gradient
        if gradient @ step < 1e-7:
            break
        while (trial := loss(beta + step))[0] > current:
            step /= 2
        beta, (current, margins, logs) = beta + step, trial
    return _Fit(columns, beta, covariance, -2 * logs.sum(), signs * mills, weights)


def _independent_columns(matrix: NDArray) -> list[int]:
    """The columns that are no combination of earlier ones."""
    gram = matrix.T @ matrix
    kept = [0]
    for column in range(1, len(gram)):
        shared = gram[kept, column]
        explained = shared @ linalg.cho_solve(linalg.cho_factor(gram[np.ix_(kept, kept)]), shared)
        if gram[column, column] - explained > 1e-8 * gram[column, column]:
            kept.append(column)
    return kept
