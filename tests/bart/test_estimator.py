import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.special import ndtr

from analysis import BartClassifier
from analysis.auc import auc
from analysis.bart import INFERENCE
from tests.recorded import DBARTS_MEANS, bart_problem


def friedman(n, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 10))
    p = ndtr(
        (10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + 10 * X[:, 3] + 5 * X[:, 4] - 14.4) / 5
    )
    return X, rng.random(n) < p, p


def quick(**options):
    return BartClassifier(**{"n_trees": 20, "n_burn": 100, "n_draws": 200} | options)


def test_posterior_means_match_dbarts_under_the_same_priors():
    X, y, new = bart_problem()
    ours = BartClassifier(n_chains=8, n_draws=1000, thin=4).fit(X, y).predict_proba(new)[:, 1]
    np.testing.assert_allclose(ours, DBARTS_MEANS, atol=0.012)


def test_intervals_cover_the_truth_and_two_seeds_agree():
    X, y, _ = friedman(2000, seed=0)
    new, _, truth = friedman(1000, seed=1)
    first, second = (BartClassifier(**INFERENCE, random_state=s).fit(X, y).predict_draws(new) for s in (1, 2))
    low, high = np.quantile(first, [0.05, 0.95], axis=0)
    assert 0.85 <= ((low <= truth) & (truth <= high)).mean() <= 0.97
    assert 0 < np.abs(first.mean(axis=0) - second.mean(axis=0)).mean() < 0.01


def test_a_signal_that_only_missingness_carries_is_learned():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1000, 4)), rng.random(1000) < 0.5
    X[rng.random(1000) < np.where(y, 0.8, 0.2), 2] = np.nan
    model = quick().fit(X, y)
    np.testing.assert_allclose(model.predict_proba([[0, 0, np.nan, 0], [0, 0, 0, 0]])[:, 1], [0.8, 0.2], atol=0.08)
    assert model.inclusion_proportions_.argmax() == 2


def test_the_pair_that_interacts_stands_out():
    X = np.random.default_rng(0).normal(size=(1500, 6))
    model = quick(n_burn=500).fit(X, X[:, 1] * X[:, 4] > 0)
    assert np.unravel_index(model.interactions_.argmax(), (6, 6)) == (1, 4)
    assert np.triu(model.interactions_).sum() == pytest.approx(1)
    assert model.inclusion_proportions_.sum() == pytest.approx(1)


def test_one_seed_gives_one_result_whatever_the_workers():
    X, y, _ = friedman(300, seed=0)
    one, two, other = (quick(n_chains=3, n_jobs=j, random_state=s).fit(X, y) for j, s in [(1, 0), (2, 0), (1, 1)])
    np.testing.assert_array_equal(one.predict_draws(X), two.predict_draws(X))
    assert not np.array_equal(one.predict_draws(X), other.predict_draws(X))


def test_a_pickled_model_predicts_the_same_in_a_new_process():
    X, y, _ = friedman(200, seed=0)
    model = quick().fit(X, y)
    script = (
        "import pickle, sys; m, X = pickle.load(sys.stdin.buffer); pickle.dump(m.predict_proba(X), sys.stdout.buffer)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps((model, X)), capture_output=True, check=True
    )
    np.testing.assert_array_equal(pickle.loads(done.stdout), model.predict_proba(X))


def test_rare_positives_keep_their_rate():
    X = np.random.default_rng(0).normal(size=(2000, 3))
    assert quick().fit(X, np.arange(2000) < 4).predict_proba(X)[:, 1].mean() == pytest.approx(0.002, abs=0.002)


def test_perfect_separation_beside_useless_columns():
    x = np.linspace(-1, 1, 200)
    X = np.column_stack([x, np.ones(200), np.full(200, np.nan)])
    model = quick().fit(X, x > 0)
    assert auc(x > 0, model.predict_proba(X)[:, 1]) == 1
    assert model.inclusion_proportions_.tolist() == [1, 0, 0]
    assert 0 < model.predict_proba([[np.nan, 5, 5]])[0, 1] < 1  # one row, and a blank where training had none


def test_one_class_is_refused_in_plain_words():
    with pytest.raises(ValueError, match="needs two classes"):
        quick().fit([[0], [1]], [1, 1])


@given(
    arrays(float, st.tuples(st.integers(2, 70), st.integers(1, 3)), elements=st.just(np.nan) | st.floats(-1e300, 1e300))
)
def test_any_row_scores_the_same_alone_or_in_a_batch(X):
    model = quick(n_burn=5, n_draws=10).fit(X, np.arange(len(X)) % 2)
    draws = model.predict_draws(X)
    assert ((draws >= 0) & (draws <= 1)).all()
    np.testing.assert_array_equal(draws[:, -1:], model.predict_draws(X[-1:]))


def test_arviz_gets_each_chain_as_it_ran():
    X, y, _ = friedman(200, 0)
    posterior = BartClassifier(n_chains=3, n_burn=10, n_draws=20).fit(X, y).to_arviz(X[:4]).posterior
    alone = BartClassifier(n_chains=1, n_burn=10, n_draws=20).fit(X, y).predict_draws(X[:4])
    assert dict(posterior["probability"].sizes) == {"chain": 3, "draw": 20, "row": 4}
    np.testing.assert_array_equal(posterior["probability"].sel(chain=0), alone)
