import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.data import cohorts
from analysis.models.durations import Durations, fit_durations
from tests.industries import generate

SUCCESS, FAILURE = stats.lognorm(0.6, scale=2), stats.gamma(4, scale=0.9)


def censored(n, seed, years=12):
    rng = np.random.default_rng(seed)
    passed, luck, followed = rng.random(n) < 0.4, rng.random(n), rng.uniform(0, years, n)
    length = np.where(passed, SUCCESS.ppf(luck), FAILURE.ppf(luck))
    return np.minimum(length, followed), np.where(length < followed, passed, np.nan)


def test_the_curves_recover_a_rate_and_lengths_that_censoring_hides():
    years, passed = censored(20_000, 0)
    curves, ages = Durations.fit(years, passed, 0.3), np.array([0.0, 1.0, 3.0])
    assert np.nanmean(passed) > 0.42
    left = 0.4 * SUCCESS.sf(ages), 0.6 * FAILURE.sf(ages)
    np.testing.assert_allclose(curves.chance(ages), left[0] / sum(left), atol=0.015)
    for found, truth in zip(curves.still_running(ages, 2), (SUCCESS, FAILURE), strict=True):
        np.testing.assert_allclose(found, truth.sf(ages + 2) / truth.sf(ages), atol=0.03)
    np.testing.assert_allclose(curves.years_left(ages, 0.5), SUCCESS.isf(SUCCESS.sf(ages) / 2) - ages, atol=0.1)
    np.testing.assert_allclose(curves.shown([0.0], 3), [SUCCESS.cdf(3), FAILURE.cdf(3)], atol=0.015)


def test_a_short_history_leaves_more_doubt():
    young, old = (Durations.fit(*censored(2000, 1, years), 0.3).doubt([1.0]) for years in (4, 20))
    assert young > 3 * old


def test_the_published_rate_has_no_say_in_a_long_history():
    low, high = (Durations.fit(*censored(2000, 1, 20), published).chance([0, 1, 2]) for published in (0.1, 0.9))
    np.testing.assert_allclose(low, high, atol=0.005)


@pytest.mark.parametrize("kind", ["lingering", "fail_fast", "shocked"])
def test_a_young_table_has_the_right_level_and_an_interval_that_holds_it(kind):
    """Whichever outcome is the slower, and with rates that are not the published ones."""
    errors, held = [], []
    for seed in range(101, 111):
        industry = generate(kind, seed, years=4, spread=0.5)
        for phase, curves in fit_durations(industry.table).items():
            spells = cohorts.spells(industry.table, phase)
            ages, luck = spells.loc[spells["passed"].isna(), "years"], 0.5 / np.sqrt(spells["passed"].count())
            errors.append(curves.chance(ages).mean() - industry.truth.query("phase == @phase")["p_true"].mean())
            held.append(abs(errors[-1]) < 1.96 * np.hypot(curves.doubt(ages), luck))
    assert abs(np.mean(errors)) < 0.04
    assert np.mean(held) >= 0.9


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(st.integers(0, 40), st.sampled_from([0, 1, np.nan]))), st.floats(0, 50))
def test_any_spells_give_a_chance_and_a_time_still_to_come(spells, age):
    quarters, passed = np.array([*[(4, 0), (4, 1)] * 5, *spells]).T
    curves = Durations.fit(quarters / 4, passed, 0.3)
    assert 0 < curves.chance(age) < 1
    assert (np.diff([0, *curves.years_left(age, [0.1, 0.5, 0.9])]) >= 0).all()
