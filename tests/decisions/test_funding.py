from itertools import product

import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.decisions.backtest import against
from analysis.decisions.spending import spending_by_year
from analysis.errors import InputError, UnsupportedError
from tests.decisions.cases import WORKED, study, terms

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.InputWarning")
SUBSETS = np.array(list(product([False, True], repeat=9)))


def assets(seed=0, **columns):
    """Nine phase II assets that give every figure themselves. Their stages last 1, 2 and 1 years."""
    rng = np.random.default_rng(seed)
    given = {"drug": list("ABCDEFGHI"), "indication": "Gout", "phase": "II", "must_fund": np.arange(9) < 2}
    given |= {f"override_{stage}": rng.uniform(0.2, 0.9, 9).round(2) for stage in ("phase2", "phase3", "review")}
    given |= {"phase2_years": 1, "phase3_years": 2, "review_years": 1, "review_cost": 10}
    given |= {"phase2_cost": rng.integers(10, 60, 9), "phase3_cost": rng.integers(50, 400, 9)}
    return pd.DataFrame(given | {"value": rng.integers(100, 4000, 9)} | columns)


def by_hand(given):
    """Each asset's expected spending in each of four years, and its rNPV without discounting."""
    third, filed = given["override_phase2"], given["override_phase2"] * given["override_phase3"]
    years = np.column_stack([given["phase2_cost"], *[third * given["phase3_cost"] / 2] * 2, filed * 10])
    return years, (filed * given["override_review"] * given["value"] - years.sum(axis=1)).to_numpy()


def best(given, budget=np.inf, annual=np.inf):
    years, rnpv = by_hand(given)
    fits = (SUBSETS @ years.sum(axis=1) <= budget + 1e-6) & (SUBSETS @ years <= annual).all(axis=1)
    return (SUBSETS @ rnpv)[fits & SUBSETS[:, given["must_fund"]].all(axis=1)].max()


def funding(given, folder, **settings):
    return study(given.to_csv(index=False), folder, discount_rate=0, **settings).portfolio.funding


@pytest.mark.parametrize(
    ("settings", "limits"),
    [
        ({"budget": 700}, {"budget": 700}),
        ({"annual_budget": 230}, {"annual": 230}),
        ({"budget": "$0.8bn", "annual_budget": {2030: 150}}, {"budget": 800, "annual": [150, *[np.inf] * 3]}),
    ],
)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_plan_is_the_best_of_all_subsets_that_can_be_paid_to_launch(tmp_path, seed, settings, limits):
    given = assets(seed)
    plan = funding(given, tmp_path, **settings).plan
    np.testing.assert_allclose(plan.projects["cost"], by_hand(given)[0].sum(axis=1))
    assert plan.funded["gain"].sum() == pytest.approx(best(given, **limits))
    assert best(given, **limits) < best(given)


def test_the_frontier_and_the_must_funds_are_best_plans_too(tmp_path):
    given = assets()
    found = funding(given, tmp_path, budget=600)
    frontier = found.frontier()
    assert frontier["gain"].tolist() == pytest.approx([best(given, budget) for budget in frontier["budget"]])
    assert frontier["gain"].iloc[-1] == pytest.approx(best(given))
    freed = [best(given.assign(must_fund=given["drug"] == other), 600) - best(given, 600) for other in "BA"]
    assert max(freed) > 0
    assert found.must_fund_costs()["forgone"].tolist() == pytest.approx(freed)
    launches = found.launches().groupby("projects")["total_mean"].last()
    chances = found.plan.projects["p_approval"].sum(), found.plan.funded["p_approval"].sum()
    assert launches.tolist() == pytest.approx(chances, abs=0.05)


def test_without_values_the_plan_has_the_most_launches(tmp_path):
    given = assets(must_fund=False)
    plan = funding(given.drop(columns="value"), tmp_path, budget=500).plan
    fits = SUBSETS @ by_hand(given)[0].sum(axis=1) <= 500
    assert not plan.by_value
    assert plan.funded["gain"].sum() == pytest.approx(
        (SUBSETS @ given.filter(like="override").prod(axis=1))[fits].max()
    )


