"""Ways to fill missing values. Each is fitted on training rows, so that a row's result never depends on its batch."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from analysis.bart.jit import allocating
from analysis.data import schema
from analysis.experiment import seed_for
from analysis.features.draws import uniform
from analysis.features.scaling import make_scaler

MAX_DONORS = 5_000  # beyond this, neighbours come from a random sample, and time stays linear in the rows
MAX_MISSING_SHARE = 0.7  # complete-case analysis drops emptier features first
_AT_ONCE = 8  # features in one pass over the donors
_BLOCK = 32  # donors, which are passed over if even their nearest is too far


class NeighbourImputer(TransformerMixin, BaseEstimator):
    """Fill each gap with the mean of the nearest rows that have the value.

    It gives the answers of scikit-learn's `KNNImputer` on scaled features, without the distance matrix that makes that
    one the slowest step of a split. A column that is empty in training becomes 0. A frame comes back as a frame.
    """

    def __init__(self, n_neighbors: int = 5, max_donors: int = MAX_DONORS, random_state: int = 0) -> None:
        self.n_neighbors = n_neighbors
        self.max_donors = max_donors
        self.random_state = random_state

    def fit(self, X: pd.DataFrame | NDArray, y: None = None) -> Self:
        values = np.array(X, dtype=float)
        values[:, np.isnan(values).all(axis=0)] = 0.0
        self.means_ = np.nanmean(values, axis=0)
        self.scaler_ = make_scaler().fit(values)
        self.donors_ = values[np.sort(np.random.default_rng(self.random_state).permutation(len(X))[: self.max_donors])]
        return self

    def transform[Matrix: (pd.DataFrame, NDArray)](self, X: Matrix) -> Matrix:
        values = np.array(X, dtype=float)
        gaps = np.isnan(values).any(axis=1)
        if gaps.any():
            rows, donors = (self.scaler_.transform(part).astype(np.float32) for part in (values[gaps], self.donors_))
            padding = (0, 0), (0, -rows.shape[1] % _AT_ONCE)
            padded, donors = (np.pad(part, padding, constant_values=np.nan) for part in (rows, donors))
            found = _neighbour_means(*map(np.ascontiguousarray, (padded, donors.T, self.donors_.T)), self.n_neighbors)
            values[gaps] = np.where(np.isnan(rows), np.where(np.isnan(found), self.means_, found), values[gaps])
        return pd.DataFrame(values, index=X.index, columns=X.columns) if isinstance(X, pd.DataFrame) else values


@allocating
def _neighbour_means(rows: NDArray, donors: NDArray, values: NDArray, k: int) -> NDArray:
    """For each NaN of `rows` (n, p), the mean of `values` over the k nearest `donors`; those two are (p, donors)."""
    means = np.full((len(rows), len(values)), np.nan)
    for i in range(len(rows)):
        distance = _distances(rows[i], donors)
        least = _least_of_each_block(distance)
        for j in range(len(values)):
            if np.isnan(rows[i, j]):
                means[i, j] = _mean_of_nearest(distance, least, values[j], k)
    return means


@allocating
def _distances(row: NDArray, donors: NDArray) -> NDArray:
    """The mean squared difference to each donor, over the features that both have; infinite if they share none."""
    squares = np.zeros(donors.shape[1], np.float32)
    shared = np.zeros(donors.shape[1], np.float32)
    for first in range(0, len(row), _AT_ONCE):
        own, theirs = row[first:], donors[first:]
        for d in range(len(squares)):
            square, count = squares[d], shared[d]
            for j in range(_AT_ONCE):
                gap = theirs[j, d] - own[j]
                square += gap * gap if gap == gap else np.float32(0)
                count += np.float32(gap == gap)
            squares[d], shared[d] = square, count
    for d in range(len(squares)):
        squares[d] = squares[d] / shared[d] if shared[d] else np.inf
    return squares


@allocating
def _least_of_each_block(distance: NDArray) -> NDArray:
    """A last block that is not full gets 0."""
    # Positive floats sort as their bits do, and only a minimum of integers vectorises.
    bits, least = distance.view(np.int32), np.zeros(-(-len(distance) // _BLOCK), np.int32)
    for block in range(len(distance) // _BLOCK):
        some = bits[block * _BLOCK :]
        smallest = some[0]
        for d in range(_BLOCK):
            smallest = min(smallest, some[d])
        least[block] = smallest
    return least.view(np.float32)


@allocating
def _mean_of_nearest(distance: NDArray, least: NDArray, values: NDArray, k: int) -> float:
    nearest, held = np.full(k, np.inf, np.float32), np.zeros(k)
    farthest, found = 0, 0
    limit = nearest[0]
    for block in range(len(least)):
        for d in range(block * _BLOCK, min((block + 1) * _BLOCK, len(distance)) if least[block] < limit else 0):
            if distance[d] < limit and not np.isnan(values[d]):
                nearest[farthest], held[farthest] = distance[d], values[d]
                farthest = int(nearest.argmax())
                limit = nearest[farthest]
                found += 1
    return held.sum() / min(found, k)


class HotDeck(TransformerMixin, BaseEstimator):
    """Fill each blank in rows of the project table with a value drawn from the training rows of the same phase.

    A mean or a neighbour's average is a value that trees learn to recognise, so the blank would still speak. A drawn
    value looks like any other. The draw is fixed by the project and the column.
    """

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, rows: pd.DataFrame, y: None = None) -> Self:
        names = [*schema.category_columns(rows), *schema.feature_columns(rows)]
        self.decks_ = {
            (phase, name): deck.array
            for phase, part in rows.groupby("phase")
            for name in names
            if len(deck := part[name].dropna())
        }
        return self

    def transform(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.copy()
        for (phase, name), deck in self.decks_.items():
            if name in rows and (blank := (rows["phase"] == phase) & rows[name].isna()).any():
                draw = uniform(rows.loc[blank, "project_id"], seed_for(self.random_state, name))
                rows.loc[blank, name] = deck[(draw * len(deck)).astype(int)]
        return rows
