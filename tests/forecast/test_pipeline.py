from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.errors import InputError, UnsupportedError
from analysis.exhibits import verdicts
from analysis.forecast.scorer import Scorer
from analysis.forecast.totals import Totals
from analysis.validation import forward

pytestmark = pytest.mark.usefixtures("short_chains")
SIMULATION = simulate(n_projects=4000)
UNDATED = replace(SIMULATION.table, rows=SIMULATION.table.rows.drop(columns=["phase_start", "outcome_date"]))
PROBABILITIES = ["p_success", "p_low", "p_high", "p_approval", "p_benchmark", "p_paper"]


def study(table=SIMULATION.table, **settings):
    return Study(table, jobs=1, **settings)


@pytest.fixture(scope="module")
def default(short_chains):
    return study()


def test_every_ongoing_project_gets_coherent_probabilities_that_track_the_truth(default):
    found = (
        default.forecast().query("phase != 'filed'").merge(SIMULATION.truth, on=["project_id", "phase"], validate="1:1")
    )
    assert len(found) == len(SIMULATION.table.ongoing())
    assert found.eval("0 < p_low <= p_success <= p_high < 1 and p_approval < p_success").all()
    early = found.query("phase != 'III'").groupby("phase")
    assert (early["p_success"].mean() - early["p_true"].mean()).abs().max() < 0.06
    assert (early["p_success"].corr(found["p_true"]) > early["p_benchmark"].corr(found["p_true"]) + 0.1).all()
    last = found.query("phase == 'III'")
    np.testing.assert_allclose(last["p_approval"], 0.91 * last["p_success"], atol=1e-5)


def test_an_asset_scores_the_same_alone_in_a_batch_and_in_the_table(default):
    projects = SIMULATION.projects.query("status == 'ongoing' and phase in ('I', 'II', 'III')").iloc[::150]
    batch, alone = default.forecast(projects), default.forecast(projects.iloc[[3]])
    own = default.forecast().set_index("project_id").loc[projects["project_id"]]
    np.testing.assert_allclose(batch[PROBABILITIES], own[PROBABILITIES], atol=2e-6)
    np.testing.assert_allclose(alone[PROBABILITIES], batch.iloc[[3]][PROBABILITIES], atol=2e-6)


def test_a_forecast_does_not_depend_on_which_phases_are_asked_for(default):
    expected = default.forecast().query("phase == 'I'").reset_index(drop=True)
    pd.testing.assert_frame_equal(study(phases="I").forecast(), expected)


def test_a_forecast_does_not_depend_on_the_workers(default, tmp_path, monkeypatch):
    expected = default.forecast()
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path))
    pd.testing.assert_frame_equal(Study(SIMULATION.table, jobs=2).forecast(), expected, check_exact=True)


def test_cached_totals_need_no_draws_and_follow_the_settings(default):
    rates, approvals = default.pipeline.rates(), default.pipeline.approvals()
    launches = default.pipeline.path.launches_by_year()
    with mock.patch.object(Scorer, "chances", side_effect=AssertionError):
        pd.testing.assert_frame_equal(study().pipeline.rates(), rates)
        pd.testing.assert_frame_equal(study().cards.launches_by_year(), launches)
        assert study().pipeline.approvals() == approvals
    halved = study(review_success=0.91 / 2).pipeline.approvals()
    assert halved["expected"] == pytest.approx(approvals["expected"] / 2)


def test_the_forward_test_is_cached_with_its_intervals(default):
    expected = default.forward()
    with mock.patch.object(forward, "resample", side_effect=AssertionError):
        pd.testing.assert_frame_equal(study().forward(), expected)
    assert set(study(phases="I").forward()["phase"]) == {"I"}


def test_an_unseen_company_and_indication_fall_back_and_say_so(default):
    assets = pd.DataFrame({"company": "New", "indication": "Novel", "area": ["Haematology", "Neurology"], "phase": 2})
    found, decided = default.forecast(assets), SIMULATION.table.decided("II")
    rates = (decided["status"] == "succeeded").groupby(decided["therapeutic_area"]).mean()
    assert found["p_benchmark"].tolist() == pytest.approx(rates[["Haematology", "Neurology"]].tolist(), abs=1e-6)
    assert found["p_success"].is_monotonic_decreasing
    assert found["caution"].str.contains("Indication has no decided project").all()


def test_the_accuracy_quoted_is_the_forward_tests_or_says_that_it_is_not(default):
    quoted = default.pipeline.accuracy.quoted(["I"])
    assert quoted["auc"].item() == default.forward().query("phase == 'I' and method == 'phasebook'")["auc"].item()

    sheets = study(UNDATED, phases="II").workbook()
    assert set(sheets["Forecasts"]["method"]) == {"phasebook"}
    assert "Not tested forward" in sheets["About"].query("section == 'Accuracy'")["value"].item()


def test_rates_uplifts_and_segments_are_means_of_the_forecasts(default):
    rows = default.pipeline.rows.assign(p=default.forecast()["p_success"]).query("phase == 'II'")
    pipeline = default.pipeline
    assert pipeline.rates().set_index("phase").loc["II", "rate"] == pytest.approx(rows["p"].mean(), abs=1e-5)
    orphan = pipeline.uplifts().query("attribute == 'orphan' and phase == 'II' and method == 'phasebook'").iloc[0]
    assert orphan["points"] == pytest.approx(100 * (rows.loc[rows["orphan"], "p"].mean() - rows["p"].mean()), abs=1e-3)
    assert orphan[["n", "published"]].tolist() == [rows["orphan"].sum(), 27]
    cells, expected = (
        pipeline.segments().query("phase == 'II'"),
        rows.groupby(["therapeutic_area", "product_type"])["p"],
    )
    np.testing.assert_allclose(cells["rate"], expected.mean(), atol=1e-5)
    assert cells["thin"].tolist() == (expected.size() < 20).tolist()


