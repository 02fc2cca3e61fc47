"""Every measure of a prediction. A measure that is undefined is NaN."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from analysis.auc import auc, delong

__all__ = [
    "auc",
    "balanced_accuracy",
    "best_cutoff",
    "brier",
    "delong",
    "measures",
    "reliability",
    "resampled_interval",
    "wilson",
]

# HIST gives probabilities of exactly 0 and 1, and one such miss would make the log loss infinite.
LOG_LOSS_CLIP = 1e-3


def measures(y: ArrayLike, probability: ArrayLike, cutoff: float) -> dict[str, float]:
    """All measures, where a probability above `cutoff` predicts success."""
    passed, p = np.asarray(y, dtype=bool), np.asarray(probability, dtype=float)
    predicted = p > cutoff
    sens, spec = _share(predicted[passed]), _share(~predicted[~passed])
    positives = predicted.sum() + passed.sum()
    low, high = delong(passed, p)
    return {
        "auc": auc(passed, p),
        "auc_low": low,
        "auc_high": high,
        "bacc": balanced_accuracy(passed, predicted),
        "gmean": float(np.sqrt(sens * spec)),
        "sens": sens,
        "spec": spec,
        "ppv": _share(passed[predicted]),
        "npv": _share(~passed[~predicted]),
        "f1": float(2 * (predicted & passed).sum() / positives) if positives else np.nan,
        "brier": brier(passed, p),
        "log_loss": _share(-np.log(np.where(passed, p, 1 - p).clip(LOG_LOSS_CLIP, 1))),
    }


def balanced_accuracy(passed: NDArray, predicted: NDArray) -> float:
    """The arithmetic mean of sensitivity and specificity, from two boolean arrays."""
    return (_share(predicted[passed]) + _share(~predicted[~passed])) / 2


def brier(y: ArrayLike, probability: ArrayLike) -> float:
    """The mean squared distance between probability and outcome."""
    return _share((np.asarray(probability, dtype=float) - np.asarray(y, dtype=float)) ** 2)


def best_cutoff(y: ArrayLike, probability: ArrayLike) -> float:
    """The cut-off with the highest balanced accuracy, midway between two of the probabilities."""
    passed = np.asarray(y, dtype=bool)
    values, codes = np.unique(np.asarray(probability, dtype=float), return_inverse=True)
    if len(values) < 2 or passed.all() or not passed.any():
        return 0.5
    below = [np.bincount(codes[side], minlength=len(values)).cumsum() / side.sum() for side in (~passed, passed)]
    best = int((below[0] - below[1])[:-1].argmax())
    return float(values[best : best + 2].mean())


def wilson(successes: ArrayLike, n: ArrayLike) -> tuple[NDArray, NDArray]:
    """Wilson's 95% bounds for a proportion; NaN where `n` is 0."""
    n = np.asarray(n, dtype=float)
    return proportion_confint(np.asarray(successes, dtype=float), np.where(n > 0, n, np.nan), method="wilson")


def reliability(y: ArrayLike, probability: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """In bins of equal size: `n`, the mean `forecast`, and the share `realised` with its bounds `low` and `high`."""
    frame = pd.DataFrame({"forecast": np.asarray(probability, dtype=float), "realised": np.asarray(y, dtype=float)})
    grouped = frame.groupby((frame["forecast"].rank(method="min") - 1) * bins // max(len(frame), 1))
    curve = grouped.mean().assign(n=grouped.size()).reset_index(drop=True)
    curve["low"], curve["high"] = wilson(curve["realised"] * curve["n"], curve["n"])
    return curve


def resampled_interval(values: ArrayLike, validation_share: float) -> tuple[float, float]:
    """95% bounds for the mean of a measure over random splits of one table.

    The splits overlap, so their results are not independent. Nadeau and Bengio (2003) widen the variance of the mean
    by the ratio of validation to training rows, and more repeats cannot shrink that part.
    """
    sample = np.asarray(values, dtype=float)
    if len(sample) < 2:
        return np.nan, np.nan
    variance = sample.var(ddof=1) * (1 / len(sample) + validation_share / (1 - validation_share))
    margin = stats.t.ppf(0.975, len(sample) - 1) * np.sqrt(variance)
    return float(sample.mean() - margin), float(sample.mean() + margin)


def _share(values: NDArray) -> float:
    return float(values.mean()) if len(values) else np.nan
