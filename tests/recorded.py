"""Small seeded problems, and what R answered. `python -m benchmarks.record_r` prints the answers afresh."""

import numpy as np
import pandas as pd
from scipy.special import ndtr


def bart_problem():
    """Features on a grid, so that both samplers have the same cuts, and equal classes, so the same offset."""
    rng = np.random.RandomState(0)
    X = rng.randint(0, 11, size=(320, 4)) / 10
    score = np.sin(3 * X[:300, 0]) + 2 * X[:300, 1] * X[:300, 2] + 0.7 * rng.normal(size=300)
    return X[:300], score > np.median(score), X[300:]


def roc_problem():
    """Scores with ties."""
    rng = np.random.RandomState(1)
    y = rng.rand(150) < 0.35
    return y, (y + rng.normal(size=150)).round(1)


def missing_problem():
    rng = np.random.RandomState(2)
    frame = pd.DataFrame(rng.normal(size=(300, 4)) @ np.triu(np.ones((4, 4))), columns=list("abcd"))
    chance = np.column_stack([np.zeros(300), np.full(300, 0.2), 0.1 + 0.2 * (frame["a"] > 0), np.full(300, 0.1)])
    return frame.mask(rng.rand(300, 4) < chance)


def probit_problem(seed):
    """Correlated features with effects near the size that BIC asks for."""
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(400, 12)) + 0.8 * rng.normal(size=(400, 1))
    return X, rng.rand(400) < ndtr(X @ np.array([0.6, -0.4, 0.25, 0.2, -0.2, 0.15, 0.15, -0.1, 0.1, 0, 0, 0]))


DBARTS_MEANS = [
    0.278,
    0.389,
    0.629,
    0.365,
    0.517,
    0.862,
    0.774,
    0.105,
    0.215,
    0.87,
    0.403,
    0.105,
    0.237,
    0.181,
    0.701,
    0.764,
    0.212,
    0.348,
    0.49,
    0.464,
]
PROC_LOW_AUC_HIGH = [0.6101976405, 0.6963121624, 0.7824266843]
NANIAR_STATISTIC_DF_P_PATTERNS = [22.5867, 15, 0.09331795, 7]
STEP_COLUMNS = [
    [0, 1, 2, 3, 4, 5],
    [0, 1, 5],
    [0, 1, 2, 3, 4, 6],
    [0, 1, 2, 5, 6],
    [0, 1, 2, 3, 4, 5, 6],
    [0, 1, 4, 5, 6],
]
