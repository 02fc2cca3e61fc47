"""What the trees split on, alone and together.

Both measures read the splits of all kept trees, tree after tree and parents first: `node[n_splits]` holds their heap
indices and `feature[n_splits]` their features.
"""

import numpy as np


def inclusion_proportions(feature: np.ndarray, n_features: int) -> np.ndarray:
    """Each feature's share of all splits."""
    return np.bincount(feature, minlength=n_features) / max(feature.size, 1)


def interactions(node: np.ndarray, feature: np.ndarray, n_features: int) -> np.ndarray:
    """Each pair of different features' share of the cases in which one splits somewhere below the other.

    The matrix is symmetric with a zero diagonal, and its upper triangle sums to 1.
    """
    depth = np.frexp(node)[1] - 1
    counts = np.zeros(n_features**2)
    for level in range(depth.max(initial=0)):
        below = depth > level
        ancestor = np.maximum.accumulate(np.where(depth == level, np.arange(node.size), 0))[below]
        counts += np.bincount(feature[ancestor] * n_features + feature[below], minlength=counts.size)
    pairs = counts.reshape(n_features, n_features)
    pairs = pairs + pairs.T
    np.fill_diagonal(pairs, 0)
    return pairs / max(pairs.sum() / 2, 1)
