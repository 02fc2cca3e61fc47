"""Random draws that belong to a name, so that a project gets the same ones alone or in a batch."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from analysis.features.draws import uniform

N_ORDERS = 1024  # each can start at any draw, so two names rarely share their draws


def quantile_levels(names: pd.Series, n_draws: int, seed: int) -> NDArray:
    """For each name, `n_draws` evenly spaced levels between 0 and 1 in an order of its own: `[n_draws, n_names]`.

    Every name gets the same levels, so a mean or a percentile over the draws does not depend on the name.
    """
    order, start = np.divmod((uniform(names, seed) * N_ORDERS * n_draws).astype(int), n_draws)
    return sliding_window_view(_orders(n_draws), n_draws, axis=1)[order, start].T


@cache
def _orders(n_draws: int) -> NDArray:
    levels = (np.arange(n_draws, dtype=np.float32) + 0.5) / n_draws
    return np.tile(np.random.default_rng(0).permuted(np.tile(levels, (N_ORDERS, 1)), axis=1), 2)
