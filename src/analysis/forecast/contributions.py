"""What moves one asset's forecast away from that of its peers: Shapley values, by sampling."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from analysis.features.design import source_column
from analysis.forecast.intervals import summary

N_PEERS = 100


def typical(probabilities: NDArray) -> NDArray:
    """The positions of up to `N_PEERS` rows at even steps through the ranking, so that their mean is the whole's."""
    n = min(N_PEERS, len(probabilities))
    return np.argsort(probabilities, kind="stable")[((np.arange(n) + 0.5) * len(probabilities) / n).astype(int)]


def contributions(
    predict: Callable[[pd.DataFrame], NDArray], asset: pd.Series, peers: pd.DataFrame, rng: Generator
) -> pd.DataFrame:
    """The `points` that each table `column` adds, largest first. They sum to the asset's forecast less the peers' mean.

    Each peer is turned into the asset one column at a time, in a random order and in its reverse, and each step's
    change is credited to its column (Štrumbelj and Kononenko, 2014). Inputs that come from one column move together.

    Args:
        predict: Posterior draws `[n_draws, n_rows]` for a frame of inputs.
        asset: The asset's inputs.
        peers: The inputs of the projects to compare it with.
    """
    codes, columns = pd.factorize(peers.columns.map(source_column))
    starts = np.repeat(peers.to_numpy(dtype=float), -(-N_PEERS // len(peers)), axis=0)
    turn = rng.random((len(starts), len(columns))).argsort(axis=1)  # when each column changes, on each walk
    starts, turn = np.vstack([starts, starts]), np.vstack([turn, len(columns) - 1 - turn])

    def draws_after(steps: int) -> NDArray:
        mixed = np.where(turn[:, codes] < steps, asset.to_numpy(dtype=float), starts)
        return predict(pd.DataFrame(mixed, columns=peers.columns))

    before = draws_after(0)
    credit = np.zeros((len(before), len(columns)))
    for step in range(len(columns)):
        after = draws_after(step + 1)
        credit += (after - before) @ (turn == step)
        before = after
    found = [{"column": name} | summary(100 * credit[:, i] / len(starts), "points") for i, name in enumerate(columns)]
    return pd.DataFrame(found).sort_values("points", key=abs, ascending=False, ignore_index=True)