def test_every_card_leads_from_the_base_rate_to_the_forecast_and_is_the_same_alone(default):
    cards = default.cards
    forecast, steps = cards.forecast, cards.waterfalls
    moved = steps.groupby("position")["points"].sum()
    assert moved.index.tolist() == forecast.index[forecast["rank"].notna()].tolist()
    np.testing.assert_allclose(moved, 100 * forecast.eval("p_success - p_base")[moved.index], atol=1e-3)
    named = steps["column"].notna()
    assert steps.loc[named, "points"].abs().sum() > 3 * steps.query("label == 'All else'")["points"].abs().sum()

    asset = default.portfolio.asset(forecast["molecule"].drop_duplicates(keep=False)[moved.index[0] :].iloc[0].lower())
    position = forecast.index[forecast["project_id"] == asset.forecast["project_id"]].item()
    own = steps[steps["position"] == position].drop(columns="position").reset_index(drop=True)
    pd.testing.assert_frame_equal(asset.contributions(), own, atol=1e-3)
    assert set(asset.analogues()["status"]) <= {"failed", "succeeded"}


def test_a_drug_with_several_projects_is_not_guessed_at(default):
    with pytest.raises(InputError, match=r"has \d+ projects. Name one by its ID"):
        default.portfolio.asset(default.forecast()["molecule"].mode()[0])


def test_a_list_is_the_portfolio_and_its_overrides_drive_the_totals():
    assets = pd.DataFrame({"id": ["A", "B"], "drug": ["Alphamab", "Betanib"], "indication": "Asthma", "phase": "III"})
    assets = assets.assign(override_phase3=["90%", None], override_reason=["Met its endpoint", None], review_years=1)
    mine = study(assets=assets.assign(readout_date="2031-03-01"), valuation_date="2030-01-01")
    found = mine.forecast()
    assert found["molecule"].tolist() == ["Alphamab", "Betanib"]
    assert found["p_approval"].tolist() == pytest.approx([0.9 * 0.91, found["p_success"][1] * 0.91], abs=1e-5)
    assert found["model_phase3"].tolist() == found["p_success"].tolist()
    assert (found["override_reason"][0], found["as_of"][0].year, found["launch_year"][0]) == (
        "Met its endpoint",
        2030,
        2032,
    )
    years = mine.portfolio.approvals_by_year().set_index("year")["mean"]
    assert years.to_dict() == pytest.approx({2030: 0, 2031: 0, 2032: found["p_approval"].sum()}, abs=0.03)
    assert mine.portfolio.asset("betanib").forecast["project_id"] == "B"


def test_without_dates_there_is_no_cost_no_overall_rate_and_no_count_of_approvals():
    pipeline = study(UNDATED, phases="II").pipeline
    with pytest.raises(UnsupportedError, match="projects that enter each phase"):
        pipeline.cost_effects()
    assert pipeline.rates()["entering"].isna().all()
    headline = verdicts.pipeline_yield(pipeline.rates(), pipeline.approvals())
    assert "No count of approvals" in headline
    assert f"{pipeline.approvals()['expected']:,.0f}" not in headline


def test_the_range_of_approvals_is_that_of_the_undecided_all_failing_or_all_passing():
    forecast = pd.DataFrame({"p_phase2": [0.5, np.nan], "p_phase3": [0.6, np.nan], "p_review": 0.9})
    found = Totals(None, forecast, {}, {}, None, []).approvals_between(pd.Series({"I": 0.1, "II": 0.5, "III": 0.8}))
    assert found == pytest.approx({"least": 0.25 * 0.48 * 0.9 + 0.9, "most": 0.75 * 0.68 * 0.9 + 0.9})


def test_what_if_ranks_each_combination_and_refuses_a_misspelling(default):
    options = default.portfolio.what_if({"biomarker": "yes", "patent_years": [5, 18]})
    assert len(options) == 5
    assert options["change"].iloc[[0, -1]].tolist() == [
        "Biomarker selection: yes; Patent duration: 18",
        "Patent duration: 5",
    ]
    with pytest.raises(InputError, match="Did you mean 'biomarker'"):
        default.portfolio.what_if({"biomaker": True})


def test_a_portfolio_is_timed_and_funded_within_its_budget():
    holdings = study(portfolio="neurology", budget=300, value_column="peak_sales").portfolio
    assert set(holdings.rows["therapeutic_area"]) == {"Neurology"}
    assert holdings.approvals_by_year()["total_mean"].iloc[-1] == pytest.approx(
        holdings.forecast()["p_approval"].sum(), rel=0.02
    )
    assert holdings.plan.by_value
    assert 290 < holdings.plan.by_phase()["cost"].sum() <= 300 + 1e-6


def test_licensed_data_shows_no_single_project():
    holdings = study(show_projects=False).portfolio
    assert holdings.title in set(SIMULATION.projects["therapeutic_area"])
    assert holdings.pipeline.segments()["n"].min() >= 5
    for show in (holdings.asset, holdings.listing):
        with pytest.raises(UnsupportedError, match="show_projects"):
            show()
