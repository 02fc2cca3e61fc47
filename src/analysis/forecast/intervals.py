"""One way to summarise posterior draws."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.95


def bounds(draws: ArrayLike) -> NDArray:
    """The central interval of draws that lie along the first axis, as `low, high`."""
    return np.quantile(np.asarray(draws), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0).astype(float)


def summary(draws: ArrayLike, name: str = "mean", prefix: str = "") -> dict[str, float]:
    """The mean of one quantity's draws under `name`, with `low` and `high` after any `prefix`."""
    values = np.asarray(draws, dtype=float)
    low, high = bounds(values)
    return {name: float(values.mean()), f"{prefix}low": float(low), f"{prefix}high": float(high)}
