"""Classification trees on binned features, for the forest, the boosted trees and the selector RF_SE.

They choose splits as scikit-learn's do, without sorting each node's rows. LightGBM and XGBoost would be as quick, but
do not install on macOS without a system library.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray
from scipy import special

from analysis.bart.jit import allocating, kernel

BLANK = 63  # the bins before it hold the values
_SHARES = np.linspace(0, 1, 2**12 + 1)
# Each impurity by the share that passed. Looking it up is several times quicker than taking logarithms.
GINI, ENTROPY = _SHARES * (1 - _SHARES), special.entr(_SHARES) + special.entr(1 - _SHARES)


class Limits(NamedTuple):
    features: int  # tried at each split
    depth: int
    leaf_rows: int


class BinnedTree(NamedTuple):
    """Each array is `[n_nodes]`. A node's right child follows its left one, and a leaf's `left` is 0."""

    left: NDArray
    feature: NDArray
    goes_right: NDArray  # one bit for each bin
    share: NDArray  # of the node's weight that passed
    gain: NDArray  # the weighted impurity that its split removes


def find_edges(X: NDArray) -> list[NDArray]:
    """Each feature's bin edges: between all its values if they are few, else at quantiles."""
    edges = []
    for column in np.sort(X.T):
        filled = column[~np.isnan(column)]
        steps = np.flatnonzero(np.diff(filled))
        if len(steps) >= BLANK:
            steps = np.unique(
                steps[np.searchsorted(steps, np.arange(1, BLANK) * len(filled) / BLANK).clip(max=len(steps) - 1)]
            )
        edges.append((filled[steps] + filled[steps + 1]) / 2)
    return edges


def binned(X: NDArray, edges: list[NDArray]) -> NDArray:
    """`X[n_rows, n_features]` as bins, `[n_features, n_rows]`."""
    bins = np.array([np.searchsorted(cuts, column) for cuts, column in zip(edges, X.T, strict=True)], np.uint8)
    bins[np.isnan(X.T)] = BLANK
    return bins


def bagged(
    bins: NDArray, passed: NDArray, n_trees: int, n_rows: int, limits: Limits, rng: np.random.Generator
) -> Iterator[tuple[BinnedTree, NDArray]]:
    """A forest's trees, each on `n_rows` rows drawn with replacement, and with how often it drew each row."""
    for _ in range(n_trees):
        drawn = np.bincount(rng.integers(len(passed), size=n_rows), minlength=len(passed)).astype(float)
        yield grow(bins, passed, drawn, GINI, limits, rng), drawn


@allocating
def grow(
    bins: NDArray, passed: NDArray, weight: NDArray, impurity: NDArray, limits: Limits, rng: np.random.Generator
) -> BinnedTree:
    """A tree on the rows that have any weight."""
    rows, wins = np.flatnonzero(weight), weight * passed
    size = 2 * len(rows) // limits.leaf_rows + 1
    left, feature, sides = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.uint64)
    tree = BinnedTree(left, feature, sides, np.zeros(size), np.zeros(size))
    features, tally, held = np.arange(len(bins)), np.zeros((BLANK + 1, 3)), np.empty(BLANK + 1, np.int64)
    waiting, n_nodes = [(0, 0, len(rows), 0)], 1
    while waiting:
        node, start, end, depth = waiting.pop()
        here, total, won = rows[start:end], 0.0, 0.0
        for row in here:
            total, won = total + weight[row], won + wins[row]
        tree.share[node], least, splittable = won / total, np.inf, False
        if depth == limits.depth or len(here) < 2 * limits.leaf_rows or won in (0.0, total):
            continue
        for tried in range(len(features)):
            if tried >= limits.features and splittable:
                break
            drawn = tried + int(rng.random() * (len(features) - tried))
            features[tried], features[drawn] = features[drawn], features[tried]
            n_held = _count(bins[features[tried]], here, weight, wins, tally, held)
            loss, goes_right = _best_cut(tally, held[:n_held], (len(here), total, won), impurity, limits.leaf_rows)
            splittable |= n_held > 1
            for at in held[:n_held]:
                tally[at, 0] = tally[at, 1] = tally[at, 2] = 0
            if loss < least:
                least, tree.feature[node], tree.goes_right[node] = loss, features[tried], goes_right
        if least < np.inf:
            middle = start + _partition(here, bins[tree.feature[node]], tree.goes_right[node])
            waiting.append((n_nodes, start, middle, depth + 1))
            waiting.append((n_nodes + 1, middle, end, depth + 1))
            tree.left[node], tree.gain[node], n_nodes = n_nodes, _loss(total, won, impurity) - least, n_nodes + 2
    return BinnedTree(
        tree.left[:n_nodes].copy(),
        tree.feature[:n_nodes].copy(),
        tree.goes_right[:n_nodes].copy(),
        tree.share[:n_nodes].copy(),
        tree.gain[:n_nodes].copy(),
    )


