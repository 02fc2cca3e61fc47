"""The splitting rules on offer: each feature's cut points, and where its missing values go.

A feature gives one *variable* for its values and, if some are missing, a second for whether they are. A variable's
rules are numbered in a run, cut by cut. Where values are missing each cut has two rules, one for each side that the
missing can take.
"""

from typing import NamedTuple

import numpy as np

from analysis.bart.jit import entry, kernel
from analysis.bart.rowsets import WORD

MAX_CUTS = 100
MISSINGNESS_SHARE = 1 / 3  # of a feature's prior weight: the missing go left, go right, or are split from the rest


class Rules(NamedTuple):
    """A row goes right if its value is above the threshold. Each array is `[n_rules]`."""

    feature: np.ndarray
    threshold: np.ndarray
    missing_right: np.ndarray


class Variables(NamedTuple):
    """How the rules group into variables. Arrays are `[n_variables]`, but `of_rule` and `cut` are `[n_rules]`."""

    weight: np.ndarray  # prior probability of being chosen at the root
    cumulative_weight: np.ndarray
    first_rule: np.ndarray
    n_cuts: np.ndarray
    n_sides: np.ndarray
    of_rule: np.ndarray
    cut: np.ndarray


def find_rules(X: np.ndarray) -> tuple[Rules, Variables]:
    """List the rules for training rows `X[n_rows, n_features]`. A constant or wholly missing feature has none."""
    found: list[tuple[int, float, np.ndarray, np.ndarray]] = []  # feature, weight, cuts, missing_right[cut, side]
    for feature, column in enumerate(X.T):
        values = np.sort(column[~np.isnan(column)])
        if not values.size:
            continue
        cuts = _cut_points(values)
        if values.size == column.size:
            # Training says nothing of where a missing value belongs, so it follows most of the rows.
            found.append((feature, 1, cuts, values[values.size // 2] > cuts[:, None]))
        else:
            share = MISSINGNESS_SHARE if cuts.size else 1
            found.append((feature, 1 - share, cuts, np.tile([False, True], (cuts.size, 1))))
            found.append((feature, share, np.array([np.inf]), np.array([[True]])))
    found = [variable for variable in found if variable[2].size]

    features = np.array([feature for feature, *_ in found], np.int64)
    weight = np.array([weight for _, weight, *_ in found], float)
    weight /= weight.sum()
    n_cuts, n_sides = np.array([sides.shape for *_, sides in found], np.int64).reshape(-1, 2).T.copy()
    n_rules = n_cuts * n_sides
    first_rule = n_rules.cumsum() - n_rules
    of_rule = np.arange(len(found)).repeat(n_rules)
    cut = (np.arange(of_rule.size) - first_rule[of_rule]) // n_sides[of_rule]
    threshold = np.concatenate([np.empty(0), *(cuts.repeat(sides.shape[1]) for *_, cuts, sides in found)])
    missing_right = np.concatenate([np.empty(0, bool), *(sides.ravel() for *_, sides in found)])
    return (
        Rules(features[of_rule], threshold, missing_right),
        Variables(weight, weight.cumsum(), first_rule, n_cuts, n_sides, of_rule, cut),
    )


def _cut_points(values: np.ndarray) -> np.ndarray:
    """Midpoints between distinct sorted values; if there are too many, those nearest to evenly spaced quantiles."""
    gaps = np.flatnonzero(values[1:] > values[:-1])
    if gaps.size > MAX_CUTS:
        quantiles = np.linspace(0, gaps[-1], MAX_CUTS + 2)[1:-1]
        gaps = gaps[np.unique(np.searchsorted(gaps, quantiles))]
    below, above = values[gaps], values[gaps + 1]
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)  # neighbouring floats have no midpoint


def rows_sent_right(rules: Rules, X: np.ndarray) -> np.ndarray:
    """The set of the rows of `X[n_rows, n_features]` that each rule sends right, as `[n_rules, n_words]`."""
    order = np.lexsort((rules.threshold, rules.feature))
    features, starts = np.unique(rules.feature[order], return_index=True)
    right = np.zeros((order.size, -(-len(X) // WORD)), np.uint32)
    in_order = Rules(*(field[order] for field in rules))
    _apply_rules(in_order, order, np.append(starts, order.size), np.ascontiguousarray(X.T[features], float), right)
    return right


@entry
def _apply_rules(rules: Rules, order: np.ndarray, starts: np.ndarray, columns: np.ndarray, right: np.ndarray) -> None:
    """Mark each value at the highest threshold below it, and pass the marks down to the lower ones."""
    for at in range(len(columns)):
        column, run = columns[at], slice(starts[at], starts[at + 1])
        thresholds, missing_right, places = rules.threshold[run], rules.missing_right[run], order[run]
        for row in range(column.size):
            value, n_below = column[row], 0
            for rule in range(thresholds.size):  # vectorised, which beats a binary search
                n_below += thresholds[rule] < value
            if n_below:
                right[places[n_below - 1], row // WORD] |= 1 << row % WORD
        for rule in range(places.size - 1, 0, -1):
            lower, higher = right[places[rule - 1]], right[places[rule]]
            for word in range(lower.size):
                lower[word] |= higher[word]
        for word in range(right.shape[1]):
            missing = _missing(column[word * WORD : (word + 1) * WORD])
            if missing:
                for rule in range(places.size):
                    right[places[rule], word] |= missing * missing_right[rule]


@kernel
def _missing(values: np.ndarray) -> int:
    bits = 0
    for bit in range(values.size):
        bits |= (values[bit] != values[bit]) << bit
    return bits
