"""One way to summarise posterior draws."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

LEVEL = 0.95


def bounds(draws: ArrayLike) -> NDArray:
    """The central interval of draws that lie along the first axis, as `low, high`."""
    return np.quantile(np.asarray(draws, dtype=float), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)


def summary(draws: ArrayLike, name: str = "mean") -> dict[str, float]:
    """The mean of one quantity's draws under `name`, with `low` and `high`."""
    low, high = bounds(draws)
    return {name: float(np.mean(np.asarray(draws, dtype=float))), "low": float(low), "high": float(high)}
