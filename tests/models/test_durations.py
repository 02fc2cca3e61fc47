import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.models.durations import Durations

SUCCESS, FAILURE = stats.lognorm(0.6, scale=2), stats.gamma(4, scale=0.9)


def censored(n, seed, years=12):
    rng = np.random.default_rng(seed)
    passed, luck, followed = rng.random(n) < 0.4, rng.random(n), rng.uniform(0, years, n)
    length = np.where(passed, SUCCESS.ppf(luck), FAILURE.ppf(luck))
    return np.minimum(length, followed), np.where(length < followed, passed, np.nan)


def test_the_curves_recover_a_rate_and_lengths_that_censoring_hides():
    years, passed = censored(20_000, 0)
    curves, ages = Durations.fit(years, passed), np.array([0.0, 1.0, 3.0])
    assert np.nanmean(passed) > 0.42
    left = 0.4 * SUCCESS.sf(ages), 0.6 * FAILURE.sf(ages)
    np.testing.assert_allclose(curves.chance(ages), left[0] / sum(left), atol=0.015)
    for found, truth in zip(curves.still_running(ages, 2), (SUCCESS, FAILURE), strict=True):
        np.testing.assert_allclose(found, truth.sf(ages + 2) / truth.sf(ages), atol=0.03)
    np.testing.assert_allclose(curves.years_left(ages, 0.5), SUCCESS.isf(SUCCESS.sf(ages) / 2) - ages, atol=0.1)
    np.testing.assert_allclose(curves.shown([0.0], 3), [SUCCESS.cdf(3), FAILURE.cdf(3)], atol=0.015)


def test_a_short_history_leaves_more_doubt():
    young, old = (Durations.fit(*censored(2000, 1, years)).doubt([1.0]) for years in (4, 20))
    assert young > 3 * old


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from([0, 1, np.nan]))), st.floats(0, 50))
def test_any_spells_give_a_chance_and_a_time_still_to_come(spells, age):
    quarters, passed = np.array([*[(4, 0), (4, 1)] * 5, *spells]).T
    curves = Durations.fit(quarters / 4, passed)
    assert 0 < curves.chance(age) < 1
    assert (np.diff([0, *curves.years_left(age, [0.1, 0.5, 0.9])]) >= 0).all()
