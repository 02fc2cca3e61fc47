import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import KNNImputer
from sklearn.metrics.pairwise import nan_euclidean_distances

from analysis.data.simulator import simulate
from analysis.features.little import little_test
from analysis.features.missing import HotDeck, NeighbourImputer
from analysis.features.scaling import make_scaler
from analysis.features.selection import SELECTORS
from tests.recorded import NANIAR_STATISTIC_DF_P_PATTERNS, missing_problem


@given(st.integers(0, 1000))
def test_5nn_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.lognormal(size=(80, 5))
    X[:, 1:][rng.random((80, 4)) < 0.25] = np.nan
    scaler = make_scaler().fit(X[:60])
    stock = KNNImputer(metric=lambda a, b, **_: nan_euclidean_distances(*scaler.transform([a, b])[:, None]).item())
    row = X[60:][[np.isnan(X[60:]).any(axis=1).argmax()]]
    ours = NeighbourImputer().fit(X[:60])
    np.testing.assert_allclose(ours.transform(row), stock.fit(X[:60]).transform(row))
    np.testing.assert_array_equal(ours.transform(X[60:])[-1:], ours.transform(X[-1:]))


def test_donors_are_capped():
    assert len(NeighbourImputer(max_donors=10).fit(np.random.default_rng(0).random((50, 2))).donors_) == 10


def test_the_hot_deck_fills_with_seen_values_whatever_the_batch():
    rows = simulate(n_projects=300).table.decided("I")
    deck = HotDeck().fit(rows)
    filled = deck.transform(rows)
    assert filled["patent_years"].isin(rows["patent_years"].dropna()).all()
    assert filled.tail(30).equals(deck.transform(rows.tail(30)))


@pytest.mark.parametrize("extra", [{}, {"constant": 1.0, "copy": lambda frame: 2 * frame["a"] + 1, "empty": np.nan}])
def test_littles_test_agrees_with_naniar_and_ignores_useless_columns(extra):
    test = little_test(missing_problem().assign(**extra))
    assert [test.statistic, test.df, test.p_value, test.patterns] == pytest.approx(
        NANIAR_STATISTIC_DF_P_PATTERNS, rel=1e-3
    )


def test_littles_test_copes_with_a_column_that_separates_the_patterns_and_with_no_blanks():
    frame = missing_problem()
    assert little_test(frame.assign(flag=frame["b"].isna().astype(float))).p_value < 1e-10
    assert np.isnan(little_test(frame.dropna()).p_value)


@pytest.mark.parametrize("name", SELECTORS)
def test_each_selector_keeps_the_signal_and_drops_noise(name):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(800, 20))
    kept = SELECTORS[name]().fit(X, X[:, 3] - X[:, 7] + 0.5 * rng.normal(size=800) > 0).get_support()
    assert kept[[3, 7]].all()
    assert kept.sum() <= 12