def test_a_loser_is_cut_from_any_budget_and_no_value_is_made_up(tmp_path):
    given = assets(must_fund=False, value=[1, np.nan, *[9000] * 7])
    needed = by_hand(given)[0][2:].sum()
    tight, ample = (funding(given, tmp_path, budget=budget).plan for budget in (needed + 1, 99_999))
    assert tight.cut["reason"].tolist() == ["loses money", "no sales or value given"]
    assert ample.cut["asset"].tolist() == ["A"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"budget": 0.4}, "`must_fund`.* allows 0.4 "),
        ({"annual_budget": {2031: 5}}, "in 2031, and `annual_budget` allows 5 "),
        ({"annual_budget": {2028: 500}}, "names 2028, but time runs from 2030"),
    ],
)
def test_a_limit_that_cannot_be_kept_is_refused(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        funding(assets(), tmp_path, **settings).plan  # noqa: B018


def test_a_close_call_survives_about_half_of_the_draws(tmp_path):
    # The rival's chance is fixed at the mean of the other's, and there is room for one of the two.
    text = "drug,indication,phase,cost,review_cost,value,override_phase3\nA,Gout,III,50,0,2000,\n"
    chance = study(text, tmp_path).portfolio.valuation.p_stage.item()
    text += f"B,Gout,III,50,0,2000,{chance + 0.001:.4f}\nSure,Gout,III,50,0,9000,0.9\nNever,Gout,III,50,0,300,0.5"
    choices = study(text, tmp_path, budget=100).portfolio.funding.survival()
    assert choices["funded"].tolist() == [False, True, True, False]
    assert choices["survives"].tolist() == pytest.approx([0.5, 0.5, 1, 1], abs=0.15)


def test_projects_that_tie_share_their_fate(tmp_path):
    text = "drug,indication,phase,cost,review_cost\n" + "".join(f"{name},Gout,filed,10,10\n" for name in "ABCD")
    choices = study(text, tmp_path, budget=10).portfolio.funding.survival()
    assert choices["survives"].tolist() == [0.25, 0.75, 0.75, 0.75]
    assert set(choices["reason"]) == {"", "ties with a funded project"}


def test_a_stages_cost_is_spread_over_the_calendar_years_that_it_spans():
    # From the middle of 2030: 100 over two years, then 0.6 of 10 over one. The last stage takes no time.
    assets = terms(WORKED, WORKED | {"years": [0, 0, 0, 0]})
    spent = spending_by_year(assets, pd.Timestamp("2030-07-02"))
    assert list(spent) == [2030, 2031, 2032, 2033]
    np.testing.assert_allclose(spent, [[25, 50, 28, 3], [106, 0, 0, 0]])


def test_a_whole_industry_gets_no_plan():
    table = simulate(n_projects=1000).table
    nameless = table.with_rows(table.rows.drop(columns="company"))
    with pytest.raises(UnsupportedError, match="name a `portfolio`"):
        Study(nameless).portfolio.plan  # noqa: B018
    assert Study(nameless, portfolio="Oncology").portfolio.is_planned
    assert Study(table).portfolio.is_planned


def test_the_backtests_interval_covers_and_does_not_shrink_when_a_project_is_counted_again():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        columns = {"passed": rng.random(200) < 0.4, "ours": rng.random(200), "theirs": rng.random(200)}
        cohort = pd.DataFrame(columns | {"project_id": range(200), "cutoff": 1})
        found = against(pd.concat([cohort, cohort.assign(cutoff=2)]), "ours", "theirs", seed=0)
        covered.append(found["low"] <= 0 <= found["high"])
    assert 0.9 <= np.mean(covered) <= 0.99
    foreseen = against(cohort.assign(ours=cohort["passed"]), "ours", "theirs", seed=0)
    assert foreseen["passed"] == cohort["passed"].sum()
    assert foreseen["low"] > 0
