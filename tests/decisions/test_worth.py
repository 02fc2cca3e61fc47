from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.decisions import worth
from analysis.decisions.cash_flows import cash_flows
from analysis.decisions.deals import Licence, split_value
from analysis.decisions.sensitivity import tornado
from tests.decisions.cases import ASSETS, WORKED, sales_of, slow_rnpv, terms

# Costs of 100 at 1 year and of 10 at 2.5 years, then profits of 100, 200 and 200 at 3.5, 4.5 and 5.5 years.
PHASE, REVIEW, PROFITS = 90.909, 7.880, 71.635 + 130.246 + 118.405


def test_a_case_worked_by_hand():
    asset = terms(WORKED)
    assert worth.rnpv(asset) == pytest.approx(0.54 * PROFITS - PHASE - 0.6 * REVIEW, abs=1e-3)
    endings = [0, 0, -PHASE, -PHASE - REVIEW, PROFITS - PHASE - REVIEW]
    assert worth.npv_by_ending(asset)[0] == pytest.approx(endings, abs=1e-3)
    assert worth.chance_of_loss(asset) == pytest.approx(0.46)
    assert worth.break_even(asset, np.array([2])) == pytest.approx(PHASE / (0.9 * PROFITS - REVIEW), abs=1e-5)


def test_an_asset_that_cannot_pay_is_a_sure_loss_and_never_breaks_even():
    poor, unknown = WORKED | {"peak_sales": 40}, WORKED | {"peak_sales": np.nan}
    np.testing.assert_allclose(worth.chance_of_loss(terms(poor, unknown)), [1, np.nan])
    assert np.isnan(worth.break_even(terms(poor, unknown), np.array([2, 2]))).all()


@given(st.lists(ASSETS, min_size=1, max_size=3))
def test_rnpv_equals_a_sum_over_a_thousand_years_and_its_own_cash_flows(assets):
    assets = [asset | {name: assets[0][name] for name in ("discount_rate", "tax_rate")} for asset in assets]
    expected = pytest.approx([slow_rnpv(asset) for asset in assets], abs=1e-6)
    assert worth.rnpv(terms(*assets)) == expected
    lines = cash_flows(terms(*assets), np.ones((len(assets), 4), dtype=bool))
    assert lines.groupby("asset")["present_value"].sum().to_numpy() == expected


@given(ASSETS)
def test_rnpv_is_zero_at_the_break_even_chance(asset):
    chance = worth.break_even(terms(asset), np.array([0])).item()
    value = slow_rnpv(asset | {"chance": [1 if np.isnan(chance) else chance, *asset["chance"][1:]]})
    assert value <= 1e-6 if np.isnan(chance) else value == pytest.approx(0, abs=1e-6)


def test_a_deal_worked_by_hand():
    # Sales of 200, 400 and 400 pay 20, 50 and 50: a tenth up to 300, and a fifth above it.
    deal = Licence(15, np.array([[0, 0, 30, 50]]), {300: 0.2, 0: 0.1})
    split = split_value(terms(WORKED | {"tax_rate": 0.25}), deal).iloc[0]
    milestones, royalties = 0.6 * 24.793 + 0.54 * 37.566, 0.54 * (14.327 + 32.561 + 29.601)
    whole = 0.54 * PROFITS - PHASE - 0.6 * REVIEW
    expected = {
        "milestones": milestones,
        "royalties": royalties,
        "seller": 0.75 * (15 + milestones + royalties),
        "buyer": 0.75 * (whole - 15 - milestones - royalties),
        "break_even_upfront": whole - milestones - royalties,
    }
    assert split[list(expected)].to_dict() == pytest.approx(expected, abs=2e-3)


@given(ASSETS, st.dictionaries(st.sampled_from([0, 10, 250, 1000]), st.floats(0, 0.3), max_size=3))
def test_royalties_equal_a_sum_over_years_and_tiers(asset, tiers):
    def royalty(sales):
        return sum(tiers[low] * max(min(sales, high) - low, 0) for low, high in pairwise([*sorted(tiers), np.inf]))

    growth, launch = 1 + asset["discount_rate"], sum(asset["years"])
    expected = sum(royalty(sales) / growth ** (launch + year - 0.5) for year, sales in sales_of(asset))
    found = split_value(terms(asset), Licence(0, np.zeros((1, 4)), tiers))
    assert found["royalties"].item() == pytest.approx(np.prod(asset["chance"]) * expected, abs=1e-6)


def test_each_bar_of_the_tornado_is_a_valuation_with_that_input_changed():
    ahead = {"phase I": [False], "phase II": [False], "phase III": [True], "review": [True]}
    bars = tornado(terms(WORKED), ahead, np.array([True]))
    higher = {
        "Chance of passing phase III": {"chance": [1, 1, 0.7, 0.9]},
        "Chance of passing review": {"chance": [1, 1, 0.6, 1]},
        "Peak sales or value": {"peak_sales": 520},
        "Remaining costs": {"cost": [0, 0, 130, 13]},
        "Margin": {"margin": 0.6},
        "Years until sales fall": {"sales_years": 5},
        "Discount rate": {"discount_rate": 0.12},
    }
    expected = {name: slow_rnpv(WORKED | change) for name, change in higher.items()}
    expected["Time to launch"] = 0.54 * PROFITS / 1.1 - PHASE - 0.6 * REVIEW
    assert bars.set_index("input")["higher"].to_dict() == pytest.approx(expected, abs=1e-3)
    assert bars["swing"].is_monotonic_decreasing
