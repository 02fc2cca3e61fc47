"""The chain against answers that are known exactly."""

from collections import Counter
from itertools import product

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from analysis.bart import chain, normal
from analysis.bart.posterior import Posterior
from analysis.bart.prior import BASE, POWER, leaf_variance
from analysis.bart.rules import find_rules, rows_sent_right
from analysis.bart.schedule import Schedule
from analysis.bart.step import Model


def run(X, y, n_trees, n_draws, thin=1, rules_from=None):
    rules, variables = find_rules(X if rules_from is None else rules_from)
    sign = np.where(y, 1, -1).astype(np.float32)
    model = Model(sign, rows_sent_right(rules, X), variables, n_trees, leaf_variance(n_trees), 0.0)
    state = chain.start(model)
    batches = chain.run_chain(model, state, Schedule([], 200, n_draws, thin), np.random.default_rng(1))
    return Posterior.gather(rules, batches), state


def split_probability(depth):
    return BASE / (1 + depth) ** POWER


def prior_splits(depth=0):
    """The prior on a tree's number of splits where cuts never run out."""
    if depth == 6:
        return np.ones(1)
    below = prior_splits(depth + 1)
    return np.append(1 - split_probability(depth), split_probability(depth) * np.convolve(below, below))


def test_without_data_the_chain_draws_trees_and_leaves_from_the_prior():
    grid = np.random.default_rng(0).normal(size=(200, 30))
    posterior, _ = run(grid[:0], np.zeros(0, bool), n_trees=1, n_draws=40_000, thin=10, rules_from=grid)

    sizes = np.bincount(posterior.n_splits) / posterior.n_splits.size
    np.testing.assert_allclose(sizes[:6], prior_splits()[:6], atol=0.008)
    assert stats.kstest(posterior.intercept, stats.norm(0, 1.5).cdf).pvalue > 0.001  # the leftmost leaf
    assert posterior.splits["step"].std() == pytest.approx(1.5 * np.sqrt(2), rel=0.02)
    node, feature = posterior.split_features()
    assert stats.chisquare(np.bincount(feature[node == 1][::5])).pvalue > 0.001


def all_trees(X, rows, options, node=1):
    """Every tree as (its splits, its prior, its leaves' rows). `options` has each variable's weight and open rules."""
    options = [(weight, rules) for weight, rules in options if rules]
    chance = split_probability(int(np.log2(node))) if options else 0
    yield (), 1 - chance, [rows]
    for position, (weight, rules) in enumerate(options):
        others = options[:position] + options[position + 1 :]
        for feature, cut, missing_right in rules:
            right = np.where(np.isnan(X[:, feature]), missing_right, X[:, feature] > cut)
            below = all_trees(X, rows & ~right, [*others, (weight, [r for r in rules if r[1] < cut])], 2 * node)
            above = all_trees(X, rows & right, [*others, (weight, [r for r in rules if r[1] > cut])], 2 * node + 1)
            own = chance * weight / sum(w for w, _ in options) / len(rules)
            for (a, p, left_leaves), (b, q, right_leaves) in product(below, above):
                yield ((node, feature, cut, missing_right), *a, *b), own * p * q, left_leaves + right_leaves


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (
            [[0, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1]],
            [(1, [(0, 0.5, True), (0, 1.5, False)]), (1, [(1, 0.5, True)])],
        ),
        ([[0], [1], [2], [np.nan]], [(2, list(product([0], [0.5, 1.5], [False, True]))), (1, [(0, np.inf, True)])]),
    ],
    ids=["two features", "missing values"],
)
def test_the_chain_matches_a_posterior_that_can_be_enumerated(cells, options):
    X = np.array(cells, dtype=float).repeat(4, axis=0)
    y = np.random.default_rng(3).random(len(X)) < np.linspace(0.1, 0.9, len(X))
    values, weights = np.polynomial.hermite_e.hermegauss(60)
    p, weights = special.ndtr(1.5 * values), weights / weights.sum()

    def evidence(rows):
        return weights @ (p ** y[rows].sum() * (1 - p) ** (~y[rows]).sum())

    exact = {
        splits: prior * np.prod([evidence(rows) for rows in leaves])
        for splits, prior, leaves in all_trees(X, np.ones(len(X), bool), options)
    }
    posterior, _ = run(X, y, n_trees=1, n_draws=100_000, thin=5)
    rules = list(zip(*(field.tolist() for field in posterior.rules), strict=True))
    splits = [(node, *rules[rule]) for rule, _, node in posterior.splits.tolist()]
    ends = posterior.n_splits.cumsum()
    seen = Counter(tuple(splits[end - n : end]) for end, n in zip(ends, posterior.n_splits, strict=True))

    assert set(seen) <= set(exact)
    distance = sum(abs(seen[tree] / seen.total() - mass / sum(exact.values())) for tree, mass in exact.items()) / 2
    assert distance < 0.015


def test_running_residuals_equal_recomputed_ones_after_a_long_run():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(301, 5))
    y = X[:, 0] * X[:, 1] + rng.normal(size=301) > 0
    X[rng.random(X.shape) < 0.2] = np.nan
    posterior, state = run(X, y, n_trees=30, n_draws=1, thin=30_000)
    running = (state.latent - state.residual)[:301]
    np.testing.assert_allclose(special.ndtr(running), posterior.draws(X)[0], atol=2e-4)
    assert ((state.latent[:301] > 0) == y).all()


@numba.njit
def evaluate(x, p, low):
    draws = np.array([normal.above(low, normal.uniform(np.uint64(7), i) * normal.cdf(-low)) for i in range(20_000)])
    return normal.cdf(x), normal.quantile(p), draws


@given(st.floats(-11, 11), st.floats(-80, -1e-3), st.floats(-6, 8))
def test_the_vectorised_normal_distribution_agrees_with_scipy(x, log_p, low):
    x, p, low = np.float32([x, np.exp(log_p), low])
    cdf, quantile, draws = evaluate(x, p, low)
    assert cdf == pytest.approx(special.ndtr(float(x)), rel=5e-5, abs=0)
    assert quantile == pytest.approx(special.ndtri(float(p)), abs=1e-5)
    assert stats.kstest(draws, stats.truncnorm(low, np.inf).cdf).pvalue > 0.001