@allocating
def leaf_shares(tree: BinnedTree, bins: NDArray) -> NDArray:
    """The share that passed in each row's leaf."""
    shares, rows = np.empty(bins.shape[1]), np.arange(bins.shape[1])
    # Node by node: one row after another would wait at each step for the last one's result.
    waiting = [(0, 0, len(rows))]
    while waiting:
        node, start, end = waiting.pop()
        if not tree.left[node]:
            for row in rows[start:end]:
                shares[row] = tree.share[node]
        elif start < end:
            middle = start + _partition(rows[start:end], bins[tree.feature[node]], tree.goes_right[node])
            waiting.append((tree.left[node], start, middle))
            waiting.append((tree.left[node] + 1, middle, end))
    return shares


@kernel
def _count(bins: NDArray, rows: NDArray, weight: NDArray, wins: NDArray, tally: NDArray, held: NDArray) -> int:
    """Add to each bin's rows, weight and wins. List the bins that hold any in `held`, and return how many do."""
    n_held, bits = 0, np.uint64(0)
    for row in rows:
        cell = tally[bins[row]]
        cell[0], cell[1], cell[2] = cell[0] + 1, cell[1] + weight[row], cell[2] + wins[row]
        bits |= np.uint64(1) << bins[row]
    while bits:
        held[n_held] = trailing_zeros(bits)  # type: ignore[call-arg]
        n_held, bits = n_held + 1, bits & (bits - np.uint64(1))
    return n_held


@kernel
def _best_cut(tally: NDArray, held: NDArray, whole: tuple, impurity: NDArray, leaf_rows: int) -> tuple:
    """The least impurity that a cut leaves, and the bins that it sends right. The blanks are tried on both sides."""
    least, best = np.inf, np.uint64(0)
    for blanks_left in range(1 + (held[-1] == BLANK)):
        n, total, won = blanks_left * tally[BLANK, 0], blanks_left * tally[BLANK, 1], blanks_left * tally[BLANK, 2]
        for at in range(len(held) - 1):
            n, total, won = n + tally[held[at], 0], total + tally[held[at], 1], won + tally[held[at], 2]
            if min(n, whole[0] - n) >= leaf_rows:
                loss = _loss(total, won, impurity) + _loss(whole[1] - total, whole[2] - won, impurity)
                if loss < least:
                    last_left = BLANK - 1 if held[at + 1] == BLANK else (held[at] + held[at + 1] - 1) // 2
                    # Where the node has no blanks, any that come later follow most of its rows.
                    unseen_left = held[-1] != BLANK and 2 * n > whole[0]
                    least, best = loss, ~np.uint64(0) << np.uint64(last_left + 1)
                    best ^= np.uint64(blanks_left or unseen_left) << np.uint64(BLANK)
    return least, best


@kernel
def _loss(total: float, won: float, impurity: NDArray) -> float:
    place = min(max(won / total, 0.0), 1 - 1e-12) * (len(impurity) - 1) if total > 0 else 0.0
    below = int(place)
    return total * (impurity[below] + (place - below) * (impurity[below + 1] - impurity[below]))


@kernel
def _partition(rows: NDArray, bins: NDArray, goes_right: np.uint64) -> int:
    """Move the rows that go left to the front, and return how many do."""
    n_left = 0
    for at in range(len(rows)):
        row = rows[at]
        rows[at], rows[n_left] = rows[n_left], row
        n_left += not goes_right >> bins[row] & np.uint64(1)
    return n_left
