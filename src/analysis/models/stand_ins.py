"""Values to put in a blank that training seldom saw, where trees would send it to an arbitrary side.

Such blanks are common in use: an asset with few columns, or a result of a phase that is yet to run.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.schema import PHASES
from analysis.features.design import source_column

SELDOM = 0.02


class StandIns:
    """For each phase, `count` rows that span the training values. A feature that was often blank stays blank."""

    def __init__(self, features: pd.DataFrame, phases: pd.Series, count: int) -> None:
        self.values = np.full((count, len(PHASES), features.shape[1]), np.nan)
        self.medians = np.full(self.values.shape[1:], np.nan)
        for phase, part in features.groupby(phases):
            full = part.loc[:, part.isna().mean() < SELDOM]
            at = PHASES.index(phase), features.columns.get_indexer(full.columns)
            self.values[:, *at], self.medians[at] = _hypercube(full, count), full.median()

    def each(self, values: NDArray, phase: NDArray) -> Iterator[NDArray]:
        """`values[n_rows, n_features]` filled from each stand-in in turn. `phase` is each row's position in PHASES."""
        blank = np.isnan(values)
        return (np.where(blank, stand_in[phase], values) for stand_in in self.values)

    def middle(self, values: NDArray, phase: NDArray) -> NDArray:
        """The same filled with medians."""
        return np.where(np.isnan(values), self.medians[phase], values)


def _hypercube(features: pd.DataFrame, count: int) -> NDArray:
    """A Latin hypercube of each feature's quantiles. The yes/no columns of one category stay together."""
    rng, values = np.random.default_rng(0), features.to_numpy(dtype=float)
    quantiles = ((np.arange(count) + 0.5) / count * len(values)).astype(int)
    sources = features.columns.map(lambda name: source_column(name) if "=" in name else name)
    found = np.empty((count, values.shape[1]))
    for source in sources.unique():
        part = values[:, sources == source]
        found[:, sources == source] = part[np.lexsort(part.T[::-1])[rng.permutation(quantiles)]]
    return found
