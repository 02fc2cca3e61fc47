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
            filled, known, lent = (
                np.ascontiguousarray(a.T) for a in (np.nan_to_num(donors), ~np.isnan(donors), self.donors_)
            )
            found = _neighbour_means(np.ascontiguousarray(rows), filled, known, lent, self.n_neighbors)
            values[gaps] = np.where(np.isnan(rows), np.where(np.isnan(found), self.means_, found), values[gaps])
        return pd.DataFrame(values, index=X.index, columns=X.columns) if isinstance(X, pd.DataFrame) else values


@allocating
def _neighbour_means(rows: NDArray, donors: NDArray, known: NDArray, values: NDArray, k: int) -> NDArray:
    """For each NaN of `rows` (n, p), the mean of `values` over the k nearest `donors`; those three are (p, donors)."""
    means = np.full(rows.shape, np.nan)
    for i in range(len(rows)):
        distance = _distances(rows[i], donors, known)
        for j in range(rows.shape[1]):
            if np.isnan(rows[i, j]):
                means[i, j] = _mean_of_nearest(distance, known[j], values[j], k)
    return means


@allocating
def _distances(row: NDArray, donors: NDArray, known: NDArray) -> NDArray:
    """The mean squared difference to each donor, over the features that both have; NaN if they share none."""
    squares = np.zeros(donors.shape[1], np.float32)
    shared = np.zeros(donors.shape[1], np.float32)
    for j in range(len(row)):
        value = row[j]
        if not np.isnan(value):
            for d in range(len(squares)):
                both = np.float32(known[j, d])
                gap = donors[j, d] - value
                squares[d] += both * gap * gap
                shared[d] += both
    for d in range(len(squares)):
        squares[d] /= shared[d]
    return squares


@allocating
def _mean_of_nearest(distance: NDArray, known: NDArray, values: NDArray, k: int) -> float:
    nearest, held = np.full(k, np.inf, np.float32), np.zeros(k)
    farthest, found = 0, 0
    limit = nearest[0]
    for d in range(len(distance)):
        if distance[d] < limit and known[d]:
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
