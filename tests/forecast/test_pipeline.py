from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest

from analysis import Study
from analysis.data.simulator import simulate
from analysis.errors import InputError, UnsupportedError
from analysis.forecast.contributions import contributions
from analysis.forecast.scorer import Scorer
from analysis.validation import forward

pytestmark = pytest.mark.usefixtures("short_chains")
SIMULATION = simulate(n_projects=4000)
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
    with mock.patch.object(Scorer, "chances", side_effect=AssertionError):
        pd.testing.assert_frame_equal(study().pipeline.rates(), rates)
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

    undated = replace(SIMULATION.table, rows=SIMULATION.table.rows.drop(columns=["phase_start", "outcome_date"]))
    sheets = study(undated, phases="II").workbook()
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


def test_shapley_values_of_an_additive_model_are_its_terms():
    peers = pd.DataFrame(np.random.default_rng(0).random((50, 3)), columns=["a", "b:rate", "b:count"])
    asset, weights = pd.Series(1.0, peers.columns), np.array([0.3, 0.1, -0.2])
    found = contributions(lambda rows: (rows.to_numpy() @ weights)[None], asset, peers, np.random.default_rng(0))
    terms = 100 * weights * (asset - peers.mean()).to_numpy()
    assert found.set_index("column")["points"].to_dict() == pytest.approx({"a": terms[0], "b": terms[1:].sum()})


def test_an_assets_card_adds_up(default):
    asset = default.portfolio.asset(default.pipeline.rows.query("phase == 'II'")["project_id"].iloc[5])
    assert asset.contributions()["points"].sum() == pytest.approx(
        100 * (asset.forecast["p_success"] - asset.phase_rate), abs=0.3
    )
    analogues = asset.analogues()
    assert set(analogues["phase"]) == {"II"}
    assert "ongoing" not in set(analogues["status"])
    assert analogues["similarity"].is_monotonic_decreasing


def test_an_asset_unlike_any_other_gets_a_notice():
    rows = SIMULATION.table.rows.copy()
    odd = rows.query("phase == 'I' and status == 'ongoing'").index[0]
    rows.loc[odd, ["company", "indication", "market", "therapeutic_area", "mechanism", "product_type"]] = "Unheard of"
    asset = study(replace(SIMULATION.table, rows=rows)).portfolio.asset(rows.loc[odd, "project_id"])
    assert "unlike anything" in asset.notices()[0]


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
