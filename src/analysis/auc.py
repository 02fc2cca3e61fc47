"""The area under the ROC curve, and DeLong's interval for it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z_95 = 1.959963984540054


def auc(y: ArrayLike, score: ArrayLike) -> float:
    """The chance that a success scores above a failure, ties counting half. NaN unless both outcomes occur."""
    wins, pairs = concordance(y, score, np.ones((1, np.size(y))))
    return float(wins[0] / pairs[0]) if pairs[0] else np.nan


def concordance(y: ArrayLike, score: ArrayLike, weights: NDArray) -> tuple[NDArray, NDArray]:
    """The pairs of a success and a failure that the success wins, and all such pairs: their ratio is the AUC.

    Each is `[n_resamples]`, from how often each resample holds each row: `weights[n_resamples, n_rows]`.
    """
    passed, score = np.asarray(y, dtype=bool), np.asarray(score, dtype=float)
    order = score.argsort()
    ties = np.unique(score[order], return_index=True)[1]
    successes, failures = (np.add.reduceat((weights * side)[:, order], ties, axis=1) for side in (passed, ~passed))
    wins = (successes * (failures.cumsum(axis=1) - failures / 2)).sum(axis=1)
    return wins, successes.sum(axis=1) * failures.sum(axis=1)


def delong(y: ArrayLike, score: ArrayLike) -> tuple[float, float]:
    """DeLong's 95% bounds for the AUC. NaN unless each outcome occurs twice."""
    successes, failures = _by_outcome(y, score)
    if min(len(successes), len(failures)) < 2:
        return np.nan, np.nan
    placements = _share_below(failures, successes), _share_below(successes, failures)
    margin = Z_95 * np.sqrt(sum(placed.var(ddof=1) / len(placed) for placed in placements))
    area = placements[0].mean()
    return max(float(area - margin), 0.0), min(float(area + margin), 1.0)


def _by_outcome(y: ArrayLike, score: ArrayLike) -> tuple[NDArray, NDArray]:
    passed, score = np.asarray(y, dtype=bool), np.asarray(score, dtype=float)
    return np.sort(score[passed]), np.sort(score[~passed])


def _share_below(ordered: NDArray, values: NDArray) -> NDArray:
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (2 * len(ordered))
