"""From a typed list to its values."""

import numpy as np
import pytest

from analysis.errors import InputError, UnsupportedError
from tests.decisions.cases import WORKED, slow_rnpv, study

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.InputWarning")
GIVEN = "override_phase3,override_review,phase3_years,review_years,phase3_cost,review_cost"
LIST = f"""drug,indication,phase,{GIVEN},peak_sales,ramp_years,sales_years,margin,erosion,value
Worked,Gout,III,60%,90%,2,1,100,10,400,2,3,50%,100%,
Lump,Gout,III,50%,80%,1,1,20,0,,,,,,1000
Unsold,Gout,III,60%,90%,2,1,100,10,,2,3,50%,100%,
Early,Gout,I,,,,,,,900,,,,,
"""


@pytest.fixture(scope="module")
def portfolio(tmp_path_factory):
    return study(LIST, tmp_path_factory.mktemp("list"), tax_rate="25%").portfolio


def test_a_list_is_worth_what_its_own_figures_give(portfolio):
    values = portfolio.valuation.values().set_index("asset")
    assert values.loc["Worked", "rnpv"] == pytest.approx(slow_rnpv(WORKED | {"tax_rate": 0.25}))
    assert values.loc["Lump", "rnpv"] == pytest.approx(0.75 * (0.4 * 1000 / 1.1**2 - 20 / 1.1**0.5))
    assert values["p_loss"].iloc[:2].tolist() == pytest.approx([0.46, 0.6])
    assert np.isnan(values.loc["Unsold", "rnpv"])
    assert slow_rnpv(WORKED | {"peak_sales": values.loc["Unsold", "break_even_sales"]}) == pytest.approx(0, abs=1e-9)


def test_values_rest_on_the_forecast_and_every_view_adds_up_to_them(portfolio):
    valuation = portfolio.valuation
    values, endings = valuation.values().set_index("asset"), valuation.endings()
    np.testing.assert_allclose(values["p_approval"], portfolio.forecast()["p_approval"], atol=1e-6)
    rnpv = pytest.approx(values["rnpv"].dropna().to_dict())
    lines = valuation.cash_flows().query("asset != 'Unsold'")
    assert lines.groupby("asset")["present_value"].sum().to_dict() == rnpv
    assert (endings["npv"] * endings["chance"]).groupby(endings["asset"]).sum().to_dict() == rnpv
    assert values.loc["Early", "low"] < values.loc["Early", "rnpv"] < values.loc["Early", "high"]
    futures = valuation.futures()
    assert futures.mean() == pytest.approx(values["rnpv"].sum(), abs=3 * futures.sem())


def test_an_asset_is_worth_the_same_alone(portfolio):
    assert portfolio.valuation_of("early").rnpv == pytest.approx(portfolio.valuation.rnpv[3:])
    assert portfolio.valuation_of().names["asset"].item() == "Lump"


def test_every_default_is_named_with_the_number_of_assets_that_take_it(portfolio):
    defaults = portfolio.valuation.defaults().set_index("input")
    assert defaults.loc["Tax rate", ["value", "assets"]].tolist() == ["25%", 4]
    assert defaults.loc["Whole cost of phase III, $M", ["value", "assets"]].tolist() == ["150", 1]
    # The early asset alone takes the four of sales, a cost and a length for each stage, and the review's chance.
    assert defaults["assets"].value_counts().to_dict() == {4: 2, 1: 4 + 8 + 1}


def test_a_deal_pays_no_milestone_for_a_stage_that_is_over(tmp_path):
    deal = {"upfront": "$15M", "milestones": {"II": 999, "III": 30, "review": 50}, "royalties": {0: "10%", 300: "20%"}}
    shares = study(LIST, tmp_path, deal=deal).portfolio.valuation.deal().set_index("asset")
    milestones = 0.6 * 30 / 1.1**2 + 0.54 * 50 / 1.1**3
    royalties = 0.54 * (20 / 1.1**3.5 + 50 / 1.1**4.5 + 50 / 1.1**5.5)
    assert shares.loc["Worked", "seller"] == pytest.approx(15 + milestones + royalties)
    assert shares.loc["Worked", "break_even_upfront"] == pytest.approx(slow_rnpv(WORKED) - milestones - royalties)
    assert np.isnan(shares.loc["Lump", "seller"])  # it has no sales to levy royalties on


def test_dollars_and_millions_give_one_value(tmp_path):
    typed = {"cost ($M),peak_sales ($M)": "20.6,1200", "cost,peak_sales": '"$20,600,000",$1.2bn'}
    lists = (f"drug,indication,phase,{headers}\nA,Gout,II,{cells}" for headers, cells in typed.items())
    first, second = (study(text, tmp_path).portfolio.valuation.rnpv for text in lists)
    assert first == pytest.approx(second)


@pytest.mark.parametrize(
    ("money", "asked"), [("cost\nA,Gout,II,20600000", "money_unit"), ("cost (€M)\nA,Gout,II,20", "stage_cost")]
)
def test_money_that_cannot_be_converted_is_asked_about(tmp_path, money, asked):
    with pytest.raises((UnsupportedError, InputError), match=asked):
        study(f"drug,indication,phase,{money}", tmp_path).portfolio.valuation.values()


def test_endless_sales_need_a_discount(tmp_path):
    with pytest.raises(InputError, match="no bound"):
        study(LIST, tmp_path, discount_rate=0, erosion=0).portfolio.valuation.values()


@pytest.mark.parametrize(
    ("money", "budget", "cause"),
    [
        ("cost\nA,Gout,II,20", "€9M", "€9M"),
        ("cost\nA,Gout,II,20600000", 9, "unit"),
        ("cost (€M)\nA,Gout,II,20", 9, "€M"),
    ],
)
def test_a_budget_that_cannot_be_set_against_the_money_is_refused_before_any_work(tmp_path, money, budget, cause):
    with pytest.raises(InputError, match=cause):
        study(f"drug,indication,phase,{money}", tmp_path, budget=budget).portfolio.check_settings()


def test_a_base_rate_is_not_passed_off_as_a_ranking(portfolio):
    assert "offers no ranking" in " ".join(portfolio.valuation.caveats())
