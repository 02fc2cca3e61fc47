"""The area under the ROC curve, and DeLong's interval for it."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z_95 = 1.959963984540054
_SIDES: Final = ("left", "right")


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
    successes, failures = order[passed[order]], order[~passed[order]]
    below = np.zeros((len(failures) + 1, len(weights)))  # the weight of so many of the lowest failures
    np.cumsum(weights.T[failures], axis=0, out=below[1:])
    beaten = sum(below[np.searchsorted(score[failures], score[successes], side)] for side in _SIDES) / 2
    held = weights.T[successes]
    return (held * beaten).sum(axis=0), held.sum(axis=0) * below[-1]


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
